//! What a message's scripts asked, were told, wrote, answered and logged.
//!
//! A script has no sockets and no files. All that it learns is in this record, which is why a
//! replay gives the same bytes. [`Known`] and [`Recorder`] hold the rules on what a replay reuses.

mod entry;
mod json;
mod known;
mod recorder;
mod reply;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::fmt;

use serde::{Deserialize, Serialize};

pub use entry::*;
pub use json::Json;
pub use known::Known;
pub use recorder::*;
pub use reply::*;

/// Which of a message's scripts is called. A place counts its inputs, from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Caller {
    #[default]
    Channel,
    Destination {
        name: String,
        place: u32,
    },
    OnReply {
        destination: String,
        place: u32,
    },
}

impl fmt::Display for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, place, script) = match self {
            Self::Channel => return f.write_str("transform"),
            Self::Destination { name, place } => (name, place, "transform"),
            Self::OnReply { destination, place } => (destination, place, "onReply"),
        };
        match place {
            0 => write!(f, "{script} of {name}"),
            _ => write!(f, "{script} of {name}[{}]", u64::from(*place) + 1),
        }
    }
}

/// What happened in one call of a script, in order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallRecord {
    pub caller: Caller,
    /// The writes of a call that failed are listed, and were not applied.
    pub failed: bool,
    pub entries: Vec<Entry>,
}

/// One run of a message's scripts. Calls in which nothing happened are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub calls: Vec<CallRecord>,
}

impl Record {
    pub fn is_empty(&self) -> bool {
        self.calls.is_empty()
    }

    /// About how large it is.
    pub fn bytes(&self) -> usize {
        let entries = self.calls.iter().flat_map(|call| &call.entries);
        entries.map(Entry::bytes).sum()
    }

    pub fn logs(&self) -> impl Iterator<Item = (&Caller, &LogLine)> {
        self.calls.iter().flat_map(|call| {
            call.entries.iter().filter_map(|entry| match entry {
                Entry::Log(line) => Some((&call.caller, line)),
                _ => None,
            })
        })
    }

    /// Whether it made a write that builds on the key's value, and so must never be made again.
    pub fn has_counted(&self) -> bool {
        let mut read = BTreeSet::new();
        self.effective().any(|entry| match entry {
            Entry::Answer {
                question: Question::State(key),
                ..
            } => {
                read.insert(key);
                false
            }
            Entry::Write(write) => write.kind == WriteKind::Increment || read.contains(&write.key),
            _ => false,
        })
    }

    /// What the sender is to be answered. Of several, the last counts.
    pub fn response(&self) -> Option<&Response> {
        self.effective().rev().find_map(|entry| match entry {
            Entry::Response(response) => Some(response),
            _ => None,
        })
    }

    pub fn rejection(&self) -> Option<&Rejection> {
        self.effective().find_map(|entry| match entry {
            Entry::Rejection(rejection) => Some(rejection),
            _ => None,
        })
    }

    fn effective(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        let succeeded = self.calls.iter().filter(|call| !call.failed);
        succeeded.flat_map(|call| &call.entries)
    }
}
