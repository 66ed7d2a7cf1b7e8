//! The deliveries in a batch. They stay in their queue until it has ended.

use anyhow::Result;
use jiff::Timestamp;

use crate::Transaction;
use crate::batch::{BATCH_ROWS, batch_length};
use crate::sql::{each_id, params, row, select, update};
use pathways_model::{BatchId, DeliveryId, EventId, MessageId, QueueName};

const IN_QUEUE: &str = "finished_at IS NULL AND awaited_until IS NULL AND outside_queue IS NULL";

row! {
    #[derive(Clone, Debug)]
    pub struct Member {
        pub id: DeliveryId,
        pub message: MessageId,
        pub event_id: EventId,
        pub received_at: Timestamp,
        pub bytes: usize,
        pub attempts: u32,
        pub next_attempt_at: Option<Timestamp>,
        pub batch: Option<BatchId>,
    }
}

/// Which of a queue's deliveries are meant.
#[derive(Clone, Copy, Debug)]
pub enum Members {
    /// Those in the queue up to this one, from which a batch is to be chosen.
    Due(DeliveryId),
    /// Those of a batch that are still in the queue.
    Waiting(BatchId),
    /// Those of a batch that are not recorded as delivered, even if they were skipped.
    Undelivered(BatchId),
    /// Those of a batch that are not marked as having possibly arrived.
    Undoubted(BatchId),
}

impl Members {
    /// A condition on `$3`, and that parameter. `+ 0` keeps the queue's index out of the plan.
    fn condition(self) -> (String, i64) {
        match self {
            Self::Due(last) => (format!("id <= $3 AND {IN_QUEUE}"), last.0),
            Self::Waiting(batch) => {
                let waits = "finished_at + 0 IS NULL AND outside_queue IS NULL";
                (format!("batch_id = $3 AND {waits}"), batch.0)
            }
            Self::Undelivered(batch) => ("batch_id = $3 AND state <> 'delivered'".into(), batch.0),
            Self::Undoubted(batch) => ("batch_id = $3 AND ambiguous = 0".into(), batch.0),
        }
    }
}

impl Transaction<'_> {
    /// The next of them in order: `most` or fewer, and no more than one transaction should take.
    pub fn members(
        &mut self,
        queue: &QueueName,
        which: Members,
        after: DeliveryId,
        most: usize,
    ) -> Result<Vec<Member>> {
        let (condition, value) = which.condition();
        let most = most.min(BATCH_ROWS);
        let mut members: Vec<Member> = self.query(
            &format!(
                "SELECT id, message_id, event_id,
                     (SELECT received_at FROM messages m WHERE m.id = d.message_id),
                     bytes, attempts, next_attempt_at, batch_id
                 FROM deliveries d WHERE channel = $1 AND destination = $2 AND {condition}
                     AND id > $4
                 ORDER BY id LIMIT $5"
            ),
            params![&queue.channel, &queue.destination, value, after, most],
        )?;
        members.truncate(batch_length(members.iter().map(|it| it.bytes)));
        Ok(members)
    }

    pub fn count_members(&mut self, queue: &QueueName, which: Members) -> Result<u64> {
        self.database.lift_time_limits()?;
        let (condition, value) = which.condition();
        let count = self.query_one(
            &format!(
                "SELECT COUNT(*) FROM deliveries
                 WHERE channel = $1 AND destination = $2 AND {condition}"
            ),
            params![&queue.channel, &queue.destination, value],
        )?;
        Ok(count.unwrap_or(0))
    }

    /// Puts deliveries into a batch, or with `None` takes them out of theirs.
    pub fn set_batch(&mut self, members: &[Member], batch: Option<BatchId>) -> Result<()> {
        self.lock_messages(members.iter().map(|it| it.message))?;
        self.execute_each(
            update!("deliveries", [batch], "batch_id = {batch}"),
            members.iter().map(|it| params![it.id, batch]),
        )?;
        let messages = || members.iter().map(|it| it.message);
        if let Some((batch, (first, last))) = batch.zip(messages().min().zip(messages().max())) {
            self.execute(
                "UPDATE batches SET
                     first_message = CASE WHEN first_message < $2 THEN first_message ELSE $2 END,
                     last_message = CASE WHEN last_message > $3 THEN last_message ELSE $3 END
                 WHERE id = $1",
                params![batch, first, last],
            )?;
        }
        self.forget_batches(members.iter().filter_map(|it| it.batch).collect())
    }

    /// The lowest and the highest id of a batch's messages.
    pub(crate) fn messages_spanned(&mut self, batch: BatchId) -> Result<Option<(i64, i64)>> {
        self.query_one(
            "SELECT first_message, last_message FROM batches
             WHERE id = $1 AND first_message IS NOT NULL",
            params![batch],
        )
    }

    pub(crate) fn batches_of_messages(&mut self, ids: &[MessageId]) -> Result<Vec<BatchId>> {
        self.query_all(
            select!(
                [id],
                "SELECT batch_id FROM deliveries WHERE message_id = {id} AND batch_id + 0 > 0"
            ),
            each_id(ids),
        )
    }

    /// Those of these deliveries whose batch the receiver may have.
    pub(crate) fn handed_over(&mut self, ids: &[DeliveryId]) -> Result<Vec<DeliveryId>> {
        self.query_all(
            select!(
                [id],
                "SELECT d.id FROM deliveries d JOIN batches b ON b.id = d.batch_id
                 WHERE d.id = {id} AND b.handed_over = 1 AND b.finished_at IS NULL"
            ),
            each_id(ids),
        )
    }

    /// The delivery that has so many before it in the queue, and when it was put there.
    pub fn queued_at_place(
        &mut self,
        queue: &QueueName,
        place: u64,
    ) -> Result<Option<(DeliveryId, Timestamp)>> {
        self.query_one(
            &format!(
                "SELECT id, queued_at FROM deliveries WHERE channel = $1 AND destination = $2
                 AND {IN_QUEUE} ORDER BY id LIMIT 1 OFFSET $3"
            ),
            params![&queue.channel, &queue.destination, place],
        )
    }

    /// The last delivery in the queue that was put there before this time.
    pub fn last_queued_before(
        &mut self,
        queue: &QueueName,
        time: Timestamp,
    ) -> Result<Option<DeliveryId>> {
        self.database.lift_time_limits()?;
        self.query_one(
            &format!(
                "SELECT id FROM deliveries WHERE channel = $1 AND destination = $2
                 AND {IN_QUEUE} AND queued_at < $3 ORDER BY id DESC LIMIT 1"
            ),
            params![&queue.channel, &queue.destination, time],
        )
    }

    /// How many deliveries are pending or retrying. It takes no longer for a long queue.
    pub fn queue_length(&mut self, queue: &QueueName) -> Result<u64> {
        let length: Option<i64> = self.query_one(
            "SELECT CAST(COALESCE(SUM(count), 0) AS BIGINT) FROM counts
             WHERE channel = $1 AND destination = $2 AND state IN ('pending', 'retrying')",
            params![&queue.channel, &queue.destination],
        )?;
        Ok(length.unwrap_or(0).max(0).cast_unsigned())
    }
}
