//! Sending a destination's queue.
//!
//! A `worker` claims a `window` of deliveries in one commit and sends them back to back. Beside the
//! sends, each `step` records the `unrecorded` outcomes and claims more. `lanes` keep the order.
//! A destination with `after` also has its `admission`, which puts what is `released` in the queue.
//! One with `batch` is sent by `batching` instead.

mod admission;
mod batching;
mod lanes;
mod on_reply;
mod released;
mod sender;
mod step;
#[cfg(test)]
mod tests;
mod unrecorded;
mod window;
mod worker;

use std::sync::Arc;

use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use super::leases::LeaseGuard;
use super::state::EngineState;
use super::version::OpenDestination;
use pathways_store::messages::Interruption;
pub use sender::DeliverySender;
use worker::Worker;

/// Sends the queue until `stop`, and then finishes and records the sends in flight.
pub async fn run(
    engine: Arc<EngineState>,
    destination: Arc<OpenDestination>,
    stop: CancellationToken,
) {
    let sender = Arc::new(DeliverySender::new(engine.clone(), destination.clone()));
    let queue = &destination.queue;
    if let Some((id, Interruption::Crash)) = sender.mark.take_left_behind() {
        let count = || engine.writer.write(move |t| t.count_death_in_transform(id));
        engine.retry_store(&stop, count).await;
    }
    let (lease, channel) = (queue.lease(), Some(queue.channel.as_str()));
    let work = |guard| admit_and_send(sender.clone(), guard);
    engine.leases.while_held(lease, channel, &stop, work).await;
}

async fn admit_and_send(sender: Arc<DeliverySender>, guard: LeaseGuard) {
    let (engine, destination) = (sender.engine.clone(), sender.destination.clone());
    // It has a task of its own, so that its transforms hold up no send.
    let mark = sender.mark.clone();
    let admitting = tokio::spawn(admission::run(engine, destination, mark, guard.clone()));
    let admitting = async {
        if let Err(error) = AbortOnDropHandle::new(admitting).await
            && let Ok(panic) = error.try_into_panic()
        {
            std::panic::resume_unwind(panic);
        }
    };
    tokio::join!(admitting, take_over_and_send(sender, guard));
}

async fn take_over_and_send(sender: Arc<DeliverySender>, guard: LeaseGuard) {
    let (engine, queue) = (&sender.engine, &sender.destination.queue);
    let content = sender.destination.config.content;
    while !guard.stop.is_cancelled() {
        let mut log = engine.store().send_log(queue);
        let notes = Arc::new(log.read());
        let take_over = || {
            let (queue, notes, lease) = (queue.clone(), notes.clone(), guard.lease.clone());
            engine.writer.write(move |transaction| {
                transaction.check_lease(lease.as_ref())?;
                transaction.take_queue(&queue, &notes, content)
            })
        };
        let Some((token, in_doubt)) = engine.retry_store(&guard.stop, take_over).await else {
            return;
        };
        if in_doubt > 0 {
            tracing::warn!(
                subject = %queue,
                in_doubt,
                "sends were cut off; they go out again, marked as possible duplicates"
            );
        }
        log.restart(token);
        if Box::pin(batching::run(sender.clone(), token, &guard)).await {
            Worker::new(sender.clone(), token, log).run(&guard).await;
        }
    }
}
