//! A message as it was received, and what its transforms made of it.

use std::collections::BTreeMap;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::record::{Rejection, Response};
use crate::{
    Content, DeliveryState, Fault, Gate, MessageId, Private, SkipReason, Skipped, Standing,
    WaitsFor, parent_missing,
};

/// How a message's bytes are read.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Format {
    #[default]
    Hl7v2,
    Json,
    Xml,
    Csv,
    Text,
    Binary,
}

/// Bytes, with what it takes to read them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payload {
    pub content: Content,
    pub format: Format,
    /// The character set, where it is known for certain; it then overrides settings and MSH-18.
    pub charset: Option<String>,
}

impl Payload {
    pub fn new(content: Content, format: Format) -> Self {
        Self {
            content,
            format,
            charset: None,
        }
    }
}

/// Labels that a transform puts on an output.
pub type Meta = BTreeMap<String, String>;

/// Where a message came from: a transform's `context.source`.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Origin {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub peer: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headers: Option<BTreeMap<String, String>>,
    /// The message of which an operator made this corrected copy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub correction_of: Option<MessageId>,
    /// The message of the channel before, whose output this is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forwarded_from: Option<MessageId>,
    /// The only destinations that this copy is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub only_to: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<String>,
    /// The query as it was sent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw_query: Option<String>,
}

/// The random value stored with a message, from which its event ids and random numbers follow.
pub type Seed = Private<[u8; 16]>;

/// Everything that a transform may depend on.
#[derive(Clone, Debug)]
pub struct Message {
    pub id: MessageId,
    pub received_at: Timestamp,
    pub seed: Seed,
    pub payload: Payload,
    pub origin: Private<Origin>,
    /// The labels of the output that this message was in the channel before.
    pub meta: Private<Meta>,
}

/// What one destination is to be sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    pub payload: Payload,
    pub meta: Private<Meta>,
    /// What a grant's `events` are compared with, such as `ADT^A01`.
    pub event: Private<Option<String>>,
}

/// A delivery that is yet to be stored.
#[derive(Clone, Debug)]
pub struct Planned {
    pub destination: String,
    /// Its place among the message's outputs for this destination, from 0.
    pub place: u32,
    /// A fault here is the destination's own transform failing, which fails only this delivery.
    pub output: Result<Output, Fault>,
    pub dry_run: bool,
    /// Set for a destination with `after`.
    pub waits_for: Option<WaitsFor>,
}

impl Planned {
    /// Whether `output` is only the input of a transform that runs once the parents have replied.
    pub fn is_deferred(&self) -> bool {
        self.waits_for.as_ref().is_some_and(|it| it.input.is_some())
    }

    pub fn failed_by(self, fault: &Fault) -> Self {
        let output = Err(fault.clone());
        Self { output, ..self }
    }
}

/// What a channel's transforms made of a message. With no deliveries, it is filtered.
#[derive(Clone, Debug, Default)]
pub struct Routed {
    pub deliveries: Vec<Planned>,
    pub skipped: Vec<Skipped>,
    /// Why the channel's transform refused the message. It then goes nowhere.
    pub rejection: Option<Rejection>,
    /// What the channel's transform answers the sender.
    pub response: Option<Response>,
}

impl Routed {
    /// Leaves out or fails what a destination is to get if one of its parents gets nothing. The
    /// store does the same for real deliveries; this is for commands that only show outputs.
    pub fn follow_parents(&mut self, destination: &str) {
        let is_own = |it: &Planned| it.destination == destination;
        let own = self.deliveries.iter().filter(|it| is_own(it));
        let Some(waits_for) = own.filter_map(|it| it.waits_for.as_ref()).next() else {
            return;
        };
        let standings = self.deliveries.iter().map(|it| Standing {
            destination: &it.destination,
            state: DeliveryState::Delivered,
            is_set_aside: false,
        });
        match waits_for.gate(&Vec::from_iter(standings), &self.skipped) {
            Gate::Skipped => {
                self.deliveries.retain(|it| !is_own(it));
                self.skipped.push(Skipped {
                    destination: destination.to_owned(),
                    reason: SkipReason::ParentSkipped,
                });
            }
            Gate::Unmet(parent) => {
                for planned in self.deliveries.iter_mut().filter(|it| is_own(it)) {
                    (planned.output, planned.waits_for) = (Err(parent_missing(&parent)), None);
                }
            }
            _ => {}
        }
    }

    /// The size of all its outputs.
    pub fn bytes(&self) -> usize {
        let outputs = self.deliveries.iter();
        let outputs = outputs.flat_map(|planned| &planned.output);
        outputs.map(|output| output.payload.content.len()).sum()
    }
}
