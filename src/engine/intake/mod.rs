//! Storing what a source receives. A sender is answered only after a sync.

mod give_up;
mod reply;
mod respond;
mod scripted;

use std::sync::Arc;
use std::time::Instant;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::histogram::Histogram;

use super::metrics::labels;
use super::state::EngineState;
use super::version::{RunningChannel, Version};
use crate::config::Responder;
use crate::pipeline;
use pathways_connector::{
    Checkpoint, Disposition, Fingerprint, Incoming, Intake, Receipt, SourceHealth, Unavailable,
    off_the_workers,
};
use pathways_format::Reading;
use pathways_model::{ContentPolicy, Private, Size, SourceState};
use pathways_store::messages::{NewMessage, Stored};
use pathways_store::{Lease, OnFiled, Transaction};

#[derive(Clone)]
pub struct ChannelIntake {
    pub engine: Arc<EngineState>,
    pub channel: Arc<RunningChannel>,
    /// The lease of a polling source.
    lease: Option<Lease>,
    received: Counter,
    store_seconds: Histogram,
    on_filed: OnFiled,
}

impl ChannelIntake {
    pub fn new(
        engine: Arc<EngineState>,
        channel: Arc<RunningChannel>,
        lease: Option<Lease>,
    ) -> Self {
        let labels = labels(&[("channel", &channel.name)]);
        // The writer holds it, and must not keep the engine alive.
        let (weak, own) = (Arc::downgrade(&engine), channel.clone());
        let on_filed = move |stored: &[Stored]| {
            if let Some(engine) = weak.upgrade() {
                // The channel may have been started anew since it took these.
                let running = engine.channel(&own.name);
                pass_to_transform(&engine, running.as_ref().unwrap_or(&own), stored);
            }
        };
        Self {
            on_filed: Arc::new(on_filed),
            received: engine.metrics.received.get_or_create_owned(&labels),
            store_seconds: engine.metrics.store_seconds.get_or_create_owned(&labels),
            engine,
            channel,
            lease,
        }
    }

    async fn store(
        &self,
        arrivals: Vec<NewMessage>,
        checkpoints: Vec<Checkpoint>,
    ) -> Result<Vec<Stored>, Unavailable> {
        let began = Instant::now();
        let mut wake_if_cancelled = WakeWhenStored(Some(self));
        let stored = if checkpoints.is_empty() && self.lease.is_none() {
            self.engine
                .writer
                .accept(arrivals, self.on_filed.clone())
                .await
        } else {
            self.store_with_checkpoints(arrivals, checkpoints).await
        };
        wake_if_cancelled.0 = None;
        let known = stored.as_deref().unwrap_or_default();
        if known.iter().all(|stored| stored.is_filed) {
            pass_to_transform(&self.engine, &self.channel, known);
        }
        let stored = stored.map_err(|error| self.unavailable(&error))?;
        self.received.inc_by(stored.len() as u64);
        self.store_seconds.observe(began.elapsed().as_secs_f64());
        Ok(stored)
    }

    async fn store_with_checkpoints(
        &self,
        arrivals: Vec<NewMessage>,
        checkpoints: Vec<Checkpoint>,
    ) -> anyhow::Result<Vec<Stored>> {
        // These must not pass the channel's messages in the journal.
        self.engine.writer.file_journal().await?;
        let (channel, lease) = (self.channel.name.clone(), self.lease.clone());
        let bytes = arrivals.iter().map(NewMessage::bytes).sum();
        let stored = self.engine.writer.write_sized(bytes, move |transaction| {
            transaction.check_lease(lease.as_ref())?;
            for Checkpoint { key, position } in &checkpoints {
                transaction.set_checkpoint(&channel, key, *position)?;
            }
            transaction.store_arrivals(&Vec::from_iter(&arrivals))
        });
        stored.await
    }

    fn unavailable(&self, error: &anyhow::Error) -> Unavailable {
        self.engine.log_store_error(error);
        Unavailable
    }

