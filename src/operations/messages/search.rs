//! A page of the selected messages, newest first.

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use crate::config::Channels;
use crate::operations::operator::Operator;
use crate::operations::page::check_limit;
use crate::operations::selection::{Cursor, NotSearched, Order, Progress, Selection, Walk};
use pathways_format::{Label, Reading, properties};
use pathways_model::MessageId;
use pathways_store::messages::{MessageSummary, StoredContent};

/// A page opens no more content than this for its types and control ids, so that it stays quick.
const MAX_BYTES_OPENED: u64 = 256 << 20;
/// As long as `ADT^A08`.
const MAX_CODE_LENGTH: usize = 7;

pub struct Search {
    pub selection: Selection,
    pub before: Option<MessageId>,
    pub limit: usize,
    pub may_read_content: bool,
}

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
    /// The scan has not reached its end, though the page may be empty. Go on with `nextBefore`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unfinished: Option<Progress>,
}

/// `go_on` is told how far a scan has come, and ends it early by giving `false`.
pub fn search(
    operator: &Operator,
    search: &Search,
    mut go_on: impl FnMut(Progress) -> bool,
) -> Result<MessagePage> {
    let (selection, before, limit) = (&search.selection, search.before, search.limit);
    check_limit(limit)?;
    let cursor = Cursor {
        after: None,
        before,
    };
    let mut walk = Walk::resume(operator, selection, Order::NewestFirst, cursor)?;
    let mut ids = Vec::new();
    let (next_before, unfinished) = loop {
        ids.extend(walk.next(limit - ids.len())?.unwrap_or_default());
        if walk.is_finished() {
            break (None, None);
        }
        if ids.len() == limit && walk.has_found_more() {
            break (ids.last().copied(), None);
        }
        if selection.has_values() && !go_on(walk.progress()) {
            break (walk.cursor().before, Some(walk.progress()));
        }
    };
    let (mut messages, entry) = operator.store.read(|transaction| {
        let entry = selection.describe(transaction, operator.entry("search", "listed"));
        Ok((transaction.message_summaries(&ids)?, entry))
    })?;
    operator.record(entry.detail("before", before).detail("found", ids.len()))?;
    add_labels(
        operator,
        walk.channels(),
        &mut messages,
        search.may_read_content,
    )?;
    Ok(MessagePage {
        messages,
        next_before,
        not_searched: walk.not_searched()?,
        unfinished,
    })
}

/// The type and the control id are stored nowhere but in the sealed content.
fn add_labels(
    operator: &Operator,
    channels: &Channels,
    messages: &mut [MessageSummary],
    may_read_content: bool,
) -> Result<()> {
    let mut opened = 0;
    let affordable = Vec::from_iter(messages.iter_mut().filter(|message| {
        let fits = opened + message.bytes <= MAX_BYTES_OPENED;
        opened += if fits { message.bytes } else { 0 };
        fits
    }));
    let contents = (operator.store).contents(affordable.iter().map(|it| it.id).collect())?;
    for (message, content) in affordable.into_iter().zip(contents) {
        let Some(StoredContent {
            payload: Ok(payload),
            channel,
            ..
        }) = content?
        else {
            continue;
        };
        let label = match channels.valid.get(&channel) {
            Some(channel) => Label::of(&payload, &channel.reading),
            None => Label::of(&payload, &Reading::of(payload.format)),
        };
        if may_read_content {
            (message.kind, message.control_id) = (label.kind, label.control_id);
        } else if properties(payload.format).event_index.is_some() {
            // A sender may put anything in either field, but a code says nothing of a patient.
            message.kind = label.kind.filter(|kind| kind.len() <= MAX_CODE_LENGTH);
        }
    }
    Ok(())
}
