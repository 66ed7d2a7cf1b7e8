//! What a running engine reports about itself and its channels.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

named_enum! {
    #[derive(Default)]
    SourceState {
        Up,
        /// An operator has paused the channel.
        Paused,
        /// The channel's file says `enabled: false`.
        Disabled,
        /// No engine runs the channel.
        #[default]
        Stopped,
        /// The channel's file is gone, but not all of its messages.
        Removed,
        /// It should take messages, and cannot.
        Down,
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChannelReport {
    pub source: SourceState,
    /// The destinations of the version that runs, in its order.
    pub destinations: Vec<String>,
    /// The look-ups that its scripts may ask.
    #[serde(default)]
    pub lookups: Vec<String>,
    /// What is wrong with the source.
    pub problem: Option<String>,
    /// Why the channel's files, as they are on disk, do not run.
    pub config_error: Option<String>,
    /// No version of it has loaded, so only the store knows of its destinations.
    #[serde(default)]
    pub is_broken: bool,
}

/// A look-up for which a channel's messages wait.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LookupOutage {
    pub channel: String,
    pub lookup: String,
    pub since: Timestamp,
    /// Names the look-up, and says what is wrong and what to do.
    pub cause: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct NodeReport {
    pub name: String,
    pub channels: BTreeMap<String, ChannelReport>,
    /// What needs an operator and belongs to no one channel, by its subject.
    pub warnings: BTreeMap<String, String>,
    /// What keeps the engine from doing its work, by its subject.
    #[serde(default)]
    pub errors: BTreeMap<String, String>,
    #[serde(default)]
    pub outages: Vec<LookupOutage>,
    /// Why it cannot write to its database.
    #[serde(default)]
    pub store_error: Option<String>,
    /// The channels of which another node has brought a later version.
    pub outdated: BTreeSet<String>,
    /// The machine and path of its key file, if it has one.
    #[serde(default)]
    pub key_file: Option<String>,
    /// The work that it holds. The store fills this in.
    #[serde(skip)]
    pub leases: Vec<String>,
}

impl NodeReport {
    pub fn has_failed(&self) -> bool {
        self.store_error.is_some() || !self.errors.is_empty()
    }

    /// Whether senders should be sent here. A broken channel does not count while another is up:
    /// every node has the same files, so a load balancer would cut off all the feeds.
    pub fn is_fit_for_traffic(&self) -> bool {
        let any_is_up = (self.channels.values()).any(|it| it.source == SourceState::Up);
        let mut down = (self.channels.values()).filter(|it| it.source == SourceState::Down);
        !self.has_failed() && down.all(|channel| channel.is_broken && any_is_up)
    }
}

/// Takes the place of a panic in an error. The panic's own text may quote a message.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("a fault in Pathways itself; the log says where")]
pub struct Panicked;
