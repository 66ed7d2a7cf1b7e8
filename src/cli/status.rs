//! `pathways status`: how each channel and each queue is doing.

use std::time::Duration;

use anyhow::Result;

use super::output::{Table, counts_cell, or_dash};
use super::{Context, Exit};
use crate::config;
use crate::operations::environment::check_for_forgotten_flag;
use crate::operations::status::{
    self, ChannelStatus, DestinationStatus, LastFailure, LookupStatus, Status,
};
use pathways_model::{MessageState, QueueState};

pub fn run(context: &Context) -> Result<Exit> {
    let project = config::load_project()?;
    check_for_forgotten_flag(&project)?;
    let (status, outcome) = match status::of_project(&project) {
        Ok(status) => (status, Ok(Exit::Done)),
        Err(error) => match status::of_failed_engines(&project, format!("{error:#}")) {
            Some(status) => (status, Err(error)),
            None => return Err(error),
        },
    };
    context.report(&status, text(&status).trim_end());
    outcome
}

fn text(status: &Status) -> String {
    let headline = match status.nodes.is_empty() {
        true => "down: no engine is running; `pathways start` runs one".to_owned(),
        false => status.status.to_string(),
    };
    let headline = match &status.environment {
        Some(name) => format!("{headline}\nenvironment: {name}"),
        None => headline,
    };
    let channels = Table::of(&status.channels)
        .column("CHANNEL", |it| &it.name)
        .column("SOURCE", |it| it.source)
        .column("MESSAGES", |it| counts_cell(&it.messages));
    let mut parts = vec![headline, channels.to_string(), queue_table(status)];
    if status.nodes.iter().any(|node| !node.leases.is_empty()) {
        let nodes = Table::of(&status.nodes)
            .column("NODE", |it| &it.name)
            .column("HOLDS", |it| {
                or_dash((!it.leases.is_empty()).then(|| it.leases.join(", ")))
            });
        parts.push(nodes.to_string());
    }
    let mut advice = Vec::from_iter(status.store_error.clone());
    advice.extend(status.errors.iter().chain(&status.warnings).cloned());
    for channel in &status.channels {
        advice.extend(advice_on_channel(channel));
        let lookups = channel.lookups.iter();
        advice.extend(lookups.filter_map(|lookup| advice_on_lookup(&channel.name, lookup)));
        advice.extend(queues_of(channel).filter_map(advice_on_queue));
        advice.extend(queues_of(channel).filter_map(advice_on_blocked));
        advice.extend(queues_of(channel).filter_map(advice_on_batch));
    }
    parts.push(advice.join("\n"));
    parts.join("\n\n")
}

fn queues_of(channel: &ChannelStatus) -> impl Iterator<Item = (&String, &DestinationStatus)> {
    channel.destinations.iter().map(|it| (&channel.name, it))
}

fn queue_table(status: &Status) -> String {
    let age = |seconds| humantime::format_duration(Duration::from_secs(seconds));
    let queues = || status.channels.iter().flat_map(queues_of);
    let mut table = Table::of(queues())
        .column("DESTINATION", |(channel, it)| {
            format!("{channel}/{}", it.name)
        })
        .column("PLACE", |(_, it)| or_dash(it.index))
        .column("STATE", |(_, it)| it.state);
    if queues().any(|(_, it)| it.blocked > 0) {
        table = table.column("BLOCKED", |(_, it)| it.blocked);
    }
    table
        .column("PENDING", |(_, it)| it.pending)
        .column("RETRYING", |(_, it)| it.retrying)
        .column("FAILED", |(_, it)| it.failed)
        .column("DELIVERED", |(_, it)| it.delivered)
        .column("OLDEST", |(_, it)| {
            or_dash(it.oldest_pending_seconds.map(age))
        })
        .to_string()
}

fn advice_on_channel(channel: &ChannelStatus) -> impl Iterator<Item = String> {
    let name = &channel.name;
    let counted = |state: MessageState| {
        let count = channel.messages.get(&state)?;
        Some(format!(
            "{count} {state}; see `pathways messages --channel {name} --status {state}`"
        ))
    };
    let lines = [
        channel.source_error.clone(),
        channel.config_error.clone(),
        counted(MessageState::Rejected),
        counted(MessageState::Failed),
        channel.last_failure.as_ref().map(describe_failure),
    ];
    (lines.into_iter().flatten()).map(move |line| format!("{name}: {line}"))
}

fn advice_on_lookup(channel: &str, lookup: &LookupStatus) -> Option<String> {
    let outage = lookup.outage.as_ref()?;
    let on = (outage.node.as_ref()).map_or_else(String::new, |node| format!(" on node {node}"));
    Some(format!(
        "{channel}: messages wait{on} for {}\n{channel}: that began at {}, and they go on by \
         themselves once it answers; see `pathways lookup test {channel}/{}`",
        outage.cause, outage.since, lookup.name
    ))
}

fn describe_failure(failure: &LastFailure) -> String {
    let (id, error) = (failure.message_id, &failure.error);
    let to = (failure.destination.as_ref()).map_or_else(String::new, |name| format!(" to {name}"));
    format!("the newest failure is message {id}{to}: {error}")
}

fn advice_on_queue((channel, queue): (&String, &DestinationStatus)) -> Option<String> {
    let name = format!("{channel}/{}", queue.name);
    let reason = (queue.reason.as_ref()).map_or_else(String::new, |reason| format!(": {reason}"));
    let remedy = match queue.state {
        QueueState::Active => return Some(format!("{name}: {}", queue.last_error.as_ref()?)),
        QueueState::Paused | QueueState::Disabled => {
            format!("`pathways destination resume {name}`")
        }
        QueueState::Held => {
            format!("`pathways destination resume {name}`, after `skip` if need be")
        }
        QueueState::Revoked => format!("`pathways destination approve {name} --reason …`"),
        QueueState::Removed => format!("put it back, or `pathways destination skip {name}`"),
    };
    Some(format!("{name} is {}{reason}; {remedy}", queue.state))
}

fn advice_on_blocked((channel, queue): (&String, &DestinationStatus)) -> Option<String> {
    let (name, parents) = (format!("{channel}/{}", queue.name), &queue.waits_for);
    (queue.blocked > 0).then(|| {
        format!(
            "{name}: {} blocked, waiting for {}; see `pathways deliveries --destination {name} \
             --state blocked`",
            queue.blocked,
            parents.join(" and ")
        )
    })
}

fn advice_on_batch((channel, queue): (&String, &DestinationStatus)) -> Option<String> {
    let (name, batch) = (format!("{channel}/{}", queue.name), queue.batch.as_ref()?);
    let due_at = batch.due_at?;
    Some(match batch.gathered {
        0 if queue.pending + queue.retrying > 0 => format!("{name}: a batch was due at {due_at}"),
        0 => format!("{name}: nothing is gathered for the next batch, which is due at {due_at}"),
        count => format!(
            "{name}: {count} gathered for the next batch, which is due at {due_at}; \
             `pathways destination resume {name}` sends it now"
        ),
    })
}
