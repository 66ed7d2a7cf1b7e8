//! The entries of a catalog whose message is within a selection.

use anyhow::{Result, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use super::check;
use crate::operations::operator::{Operator, Refusal};
use crate::operations::replay::Planner;
use crate::operations::selection::{Counted, Cursor, NotSearched, Selection};
use pathways_model::{MessageId, QueueName};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SyncCount {
    /// The catalog's entries that a sync would take.
    pub total: u64,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_searched: Vec<NotSearched>,
}

/// Refuses as a sync would, and otherwise counts its entries. It changes nothing, and so does not
/// add to the catalog the messages that are older than its key.
pub fn count_sync(
    operator: &Operator,
    queue: &QueueName,
    selection: &Selection,
    progress: impl Fn(u64, u64),
) -> Result<SyncCount> {
    let (planner, channel) = (Planner::new(operator), operator.channel(&queue.channel)?);
    check(&planner, &channel, queue)?;
    planner.require_pipeline(&channel)?;
    let (ids, not_searched) =
        selected_entries(operator, queue, selection, Cursor::default(), progress)?;
    Ok(SyncCount {
        total: ids.left() as u64,
        not_searched,
    })
}

pub fn selected_entries(
    operator: &Operator,
    queue: &QueueName,
    selection: &Selection,
    cursor: Cursor,
    progress: impl Fn(u64, u64),
) -> Result<(Counted, Vec<NotSearched>)> {
    let mut selection = selection.clone();
    let channel = selection.channel.get_or_insert(queue.channel.clone());
    let text = format!("{queue} is sent only the messages of its own channel");
    ensure!(*channel == queue.channel, Refusal::invalid(text));
    let in_catalog = |ids: Vec<MessageId>| operator.store.read(|t| t.those_in_catalog(&ids));
    Counted::of(operator, &selection, cursor, in_catalog, progress)
}
