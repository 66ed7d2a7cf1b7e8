//! Acknowledging from the intake journal while many messages come in.
//!
//! One thread appends, and another files what was appended. Whatever the journal cannot take is
//! committed directly, after all that is in the journal. Either way a channel keeps its order.

mod append;
mod file;
mod load;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::{Condvar, Mutex};
use tokio::sync::oneshot::Sender;

use super::backlog::{Backlog, MAX_SMALL_WRITE};
use super::job::Job;
use crate::journal::{HALF, JournalFile, Journaled, Part, encode};
use crate::messages::{NewMessage, Stored};
use load::Load;

/// Is told what became of messages that were acknowledged before they were in the database.
pub type OnFiled = Arc<dyn Fn(&[Stored]) + Send + Sync>;

/// Locks are taken in the order of the fields.
#[derive(Default)]
pub struct Journaling {
    /// Held throughout a filing. What is here between two has failed, and is tried again.
    filing: Mutex<Option<Filing>>,
    /// Held throughout an append.
    journal: Mutex<Journal>,
    queue: Mutex<Queue>,
    has_waiting: Condvar,
    should_file: Condvar,
    /// Since when there has been something to file, and no filing has ended.
    unfiled_since: Mutex<Option<Instant>>,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Waiting>,
    load: Load,
    is_closed: bool,
}

struct Waiting {
    arrivals: Vec<NewMessage>,
    records: Vec<u8>,
    on_filed: OnFiled,
    caller: Sender<Result<Vec<Stored>>>,
}

#[derive(Default)]
struct Journal {
    file: Option<JournalFile>,
    /// What the half that is appended to holds.
    appended: Vec<(Journaled, OnFiled)>,
    /// Nothing more is appended, and once all is filed another file is made.
    is_broken: bool,
    is_closed: bool,
}

struct Filing {
    appended: Vec<(Journaled, OnFiled)>,
    part: Part,
}

impl Waiting {
    fn channel(&self) -> &str {
        &self.arrivals[0].channel
    }

    fn into_job(self) -> Job {
        Job::Arrivals(self.arrivals, self.caller)
    }
}

impl Queue {
    /// Has these committed directly.
    fn pass_on(&mut self, backlog: &Backlog, which: impl Fn(&Waiting) -> bool) {
        let (passed, kept): (VecDeque<_>, _) = self.waiting.drain(..).partition(which);
        self.waiting = kept;
        for waiting in passed {
            backlog.push(waiting.into_job());
        }
    }
}

impl Journaling {
    /// Takes messages of one channel, at least one.
    pub fn accept(
        &self,
        backlog: &Backlog,
        arrivals: Vec<NewMessage>,
        on_filed: OnFiled,
        caller: Sender<Result<Vec<Stored>>>,
    ) {
        let is_small = arrivals.iter().map(NewMessage::bytes).sum::<usize>() <= MAX_SMALL_WRITE;
        let is_busy = self.queue.lock().load.is_busy_with(arrivals.len());
        let records = (is_small && is_busy).then(|| encode(&arrivals)).flatten();
        let Some(records) = records.filter(|records| records.len() <= HALF / 4) else {
            return self.bypass(backlog, arrivals, caller);
        };
        self.queue.lock().waiting.push_back(Waiting {
            arrivals,
            records,
            on_filed,
            caller,
        });
        self.has_waiting.notify_one();
    }

    /// Has messages committed directly, after the earlier ones of their channel. With no message,
    /// that is after all.
    pub fn bypass(
        &self,
        backlog: &Backlog,
        arrivals: Vec<NewMessage>,
        caller: Sender<Result<Vec<Stored>>>,
    ) {
        let mut queue = self.queue.lock();
        let channel = arrivals.first().map(|first| first.channel.as_str());
        queue.pass_on(backlog, |it| {
            channel.is_none_or(|name| name == it.channel())
        });
        backlog.push(Job::Arrivals(arrivals, caller));
    }

    pub fn has_unfiled(&self) -> bool {
        self.unfiled_since.lock().is_some()
    }

    /// It grows while an append or a filing hangs.
    pub fn longest_wait(&self) -> Duration {
        let since = *self.unfiled_since.lock();
        since.map_or(Duration::ZERO, |since| since.elapsed())
    }

    /// Comes before the backlog is closed, which is given what still waits.
    pub fn close(&self, backlog: &Backlog) {
        let mut queue = self.queue.lock();
        queue.pass_on(backlog, |_| true);
        queue.is_closed = true;
        self.has_waiting.notify_one();
    }
}
