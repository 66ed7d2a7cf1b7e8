//! A rule of the standard, or of a site's profile, that a message breaks.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of check.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Check {
    Version,
    /// Of the message's type.
    Event,
    /// Which segments there are, and in which order.
    Structure,
    Required,
    Repetition,
    /// Of a value's data type.
    Type,
    Length,
    Table,
}

/// It quotes nothing of the message.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    pub check: Check,
    /// Empty for a line that is no segment.
    pub segment: String,
    /// The segment's occurrence, and then as far as they apply the field, its repetition, the
    /// component and the subcomponent.
    pub numbers: Vec<usize>,
    /// The rest of a sentence that starts with the path.
    pub text: String,
}

impl Violation {
    /// As in a script: `OBX[2]-5.1`.
    pub fn path(&self) -> String {
        let mut path = self.segment.clone();
        for (level, number) in self.numbers.iter().enumerate() {
            path += &match level {
                0 | 2 if *number == 1 => continue,
                0 | 2 => format!("[{number}]"),
                1 => format!("-{number}"),
                _ => format!(".{number}"),
            };
        }
        path
    }
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.path(), self.text).trim_start())
    }
}
