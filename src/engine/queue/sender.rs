//! One delivery: putting today's grant on its output, sending it, and judging the answer.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::pending;
use jiff::Timestamp;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::histogram::Histogram;

use super::lanes::KnownLanes;
use super::on_reply::Judging;
use crate::engine::metrics::labels;
use crate::engine::restart::panic_if_a_test_asks;
use crate::engine::state::EngineState;
use crate::engine::version::{OpenDestination, WAIT_FOR_LATE_REFUSAL};
use crate::pipeline::{self, grant};
use pathways_connector::{BatchFiles, Destination, Incoming, Outgoing, Shortage};
use pathways_model::{
    DeliveryId, Ending, EventId, Fault, INTERNAL_ERROR, LateRefusal, MessageId, Output, Payload,
    QueueState, Sent, Verdict,
};
use pathways_store::deliveries::Attempt;
use pathways_store::messages::{NewMessage, TransformMark};

/// A panic's own text could quote the message.
pub(super) const PANIC_HINT: &str = "a defect in Pathways broke the send off; please report it";
const WAIT_FOR_DESCRIPTORS: Duration = Duration::from_secs(1);

/// An output that is ready to go, or why it cannot go.
pub type PreparedOutput = Result<Ready, Ending>;

pub enum Ready {
    Outgoing(Box<Outgoing>),
    /// The message that it becomes in the next channel.
    Hop(Box<NewMessage>),
}

pub struct DeliverySender {
    pub engine: Arc<EngineState>,
    pub destination: Arc<OpenDestination>,
    pub(super) lanes: Mutex<KnownLanes>,
    /// Names the message whose later transform or `onReply` is running.
    pub(super) mark: Arc<TransformMark>,
    delivered: Counter,
    retried: Counter,
    failed: Counter,
    send_seconds: Histogram,
    was_retrying: AtomicBool,
}

impl DeliverySender {
    pub fn new(engine: Arc<EngineState>, destination: Arc<OpenDestination>) -> Self {
        let channel = ("channel", destination.queue.channel.as_str());
        let name = ("destination", destination.queue.destination.as_str());
        let attempts = |outcome| {
            let kind = labels(&[channel, name, ("outcome", outcome)]);
            engine.metrics.attempts.get_or_create_owned(&kind)
        };
        let queue = labels(&[channel, name]);
        Self {
            delivered: attempts("delivered"),
            retried: attempts("retried"),
            failed: attempts("failed"),
            send_seconds: engine.metrics.send_seconds.get_or_create_owned(&queue),
            was_retrying: AtomicBool::new(false),
            lanes: Mutex::default(),
            mark: Arc::new(
                (engine.store()).transform_mark(&format!("scripts/{}", destination.queue)),
            ),
            engine,
            destination,
        }
    }

    pub fn prepare(
        &self,
        message_id: MessageId,
        received_at: Timestamp,
        event_id: EventId,
        output: Output,
        received: Option<&Payload>,
    ) -> PreparedOutput {
        let config = &self.destination.config;
        let (granted, connector) = (&config.settings.grant, &config.settings.connector);
        if !grant::allows(granted, &output) {
            return Err(Ending::withheld());
        }
        let unredactable = |fault: Fault| Ending::unsendable("cannot-redact", fault.reason());
        let received = received.filter(|_| connector.reads_received());
        let received = received.map(|it| grant::redact_received(granted, it, &config.reading));
        let outgoing = Outgoing {
            message_id,
            event_id,
            received_at,
            payload: grant::apply(granted, &output).map_err(unredactable)?,
            meta: output.meta,
            received: received.transpose().map_err(unredactable)?,
            verbatim: config.verbatim,
            taken: Default::default(),
            batch: None,
        };
        match connector.next_channel() {
            Some(next) => self.hop(next, outgoing),
            None => Ok(Ready::Outgoing(Box::new(outgoing))),
        }
    }

    fn hop(&self, next: &str, outgoing: Outgoing) -> PreparedOutput {
        let Some(channel) = self.engine.channel(next) else {
            let hint = format!("the channel {next} is not running; enable or mend it");
            return Err(Ending::unsent("channel-not-running", hint));
        };
        let settings = &channel.current().settings;
        let limit = settings.limits.message_size;
        if outgoing.payload.content.len() > limit.0 {
            let hint =
                format!("it is over {limit}; raise `limits.messageSize` of the channel {next}");
            return Err(Ending::unsendable("too-large", hint));
        }
        let mut incoming = Incoming::from(Payload {
            format: settings.reading.format,
            ..outgoing.payload
        });
        incoming.origin.0.forwarded_from = Some(outgoing.message_id);
        Ok(Ready::Hop(Box::new(NewMessage {
            meta: outgoing.meta,
            ..pipeline::inspect(settings, incoming)
        })))
    }

    /// Makes attempt `number`. Without a number it is the only one.
    pub async fn send(
        &self,
        delivery: DeliveryId,
        message: MessageId,
        prepared: PreparedOutput,
        number: Option<u32>,
    ) -> Attempt {
        let (started_at, began) = (Timestamp::now(), Instant::now());
        let (sent, hop): (Sent, _) = match (prepared, &self.destination.connector) {
            (Ok(Ready::Outgoing(outgoing)), Some(connector)) => {
                let timeout = self.destination.config.settings.timeout.0;
                let sent = send(&**connector, &outgoing, timeout).await;
                let judged = self.ask_script(delivery, message, &outgoing, sent, number);
                (judged.await, None)
            }
            (Ok(Ready::Outgoing(_)), None) => unreachable!("only a hop has no connector"),
            (Ok(Ready::Hop(arrival)), _) => (Ending::Done.into(), Some(arrival)),
            (Err(ending), _) => (ending.into(), None),
        };
        let verdict = self.judge(&sent, number);
        let attempt = Attempt {
            started_at,
            duration: began.elapsed(),
            hop,
            ..self.attempt(delivery, message, sent, verdict)
        };
        self.report(&attempt);
        attempt
    }

