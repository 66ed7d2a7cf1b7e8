//! Having a destination's `onReply` script judge a reply.
//!
//! The send has happened by now. So trouble here never leads to another send: the script is run
//! again on the same reply, and a script that fails fails its delivery.

use std::time::Duration;

use anyhow::Result;
use tokio::time::{Instant, sleep};

use crate::engine::scripts::{finish, unless_it_crashes, wait_for_turn};
use crate::engine::state::EngineState;
use crate::engine::version::Version;
use crate::operations::scripts::{StoredState, known_from, reply_of};
use crate::pipeline::{Finished, Replied};
use pathways_model::record::{DestinationReply, Effects, Known, ReplyOutcome, ReplyVerdict};
use pathways_model::{
    DeliveryId, Ending, Fault, Judged, Message, MessageId, Meta, Outcome, QueueName, Sent, Stage,
};
use pathways_store::messages::{StoredReply, TransformMark};
use pathways_store::records::{Occasion, RunCause};
use pathways_store::state::Turn;

const RETRY: Duration = Duration::from_secs(1);

/// A send whose reply is to be judged.
pub struct Judging<'a> {
    pub engine: &'a EngineState,
    pub queue: &'a QueueName,
    pub delivery: DeliveryId,
    pub message: MessageId,
    /// The labels of the output.
    pub meta: &'a Meta,
    /// None for a send that is the only attempt, since no engine repeats that after a crash.
    pub mark: Option<&'a TransformMark>,
    /// For how long a sender that waits for the reply can be kept waiting.
    pub patience: Option<Duration>,
}

/// What the script is given beside the reply.
struct Subject {
    message: Message,
    /// How often its scripts have crashed the engine.
    deaths: u32,
    place: u32,
    known: Known,
}

type Judgement = Result<Option<ReplyVerdict>, Fault>;

impl Judging<'_> {
    pub async fn judge(&self, mut sent: Sent) -> Sent {
        // What cannot be read as the answer to this message may be that to another.
        let is_answered = sent.reply.is_some() || sent.status.is_some();
        if !is_answered || matches!(sent.ending, Ending::Unclear { .. }) {
            return sent;
        }
        let (outcome, fault) = match self.run(&reply_of(StoredReply::of(&sent))).await {
            Ok(None) => return sent,
            Ok(Some(verdict)) => self.explain(verdict),
            Err(fault) => (Outcome::Fail, fault),
        };
        sent.ending = Ending::Judged(Box::new(Judged {
            ending: sent.ending,
            outcome,
            fault,
        }));
        sent
    }

    fn explain(&self, ReplyVerdict { outcome, reason }: ReplyVerdict) -> (Outcome, Fault) {
        let (outcome, said) = match outcome {
            ReplyOutcome::Delivered => (Outcome::Deliver, "counted the reply as a success"),
            ReplyOutcome::Retry => (Outcome::Retry, "asked for another attempt"),
            ReplyOutcome::Failed => (Outcome::Fail, "counted the reply as a failure"),
        };
        let hint = format!(
            "the `onReply` script {said}; `pathways messages show {} --content` gives the reply and \
             the script's reason",
            self.message
        );
        let mut fault = Fault::new(Stage::Delivery, "on-reply").with_hint(hint);
        fault.detail = reason;
        (outcome, fault)
    }

    /// Runs the script until it has ended and its effects are committed.
    async fn run(&self, reply: &DestinationReply) -> Judgement {
        let (began, turn, mut subject) = (Instant::now(), Turn::default(), None);
        loop {
            // A reload may cure what the script waits for.
            let Some(channel) = self.engine.channel(&self.queue.channel) else {
                return Err(unjudged("its channel was stopped"));
            };
            let version = channel.current();
            match self.try_once(&version, &mut subject, reply, turn).await {
                Ok(Some(Err(trouble))) if trouble.is_host_trouble() => {
                    let text = format!("a reply waits to be judged: {}", trouble.reason());
                    (self.engine.log).warn(&self.queue.to_string(), "on-reply-waits", text);
                    sleep(RETRY).await;
                }
                Ok(Some(judgement)) => return judgement,
                Ok(None) => wait_for_turn(self.engine, turn).await,
                Err(error) => self.engine.pause_after_store_error(&error).await,
            }
            if self.patience.is_some_and(|limit| began.elapsed() > limit) {
                return Err(unjudged("its sender could wait no longer"));
            }
        }
    }

    /// `None` if state that the script read had changed by the commit.
    async fn try_once(
        &self,
        version: &Version,
        subject: &mut Option<Subject>,
        reply: &DestinationReply,
        turn: Turn,
    ) -> Result<Option<Judgement>> {
        if subject.is_none() {
            *subject = self.load().await?;
        }
        let Some(subject) = subject else {
            return Ok(Some(Err(unjudged("its message cannot be read"))));
        };
        let replied = Replied {
            destination: &self.queue.destination,
            place: subject.place,
            meta: self.meta,
            reply,
        };
        let state = StoredState::new(self.engine.store(), &self.queue.channel);
        let (message, deaths, known) = (&subject.message, subject.deaths, &mut subject.known);
        let run = finish(self.engine, version, &state, known, |known, state| {
            let mut run = || version.pipeline.on_reply(message, replied, known, state);
            match self.mark {
                Some(mark) => unless_it_crashes(mark, (message.id, deaths), run),
                None => run(),
            }
        });
        let Finished { result, effects } = run.await;
        let leaves_nothing =
            effects.record.is_empty() || result.as_ref().is_err_and(Fault::is_host_trouble);
        let is_done = leaves_nothing || self.commit(effects, turn).await?;
        Ok(is_done.then_some(result))
    }

    async fn load(&self) -> Result<Option<Subject>> {
        let (delivery, id) = (self.delivery, self.message);
        let read = self.engine.store().read_async(move |transaction| {
            let message = transaction.load_messages(&[id])?.pop().and_then(Result::ok);
            let runs = transaction.load_runs(id)?.ok();
            let place = transaction.place_of(delivery)?;
            let deaths = transaction.deaths(id)?;
            let found = message.zip(runs).zip(place);
            // Each reply is a new question, but a counter still moves once for the delivery.
            Ok(found.map(|((message, runs), place)| Subject {
                message,
                deaths,
                place,
                known: known_from(&runs, true),
            }))
        });
        read.await
    }

    async fn commit(&self, effects: Effects, turn: Turn) -> Result<bool> {
        let (channel, id) = (self.queue.channel.clone(), self.message);
        let occasion = Occasion {
            destinations: Some(vec![self.queue.destination.clone()]),
            ..Occasion::of(RunCause::OnReply)
        };
        let written = self.engine.writer.write(move |transaction| {
            transaction.lock_state([(channel.as_str(), &effects)])?;
            if transaction.check_state(&channel, turn, &[&effects])? == 0 {
                return Ok(false);
            }
            transaction.lock_messages([id])?;
            // A purge may have erased the message since it was skipped.
            if (transaction.snapshot(id)?).is_some_and(|message| !message.content_dropped) {
                transaction.save_effects(&channel, &[(id, &occasion, &effects)])?;
            }
            Ok(true)
        });
        written.await
    }
}

fn unjudged(why: &str) -> Fault {
    Fault::new(Stage::Delivery, "reply-not-judged").with_hint(format!(
        "the receiver answered, but the `onReply` script could not finish, since {why}; read the \
         reply, and then resend or clear the message"
    ))
}
