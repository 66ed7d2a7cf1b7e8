//! The things that a record lists. Their serialized form is stored.

use serde::{Deserialize, Serialize};

use super::json::Json;
use super::reply::{Rejection, Response};
use crate::{EventId, Private, Span};

/// What an entry costs beyond its texts.
const ENTRY_BYTES: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Entry {
    Answer {
        question: Question,
        /// `None` if there is no such row or key.
        #[serde(default, deserialize_with = "Json::present")]
        #[serde(skip_serializing_if = "Option::is_none")]
        answer: Option<Json>,
    },
    Write(StateWrite),
    /// A write that an earlier run of the message committed. It was not applied again.
    RepeatedWrite(StateWrite),
    Log(LogLine),
    Response(Response),
    Rejection(Rejection),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Question {
    Lookup(Lookup),
    Table {
        name: String,
        key: Private<String>,
    },
    State(StateKey),
    /// What a destination that is named in `after` replied.
    Reply {
        destination: String,
        /// The events that it was sent.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        events: Vec<EventId>,
    },
}

/// A question to another system.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Lookup {
    pub name: String,
    /// An object, with its keys sorted.
    pub arguments: Json,
}

named_enum! {
    /// Whose state it is: one channel's, or the whole project's.
    Scope {
        Channel,
        Shared,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StateKey {
    pub scope: Scope,
    pub key: Private<String>,
}

named_enum! {
    WriteKind {
        Set,
        Delete,
        Increment,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StateWrite {
    pub key: StateKey,
    pub kind: WriteKind,
    /// The key's new value, whatever the kind. `None` deletes it.
    #[serde(default, deserialize_with = "Json::present")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Json>,
    /// For how long after the commit. `None` is for ever.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub keep: Option<Span>,
}

named_enum! {
    LogLevel {
        Debug,
        Info,
        Warn,
        Error,
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogLine {
    pub level: LogLevel,
    pub text: Private<String>,
}

impl Entry {
    /// About how much of a record it takes.
    pub fn bytes(&self) -> usize {
        let length = |value: &Option<Json>| value.as_ref().map_or(0, |it| it.text().len());
        let texts = match self {
            Self::Answer { question, answer } => question.bytes() + length(answer),
            Self::Write(write) | Self::RepeatedWrite(write) => {
                write.key.key.len() + length(&write.value)
            }
            Self::Log(line) => line.text.len(),
            Self::Response(response) => {
                let headers = response.headers.iter();
                let headers: usize = headers.map(|(name, value)| name.len() + value.len()).sum();
                headers + response.body.content.len()
            }
            Self::Rejection(rejection) => rejection.reason.len(),
        };
        ENTRY_BYTES + texts
    }
}

impl Question {
    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Lookup(lookup) => lookup.name.len() + lookup.arguments.text().len(),
            Self::Table { name, key } => name.len() + key.len(),
            Self::State(state) => state.key.len(),
            Self::Reply { destination, .. } => destination.len(),
        }
    }
}
