//! One transaction. The store's verbs are its methods, so that callers can join them atomically.

mod count_changes;
mod deferred;
mod hand_over;
mod ids;
mod sealing;
mod unindexed_keys;

use anyhow::Result;
use jiff::Timestamp;
use parking_lot::Mutex;

use crate::database::{Access, Database};
use crate::sql::{FromRow, Params, Sql, params};
use crate::vault::Vault;
use count_changes::CountChanges;
pub(crate) use deferred::Deferred;
use hand_over::{HandOver, Offered};
use ids::SharedIds;
use pathways_crypto::Key;
use pathways_model::{Message, Output};
use unindexed_keys::KeyChanges;
pub(crate) use unindexed_keys::{Fingerprint, UnindexedKeys};

/// What a process keeps from one transaction to the next.
#[derive(Default)]
pub(crate) struct Memory {
    pub unindexed_keys: Mutex<UnindexedKeys>,
    pub message_ids: SharedIds,
    pub messages: HandOver<Message>,
    pub outputs: HandOver<Output>,
}

/// What a transaction changes in that, if it commits.
#[derive(Default)]
pub(crate) struct MemoryChanges {
    pub keys: KeyChanges,
    pub messages: Offered<Message>,
    pub outputs: Offered<Output>,
}

impl Memory {
    fn commit(&self, changes: MemoryChanges) {
        self.unindexed_keys.lock().commit(changes.keys);
        self.messages.commit(changes.messages);
        self.outputs.commit(changes.outputs);
    }

    pub fn forget_old_content(&self) {
        self.messages.forget_old();
        self.outputs.forget_old();
    }
}

pub struct Transaction<'a> {
    pub(crate) database: &'a mut dyn Database,
    pub(crate) vault: &'a Vault,
    pub(crate) active_key: Option<Key>,
    pub(crate) count_changes: CountChanges,
    pub(crate) memory: &'a Memory,
    pub(crate) memory_changes: MemoryChanges,
    pub(crate) deferred: Deferred,
    /// The vault's, from before the snapshot was taken, or that of this transaction's own change.
    pub(crate) accounts_seen: i64,
    now: Timestamp,
    announces: bool,
    committed: bool,
}

impl<'a> Transaction<'a> {
    pub(crate) fn begin(
        database: &'a mut dyn Database,
        vault: &'a Vault,
        memory: &'a Memory,
        access: Access,
    ) -> Result<Self> {
        let accounts_seen = vault.accounts_seen();
        let now = database.begin(access)?;
        let mut transaction = Self::begun(database, vault, memory, now);
        transaction.accounts_seen = accounts_seen;
        Ok(transaction)
    }

    /// Takes over the transaction that the database is in.
    pub(crate) fn begun(
        database: &'a mut dyn Database,
        vault: &'a Vault,
        memory: &'a Memory,
        now: Timestamp,
    ) -> Self {
        Self {
            now,
            database,
            vault,
            active_key: None,
            count_changes: CountChanges::default(),
            memory,
            memory_changes: MemoryChanges::default(),
            deferred: Deferred::default(),
            accounts_seen: 0,
            announces: false,
            committed: false,
        }
    }

    /// Commits, with the counts under `writer`'s name. Dropping it instead rolls back.
    pub(crate) fn commit(mut self, writer: &str) -> Result<()> {
        self.write_counts(writer)?;
        // Last of all, so that whoever holds this row waits for no other.
        if self.announces {
            let raise = "UPDATE facts SET value = value + 1 WHERE name = 'changes'";
            self.execute(raise, params![])?;
        }
        self.database.commit()?;
        self.committed = true;
        self.memory.commit(std::mem::take(&mut self.memory_changes));
        self.vault.note_accounts_seen(self.accounts_seen);
        Ok(())
    }

    /// Ends the first run of a large write.
    pub(crate) fn undo_all_but_ids(&mut self) -> Result<Deferred> {
        self.database.rollback();
        self.database.begin(Access::Write)?;
        (self.count_changes, self.memory_changes, self.announces) = Default::default();
        let deferred = std::mem::take(&mut self.deferred);
        for (sequence, ids) in &deferred.ids {
            self.use_up_ids(*sequence, ids.last().copied().unwrap_or(0))?;
        }
        Ok(deferred)
    }

