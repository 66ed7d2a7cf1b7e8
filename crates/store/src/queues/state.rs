//! Whether queues send and channels take messages.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::Timestamp;

use crate::Transaction;
use crate::sql::{params, row};
use pathways_model::{ErrorSummary, QueueName, QueueState};

/// Only deliveries this near the head of a queue can have been tried.
pub const MAX_WINDOW: usize = 4096;

/// Entitles one worker to send from a queue and to record what it sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct QueueToken(pub(crate) i64);

row! {
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct QueueStatus {
        pub state: QueueState,
        /// Why the engine stopped it.
        pub reason: Option<String>,
        /// Changes whenever what its worker has claimed may no longer be right to send.
        pub version: i64,
    }
}

impl Default for QueueStatus {
    fn default() -> Self {
        Self {
            state: QueueState::Active,
            reason: None,
            version: 0,
        }
    }
}

impl Transaction<'_> {
    pub fn queue_status(&mut self, queue: &QueueName) -> Result<QueueStatus> {
        let status = self.query_one(
            "SELECT state, reason, version FROM queues WHERE channel = $1 AND destination = $2",
            params![&queue.channel, &queue.destination],
        )?;
        Ok(status.unwrap_or_default())
    }

    pub fn queue_statuses(&mut self) -> Result<BTreeMap<QueueName, QueueStatus>> {
        let all = "SELECT channel, destination, state, reason, version FROM queues";
        Ok(self.query(all, params![])?.into_iter().collect())
    }

    /// Locks a queue, and has its worker give up what it has claimed but not sent. Whoever changes
    /// a queue's state or its waiting deliveries does this first, before locking any message.
    pub fn interrupt_queue(&mut self, queue: &QueueName) -> Result<QueueStatus> {
        self.execute(
            "INSERT INTO queues (channel, destination) VALUES ($1, $2)
             ON CONFLICT (channel, destination) DO UPDATE SET version = queues.version + 1",
            params![&queue.channel, &queue.destination],
        )?;
        self.queue_status(queue)
    }

    pub fn set_queue_state(
        &mut self,
        queue: &QueueName,
        state: QueueState,
        reason: Option<&str>,
    ) -> Result<()> {
        self.interrupt_queue(queue)?;
        self.execute(
            "UPDATE queues SET state = $3, reason = $4, failures_in_a_row = 0
             WHERE channel = $1 AND destination = $2",
            params![&queue.channel, &queue.destination, state, reason],
        )
    }

    /// Ends the back-off of every delivery in a queue.
    pub fn retry_now(&mut self, queue: &QueueName) -> Result<()> {
        self.execute(
            "UPDATE deliveries SET next_attempt_at = NULL WHERE next_attempt_at IS NOT NULL
             AND id IN (SELECT id FROM deliveries WHERE channel = $1 AND destination = $2
                 AND finished_at IS NULL AND awaited_until IS NULL AND outside_queue IS NULL
                 ORDER BY id LIMIT $3)",
            params![&queue.channel, &queue.destination, MAX_WINDOW],
        )
    }

    /// When the delivery at the head of a queue was put there, and its last error.
    pub(crate) fn oldest_waiting(
        &mut self,
        queue: &QueueName,
    ) -> Result<Option<(Timestamp, Option<ErrorSummary>)>> {
        self.query_one(
            "SELECT queued_at, error FROM deliveries WHERE channel = $1 AND destination = $2
             AND finished_at IS NULL AND awaited_until IS NULL AND outside_queue IS NULL
             ORDER BY id LIMIT 1",
            params![&queue.channel, &queue.destination],
        )
    }

    pub fn paused_channels(&mut self) -> Result<BTreeSet<String>> {
        let rows = self.query("SELECT channel FROM paused_channels", params![])?;
        Ok(rows.into_iter().collect())
    }
}