    /// An attempt that is made now, and takes no time.
    pub(super) fn attempt(
        &self,
        delivery: DeliveryId,
        message: MessageId,
        sent: Sent,
        verdict: Verdict,
    ) -> Attempt {
        let delays_children = self.destination.config.is_parent && sent.may_yet_be_refused;
        Attempt {
            delivery,
            message,
            started_at: Timestamp::now(),
            duration: Duration::ZERO,
            sent,
            verdict,
            hop: None,
            delays_children: delays_children.then_some(WAIT_FOR_LATE_REFUSAL),
        }
    }

    /// Has the destination's `onReply` script judge the reply, if it has one.
    pub(super) async fn ask_script(
        &self,
        delivery: DeliveryId,
        message: MessageId,
        outgoing: &Outgoing,
        sent: Sent,
        number: Option<u32>,
    ) -> Sent {
        let settings = &self.destination.config.settings;
        if settings.on_reply.is_none() {
            return sent;
        }
        let judging = Judging {
            engine: &self.engine,
            queue: &self.destination.queue,
            delivery,
            message,
            meta: &outgoing.meta,
            mark: number.map(|_| &*self.mark),
            patience: number.is_none().then_some(settings.timeout.0),
        };
        Box::pin(judging.judge(sent)).await
    }

    pub(super) fn batch_files(&self) -> Option<&dyn BatchFiles> {
        self.destination.connector.as_ref()?.batch_files()
    }

    pub(super) fn report_stop(&self, state: QueueState) {
        let queue = &self.destination.queue;
        tracing::error!(
            subject = %queue,
            "the queue is {state}; see `pathways status`, then `pathways destination resume {queue}`"
        );
    }

    /// Tells the destinations that go after this one that outcomes have been committed.
    pub fn wake_children(&self) {
        if self.destination.config.is_parent
            && let Some(channel) = self.engine.channel(&self.destination.queue.channel)
        {
            channel.wake_children();
        }
    }

    pub(super) fn judge(&self, sent: &Sent, number: Option<u32>) -> Verdict {
        let destination = &self.destination.config.settings;
        if sent.ending.is_out_of_descriptors() && number.is_some() {
            return Verdict::RetryAfter(WAIT_FOR_DESCRIPTORS);
        }
        let number = number.unwrap_or(u32::MAX);
        (destination.retry).judge(&destination.outcomes, sent, number, rand::random())
    }

    /// Waits for refusals of deliveries that have ended. Those that `outcomes` accepts are left out.
    pub async fn late_refusals(&self) -> Vec<LateRefusal> {
        let Some(connector) = &self.destination.connector else {
            return pending().await;
        };
        let mut refusals = connector.late_refusals().await;
        refusals.retain(|refusal| self.judge(&refusal.sent, None) != Verdict::Delivered);
        for LateRefusal { message, sent, .. } in &refusals {
            self.failed.inc();
            let error = sent.ending.error();
            let text = format_args!("message {message} was refused after it was sent: {error}");
            (self.engine.log).warn(&self.destination.queue.to_string(), "late-refusal", text);
        }
        refusals
    }

    pub(super) fn report(&self, attempt: &Attempt) {
        self.send_seconds.observe(attempt.duration.as_secs_f64());
        let (queue, log) = (&self.destination.queue, &self.engine.log);
        let (counter, kind, sequel) = match attempt.verdict {
            Verdict::Delivered => {
                self.delivered.inc();
                if self.was_retrying.swap(false, Ordering::Relaxed) {
                    log.info(&queue.to_string(), "recovered", "delivering again");
                }
                return;
            }
            Verdict::RetryAfter(_) => {
                self.was_retrying.store(true, Ordering::Relaxed);
                (&self.retried, "retrying", "will be tried again")
            }
            Verdict::Failed => (&self.failed, "failed", "was not delivered"),
        };
        counter.inc();
        let error = attempt.sent.ending.error();
        let text = format_args!("message {} {sequel}: {error}", attempt.message);
        let code = format!("{kind}/{}", error.code);
        log.warn(&queue.to_string(), &code, text);
    }
}

/// A panic is an outcome like any other, so the other sends and the queue go on.
pub(super) async fn send(
    connector: &dyn Destination,
    outgoing: &Outgoing,
    timeout: Duration,
) -> Sent {
    let sending = AssertUnwindSafe(async {
        panic_if_a_test_asks("send");
        connector.send_within(outgoing, timeout).await
    });
    let Ok(sent) = sending.catch_unwind().await else {
        return Ending::unclear(INTERNAL_ERROR, PANIC_HINT).into();
    };
    // The resolver, a key file and many libraries give other reasons for a lack of descriptors.
    let is_unsent = matches!(sent.ending, Ending::Unsent { .. });
    match is_unsent.then(Shortage::now).flatten() {
        Some(shortage) => Ending::from(shortage).into(),
        None => sent,
    }
}
