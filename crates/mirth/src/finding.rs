//! Something that an import must tell its user.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// The bytes are the same, but there is something to know or to do.
    Note,
    /// The channel may differ from Mirth until someone has dealt with it.
    NeedsWork,
}

/// Its words quote no string of a script, which could be a secret.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Finding {
    /// Counted from 1, in the text that was examined.
    pub line: usize,
    pub severity: Severity,
    pub problem: String,
    pub remedy: String,
}

impl Finding {
    pub fn note(line: usize, problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            line,
            severity: Severity::Note,
            problem: problem.into(),
            remedy: remedy.into(),
        }
    }

    pub fn needs_work(line: usize, problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            severity: Severity::NeedsWork,
            ..Self::note(line, problem, remedy)
        }
    }
}
