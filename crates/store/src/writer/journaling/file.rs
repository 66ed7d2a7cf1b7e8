//! Filing what was appended in the database, and overwriting it in the journal.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{Filing, Journaling};
use crate::Transaction;
use crate::journal::HALF;
use crate::maintenance::DiskFull;
use crate::writer::watched::WatchedStore;
use pathways_model::Panicked;

/// How long messages gather. A commit costs as much as some twenty messages in it.
const GATHER_FOR: Duration = Duration::from_millis(30);
const AFTER_FAILURE: Duration = Duration::from_millis(250);

impl Journaling {
    /// Runs until the appends have ended. What it cannot file stays in the journal.
    pub fn run_filings(&self, watched: &WatchedStore) {
        let mut filed = Ok(());
        while self.wait_until_due(filed.is_err()) {
            filed = self.file_all(watched);
        }
        if self.file_all(watched).is_ok() {
            // Whoever opens the store next tries again.
            let _ = watched.store.end_journal();
        }
    }

    fn wait_until_due(&self, has_failed: bool) -> bool {
        let mut journal = self.journal.lock();
        while !self.has_unfiled() && !journal.is_closed {
            self.should_file.wait(&mut journal);
        }
        let is_filling = (journal.file.as_ref()).is_some_and(|file| file.used() > HALF / 4);
        if !journal.is_closed && (has_failed || !is_filling) {
            let pause = if has_failed {
                AFTER_FAILURE
            } else {
                GATHER_FOR
            };
            self.should_file.wait_for(&mut journal, pause);
        }
        !journal.is_closed
    }

    /// Returns once all that has been appended, or is being appended, is in the database.
    pub fn file_all(&self, watched: &WatchedStore) -> Result<()> {
        let mut filing = self.filing.lock();
        let mut file_both_halves = || -> Result<()> {
            file(watched, &mut filing)?;
            *filing = self.change_halves();
            file(watched, &mut filing)
        };
        let filed = catch_unwind(AssertUnwindSafe(&mut file_both_halves));
        let filed = filed.unwrap_or_else(|_| Err(Panicked.into()));
        match &filed {
            Ok(()) => self.note_filing(),
            Err(error) => drop(watched.note_failure(error)),
        }
        filed
    }

    fn change_halves(&self) -> Option<Filing> {
        let journal = &mut *self.journal.lock();
        let file = journal.file.as_mut().filter(|file| file.used() > 0)?;
        Some(Filing {
            part: file.change_halves(),
            appended: std::mem::take(&mut journal.appended),
        })
    }

    fn note_filing(&self) {
        let mut journal = self.journal.lock();
        let has_more = journal.file.as_ref().is_some_and(|file| file.used() > 0);
        *self.unfiled_since.lock() = has_more.then(Instant::now);
        if !has_more && std::mem::take(&mut journal.is_broken) {
            journal.file = None;
        }
    }
}

fn file(watched: &WatchedStore, slot: &mut Option<Filing>) -> Result<()> {
    let Some(Filing { appended, part }) = slot else {
        return Ok(());
    };
    let journaled = || appended.iter().map(|(journaled, _)| journaled);
    let bytes: usize = journaled()
        .flat_map(|it| &it.arrivals)
        .map(|it| it.bytes())
        .sum();
    // These are acknowledged, so they may use the reserve. The failure keeps others out.
    if let Err(error) = watched.store.keep_reserve(bytes as u64)
        && error.is::<DiskFull>()
    {
        watched.note_failure(&error);
    }
    let work = |transaction: &mut Transaction| transaction.file_journaled(journaled());
    let store = &watched.store;
    let stored = store.with_reserve(|| store.write_keeping_reserve(work))?;

    for (journaled, on_filed) in appended.drain(..) {
        let own = &stored[stored.partition_point(|it| it.id < journaled.first)..];
        let count = journaled.ids().zip(own).take_while(|(id, it)| *id == it.id);
        on_filed(&own[..count.count()]);
    }
    part.zero()?;
    *slot = None;
    Ok(())
}
