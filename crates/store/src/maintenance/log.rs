//! Folding SQLite's write-ahead log into the database, without holding up acknowledgements.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::Result;
use rusqlite::Connection;

use crate::sqlite::{self, MAX_IDLE_LOG, Sqlite, length_of};
use crate::{Store, suspension};

/// An engine's own reads last a moment, so a few tries find a gap between them.
const WIPE_TRIES: u32 = 5;
const BETWEEN_TRIES: Duration = Duration::from_millis(10);
/// So many pages in the log are folded beside the commits, well before one of those would do it.
const PAGES_TO_FOLD: i64 = 8192;
/// Writers wait while at most so many pages are folded.
const PAGES_UNDER_LOCK: i64 = 1024;

impl Store {
    /// Gets what was erased so far out of the files, and says whether that worked.
    ///
    /// Erasing writes zeroed pages to the log. The old pages are gone only once the log has been
    /// folded into the database and emptied, which any reader prevents. Waiting for the reader
    /// would hold up every acknowledgement, so this gives up instead.
    pub fn wipe(&self) -> Result<bool> {
        if self.is_shared() {
            return Ok(true);
        }
        let is_emptied = self.with_reserve(|| self.empty_log())?;
        for _ in 0..WIPE_TRIES {
            if self.wipe_journal()? {
                return Ok(is_emptied);
            }
            sleep(BETWEEN_TRIES);
        }
        Ok(false)
    }

    pub(crate) fn empty_log(&self) -> Result<bool> {
        let mut folding = self.0.folding.lock();
        for _ in 0..WIPE_TRIES {
            if self.fold_log(&mut folding, "TRUNCATE")? {
                return Ok(true);
            }
            sleep(BETWEEN_TRIES);
        }
        Ok(false)
    }

    /// Empties a log that has outgrown its usual size. If a reader prevents that, says so.
    pub fn overgrown_log(&self) -> Result<Option<OvergrownLog>> {
        let bytes = length_of(&self.beside("-wal"));
        if bytes <= MAX_IDLE_LOG || self.with_reserve(|| self.empty_log())? {
            return Ok(None);
        }
        let reader = sqlite::name_reader(self.path());
        Ok(Some(OvergrownLog { bytes, reader }))
    }

    /// Runs a write of many pages, one at a time. SQLite would fold those within the commit, or the
    /// next, while every other write waits. Here they are folded while the others go on.
    pub fn as_large_write<T>(&self, write: impl FnOnce() -> T) -> T {
        if self.is_shared() {
            return write();
        }
        let _in_use = suspension::keep_running();
        let mut folding = self.0.folding.lock();
        let began = Instant::now();
        self.fold_at_commits(false);
        let result = write();
        // What is not folded here is folded by a later commit, which fails if the disk does.
        let _ = self.restart_long_log(&mut folding, began.elapsed());
        self.fold_at_commits(true);
        result
    }

    /// Makes one try. What that leaves is folded by a later commit, which fails if the disk does.
    pub(crate) fn fold_log_if_long(&self) {
        let _ = self.restart_long_log(&mut self.0.folding.lock(), Duration::ZERO);
    }

    fn fold_at_commits(&self, folds: bool) {
        if let Some(writer) = self.0.sqlite_writer.lock().as_mut() {
            writer.fold_log_at_commits(folds);
        }
    }

    fn restart_long_log(&self, folding: &mut Option<Sqlite>, timeout: Duration) -> Result<()> {
        let Sqlite(connection) = self.connect_once(folding)?;
        if checkpoint(connection, "NOOP")?.pages < PAGES_TO_FOLD {
            return Ok(());
        }
        let mut first_failure = None;
        while !self.fold_log(folding, "RESTART")?
            && first_failure.get_or_insert_with(Instant::now).elapsed() < timeout
        {
            sleep(BETWEEN_TRIES);
        }
        Ok(())
    }

    /// One try, which ends with a checkpoint in this mode. Says whether that worked.
    fn fold_log(&self, folding: &mut Option<Sqlite>, mode: &str) -> Result<bool> {
        let Sqlite(connection) = self.connect_once(folding)?;
        connection.busy_timeout(Duration::ZERO)?;
        // Most of the copying is done here, while writers go on. The second takes what they add.
        checkpoint(connection, "PASSIVE")?;
        checkpoint(connection, "PASSIVE")?;
        let _writer = self.0.sqlite_writer.lock();
        let Checkpoint { pages, folded, .. } = checkpoint(connection, "NOOP")?;
        if pages - folded > PAGES_UNDER_LOCK {
            return Ok(false);
        }
        // A read that begins during the first try still uses the log. Later ones do not.
        Ok(!checkpoint(connection, mode)?.blocked || !checkpoint(connection, mode)?.blocked)
    }
}

/// A log that cannot be emptied, and grows with every commit.
pub struct OvergrownLog {
    pub bytes: u64,
    /// Such as `process 4711 (sqlite3)`.
    pub reader: String,
}

struct Checkpoint {
    /// That a reader was in the way is no error: only this tells.
    blocked: bool,
    pages: i64,
    folded: i64,
}

fn checkpoint(connection: &Connection, mode: &str) -> Result<Checkpoint> {
    let statement = format!("PRAGMA wal_checkpoint({mode})");
    Ok(connection.query_row(&statement, [], |row| {
        Ok(Checkpoint {
            blocked: row.get(0)?,
            pages: row.get(1)?,
            folded: row.get(2)?,
        })
    })?)
}
