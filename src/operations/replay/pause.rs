//! Pausing a queue while a command rearranges it.
//!
//! The pause is stored, with its reason. So it holds after a kill too, and the next such command
//! knows which pauses are its own to end.

use anyhow::Result;

use crate::config::{Channel, Responder};
use pathways_model::{QueueName, QueueState};
use pathways_store::Transaction;
use pathways_store::queues::QueueStatus;

/// The pauses of one kind of command, by the words with which their reason begins.
#[derive(Clone, Copy)]
pub struct Pause(pub &'static str);

impl Pause {
    /// Pauses the queue if it is active. `command` finishes the work.
    pub fn begin(
        self,
        transaction: &mut Transaction,
        (channel, queue): (&Channel, &QueueName),
        command: &str,
    ) -> Result<()> {
        let is_active = transaction.interrupt_queue(queue)?.state == QueueState::Active;
        // A pause would turn away the senders that wait for this destination's reply.
        if !is_active || channel.responder() == Some(Responder::Destination(&queue.destination)) {
            return Ok(());
        }
        let reason = format!("{}; if that was stopped, run `{command}`", self.0);
        transaction.set_queue_state(queue, QueueState::Paused, Some(&reason))?;
        transaction.announce()
    }

    /// A queue that was stopped in any other way stays so.
    pub fn end(self, transaction: &mut Transaction, queue: &QueueName) -> Result<()> {
        if self.holds(&transaction.interrupt_queue(queue)?) {
            transaction.set_queue_state(queue, QueueState::Active, None)?;
        }
        transaction.announce()
    }

    /// The command that finishes the work for which a queue is paused, if it is of this kind.
    pub fn command_of(self, status: &QueueStatus) -> Option<&str> {
        let reason = status.reason.as_deref().filter(|_| self.holds(status))?;
        reason.split('`').nth(1)
    }

    fn holds(self, status: &QueueStatus) -> bool {
        let reason = status.reason.as_deref().unwrap_or_default();
        status.state == QueueState::Paused && reason.starts_with(self.0)
    }
}
