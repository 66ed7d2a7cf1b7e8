//! Waiting for the reply to the message that was just written, and judging what comes.

use std::time::Duration;

use tokio::time::{Instant, sleep, timeout_at};

use super::request::{Request, Wait};
use super::{Session, WAIT_FOR_CLOSE, replies_in, with_reply};
use crate::hl7_reply;
use crate::mllp::connection::Ended;
use crate::mllp::framing::{Frame, FramingError, Signal};
use crate::mllp::settings::Expect;
use pathways_format::hl7::ack::Reply;
use pathways_model::{AckCode, Answer, Ending, Sent, Size};

/// How long silence must last to mean success, where a refusal is likely to be told.
const WAIT_FOR_ERROR: Duration = Duration::from_secs(1);
/// How long a new connection is given to show that its receiver answers what asks for no answer.
const WAIT_FOR_UNASKED: Duration = Duration::from_millis(250);

/// How a send ends whose reply is over the limit.
pub fn too_large(limit: Size) -> Ending {
    Ending::unclear("unreadable-reply", format!("it is over {limit}"))
}

impl Session {
    pub(super) async fn await_reply(&mut self, request: &Request, deadline: Instant) -> Sent {
        let within = |time| deadline.min(Instant::now() + time);
        let until = match request.wait {
            Wait::Reply => deadline,
            Wait::Error => within(WAIT_FOR_ERROR),
            Wait::Nothing if self.expects_unasked(request) => within(WAIT_FOR_ERROR),
            Wait::Nothing if self.is_new => within(WAIT_FOR_UNASKED),
            Wait::Nothing => return Ending::Done.into(),
        };
        let heard = timeout_at(until, self.reply_to(request)).await;
        if request.wait == Wait::Nothing {
            self.answers_unasked = matches!(heard, Ok(Ok(_)));
        }
        match heard {
            Ok(Ok(sent)) => sent,
            Ok(Err(ended)) => self.unanswered(request, Some(ended)).await,
            Err(_) => self.unanswered(request, None).await,
        }
    }

    /// How a send ends when the time is up, or the connection has `ended`, and no reply has come.
    async fn unanswered(&mut self, request: &Request, ended: Option<Ended>) -> Sent {
        if let Some(sent) = self.badly_framed(request) {
            return sent;
        }
        if self.commits.cover_all_sent() && request.expect != Expect::Application {
            self.commits.are_all_it_sends = request.wait == Wait::Reply;
            return Ending::Done.into();
        }
        let silence_is_success = request.wait != Wait::Reply;
        let ending = match ended {
            // Some receivers close after each message. On an older connection, it is a crash.
            Some(Ended::Closed) if silence_is_success && self.is_new => self.confirm_close().await,
            Some(ended) => self.lost(&ended),
            None if silence_is_success => Ending::Done,
            None => {
                let hint = format!(
                    "{} did not answer within `timeout`; raise it, or set `ack: never` \
                     if this receiver never answers",
                    self.receiver.address
                );
                Ending::unclear("timeout", hint)
            }
        };
        ending.into()
    }

    /// Bytes that make no frame are not silence. They never count as an acceptance.
    fn badly_framed(&mut self, request: &Request) -> Option<Sent> {
        let Some(rest) = self.connection.remainder() else {
            let is_owed = request.wait == Wait::Reply && !self.commits.cover_all_sent();
            let bytes = self.unframed_bytes;
            return (is_owed && bytes > 0).then(|| self.without_framing(bytes).into());
        };
        let ending = match (rest.error, request.wait) {
            // It lacks only its last byte.
            (None, _) => self.judge(request, &rest)?,
            (Some(FramingError::Unframed), Wait::Reply) => self.without_framing(rest.length),
            (Some(_), Wait::Reply) => self.judge(request, &rest)?,
            (Some(_), Wait::Error | Wait::Nothing) => {
                let mut refusals = replies_in(&rest);
                refusals.retain(|reply| !reply.code.is_positive());
                self.credit(request, refusals)?
            }
        };
        Some(with_reply(ending, &rest.content))
    }

    fn without_framing(&self, bytes: usize) -> Ending {
        let hint = format!(
            "{} sent {bytes} bytes without MLLP framing; have it put 0x0B before each reply \
             and 0x1C 0x0D after it",
            self.receiver.address
        );
        Ending::unclear("unreadable-reply", hint)
    }

    /// A receiver that closed before it had the message answers that with a reset, which only a
    /// write shows.
    async fn confirm_close(&mut self) -> Ending {
        sleep(WAIT_FOR_CLOSE).await;
        match self.connection.write(&b"\r"[..]).await {
            Ok(()) => Ending::Done,
            Err(error) => self.lost(&error.into()),
        }
    }

    async fn reply_to(&mut self, request: &Request) -> Result<Sent, Ended> {
        loop {
            let frame = self.read().await?;
            match self.judge(request, &frame) {
                // A receiver that owes no answer may say what it likes.
                Some(Ending::Unclear { .. }) if request.wait == Wait::Nothing => {}
                Some(ending) if frame.signal().is_some() => return Ok(ending.into()),
                Some(ending) => return Ok(with_reply(ending, &frame.content)),
                None => {}
            }
            self.note_late_reply(&frame);
        }
    }

    /// `None` for a frame that is not the answer to this request, and does no harm.
    fn judge(&self, request: &Request, frame: &Frame) -> Option<Ending> {
        if let Some(signal) = frame.signal() {
            return self.judge_signal(request, signal);
        }
        let unreadable = |hint: &str| Some(Ending::unclear("unreadable-reply", hint));
        match frame.error {
            None => {}
            Some(FramingError::Unframed) => return None,
            Some(FramingError::NoStart) => return Some(self.without_framing(frame.length)),
            Some(FramingError::TooLarge) => return Some(too_large(self.max_reply_size)),
            Some(_) => return unreadable("the reply's MLLP framing has no end, 0x1C 0x0D"),
        }
        if request.expect == Expect::Any {
            return Some(Ending::Done);
        }
        let replies = replies_in(frame);
        if replies.is_empty() {
            return unreadable(
                "the reply has no MSH, or no MSA with a known code; \
                 set `ack: any` if this receiver does not answer in HL7",
            );
        }
        self.credit(request, replies)
    }

    fn judge_signal(&self, request: &Request, signal: Signal) -> Option<Ending> {
        let is_last_word = self.commits.are_all_it_sends || request.expect == Expect::Any;
        match signal {
            _ if !self.commits.cover_all_sent() => None,
            Signal::KeepAlive => None,
            Signal::Committed => is_last_word.then_some(Ending::Done),
            Signal::NotCommitted => Some(Ending::Answered(Answer::Ack(AckCode::CE))),
        }
    }

    /// `None` if the acknowledgements are for earlier messages, or another is still to come.
    fn credit(&self, request: &Request, mut replies: Vec<Reply>) -> Option<Ending> {
        if let Some(own) = &request.control_id {
            let is_late =
                |named: &[u8]| named != &own[..] && self.unanswered.awaits_reply_to(named);
            replies.retain(|reply| !is_late(&reply.control_id));
            if !own.is_empty() && replies.iter().any(|reply| reply.control_id.is_empty()) {
                self.receiver.note_empty_control_id();
                // It is this message's only if no other may still be answered.
                if !self.unanswered.is_empty() {
                    return Some(hl7_reply::mismatched());
                }
            }
        }
        let ending = hl7_reply::judge(&replies, request.control_id.as_deref())?;
        let is_interim = request.expect == Expect::Application
            && ending == Ending::Answered(Answer::Ack(AckCode::CA));
        (!is_interim).then_some(ending)
    }
}
