//! Ending the doubt over a batch that was handed over, when no worker is going to.

use std::time::Duration;

use anyhow::Result;

use super::members::{Member, Members};
use crate::Transaction;
use crate::deliveries::Attempt;
use pathways_model::{BatchState, ContentPolicy, DeliveryId, Ending, QueueName, Verdict};

impl Transaction<'_> {
    /// Whether the receiver may have a batch whose outcome is yet to be recorded.
    pub fn has_batch_in_flight(&mut self, queue: &QueueName) -> Result<bool> {
        let batch = self.unfinished_batch(queue)?;
        Ok(batch.is_some_and(|batch| batch.is_handed_over))
    }

    /// Records what is known of that batch on its next members: that it arrived, or that it may have.
    /// Returns where to go on, until it is no longer in flight.
    pub fn give_up_batch(
        &mut self,
        queue: &QueueName,
        after: DeliveryId,
        content: ContentPolicy,
    ) -> Result<Option<DeliveryId>> {
        self.interrupt_queue(queue)?;
        self.dismiss_worker(queue)?;
        let Some(mut batch) = self.unfinished_batch(queue)? else {
            return Ok(None);
        };
        let has_arrived = batch.state == BatchState::Delivered;
        let (which, verdict) = match has_arrived {
            true => (Members::Undelivered(batch.id), Verdict::Delivered),
            false => (
                Members::Undoubted(batch.id),
                Verdict::RetryAfter(Duration::ZERO),
            ),
        };
        let (page, now) = (self.members(queue, which, after, usize::MAX)?, self.now());
        let attempt = |member: &Member| {
            let mut attempt = Attempt::interrupted(member.id, member.message, now, verdict);
            if has_arrived {
                attempt.sent = Ending::Done.into();
            }
            attempt
        };
        self.record_attempts(&Vec::from_iter(page.iter().map(attempt)), content)?;
        if page.is_empty() {
            batch.is_handed_over = false;
            self.save_batch(&batch)?;
        }
        Ok(page.last().map(|member| member.id))
    }
}
