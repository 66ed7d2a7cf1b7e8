//! The sender: each connection sends one message, waits for its ACK, and sends the next.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};
use std::{fmt, thread};

use super::mllp::{Link, field};
use super::sink::Sink;
use super::workload::{admission, attachment};
use crate::Result;

/// Numbers the runs, so that no two messages of a benchmark are alike.
static RUNS: AtomicU32 = AtomicU32::new(1);

#[derive(Clone, Copy, Default)]
pub struct Load {
    pub connections: usize,
    /// Messages on each connection.
    pub each: usize,
    /// If set, each connection draws from so many patients, and order is checked by patient.
    /// Otherwise every message has a patient of its own, and order is checked by connection.
    pub patients: Option<usize>,
    pub attachment_bytes: usize,
    pub untransformed: bool,
}

pub struct Measured {
    /// From the first send to the last delivery or ACK.
    pub seconds: f64,
    pub per_second: f64,
    pub ack_p99_ms: f64,
}

/// A control id: `RUN-CONNECTION-SEQUENCE`.
#[derive(Clone, Copy)]
pub(super) struct Label {
    pub run: u32,
    pub connection: usize,
    pub sequence: usize,
}

impl Label {
    pub fn of(message: &str) -> Option<Self> {
        let mut parts = field(message, "MSH", 10).split('-');
        Some(Self {
            run: parts.next()?.parse().ok()?,
            connection: parts.next()?.parse().ok()?,
            sequence: parts.next()?.parse().ok()?,
        })
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}-{}", self.run, self.connection, self.sequence)
    }
}

impl Load {
    pub fn new(connections: usize, messages: usize) -> Self {
        Self {
            connections,
            each: messages.div_ceil(connections),
            ..Self::default()
        }
    }

    pub fn total(&self) -> usize {
        self.connections * self.each
    }

    /// Fails if a message is refused, lost, repeated, reordered or not transformed.
    pub fn run(&self, to: u16, sink: &Sink) -> Result<Measured> {
        self.run_on(&[to], sink)
    }

    /// As [`run`](Self::run), with the connections dealt out to these ports.
    pub fn run_on(&self, to: &[u16], sink: &Sink) -> Result<Measured> {
        let run = RUNS.fetch_add(1, Ordering::Relaxed);
        sink.expect(*self, run);
        let (start, mut waits) = self.send(to, run)?;
        let acknowledged = Instant::now();
        let seconds = (sink.finish()?.max(acknowledged) - start).as_secs_f64();
        waits.sort();
        Ok(Measured {
            seconds,
            per_second: self.total() as f64 / seconds,
            ack_p99_ms: waits[waits.len() * 99 / 100].as_secs_f64() * 1e3,
        })
    }

    /// Sends, and waits for no delivery.
    pub fn fill(&self, to: u16) -> Result<()> {
        self.send(&[to], RUNS.fetch_add(1, Ordering::Relaxed))?;
        Ok(())
    }

    /// Says when it began, and how long each ACK took.
    fn send(&self, to: &[u16], run: u32) -> Result<(Instant, Vec<Duration>)> {
        let links = (0..self.connections).map(|number| Link::connect(to[number % to.len()]));
        let links: Vec<Link> = links.collect::<Result<_>>()?;
        let tail = &match self.attachment_bytes {
            0 => String::new(),
            bytes => attachment(bytes),
        };
        let start = Instant::now();
        thread::scope(|scope| {
            let senders = links.into_iter().enumerate().map(|(connection, link)| {
                scope.spawn(move || self.send_on(link, run, connection, tail))
            });
            let mut waits = Vec::with_capacity(self.total());
            for sender in Vec::from_iter(senders) {
                waits.extend(sender.join().map_err(|_| "a sender panicked")??);
            }
            Ok((start, waits))
        })
    }

    fn send_on(
        &self,
        mut link: Link,
        run: u32,
        connection: usize,
        tail: &str,
    ) -> Result<Vec<Duration>> {
        let exchange = |sequence| {
            let label = Label {
                run,
                connection,
                sequence,
            };
            let id = label.to_string();
            let message = admission(&id, self.patient(label)) + tail;
            let sent = Instant::now();
            let reply = link.send(&message).and_then(|()| link.receive());
            let reply = reply.map_err(|error| format!("no answer to {id}: {error}"))?;
            match field(&reply, "MSA", 1) {
                "AA" | "CA" if field(&reply, "MSA", 2) == id => Ok(sent.elapsed()),
                _ => Err(format!("{id} was answered with {reply:?}").into()),
            }
        };
        (0..self.each).map(exchange).collect()
    }

    pub(super) fn number(&self, label: Label) -> usize {
        label.connection * self.each + label.sequence
    }

    /// Messages of one lane must arrive in order.
    pub(super) fn lane(&self, label: Label) -> usize {
        match self.patients {
            Some(_) => self.patient(label),
            None => label.connection,
        }
    }

    fn patient(&self, label: Label) -> usize {
        let Some(patients) = self.patients else {
            return self.number(label);
        };
        let draw = BuildHasherDefault::<DefaultHasher>::new().hash_one(self.number(label));
        label.connection * patients + draw as usize % patients
    }
}
