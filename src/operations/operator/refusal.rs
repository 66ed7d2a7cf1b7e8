//! The error with which an operation turns a request down.

use crate::config;

/// An operation was refused, and changed nothing. It is returned inside an `anyhow::Error`.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{text}")]
pub struct Refusal {
    pub kind: RefusalKind,
    /// A fixed word for programs, such as `event_expired`.
    pub code: &'static str,
    pub text: String,
}

/// Decides the exit code, and the HTTP status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RefusalKind {
    /// The request makes no sense.
    Invalid,
    NotFound,
    /// It existed, and retention has removed it.
    Gone,
    /// A grant does not allow it.
    Forbidden,
    /// The present state does not allow it.
    Conflict,
    /// The caller was not recognised.
    Unauthenticated,
    /// No password is checked for so many seconds.
    TooManyAttempts(u64),
}

impl RefusalKind {
    pub fn because(self, code: &'static str, text: impl Into<String>) -> Refusal {
        Refusal {
            kind: self,
            code,
            text: text.into(),
        }
    }
}

impl Refusal {
    pub fn invalid(text: impl Into<String>) -> Self {
        RefusalKind::Invalid.because("invalid_request", text)
    }

    pub fn not_found(text: impl Into<String>) -> Self {
        RefusalKind::NotFound.because("not_found", text)
    }

    pub fn unauthenticated(text: &str) -> Self {
        RefusalKind::Unauthenticated.because("unauthenticated", text)
    }

    /// Another node runs a later version of the channel than the files on this machine.
    pub fn outdated(channel: &str) -> Self {
        let text = format!(
            "the files of channel {channel} are outdated here; use a node that `pathways status` \
             does not call outdated, or give this one the current files and reload it"
        );
        RefusalKind::Conflict.because("channel_outdated", text)
    }

    /// An unknown name. The text suggests the closest known one.
    pub fn no_such(what: &str, name: &str, known: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let known = Vec::from_iter(known);
        let advice = config::suggestion(name, known.iter().map(AsRef::as_ref));
        Self::not_found(format!("there is no {what} \"{name}\"; {advice}"))
    }
}
