//! Searching for messages, and showing one.

pub mod content;
pub mod diff;
mod encoding;
pub mod index;
pub mod record;
mod unindexed;

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use super::operator::{Operator, Refusal};
use super::page::page;
use crate::config::Channels;
pub use content::{MessageContent, OutputContent};
pub use encoding::{Encoding, for_display};
use pathways_model::MessageId;
use pathways_store::audit::Entry;
use pathways_store::deliveries::Delivery;
use pathways_store::messages::{MessageFilter, MessageRecord, MessageSummary};
use pathways_store::replay::revision;
use pathways_store::{Millis, Transaction};
pub use unindexed::NotSearched;

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MessagePage {
    /// Newest first.
    pub messages: Vec<MessageSummary>,
    /// The `before` that gives the next page.
    pub next_before: Option<MessageId>,
    /// What a search by value had to leave out. Without this, it has looked at every message.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_searched: Vec<NotSearched>,
}

pub fn search(operator: &Operator, filter: &MessageFilter, limit: usize) -> Result<MessagePage> {
    ensure!(
        filter.terms.iter().all(|(_, value)| !value.is_empty()),
        Refusal::invalid("a value to search for cannot be empty")
    );
    let channels = match filter.terms.is_empty() {
        true => Channels::default(),
        false => operator.channels(),
    };
    let (found, entry) = operator.store.read(|transaction| {
        let found = find(transaction, &channels, filter, limit)?;
        let entry = search_entry(operator, transaction, filter);
        let entry = entry.detail("found", found.messages.len());
        Ok((found, entry))
    })?;
    operator.record(entry)?;
    if found.messages.is_empty() {
        refuse_unindexed_name(&channels, filter)?;
    }
    Ok(found)
}

fn find(
    transaction: &mut Transaction,
    channels: &Channels,
    filter: &MessageFilter,
    limit: usize,
) -> Result<MessagePage> {
    let findings = unindexed::search(transaction, channels, filter)?;
    let (ids, next_before) = page(limit, |limit| {
        let mut ids = transaction.find_messages(filter, limit + findings.read.len())?;
        ids.retain(|id| !findings.read.contains(id));
        ids.extend(&findings.matching);
        ids.sort_by(|a, b| b.cmp(a));
        Ok(ids)
    })?;
    Ok(MessagePage {
        messages: transaction.message_summaries(&ids)?,
        next_before,
        not_searched: findings.not_searched,
    })
}

fn search_entry(operator: &Operator, transaction: &Transaction, filter: &MessageFilter) -> Entry {
    let fingerprint =
        |(name, value): &(String, String)| transaction.search_fingerprint(name, value);
    let terms = Vec::from_iter(filter.terms.iter().map(fingerprint));
    (operator.entry("search", "listed"))
        .channel_if_any(filter.channel.as_deref())
        .detail("status", filter.state)
        .detail("since", filter.since.map(Millis))
        .detail("until", filter.until.map(Millis))
        .detail("before", filter.before)
        .detail("where", (!terms.is_empty()).then_some(terms))
}

/// Refuses a search for a name that is in no index. An empty page would suggest that no message has
/// the value.
fn refuse_unindexed_name(channels: &Channels, filter: &MessageFilter) -> Result<(), Refusal> {
    let is_searched = |name: &String| filter.channel.as_ref().is_none_or(|only| only == name);
    let searched = Vec::from_iter(channels.valid.values().filter(|it| is_searched(&it.name)));
    // What a broken or removed channel had in its index is not known.
    if searched.is_empty() || channels.broken.keys().any(is_searched) {
        return Ok(());
    }
    let known = BTreeSet::from_iter(searched.iter().flat_map(|channel| channel.index.keys()));
    let Some((name, _)) = filter.terms.iter().find(|(name, _)| !known.contains(name)) else {
        return Ok(());
    };
    let place = match &filter.channel {
        Some(channel) => format!("not in the index of channel {channel}"),
        None => "in no channel's index".to_owned(),
    };
    let others = match Vec::from_iter(known.into_iter().cloned()).join(", ") {
        none if none.is_empty() => none,
        names => format!("search by {names}, or "),
    };
    Err(Refusal::invalid(format!(
        "\"{name}\" is {place}; {others}add it under `index:` and run `pathways index`"
    )))
}

#[derive(Serialize, ToSchema)]
pub struct ShownMessage {
    #[serde(flatten)]
    pub message: MessageRecord,
    /// Give it to a replay or a clear, to have that refused if the message has changed.
    pub revision: String,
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
    Ok(Some(ShownMessage {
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
