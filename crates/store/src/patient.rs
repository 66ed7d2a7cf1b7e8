//! All that is kept of a message, for a search for one patient, and what else their erasure needs.

use anyhow::Result;

use crate::batch::{BATCH_ROWS, batch_length};
use crate::messages::{Locked, StoredReply};
use crate::records::RecordedRun;
use crate::sql::{each_id, params, row, select};
use crate::vault::Sealed;
use crate::{Store, Transaction};
use pathways_model::{DeliveryId, ErrorSummary, Message, MessageId, Output, Payload, Private};

/// Everything about one message that could name a patient.
pub struct Holdings {
    pub id: MessageId,
    pub channel: String,
    /// Its content was dropped, and only its search terms are left.
    pub is_dropped: bool,
    /// Some of it cannot be opened.
    pub is_damaged: bool,
    /// Its source stored only its beginning.
    pub is_partial: bool,
    pub message: Option<Message>,
    /// Those of replaced deliveries too, and the inputs of transforms that have yet to run.
    pub outputs: Vec<Output>,
    pub replies: Vec<Payload>,
    pub runs: Vec<RecordedRun>,
    /// The texts of its errors, the headers of its replies, and the replies to its batches, which may
    /// speak of any message in those.
    pub notes: Vec<Private<String>>,
}

impl Holdings {
    fn add_reply(&mut self, reply: StoredReply, is_batched: bool) {
        let as_note = |body: Payload| Private(String::from_utf8_lossy(&body.content).into_owned());
        match is_batched {
            true => self.notes.extend(reply.body.map(as_note)),
            false => self.replies.extend(reply.body),
        }
        self.notes
            .extend(reply.headers.0.into_values().map(Private));
    }
}

row! {
    struct MessageRow {
        id: MessageId,
        channel: String,
        is_dropped: bool,
        has_error: bool,
        error: Option<ErrorSummary>,
        bytes: usize,
    }
}

row! {
    struct DeliveryRow {
        id: DeliveryId,
        has_output: bool,
        has_reply: bool,
        has_error: bool,
        is_batched: bool,
    }
}

impl Store {
    /// A keyed hash that stays the same for as long as the store does, and tells nothing without its key.
    pub fn pseudonym_hash(&self) -> impl Fn(&str, &str) -> [u8; 32] + Send + use<> {
        let hasher = self.0.vault.hasher.clone();
        move |purpose, value| hasher.hash("pseudonym", &[purpose.as_bytes(), value.as_bytes()])
    }
}

