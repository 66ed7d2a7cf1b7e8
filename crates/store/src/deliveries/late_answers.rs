//! Answers that come after their delivery was settled: as delivered, or by a skip and a replay.

use std::time::Duration;

use anyhow::Result;

use super::attempts::Attempt;
use crate::Transaction;
use crate::sql::{Json, params};
use pathways_model::{DeliveryId, DeliveryState, Ending, EventId, LateRefusal, QueueName, Verdict};

impl Transaction<'_> {
    /// Fails the deliveries that the receiver refused after all. Later ones have gone out since, so
    /// none is retried.
    pub(crate) fn record_late_refusals(
        &mut self,
        queue: &QueueName,
        refusals: &[LateRefusal],
    ) -> Result<()> {
        let messages = self.lock_messages(refusals.iter().map(|it| it.message))?;
        for refusal in refusals {
            let row: Option<(DeliveryId, u32, bool)> = self.query_one(
                "SELECT d.id, attempts, content_dropped_at IS NULL
                 FROM deliveries d JOIN messages m ON m.id = message_id
                 WHERE message_id = $1 AND event_id = $2 AND d.state = 'delivered'
                     AND superseded = 0 AND d.compacted = 0",
                params![refusal.message, &refusal.event_id.0],
            )?;
            let Some((id, attempts, has_content)) = row else {
                continue;
            };
            self.fail_delivered(id, attempts, &refusal.sent.ending)?;
            let (from, to) = (Some(DeliveryState::Delivered), Some(DeliveryState::Failed));
            (self.count_changes).delivery(&queue.channel, &queue.destination, from, to);
            if has_content {
                self.store_replies(&[(id, &refusal.sent, Verdict::Failed)])?;
            }
            self.call_back_children(queue, refusal.message)?;
        }
        self.settle(&messages)?;
        Ok(())
    }

    fn fail_delivered(&mut self, id: DeliveryId, attempt: u32, ending: &Ending) -> Result<()> {
        let (error, may_have_acted) = (ending.error(), ending.may_have_acted());
        self.execute(
            "UPDATE attempts SET reply = $3, error = $4, may_have_acted = $5
             WHERE delivery_id = $1 AND number = $2",
            params![id, attempt, ending.reply(), Json(&error), may_have_acted],
        )?;
        self.execute(
            "UPDATE deliveries SET state = 'failed', error = $2, ambiguous = ambiguous | $3
             WHERE id = $1",
            params![id, Json(&error), may_have_acted],
        )
    }

    /// What a send means for the replay that took its delivery's place while it was under way. If it
    /// delivered the same event, the replay need not go. If it may have acted, the replay is a repeat.
    pub(crate) fn attempt_for_replay(&mut self, attempt: &Attempt) -> Result<Option<Attempt>> {
        let replay: Option<(DeliveryId, EventId, EventId)> = self.query_one(
            "SELECT later.id, later.event_id, sent.event_id FROM deliveries sent
             JOIN deliveries later ON later.message_id = sent.message_id
                 AND later.destination = sent.destination AND later.place = sent.place
             WHERE sent.id = $1 AND later.superseded = 0 AND later.finished_at IS NULL",
            params![attempt.delivery],
        )?;
        let Some((delivery, event, event_sent)) = replay else {
            return Ok(None);
        };
        let same = Attempt {
            delivery,
            ..attempt.clone()
        };
        if attempt.verdict == Verdict::Delivered && event == event_sent {
            return Ok(Some(same));
        }
        let hint = "a send was under way when the message was replayed; the receiver may have it";
        Ok(attempt.sent.ending.may_have_acted().then(|| Attempt {
            sent: Ending::unclear("interrupted", hint).into(),
            verdict: Verdict::RetryAfter(Duration::ZERO),
            ..same
        }))
    }
}
