//! Something that an import must tell its user.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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

/// A line of a written file or, without a file, of the channel's export.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub file: Option<String>,
    pub line: usize,
}

impl Place {
    pub fn in_export(line: usize) -> Self {
        Self { file: None, line }
    }
}

/// The findings about one channel, each with the file that its line is in.
#[derive(Clone, Default)]
pub struct Findings(pub Vec<(Option<String>, Finding)>);

impl Findings {
    pub fn note(&mut self, place: &Place, problem: impl Into<String>, remedy: impl Into<String>) {
        let finding = Finding::note(place.line, problem, remedy);
        self.0.push((place.file.clone(), finding));
    }

    pub fn needs_work(
        &mut self,
        place: &Place,
        problem: impl Into<String>,
        remedy: impl Into<String>,
    ) {
        let finding = Finding::needs_work(place.line, problem, remedy);
        self.0.push((place.file.clone(), finding));
    }

    pub fn extend_in_export(&mut self, findings: impl IntoIterator<Item = Finding>) {
        self.0.extend(findings.into_iter().map(|it| (None, it)));
    }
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
