//! An open look-up, which answers a script's question from another system.

mod arguments;
mod idle;
mod template;

use std::time::Duration;

use async_trait::async_trait;
use tokio::time::Instant;

use pathways_model::{Ending, Fault, Private, Size, Stage};

pub(crate) use arguments::{Argument, check_placeholders};
pub use arguments::{Arguments, QuestionDigest};
pub(crate) use idle::Idle;
pub(crate) use template::TextTemplate;

/// An answer, as the JSON that the script is given.
pub type Answered = Result<Private<String>, Unanswered>;

/// A way to one system that is asked. It connects when it needs to.
///
/// Up to `concurrency` questions are asked at once. One that is dropped half-way must leave nothing
/// that a later one could take for its own answer.
#[async_trait]
pub trait Lookup: Send + Sync {
    /// Asks once. A question that outlasts `deadline` is dropped, and counts as an outage.
    async fn ask(&self, arguments: &Arguments, deadline: Instant) -> Answered;

    /// Checks the way to the system without asking about a patient.
    async fn test(&self, deadline: Instant) -> Result<(), Unanswered>;
}

/// What one question may cost.
#[derive(Clone, Copy)]
pub struct LookupLimits {
    pub timeout: Duration,
    /// A connector stops reading an answer that is larger.
    pub max_size: Size,
}

/// Why a question has no answer. A hint quotes neither an argument nor the other system's words.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Unanswered {
    /// It may pass, by itself or when the settings are mended, so the message waits.
    #[error("{}", .0.reason())]
    Outage(Fault),
    /// This question can never be answered, so the transform that asked it fails.
    #[error("{}", .0.reason())]
    Failed(Fault),
}

impl Unanswered {
    pub fn outage(hint: impl Into<String>) -> Self {
        Self::Outage(Fault::host_trouble(hint))
    }

    pub fn failed(code: &str, hint: impl Into<String>) -> Self {
        Self::Failed(Fault::new(Stage::Transform, code).with_hint(hint))
    }

    pub fn bad_argument(hint: impl Into<String>) -> Self {
        Self::failed("lookup-argument", hint)
    }

    pub fn too_large(limit: Size) -> Self {
        let hint = format!("the answer is over {limit}; narrow the question, or raise `maxSize`");
        Self::failed("lookup-too-large", hint)
    }

    pub fn unreadable(hint: impl Into<String>) -> Self {
        Self::failed("lookup-unreadable", hint)
    }

    pub fn timed_out() -> Self {
        Self::outage("no answer came within `timeout`; check the server, or raise `timeout`")
    }

    /// Puts the look-up's name before the hint.
    pub fn of_lookup(mut self, name: &str) -> Self {
        let (Self::Outage(fault) | Self::Failed(fault)) = &mut self;
        let hint = format!("look-up {name:?}: {}", fault.reason());
        fault.summary.hint = Some(hint);
        self
    }
}

/// For the clients that look-ups share with destinations.
impl From<Ending> for Unanswered {
    fn from(ending: Ending) -> Self {
        let error = ending.error();
        match ending {
            Ending::Unsendable { hint, .. } => Self::bad_argument(hint),
            Ending::Unclear {
                code: "timeout", ..
            } => Self::timed_out(),
            _ => Self::outage(error.hint.unwrap_or(error.code)),
        }
    }
}
