//! A patient's report and erasure, for people.

use std::fmt::Display;

use crate::cli::output::{Table, counted, or_dash};
use crate::operations::patient::{Erasure, PatientMessage, PatientReport};

pub fn report(report: &PatientReport) -> String {
    let mut lines = vec![match report.messages.is_empty() {
        true => "No stored message is about this patient.".to_owned(),
        false => messages(&report.messages),
    }];
    if !report.related.is_empty() {
        lines.push("\nThese have the value too, and may be about somebody else:".to_owned());
        lines.push(messages(&report.related));
    }
    if !report.state.is_empty() {
        let table = Table::of(&report.state)
            .column("STATE OF", |it| it.channel.as_deref().unwrap_or("(shared)"))
            .column("KEY", |it| &it.key)
            .column("WRITTEN", |it| it.written_at)
            .column("ABOUT", |it| {
                if it.is_own {
                    "this patient"
                } else {
                    "perhaps others too"
                }
            });
        lines.push(format!("\n{table}"));
    }
    lines.extend(listed("Also searched for", &report.linked));
    lines.extend(listed(
        "Other identifiers, which were not searched for",
        &report.other_identifiers,
    ));
    lines.extend(listed(
        "It may be two patients'. Choose with --authority from",
        &report.authorities,
    ));
    lines.extend(not_searched(report));
    lines.join("\n")
}

/// A line for each delivery, and one for a message that has none.
fn messages(messages: &[PatientMessage]) -> String {
    let mut rows = Vec::new();
    for message in messages {
        rows.extend(message.deliveries.iter().map(|it| (message, Some(it))));
        rows.extend(message.deliveries.is_empty().then_some((message, None)));
    }
    let table = Table::of(rows)
        .column("MESSAGE", |(it, _)| it.id)
        .column("RECEIVED", |(it, _)| it.received_at)
        .column("CHANNEL", |(it, _)| &it.channel)
        .column("TYPE", |(it, _)| or_dash(it.kind.as_ref()))
        .column("TO", |(_, delivery)| {
            or_dash(delivery.map(|it| &it.destination))
        })
        .column("STATE", |(it, delivery)| {
            delivery.map_or(it.state.to_string(), |it| it.state.to_string())
        })
        .column("DELIVERED", |(_, delivery)| {
            or_dash(delivery.and_then(|it| it.delivered_at))
        })
        .column("FOUND BY", |(it, _)| found_by(it));
    table.to_string()
}

fn found_by(message: &PatientMessage) -> String {
    let mut text = match (&message.identifier, message.found_in.is_empty()) {
        (Some(identifier), _) => identifier.clone(),
        (None, true) => message.matched.to_string(),
        (None, false) => format!("{} in {}", message.matched, joined(&message.found_in)),
    };
    if message.other_patients > 0 && message.matched.is_about_patient() {
        text += &format!(
            ", with {}",
            counted(message.other_patients, "other patient")
        );
    }
    text
}

pub fn plan(erasure: &Erasure) -> String {
    format!(
        "{}\n\n{}",
        report(&erasure.found),
        outcome(erasure).join("\n")
    )
}

pub fn erasure(erasure: &Erasure) -> String {
    let mut lines = outcome(erasure);
    let found = &erasure.found;
    lines.extend(listed(
        "Other identifiers, which were not erased",
        &found.other_identifiers,
    ));
    lines.extend(not_searched(found));
    lines.join("\n")
}

fn outcome(erasure: &Erasure) -> Vec<String> {
    let verb = if erasure.applied {
        "Erased"
    } else {
        "Would erase"
    };
    let messages = counted(erasure.messages.len(), "message");
    let state = counted(erasure.state.len(), "state entry");
    let mut lines = vec![format!("{verb} {messages} and {state}.")];
    lines.extend(proof(erasure).map(str::to_owned));
    lines.extend(
        erasure
            .obstacle
            .iter()
            .map(|why| format!("It would be refused: {why}.")),
    );
    lines.extend(listed("Not delivered", &erasure.undelivered));
    lines.extend(listed(
        "Left, since they were replayed meanwhile",
        &erasure.left,
    ));
    if erasure.runs_ended > 0 {
        let runs = counted(erasure.runs_ended, "unfinished bulk command");
        lines.push(format!("Ended {runs} that selected by this value."));
    }
    let found = &erasure.found;
    let related = found.related.iter().map(|it| it.id);
    let spared = Vec::from_iter(related.filter(|id| !erasure.messages.contains(id)));
    lines.extend(listed(
        "Messages that have the value and stay (see --related)",
        &spared,
    ));
    let spared = found
        .state
        .iter()
        .filter(|it| !erasure.state.contains(&it.id));
    let keys = Vec::from_iter(spared.map(|it| &it.key));
    lines.extend(listed(
        "Entries of state that have the value and stay (see --related)",
        &keys,
    ));
    lines.extend(beyond_reach(erasure));
    lines
}

fn proof(erasure: &Erasure) -> Option<&'static str> {
    erasure.applied.then_some(match erasure.verified {
        true => {
            "Checked: none of their content, outputs, replies, records or search terms is left."
        }
        false => "The check found that some of their content is left; run `pathways doctor`.",
    })
}

fn beyond_reach(erasure: &Erasure) -> Vec<String> {
    let beyond = &erasure.beyond_reach;
    let mut lines = Vec::new();
    for (heading, copies) in [
        ("These backups still hold it:", &beyond.backups),
        ("These exports may hold it:", &beyond.exports),
    ] {
        lines.extend((!copies.is_empty()).then(|| heading.to_owned()));
        for copy in copies {
            let absent = if copy.exists { "" } else { "; not found there" };
            lines.push(format!(
                "  {} (by {} at {}{absent})",
                copy.file, copy.user, copy.at
            ));
        }
    }
    if beyond.backups.is_empty() {
        lines.push("No backup was written with `pathways backup` while it was stored.".to_owned());
    }
    lines.extend(listed("Receivers that were sent it", &beyond.receivers));
    lines.extend(listed(
        "Audit entries whose reason has the value",
        &beyond.audit_entries,
    ));
    lines.extend(beyond.notes.iter().cloned());
    lines
}

fn not_searched(report: &PatientReport) -> impl Iterator<Item = String> {
    report.not_searched.iter().map(|it| {
        let count = counted(it.messages, "message");
        format!(
            "Not searched: {count} of channel {}: {}.",
            it.channel, it.reason
        )
    })
}

fn listed(heading: &str, items: &[impl Display]) -> Option<String> {
    (!items.is_empty()).then(|| format!("{heading}: {}.", joined(items)))
}

fn joined(items: &[impl Display]) -> String {
    Vec::from_iter(items.iter().map(ToString::to_string)).join(", ")
}
