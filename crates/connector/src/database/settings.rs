//! The settings of every connector that reads or writes rows, and their checks.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::Deserialize;

use super::parameters::Parameter;
use crate::lookup::TextTemplate;
use crate::schedule::{Schedule, check_timing};
use crate::{ChannelFacts, Findings};
use pathways_format::{Charset, properties};
use pathways_model::{Format, Span};

/// Takes the rows that a query returns, and marks each once it is stored.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "DatabaseSource")]
pub struct SourceSettings {
    /// A SELECT of the rows that are not marked yet, in the order to take them. It runs read-only.
    pub query: String,
    /// The columns that tell one row from all others, and are never NULL.
    /// They are `$1`, `$2` and so on in `after`.
    pub key: Vec<String>,
    /// Marks a stored row, so that `query` no longer returns it.
    pub after: String,
    /// The column that holds the message. By default the whole row is the message, as JSON.
    pub column: Option<String>,
    /// How often to poll. 1s by default.
    pub poll: Option<Span>,
    /// Polls at set times, instead of `poll`.
    pub schedule: Option<Schedule>,
    /// How long the server may take to read or to mark a batch of rows. 30s by default.
    #[serde(default = "default_timeout")]
    pub timeout: Span,
    /// The character set of a binary `column`, whatever its content declares. None by default.
    pub charset: Option<Charset>,
    /// The character set of a binary `column` whose content declares none. UTF-8 by default.
    pub default_charset: Option<Charset>,
}

fn default_timeout() -> Span {
    Span::seconds(30)
}

/// Runs a statement for each output.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "DatabaseDestination")]
pub struct DestinationSettings {
    /// One statement, with `$1`, `$2` and so on where the values go.
    pub statement: String,
    /// The values, in order: a path in the output, `content`, `messageId`, `eventId`, `receivedAt`
    /// or `meta.NAME`. None by default.
    #[serde(default)]
    pub parameters: Vec<Parameter>,
}

/// Runs a query for each question.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "DatabaseLookup")]
pub struct LookupSettings {
    /// A SELECT, with `$1`, `$2` and so on where the values go. It runs read-only.
    pub query: String,
    /// The values, in order. In each, `{NAME}` stands for an argument, as in `"{code}"`.
    /// None by default.
    #[serde(default)]
    pub parameters: Vec<TextTemplate>,
}

impl SourceSettings {
    pub(crate) fn check(&self, channel: ChannelFacts<'_>, findings: &mut Findings) {
        check_timing(self.poll, self.schedule.as_ref(), findings);
        findings.fault_if(
            self.query.trim().is_empty(),
            "`query` is empty; write a SELECT",
        );
        findings.fault_if(
            self.key.is_empty(),
            "`key` is empty; name the columns that identify a row",
        );
        check_values("after", &self.after, "key", self.key.len(), findings);
        for (name, span) in [("poll", self.poll), ("timeout", Some(self.timeout))] {
            let is_zero = span.is_some_and(|span| span.0.as_millis() == 0);
            findings.fault_if(is_zero, &format!("`{name}` must be at least 1ms"));
        }
        findings.fault_if(
            self.column.is_none() && !properties(channel.reading.format).takes_json,
            "a row is JSON; set `format: json`, or name the `column` that holds the message",
        );
    }
}

impl DestinationSettings {
    pub(crate) fn check(&self, format: Option<Format>, findings: &mut Findings) {
        let (sql, count) = (&self.statement, self.parameters.len());
        findings.fault_if(
            sql.trim().is_empty(),
            "`statement` is empty; write one, such as an INSERT",
        );
        check_values("statement", sql, "parameters", count, findings);
        for path in self.parameters.iter().filter_map(Parameter::path) {
            if let Some(Err(fault)) = format.map(|format| path.check(format)) {
                let text = format!("{path}: {fault}");
                findings.faults_at_keys.push(("parameters", text));
            }
        }
    }
}

impl LookupSettings {
    pub(crate) fn check(&self, findings: &mut Findings) {
        let (sql, count) = (&self.query, self.parameters.len());
        findings.fault_if(sql.trim().is_empty(), "`query` is empty; write a SELECT");
        check_values("query", sql, "parameters", count, findings);
        let template = TextTemplate::from(sql.clone());
        if let Some(name) = template.names().next().filter(|_| count == 0) {
            findings.warnings.push(format!(
                "{{{name}}} is not filled in within `query`; for an argument, write $1 there, \
                 and `parameters: [\"{{{name}}}\"]`"
            ));
        }
        findings.warn_if(
            count > 0 && self.arguments().is_empty(),
            "`parameters` are the same for every question; write an argument in braces, as in \
             \"{code}\"",
        );
    }

    pub(crate) fn arguments(&self) -> BTreeSet<String> {
        let names = self.parameters.iter().flat_map(TextTemplate::names);
        names.map(str::to_owned).collect()
    }
}

/// Only the server can tell how many values a statement takes, but not one that it never names.
fn check_values(setting: &str, sql: &str, list: &str, count: usize, findings: &mut Findings) {
    if let Some(number) = (1..=count).find(|number| !sql.contains(&format!("${number}"))) {
        findings.faults.push(format!(
            "`{setting}` has no ${number}; write that where value {number} of `{list}` belongs"
        ));
    }
}
