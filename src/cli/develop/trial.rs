//! What became of a message that was tried.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::operations::messages::record::ShownCall;
use pathways_format::{Charset, Reading, properties};
use pathways_model::record::{self, Rejection, ReplyOutcome, ReplyVerdict};
use pathways_model::{ErrorSummary, Fault, Format, Meta, Outcome, Payload, Skipped};
use pathways_sandbox::hint_is_redundant;

#[derive(Default, Serialize)]
pub struct Trial {
    pub outputs: Vec<Output>,
    pub skipped: Vec<Skipped>,
    pub errors: Vec<Failure>,
    pub console: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub record: Vec<ShownCall>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rejection: Option<Rejection>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<Response>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub verdicts: Vec<Verdict>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub blocked: Vec<Blocked>,
}

/// What the sender would be answered.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Response {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<u16>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    pub format: Format,
    /// Its text; in base64 if it is binary.
    pub body: String,
}

/// What a destination makes of the reply that was given for it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    pub destination: String,
    pub outcome: ReplyOutcome,
    pub reason: Option<String>,
    /// Whether `onReply` said so, and not the outcome table.
    pub by_script: bool,
}

/// A destination that would go on waiting for one in its `after`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Blocked {
    pub destination: String,
    pub after: String,
    /// Its transform reads that one's reply, and none was given.
    pub lacks_reply: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub destination: String,
    pub format: Format,
    /// Left out for UTF-8.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub charset: Option<String>,
    #[serde(default, skip_serializing_if = "Meta::is_empty")]
    pub meta: Meta,
    /// Its text; in base64 if it is binary.
    pub body: String,
}

#[derive(Serialize)]
pub struct Failure {
    /// Without one, the whole message failed.
    pub destination: Option<String>,
    #[serde(flatten)]
    pub summary: ErrorSummary,
    /// What the script threw.
    pub detail: Option<String>,
}

impl Trial {
    pub fn note_answer(
        &mut self,
        rejection: Option<Rejection>,
        response: Option<record::Response>,
    ) {
        self.rejection = rejection;
        self.response = response.map(|response| {
            let (format, body, _) = as_text(&response.body);
            Response {
                status: response.status,
                headers: response.headers.0,
                format,
                body,
            }
        });
    }

    /// Whether the destination was given the message, and nothing has spoken against it.
    pub fn reached(&self, name: &str) -> bool {
        let has_failed = (self.errors.iter()).any(|it| it.destination.as_deref() == Some(name));
        let mut verdicts = self.verdicts.iter().filter(|it| it.destination == name);
        self.outputs.iter().any(|it| it.destination == name)
            && !has_failed
            && verdicts.all(|it| it.outcome == ReplyOutcome::Delivered)
    }
}

impl Verdict {
    pub fn of_script(destination: String, said: ReplyVerdict) -> Self {
        Self {
            destination,
            outcome: said.outcome,
            reason: said.reason.map(|it| it.0),
            by_script: true,
        }
    }

    /// A plain success needs no word.
    pub fn of_outcome_table(destination: String, outcome: Outcome) -> Option<Self> {
        let outcome = match outcome {
            Outcome::Deliver => return None,
            Outcome::Retry => ReplyOutcome::Retry,
            Outcome::Fail => ReplyOutcome::Failed,
        };
        Some(Self {
            destination,
            outcome,
            reason: None,
            by_script: false,
        })
    }

    pub fn text(&self) -> String {
        let judge = match self.by_script {
            true => "onReply",
            false => "the outcome table",
        };
        let reason = String::from_iter(self.reason.iter().map(|it| format!(": {it}")));
        format!(
            "{}: {judge} says {}{reason}",
            self.destination, self.outcome
        )
    }
}

impl Output {
    pub fn of(destination: String, payload: &Payload, meta: Meta) -> Self {
        let (format, body, charset) = as_text(payload);
        Self {
            destination,
            format,
            charset: (charset != Charset::UTF_8).then(|| charset.to_string()),
            meta,
            body,
        }
    }
}

fn as_text(payload: &Payload) -> (Format, String, Charset) {
    match Reading::of(payload.format).decode(payload) {
        Ok((text, charset)) if properties(payload.format).is_text => {
            (payload.format, text.into_owned(), charset)
        }
        _ => (
            Format::Binary,
            BASE64_STANDARD.encode(&payload.content.0),
            Charset::UTF_8,
        ),
    }
}

impl Failure {
    pub fn of(destination: Option<String>, fault: Fault) -> Self {
        Self {
            destination,
            summary: *fault.summary,
            detail: fault.detail.map(|detail| detail.0),
        }
    }

    /// The summary, and under it what the script threw.
    pub fn text(&self) -> String {
        let subject = match &self.destination {
            Some(name) => format!("{name}: "),
            None => String::new(),
        };
        let Some(detail) = &self.detail else {
            return format!("{subject}failed in {}", self.summary);
        };
        let mut summary = self.summary.clone();
        summary.hint.take_if(|hint| hint_is_redundant(hint, detail));
        let detail = crate::cli::output::indented(detail);
        format!("{subject}failed in {summary}\n{detail}")
    }
}
