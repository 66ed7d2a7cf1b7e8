//! What a command reads of a queue before it takes deliveries out of it.

use anyhow::Result;

use crate::Transaction;
use crate::database::Sequence;
use crate::sql::params;
use pathways_model::{DeliveryId, MessageId, QueueName};

/// Each of these is read through an index of its own.
const IN_QUEUE: &str = "finished_at IS NULL AND awaited_until IS NULL AND outside_queue IS NULL";
const IN_ORDER: &str =
    "finished_at IS NULL AND outside_queue IS NOT NULL AND outside_queue = 'in-order'";
const SET_ASIDE: &str =
    "finished_at IS NULL AND outside_queue IS NOT NULL AND outside_queue = 'set-aside'";
const FAILED: &str = "state = 'failed' AND compacted = 0";

impl Transaction<'_> {
    pub fn last_delivery(&mut self) -> Result<DeliveryId> {
        self.database.last_id(Sequence::Delivery).map(DeliveryId)
    }

    /// The next deliveries that wait for a destination, inside its queue or outside, oldest first.
    pub fn backlog_page(
        &mut self,
        queue: &QueueName,
        with_failed: bool,
        (after, up_to): (DeliveryId, DeliveryId),
        limit: usize,
    ) -> Result<Vec<(DeliveryId, MessageId)>> {
        let kinds = [IN_QUEUE, IN_ORDER, SET_ASIDE].into_iter();
        let mut page: Vec<(DeliveryId, MessageId)> = Vec::new();
        for kind in kinds.chain(with_failed.then_some(FAILED)) {
            let select = format!(
                "SELECT id, message_id FROM deliveries WHERE channel = $1 AND destination = $2
                 AND {kind} AND id > $3 AND id <= $4 ORDER BY id LIMIT $5"
            );
            let values = params![&queue.channel, &queue.destination, after, up_to, limit];
            page.extend(self.query::<(DeliveryId, MessageId)>(&select, values)?);
        }
        page.sort_unstable();
        page.truncate(limit);
        Ok(page)
    }

    /// The deliveries that the queue's worker may be sending.
    pub fn claimed(&mut self, queue: &QueueName) -> Result<Vec<DeliveryId>> {
        let (_, claimed) = self.claims_on(queue)?;
        Ok(claimed.into_iter().map(DeliveryId).collect())
    }

    /// Has the worker of a queue that has no claims start again, and record nothing that it holds.
    pub fn dismiss_worker(&mut self, queue: &QueueName) -> Result<()> {
        self.execute(
            "UPDATE queues SET token = NULL WHERE channel = $1 AND destination = $2",
            params![&queue.channel, &queue.destination],
        )
    }

    /// Whether a message before this one waits behind this place.
    pub fn has_earlier_behind(
        &mut self,
        queue: &QueueName,
        place: DeliveryId,
        message: MessageId,
    ) -> Result<bool> {
        self.has_behind(queue, place, &format!("message_id < {message}"))
    }

    /// Whether a delivery that was moved from another destination waits behind this place.
    pub fn has_moved_behind(&mut self, queue: &QueueName, place: DeliveryId) -> Result<bool> {
        let was_moved = "EXISTS (SELECT 1 FROM messages m
            WHERE m.id = message_id AND m.skipped LIKE '%\"reason\":\"moved\"%')";
        self.has_behind(queue, place, was_moved)
    }

    fn has_behind(&mut self, queue: &QueueName, place: DeliveryId, test: &str) -> Result<bool> {
        for kind in [IN_QUEUE, IN_ORDER] {
            let select = format!(
                "SELECT id FROM deliveries WHERE channel = $1 AND destination = $2
                 AND {kind} AND id > $3 AND {test} LIMIT 1"
            );
            let values = params![&queue.channel, &queue.destination, place];
            if self.query_one::<DeliveryId>(&select, values)?.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