impl Transaction<'_> {
    /// The next batch of messages, oldest first. It leaves out those of which only a tombstone is left.
    pub fn holdings_after(&mut self, after: MessageId) -> Result<Vec<Holdings>> {
        let mut rows: Vec<MessageRow> = self.query(
            "SELECT id, channel, content_dropped_at IS NOT NULL, error_detail IS NOT NULL, error, bytes
             FROM messages WHERE id > $1 AND compacted = 0 ORDER BY id LIMIT $2",
            params![after, BATCH_ROWS],
        )?;
        rows.truncate(batch_length(rows.iter().map(|row| row.bytes)));
        let ids = Vec::from_iter(rows.iter().map(|row| row.id));
        let opened = self
            .load_messages(&ids)?
            .into_iter()
            .zip(self.load_runs_of(&ids)?);
        let mut all = Vec::new();
        for (row, (message, runs)) in rows.into_iter().zip(opened) {
            let error = row.has_error.then(|| self.message_error_text(row.id));
            all.push(Holdings {
                id: row.id,
                channel: row.channel,
                is_dropped: row.is_dropped,
                is_damaged: message.is_err() && !row.is_dropped || runs.is_err(),
                is_partial: row.error.is_some_and(|error| error.is_cut_short()),
                message: message.ok(),
                outputs: Vec::new(),
                replies: Vec::new(),
                runs: runs.unwrap_or_default(),
                notes: Vec::from_iter(error.transpose()?.flatten()),
            });
        }
        self.add_deliveries_to(&mut all, &ids)?;
        Ok(all)
    }

    fn add_deliveries_to(&mut self, all: &mut [Holdings], ids: &[MessageId]) -> Result<()> {
        let rows: Vec<Vec<DeliveryRow>> = self.query_each(
            select!(
                [message],
                "SELECT id, (SELECT COUNT(*) FROM outputs WHERE outputs.id = deliveries.id),
                     (SELECT COUNT(*) FROM replies WHERE replies.id = deliveries.id),
                     error_detail IS NOT NULL, batch_id IS NOT NULL
                 FROM deliveries WHERE message_id = {message} ORDER BY id"
            ),
            each_id(ids),
        )?;
        let having = |has: fn(&DeliveryRow) -> bool| {
            Vec::from_iter(
                rows.iter()
                    .flatten()
                    .filter(|row| has(row))
                    .map(|row| row.id),
            )
        };
        let mut outputs = self
            .load_outputs_or_inputs(&having(|row| row.has_output))?
            .into_iter();
        let mut replies = self.load_replies(&having(|row| row.has_reply))?.into_iter();
        for (holdings, deliveries) in all.iter_mut().zip(&rows) {
            for row in deliveries {
                let output = row.has_output.then(|| outputs.next()).flatten();
                let reply = row.has_reply.then(|| replies.next()).flatten();
                holdings.is_damaged |=
                    matches!(output, Some(Err(_))) || matches!(reply, Some(Err(_)));
                holdings.outputs.extend(output.and_then(Result::ok));
                if let Some(Ok(reply)) = reply {
                    holdings.add_reply(reply, row.is_batched);
                }
                if row.has_error {
                    holdings.notes.extend(self.delivery_error_text(row.id)?);
                }
            }
        }
        Ok(())
    }

    /// Leaves a tombstone of a finished message, without even the hash of its content.
    pub fn erase_message(&mut self, message: &Locked) -> Result<()> {
        self.compact_message(message.id)?;
        self.execute(
            "UPDATE messages SET digest = NULL WHERE id = $1",
            params![message.id],
        )
    }

    /// How many rows still hold content, a search term or a hash of these messages.
    pub fn remains_of(&mut self, ids: &[MessageId]) -> Result<u64> {
        let counts: Vec<u64> = self.query_all(
            select!(
                [id],
                "SELECT (SELECT COUNT(*) FROM contents WHERE id = m.id)
                     + (SELECT COUNT(*) FROM records WHERE id = m.id)
                     + (SELECT COUNT(*) FROM catalog WHERE message_id = m.id)
                     + (SELECT COUNT(*) FROM deliveries d WHERE message_id = m.id
                         AND (d.error_detail IS NOT NULL
                             OR EXISTS (SELECT 1 FROM outputs WHERE id = d.id)
                             OR EXISTS (SELECT 1 FROM replies WHERE id = d.id)))
                     + CASE WHEN COALESCE(terms, digest, error_detail) IS NULL THEN 0 ELSE 1 END
                 FROM messages m WHERE m.id = {id}"
            ),
            each_id(ids),
        )?;
        Ok(counts.into_iter().sum())
    }

    /// The next batch of audit entries that have a reason, each with that. A damaged one is empty.
    pub fn audit_reasons_after(&mut self, after: i64) -> Result<Vec<(i64, Private<String>)>> {
        let rows: Vec<(i64, Vec<u8>)> = self.query(
            "SELECT id, reason FROM audit WHERE id > $1 AND reason IS NOT NULL ORDER BY id LIMIT $2",
            params![after, BATCH_ROWS],
        )?;
        let open = |(id, envelope)| {
            let reason = self
                .open(Sealed::AuditReason, id, envelope)?
                .unwrap_or_default();
            Ok((id, Private(String::from_utf8_lossy(&reason).into_owned())))
        };
        rows.into_iter().map(open).collect()
    }

    /// Ends the unfinished jobs whose sealed scope `is_about` the patient, and says how many.
    pub fn end_jobs_about(&mut self, is_about: impl Fn(&str) -> bool) -> Result<u64> {
        let select = "SELECT id, sealed FROM jobs WHERE finished_at IS NULL AND sealed IS NOT NULL";
        let mut ended = 0;
        for (id, sealed) in self.query::<(i64, Vec<u8>)>(select, params![])? {
            let scope = self.open(Sealed::Job, id, sealed)?.unwrap_or_default();
            if is_about(&String::from_utf8_lossy(&scope)) {
                let end = "UPDATE jobs SET finished_at = $2, sealed = NULL WHERE id = $1";
                self.execute(end, params![id, self.now()])?;
                self.note_erasure()?;
                ended += 1;
            }
        }
        Ok(ended)
    }
}
