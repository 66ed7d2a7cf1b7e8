//! What a script answers the sender, what a receiver replied, and what a script makes of that.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{AckCode, EventId, Payload, Private};

/// `reject(reason, options)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rejection {
    pub reason: Private<String>,
    /// Never a positive one.
    pub code: Option<AckCode>,
    /// From 400 to 599.
    pub status: Option<u16>,
}

/// `context.respond(body, options)`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Response {
    #[serde(with = "stored_payload")]
    pub body: Payload,
    /// From 200 to 599.
    pub status: Option<u16>,
    /// Valid names, in lower case, and valid values.
    pub headers: Private<BTreeMap<String, String>>,
}

/// A receiver's reply: `context.replies.NAME`, and the first argument of `onReply`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DestinationReply {
    pub status: Option<u16>,
    pub code: Option<AckCode>,
    /// Their names are in lower case.
    pub headers: Private<BTreeMap<String, String>>,
    pub body: Private<String>,
}

/// What a destination in `after` replied to each of a message's outputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ParentReply {
    /// Those of the outputs. A recorded reply is reused only for the same events.
    pub events: Vec<EventId>,
    pub all: Vec<DestinationReply>,
}

/// By the name of the destination.
pub type Replies = BTreeMap<String, ParentReply>;

named_enum! {
    ReplyOutcome {
        Delivered,
        Retry,
        Failed,
    }
}

/// What `onReply` returned.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReplyVerdict {
    pub outcome: ReplyOutcome,
    pub reason: Option<Private<String>>,
}

/// A payload in JSON: as text where its bytes are UTF-8, and otherwise in hexadecimal.
mod stored_payload {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::{Content, Format, Payload};

    #[derive(Serialize, Deserialize)]
    struct Stored {
        format: Format,
        charset: Option<String>,
        content: Bytes,
    }

    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Bytes {
        Text(String),
        Hex(String),
    }

    pub fn serialize<S: Serializer>(payload: &Payload, serializer: S) -> Result<S::Ok, S::Error> {
        let content = match str::from_utf8(&payload.content) {
            Ok(text) => Bytes::Text(text.to_owned()),
            Err(_) => Bytes::Hex(hex::encode(&payload.content.0)),
        };
        let stored = Stored {
            format: payload.format,
            charset: payload.charset.clone(),
            content,
        };
        stored.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Payload, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        let bytes = match stored.content {
            Bytes::Text(text) => text.into_bytes(),
            Bytes::Hex(digits) => hex::decode(digits).map_err(D::Error::custom)?,
        };
        Ok(Payload {
            content: Content::new(bytes),
            format: stored.format,
            charset: stored.charset,
        })
    }
}