    async fn accept_messages(
        &self,
        messages: Vec<Incoming>,
        checkpoint: Option<Checkpoint>,
    ) -> Result<Vec<Receipt>, Unavailable> {
        let version = self.channel.current();
        let arrivals = inspect(&version, messages);
        if version.settings.responder().is_some() {
            let exchange = self.clone().answer_waiting_sender(version, arrivals);
            // A sender that hangs up must not cut off the record of what was done for it.
            let task = self.engine.tasks.spawn(exchange);
            return task.await.unwrap_or(Err(Unavailable));
        }
        let dispositions = Vec::from_iter(arrivals.iter().map(disposition));
        let stored = self.store(arrivals, Vec::from_iter(checkpoint)).await?;
        let receipts = stored.into_iter().zip(dispositions);
        let receipt = |(Stored { id, .. }, disposition)| Receipt { id, disposition };
        Ok(receipts.map(receipt).collect())
    }

    async fn answer_waiting_sender(
        self,
        version: Arc<Version>,
        arrivals: Vec<NewMessage>,
    ) -> Result<Vec<Receipt>, Unavailable> {
        respond::refuse_if_outdated(&self, &version).await?;
        match version.settings.responder().ok_or(Unavailable)? {
            Responder::Destination(name) => {
                let destination = version.destination(name).ok_or(Unavailable)?.clone();
                respond::relay_all(self, version.clone(), destination, arrivals).await
            }
            Responder::Transform { timeout } => {
                scripted::answer_all(self, version.clone(), timeout.0, arrivals).await
            }
        }
    }

    /// Stores the messages whose fingerprints are new. A fingerprint is stored as a checkpoint.
    async fn accept_unseen(
        &self,
        messages: Vec<(Fingerprint, Incoming)>,
    ) -> Result<(), Unavailable> {
        let channel = self.channel.name.clone();
        let unseen = self.engine.store().read_async(move |transaction| {
            let (mut unseen, mut checkpoints) = (Vec::new(), Vec::new());
            for (fingerprint, message) in messages {
                let key = Private(fingerprint.to_vec());
                if transaction.checkpoint(&channel, &key)?.is_none() {
                    unseen.push(message);
                    checkpoints.push(Checkpoint { key, position: 0 });
                }
            }
            Ok((unseen, checkpoints))
        });
        let (messages, checkpoints) = unseen.await.map_err(|error| self.unavailable(&error))?;
        let arrivals = inspect(&self.channel.current(), messages);
        self.store(arrivals, checkpoints).await.map(drop)
    }

    /// Changes the channel's checkpoints, unless another node has taken over its source.
    async fn write_under_lease(
        &self,
        work: impl Fn(&mut Transaction, &str) -> anyhow::Result<()> + Send + 'static,
    ) -> Result<(), Unavailable> {
        let (channel, lease) = (self.channel.name.clone(), self.lease.clone());
        let changed = self.engine.writer.write(move |transaction| {
            transaction.check_lease(lease.as_ref())?;
            work(transaction, &channel)
        });
        changed.await.map_err(|error| self.unavailable(&error))
    }
}

/// Wakes the transform stage for messages that are in the database, and logs those that failed.
fn pass_to_transform(engine: &EngineState, channel: &RunningChannel, stored: &[Stored]) {
    channel.received.notify_one();
    for Stored { id, fault, .. } in stored {
        if let Some(fault) = fault {
            let text = format_args!("message {id} is stored as failed: {fault}");
            engine.log.warn(&channel.name, &fault.summary.code, text);
        }
    }
}

/// If a source stops waiting for its commit, this still wakes the transform stage afterwards.
struct WakeWhenStored<'a>(Option<&'a ChannelIntake>);

impl Drop for WakeWhenStored<'_> {
    fn drop(&mut self) {
        if let Some(intake) = self.0 {
            let (engine, channel) = (&intake.engine, intake.channel.clone());
            let next_commit = engine.writer.store(Vec::new());
            engine.tasks.spawn(async move {
                let _ = next_commit.await;
                channel.received.notify_one();
            });
        }
    }
}

