//! The MLLP listener: frames in, stored, and only then answered.

use std::iter;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use async_trait::async_trait;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::answer::{Answers, Received};
use super::connection::{Connection, Ended};
use super::framing::FramingError::{NoStart, TooLarge, Unfinished, Unframed};
use super::framing::{Frame, FramingError, Signal};
use super::settings::SourceSettings;
use crate::acknowledge::Acknowledger;
use crate::network::{Listener, Stream};
use crate::transmission::Transmission;
use crate::{Incoming, Intake, ListeningSource, Reservation, off_the_workers};
use pathways_format::acknowledgements;
use pathways_model::{Content, Fault, Origin, Payload, Private, Stage};

const FRAMES_PER_COMMIT: usize = 256;
const WRITE_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a stop waits for more from a sender that would not send it again, and in all.
const LAST_SILENCE: Duration = Duration::from_millis(200);
const LAST_READING: Duration = Duration::from_secs(5);
const CLOSE_TIMEOUT: Duration = Duration::from_millis(200);
const PAUSE_WHILE_STORE_IS_DOWN: Duration = Duration::from_millis(500);

pub struct MllpSource {
    listener: Listener,
    options: Arc<ConnectionSettings>,
}

struct ConnectionSettings {
    answers: Answers,
    idle_timeout: Option<Duration>,
    /// A reply is not held back for the queries behind it.
    frames_per_commit: usize,
}

impl MllpSource {
    pub fn bind(settings: &SourceSettings) -> anyhow::Result<Self> {
        let listener = Listener::bind(&settings.listener)?;
        let responds = settings.respond.is_some();
        let options = Arc::new(ConnectionSettings {
            answers: Answers {
                acknowledger: Acknowledger::new(settings.ack, responds),
                commit_acks: settings.commit_acks,
            },
            idle_timeout: settings.idle_timeout.map(|span| span.0),
            frames_per_commit: if responds { 1 } else { FRAMES_PER_COMMIT },
        });
        Ok(Self { listener, options })
    }
}

#[async_trait]
impl ListeningSource for MllpSource {
    fn describe(&self) -> String {
        let tls = if self.listener.is_tls() {
            " over TLS"
        } else {
            ""
        };
        format!("listens for MLLP{tls} on {}", self.listener.address())
    }

    async fn run(self: Box<Self>, intake: Arc<dyn Intake>, stop: CancellationToken) {
        let Self { listener, options } = *self;
        let (reporter, stopping) = (intake.clone(), stop.clone());
        let serve_connection = move |stream: Stream, peer: SocketAddr| {
            let connection = SenderConnection {
                connection: Connection::new(stream, intake.size_limit().0),
                peer: peer.to_string(),
                memory: Reservation::default(),
                sends_only_once: false,
                options: options.clone(),
                intake: intake.clone(),
                // Its own token, so that connections do not contend for one lock.
                stop: stop.child_token(),
            };
            connection.run()
        };
        listener.serve(reporter, stopping, serve_connection).await;
    }
}

struct SenderConnection {
    connection: Connection,
    peer: String,
    /// Covers the frame that is being read, until it is stored.
    memory: Reservation,
    /// Its sender waits for no acknowledgement, so what is left unread would be lost.
    sends_only_once: bool,
    options: Arc<ConnectionSettings>,
    intake: Arc<dyn Intake>,
    stop: CancellationToken,
}

impl SenderConnection {
    async fn run(mut self) {
        if let Err(ended @ (Ended::SpeaksTls | Ended::Idle)) = self.serve_connection().await {
            let code = if matches!(ended, Ended::Idle) {
                "idle"
            } else {
                "tls"
            };
            let text = format!("closed the connection from {}: {ended}", self.peer);
            self.intake.incident(code, &text);
        }
        // What was read is stored, even when it can no longer be answered.
        let mut left: Vec<Frame> = iter::from_fn(|| self.connection.buffered()).collect();
        left.extend(self.connection.remainder());
        self.store(left).await;
        drop(self.memory);
        self.connection.close(CLOSE_TIMEOUT).await;
    }

    async fn serve_connection(&mut self) -> Result<(), Ended> {
        let stop = self.stop.clone();
        let mut stopped = pin!(stop.cancelled());
        loop {
            let ended_late = tokio::select! {
                biased;
                () = &mut stopped => break,
                advanced = self.read_more() => advanced?,
            };
            self.take_frames(ended_late).await?;
        }
        let until = Instant::now() + LAST_READING;
        while self.sends_only_once
            && Instant::now() < until
            && let Ok(advanced) = timeout(LAST_SILENCE, self.read_more()).await
        {
            self.take_frames(advanced?).await?;
        }
        Ok(())
    }

    /// Stores and answers the frames that have been read to their end.
    async fn take_frames(&mut self, mut ended_late: Option<Frame>) -> Result<(), Ended> {
        self.connection.set_size_limit(self.intake.size_limit().0);
        loop {
            let buffered = iter::from_fn(|| self.connection.buffered());
            let frames = ended_late.take().into_iter().chain(buffered);
            let frames: Vec<Frame> = frames.take(self.options.frames_per_commit).collect();
            if frames.is_empty() {
                return Ok(());
            }
            let answers = self.store(frames).await;
            self.sends_only_once = answers.is_empty();
            self.memory = Reservation::default();
            self.write(&answers).await?;
        }
    }

