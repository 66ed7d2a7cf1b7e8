//! Giving out ids, none of them twice.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result};
use parking_lot::Mutex;

use super::Transaction;
use crate::database::Sequence;

/// The last message id that was given, while the intake journal gives ids beside the transactions.
///
/// It is kept in a file, because a command may store a message too. That needs no sync: after a
/// power loss, the journal is filed before anyone takes an id.
#[derive(Default)]
pub struct SharedIds(Mutex<Option<File>>);

impl SharedIds {
    /// Takes so many ids in a row, above `floor`, and returns the first.
    pub fn take(&self, count: usize, floor: i64) -> Result<i64> {
        let Some(file) = &*self.0.lock() else {
            return Ok(floor + 1);
        };
        let raise = || -> io::Result<i64> {
            let mut last = [0; 8];
            // A new file is empty, which reads as 0.
            let _ = file.read_at(&mut last, 0)?;
            let before = i64::from_be_bytes(last).max(floor);
            file.write_all_at(&(before + count as i64).to_be_bytes(), 0)?;
            Ok(before + 1)
        };
        let first = file.lock().and_then(|()| raise());
        (file.unlock().and(first)).context("cannot note the last message id beside the database")
    }

    /// Takes part in the count of an engine, and says whether there is one.
    pub fn join(&self, path: &Path) -> Result<bool> {
        let mut file = self.0.lock();
        match OpenOptions::new().read(true).write(true).open(path) {
            Ok(opened) => *file = Some(opened),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => Err(error).with_context(|| format!("cannot open {}", path.display()))?,
        }
        Ok(file.is_some())
    }
}

impl Transaction<'_> {
    /// Takes ascending ids that were never given before and never will be again.
    pub(crate) fn reserve_ids(&mut self, sequence: Sequence, count: usize) -> Result<Vec<i64>> {
        if let Some(ids) = self.deferred.take_ids(sequence, count) {
            return Ok(ids);
        }
        let mut ids = self.database.reserve_ids(sequence, count)?;
        if let (Sequence::Message, Some(&first)) = (sequence, ids.first()) {
            let skipped = self.memory.message_ids.take(count, first - 1)? - first;
            if skipped > 0 {
                ids.iter_mut().for_each(|id| *id += skipped);
                self.use_up_ids(sequence, ids[count - 1])?;
            }
        }
        self.deferred.note_ids(sequence, &ids);
        Ok(ids)
    }

    /// On SQLite, notes that ids up to this one were given outside this transaction.
    pub(crate) fn use_up_ids(&mut self, sequence: Sequence, last: i64) -> Result<()> {
        let given = self.database.last_id(sequence)?;
        self.set_fact(sequence.into(), given.max(last))
    }

    pub(crate) fn share_message_ids(&mut self, file: File) -> Result<()> {
        let (given, shared) = (
            self.database.last_id(Sequence::Message)?,
            &self.memory.message_ids,
        );
        *shared.0.lock() = Some(file);
        let begun = shared.take(0, given);
        // Direct commits must go on without it, as on a full disk.
        begun.map(drop).inspect_err(|_| *shared.0.lock() = None)
    }
}
