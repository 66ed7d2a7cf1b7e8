//! What every step of sending a batch shares: the queue's token, and the way to the store.
//!
//! The store is asked until it answers, since an outcome that is not recorded leads to a repeat.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use tokio::time::Instant;

use crate::engine::leases::LeaseGuard;
use crate::engine::queue::sender::DeliverySender;
use pathways_model::{DeliveryId, QueueName, QueueState};
use pathways_store::Transaction;
use pathways_store::batches::{Batch, Member, Members};
use pathways_store::deliveries::Attempt;
use pathways_store::queues::{Advance, AdvanceResult, QueueToken};

/// Why a step was given up. What it had committed stays, and the next one goes on from there.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    /// The queue was stopped or changed, or this node's lease is in doubt.
    Interrupted,
    /// The worker is to end, or another has the queue.
    Stopped,
}

pub struct BatchWorker {
    pub sender: Arc<DeliverySender>,
    token: QueueToken,
    guard: LeaseGuard,
    /// A worker that takes a queue over retries at once.
    retry_at: Option<Instant>,
    /// Set while a batch that was refused goes in smaller ones.
    pub size_limit: Option<u64>,
}

impl BatchWorker {
    pub fn new(sender: Arc<DeliverySender>, token: QueueToken, guard: LeaseGuard) -> Self {
        Self {
            sender,
            token,
            guard,
            retry_at: None,
            size_limit: None,
        }
    }

    pub fn queue(&self) -> &QueueName {
        &self.sender.destination.queue
    }

    /// For one step of an attempt.
    pub fn deadline(&self) -> Instant {
        Instant::now() + self.sender.destination.config.settings.timeout.0
    }

    pub fn back_off(&mut self, wait: Duration) {
        self.retry_at = Some(Instant::now() + wait);
    }

    pub fn back_off_left(&self) -> Option<Duration> {
        self.retry_at?.checked_duration_since(Instant::now())
    }

    /// Comes before anything that a failed commit cannot undo, and between the parts of long work.
    pub fn check_lease(&self) -> Result<(), Halt> {
        match (self.guard.stop.is_cancelled(), self.guard.is_held()) {
            (true, _) => Err(Halt::Stopped),
            (false, false) => Err(Halt::Interrupted),
            (false, true) => Ok(()),
        }
    }

    pub async fn read<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Transaction, &QueueName) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T, Halt> {
        let (engine, work) = (&self.sender.engine, Arc::new(work));
        let attempt = || {
            let (work, queue) = (work.clone(), self.queue().clone());
            engine.store().read_async(move |t| work(t, &queue))
        };
        let read = engine.retry_store(&self.guard.stop, attempt).await;
        read.ok_or(Halt::Stopped)
    }

    /// Commits only while the queue is this worker's.
    pub async fn write<T: Send + 'static>(
        &self,
        work: impl Fn(&mut Transaction, &QueueName) -> Result<T> + Send + Sync + 'static,
    ) -> Result<T, Halt> {
        let (engine, work, token) = (&self.sender.engine, Arc::new(work), self.token);
        let attempt = || {
            let (work, queue) = (work.clone(), self.queue().clone());
            engine.writer.write_outcomes(0, move |t| {
                let is_own = t.lock_own_queue(&queue, token)?;
                is_own.then(|| work(t, &queue)).transpose()
            })
        };
        let written = engine.retry_store(&self.guard.stop, attempt).await;
        written.flatten().ok_or(Halt::Stopped)
    }

    pub async fn members(
        &self,
        which: Members,
        after: DeliveryId,
        most: usize,
    ) -> Result<Vec<Member>, Halt> {
        let read = self.read(move |t, queue| t.members(queue, which, after, most));
        read.await
    }

    /// Whether none has left the queue since the batch was closed.
    pub async fn has_every_member(&self, batch: &Batch) -> Result<bool, Halt> {
        let waiting = Members::Waiting(batch.id);
        let count = self.read(move |t, queue| t.count_members(queue, waiting));
        Ok(count.await? == batch.outputs)
    }

    pub async fn save(&self, batch: &Batch) -> Result<(), Halt> {
        let batch = batch.clone();
        self.write(move |t, _| t.save_batch(&batch)).await
    }

    /// Stores that the receiver may have the batch from here on, unless the queue has been stopped
    /// or a member has left it. A command that takes one out later knows that it may have gone.
    pub async fn hand_over(&self, batch: &mut Batch) -> Result<(), Halt> {
        self.check_lease()?;
        batch.is_handed_over = true;
        let batch = batch.clone();
        let handed_over = self.write(move |t, queue| {
            let is_active = t.queue_status(queue)?.state == QueueState::Active;
            let is_whole = t.count_members(queue, Members::Waiting(batch.id))? == batch.outputs;
            let may_go = is_active && is_whole;
            may_go.then(|| t.save_batch(&batch)).transpose()
        });
        handed_over.await?.ok_or(Halt::Interrupted)
    }

    /// Records attempts, and does `also` in the same commit. Returns false if they stop the queue.
    pub async fn record(
        &self,
        attempts: Vec<Attempt>,
        also: impl Fn(&mut Transaction) -> Result<()> + Send + Sync + 'static,
    ) -> Result<bool, Halt> {
        let config = &self.sender.destination.config;
        let advance = Advance {
            queue: self.queue().clone(),
            token: self.token,
            attempts,
            late_refusals: Vec::new(),
            held: Vec::new(),
            wanted: Vec::new(),
            version: -1,
            hold_after: config.settings.hold_after,
            content: config.content,
        };
        let recorded = self.write(move |t, _| {
            let advanced = t.advance_queue(&advance)?;
            also(t).map(|()| advanced)
        });
        let advanced = recorded.await?;
        self.sender.wake_children();
        if let AdvanceResult::Stopped(state) = advanced {
            self.sender.report_stop(state);
            return Ok(false);
        }
        Ok(true)
    }
}
