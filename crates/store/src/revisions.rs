//! The revisions that each channel has run, and which of them processed each message.
//!
//! A message has one revision, until a later one makes only some of its outputs again. It then has
//! both, so that whoever looks for what the earlier one made still finds it.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;

use crate::Transaction;
use crate::sql::{Columns, FromRow, FromValue, Json, Value, params, row};
use pathways_model::{ConfigRevision, MessageId, PlainDigest, RevisionDigests};

/// The revisions of one message, the latest first.
#[derive(Clone, Debug, Default)]
pub struct MessageRevisions(pub Vec<ConfigRevision>);

impl FromValue for MessageRevisions {
    fn from_value(value: Value<'static>) -> Result<Self> {
        let text = Option::<String>::from_value(value)?.unwrap_or_default();
        let names = text.split_whitespace().map(str::to_owned);
        Ok(Self(names.map(ConfigRevision).collect()))
    }
}

/// How much of a message a revision has processed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Some destinations keep what an earlier revision made.
    Part,
}

pub struct StoredRevision {
    pub channel: String,
    pub revision: ConfigRevision,
    pub first_run_at: Timestamp,
    /// When an engine last loaded it. None has, if only a command has run it.
    pub loaded_at: Option<Timestamp>,
    /// A keyed hash of each file.
    pub parts: BTreeMap<String, String>,
}

impl FromRow for StoredRevision {
    fn from_columns(columns: &mut Columns) -> Result<Self> {
        Ok(Self {
            channel: columns.take()?,
            revision: ConfigRevision(columns.take()?),
            first_run_at: columns.take()?,
            loaded_at: columns.take()?,
            parts: columns.take::<Json<_>>()?.0,
        })
    }
}

row! {
    /// The stored messages that have the same revisions.
    pub struct RevisionUse {
        pub revisions: MessageRevisions,
        pub messages: u64,
    }
}

/// What a message's `revisions` are `LIKE`, if this is one of them.
pub(crate) fn pattern(revision: &ConfigRevision) -> String {
    format!("%{revision}%")
}

impl Transaction<'_> {
    pub fn revision_of(&self, digest: &PlainDigest) -> ConfigRevision {
        ConfigRevision(hex::encode::<[u8; 6]>(self.hash("revision", &[&digest.0])))
    }

    /// Adds a revision to its channel's list, unless it is there.
    pub fn note_revision(&mut self, channel: &str, digests: &RevisionDigests) -> Result<()> {
        let keyed = |(name, digest)| (name, self.revision_of(digest));
        let parts = BTreeMap::from_iter(digests.parts.iter().map(keyed));
        let revision = self.revision_of(&digests.whole);
        self.execute(
            "INSERT INTO revisions (channel, revision, first_run_at, parts) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING",
            params![channel, revision.0, self.now(), Json(parts)],
        )
    }

    /// As [`note_revision`](Self::note_revision), for one that an engine has begun to run.
    pub fn note_loaded_revision(&mut self, channel: &str, digests: &RevisionDigests) -> Result<()> {
        self.note_revision(channel, digests)?;
        self.execute(
            "UPDATE revisions SET loaded_at = $3 WHERE channel = $1 AND revision = $2",
            params![channel, self.revision_of(&digests.whole).0, self.now()],
        )
    }

    /// Records that a revision has processed a locked message.
    pub fn set_revision(
        &mut self,
        id: MessageId,
        digest: &PlainDigest,
        extent: Extent,
    ) -> Result<()> {
        let latest = self.revision_of(digest);
        let before = self.revisions_of_message(id)?;
        let kept = (before.iter()).filter(|it| extent == Extent::Part && **it != latest);
        let names = Vec::from_iter([&latest].into_iter().chain(kept).cloned());
        if names == before {
            return Ok(());
        }
        let text = Vec::from_iter(names.into_iter().map(|name| name.0)).join(" ");
        let update = "UPDATE messages SET revisions = $2 WHERE id = $1";
        self.execute(update, params![id, text])
    }

    /// The latest first. There are none before its transform has run.
    pub fn revisions_of_message(&mut self, id: MessageId) -> Result<Vec<ConfigRevision>> {
        let select = "SELECT revisions FROM messages WHERE id = $1";
        let found: Option<MessageRevisions> = self.query_one(select, params![id])?;
        Ok(found.unwrap_or_default().0)
    }

    /// Those of every channel, the oldest first.
    pub fn revisions(&mut self) -> Result<Vec<StoredRevision>> {
        self.query(
            "SELECT channel, revision, first_run_at, loaded_at, parts FROM revisions
             ORDER BY first_run_at, revision",
            params![],
        )
    }

    /// It reads the row of each of the channel's messages, since no count is kept as they arrive.
    pub fn revision_uses(&mut self, channel: &str) -> Result<Vec<RevisionUse>> {
        const IDS_AT_ONCE: i64 = 50_000;
        let range = "SELECT (SELECT MIN(id) FROM messages), (SELECT MAX(id) FROM messages)";
        let range: Option<(Option<i64>, Option<i64>)> = self.query_one(range, params![])?;
        let Some((Some(first), Some(last))) = range else {
            return Ok(Vec::new());
        };
        // SQLite sorts all that it groups in memory. `|| ''` keeps it off the index of states.
        let mut uses = Vec::new();
        for start in (first..=last).step_by(IDS_AT_ONCE as usize) {
            uses.extend(self.query::<RevisionUse>(
                "SELECT revisions, COUNT(*) FROM messages
                 WHERE id >= $2 AND id < $3 AND channel || '' = $1 GROUP BY revisions",
                params![channel, start, start + IDS_AT_ONCE],
            )?);
        }
        Ok(uses)
    }
}
