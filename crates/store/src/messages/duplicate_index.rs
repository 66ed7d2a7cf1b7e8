//! Finding the message that holds a duplicate key.
//!
//! `duplicate_keys` has the keys in the order of their messages, and `duplicate_index` leads to
//! them. On PostgreSQL the index decides between nodes, so it is written at once. On SQLite the
//! latest keys wait in memory.

use anyhow::Result;

use crate::Transaction;
use crate::sql::{Lock, Sql, params, select};
use crate::transaction::{Fingerprint, UnindexedKeys};
use pathways_model::MessageId;

/// The keys of all messages up to this one are in the index.
const INDEXED_THROUGH: &str = "keys indexed through";
/// Tells a process whether another has changed the later ones since it read them.
const TOKEN: &str = "unindexed keys token";

const INDEX: &str = "duplicate_index (fingerprint, message_id)";
const REPLACE: &str = "DO UPDATE SET message_id = excluded.message_id";
const KEYS_AT_ONCE: usize = 4096;

pub(crate) fn fingerprint(key: &[u8]) -> Fingerprint {
    key.first_chunk().copied().unwrap_or_default()
}

fn holder_in_index() -> Sql<'static> {
    select!(
        [key],
        Lock::Update,
        "SELECT message_id FROM duplicate_index WHERE fingerprint = {key}"
    )
}

impl Transaction<'_> {
    /// Gives each key that is free to its message, and says which those were.
    pub(super) fn take_free_keys(
        &mut self,
        claims: &[(Fingerprint, MessageId)],
    ) -> Result<Vec<bool>> {
        if self.database.dialect().is_shared || claims.is_empty() {
            let inserted = self.changed_by_each(
                Sql::upsert(INDEX, "fingerprint", "DO NOTHING"),
                claims.iter().map(|(key, id)| params![&key[..], *id]),
            )?;
            return Ok(inserted.into_iter().map(|rows| rows > 0).collect());
        }
        self.load_unindexed_keys()?;
        let horizon = self.memory.unindexed_keys.lock().horizon;
        let sets = claims.iter().map(|(key, _)| params![&key[..]]);
        let indexed: Vec<Vec<MessageId>> = self.query_each(holder_in_index(), sets)?;
        let mut were_free = Vec::new();
        for (&(key, message), indexed) in claims.iter().zip(indexed) {
            let is_free = indexed.is_empty() && self.unindexed_holder(&key).is_none();
            if is_free {
                self.memory_changes.keys.added.insert(key, message);
            }
            were_free.push(is_free);
        }
        // After a restart, no key of a message below the horizon is looked for outside the index.
        let added = self.memory_changes.keys.added.iter();
        let late = added.filter(|(_, message)| **message <= horizon);
        self.index_keys(&Vec::from_iter(late.map(|(key, message)| (*key, *message))))?;
        self.index_due_keys()?;
        Ok(were_free)
    }

    /// Locks the key, for a transaction that has tried to take it.
    pub(super) fn holder_of_key(&mut self, key: Fingerprint) -> Result<Option<MessageId>> {
        match self.unindexed_holder(&key) {
            Some(message) => Ok(Some(message)),
            None => self.query_one(holder_in_index(), params![&key[..]]),
        }
    }

    fn unindexed_holder(&self, key: &Fingerprint) -> Option<MessageId> {
        let unindexed = self.memory.unindexed_keys.lock();
        unindexed.holder(key, &self.memory_changes.keys)
    }

    /// Writes these to the index, whoever held them before.
    pub(super) fn index_keys(&mut self, keys: &[(Fingerprint, MessageId)]) -> Result<()> {
        for (key, _) in keys {
            self.memory_changes.keys.remove(*key);
        }
        self.execute_each(
            Sql::upsert(INDEX, "fingerprint", REPLACE),
            keys.iter().map(|(key, id)| params![&key[..], *id]),
        )
    }

    fn index_due_keys(&mut self) -> Result<()> {
        let (due, is_last) = self
            .memory
            .unindexed_keys
            .lock()
            .due(&self.memory_changes.keys);
        self.index_keys(&due)?;
        if is_last {
            let horizon = self.memory.unindexed_keys.lock().horizon;
            self.set_fact(INDEXED_THROUGH, horizon.0)?;
        }
        Ok(())
    }

    /// Frees the keys that these messages still hold.
    pub(crate) fn free_keys(&mut self, keys: &[(Fingerprint, MessageId)]) -> Result<()> {
        if !self.database.dialect().is_shared {
            let indexed_through = MessageId(self.fact(INDEXED_THROUGH)?);
            if keys.iter().any(|(_, message)| *message > indexed_through) {
                self.load_unindexed_keys()?;
            }
            for (key, message) in keys {
                if self.unindexed_holder(key) == Some(*message) {
                    self.memory_changes.keys.remove(*key);
                }
            }
        }
        self.execute_each(
            "DELETE FROM duplicate_index WHERE fingerprint = $1 AND message_id = $2",
            keys.iter().map(|(key, id)| params![&key[..], *id]),
        )
    }

    /// Completes the index, for a copy to PostgreSQL.
    pub(crate) fn index_all_keys(&mut self) -> Result<()> {
        let indexed_through = self.fact(INDEXED_THROUGH)?;
        self.execute(
            &format!(
                "INSERT INTO {INDEX} SELECT substr(key, 1, 8), MAX(message_id) FROM duplicate_keys
                 WHERE message_id > $1 GROUP BY 1 ON CONFLICT (fingerprint) {REPLACE}"
            ),
            params![indexed_through],
        )
    }

    /// Reads them into memory, unless they are there. If this transaction is rolled back, so is
    /// the token, and they are read again.
    fn load_unindexed_keys(&mut self) -> Result<()> {
        let token = self.fact(TOKEN)?;
        if self.memory.unindexed_keys.lock().token == Some(token) {
            return Ok(());
        }
        let horizon = MessageId(self.fact(INDEXED_THROUGH)?);
        *self.memory.unindexed_keys.lock() = UnindexedKeys::after(horizon);
        let next = "SELECT channel FROM duplicate_keys WHERE channel > $1 ORDER BY channel LIMIT 1";
        let mut channel = String::new();
        while let Some(found) = self.query_one(next, params![&channel])? {
            channel = found;
            self.load_keys_of(&channel, horizon)?;
        }
        let token = rand::random();
        self.set_fact(TOKEN, token)?;
        self.memory.unindexed_keys.lock().token = Some(token);
        Ok(())
    }

    fn load_keys_of(&mut self, channel: &str, mut after: MessageId) -> Result<()> {
        loop {
            // A message can hold two keys, so each batch begins with the last of the one before.
            let rows: Vec<(Vec<u8>, MessageId)> = self.query(
                "SELECT key, message_id FROM duplicate_keys WHERE channel = $1 AND message_id > $2
                 ORDER BY message_id LIMIT $3",
                params![channel, after, KEYS_AT_ONCE],
            )?;
            let keys = rows.iter().map(|(key, id)| (fingerprint(key), *id));
            self.memory.unindexed_keys.lock().extend(keys);
            match rows.get(KEYS_AT_ONCE - 1) {
                Some((_, last)) => after = MessageId(last.0 - 1),
                None => return Ok(()),
            }
        }
    }
}
