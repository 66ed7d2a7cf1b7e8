//! The messages to replay, and where in its queue each one's new outputs may go.
//!
//! It is kept in temporary files, since there may be millions.

use std::hash::{BuildHasher, Hash, RandomState};

use anyhow::Result;

use pathways_model::MessageId;
use pathways_store::ScratchMap;

/// Where a message's new outputs for one destination may go.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Their predecessors have left the queue.
    Back,
    /// Their predecessors still wait, so they can take those places.
    Own,
    /// As `Own`, and they must, since a later message for the same patient waits behind them.
    OwnForPatient,
}

pub struct Worklist {
    messages: ScratchMap,
    places: ScratchMap,
    hasher: RandomState,
}

impl Worklist {
    pub fn new() -> Result<Self> {
        Ok(Self {
            messages: ScratchMap::new()?,
            places: ScratchMap::new()?,
            hasher: RandomState::new(),
        })
    }

    pub fn add(&self, message: MessageId) -> Result<()> {
        self.messages.insert(message.0, 0)
    }

    /// The next ones, oldest first.
    pub fn after(&self, message: MessageId, limit: usize) -> Result<Vec<MessageId>> {
        let ids = self.messages.keys_after(message.0, limit)?;
        Ok(ids.into_iter().map(MessageId).collect())
    }

    pub fn set_place(&self, message: MessageId, destination: &str, place: Place) -> Result<()> {
        (self.places).insert(self.key((message, destination)), place as i64)
    }

    /// `None` if the message has nothing to mend there.
    pub fn place(&self, message: MessageId, destination: &str) -> Result<Option<Place>> {
        let stored = self.places.get(self.key((message, destination)))?;
        let all = [Place::Back, Place::Own, Place::OwnForPatient];
        Ok(all.into_iter().find(|it| stored == Some(*it as i64)))
    }

    /// A hash under a key that is never stored, so that the files tell nothing of the value.
    pub fn key(&self, value: impl Hash) -> i64 {
        self.hasher.hash_one(value) as i64
    }
}
