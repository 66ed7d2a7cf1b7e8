//! Why a message or a delivery failed: a summary that anyone may see, and a detail that is sealed.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Private, Violation};

const HOST_TROUBLE: &str = "host-trouble";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Stage {
    Source,
    Transform,
    Delivery,
}

/// The part of a failure that holds no message content. It is logged and stored unsealed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct ErrorSummary {
    pub stage: Stage,
    /// A built-in error name such as `TypeError`; never one that a script made up.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A fixed kebab-case word, such as `thrown`, `time-limit` or `connection-refused`.
    pub code: String,
    /// `FILE:LINE:COLUMN` in a transform, or the path of a field that is not valid.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<String>,
    /// The receiver's acknowledgement code or HTTP status.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    /// What is wrong and what to do, in our own words, quoting nothing of the message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

impl ErrorSummary {
    /// The codes with which a source stores only the beginning of a message.
    pub const CUT_SHORT: [&str; 3] = ["cut-off", "too-large", "unfinished-frame"];

    pub fn is_cut_short(&self) -> bool {
        self.stage == Stage::Source && Self::CUT_SHORT.contains(&self.code.as_str())
    }
}

impl fmt::Display for ErrorSummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: ", self.stage)?;
        match &self.name {
            Some(name) => write!(f, "{name} ({})", self.code)?,
            None => f.write_str(&self.code)?,
        }
        if let Some(reply) = &self.reply {
            write!(f, " {reply}")?;
        }
        if let Some(location) = &self.location {
            write!(f, " at {location}")?;
        }
        match &self.hint {
            Some(hint) => write!(f, ": {hint}"),
            None => Ok(()),
        }
    }
}

/// A failure. `Display` shows only its summary.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{summary}")]
pub struct Fault {
    pub summary: Box<ErrorSummary>,
    /// Text that may quote the message, such as what a script threw. It is stored sealed.
    pub detail: Option<Private<String>>,
    /// For the answer to the sender of a message that is not valid. They are not stored.
    pub violations: Vec<Violation>,
}

impl Fault {
    pub fn new(stage: Stage, code: &str) -> Self {
        let summary = ErrorSummary {
            stage,
            name: None,
            code: code.to_owned(),
            location: None,
            reply: None,
            hint: None,
        };
        Self {
            summary: Box::new(summary),
            detail: None,
            violations: Vec::new(),
        }
    }

    /// A script could not be run because of the machine, not because of the script or the message.
    /// The message must wait and be tried again; it is never recorded as failed.
    pub fn host_trouble(hint: impl Into<String>) -> Self {
        Self::new(Stage::Transform, HOST_TROUBLE).with_hint(hint)
    }

    pub fn is_host_trouble(&self) -> bool {
        self.summary.code == HOST_TROUBLE
    }

    pub fn with_hint(mut self, hint: impl Into<String>) -> Self {
        self.summary.hint = Some(hint.into());
        self
    }

    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = Some(Private(detail.into()));
        self
    }

    /// The reason to give a sender: the hint, or else the code.
    pub fn reason(&self) -> &str {
        self.summary.hint.as_deref().unwrap_or(&self.summary.code)
    }
}
