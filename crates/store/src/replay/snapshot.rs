//! Where a message stands: all that decides whether it may be queued again.

use anyhow::Result;

use crate::Transaction;
use crate::database::Sequence;
use crate::messages::{DUPLICATE_CONFLICT, revision};
use crate::sql::{from_row, params, row};
use pathways_model::{
    DeliveryId, DeliveryState, ErrorSummary, EventId, MessageId, MessageState, QueueName, Skipped,
};

#[derive(Clone, Debug)]
pub struct MessageSnapshot {
    pub id: MessageId,
    pub channel: String,
    pub state: MessageState,
    pub version: i64,
    /// Why its source or its transform failed it.
    pub own_error: Option<ErrorSummary>,
    /// The destinations that its transforms gave nothing.
    pub skipped: Vec<Skipped>,
    /// The original, if it was skipped as a repeat.
    pub skipped_for: Option<MessageId>,
    pub content_dropped: bool,
    pub compacted: bool,
    /// The corrected copy that was sent in its place.
    pub corrected_by: Option<MessageId>,
    /// In the order in which they were queued.
    pub deliveries: Vec<CurrentDelivery>,
}

from_row! { MessageSnapshot:
    id channel state version own_error skipped skipped_for content_dropped compacted
    corrected_by; deliveries
}

row! {
    /// A delivery whose place no replay has taken.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct CurrentDelivery {
        pub id: DeliveryId,
        pub destination: String,
        pub place: u32,
        pub event_id: EventId,
        pub state: DeliveryState,
    }
}

row! {
    /// What a delivery, current or superseded, was to carry where.
    #[derive(Clone, Debug)]
    pub struct DeliveredOutput {
        pub message: MessageId,
        pub channel: String,
        pub destination: String,
        pub event_id: EventId,
    }
}

impl MessageSnapshot {
    pub fn revision(&self) -> String {
        let deliveries = self.deliveries.iter();
        revision(self.state, deliveries.map(|it| (it.id, it.state)))
    }

    /// Whether it failed for having the key of another message.
    pub fn is_in_conflict(&self) -> bool {
        (self.own_error.as_ref()).is_some_and(|error| error.code == DUPLICATE_CONFLICT)
    }
}

impl DeliveredOutput {
    pub fn queue(&self) -> QueueName {
        QueueName::new(&self.channel, &self.destination)
    }
}

impl Transaction<'_> {
    pub fn snapshot(&mut self, id: MessageId) -> Result<Option<MessageSnapshot>> {
        let message: Option<MessageSnapshot> = self.query_one(
            "SELECT id, channel, state, version, error, COALESCE(skipped, '[]'),
                 CASE WHEN skipped_duplicate = 1 THEN duplicate_of END,
                 content_dropped_at IS NOT NULL, compacted, corrected_by
             FROM messages WHERE id = $1",
            params![id],
        )?;
        let Some(mut message) = message else {
            return Ok(None);
        };
        message.deliveries = self.query(
            "SELECT id, destination, place, event_id, state FROM deliveries
             WHERE message_id = $1 AND superseded = 0 ORDER BY id",
            params![id],
        )?;
        Ok(Some(message))
    }

    pub fn carrier(&mut self, id: DeliveryId) -> Result<Option<DeliveredOutput>> {
        self.query_one(
            "SELECT message_id, channel, destination, event_id FROM deliveries WHERE id = $1",
            params![id],
        )
    }

    /// Whether a delivery ever had this id.
    pub fn delivery_existed(&mut self, id: DeliveryId) -> Result<bool> {
        let last = self.database.last_id(Sequence::Delivery)?;
        Ok((1..=last).contains(&id.0))
    }
}
