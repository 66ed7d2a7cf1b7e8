//! Admitting deliveries to the queue of a destination with `after`, once their parents have them.
//!
//! It runs beside the queue's worker, under the same lease. It takes released deliveries in order,
//! runs the destination's transform with the parents' replies, and commits the outputs.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use futures_util::future::join_all;
use tokio::time::{Instant, sleep, timeout};

use super::lanes::KnownLanes;
use super::released::{self, Released};
use crate::engine::leases::LeaseGuard;
use crate::engine::scripts::wait_for_turn;
use crate::engine::state::EngineState;
use crate::engine::version::{OpenDestination, Version};
use crate::operations::scripts::StoredState;
use pathways_model::Fault;
use pathways_store::deliveries::Admission;
use pathways_store::messages::TransformMark;
use pathways_store::state::Turn;

/// So many messages share a commit, and have their look-ups fetched side by side.
const BATCH_MESSAGES: usize = 64;
/// How often it looks while deliveries wait, in case nothing wakes it, and how long they wait after
/// an outage.
const POLL: Duration = Duration::from_secs(1);
/// For so long after a reload, another node may still commit what the version before had planned.
const OLD_VERSION_LASTS: Duration = Duration::from_secs(60);

struct Admitter {
    engine: Arc<EngineState>,
    destination: Arc<OpenDestination>,
    mark: Arc<TransformMark>,
    guard: LeaseGuard,
    lanes: KnownLanes,
    turn: Turn,
    began: Instant,
    /// While a look-up is down, only the first message asks it.
    is_hindered: bool,
}

/// When to look again.
enum Next {
    Now,
    Within(Duration),
    WhenWoken,
}

pub async fn run(
    engine: Arc<EngineState>,
    destination: Arc<OpenDestination>,
    mark: Arc<TransformMark>,
    guard: LeaseGuard,
) {
    let stop = guard.stop.clone();
    let mut admitter = Admitter {
        turn: Turn::of(&format!("admission/{}", destination.queue)),
        engine,
        destination,
        mark,
        guard,
        lanes: KnownLanes::default(),
        began: Instant::now(),
        is_hindered: false,
    };
    stop.run_until_cancelled(admitter.work()).await;
    admitter.report(None);
}

impl Admitter {
    async fn work(&mut self) {
        let destination = self.destination.clone();
        loop {
            match self.admit_batch().await {
                Ok(Next::Now) => {}
                Ok(Next::Within(time)) => {
                    drop(timeout(time, destination.released.notified()).await)
                }
                Ok(Next::WhenWoken) => destination.released.notified().await,
                Err(error) => self.engine.pause_after_store_error(&error).await,
            }
        }
    }

    async fn admit_batch(&mut self) -> Result<Next> {
        let Some(channel) = self.engine.channel(&self.destination.queue.channel) else {
            return Ok(Next::Within(POLL));
        };
        let limit = if self.is_hindered { 1 } else { BATCH_MESSAGES };
        let (store, destination, lanes) = (self.engine.store(), &self.destination, &mut self.lanes);
        let read = || store.read(|t| released::next(t, destination, lanes, limit));
        let Some(mut head) = tokio::task::block_in_place(read)? else {
            if self.began.elapsed() > OLD_VERSION_LASTS {
                self.destination.note_nothing_blocked();
            }
            self.report(None);
            return Ok(Next::WhenWoken);
        };
        if head.messages.is_empty() {
            self.report(None);
            return Ok(Next::Within(head.due_in.map_or(POLL, |it| it.min(POLL))));
        }
        let (batch, trouble) = self.transform(&channel.current(), &mut head.messages).await;
        if !batch.is_empty() {
            let lost_a_race = self.commit(batch).await?;
            self.destination.queued.notify_one();
            channel.wake_children();
            if lost_a_race {
                wait_for_turn(&self.engine, self.turn).await;
            }
        }
        self.is_hindered = trouble.is_some();
        self.report(trouble.as_ref());
        if self.is_hindered {
            sleep(POLL).await;
        }
        Ok(Next::Now)
    }

    /// Transforms the messages up to the first that must wait, and says why that one must.
    async fn transform(
        &self,
        version: &Version,
        messages: &mut [Released],
    ) -> (Vec<Admission>, Option<Fault>) {
        let engine = &self.engine;
        let state = StoredState::new(engine.store(), &version.settings.name);
        let mut side_by_side = Vec::new();
        for message in messages.iter_mut() {
            side_by_side.push(message.transform(engine, version, &state, &self.mark));
        }
        let first_runs = join_all(side_by_side).await;

        let (mut batch, mut has_written) = (Vec::new(), false);
        for (message, mut run) in messages.iter_mut().zip(first_runs) {
            // It must see what those before it wrote. The answers to its look-ups are kept.
            if has_written && run.as_ref().is_ok_and(|it| !it.effects.reads.is_empty()) {
                run = message.transform(engine, version, &state, &self.mark).await;
            }
            let admission = match run {
                Ok(admission) => admission,
                Err(trouble) => return (batch, Some(trouble)),
            };
            state.note(&admission.effects);
            has_written |= !admission.effects.writes.is_empty();
            self.log_failures(&admission);
            batch.push(admission);
        }
        (batch, None)
    }

    /// Returns whether state that a transform read had changed meanwhile.
    async fn commit(&self, batch: Vec<Admission>) -> Result<bool> {
        let (queue, content) = (&self.destination.queue, self.destination.config.content);
        let (queue, lease, turn) = (queue.clone(), self.guard.lease.clone(), self.turn);
        let bytes = batch.iter().map(Admission::bytes).sum();
        let written = self.engine.writer.write_sized(bytes, move |transaction| {
            transaction.check_lease(lease.as_ref())?;
            transaction.admit_released(&queue, turn, &batch, content)
        });
        written.await
    }

    fn log_failures(&self, admission: &Admission) {
        let (queue, log) = (&self.destination.queue, &self.engine.log);
        let outputs = admission.outputs.iter().flatten();
        for fault in outputs.filter_map(|(planned, _)| planned.output.as_ref().err()) {
            let text = format_args!("message {} failed: {fault}", admission.message);
            log.warn(&queue.to_string(), &fault.summary.code, text);
        }
    }

    fn report(&self, trouble: Option<&Fault>) {
        let queue = &self.destination.queue;
        let warning = (trouble.map(Fault::reason))
            .map(|why| format!("messages for {queue} wait to be transformed: {why}"));
        (self.engine).set_warning(&format!("transform/{queue}"), warning);
    }
}
