//! A fixture's expected result: the file that holds it, and how a result differs from it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context as _, anyhow};
use serde::{Deserialize, Serialize};

use super::trial::{Failure, Output, Response, Trial, Verdict};
use crate::operations::messages::record::{EntryKind, ShownEntry};
use pathways_model::{Content, Format, Payload, SkipReason, Skipped};

const HEADING: &str = "# What the channel makes of each message of the fixture. `pathways test --update` writes this.\n";

/// What a test holds one message to. Answers, log lines and line numbers are left out.
#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Expected {
    outputs: Vec<Output>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    skipped: BTreeMap<String, SkipReason>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    errors: Vec<String>,
    /// The writes to state and any rejection, then the verdicts on replies.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    effects: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    response: Option<Response>,
}

#[derive(Serialize)]
pub struct Difference {
    /// Its place in the fixture, from 1.
    pub message: usize,
    pub destination: Option<String>,
    pub path: String,
    pub expected: String,
    pub actual: String,
}

impl Expected {
    pub fn of(trial: &Trial) -> Self {
        let error = |failure: &Failure| {
            let thrown = failure.detail.as_ref().and_then(|it| it.lines().next());
            let code = failure.summary.code.as_str();
            let parts = [failure.destination.as_deref(), Some(code), thrown];
            parts.into_iter().flatten().collect::<Vec<_>>().join(": ")
        };
        let skipped = |each: &Skipped| (each.destination.clone(), each.reason);
        Self {
            outputs: trial.outputs.iter().cloned().map(legible).collect(),
            skipped: trial.skipped.iter().map(skipped).collect(),
            errors: trial.errors.iter().map(error).collect(),
            effects: effects_of(trial),
            response: trial.response.clone().map(|response| Response {
                body: in_lines(response.body, response.format),
                ..response
            }),
        }
    }

    fn destinations(&self) -> impl Iterator<Item = &String> {
        let served = self.outputs.iter().map(|output| &output.destination);
        served.chain(self.skipped.keys())
    }

    fn outputs_for(&self, destination: &str) -> impl Iterator<Item = &Output> {
        (self.outputs.iter()).filter(move |output| output.destination == destination)
    }

    /// What a destination gets: `2`, or `none (no-output)`.
    fn share_of(&self, destination: &str) -> String {
        let count = self.outputs_for(destination).count();
        match (count, self.skipped.get(destination)) {
            (0, Some(reason)) => format!("none ({reason})"),
            (0, None) => "none".to_owned(),
            (count, _) => count.to_string(),
        }
    }
}

fn legible(mut output: Output) -> Output {
    output.body = in_lines(output.body, output.format);
    output
}

/// Gives each HL7 segment and each JSON value a line of the file, where that loses nothing.
fn in_lines(body: String, format: Format) -> String {
    pathways_format::in_lines(&body, format).unwrap_or(body)
}

fn effects_of(trial: &Trial) -> Vec<String> {
    let calls = trial.record.iter().filter(|call| !call.failed);
    let entries = calls.flat_map(|call| &call.entries);
    let effects = entries.filter(|it| matches!(it.kind, EntryKind::Write | EntryKind::Rejection));
    let line = |entry: &ShownEntry| {
        let parts = [&entry.question, &entry.value, &entry.note]
            .into_iter()
            .flatten();
        parts.fold(entry.title.clone(), |line, part| format!("{line} {part}"))
    };
    let verdicts = trial.verdicts.iter().map(Verdict::text);
    effects.map(line).chain(verdicts).collect()
}

pub fn read(file: &Path) -> anyhow::Result<Vec<Expected>> {
    let parse = || {
        let text = pathways_format::edited_text(&fs::read(file)?)
            .map_err(|cause| anyhow!("it {cause}"))?;
        // A fixture may be of any size, and an error quotes none of it.
        let options = serde_saphyr::options! {
            budget: serde_saphyr::budget! {
                max_events: usize::MAX,
                max_nodes: usize::MAX,
                max_total_scalar_bytes: usize::MAX,
            },
            merge_keys: serde_saphyr::MergeKeyPolicy::AsOrdinary,
            null_as_string: true,
            with_snippet: false,
        };
        anyhow::Ok(serde_saphyr::from_str_with_options(&text, options)?)
    };
    parse().with_context(|| format!("cannot read {}", file.display()))
}

