//! Giving out ids, none of them twice.

use anyhow::Result;
use parking_lot::Mutex;

use super::Transaction;
use crate::database::Sequence;

/// The last message id that was given, once the intake journal gives ids beside the transactions.
/// Only the engine stores messages, so no other process has to know it.
#[derive(Default)]
pub struct SharedIds(Mutex<Option<i64>>);

impl SharedIds {
    /// Takes so many ids in a row, above `floor`, and returns the first.
    pub fn take(&self, count: usize, floor: i64) -> i64 {
        let mut last = self.0.lock();
        let before = last.map_or(floor, |last| last.max(floor));
        if let Some(last) = &mut *last {
            *last = before + count as i64;
        }
        before + 1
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
            let skipped = self.memory.message_ids.take(count, first - 1) - first;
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

    pub(crate) fn share_message_ids(&mut self) -> Result<()> {
        let given = self.database.last_id(Sequence::Message)?;
        let mut last = self.memory.message_ids.0.lock();
        *last = (*last).max(Some(given));
        Ok(())
    }
}