    async fn read_more(&mut self) -> Result<Option<Frame>, Ended> {
        self.memory.grow_to(self.connection.held()).await;
        tokio::select! {
            biased;
            advanced = self.connection.advance(self.options.idle_timeout) => advanced,
            () = self.memory.stalled() => {
                let text = format!(
                    "closed the connection from {}, which stalled within a large message while \
                     other senders waited for memory",
                    self.peer
                );
                self.intake.incident("stalled", &text);
                Err(Ended::Closed)
            }
        }
    }

    /// Stores the frames in as few commits as they allow, and returns the bytes that answer them.
    async fn store(&self, mut frames: Vec<Frame>) -> Vec<u8> {
        frames.retain(|frame| !self.passes_over(frame));
        let frames = Vec::from_iter(frames.into_iter().map(|frame| self.split(frame)));
        let acknowledger = &self.options.answers.acknowledger;
        let shares = |frame: &Received| acknowledger.can_share_a_commit(&frame.transmission);
        let commits = Vec::from_iter(frames.chunk_by(|one, next| shares(one) && shares(next)));
        let mut answers = Vec::new();
        for frames in commits {
            answers.extend(self.commit(frames).await);
        }
        answers
    }

    fn split(&self, frame: Frame) -> Received {
        let reading = self.intake.reading();
        let whole = Incoming {
            payload: Payload::new(Content::new(frame.content), reading.format),
            origin: Private(Origin {
                peer: Some(self.peer.clone()),
                ..Origin::default()
            }),
            refusal: frame.error.map(|error| self.refusal(error, frame.length)),
            identity: None,
        };
        let split = off_the_workers(frame.length, || Transmission::of_frame(&whole, &reading));
        Received {
            transmission: split.within_limits(whole, self.intake.relays()),
            awaits_answer: !matches!(frame.error, Some(Unfinished | Unframed)),
        }
    }

    async fn commit(&self, frames: &[Received]) -> Vec<u8> {
        let answers = &self.options.answers;
        let transmissions = Vec::from_iter(frames.iter().map(|frame| &frame.transmission));
        let size = transmissions.iter().map(|each| each.size()).sum();
        loop {
            let stored = answers.acknowledger.store(&*self.intake, &transmissions);
            if let Ok(outcomes) = stored.await {
                return off_the_workers(size, || answers.stored(frames, outcomes));
            }
            if let Some(refusals) = off_the_workers(size, || answers.not_stored(frames)) {
                return refusals;
            }
            // This sender cannot be told, so it is kept waiting: reading stops until there is room.
            let pause = sleep(PAUSE_WHILE_STORE_IS_DOWN);
            if self.stop.run_until_cancelled(pause).await.is_none() {
                let text = format!(
                    "dropped {} unstored frame(s) from {}",
                    frames.len(),
                    self.peer
                );
                self.intake.incident("not-stored", &text);
                return Vec::new();
            }
        }
    }

    /// Neither a signal of the transport nor noise, such as a port scanner's, is a message.
    fn passes_over(&self, frame: &Frame) -> bool {
        if let Some(signal) = frame.signal() {
            if signal == Signal::NotCommitted {
                let text = format!("{} could not store the answer that it was sent", self.peer);
                self.intake.incident("answer-not-committed", &text);
            }
            return true;
        }
        let acks = acknowledgements(self.intake.reading().format);
        let is_noise = frame.error == Some(Unframed)
            && !acks.has_header(&frame.content)
            && !acks.has_envelope(&frame.content);
        if is_noise {
            let text = format!(
                "{} sent {} bytes outside any frame",
                self.peer, frame.length
            );
            self.intake.incident("stray-bytes", &text);
        }
        is_noise
    }

    fn refusal(&self, error: FramingError, length: usize) -> Fault {
        let (code, what) = match error {
            TooLarge => {
                let limit = self.intake.size_limit();
                let what = format!("are over the limit of {limit}; raise `limits.messageSize`");
                ("too-large", what)
            }
            Unfinished => {
                let what =
                    "had no end bytes (0x1C 0x0D): the sender broke off, or ends frames wrongly";
                ("unfinished-frame", what.to_owned())
            }
            NoStart | Unframed => {
                let what = "had no start byte (0x0B); set the sender to MLLP framing";
                ("unframed", what.to_owned())
            }
        };
        let hint = format!("{length} bytes from {} {what}", self.peer);
        Fault::new(Stage::Source, code).with_hint(hint)
    }

    async fn write(&mut self, answers: &[u8]) -> Result<(), Ended> {
        let Ok(written) = timeout(WRITE_TIMEOUT, self.connection.write(answers)).await else {
            let text = format!(
                "closed the connection from {}, which does not read its acknowledgements; \
                 set `ack: never` if it wants none",
                self.peer
            );
            self.intake.incident("ack-unread", &text);
            return Err(Ended::Closed);
        };
        Ok(written?)
    }
}
