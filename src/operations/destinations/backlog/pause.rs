//! Pausing both queues while a backlog moves, so that nothing overtakes it.
//!
//! The pause is stored, with its reason. So the order holds after a kill too, and the next move
//! knows which pauses are its own to end.

use anyhow::Result;

use super::report::MoveRequest;
use crate::config::{Channel, Responder};
use pathways_model::{QueueName, QueueState};
use pathways_store::Transaction;

const REASON: &str = "a backlog is being moved";

pub fn begin(
    transaction: &mut Transaction,
    channel: &Channel,
    request: &MoveRequest,
) -> Result<()> {
    let reason = format!("{REASON}; if that was stopped, run `{request}` again");
    for queue in request.queues() {
        let is_active = transaction.interrupt_queue(&queue)?.state == QueueState::Active;
        if is_active && !answers_senders(channel, &queue) {
            transaction.set_queue_state(&queue, QueueState::Paused, Some(&reason))?;
        }
    }
    transaction.announce()
}

pub fn end(transaction: &mut Transaction, request: &MoveRequest) -> Result<()> {
    for queue in request.queues() {
        let status = transaction.interrupt_queue(&queue)?;
        let is_own = status.reason.is_some_and(|it| it.starts_with(REASON));
        if status.state == QueueState::Paused && is_own {
            transaction.set_queue_state(&queue, QueueState::Active, None)?;
        }
    }
    transaction.announce()
}

/// A pause would turn away the senders that wait for this destination's reply.
fn answers_senders(channel: &Channel, queue: &QueueName) -> bool {
    channel.responder() == Some(Responder::Destination(&queue.destination))
}
