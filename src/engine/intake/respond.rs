//! Answering a sender with a destination's reply.
//!
//! The node that the sender is connected to transforms the message and sends it once, bypassing the
//! queue. Retrying is up to the sender. The channel's other destinations use their queues as usual.

use std::sync::Arc;

use anyhow::{Result, ensure};
use jiff::Timestamp;

use super::ChannelIntake;
use super::give_up::{give_up, not_answered, would_be_told};
use super::reply::{MARGIN, disposition_of};
use crate::engine::queue::DeliverySender;
use crate::engine::transform::{TransformedNow, transform_now};
use crate::engine::version::{OpenDestination, Version};
use pathways_connector::{Disposition, Receipt, Relayed, Unavailable, off_the_workers};
use pathways_format::acknowledgements;
use pathways_model::{
    Answer, Content, DeliveryId, Ending, EventId, Fault, Message, MessageId, MessageState, Output,
    Payload, QueueState, Verdict,
};
use pathways_store::deliveries::Attempt;
use pathways_store::messages::NewMessage;

pub async fn relay_all(
    intake: ChannelIntake,
    version: Arc<Version>,
    destination: Arc<OpenDestination>,
    arrivals: Vec<NewMessage>,
) -> Result<Vec<Receipt>, Unavailable> {
    let exchange = Exchange {
        sender: DeliverySender::new(intake.engine.clone(), destination.clone()),
        intake,
        version,
        destination,
    };
    let mut receipts = Vec::new();
    for arrival in arrivals {
        receipts.push(exchange.run(arrival).await?);
    }
    Ok(receipts)
}

/// The current version may have a narrower grant. Nothing is stored, so the sender can try
/// another node.
pub async fn refuse_if_outdated(
    intake: &ChannelIntake,
    version: &Version,
) -> Result<(), Unavailable> {
    let (store, log) = (intake.engine.store(), &intake.engine.log);
    if !store.is_shared() {
        return Ok(());
    }
    let (channel, hash) = (intake.channel.name.clone(), version.pipeline.version());
    let is_outdated = store.read_async(move |t| t.is_outdated(&channel, &hash));
    let unavailable = |error| intake.unavailable(&error);
    if is_outdated.await.map_err(unavailable)? {
        let text = "a message is turned away, since `respond` needs the channel's current \
                    version; give this node the current files";
        log.warn(&intake.channel.name, "outdated", text);
        return Err(Unavailable);
    }
    Ok(())
}

struct Exchange {
    intake: ChannelIntake,
    version: Arc<Version>,
    destination: Arc<OpenDestination>,
    sender: DeliverySender,
}

impl Exchange {
    async fn run(&self, mut arrival: NewMessage) -> Result<Receipt, Unavailable> {
        let limits = self.version.settings.limits;
        // The destination's timeout bounds the wait for a turn to transform, and then the send.
        let wait = 2 * self.destination.config.settings.timeout.0 + limits.time.0 + MARGIN;
        arrival.awaited_for = Some(wait);
        let stored = self.intake.store(vec![arrival.clone()], Vec::new()).await?;
        let stored = stored.into_iter().next().ok_or(Unavailable)?;
        let disposition = match (stored.state, stored.fault) {
            (MessageState::Received, _) => {
                let message = arrival.into_message(stored.id, stored.received_at);
                let relayed = self.relay(message, stored.received_at + wait).await;
                relayed.map_err(|error| self.intake.unavailable(&error))?
            }
            (_, Some(fault)) => Disposition::Refused(fault),
            (_, None) => super::disposition(&arrival),
        };
        Ok(Receipt {
            id: stored.id,
            disposition,
        })
    }

    async fn relay(&self, message: Message, until: Timestamp) -> Result<Disposition> {
        let engine = &self.intake.engine;
        let name = &self.destination.queue.destination;
        let awaited = Some((name.clone(), until));
        let patience = self.destination.config.settings.timeout.0;
        let done = transform_now(engine, &self.version, &message, awaited, patience);
        let Some(TransformedNow { result, queued }) = done.await? else {
            return self.leave_untransformed(&message).await;
        };
        let routed = match result {
            Ok(routed) => routed,
            Err(fault) => return Ok(Disposition::Refused(fault)),
        };
        if let Some(rejection) = &routed.rejection {
            return Ok(disposition_of(
                &self.version,
                &message,
                Some(rejection),
                None,
            ));
        }
        ensure!(
            queued.len() == routed.deliveries.len(),
            "message {} was given up while its sender waited",
            message.id
        );
        // With several outputs, the sender gets the reply to the first that fails, or else to the
        // last. None is sent after a failure, since the sender is told that the message was
        // refused.
        let (mut first_failure, mut last) = (None, Disposition::Accepted);
        let deliveries = routed.deliveries.into_iter().zip(queued);
        for (planned, ids) in deliveries.filter(|(planned, _)| planned.destination == *name) {
            let follows_a_failure = first_failure.is_some();
            let (delivered, disposition) = match planned.output {
                Ok(output) => self.send(&message, output, ids, follows_a_failure).await?,
                Err(fault) => (false, Disposition::Refused(fault)),
            };
            if delivered {
                last = disposition;
            } else {
                first_failure.get_or_insert(disposition);
            }
        }
        Ok(first_failure.unwrap_or(last))
    }

