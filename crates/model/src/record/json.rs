//! A JSON value that is kept as its text, so that every digit of a number survives.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::{RawValue, to_raw_value};

/// It is content, and cheap to clone. Only `serde_json` can read and write it, and not under
/// `flatten`, `tag` or `untagged`.
#[derive(Clone)]
pub struct Json(Arc<RawValue>);

impl Json {
    pub fn parse(text: impl Into<String>) -> Option<Self> {
        let value = RawValue::from_string(text.into()).ok()?;
        Some(Self(value.into()))
    }

    pub fn of(value: &impl Serialize) -> Self {
        let value = to_raw_value(value).expect("our own types are valid JSON");
        Self(value.into())
    }

    pub fn text(&self) -> &str {
        self.0.get()
    }

    /// Reads a field that is left out when it has no value, so that `null` stays a value.
    pub fn present<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Self>, D::Error> {
        Self::deserialize(field).map(Some)
    }
}

impl fmt::Debug for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[private]")
    }
}

impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.text() == other.text()
    }
}

impl Eq for Json {}

impl PartialOrd for Json {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Json {
    fn cmp(&self, other: &Self) -> Ordering {
        self.text().cmp(other.text())
    }
}

impl Serialize for Json {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        RawValue::serialize(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Json {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Box::<RawValue>::deserialize(deserializer).map(|value| Self(value.into()))
    }
}
