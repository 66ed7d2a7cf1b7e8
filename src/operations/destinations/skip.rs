//! Failing the delivery that blocks a queue, or the backlog of a destination that is gone.

use anyhow::{Result, bail};
use serde::Serialize;
use utoipa::ToSchema;

use super::lookup;
use crate::operations::operator::{Operator, RefusalKind};
use pathways_model::{DeliveryId, Fault, MessageId, QueueName, QueueState, Stage};
use pathways_store::Transaction;
use pathways_store::deliveries::Delivery;

const ACTION: &str = "destination-skip";
const BATCH: usize = 200;

#[derive(Debug, Serialize, ToSchema)]
pub struct Skip {
    pub channel: String,
    pub destination: String,
    /// A skip does not change it.
    pub state: QueueState,
    pub skipped: u64,
    /// The delivery that was at the head.
    pub head: SkippedDelivery,
}

#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SkippedDelivery {
    pub id: DeliveryId,
    pub message_id: MessageId,
}

/// With `only`, that delivery is skipped if it is at the head, is blocked or waits for a batch, and
/// nothing else is. `seen` is the state that the operator was shown; the skip is refused if that has
/// changed. `progress` is told how many are skipped, and of how many.
pub fn skip(
    operator: &Operator,
    queue: &QueueName,
    only: Option<DeliveryId>,
    seen: Option<QueueState>,
    progress: impl Fn(u64, u64),
) -> Result<Skip> {
    let is_removed = lookup::is_removed(operator, queue)?;
    let takes_all = is_removed && only.is_none();
    let size = if takes_all { BATCH } else { 1 };

    let store = &operator.store;
    let (status, counts) = store.read(|t| Ok((t.queue_status(queue)?, t.counts()?)))?;
    let counts = counts.deliveries.get(queue).into_iter().flatten();
    let waiting = counts.filter(|(state, _)| state.is_waiting());
    let backlog = waiting.map(|(_, count)| count).sum();
    let state = match is_removed {
        true => QueueState::Removed,
        false => status.state,
    };
    super::check_unchanged(queue, seen, state)?;
    let (mut head, mut skipped) = (None, 0);
    loop {
        let failed = store.write(|transaction| {
            transaction.interrupt_queue(queue)?;
            let mut ids = transaction.queue_head(queue, size)?;
            ids.retain(|id| only.is_none_or(|only| only == *id));
            if ids.is_empty() {
                ids = transaction.outside_queue_to_skip(queue, only, size)?;
            }
            if ids.is_empty() && transaction.batch_plan(queue)?.is_some() {
                let named = transaction.deliveries_by_id(only.as_slice())?;
                let waits = |it: &&Delivery| it.queue() == *queue && it.state.is_on_its_way();
                ids.extend(named.iter().filter(waits).map(|it| it.id));
            }
            fail_deliveries(transaction, operator, queue, &ids)
        })?;
        head = head.or(failed.first().copied());
        skipped += failed.len() as u64;
        if !takes_all || failed.is_empty() {
            break;
        }
        if failed.len() >= BATCH {
            progress(skipped, backlog);
        }
    }
    let Some(head) = head else {
        operator.record(operator.entry(ACTION, "refused").queue(queue))?;
        let text = match only {
            Some(id) => format!("delivery {id} is not at the head of {queue}; nothing was skipped"),
            None => format!("no delivery is waiting for {queue}, so there is nothing to skip"),
        };
        bail!(RefusalKind::Conflict.because("nothing_to_skip", text));
    };
    Ok(Skip {
        channel: queue.channel.clone(),
        destination: queue.destination.clone(),
        state,
        skipped,
        head,
    })
}

fn fail_deliveries(
    transaction: &mut Transaction,
    operator: &Operator,
    queue: &QueueName,
    ids: &[DeliveryId],
) -> Result<Vec<SkippedDelivery>> {
    let fault = Fault::new(Stage::Delivery, "skipped")
        .with_hint("an operator took it out of its queue; replay or clear the message");
    let failed = transaction.fail_waiting(queue, ids, &fault.summary)?;
    transaction.doubt_claimed(queue, ids)?;
    transaction.announce()?;
    transaction.audit_all(failed.iter().map(|&(delivery, message)| {
        let entry = operator.entry(ACTION, "skipped").queue(queue);
        entry.message(message).detail("delivery", delivery)
    }))?;
    let skipped = |(id, message_id)| SkippedDelivery { id, message_id };
    Ok(failed.into_iter().map(skipped).collect())
}
