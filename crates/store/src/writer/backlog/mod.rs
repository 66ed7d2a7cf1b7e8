//! The writes that wait, and which of them make the next commit.
//!
//! Small writes pass large ones, except that no message passes an earlier one of its channel.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex};

use super::job::Job;

/// These bound how long one commit keeps the others waiting. A larger write is committed alone.
const MAX_JOBS_IN_A_COMMIT: usize = 512;
const MAX_BYTES_IN_A_COMMIT: usize = 4 << 20;

pub const MAX_SMALL_WRITE: usize = 256 << 10;

/// After a large commit, the small one that waited for it goes first, and so does the one that has
/// gathered behind that.
const SMALL_COMMITS_BETWEEN_LARGE: u64 = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Size {
    Small,
    Large,
}

/// Which earlier writes one must not pass.
enum Order {
    Any,
    InChannel(String),
    AfterAll,
}

struct Entry {
    /// Absent while it is being committed. Its entry keeps later writes in order meanwhile.
    job: Option<Job>,
    bytes: usize,
    size: Size,
    order: Order,
}

#[derive(Default)]
pub struct Backlog {
    state: Mutex<State>,
    /// For each size, wakes its thread.
    has_work: [Condvar; 2],
    closing: Condvar,
}

#[derive(Default)]
struct State {
    /// Oldest first.
    entries: Vec<Entry>,
    /// For each size, when its thread took the commit that it is working on.
    taken_at: [Option<Instant>; 2],
    small_commits: u64,
    is_closed: bool,
}

impl Backlog {
    pub fn push(&self, job: Job) {
        let bytes = job.bytes();
        let size = match bytes {
            ..=MAX_SMALL_WRITE => Size::Small,
            _ => Size::Large,
        };
        let order = match &job {
            Job::Arrivals(arrivals, _) => match arrivals.first() {
                Some(first) => Order::InChannel(first.channel.clone()),
                None => Order::AfterAll,
            },
            Job::Work { .. } => Order::Any,
        };
        self.state.lock().entries.push(Entry {
            job: Some(job),
            bytes,
            size,
            order,
        });
        self.has_work[size as usize].notify_one();
    }

    /// Ends the caller's last commit, and waits for its next. There is none once all is done.
    pub fn next(&self, size: Size) -> Option<Vec<Job>> {
        let mut state = self.state.lock();
        state.end_commit(size);
        if let Some(other) = state.entries.iter().find(|entry| entry.size != size) {
            self.has_work[other.size as usize].notify_one();
        }
        let large_turn = state.small_commits + SMALL_COMMITS_BETWEEN_LARGE;
        while !state.is_closed || state.entries.iter().any(|entry| entry.size == size) {
            let small_is_busy = state.taken_at[Size::Small as usize].is_some();
            if !small_is_busy || state.small_commits >= large_turn {
                let group = state.take(size);
                if !group.is_empty() {
                    state.taken_at[size as usize] = Some(Instant::now());
                    return Some(group);
                }
            }
            self.has_work[size as usize].wait(&mut state);
        }
        None
    }

    /// Comes straight after a small commit. Waits until as many writes have come as that answered.
    pub fn wait_for_senders(&self, at_most: Duration) {
        let (mut state, deadline) = (self.state.lock(), Instant::now() + at_most);
        let answered = state.entries.iter().filter(|entry| entry.job.is_none());
        let expected = state.entries.len() + answered.count();
        let is_early = |state: &mut State| state.entries.len() < expected && !state.is_closed;
        self.has_work[Size::Small as usize].wait_while_until(&mut state, is_early, deadline);
    }

    /// How long the oldest commit that has not ended has taken so far.
    pub fn longest_commit(&self) -> Duration {
        let oldest = self.state.lock().taken_at.into_iter().flatten().min();
        oldest.map_or(Duration::ZERO, |at| at.elapsed())
    }

    /// The channels whose messages wait or are being committed, with `Large` if any of those is.
    pub fn channels(&self) -> HashMap<String, Size> {
        let mut channels = HashMap::new();
        for entry in &self.state.lock().entries {
            if let Order::InChannel(channel) = &entry.order {
                let size = channels.entry(channel.clone()).or_insert(entry.size);
                if entry.size == Size::Large {
                    *size = Size::Large;
                }
            }
        }
        channels
    }

    /// Rises with each commit of small writes.
    pub fn small_commits(&self) -> u64 {
        self.state.lock().small_commits
    }

    pub fn close(&self) {
        self.state.lock().is_closed = true;
        for waiting in self.has_work.iter().chain([&self.closing]) {
            waiting.notify_all();
        }
    }

    pub fn closes_within(&self, pause: Duration) -> bool {
        let mut state = self.state.lock();
        if !state.is_closed {
            self.closing.wait_for(&mut state, pause);
        }
        state.is_closed
    }
}

impl State {
    fn end_commit(&mut self, size: Size) {
        (self.entries).retain(|entry| entry.size != size || entry.job.is_some());
        self.taken_at[size as usize] = None;
        self.small_commits += u64::from(size == Size::Small);
    }

    fn take(&mut self, size: Size) -> Vec<Job> {
        let (mut group, mut bytes) = (Vec::new(), 0);
        let (mut passed_any, mut passed_channels) = (false, HashSet::new());
        for entry in &mut self.entries {
            let must_wait = match &entry.order {
                Order::Any => false,
                Order::InChannel(channel) => passed_channels.contains(channel),
                Order::AfterAll => passed_any,
            };
            if entry.size != size || must_wait {
                passed_any = true;
                if let Order::InChannel(channel) = &entry.order {
                    passed_channels.insert(channel);
                }
                continue;
            }
            bytes += entry.bytes;
            let is_full = group.len() == MAX_JOBS_IN_A_COMMIT || bytes > MAX_BYTES_IN_A_COMMIT;
            if is_full && !group.is_empty() {
                break;
            }
            group.extend(entry.job.take());
        }
        group
    }
}

#[cfg(test)]
mod tests;