    /// When the transaction began, by the clock that all writers share.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// For work that belongs to an earlier time.
    pub(crate) fn set_now(&mut self, now: Timestamp) {
        self.now = now;
    }

    pub(crate) fn execute<'s>(&mut self, sql: impl Into<Sql<'s>>, params: Params) -> Result<()> {
        self.changed_by(sql, params).map(drop)
    }

    /// Runs a statement once for each set of parameters.
    pub(crate) fn execute_each<'s, 'p>(
        &mut self,
        sql: impl Into<Sql<'s>>,
        sets: impl IntoIterator<Item = Params<'p>>,
    ) -> Result<()> {
        self.changed_by_each(sql, sets).map(drop)
    }

    /// Runs a statement, and says how many rows it changed.
    pub(crate) fn changed_by<'s>(
        &mut self,
        sql: impl Into<Sql<'s>>,
        params: Params,
    ) -> Result<usize> {
        Ok(self.changed_by_each(sql, [params])?.into_iter().sum())
    }

    pub(crate) fn changed_by_each<'s, 'p>(
        &mut self,
        sql: impl Into<Sql<'s>>,
        sets: impl IntoIterator<Item = Params<'p>>,
    ) -> Result<Vec<usize>> {
        let sets = Vec::from_iter(sets);
        if sets.is_empty() {
            return Ok(Vec::new());
        }
        self.database.execute(&sql.into(), &sets)
    }

    /// The rows of all the sets, in their order.
    pub(crate) fn query_all<'s, 'p, R: FromRow>(
        &mut self,
        sql: impl Into<Sql<'s>>,
        sets: impl IntoIterator<Item = Params<'p>>,
    ) -> Result<Vec<R>> {
        Ok(self.query_each(sql, sets)?.into_iter().flatten().collect())
    }

    pub(crate) fn query<'s, R: FromRow>(
        &mut self,
        sql: impl Into<Sql<'s>>,
        params: Params,
    ) -> Result<Vec<R>> {
        self.query_all(sql, [params])
    }

    pub(crate) fn query_one<'s, R: FromRow>(
        &mut self,
        sql: impl Into<Sql<'s>>,
        params: Params,
    ) -> Result<Option<R>> {
        Ok(self.query(sql, params)?.into_iter().next())
    }

    /// Runs a query once for each set of parameters, and returns the rows of each.
    pub(crate) fn query_each<'s, 'p, R: FromRow>(
        &mut self,
        sql: impl Into<Sql<'s>>,
        sets: impl IntoIterator<Item = Params<'p>>,
    ) -> Result<Vec<Vec<R>>> {
        let sets = Vec::from_iter(sets);
        if sets.is_empty() {
            return Ok(Vec::new());
        }
        let convert = |rows: Vec<_>| rows.into_iter().map(R::from_row).collect();
        let results = self.database.query(&sql.into(), &sets)?;
        results.into_iter().map(convert).collect()
    }

    pub(crate) fn fact(&mut self, name: &str) -> Result<i64> {
        let row = self.query_one("SELECT value FROM facts WHERE name = $1", params![name])?;
        Ok(row.unwrap_or(0))
    }

    pub(crate) fn set_fact(&mut self, name: &str, value: i64) -> Result<()> {
        self.execute(
            "INSERT INTO facts (name, value) VALUES ($1, $2)
             ON CONFLICT (name) DO UPDATE SET value = excluded.value",
            params![name, value],
        )
    }

    /// Has running engines look for work that they did not make themselves.
    pub fn announce(&mut self) -> Result<()> {
        self.announces = true;
        Ok(())
    }

    /// A number that each [`announce`](Self::announce) changes.
    pub fn announcements(&mut self) -> Result<i64> {
        self.fact("changes")
    }
}

impl Drop for Transaction<'_> {
    fn drop(&mut self) {
        if !self.committed {
            self.database.rollback();
        }
    }
}
