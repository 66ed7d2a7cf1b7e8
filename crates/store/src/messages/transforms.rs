//! The messages that wait for their transforms, and what those make of them.

use anyhow::Result;
use jiff::Timestamp;

use super::compression::CompressedOutputs;
use crate::Transaction;
use crate::sql::{params, row};
use pathways_model::record::Effects;
use pathways_model::{Fault, MessageId, PlainDigest, Routed, Seed};

row! {
    /// A message that waits for its transform.
    #[derive(Clone, Copy, Debug)]
    pub struct Received {
        pub id: MessageId,
        pub bytes: usize,
        /// How often an engine crashed while transforming it.
        pub deaths: u32,
        /// Only such a message can have been transformed before.
        pub was_changed: bool,
    }
}

/// What the transforms made of a received message.
#[derive(Clone, Debug)]
pub struct Transformed {
    pub id: MessageId,
    pub seed: Seed,
    pub result: Result<Routed, Fault>,
    pub compressed: CompressedOutputs,
    /// The destination whose reply a sender waits for, and until when.
    pub awaited: Option<(String, Timestamp)>,
    pub effects: Effects,
    /// Whether its recorded answers were set aside.
    pub fresh: bool,
    /// Of the revision that transformed it.
    pub revision: PlainDigest,
}

impl Transformed {
    /// The size of its outputs and its record.
    pub fn bytes(&self) -> usize {
        self.result.as_ref().map_or(0, Routed::bytes) + self.effects.record.bytes()
    }

    pub fn has_effects(&self) -> bool {
        self.effects != Effects::default()
    }
}

impl Transaction<'_> {
    /// A channel's oldest received messages. One whose sender waits is not among them.
    pub fn received(&mut self, channel: &str, limit: usize) -> Result<Vec<Received>> {
        self.query(
            "SELECT id, bytes, deaths, version > 0 FROM messages
             WHERE channel = $1 AND state = 'received' AND awaited_until IS NULL
             ORDER BY id LIMIT $2",
            params![channel, limit],
        )
    }

    /// How often an engine crashed in one of the message's scripts.
    pub fn deaths(&mut self, id: MessageId) -> Result<u32> {
        let deaths = self.query_one("SELECT deaths FROM messages WHERE id = $1", params![id])?;
        Ok(deaths.unwrap_or(0))
    }

    pub fn count_death_in_transform(&mut self, id: MessageId) -> Result<()> {
        let note = "UPDATE messages SET deaths = deaths + 1 WHERE id = $1";
        self.execute(note, params![id])
    }
}
