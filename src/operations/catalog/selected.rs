//! The entries of a catalog whose message is within a selection.

use anyhow::{Result, ensure};

use crate::operations::operator::{Operator, Refusal};
use crate::operations::selection::{Counted, Cursor, NotSearched, Selection};
use pathways_model::{MessageId, QueueName};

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
