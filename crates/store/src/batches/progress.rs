//! A batch's row, from its closing to its end. A queue has one unfinished batch at a time.

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::civil::Date;

use crate::Transaction;
use crate::deliveries::BatchSummary;
use crate::sql::{Json, each_id, params, row, select};
use pathways_model::{BatchId, BatchState, EventId, QueueName, Upload};

row! {
    #[derive(Clone, Debug)]
    pub struct Batch {
        pub id: BatchId,
        pub state: BatchState,
        pub event_id: EventId,
        pub day: Date,
        pub closed_at: Timestamp,
        pub outputs: u64,
        pub attempts: u32,
        digest: Option<Vec<u8>>,
        pub upload: Option<Upload>,
        /// Whether the receiver may have it.
        pub is_handed_over: bool,
    }
}

impl Transaction<'_> {
    pub fn unfinished_batch(&mut self, queue: &QueueName) -> Result<Option<Batch>> {
        self.query_one(
            "SELECT id, state, event_id, day, closed_at, outputs, attempts, digest, upload,
                 handed_over
             FROM batches WHERE channel = $1 AND destination = $2 AND finished_at IS NULL
             ORDER BY id LIMIT 1",
            params![&queue.channel, &queue.destination],
        )
    }

    /// Begins to close a batch. If the queue has an unfinished one, that is returned instead.
    pub fn begin_batch(&mut self, queue: &QueueName, day: Date) -> Result<Batch> {
        if let Some(unfinished) = self.unfinished_batch(queue)? {
            return Ok(unfinished);
        }
        self.execute(
            "INSERT INTO facts (name, value) VALUES ('last batch', 1)
             ON CONFLICT (name) DO UPDATE SET value = facts.value + 1",
            params![],
        )?;
        let (id, now) = (self.fact("last batch")?, self.now());
        // A store that is restored from a backup gives the same ids again.
        let event_id = format!("bat_{id}_{}", hex::encode(rand::random::<[u8; 8]>()));
        self.execute(
            "INSERT INTO batches (id, channel, destination, state, event_id, day, closed_at)
             VALUES ($1, $2, $3, 'closing', $4, $5, $6)",
            params![id, &queue.channel, &queue.destination, event_id, day, now],
        )?;
        let begun = self.unfinished_batch(queue)?;
        begun.context("a batch that was just stored is missing")
    }

    /// Fixes a batch. `digest` follows from its name and all of its bytes.
    pub fn close_batch(
        &mut self,
        id: BatchId,
        outputs: u64,
        digest: &[u8],
        path: Option<&str>,
    ) -> Result<()> {
        let digest = Vec::from(self.batch_digest(digest));
        self.execute(
            "UPDATE batches SET state = 'sending', outputs = $2, digest = $3, path = $4
             WHERE id = $1",
            params![id, outputs, digest, path],
        )
    }

    pub fn was_closed_with(&self, batch: &Batch, digest: &[u8]) -> bool {
        batch.digest.as_deref() == Some(&self.batch_digest(digest)[..])
    }

    fn batch_digest(&self, digest: &[u8]) -> [u8; 16] {
        self.hash("batch", &[digest])
    }

    /// Stores its state, its attempts, and how far its latest attempt has come.
    pub fn save_batch(&mut self, batch: &Batch) -> Result<()> {
        let upload = batch.upload.as_ref();
        self.execute(
            "UPDATE batches SET state = $2, attempts = $3, upload = $4, handed_over = $5,
                 path = COALESCE($6, path)
             WHERE id = $1",
            params![
                batch.id,
                batch.state,
                batch.attempts,
                upload.map(Json),
                batch.is_handed_over,
                upload.map(|it| &it.path),
            ],
        )
    }

    /// What is left of it stays for as long as a delivery names it.
    pub fn finish_batch(&mut self, batch: &Batch) -> Result<()> {
        self.save_batch(batch)?;
        let now = self.now();
        self.execute(
            "UPDATE batches SET finished_at = $2, digest = NULL, upload = NULL WHERE id = $1",
            params![batch.id, now],
        )?;
        self.forget_batches(vec![batch.id])
    }

    /// Removes those of these batches that are finished, and that no delivery names.
    pub(crate) fn forget_batches(&mut self, mut ids: Vec<BatchId>) -> Result<()> {
        ids.sort_unstable();
        ids.dedup();
        self.execute_each(
            "DELETE FROM batches WHERE id = $1 AND finished_at IS NOT NULL
             AND NOT EXISTS (SELECT 1 FROM deliveries WHERE batch_id = $1)",
            each_id(&ids),
        )
    }

    /// Those whose members are fixed.
    pub(crate) fn batch_summaries(&mut self, ids: &[BatchId]) -> Result<Vec<BatchSummary>> {
        self.query_all(
            select!(
                [id],
                "SELECT id, state, event_id, closed_at, outputs, attempts, path FROM batches
                 WHERE id = {id} AND state <> 'closing'"
            ),
            each_id(ids),
        )
    }
}
