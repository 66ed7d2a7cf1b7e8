//! Removing content, for `dropAfterDelivery`, purge and retention alike.
//!
//! Each verb takes locked messages, or deliveries of locked messages, and notes that it erased
//! something: the bytes stay in the files until [`Store::wipe`](crate::Store::wipe) has run.

use anyhow::Result;

use crate::Transaction;
use crate::sql::{Json, Packed, each_id, params, select, update};
use pathways_model::{DeliveryId, DeliveryState, ErrorSummary, MessageId, MessageState};

const ERASURES: &str = "erasures";

impl Transaction<'_> {
    /// Removes messages' content, records, outputs and replies. Their hashes and times remain.
    pub(crate) fn drop_content(&mut self, ids: &[MessageId]) -> Result<()> {
        self.erase_content(ids)?;
        let now = self.now();
        self.execute_each(
            "UPDATE deliveries SET error_detail = NULL
             WHERE message_id = $1 AND error_detail IS NOT NULL",
            each_id(ids),
        )?;
        self.execute_each(
            update!(
                "messages",
                [now],
                "content_dropped_at = {now}, error_detail = NULL"
            ),
            ids.iter().map(|id| params![*id, now]),
        )
    }

    /// Leaves only a tombstone of a message: ids, states, times and reason codes.
    pub fn compact_message(&mut self, id: MessageId) -> Result<()> {
        let own = "SELECT id FROM deliveries WHERE message_id = $1 AND compacted = 0";
        for delivery in self.query(own, params![id])? {
            self.compact_delivery(delivery)?;
        }
        self.drop_content(&[id])?;
        self.erase_terms(&[id])?;
        let error = self.reason_code("SELECT error FROM messages WHERE id = $1", id.0)?;
        self.execute(
            "UPDATE messages SET compacted = 1, terms = NULL, error = $2, version = version + 1
             WHERE id = $1",
            params![id, error],
        )
    }

    /// Leaves only a tombstone of a finished delivery. Its message keeps its content.
    pub fn compact_delivery(&mut self, id: DeliveryId) -> Result<()> {
        for statement in [
            "DELETE FROM outputs WHERE id = $1",
            "DELETE FROM replies WHERE id = $1",
            "DELETE FROM attempts WHERE delivery_id = $1",
            "UPDATE messages SET version = version + 1
             WHERE id = (SELECT message_id FROM deliveries WHERE id = $1)",
        ] {
            self.execute(statement, params![id])?;
        }
        let error = self.reason_code("SELECT error FROM deliveries WHERE id = $1", id.0)?;
        self.execute(
            "UPDATE deliveries SET compacted = 1, error = $2, error_detail = NULL
             WHERE id = $1",
            params![id, error],
        )?;
        self.note_erasure()
    }

    /// Removes every row of these messages. The duplicate keys of those that were taken stay.
    pub fn delete_messages(&mut self, ids: &[MessageId]) -> Result<()> {
        self.conclude_operations()?;
        self.subtract_from_counts(ids)?;
        self.release_keys_of_refused(ids)?;
        self.erase_content(ids)?;
        self.erase_terms(ids)?;
        let batches = self.batches_of_messages(ids)?;
        for statement in [
            "DELETE FROM attempts
             WHERE delivery_id IN (SELECT id FROM deliveries WHERE message_id = $1)",
            "DELETE FROM deliveries WHERE message_id = $1",
            "DELETE FROM messages WHERE id = $1",
        ] {
            self.execute_each(statement, each_id(ids))?;
        }
        self.forget_batches(batches)
    }

    fn erase_content(&mut self, ids: &[MessageId]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        for statement in [
            "DELETE FROM contents WHERE id = $1",
            "DELETE FROM records WHERE id = $1",
            "DELETE FROM outputs WHERE id IN (SELECT id FROM deliveries WHERE message_id = $1)",
            "DELETE FROM replies WHERE id IN (SELECT id FROM deliveries WHERE message_id = $1)",
        ] {
            self.execute_each(statement, each_id(ids))?;
        }
        self.note_erasure()
    }

    /// Takes messages out of the search index and the catalog.
    fn erase_terms(&mut self, ids: &[MessageId]) -> Result<()> {
        let rows: Vec<(MessageId, Packed)> = self.query_all(
            select!(
                [id],
                "SELECT id, terms FROM messages WHERE id = {id} AND terms IS NOT NULL"
            ),
            each_id(ids),
        )?;
        let of_message = |(id, Packed(terms))| terms.into_iter().map(move |term| (id, term));
        self.delete_terms(&Vec::from_iter(rows.into_iter().flat_map(of_message)))?;
        self.execute_each("DELETE FROM catalog WHERE message_id = $1", each_id(ids))
    }

    /// Takes messages and their deliveries out of the counts.
    fn subtract_from_counts(&mut self, ids: &[MessageId]) -> Result<()> {
        let messages: Vec<(String, MessageState)> = self.query_all(
            select!([id], "SELECT channel, state FROM messages WHERE id = {id}"),
            each_id(ids),
        )?;
        for (channel, state) in messages {
            self.count_changes.message(&channel, Some(state), None);
        }
        let deliveries: Vec<(String, String, DeliveryState)> = self.query_all(
            select!(
                [message],
                "SELECT channel, destination, state FROM deliveries WHERE message_id = {message}"
            ),
            each_id(ids),
        )?;
        for (channel, destination, state) in deliveries {
            (self.count_changes).delivery(&channel, &destination, Some(state), None);
        }
        Ok(())
    }

    /// A stored error without its text, which may name an address or a file.
    fn reason_code(&mut self, select: &str, id: i64) -> Result<Option<Json<ErrorSummary>>> {
        let row: Option<Option<ErrorSummary>> = self.query_one(select, params![id])?;
        Ok(row.flatten().map(|error| {
            Json(ErrorSummary {
                location: None,
                hint: None,
                ..error
            })
        }))
    }

    pub(crate) fn note_erasure(&mut self) -> Result<()> {
        // PostgreSQL's files are not ours to wipe, and every writer would queue for this one row.
        if self.database.dialect().is_shared {
            return Ok(());
        }
        self.execute(
            "INSERT INTO facts (name, value) VALUES ($1, 1)
             ON CONFLICT (name) DO UPDATE SET value = facts.value + 1",
            params![ERASURES],
        )
    }

    /// A number that rises whenever any process erases something.
    pub fn erasures(&mut self) -> Result<i64> {
        self.fact(ERASURES)
    }
}