/// What the sender is told once the message is stored. A message whose key conflicts with an
/// earlier one is accepted: an operator decides about it, and the sender need not send it again.
fn disposition(arrival: &NewMessage) -> Disposition {
    (arrival.refusal.clone()).map_or(Disposition::Accepted, Disposition::Refused)
}

fn inspect(version: &Version, messages: Vec<Incoming>) -> Vec<NewMessage> {
    let bytes: usize = messages.iter().map(|each| each.payload.content.len()).sum();
    let inspect = |incoming| pipeline::inspect(&version.settings, incoming);
    off_the_workers(bytes, || messages.into_iter().map(inspect).collect())
}

impl Intake for ChannelIntake {
    fn channel(&self) -> &str {
        &self.channel.name
    }

    fn reading(&self) -> Arc<Reading> {
        self.channel.current().settings.reading.clone()
    }

    fn size_limit(&self) -> Size {
        self.channel.current().settings.limits.message_size
    }

    fn content_policy(&self) -> ContentPolicy {
        self.channel.current().settings.storage.content
    }

    fn relays(&self) -> bool {
        let version = self.channel.current();
        matches!(
            version.settings.responder(),
            Some(Responder::Destination(_))
        )
    }

    fn accept(
        &self,
        messages: Vec<Incoming>,
        checkpoint: Option<Checkpoint>,
    ) -> BoxFuture<'_, Result<Vec<Receipt>, Unavailable>> {
        self.accept_messages(messages, checkpoint).boxed()
    }

    fn position(&self, key: &[u8]) -> BoxFuture<'_, Result<Option<i64>, Unavailable>> {
        let (channel, key) = (self.channel.name.clone(), key.to_vec());
        let position = (self.engine.store()).read_async(move |t| t.checkpoint(&channel, &key));
        async { position.await.map_err(|error| self.unavailable(&error)) }.boxed()
    }

    fn forget(&self, key: &[u8]) -> BoxFuture<'_, Result<(), Unavailable>> {
        let key = key.to_vec();
        (self.write_under_lease(move |t, channel| t.forget_checkpoint(channel, &key))).boxed()
    }

    fn accept_once(
        &self,
        messages: Vec<(Fingerprint, Incoming)>,
    ) -> BoxFuture<'_, Result<(), Unavailable>> {
        self.accept_unseen(messages).boxed()
    }

    fn release(&self, fingerprints: Vec<Fingerprint>) -> BoxFuture<'_, Result<(), Unavailable>> {
        let released = self.write_under_lease(move |transaction, channel| {
            let mut keys = fingerprints.iter();
            keys.try_for_each(|key| transaction.forget_checkpoint(channel, &key.0))
        });
        released.boxed()
    }

    fn release_all(&self) -> BoxFuture<'_, Result<(), Unavailable>> {
        (self.write_under_lease(|t, channel| t.forget_checkpoints(channel))).boxed()
    }

    fn report(&self, health: SourceHealth) {
        let (state, problem) = match health {
            SourceHealth::Up => (SourceState::Up, None),
            SourceHealth::Degraded(problem) => (SourceState::Up, Some(problem)),
            SourceHealth::Down(problem) => (SourceState::Down, Some(problem)),
        };
        let channel = &self.channel.name;
        let changed = self.engine.update_channel_report(channel, |report| {
            (report.source, report.problem) = (state, problem.clone());
        });
        match problem {
            Some(problem) if changed => {
                (self.engine.log).warn(channel, &format!("source-{state}"), problem);
            }
            None if changed => tracing::debug!(channel, "the source is up"),
            _ => {}
        }
    }

    fn incident(&self, code: &'static str, text: &str) {
        let kind = labels(&[("channel", &self.channel.name), ("code", code)]);
        self.engine.metrics.incidents.get_or_create(&kind).inc();
        self.engine.log.warn(&self.channel.name, code, text);
    }
}
