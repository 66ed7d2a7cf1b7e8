//! Pausing and resuming a channel's source, and skipping the message that holds a channel up.
//!
//! This works even while the channel's file has a fault, since the engine then runs the last good
//! version.

use std::collections::BTreeSet;

use anyhow::{Result, bail};
use serde::Serialize;
use utoipa::ToSchema;

use super::operator::{Operator, Refusal, RefusalKind};
use pathways_model::{Fault, MessageId, MessageState, QueueName, Stage};

#[derive(Debug, Serialize, ToSchema)]
pub struct ChannelChange {
    pub channel: String,
    pub paused: bool,
    /// False if it was so already.
    pub changed: bool,
}

/// Stops or starts a channel's source. What the channel has stored goes on either way.
pub fn set_paused(operator: &Operator, channel: &str, paused: bool) -> Result<ChannelChange> {
    check_exists(operator, channel)?;
    let (action, done) = match paused {
        true => ("channel-pause", "paused"),
        false => ("channel-resume", "resumed"),
    };
    operator.store.write(|transaction| {
        let changed = transaction.set_channel_paused(channel, paused)?;
        transaction.announce()?;
        let outcome = if changed { done } else { "unchanged" };
        transaction.audit(operator.entry(action, outcome).channel(channel))?;
        Ok(ChannelChange {
            channel: channel.to_owned(),
            paused,
            changed,
        })
    })
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChannelSkip {
    pub channel: String,
    /// The message that was failed.
    pub message_id: MessageId,
}

/// Fails the oldest message that waits to be transformed. With `only`, it must be that one.
pub fn skip(operator: &Operator, channel: &str, only: Option<MessageId>) -> Result<ChannelSkip> {
    check_exists(operator, channel)?;
    let entry = |outcome| operator.entry("channel-skip", outcome).channel(channel);
    let refusal = |why: String| {
        RefusalKind::Conflict.because("nothing_to_skip", format!("{why}; nothing was skipped"))
    };
    let skipped = operator.store.write(|transaction| {
        let first = transaction.received(channel, 1)?.pop().map(|it| it.id);
        let locked = transaction.lock_messages(first)?.pop();
        let Some(message) = locked.filter(|it| it.state == MessageState::Received) else {
            bail!(refusal(format!(
                "no message of {channel} waits to be transformed"
            )));
        };
        let first = message.id;
        if let Some(other) = only.filter(|id| *id != first) {
            bail!(refusal(format!(
                "message {first} is the first that waits, not {other}"
            )));
        }
        let fault = Fault::new(Stage::Transform, "skipped")
            .with_hint("an operator took it out before it was transformed; replay or clear it");
        transaction.fail_message(&message, &fault)?;
        transaction.announce()?;
        transaction.audit(entry("skipped").message(first))?;
        Ok(first)
    });
    Ok(ChannelSkip {
        channel: channel.to_owned(),
        message_id: operator.audit_refusal(skipped, entry("refused"))?,
    })
}

fn check_exists(operator: &Operator, name: &str) -> Result<()> {
    let channels = operator.channels();
    let mut known = operator.store.read(|reader| reader.paused_channels())?;
    known.extend(channels.valid.into_keys());
    known.extend(channels.broken.into_keys());
    let running = running_queues(operator)?;
    known.extend(running.into_iter().map(|queue| queue.channel));
    match known.contains(name) {
        true => Ok(()),
        false => Err(Refusal::no_such("channel", name, known).into()),
    }
}

/// The destinations of the running engines, which may not have loaded the latest files.
pub(super) fn running_queues(operator: &Operator) -> Result<BTreeSet<QueueName>> {
    let mut queues = BTreeSet::new();
    let nodes = operator.store.live_nodes()?;
    for (channel, report) in nodes.iter().flat_map(|node| &node.channels) {
        let names = report.destinations.iter();
        queues.extend(names.map(|name| QueueName::new(channel, name)));
    }
    Ok(queues)
}
