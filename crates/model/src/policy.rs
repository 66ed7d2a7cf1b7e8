//! A channel's rules on limits, on what is kept, and on duplicates.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{Size, Span};

/// What one message may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Limits {
    /// How long one call of a transform may run, from 1ms to 1h. The default is `5s`.
    pub time: Span,
    /// How much memory one call of a transform may use, from 4MiB to 4GiB. The default is `128MiB`.
    pub memory: Size,
    /// The largest message that the source takes, up to 512MiB. The default is `32MiB`.
    pub message_size: Size,
    /// How many different look-ups the scripts may make for one message, up to 10000. The default is `100`.
    pub lookups: u32,
    /// How much one message's look-up answers, table rows, state and response may come to, from
    /// 64KiB to 256MiB. The default is `16MiB`.
    pub record_size: Size,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Span::seconds(5),
            memory: Size::mebibytes(128),
            message_size: Size::mebibytes(32),
            lookups: 100,
            record_size: Size::mebibytes(16),
        }
    }
}

/// What becomes of a message's content once it is delivered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum ContentPolicy {
    #[default]
    Keep,
    DropAfterDelivery,
}

/// The project's storage rules, with a channel's overrides applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StoragePolicy {
    pub content: ContentPolicy,
    pub retention: Span,
    pub failure_retention: Span,
}

/// What becomes of a message whose key was seen before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum DuplicateAction {
    /// It is marked, and processed as usual.
    #[default]
    Flag,
    /// It is stored, acknowledged and filtered. The key is then a fence.
    Skip,
}

/// For how long a key is recognised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    Age(Span),
    /// The latest so many keys of the channel.
    Count(u32),
    Permanent,
}