pub fn write(file: &Path, results: &[Expected]) -> anyhow::Result<()> {
    let unfolded = serde_saphyr::ser_options! { folded_wrap_chars: usize::MAX };
    let text = HEADING.to_owned() + &serde_saphyr::to_string_with_options(&results, unfolded)?;
    fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
}

pub fn differences(expected: &[Expected], actual: &[Expected]) -> Vec<Difference> {
    let mut comparison = Comparison {
        message: expected.len().min(actual.len()) + 1,
        destination: None,
        found: Vec::new(),
    };
    comparison.values("messages", expected.len(), actual.len());
    for (message, (expected, actual)) in (1..).zip(expected.iter().zip(actual)) {
        comparison.message = message;
        comparison.results(expected, actual);
    }
    comparison.found
}

/// Where a comparison is, and what it has found.
struct Comparison {
    message: usize,
    destination: Option<String>,
    found: Vec<Difference>,
}

impl Comparison {
    fn results(&mut self, expected: &Expected, actual: &Expected) {
        self.destination = None;
        let errors = |result: &Expected| result.errors.join("; ");
        self.values("errors", errors(expected), errors(actual));
        for place in 0..expected.effects.len().max(actual.effects.len()) {
            let effect = |result: &Expected| result.effects.get(place).cloned().unwrap_or_default();
            self.values("effects", effect(expected), effect(actual));
        }
        match (&expected.response, &actual.response) {
            (Some(expected), Some(actual)) => self.responses(expected, actual),
            (expected, actual) => self.values("response", count(expected), count(actual)),
        }
        for name in BTreeSet::from_iter(expected.destinations().chain(actual.destinations())) {
            self.destination = Some(name.clone());
            self.values("outputs", expected.share_of(name), actual.share_of(name));
            let pairs = expected.outputs_for(name).zip(actual.outputs_for(name));
            for (place, (expected, actual)) in (1..).zip(pairs) {
                if place > 1 {
                    self.destination = Some(format!("{name}[{place}]"));
                }
                self.outputs(expected, actual);
            }
        }
    }

    fn responses(&mut self, expected: &Response, actual: &Response) {
        let status = |it: &Response| it.status.map(|it| it.to_string()).unwrap_or_default();
        self.values("response status", status(expected), status(actual));
        self.values("response format", expected.format, actual.format);
        for name in BTreeSet::from_iter(expected.headers.keys().chain(actual.headers.keys())) {
            let value = |it: &Response| it.headers.get(name).cloned().unwrap_or_default();
            self.values(
                &format!("response header {name}"),
                value(expected),
                value(actual),
            );
        }
        let [expected, actual] = [expected, actual].map(|it| payload(&it.body, it.format));
        for field in pathways_format::differences(&expected, &actual) {
            self.note(
                &format!("response {}", field.path),
                &field.before,
                &field.after,
            );
        }
    }

    fn outputs(&mut self, expected: &Output, actual: &Output) {
        let charset =
            |output: &Output| output.charset.clone().unwrap_or_else(|| "UTF-8".to_owned());
        self.values("format", expected.format, actual.format);
        self.values("charset", charset(expected), charset(actual));
        for name in BTreeSet::from_iter(expected.meta.keys().chain(actual.meta.keys())) {
            let value = |output: &Output| output.meta.get(name).cloned().unwrap_or_default();
            self.values(&format!("meta.{name}"), value(expected), value(actual));
        }
        let [expected, actual] = [expected, actual].map(|it| payload(&it.body, it.format));
        for field in pathways_format::differences(&expected, &actual) {
            self.note(&field.path, &field.before, &field.after);
        }
    }

    fn values<T: PartialEq + ToString>(&mut self, path: &str, expected: T, actual: T) {
        if expected != actual {
            self.note(path, &expected.to_string(), &actual.to_string());
        }
    }

    fn note(&mut self, path: &str, expected: &str, actual: &str) {
        self.found.push(Difference {
            message: self.message,
            destination: self.destination.clone(),
            path: path.to_owned(),
            expected: expected.to_owned(),
            actual: actual.to_owned(),
        });
    }
}

fn count(response: &Option<Response>) -> &'static str {
    response.as_ref().map_or("none", |_| "one")
}

pub fn payload(body: &str, format: Format) -> Payload {
    Payload {
        content: Content::new(body.to_owned()),
        format,
        charset: Some("UTF-8".to_owned()),
    }
}
