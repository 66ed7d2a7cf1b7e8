//! When each queue's next batch goes. Its worker keeps that here, for itself and for `status`.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;

use crate::Transaction;
use crate::sql::{Json, params};
use pathways_model::{BatchPlan, DeliveryId, QueueName};

impl Transaction<'_> {
    /// `None` unless the queue sends batches.
    pub fn batch_plan(&mut self, queue: &QueueName) -> Result<Option<BatchPlan>> {
        let plan: Option<Option<BatchPlan>> = self.query_one(
            "SELECT batch_plan FROM queues WHERE channel = $1 AND destination = $2",
            params![&queue.channel, &queue.destination],
        )?;
        Ok(plan.flatten())
    }

    pub fn batch_plans(&mut self) -> Result<BTreeMap<QueueName, BatchPlan>> {
        let all =
            "SELECT channel, destination, batch_plan FROM queues WHERE batch_plan IS NOT NULL";
        Ok(self.query(all, params![])?.into_iter().collect())
    }

    pub fn set_batch_plan(&mut self, queue: &QueueName, plan: Option<BatchPlan>) -> Result<()> {
        let through = plan
            .and_then(|plan| plan.due)
            .map_or(0, |due| due.through.0);
        self.execute(
            "UPDATE queues SET batch_plan = $3,
                 batch_asked = CASE WHEN batch_asked > $4 THEN batch_asked END
             WHERE channel = $1 AND destination = $2",
            params![&queue.channel, &queue.destination, plan.map(Json), through],
        )
    }

    /// Has all that a locked queue has gathered go now. Says whether it sends batches and has any.
    pub fn ask_for_batch(&mut self, queue: &QueueName) -> Result<bool> {
        if self.batch_plan(queue)?.is_none() {
            return Ok(false);
        }
        let last = self.last_queued_before(queue, Timestamp::MAX)?;
        self.execute(
            "UPDATE queues SET batch_asked = $3 WHERE channel = $1 AND destination = $2",
            params![&queue.channel, &queue.destination, last],
        )?;
        Ok(last.is_some())
    }

    /// The last of the deliveries that an operator has asked to be sent now.
    pub fn batch_asked(&mut self, queue: &QueueName) -> Result<Option<DeliveryId>> {
        let asked: Option<Option<DeliveryId>> = self.query_one(
            "SELECT batch_asked FROM queues WHERE channel = $1 AND destination = $2",
            params![&queue.channel, &queue.destination],
        )?;
        Ok(asked.flatten())
    }
}
