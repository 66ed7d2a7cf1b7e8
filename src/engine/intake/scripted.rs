//! Answering a sender with what the channel's transform says: `respond: transform`.
//!
//! The node that the sender is connected to stores the message, transforms it and commits its
//! outputs, and only then answers. What it cannot finish in time is failed, so that a message is
//! never delivered after its sender was told to send it again.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::ChannelIntake;
use super::give_up::{give_up, not_answered, would_be_told};
use super::reply::{MARGIN, disposition_of};
use crate::engine::transform::{TransformedNow, transform_now};
use crate::engine::version::Version;
use pathways_connector::{Disposition, Receipt, Unavailable};
use pathways_model::{Message, MessageId, MessageState, Private};
use pathways_store::messages::{FirstAnswer, NewMessage, Stored};

/// How often a message looks whether those that it must follow are done.
const POLL: Duration = Duration::from_millis(20);

pub async fn answer_all(
    intake: ChannelIntake,
    version: Arc<Version>,
    timeout: Duration,
    mut arrivals: Vec<NewMessage>,
) -> Result<Vec<Receipt>, Unavailable> {
    let deadline = Instant::now() + timeout;
    let mut catalog_keys = Vec::new();
    for arrival in &mut arrivals {
        arrival.awaited_for = Some(timeout + version.settings.limits.time.0 + MARGIN);
        // A message that is refused must not take the place of one that was accepted.
        catalog_keys.push(arrival.catalog_key.take());
    }
    let stored = intake.store(arrivals.clone(), Vec::new()).await?;
    let exchange = Exchange {
        intake,
        version,
        deadline,
    };
    let (mut receipts, mut left) = (Vec::new(), Vec::new());
    for ((arrival, stored), key) in arrivals.into_iter().zip(stored).zip(catalog_keys) {
        let (id, payload) = (stored.id, arrival.payload.clone());
        let answer = match stored.fault {
            Some(fault) => Some(Disposition::Refused(fault)),
            None if left.is_empty() => exchange.answer(arrival, stored, key).await,
            // The rest of a batch must not overtake the message that will be sent again.
            None => None,
        };
        let disposition = answer.unwrap_or_else(|| {
            left.push((id, would_be_told(&exchange.version, &payload)));
            Disposition::GivenUp(not_answered())
        });
        receipts.push(Receipt { id, disposition });
    }
    give_up(&exchange.intake, left).await;
    Ok(receipts)
}

struct Exchange {
    intake: ChannelIntake,
    version: Arc<Version>,
    deadline: Instant,
}

impl Exchange {
    /// `None` if there is no answer by the deadline.
    async fn answer(
        &self,
        arrival: NewMessage,
        stored: Stored,
        catalog_key: Option<Private<String>>,
    ) -> Option<Disposition> {
        let message = arrival.into_message(stored.id, stored.received_at);
        let answer = match stored.state {
            MessageState::Received => self.transform(&message, catalog_key).await,
            _ => self.repeat_first_answer(&message).await,
        };
        let logged = answer.map_err(|error| self.intake.unavailable(&error));
        logged.ok().flatten()
    }

    async fn transform(
        &self,
        message: &Message,
        catalog_key: Option<Private<String>>,
    ) -> Result<Option<Disposition>> {
        if !self.wait_for_backlog(message.id).await? {
            return Ok(None);
        }
        let done = match self.transform_in_time(message).await {
            Ok(Some(done)) => done,
            Ok(None) => return Ok(None),
            Err(error) => return self.answer_if_committed(message, &error).await,
        };
        let routed = match done.result {
            Ok(routed) => routed,
            Err(fault) => return Ok(Some(Disposition::Refused(fault))),
        };
        if done.queued.is_empty() && !routed.deliveries.is_empty() {
            // Another node has taken it for abandoned.
            return Ok(None);
        }
        if let (Some(key), None) = (catalog_key, &routed.rejection) {
            self.enter_in_catalog(message.id, key).await;
        }
        let (rejection, response) = (routed.rejection.as_ref(), routed.response.as_ref());
        let disposition = disposition_of(&self.version, message, rejection, response);
        Ok(Some(disposition))
    }

    async fn transform_in_time(&self, message: &Message) -> Result<Option<TransformedNow>> {
        let (engine, version) = (&self.intake.engine, &self.version);
        while let Some(left) = self.deadline.checked_duration_since(Instant::now()) {
            if let Some(done) = transform_now(engine, version, message, None, left).await? {
                return Ok(Some(done));
            }
        }
        Ok(None)
    }

    /// Messages that were acknowledged without an answer, as before a reload, go first.
    async fn wait_for_backlog(&self, id: MessageId) -> Result<bool> {
        while Instant::now() < self.deadline {
            let channel = self.intake.channel.name.clone();
            let oldest = (self.intake.engine.store()).read_async(move |t| t.received(&channel, 1));
            if oldest.await?.iter().all(|waiting| waiting.id > id) {
                return Ok(true);
            }
            tokio::time::sleep(POLL).await;
        }
        Ok(false)
    }

    /// A commit may have succeeded although its connection broke, and its outputs will then go out.
    async fn answer_if_committed(
        &self,
        message: &Message,
        error: &anyhow::Error,
    ) -> Result<Option<Disposition>> {
        self.intake.unavailable(error);
        let id = message.id;
        let answer = self.intake.engine.writer.write(move |transaction| {
            transaction.lock_messages([id])?;
            transaction.first_answer(id)
        });
        Ok(self.given(message, answer.await?))
    }

    /// For a message that `duplicates` skips. The first may still be at another connection or node.
    async fn repeat_first_answer(&self, repeat: &Message) -> Result<Option<Disposition>> {
        let id = repeat.id;
        while Instant::now() < self.deadline {
            let answer = (self.intake.engine.store()).read_async(move |t| t.answer_to_original(id));
            match answer.await? {
                FirstAnswer::Pending => tokio::time::sleep(POLL).await,
                answer => return Ok(self.given(repeat, answer)),
            }
        }
        Ok(None)
    }

    fn given(&self, message: &Message, answer: FirstAnswer) -> Option<Disposition> {
        let FirstAnswer::Given(record) = answer else {
            return None;
        };
        let (rejection, response) = (record.rejection(), record.response());
        Some(disposition_of(&self.version, message, rejection, response))
    }

    /// The outputs are queued, so the sender must hear that whether or not this succeeds.
    async fn enter_in_catalog(&self, id: MessageId, key: Private<String>) {
        let channel = self.intake.channel.name.clone();
        let entered =
            (self.intake.engine.writer).write(move |t| t.enter_in_catalog(&channel, &key, id));
        if let Err(error) = entered.await {
            self.intake.unavailable(&error);
        }
    }
}
