//! The thread that appends what is waiting, syncs once, and only then answers.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use jiff::Timestamp;
use parking_lot::MutexGuard;

use super::{Journal, Journaling, Waiting};
use crate::journal::{HALF, Journaled};
use crate::messages::Stored;
use crate::writer::backlog::{Backlog, Size};
use crate::writer::watched::WatchedStore;
use pathways_model::{MessageId, MessageState, Panicked};

/// How often it looks whether a full half has been filed, or direct commits have ended.
const WHILE_HELD_UP: Duration = Duration::from_micros(250);
/// Messages are committed directly for so long after the file could not be made.
const AFTER_FAILURE: Duration = Duration::from_secs(10);

impl Journaling {
    /// Runs until it is closed.
    pub fn run_appends(&self, watched: &WatchedStore, backlog: &Backlog) {
        let mut not_before = Instant::now();
        while self.wait_for_messages() {
            let mut journal = self.journal.lock();
            let has_problem = watched.problems.lock().worst(Duration::ZERO).is_some();
            // What goes into a file that has lost its name, or its database, is found by nobody.
            let is_healthy = !has_problem && watched.store.check_files().is_ok();
            let is_gone = (journal.file.as_ref()).is_some_and(|file| !file.is_in_place());
            journal.is_broken |= is_gone;
            if journal.file.is_none() && is_healthy && Instant::now() >= not_before {
                // Direct commits go on without it, and report a disk that fails.
                journal.file = watched.store.begin_journal().ok();
                not_before = Instant::now() + AFTER_FAILURE;
            }
            let file = journal.file.as_ref();
            let Some(file) = file.filter(|_| is_healthy && !journal.is_broken) else {
                self.queue.lock().pass_on(backlog, |_| true);
                continue;
            };
            let group = self.take_group(backlog, file.room());
            let is_held_up = group.is_empty();
            if !is_held_up {
                self.append(watched, &mut journal, group);
            }
            MutexGuard::unlock_fair(journal);
            if is_held_up {
                sleep(WHILE_HELD_UP);
            }
        }
        self.journal.lock().is_closed = true;
        self.should_file.notify_one();
    }

    fn wait_for_messages(&self) -> bool {
        let mut queue = self.queue.lock();
        while queue.waiting.is_empty() && !queue.is_closed {
            self.has_waiting.wait(&mut queue);
        }
        !queue.is_closed
    }

    /// A message must not pass a direct commit of its channel. It waits for a small one, and
    /// follows a large one.
    fn take_group(&self, backlog: &Backlog, mut room: usize) -> Vec<Waiting> {
        let mut queue = self.queue.lock();
        let direct = backlog.channels();
        if !direct.is_empty() {
            queue.pass_on(backlog, |it| direct.get(it.channel()) == Some(&Size::Large));
        }
        let mut group = Vec::new();
        for _ in 0..queue.waiting.len() {
            let Some(waiting) = queue.waiting.pop_front() else {
                break;
            };
            let fits = waiting.records.len() <= room;
            room = room.saturating_sub(waiting.records.len());
            match fits && !direct.contains_key(waiting.channel()) {
                true => group.push(waiting),
                false => queue.waiting.push_back(waiting),
            }
        }
        group
    }

    fn append(&self, watched: &WatchedStore, journal: &mut Journal, group: Vec<Waiting>) {
        let was_empty = journal.appended.is_empty();
        self.unfiled_since.lock().get_or_insert_with(Instant::now);
        let written = catch_unwind(AssertUnwindSafe(|| write(watched, journal, &group)));
        match written.unwrap_or_else(|_| Err(Panicked.into())) {
            Ok((first, received_at)) => {
                let last = answer(journal, group, first, received_at);
                watched.last_message.note_journaled(last.0);
            }
            Err(error) => {
                journal.is_broken = true;
                let reason = watched.note_failure(&error);
                for waiting in group {
                    let _ = waiting.caller.send(Err(anyhow!("{reason}")));
                }
            }
        }
        let is_filling = (journal.file.as_ref()).is_some_and(|file| file.used() > HALF / 4);
        if was_empty || is_filling {
            self.should_file.notify_one();
        }
    }
}

/// Returns the first id, and the time.
fn write(
    watched: &WatchedStore,
    journal: &mut Journal,
    group: &[Waiting],
) -> Result<(MessageId, Timestamp)> {
    let count: usize = group.iter().map(|waiting| waiting.arrivals.len()).sum();
    let first = watched.store.0.memory.message_ids.take(count, 0)?;
    let now = Timestamp::now().as_millisecond();
    let time = now.to_be_bytes();
    let mut parts = vec![&time[..]];
    parts.extend(group.iter().map(|waiting| &waiting.records[..]));
    let file = journal.file.as_mut().context("the journal is not open")?;
    file.append(MessageId(first + count as i64 - 1), &parts)?;
    Ok((MessageId(first), Timestamp::from_millisecond(now)?))
}

/// Returns the last id.
fn answer(
    journal: &mut Journal,
    group: Vec<Waiting>,
    mut next: MessageId,
    received_at: Timestamp,
) -> MessageId {
    for waiting in group {
        let journaled = Journaled {
            first: next,
            received_at,
            arrivals: waiting.arrivals,
        };
        next.0 += journaled.arrivals.len() as i64;
        let stored = journaled.ids().map(|id| Stored {
            id,
            received_at,
            state: MessageState::Received,
            fault: None,
            is_filed: false,
        });
        let _ = waiting.caller.send(Ok(stored.collect()));
        journal.appended.push((journaled, waiting.on_filed));
    }
    MessageId(next.0 - 1)
}
