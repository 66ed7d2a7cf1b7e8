//! Recording how a batch ended on each of its members, a page at a time.
//!
//! An attempt that is to be repeated is recorded only on the first member, which stands for the
//! batch as the head of any queue does. A million rows for each retry would fill the store.

use std::time::Duration;

use jiff::Timestamp;

use super::worker::{BatchWorker, Halt};
use pathways_model::{BatchState, DeliveryId, Ending, Verdict};
use pathways_store::batches::{Batch, Member, Members};
use pathways_store::deliveries::Attempt;

pub fn time_since(start: Timestamp) -> Duration {
    let time = Timestamp::now().duration_since(start);
    time.try_into().unwrap_or_default()
}

/// Records an attempt at a file, which ends the same way for all of its outputs.
pub async fn conclude(
    worker: &mut BatchWorker,
    mut batch: Batch,
    ending: Ending,
    started_at: Timestamp,
) -> Result<(), Halt> {
    let (sender, duration) = (worker.sender.clone(), time_since(started_at));
    let verdict = sender.judge(&ending.clone().into(), Some(batch.attempts + 1));
    let attempt_of = |member: &Member, ending: &Ending| Attempt {
        started_at,
        duration,
        ..sender.attempt(member.id, member.message, ending.clone().into(), verdict)
    };
    let waiting = Members::Waiting(batch.id);
    if let Verdict::RetryAfter(wait) = verdict {
        batch.is_handed_over &= ending.may_have_acted();
        // The next attempt finds out whether it arrived, and only then is anything marked a repeat.
        let ending = match ending {
            Ending::Unclear { code, hint } => Ending::Unsent { code, hint },
            ending => ending,
        };
        let first = worker.members(waiting, DeliveryId(0), 1).await?.pop();
        worker.back_off(wait);
        return retry(worker, batch, first.map(|it| attempt_of(&it, &ending))).await;
    }
    batch.attempts += 1;
    if verdict == Verdict::Delivered {
        batch.state = BatchState::Delivered;
        worker.save(&batch).await?;
        return record_delivery(worker, batch, started_at, duration).await;
    }
    record_on_each(worker, waiting, |member| {
        let attempt = attempt_of(member, &ending);
        sender.report(&attempt);
        attempt
    })
    .await?;
    batch.state = BatchState::Failed;
    clear_away(worker, &batch).await;
    worker.write(move |t, _| t.finish_batch(&batch)).await
}

/// Records an attempt after which the same batch is sent again. `first` is its first member's.
pub async fn retry(
    worker: &mut BatchWorker,
    mut batch: Batch,
    first: Option<Attempt>,
) -> Result<(), Halt> {
    if let Some(attempt) = &first {
        worker.sender.report(attempt);
        batch.attempts += u32::from(!attempt.sent.ending.is_out_of_descriptors());
        if let Verdict::RetryAfter(wait) = attempt.verdict {
            worker.back_off(wait);
        }
    }
    let recorded = worker.record(Vec::from_iter(first), move |t| t.save_batch(&batch));
    recorded.await.map(drop)
}

/// Goes on with a batch that is known to have arrived.
pub async fn deliver(worker: &BatchWorker, batch: Batch) -> Result<(), Halt> {
    record_delivery(worker, batch, Timestamp::now(), Duration::ZERO).await
}

async fn record_delivery(
    worker: &BatchWorker,
    batch: Batch,
    started_at: Timestamp,
    duration: Duration,
) -> Result<(), Halt> {
    clear_away(worker, &batch).await;
    let sender = &worker.sender;
    record_on_each(worker, Members::Undelivered(batch.id), |member| {
        let (done, verdict) = (Ending::Done.into(), Verdict::Delivered);
        let attempt = Attempt {
            started_at,
            duration,
            ..sender.attempt(member.id, member.message, done, verdict)
        };
        sender.report(&attempt);
        attempt
    })
    .await?;
    tracing::info!(subject = %worker.queue(), batch = batch.id.0, outputs = batch.outputs, "batch delivered");
    worker.write(move |t, _| t.finish_batch(&batch)).await
}

/// Marks the members of a batch that may have arrived, before it is sent again.
pub async fn doubt(worker: &BatchWorker, batch: &mut Batch) -> Result<(), Halt> {
    let hint = "it is not known whether its batch arrived; the receiver may have it";
    let (sender, again) = (&worker.sender, Verdict::RetryAfter(Duration::ZERO));
    record_on_each(worker, Members::Undoubted(batch.id), |member| {
        let unclear = Ending::unclear("interrupted", hint).into();
        sender.attempt(member.id, member.message, unclear, again)
    })
    .await?;
    let text = format!(
        "batch {} goes out again, marked as a possible duplicate",
        batch.id
    );
    (sender.engine.log).warn(&worker.queue().to_string(), "batch-in-doubt", text);
    batch.is_handed_over = false;
    worker.save(batch).await
}

/// Gives up a batch that has not arrived, or whose members are marked. They stay in their queue.
pub async fn dissolve(worker: &BatchWorker, mut batch: Batch) -> Result<(), Halt> {
    (batch.state, batch.is_handed_over) = (BatchState::Closing, false);
    worker.save(&batch).await?;
    clear_away(worker, &batch).await;
    let mut after = DeliveryId(0);
    loop {
        worker.check_lease()?;
        let page = worker.members(Members::Undelivered(batch.id), after, usize::MAX);
        let page = page.await?;
        let Some(last) = page.last() else {
            return worker.write(move |t, _| t.finish_batch(&batch)).await;
        };
        after = last.id;
        worker.write(move |t, _| t.set_batch(&page, None)).await?;
    }
}

/// It ends early if the attempts stop the queue.
async fn record_on_each(
    worker: &BatchWorker,
    which: Members,
    attempt_of: impl Fn(&Member) -> Attempt,
) -> Result<(), Halt> {
    let mut after = DeliveryId(0);
    loop {
        let page = worker.members(which, after, usize::MAX).await?;
        let Some(last) = page.last() else {
            return Ok(());
        };
        // The first page is recorded even while the engine stops, which finishes most batches.
        if after != DeliveryId(0) {
            worker.check_lease()?;
        }
        after = last.id;
        let attempts = page.iter().map(&attempt_of).collect();
        if !worker.record(attempts, |_| Ok(())).await? {
            return Ok(());
        }
    }
}

async fn clear_away(worker: &BatchWorker, batch: &Batch) {
    if let Some((files, upload)) = worker.sender.batch_files().zip(batch.upload.as_ref()) {
        files.clear_away(upload, worker.deadline()).await;
    }
}
