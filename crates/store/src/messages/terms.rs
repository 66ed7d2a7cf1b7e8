//! The search index: keyed hashes of the values at a channel's `index` paths.
//!
//! A message's own row lists its terms. Hashes are random, so each would cost the commit before an
//! acknowledgement a page. On SQLite they therefore enter the index for many messages at once, and
//! a search reads the lists of the few that have come since.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::Transaction;
use crate::sql::{Packed, Sql, params, select, update};
use pathways_model::{MessageId, Private};

/// A message, with every index name and value that it is to be found by.
pub type Indexed = (MessageId, Private<Vec<(String, String)>>);

/// Messages whose ids differ only in these low bits share a bucket.
const BUCKET_BITS: u32 = 11;

/// The terms of all messages up to this one are in the index.
const INDEXED_THROUGH: &str = "terms indexed through";
/// The terms of so many messages wait, and no more than so many of each.
const WAITING_MESSAGES: i64 = 128;
const WAITING_TERMS: usize = 32;

pub(crate) fn bucket_of(id: MessageId) -> i64 {
    id.0 >> BUCKET_BITS
}

/// Each message with each of its terms, in the order of the index.
fn pairs(messages: &[(MessageId, Vec<i64>)]) -> Vec<(MessageId, i64)> {
    let mut pairs = Vec::new();
    for (id, terms) in messages {
        pairs.extend(terms.iter().map(|term| (*id, *term)));
    }
    pairs.sort_unstable_by_key(|&(id, term)| (bucket_of(id), term, id));
    pairs
}

impl Transaction<'_> {
    /// Hashes index names with their values, each once.
    pub(crate) fn hash_terms(&self, terms: &[(String, String)]) -> Vec<i64> {
        let hash = |(name, value): &(String, String)| {
            self.hash_to_integer("term", &[name.as_bytes(), value.as_bytes()])
        };
        let mut hashes = Vec::from_iter(terms.iter().map(hash));
        hashes.sort_unstable();
        hashes.dedup();
        hashes
    }

    /// Sees to the terms of messages that were just stored, in order of id.
    pub(super) fn index_new_terms(&mut self, messages: &[(MessageId, Vec<i64>)]) -> Result<()> {
        let through = self.terms_indexed_through()?;
        // A large message is committed after those that took later ids.
        let (passed, waiting) = messages.split_at(messages.partition_point(|it| it.0 <= through));
        self.insert_terms(&pairs(passed))?;
        let is_due = |(id, terms): &(MessageId, Vec<i64>)| {
            id.0 - through.0 >= WAITING_MESSAGES || terms.len() > WAITING_TERMS
        };
        match waiting.iter().any(is_due) {
            true => self.index_latest_terms(),
            false => Ok(()),
        }
    }

    pub(crate) fn index_latest_terms(&mut self) -> Result<()> {
        let waiting = self.waiting_terms()?;
        let Some((last, _)) = waiting.last() else {
            return Ok(());
        };
        self.insert_terms(&pairs(&waiting))?;
        self.set_fact(INDEXED_THROUGH, last.0)
    }

    /// The messages that have all of these terms and are not in the index yet, newest first.
    pub(super) fn waiting_with_terms(&mut self, wanted: &[i64]) -> Result<Vec<MessageId>> {
        let mut waiting = self.waiting_terms()?;
        waiting.retain(|(_, terms)| wanted.iter().all(|term| terms.contains(term)));
        Ok(waiting.into_iter().rev().map(|(id, _)| id).collect())
    }

    fn waiting_terms(&mut self) -> Result<Vec<(MessageId, Vec<i64>)>> {
        let through = self.terms_indexed_through()?;
        let rows: Vec<(MessageId, Option<Packed>)> = self.query(
            "SELECT id, terms FROM messages WHERE id > $1 ORDER BY id",
            params![through],
        )?;
        let unpack = |(id, terms): (_, Option<Packed>)| (id, terms.unwrap_or_default().0);
        Ok(rows.into_iter().map(unpack).collect())
    }

    /// On PostgreSQL ids commit in no order, so no term waits.
    fn terms_indexed_through(&mut self) -> Result<MessageId> {
        match self.database.dialect().is_shared {
            true => Ok(MessageId(i64::MAX)),
            false => self.fact(INDEXED_THROUGH).map(MessageId),
        }
    }

    fn insert_terms(&mut self, terms: &[(MessageId, i64)]) -> Result<()> {
        self.execute_each(
            Sql::insert("search_terms (bucket, term, message_id)"),
            (terms.iter()).map(|&(id, term)| params![bucket_of(id), term, id]),
        )
    }

    pub(super) fn delete_terms(&mut self, terms: &[(MessageId, i64)]) -> Result<()> {
        self.execute_each(
            "DELETE FROM search_terms WHERE bucket = $1 AND term = $2 AND message_id = $3",
            (terms.iter()).map(|&(id, term)| params![bucket_of(id), term, id]),
        )
    }

    /// Returns how many messages that changed. One that was erased meanwhile gets no terms.
    pub fn replace_terms(&mut self, messages: &[Indexed]) -> Result<u64> {
        self.change_terms(messages, |_, given| given)
    }

    /// As [`replace_terms`](Self::replace_terms), and the messages keep the terms that they have.
    pub fn add_terms(&mut self, messages: &[Indexed]) -> Result<u64> {
        self.change_terms(messages, |old, given| &given | old)
    }

    fn change_terms(
        &mut self,
        messages: &[Indexed],
        combine: impl Fn(&BTreeSet<i64>, BTreeSet<i64>) -> BTreeSet<i64>,
    ) -> Result<u64> {
        self.index_latest_terms()?;
        self.lock_messages(messages.iter().map(|(id, _)| *id))?;
        let stored: Vec<Vec<Option<Packed>>> = self.query_each(
            select!(
                [id],
                "SELECT terms FROM messages WHERE id = {id} AND compacted = 0"
            ),
            messages.iter().map(|(id, _)| params![*id]),
        )?;
        let (mut removed, mut added, mut lists) = (Vec::new(), Vec::new(), Vec::new());
        for ((id, terms), mut row) in messages.iter().zip(stored) {
            let Some(old) = row.pop() else { continue };
            let old = BTreeSet::from_iter(old.unwrap_or_default().0);
            let new = combine(&old, BTreeSet::from_iter(self.hash_terms(terms)));
            if old != new {
                removed.extend(old.difference(&new).map(|term| (*id, *term)));
                added.extend(new.difference(&old).map(|term| (*id, *term)));
                lists.push(params![*id, Packed(Vec::from_iter(new))]);
            }
        }
        self.delete_terms(&removed)?;
        self.insert_terms(&added)?;
        let changed = lists.len() as u64;
        self.execute_each(update!("messages", [terms], "terms = {terms}"), lists)?;
        Ok(changed)
    }
}
