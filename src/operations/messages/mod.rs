//! Searching for messages, and showing one.

pub mod content;
pub mod diff;
mod encoding;
pub mod index;
pub mod profile;
pub mod record;
mod search;

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::operator::{Operator, Refusal};
pub use content::{MessageContent, OutputContent};
pub use encoding::{Encoding, for_display};
use pathways_model::{ConfigRevision, MessageId};
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pathways_store::deliveries::Delivery;
use pathways_store::messages::MessageRecord;
use pathways_store::replay::revision;
pub use search::{MessagePage, Search, search};

#[derive(Serialize, ToSchema)]
pub struct ShownMessage {
    #[serde(flatten)]
    pub message: MessageRecord,
    /// Give it to a replay or a clear, to have that refused if the message has changed.
    pub revision: String,
    /// The revision of the channel's config, scripts and tables that last processed it.
    #[serde(rename = "configRevision")]
    pub config_revision: Option<ConfigRevision>,
    /// Those that made the outputs which some of its destinations still have.
    #[serde(
        rename = "earlierConfigRevisions",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub earlier_config_revisions: Vec<ConfigRevision>,
    /// Oldest first, with those that a replay has superseded.
    pub deliveries: Vec<Delivery>,
    /// Only when it was asked for, and is still stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<MessageContent>,
}

/// A message with its deliveries and their attempts, but no content.
pub fn show(operator: &Operator, id: MessageId) -> Result<ShownMessage> {
    let shown = operator.store.read(|transaction| read(transaction, id))?;
    let outcome = if shown.is_some() { "shown" } else { "missing" };
    operator.record(about(operator.entry("view", outcome), id, shown.as_ref()))?;
    Ok(shown.ok_or_else(|| no_such_message(id))?)
}

/// Like [`show`], with the content. Nothing is returned unless the view is in the audit log.
pub fn show_with_content(operator: &Operator, id: MessageId) -> Result<ShownMessage> {
    let channels = operator.channels();
    let shown = operator.store.read(|transaction| {
        let Some(mut shown) = read(transaction, id)? else {
            return Ok(None);
        };
        if shown.message.content_dropped_at.is_none() && !shown.message.compacted {
            let channel = channels.valid.get(&shown.message.channel);
            let reading = channel.map(|channel| &*channel.reading);
            let content = MessageContent::read(transaction, id, &shown.deliveries, reading)?;
            shown.content = Some(content);
        }
        Ok(Some(shown))
    })?;
    let outcome = match &shown {
        Some(shown) if shown.content.is_some() => "shown",
        Some(_) => "dropped",
        None => "missing",
    };
    let entry = about(operator.entry("view-content", outcome), id, shown.as_ref());
    operator.record_view([entry])?;
    Ok(shown.ok_or_else(|| no_such_message(id))?)
}

fn read(transaction: &mut Transaction, id: MessageId) -> Result<Option<ShownMessage>> {
    let Some(message) = transaction.message_record(id)? else {
        return Ok(None);
    };
    let mut deliveries = transaction.deliveries_of_message(id)?;
    transaction.add_histories(&mut deliveries, u32::MAX)?;
    let current = deliveries.iter().filter(|delivery| !delivery.superseded);
    let mut revisions = transaction.revisions_of_message(id)?.into_iter();
    Ok(Some(ShownMessage {
        config_revision: revisions.next(),
        earlier_config_revisions: revisions.collect(),
        revision: revision(message.state, current.map(|it| (it.id, it.state))),
        message,
        deliveries,
        content: None,
    }))
}

fn about(entry: Entry, id: MessageId, shown: Option<&ShownMessage>) -> Entry {
    let channel = shown.map(|shown| shown.message.channel.as_str());
    entry.message(id).channel_if_any(channel)
}

fn no_such_message(id: MessageId) -> Refusal {
    Refusal::not_found(format!(
        "message {id} does not exist; it was never received, or retention has removed it"
    ))
}
