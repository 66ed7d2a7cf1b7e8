//! Sending a queue in batches, one batch at a time.
//!
//! The `timing` says which deliveries are due. Their `contents` are then fixed, under a digest of the
//! batch's name and bytes. No copy is stored: each attempt joins the outputs again, as a `file` or a
//! `request`. A batch that no longer comes out the same, as after a skip, an erasure or a change of
//! settings, is dissolved, and its outputs go in a new one. Its `outcome` is recorded on each member.

mod contents;
mod file;
mod outcome;
mod request;
mod timing;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::sender::DeliverySender;
use crate::engine::leases::LeaseGuard;
use contents::Contents;
use pathways_model::{BatchState, DeliveryId, DueOutputs, QueueState};
use pathways_store::batches::{Batch, Members};
use pathways_store::queues::QueueToken;
use worker::{BatchWorker, Halt};

/// A sleep knows nothing of a clock that is set or a machine that is suspended, so it is kept short.
const MAX_WAIT: Duration = Duration::from_secs(30);
/// A busy channel wakes the worker at every commit, and most of those change nothing for it.
const MIN_WAIT: Duration = Duration::from_millis(50);

enum Next {
    Now,
    Within(Duration),
    /// The destination has no `batch`, and nothing is left from when it had.
    SendSingly,
}

/// Works until the queue is no longer this worker's. Returns true if, instead, its deliveries are to
/// be sent one by one from here on.
pub async fn run(sender: Arc<DeliverySender>, token: QueueToken, guard: &LeaseGuard) -> bool {
    let mut worker = BatchWorker::new(sender.clone(), token, guard.clone());
    let mut contents = None;
    while !guard.stop.is_cancelled() {
        let wait = match step(&mut worker, &mut contents).await {
            Ok(Next::Now) => continue,
            Ok(Next::Within(time)) => time.min(MAX_WAIT),
            Ok(Next::SendSingly) => return true,
            Err(Halt::Interrupted) => MIN_WAIT,
            Err(Halt::Stopped) => break,
        };
        let pause = async {
            sleep(wait.min(MIN_WAIT)).await;
            let woken = sender.destination.queued.notified();
            let _ = timeout(wait.saturating_sub(MIN_WAIT), woken).await;
        };
        guard.stop.run_until_cancelled(pause).await;
    }
    false
}

/// `known` is what the unfinished batch holds, if this worker has gone through it already.
async fn step(worker: &mut BatchWorker, known: &mut Option<Contents>) -> Result<Next, Halt> {
    let read = worker.read(|t, queue| Ok((t.queue_status(queue)?, t.unfinished_batch(queue)?)));
    let (status, unfinished) = read.await?;
    let is_active = status.state == QueueState::Active;
    let Some(batch) = unfinished else {
        *known = None;
        return begin_when_due(worker, is_active, known).await;
    };
    match batch.state {
        BatchState::Delivered => outcome::deliver(worker, batch).await?,
        BatchState::Closing | BatchState::Failed => outcome::dissolve(worker, batch).await?,
        BatchState::Sending if !is_active => return Ok(Next::Within(MAX_WAIT)),
        BatchState::Sending => match back_off(worker, Members::Waiting(batch.id)).await? {
            Some(left) => return Ok(Next::Within(left)),
            None => attempt(worker, batch, known).await?,
        },
    }
    Ok(Next::Now)
}

async fn begin_when_due(
    worker: &mut BatchWorker,
    is_active: bool,
    known: &mut Option<Contents>,
) -> Result<Next, Halt> {
    let settings = worker.sender.destination.config.settings.clone();
    let plan = worker.read(move |t, queue| {
        let stored = t.batch_plan(queue)?;
        let next = |it| timing::plan(t, queue, it, stored.unwrap_or_default(), is_active);
        let plan = settings.batch.as_ref().map(next).transpose()?;
        Ok((stored, plan, t.now()))
    });
    let (stored, plan, now) = plan.await?;
    if plan != stored {
        (worker.write(move |t, queue| t.set_batch_plan(queue, plan))).await?;
    }
    let Some(plan) = plan else {
        return Ok(Next::SendSingly);
    };
    let Some(due) = plan.due.filter(|_| is_active) else {
        worker.size_limit = None;
        let due_at = plan.due_at.filter(|_| is_active);
        let left = due_at.map(|at| timing::time_left(at, now));
        return Ok(Next::Within(left.unwrap_or(MAX_WAIT)));
    };
    if let Some(left) = back_off(worker, Members::Due(due.through)).await? {
        return Ok(Next::Within(left));
    }
    *known = close(worker, due).await?;
    Ok(Next::Now)
}

/// How long these deliveries have yet to wait. An operator ends that by clearing the stored time.
async fn back_off(worker: &BatchWorker, which: Members) -> Result<Option<Duration>, Halt> {
    let Some(left) = worker.back_off_left() else {
        return Ok(None);
    };
    let first = worker.members(which, DeliveryId(0), 1).await?.pop();
    let is_ended = first.is_some_and(|first| first.next_attempt_at.is_none());
    Ok((!is_ended).then_some(left))
}

/// Fixes a batch of the deliveries that are due. One that gets no member is left to be dissolved.
async fn close(worker: &BatchWorker, due: DueOutputs) -> Result<Option<Contents>, Halt> {
    let batch = worker.write(move |t, queue| t.begin_batch(queue, due.day));
    let batch = batch.await?;
    let Some(contents) = Contents::gather(worker, &batch, Members::Due(due.through)).await? else {
        return Ok(None);
    };
    let (outputs, digest, path) = (contents.outputs, contents.digest(), contents.path.clone());
    let closed =
        worker.write(move |t, _| t.close_batch(batch.id, outputs, &digest, path.as_deref()));
    closed.await?;
    Ok(Some(contents))
}

async fn attempt(
    worker: &mut BatchWorker,
    mut batch: Batch,
    known: &mut Option<Contents>,
) -> Result<(), Halt> {
    if batch.is_handed_over && file::settle_doubt(worker, &mut batch).await? {
        return Ok(());
    }
    if known.is_none() {
        *known = Contents::recall(worker, &batch).await?;
    }
    match known {
        Some(contents) if worker.has_every_member(&batch).await? => match contents.path {
            Some(_) => file::send(worker, batch, contents).await,
            None => request::send(worker, batch, contents).await,
        },
        _ => outcome::dissolve(worker, batch).await,
    }
}
