//! The keys that every destination has, whatever its connector.

use std::num::NonZeroU32;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{BatchSettings, Vars};
use pathways_connector::DestinationSettings;
use pathways_format::Path;
use pathways_model::{Outcomes, Retry, Span};

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Destination {
    /// Names the queue, which belongs to the name and not to the place in the list. Under a new name,
    /// a destination starts with an empty queue. A name cannot be a number.
    pub name: String,
    /// Its `type`, and every key that is not listed here.
    #[serde(rename = "*")]
    pub connector: DestinationSettings,
    /// How long one attempt may take, from 1ms to 1d. The default is 30s.
    #[serde(default = "default_timeout")]
    pub timeout: Span,
    /// A .js, .ts, .wasm or .wat file that runs on each of the channel's outputs. If it gives no
    /// output, this destination is skipped. None by default.
    pub transform: Option<PathBuf>,
    /// The destinations that must first have taken this message. Their replies are in this
    /// destination's `context.replies`. None by default.
    #[serde(default)]
    pub after: Vec<String>,
    /// A .js, .ts, .wasm or .wat file that judges each reply. None by default.
    pub on_reply: Option<PathBuf>,
    /// Gathers outputs into one file or request. None by default.
    pub batch: Option<BatchSettings>,
    /// When a delivery is tried again.
    #[serde(default)]
    pub retry: Retry,
    /// Answers to judge otherwise than by default, such as `{ AR: fail, 404: retry }`. Each is
    /// `deliver`, `retry` or `fail`.
    #[serde(default)]
    pub outcomes: Outcomes,
    /// So many failures in a row stop the queue at its head. Never by default.
    pub hold_after: Option<NonZeroU32>,
    /// With `true`, deliveries are recorded and never sent. That is fixed when a delivery is queued.
    /// The default is `false`.
    #[serde(default)]
    pub dry_run: bool,
    /// With `concurrency`: the path of a value whose messages stay in order, such as PV1-19.
    /// By default, each patient of an HL7 message does.
    pub order_by: Option<Path>,
    /// How many deliveries are under way at once, up to 256. The default is 1. With more, formats
    /// other than HL7 need `orderBy` to keep any order.
    #[serde(default = "one_at_a_time")]
    #[schemars(with = "u32", range(min = 1))]
    pub concurrency: NonZeroU32,
    /// What this destination may be sent.
    #[serde(default)]
    pub grant: Grant,
    /// Values for its transform, over the channel's.
    #[serde(default)]
    pub vars: Vars,
}

fn default_timeout() -> Span {
    Span::seconds(30)
}

fn one_at_a_time() -> NonZeroU32 {
    NonZeroU32::MIN
}

/// What a destination may be sent. It is applied at every send, so it covers a backlog too.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Grant {
    /// The events that it may get, such as ADT^A01. All by default.
    pub events: Option<Vec<String>>,
    /// The paths to remove from each output, such as PID-19 or NK1. None by default.
    pub redact: Vec<Path>,
}