    /// An outage can last for hours, and the answer to a query or a refusal would then reach nobody.
    /// So where there can be one, the sender is told to send again.
    async fn leave_untransformed(&self, message: &Message) -> Result<Disposition> {
        let version = &self.version;
        if version.settings.lookups.is_empty() && !version.pipeline.lacks_tables() {
            return self.fall_back_to_queue(message.id).await;
        }
        let is_told = would_be_told(version, &message.payload);
        give_up(&self.intake, vec![(message.id, is_told)]).await;
        Ok(Disposition::GivenUp(not_answered()))
    }

    /// The message will be delivered like any other, so its sender is told that it was accepted.
    async fn fall_back_to_queue(&self, id: MessageId) -> Result<Disposition> {
        let (engine, channel) = (&self.intake.engine, &self.intake.channel);
        let is_queued = engine.writer.write(move |t| t.stop_awaiting(id)).await?;
        ensure!(
            is_queued,
            "message {id} was given up while its sender waited"
        );
        channel.received.notify_one();
        let text = format_args!(
            "message {id} cannot be transformed now, so it is acknowledged without a reply and \
             will go through the queue"
        );
        engine.log.warn(&channel.name, "reply-given-up", text);
        Ok(Disposition::Accepted)
    }

    async fn send(
        &self,
        message: &Message,
        output: Output,
        (delivery, event_id): (DeliveryId, EventId),
        follows_a_failure: bool,
    ) -> Result<(bool, Disposition)> {
        let engine = &self.intake.engine;
        let queue = self.destination.queue.clone();
        let status = engine.store().read_async(move |t| t.queue_status(&queue));
        let sent_as = output.payload.content.clone();
        let prepared = match status.await?.state {
            _ if follows_a_failure => Err(Ending::unsent(
                "earlier-output-failed",
                "an earlier output of the message failed, and its sender was told so",
            )),
            QueueState::Active => {
                let (id, at, received) = (message.id, message.received_at, Some(&message.payload));
                off_the_workers(output.payload.content.len(), || {
                    self.sender.prepare(id, at, event_id, output, received)
                })
            }
            state => Err(Ending::unsent(
                "destination-inactive",
                format!("the destination is {state}"),
            )),
        };
        let attempt = self.sender.send(delivery, message.id, prepared, None).await;
        let (received, mut reply) = (&message.payload, attempt.sent.reply.clone());
        let acks = acknowledgements(received.format);
        if let Some(Payload { content, .. }) = &mut reply
            && let Some(bytes) = acks.readdressed(content, &sent_as, &received.content)
        {
            *content = Content::new(bytes);
        }
        let is_delivered = attempt.verdict == Verdict::Delivered;
        let answer = (is_delivered, disposition(&attempt, reply));
        let (attempts, content) = ([attempt], self.destination.config.content);
        let recorded = engine
            .writer
            .write(move |t| t.record_attempts(&attempts, content));
        // The receiver has answered, so the sender must hear of it, recorded or not.
        if let Err(error) = recorded.await {
            self.intake.unavailable(&error);
        }
        self.sender.wake_children();
        Ok(answer)
    }
}

fn disposition(attempt: &Attempt, body: Option<Payload>) -> Disposition {
    let answer = match attempt.sent.ending.unjudged() {
        Ending::Refused {
            reply: Answer::Status(_),
            counts_as,
            is_partly_taken,
            ..
        } => {
            // Once the receiver has kept a part, the sender must not be asked to send it all again.
            let is_refused_whole = !is_partly_taken && attempt.sent.taken.is_empty();
            let answer = counts_as.iter().copied().min().filter(|_| is_refused_whole);
            answer.or(Some(Answer::Status(400)))
        }
        Ending::Answered(answer) | Ending::Refused { reply: answer, .. } => Some(*answer),
        Ending::Done if body.is_some() => None,
        Ending::Done => return Disposition::Accepted,
        ending => {
            return Disposition::Unanswered(Fault {
                violations: Vec::new(),
                summary: Box::new(ending.error()),
                detail: None,
            });
        }
    };
    Disposition::Replied(Relayed {
        is_delivered: attempt.verdict == Verdict::Delivered,
        answer,
        status: attempt.sent.status,
        headers: attempt.sent.headers.clone(),
        body,
    })
}
