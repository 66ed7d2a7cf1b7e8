//! Replays of single deliveries, kept as jobs so that a caller can follow them to their end.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::Transaction;
use crate::jobs::{Job, Work};
use crate::sql::params;
use pathways_model::{DeliveryId, DeliveryState, EventId, MessageId};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DeliveryReplay {
    pub message: MessageId,
    /// The delivery that carries the event this time.
    pub delivery: DeliveryId,
    pub event_id: EventId,
    /// How the delivery ended, once that is noted here.
    pub ended_as: Option<DeliveryState>,
}

impl Work for DeliveryReplay {
    const KIND: &str = "delivery-replay";
}

impl Transaction<'_> {
    /// Notes how the followed deliveries ended. Whoever deletes deliveries does this first, so that
    /// an operation's result outlives them.
    pub(crate) fn conclude_operations(&mut self) -> Result<()> {
        for Job { id, work, .. } in self.unfinished_jobs::<DeliveryReplay>()? {
            let state = self.state_of_replay(&work)?;
            if state.is_some_and(|state| !state.is_waiting()) {
                let mut job = self.lock_job::<DeliveryReplay>(id)?;
                job.work.ended_as = state;
                job.finished_at = Some(self.now());
                self.save_job(&job)?;
            }
        }
        Ok(())
    }

    /// A delivery that had to wait for its parents may have joined its queue under a later id.
    pub fn state_of_replay(&mut self, replay: &DeliveryReplay) -> Result<Option<DeliveryState>> {
        self.query_one(
            "SELECT state FROM deliveries WHERE message_id = $1 AND event_id = $2 AND id >= $3
             ORDER BY id LIMIT 1",
            params![replay.message, &replay.event_id.0, replay.delivery],
        )
    }
}
