//! Finding and removing what has outlived its retention.

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use crate::Transaction;
use crate::batch::{BATCH_ROWS, batch_length};
use crate::sql::{each_id, params, row, select};
use pathways_model::{MessageId, MessageState, Span, StoragePolicy};

/// The only states that retention takes. A message in one of them has no waiting delivery.
pub const FINISHED_STATES: [MessageState; 5] = [
    MessageState::Delivered,
    MessageState::Filtered,
    MessageState::Rejected,
    MessageState::DryRun,
    MessageState::Cleared,
];

/// Which of a channel's finished messages have expired.
#[derive(Clone, Copy, Debug)]
pub struct Expiry {
    pub finished_by: Timestamp,
    pub spares_catalog: bool,
}

/// One batch of a walk through a channel's messages in one state.
#[derive(Debug)]
pub struct RetentionBatch {
    pub expired: Vec<MessageId>,
    /// The size of the expired messages, as they were received.
    pub bytes: u64,
    /// How many it passed that stay for now.
    pub passed: u32,
    /// How many of those stay only for the catalog.
    pub in_catalog: u64,
    /// Where the walk goes on. It is where it began if only younger messages follow.
    pub reached: MessageId,
}

row! {
    struct Aged {
        id: MessageId,
        state: MessageState,
        received_at: Timestamp,
        changed_at: Timestamp,
        bytes: usize,
        in_catalog: bool,
        has_waiting: bool,
    }
}

const AGED: &str = "SELECT id, state, received_at, changed_at, bytes,
        (SELECT COUNT(*) FROM catalog WHERE message_id = messages.id),
        (SELECT COUNT(*) FROM deliveries WHERE message_id = messages.id AND finished_at IS NULL)
    FROM messages";

impl Aged {
    fn is_old(&self, expiry: Expiry) -> bool {
        let is_finished = FINISHED_STATES.contains(&self.state) && !self.has_waiting;
        is_finished && self.changed_at <= expiry.finished_by
    }

    fn has_expired(&self, expiry: Expiry) -> bool {
        self.is_old(expiry) && !(self.in_catalog && expiry.spares_catalog)
    }
}

impl Transaction<'_> {
    pub fn sweep(
        &mut self,
        channel: &str,
        state: MessageState,
        after: MessageId,
        expiry: Expiry,
    ) -> Result<RetentionBatch> {
        let mut rows: Vec<Aged> = self.query(
            &format!("{AGED} WHERE channel = $1 AND state = $2 AND id > $3 ORDER BY id LIMIT $4"),
            params![channel, state, after, BATCH_ROWS],
        )?;
        // Ids rise with time, so the first young message ends the walk. One that a wrong clock
        // dated in the future must not.
        let latest = self.now() + jiff::SignedDuration::from_mins(1);
        let is_young =
            |row: &Aged| expiry.finished_by < row.received_at && row.received_at < latest;
        let old_enough = rows.iter().take_while(|row| !is_young(row));
        let work = old_enough.map(|row| row.bytes * usize::from(row.has_expired(expiry)));
        rows.truncate(batch_length(work));

        let reached = rows.last().map_or(after, |row| row.id);
        let (expired, passed): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|row| row.has_expired(expiry));
        Ok(RetentionBatch {
            bytes: expired.iter().map(|row| row.bytes as u64).sum(),
            expired: expired.iter().map(|row| row.id).collect(),
            passed: passed.len() as u32,
            in_catalog: passed.iter().filter(|row| row.is_old(expiry)).count() as u64,
            reached,
        })
    }

    /// Deletes those that have not been replayed since they were found. Returns their sizes.
    pub fn delete_expired(&mut self, found: &[MessageId], expiry: Expiry) -> Result<Vec<u64>> {
        self.lock_messages(found.iter().copied())?;
        let rows: Vec<Aged> =
            self.query_all(select!([id], "{AGED} WHERE id = {id}"), each_id(found))?;
        let (ids, sizes): (Vec<_>, Vec<_>) = rows
            .iter()
            .filter(|row| row.has_expired(expiry))
            .map(|row| (row.id, row.bytes as u64))
            .unzip();
        self.delete_messages(&ids)?;
        Ok(sizes)
    }

    /// The project's policy, lengthened to what was last noted of a channel.
    pub fn noted_policy(&mut self, channel: &str, project: StoragePolicy) -> Result<StoragePolicy> {
        let mut noted = |name| -> Result<Span> {
            let millis = self.fact(&format!("{name} of {channel}"))?;
            Ok(Span(Duration::from_millis(millis.try_into()?)))
        };
        Ok(StoragePolicy {
            retention: project.retention.max(noted("retention")?),
            failure_retention: (project.failure_retention).max(noted("failure retention")?),
            ..project
        })
    }

    /// Notes where a channel keeps its messages for longer than the project does.
    pub fn note_policy(
        &mut self,
        channel: &str,
        own: StoragePolicy,
        project: StoragePolicy,
    ) -> Result<()> {
        let mut note = |name, own: Span, usual: Span| {
            let millis = if own > usual { own.0.as_millis() } else { 0 };
            self.set_fact(&format!("{name} of {channel}"), millis.try_into()?)
        };
        note("retention", own.retention, project.retention)?;
        let (own, usual) = (own.failure_retention, project.failure_retention);
        note("failure retention", own, usual)
    }

    /// The next batch of jobs that had finished by a time.
    pub fn old_jobs(&mut self, finished_by: Timestamp, after: i64) -> Result<Vec<i64>> {
        self.query(
            "SELECT id FROM jobs WHERE finished_at <= $1 AND id > $2 ORDER BY id LIMIT $3",
            params![finished_by, after, BATCH_ROWS],
        )
    }

    pub fn delete_jobs(&mut self, ids: &[i64]) -> Result<usize> {
        let removed = self.changed_by_each("DELETE FROM jobs WHERE id = $1", each_id(ids))?;
        Ok(removed.into_iter().sum())
    }
}
