//! The messages that long work left as they were, counted by reason. Its size is bounded.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::obstacle::Obstacle;
use pathways_model::MessageId;

const MAX_NAMED: usize = 10;

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct LeftOut {
    /// The reason as a fixed word.
    pub code: String,
    /// Why the first of them was left out.
    pub reason: String,
    pub count: u64,
    /// The first few.
    pub messages: Vec<MessageId>,
}

impl LeftOut {
    pub fn is_missing(&self) -> bool {
        self.code == Obstacle::Missing.code()
    }

    pub fn add(all: &mut Vec<Self>, message: MessageId, why: &Obstacle) {
        let Some(alike) = all.iter_mut().find(|it| it.code == why.code()) else {
            return all.push(Self {
                code: why.code().to_owned(),
                reason: why.to_string(),
                count: 1,
                messages: vec![message],
            });
        };
        alike.count += 1;
        if alike.messages.len() < MAX_NAMED {
            alike.messages.push(message);
        }
    }
}

impl fmt::Display for LeftOut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ids = Vec::from_iter(self.messages.iter().map(MessageId::to_string)).join(", ");
        let reason = &self.reason;
        match self.count - self.messages.len() as u64 {
            0 if self.count == 1 => write!(f, "message {ids}: {reason}"),
            0 => write!(f, "messages {ids}: {reason}"),
            more => write!(f, "messages {ids} and {more} more: {reason}"),
        }
    }
}
