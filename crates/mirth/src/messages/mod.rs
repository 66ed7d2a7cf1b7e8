//! Test cases from Mirth's message export: what a channel received, and what Mirth made of it.

mod export;
mod values;
mod varying;

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use export::{ExportedMessage, Unusable, read};
pub use varying::with_varying_parts_of;

/// Holds a channel's cases, inside its folder of fixtures.
pub const FOLDER: &str = "mirth";

/// Names in the order of a request, each with one of its values.
pub type Fields = Vec<(String, String)>;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Case {
    pub id: i64,
    pub received_at: Timestamp,
    /// The last time that Mirth noted for the message. Its scripts read the clock before then.
    pub finished_at: Timestamp,
    pub raw: String,
    pub source: Source,
    /// Whether Mirth's source failed, so that no destination got the message.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub failed: bool,
    /// By their names in Pathways.
    pub destinations: BTreeMap<String, Delivery>,
    /// What Mirth answered the sender.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub response: Option<String>,
}

/// The message's source map, as `pathways:mirth` takes it.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Source {
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub values: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub headers: Option<Fields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameters: Option<Fields>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Delivery {
    pub outcome: Outcome,
    /// Absent where Mirth does not keep the bytes, as for a database or a form.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// The character set of the bytes, or `base64` if the body holds them so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    /// In the form of a reply in a fixture's answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Sent,
    /// Mirth made the output, and then the receiver or the response transformer failed it.
    Refused,
    Filtered,
    Failed,
}

impl Delivery {
    /// Our bytes in the form of `body`.
    pub fn text_of(&self, bytes: &[u8]) -> String {
        use base64::prelude::{BASE64_STANDARD, Engine};
        let label = self.encoding.as_deref().unwrap_or_default();
        if label == export::BASE64 {
            return BASE64_STANDARD.encode(bytes);
        }
        // Without a name it is the server's own, which is this one wherever it is not UTF-8.
        let named = encoding_rs::Encoding::for_label(label.as_bytes());
        let encoding = named.unwrap_or(encoding_rs::WINDOWS_1252);
        encoding.decode_without_bom_handling(bytes).0.into_owned()
    }
}
