//! What a notice says: what is wrong, and what to do next.

use std::time::Duration;

use jiff::Timestamp;

use super::elapsed::between;
use super::measure::Measurement;
use pathways_model::{Alert, AlertKind, Notice, Watch};

/// The summary and the hint of an alert that starts.
pub fn started(watch: &Watch, measurement: &Measurement) -> (String, String) {
    let (subject, value) = (watch.subject(), measurement.value);
    let time = duration(value);
    let lookup = measurement.lookup.as_deref().unwrap_or_default();
    let summary = match watch.kind {
        AlertKind::LookupDown => format!("{subject} has waited {time} for the look-up {lookup}"),
        AlertKind::QueueDepth if watch.is_on_lookups() => {
            format!(
                "the messages of {subject} that wait for the look-up {lookup} have grown to {value}"
            )
        }
        AlertKind::QueueDepth => format!("the queue of {subject} has grown to {value}"),
        AlertKind::QueueAge => format!("a delivery has waited {time} for {subject}"),
        AlertKind::Failures if value == 1 => format!("{subject} has 1 failure"),
        AlertKind::Failures => format!("{subject} has {value} failures"),
        AlertKind::SourceDown => format!("the source of {subject} has been down for {time}"),
        AlertKind::Silence => format!("{subject} has received nothing for {time}"),
        AlertKind::DatabaseDown => format!("{subject} has been down for {time}"),
    };
    let hint = match &measurement.cause {
        Some(cause) => format!("Cause: {cause}\n{}", next_step(watch, measurement)),
        None => next_step(watch, measurement),
    };
    (summary, hint)
}

fn next_step(watch: &Watch, measurement: &Measurement) -> String {
    let subject = watch.subject();
    let channel = watch.channel.as_deref().unwrap_or_default();
    let lookup = measurement.lookup.as_deref().unwrap_or_default();
    let on_lookup = || {
        format!(
            "Check its server with `pathways lookup test {channel}/{lookup}`. Messages are still \
             taken and stored, and go on in order by themselves once it answers."
        )
    };
    match (watch.kind, measurement.stopped) {
        (AlertKind::LookupDown, _) => on_lookup(),
        (AlertKind::QueueDepth, _) if watch.is_on_lookups() => on_lookup(),
        (AlertKind::QueueDepth | AlertKind::QueueAge, Some(state)) => format!(
            "The destination is {state}, so nothing is sent. `pathways status` says how to go on."
        ),
        (AlertKind::QueueDepth | AlertKind::QueueAge, None)
            if !measurement.waits_for.is_empty() =>
        {
            format!(
                "Its deliveries are blocked until {} has taken their messages. `pathways status` \
                 says why that has not. Nothing is lost meanwhile.",
                measurement.waits_for.join(" and ")
            )
        }
        (AlertKind::QueueDepth | AlertKind::QueueAge, None) => format!(
            "Check the receiver with `pathways destination test {subject}`. Once it works, \
             `pathways destination resume {subject}` tries at once. Nothing is lost meanwhile."
        ),
        (AlertKind::Failures, _) => format!(
            "See why with `pathways messages --channel {channel} --status failed`. Mend the \
             cause and `pathways replay ID`, or `pathways clear ID`."
        ),
        (AlertKind::SourceDown, _) => "The channel takes no messages until this is mended. The \
             source is tried again by itself; `pathways status` shows how it stands."
            .to_owned(),
        (AlertKind::Silence, _) => format!(
            "See in `pathways status` that the source is up and not paused, then ask the \
             sender's owner. `pathways messages --channel {channel}` shows what came last."
        ),
        (AlertKind::DatabaseDown, _) => "No message is acknowledged, so senders must keep theirs. \
             Check the database's server, disk and keys. The engine recovers by itself."
            .to_owned(),
    }
}

pub fn ended(alert: &Alert, measurement: &Measurement, now: Timestamp) -> Notice {
    let (subject, value) = (alert.watch.subject(), measurement.value);
    let summary = match alert.watch.kind {
        AlertKind::LookupDown => format!("{subject} no longer waits for a look-up"),
        AlertKind::QueueDepth if alert.watch.is_on_lookups() => {
            format!("the messages of {subject} that wait for a look-up are down to {value}")
        }
        AlertKind::QueueDepth => format!("the queue of {subject} is down to {value}"),
        AlertKind::QueueAge => format!("{subject} has caught up"),
        AlertKind::Failures => format!("the failures of {subject} are down to {value}"),
        AlertKind::SourceDown => format!("the source of {subject} is no longer down"),
        AlertKind::Silence => format!("{subject} receives messages again"),
        AlertKind::DatabaseDown => format!("{subject} works again"),
    };
    let lasted = duration(between(alert.started_at, now).as_secs());
    let hint = format!("It lasted {lasted}. `pathways status` shows whether anything is left.");
    Notice::ended(alert, now, summary, hint)
}

/// The end of an alert that no rule covers any more.
pub fn unwatched(alert: &Alert, now: Timestamp) -> Notice {
    let summary = format!("no longer watched: {}", alert.summary);
    let hint = "Its rule was changed, or what it watched was disabled or removed. \
                  The cause may remain: see `pathways status`.";
    Notice::ended(alert, now, summary, hint.to_owned())
}

fn duration(count: u64) -> String {
    let rounded = if count < 600 { count } else { count / 60 * 60 };
    humantime::format_duration(Duration::from_secs(rounded)).to_string()
}
