//! Committing a group of writes, so that one write's failure or panic is not the others'.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::backlog::{Backlog, Size};
use super::job::{Job, answer_all, run_all};
use super::journaling::Journaling;
use super::watched::WatchedStore;
use crate::database::{Sequence, retry_deadlocks};
use crate::maintenance::DiskFull;
use crate::messages::Stored;
use crate::{Store, Transaction};
use pathways_model::Panicked;

/// A commit to PostgreSQL takes a dozen round trips, whatever it holds. Senders that wait for their
/// answers would take turns in two groups, unless it waited a moment for those that it has answered.
const MAX_WAIT_FOR_SENDERS: Duration = Duration::from_millis(1);

pub struct Committer {
    pub watched: WatchedStore,
    pub backlog: Backlog,
    pub journaling: Journaling,
}

impl Committer {
    pub fn new(store: Store) -> Self {
        Self {
            watched: WatchedStore::new(store),
            backlog: Backlog::default(),
            journaling: Journaling::default(),
        }
    }

    pub fn store(&self) -> &Store {
        &self.watched.store
    }

    /// Commits the writes of one size, until the backlog is closed and has none left.
    pub fn run(&self, size: Size) {
        while let Some(group) = self.backlog.next(size) {
            let began = Instant::now();
            self.commit(group, size);
            if self.store().is_shared() && size == Size::Small {
                let patience = (began.elapsed() / 4).min(MAX_WAIT_FOR_SENDERS);
                self.backlog.wait_for_senders(patience);
            }
        }
    }

    pub fn commit(&self, group: Vec<Job>, size: Size) {
        let commit = || {
            let group = self.admit(self.after_the_journal(group));
            match size {
                Size::Small => self.commit_admitted(group),
                Size::Large => self.store().as_large_write(|| self.commit_admitted(group)),
            }
        };
        // A panic around the commit drops its jobs, which their callers see as errors.
        if catch_unwind(AssertUnwindSafe(commit)).is_err() {
            self.fail([], &Panicked.into());
        }
    }

    /// Comes after the last commit of a clean stop. The note stays if it may have to show a loss.
    pub fn finish(&self) {
        if self.store().check_files().is_ok() && !self.journaling.has_unfiled() {
            self.watched.last_message.remove();
        }
    }

    /// Messages are stored only once those in the journal are, since some may be of their channel.
    fn after_the_journal(&self, mut group: Vec<Job>) -> Vec<Job> {
        let has_messages = |job: &Job| matches!(job, Job::Arrivals(..));
        if group.iter().any(has_messages)
            && let Err(error) = self.journaling.file_all(&self.watched)
        {
            self.fail(group.extract_if(.., |job| has_messages(job)), &error);
        }
        group
    }

    /// Refuses new content for which the disk has no room beside the reserve.
    fn admit(&self, mut group: Vec<Job>) -> Vec<Job> {
        let bytes: usize = group.iter().map(Job::new_bytes).sum();
        if bytes == 0 {
            return group;
        }
        match self.store().keep_reserve(bytes as u64) {
            Err(error) if error.is::<DiskFull>() => {
                self.fail(group.extract_if(.., |job| job.new_bytes() > 0), &error);
            }
            kept => {
                self.watched.problems.lock().reserve = kept.err().map(|error| format!("{error:#}"))
            }
        }
        group
    }

    fn commit_admitted(&self, mut group: Vec<Job>) {
        if group.is_empty() {
            return;
        }
        let mut failed_in_a_job = false;
        let attempt = || retry_deadlocks(|| self.write(&mut group, &mut failed_in_a_job));
        let result = catch_unwind(AssertUnwindSafe(attempt));
        match result.unwrap_or_else(|_| Err(Panicked.into())) {
            Ok(stored) => answer_all(group, stored),
            // Nothing was committed, so each can try alone.
            Err(_) if failed_in_a_job && group.len() > 1 => {
                for job in group {
                    self.commit_admitted(vec![job]);
                }
            }
            Err(error) => self.fail(group, &error),
        }
    }

    fn write(&self, group: &mut [Job], failed_in_a_job: &mut bool) -> Result<Vec<Stored>> {
        *failed_in_a_job = false;
        let work = |transaction: &mut Transaction| {
            // Set first, since a panic skips what follows.
            *failed_in_a_job = true;
            let stored = run_all(group, transaction)?;
            *failed_in_a_job = false;
            let has_log = !self.store().is_shared();
            let last_id = has_log.then(|| transaction.database.last_id(Sequence::Message));
            Ok((stored, last_id.transpose()?))
        };
        // On PostgreSQL, no other writer waits for this one.
        let (stored, last_id) = match self.store().is_shared() {
            true => self.store().write_keeping_reserve(work),
            false => self.store().write_deferring(work),
        }?;
        if let Some(id) = last_id {
            self.watched.last_message.note_committed(id);
        }
        Ok(stored)
    }

    fn fail(&self, jobs: impl IntoIterator<Item = Job>, error: &anyhow::Error) {
        let reason = self.watched.note_failure(error);
        for job in jobs {
            job.refuse(&reason);
        }
    }
}
