//! A message that has arrived and is yet to be stored.

use std::time::Duration;

use jiff::Timestamp;

use super::index_coverage::IndexedPath;
use pathways_model::{
    DuplicateAction, Fault, Keep, Message, MessageId, Meta, Origin, Payload, Private, Seed,
};

/// A message to store, with what its channel has read from it.
#[derive(Clone, Debug)]
pub struct NewMessage {
    pub channel: String,
    pub payload: Payload,
    pub origin: Private<Origin>,
    pub meta: Private<Meta>,
    pub seed: Seed,
    /// SHA-256 of the bytes.
    pub digest: Private<[u8; 32]>,
    pub refusal: Option<Fault>,
    pub identity: Option<Identity>,
    /// Index names with their values.
    pub terms: Private<Vec<(String, String)>>,
    /// The paths at which its terms and its catalog key were looked for.
    pub indexed_paths: Vec<IndexedPath>,
    pub catalog_key: Option<Private<String>>,
    /// How long a sender waits for the reply. The channel's transform stage then leaves it alone.
    pub awaited_for: Option<Duration>,
}

impl NewMessage {
    pub fn bytes(&self) -> usize {
        self.payload.content.len()
    }

    pub fn into_message(self, id: MessageId, received_at: Timestamp) -> Message {
        self.to_message(id, received_at)
    }

    pub(crate) fn to_message(&self, id: MessageId, received_at: Timestamp) -> Message {
        Message {
            id,
            received_at,
            seed: self.seed.clone(),
            payload: self.payload.clone(),
            origin: self.origin.clone(),
            meta: self.meta.clone(),
        }
    }
}

/// What makes a message a repeat of another.
#[derive(Clone, Debug)]
pub struct Identity {
    pub key: Private<[u8; 32]>,
    /// A digest of the content, leaving out what a sender changes when it sends again.
    pub content: Private<[u8; 32]>,
    pub action: DuplicateAction,
    pub keep: Keep,
}
