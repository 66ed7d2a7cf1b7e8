//! Removing the entries of state whose `keep` has run out.

use anyhow::Result;

use crate::Transaction;
use crate::batch::BATCH_ROWS;
use crate::sql::params;

impl Transaction<'_> {
    pub fn count_expired_state(&mut self) -> Result<u64> {
        let count = "SELECT COUNT(*) FROM state WHERE expires_at <= $1";
        Ok(self.query_one(count, params![self.now()])?.unwrap_or(0))
    }

    /// The ids of a batch of expired entries.
    pub fn expired_state(&mut self) -> Result<Vec<i64>> {
        self.query(
            "SELECT id FROM state WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2",
            params![self.now(), BATCH_ROWS],
        )
    }

    /// Removes them, and says how many. One that has been written again since stays.
    pub fn delete_expired_state(&mut self, ids: &[i64]) -> Result<u64> {
        self.lock_entries(ids.to_vec())?;
        let now = self.now();
        let removed = self.changed_by_each(
            "DELETE FROM state WHERE id = $1 AND expires_at <= $2",
            ids.iter().map(|id| params![*id, now]),
        )?;
        self.note_erasure()?;
        Ok(removed.into_iter().sum::<usize>() as u64)
    }
}
