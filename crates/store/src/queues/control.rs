//! Pausing channels, and taking waiting deliveries out of a queue.

use anyhow::Result;

use crate::Transaction;
use crate::sql::{Json, each_id, params, select, update};
use pathways_model::{DeliveryId, DeliveryState, ErrorSummary, MessageId, QueueName};

impl Transaction<'_> {
    /// Says whether that changed anything.
    pub fn set_channel_paused(&mut self, channel: &str, paused: bool) -> Result<bool> {
        let statement = match paused {
            true => "INSERT INTO paused_channels (channel) VALUES ($1) ON CONFLICT DO NOTHING",
            false => "DELETE FROM paused_channels WHERE channel = $1",
        };
        Ok(self.changed_by(statement, params![channel])? > 0)
    }

    /// Fails deliveries of a queue that has been interrupted. Returns those that were still waiting.
    pub fn fail_waiting(
        &mut self,
        queue: &QueueName,
        ids: &[DeliveryId],
        error: &ErrorSummary,
    ) -> Result<Vec<(DeliveryId, MessageId)>> {
        let waiting: Vec<(DeliveryId, MessageId, DeliveryState)> = self.query_all(
            select!(
                [id],
                "SELECT id, message_id, state FROM deliveries
                 WHERE id = {id} AND finished_at IS NULL"
            ),
            each_id(ids),
        )?;
        let messages = self.lock_messages(waiting.iter().map(|&(_, message, _)| message))?;
        let (now, failed) = (self.now(), DeliveryState::Failed);
        let (channel, destination) = (&queue.channel, &queue.destination);
        for &(_, _, state) in &waiting {
            (self.count_changes).delivery(channel, destination, Some(state), Some(failed));
        }
        self.execute_each(
            update!(
                "deliveries",
                [state, finished_at, error],
                "state = {state}, next_attempt_at = NULL, finished_at = {finished_at},
                 error = {error}, error_detail = NULL, outside_queue = NULL"
            ),
            (waiting.iter()).map(|&(id, ..)| params![id, failed, now, Json(error)]),
        )?;
        self.settle(&messages)?;
        Ok(Vec::from_iter(waiting.iter().map(|row| (row.0, row.1))))
    }

    /// Marks those of these deliveries that a worker had claimed or handed over in a batch, and so
    /// may have sent.
    pub fn doubt_claimed(&mut self, queue: &QueueName, ids: &[DeliveryId]) -> Result<()> {
        let (_, claimed) = self.claims_on(queue)?;
        let in_batch = self.handed_over(ids)?;
        let doubtful = ids
            .iter()
            .filter(|id| claimed.contains(&id.0))
            .chain(&in_batch);
        self.execute_each(
            update!("deliveries", [], "ambiguous = 1"),
            doubtful.map(|id| params![*id]),
        )
    }
}
