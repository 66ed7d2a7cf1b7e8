//! One message and its reply on a connection, such that no reply is credited to another message.

mod reply;
mod request;
mod unanswered;

use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bytes::{Buf, Bytes};
use futures_util::FutureExt;
use tokio::time::{Instant, timeout_at};

use self::request::Wait;
use self::unanswered::Unanswered;
use super::connection::{Connection, Ended};
use super::framing::{COMMITTED, END, Frame, FramingError, START, Signal};
use super::settings::Expect;
use crate::network::Stream;
use pathways_format::hl7::Header;
use pathways_format::hl7::ack::Reply;
use pathways_model::{AckCode, Answer, Content, Ending, Format, Payload, Sent, Size};

pub use reply::too_large;
pub use request::Request;
pub use unanswered::Receiver;

const TLS: &str = "tls";
pub const MAX_REPLY_SIZE: Size = Size::mebibytes(64);
/// Some receivers close after every reply. A new connection is given this long to show that.
const WAIT_FOR_CLOSE: Duration = Duration::from_millis(50);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(1);

/// A connection, and what may still come on it for earlier messages.
pub struct Session {
    connection: Connection,
    receiver: Arc<Receiver>,
    max_reply_size: Size,
    unanswered: Unanswered,
    commits: Commits,
    /// Until when the receiver may still be about to close, after its first reply.
    may_close_until: Option<Instant>,
    is_new: bool,
    /// Whether the receiver answered the last message that asked for no answer.
    answers_unasked: bool,
    /// How many bytes have come outside a frame since the last message was written.
    unframed_bytes: usize,
}

/// In release 2 of MLLP, each side confirms every frame before any HL7 acknowledgement of it.
#[derive(Default)]
struct Commits {
    are_used: bool,
    /// How many frames the receiver has yet to confirm.
    awaited: usize,
    /// Whether the receiver has shown that it sends nothing else.
    are_all_it_sends: bool,
}

impl Commits {
    fn cover_all_sent(&self) -> bool {
        self.are_used && self.awaited == 0
    }
}

impl Session {
    pub fn new(stream: Stream, receiver: Arc<Receiver>, max_reply_size: Size) -> Self {
        Self {
            connection: Connection::new(stream, max_reply_size.0),
            unanswered: Unanswered::new(receiver.clone()),
            receiver,
            max_reply_size,
            commits: Commits::default(),
            may_close_until: None,
            is_new: true,
            answers_unasked: false,
            unframed_bytes: 0,
        }
    }

    /// Gives the session up if the receiver has closed it, or an old reply could pass for the new one.
    pub async fn reuse_for(mut self, request: &Request) -> Option<Self> {
        if let Some(until) = self.may_close_until.take() {
            self.discard_until(until).await.ok()?;
        }
        self.read_late_replies(&mut Context::from_waker(Waker::noop()))
            .ok()?;
        let is_ambiguous = (request.wait != Wait::Nothing || self.expects_unasked(request))
            && self.unanswered.could_be_taken_for(request);
        if !is_ambiguous && !self.unanswered.is_full() {
            return Some(self);
        }
        if !self.unanswered.is_empty() {
            let until = Instant::now() + WAIT_FOR_CLOSE;
            self.discard_until(until).await.ok()?;
        }
        self.connection.close(CLOSE_TIMEOUT).await;
        None
    }

    /// Takes in what has come while no send was waiting. `context` is woken when more comes.
    pub fn read_late_replies(&mut self, context: &mut Context<'_>) -> Result<(), Ended> {
        loop {
            let Poll::Ready(late) = pin!(self.read()).poll(context) else {
                return Ok(());
            };
            self.note_late_reply(&late?);
        }
    }

    /// With TLS 1.3, a refused client certificate shows only after the handshake.
    pub async fn probe(mut self) -> Result<(), Ending> {
        self.stays_open(4 * WAIT_FOR_CLOSE).await?;
        self.connection.close(WAIT_FOR_CLOSE).await;
        Ok(())
    }

    fn expects_unasked(&self, request: &Request) -> bool {
        self.answers_unasked && request.expect == Expect::Auto
    }

    /// A receiver that is full, or does not allow this machine, accepts and then closes.
    async fn stays_open(&mut self, time: Duration) -> Result<(), Ending> {
        let heard = self.discard_until(Instant::now() + time).await;
        heard.map_err(|ended| {
            let (code, hint) = self.loss(&ended);
            Ending::unsent(code, hint)
        })
    }

