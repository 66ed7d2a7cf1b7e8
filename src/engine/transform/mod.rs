//! A channel's transform stage. It turns received messages into deliveries, oldest first.
//!
//! Each pass runs the oldest messages, and commits those that have finished, up to the first that
//! waits for a look-up. The look-ups of the messages behind that one are fetched meanwhile. In a
//! backlog, each batch is committed while the next pass runs.

mod asking;
mod now;
mod pass;
mod report;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use super::leases::LeaseGuard;
use super::leftovers;
use super::scripts::wait_for_turn;
use super::state::EngineState;
use super::version::RunningChannel;
use asking::Asking;
pub use now::{TransformedNow, transform_now};
use pass::Transformer;
use pathways_model::{Fault, Panicked};
use pathways_store::messages::{Interruption, Transformed};
use pathways_store::state::Turn;

/// The least time between commits while the stage keeps up, so that it commits less often than the
/// intake. After an idle time, the first message does not wait.
pub const BATCH_INTERVAL: Duration = Duration::from_millis(20);

/// The least time after a pass that only asked, so that answers are taken in groups.
const ASKING_INTERVAL: Duration = Duration::from_millis(2);

/// How long a message waits after the machine could not run its transform.
const HOST_RETRY: Duration = Duration::from_secs(1);

struct TransformStage {
    engine: Arc<EngineState>,
    channel: Arc<RunningChannel>,
    transformer: Arc<Transformer>,
    turn: Turn,
}

/// When the next pass is due.
enum Next {
    AtOnce,
    /// When there is something to do, and no sooner than this after the last began.
    Spaced(Duration),
}

pub async fn stage(
    engine: Arc<EngineState>,
    channel: Arc<RunningChannel>,
    stop: CancellationToken,
) {
    let mark = engine.store().transform_mark(&channel.name);
    match mark.take_left_behind() {
        Some((id, Interruption::Crash)) => {
            let count = || engine.writer.write(move |t| t.count_death_in_transform(id));
            engine.retry_store(&stop, count).await;
        }
        Some((id, Interruption::Outside)) => {
            let text = format!(
                "the engine was killed, or ran out of memory, while it transformed message {id}, \
                 which is tried again; if this repeats, give it more memory or lower limits.memory"
            );
            engine.log.warn(&channel.name, "interrupted", text);
        }
        None => {}
    }
    let lease = format!("transform/{}", channel.name);
    let stage = Arc::new(TransformStage {
        transformer: Arc::new(Transformer {
            engine: engine.clone(),
            channel: channel.clone(),
            mark,
        }),
        engine,
        channel,
        turn: Turn::of(&lease),
    });
    let (engine, name) = (&stage.engine, &stage.channel.name);
    let work = |guard| stage.clone().work(guard);
    let channel = Some(name.as_str());
    engine.leases.while_held(lease, channel, &stop, work).await;
}

impl TransformStage {
    async fn work(self: Arc<Self>, guard: LeaseGuard) {
        let (mut asking, mut uncommitted) = (Asking::default(), Vec::new());
        while !guard.stop.is_cancelled() {
            let began = Instant::now();
            match self.run_pass(&guard, &mut asking, &mut uncommitted).await {
                Ok(Next::AtOnce) => {}
                Ok(Next::Spaced(interval)) => {
                    let is_due = self.wait_for_work(&mut asking, began + interval);
                    guard.stop.run_until_cancelled(is_due).await;
                }
                Err(error) => self.engine.pause_after_store_error(&error).await,
            }
        }
        // A stop that cuts a slow transform short is no interruption to report.
        self.transformer.mark.clear();
        self.report(None);
    }

    async fn wait_for_work(&self, asking: &mut Asking, not_before: Instant) {
        // During an outage, a new message can only wait behind the others.
        let takes_new = !asking.is_in_outage();
        tokio::select! {
            () = self.channel.received.notified(), if takes_new => {}
            () = asking.changed() => {}
        }
        if Instant::now() < not_before {
            tokio::time::sleep_until(not_before.into()).await;
        }
    }

    /// Raises or withdraws the warning that the channel's messages are waiting.
    fn report(&self, host_trouble: Option<&Fault>) {
        let name = &self.channel.name;
        let reason = host_trouble.map(Fault::reason);
        let warning = reason.map(|why| format!("messages of {name} wait to be transformed: {why}"));
        self.engine
            .set_warning(&format!("transform/{name}"), warning);
    }

    async fn run_pass(
        &self,
        guard: &LeaseGuard,
        asking: &mut Asking,
        uncommitted: &mut Vec<Transformed>,
    ) -> Result<Next> {
        let earlier = std::mem::take(uncommitted);
        let done = Vec::from_iter(earlier.iter().map(|it| it.id));
        let (transformer, mut lent) = (self.transformer.clone(), std::mem::take(asking));
        let pass =
            tokio::task::spawn_blocking(move || (transformer.next_batch(&mut lent, &done), lent));
        // Nothing was asked for these, so there is nothing to forget.
        let committed = match earlier.is_empty() {
            true => Ok(true),
            false => self.commit(guard, earlier, &mut Asking::default()).await,
        };
        let Some(ended) = guard.stop.run_until_cancelled(pass).await else {
            return Ok(Next::AtOnce);
        };
        let (batch, returned) = ended.map_err(|_| Panicked)?;
        *asking = returned;
        let batch = committed.and(batch)?;
        if batch.can_commit_beside_the_next() && asking.is_idle() {
            self.report(None);
            *uncommitted = batch.transformed;
            return Ok(Next::AtOnce);
        }
        let has_only_asked = batch.transformed.is_empty() && !asking.is_idle();
        let is_whole =
            batch.transformed.is_empty() || self.commit(guard, batch.transformed, asking).await?;
        self.report(batch.host_trouble.as_ref());
        if !is_whole {
            let turn = wait_for_turn(&self.engine, self.turn);
            guard.stop.run_until_cancelled(turn).await;
            return Ok(Next::AtOnce);
        }
        if batch.host_trouble.is_some() {
            let pause = tokio::time::sleep(HOST_RETRY);
            guard.stop.run_until_cancelled(pause).await;
            return Ok(Next::AtOnce);
        }
        Ok(match (batch.more, has_only_asked) {
            (true, _) => Next::AtOnce,
            (false, true) => Next::Spaced(ASKING_INTERVAL),
            (false, false) => Next::Spaced(BATCH_INTERVAL),
        })
    }

    /// Says whether all were committed. The others have lost a race for state.
    async fn commit(
        &self,
        guard: &LeaseGuard,
        mut transformed: Vec<Transformed>,
        asking: &mut Asking,
    ) -> Result<bool> {
        leftovers::keep_behind(&self.engine, &self.channel.current(), &mut transformed).await?;
        let (lease, channel, turn) = (guard.lease.clone(), self.channel.clone(), self.turn);
        let bytes = transformed.iter().map(Transformed::bytes).sum();
        let transformed = Arc::new(transformed);
        let batch = transformed.clone();
        let committed = self.engine.writer.write_sized(bytes, move |transaction| {
            transaction.check_lease(lease.as_ref())?;
            transaction.commit_transforms(&channel.name, turn, &batch)
        });
        let count = committed.await?.count;
        self.channel.wake_queues();
        for done in &transformed[..count] {
            // It may be resubmitted before the next pass, and must then ask again.
            asking.take(done.id);
            report::log_failures(&self.engine, &self.channel.name, done);
        }
        Ok(count == transformed.len())
    }
}
