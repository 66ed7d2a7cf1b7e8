//! The ids of messages, deliveries and events, and the name of a queue.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

macro_rules! integer_id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(Serialize, Deserialize, ToSchema)]
        pub struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl FromStr for $name {
            type Err = ParseIntError;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                text.parse().map(Self)
            }
        }
    };
}

integer_id! {
    /// Names a stored message. Never reused.
    MessageId
}

integer_id! {
    /// Names one output's way to one destination. Never reused, and it orders the queue.
    DeliveryId
}

integer_id! {
    /// Names one file or request of several outputs. Never reused.
    BatchId
}

/// Names an output to its receiver, and stays the same over retries and replays.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
pub struct EventId(pub String);

impl fmt::Display for EventId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A destination's queue, written `CHANNEL/NAME`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct QueueName {
    pub channel: String,
    pub destination: String,
}

impl QueueName {
    pub fn new(channel: &str, destination: &str) -> Self {
        Self {
            channel: channel.to_owned(),
            destination: destination.to_owned(),
        }
    }

    /// The name of the lease under which a node sends it.
    pub fn lease(&self) -> String {
        format!("queue/{self}")
    }
}

impl fmt::Display for QueueName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.channel, self.destination)
    }
}

impl FromStr for QueueName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (channel, destination) = text
            .split_once('/')
            .ok_or("name a destination as CHANNEL/NAME, such as adt-to-lab/lab")?;
        Ok(Self::new(channel, destination))
    }
}