    async fn discard_until(&mut self, until: Instant) -> Result<(), Ended> {
        while let Ok(frame) = timeout_at(until, self.read()).await {
            self.note_late_reply(&frame?);
        }
        Ok(())
    }

    /// The next frame, with the transport's own part done. Nothing is lost if the wait is given up.
    async fn read(&mut self) -> Result<Frame, Ended> {
        let frame = self.connection.read().await?;
        match frame.signal() {
            Some(Signal::KeepAlive) => {}
            Some(Signal::Committed | Signal::NotCommitted) => {
                self.commits.are_used = true;
                self.commits.awaited = self.commits.awaited.saturating_sub(1);
            }
            None if frame.error == Some(FramingError::Unframed) => {
                self.unframed_bytes += frame.length
            }
            None if self.commits.are_used => {
                self.commits.are_all_it_sends = false;
                // The frame counts whether or not this write does; a broken session shows at its next use.
                let confirmation = START.chain(COMMITTED).chain(END);
                let _ = self.connection.write(confirmation).now_or_never();
            }
            None => {}
        }
        Ok(frame)
    }

    fn note_late_reply(&mut self, frame: &Frame) {
        for reply in replies_in(frame) {
            self.unanswered.note_reply(&reply, &frame.content);
        }
    }

    pub async fn exchange(&mut self, request: &Request, deadline: Instant) -> Sent {
        let mut sent = match self.write(request, deadline).await {
            Ok(()) => self.await_reply(request, deadline).await,
            Err(ending) => ending.into(),
        };
        self.remember(request, &mut sent);
        sent
    }

    async fn write(&mut self, request: &Request, until: Instant) -> Result<(), Ending> {
        if self.is_new && request.wait != Wait::Reply {
            // No reply will show that the message was taken, so the connection must prove itself.
            self.stays_open(WAIT_FOR_CLOSE).await?;
        }
        self.commits.awaited += 1;
        self.unframed_bytes = 0;
        let frame = START.chain(&request.content[..]).chain(END);
        let written = timeout_at(until, self.connection.write(frame)).await;
        let written = written.map_err(|_| {
            let to = &self.receiver.address;
            let hint = format!("{to} did not read the message within `timeout`; it may be stuck");
            Ending::unclear("timeout", hint)
        })?;
        written.map_err(|error| self.lost(&error.into()))
    }

    fn remember(&mut self, request: &Request, sent: &mut Sent) {
        if std::mem::take(&mut self.is_new) {
            self.may_close_until = Some(Instant::now() + WAIT_FOR_CLOSE);
        }
        if sent.reply.is_some() {
            self.commits.awaited = 0;
        }
        sent.may_yet_be_refused = match sent.ending {
            Ending::Answered(Answer::Ack(AckCode::CA)) => request.two_replies,
            Ending::Done => request.expect != Expect::Any,
            _ => false,
        };
        self.unanswered.note_sent(request, sent.may_yet_be_refused);
    }

    /// A TLS failure on a new connection is that of its handshake, so no message was read.
    fn lost(&self, ended: &Ended) -> Ending {
        match self.loss(ended) {
            (TLS, hint) => Ending::unsent(TLS, hint),
            (code, hint) => Ending::unclear(code, hint),
        }
    }

    fn loss(&self, ended: &Ended) -> (&'static str, String) {
        let address = &self.receiver.address;
        let tls_cause = match ended {
            Ended::SpeaksTls => Some(ended.to_string()),
            Ended::Broken(error) if self.is_new => pathways_tls::explain(error),
            _ => None,
        };
        match tls_cause {
            Some(cause) => (TLS, format!("TLS with {address} failed: {cause}")),
            None => {
                let hint = format!(
                    "{address} gave no answer: {ended}; see its log, \
                     and check that it allows this machine and agrees on `tls`"
                );
                ("connection-lost", hint)
            }
        }
    }
}

/// A frame that the receiver could not commit is refused as CE refuses a message.
fn replies_in(frame: &Frame) -> Vec<Reply> {
    if frame.signal() == Some(Signal::NotCommitted) {
        return vec![Reply {
            code: AckCode::CE,
            control_id: Vec::new(),
        }];
    }
    Reply::read_all(&frame.content)
}

fn with_reply(ending: Ending, reply: &[u8]) -> Sent {
    let format = Header::read(reply).map_or(Format::Text, |_| Format::Hl7v2);
    // A copy, or a reply that is kept would keep the whole read buffer.
    let content = Content::new(Bytes::copy_from_slice(reply));
    Sent {
        reply: Some(Payload::new(content, format)),
        ..ending.into()
    }
}
