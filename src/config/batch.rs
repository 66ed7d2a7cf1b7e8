//! A destination's `batch`: when its outputs go, and the checks on that.

use std::num::NonZeroU32;
use std::time::Duration;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::yaml::SettingsFile;
use pathways_connector::{Batching, Schedule};
use pathways_format::can_be_joined;
use pathways_model::{BatchLabel, Format, Span};

/// Gathers outputs into one file or request. It goes as soon as any one of these says so.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Batch")]
pub struct BatchSettings {
    /// A batch goes once it has so many outputs, and never holds more. A request holds up to 10000.
    /// No limit by default.
    #[schemars(with = "Option<u32>", range(min = 1))]
    pub size: Option<NonZeroU32>,
    /// A batch goes once its first output has waited so long, from 1ms to 31d. The default is `1h`,
    /// unless there is a `schedule`.
    pub every: Option<Span>,
    /// A batch goes at each of these times, with all that was queued before it. None by default.
    pub schedule: Option<Schedule>,
    /// With `true`, FHIR resources are written one to a line like other JSON, and not as a Bundle.
    /// The default is `false`.
    #[serde(default)]
    pub ndjson: bool,
}

impl BatchSettings {
    /// A request is held in memory, and its outcomes are recorded in one commit.
    pub const MAX_OUTPUTS_IN_REQUEST: u32 = 10_000;
    pub const MAX_BYTES_IN_REQUEST: usize = 16 << 20;

    /// How long an output waits at most. With only `size`, the last ones must not wait for ever.
    pub fn longest_wait(&self) -> Option<Span> {
        let usual = self.schedule.is_none().then_some(Span::seconds(3600));
        self.every.or(usual)
    }

    /// `place` is that of the destination, and `format` that of its outputs if it is known.
    pub(super) fn check(
        &self,
        connector: &Batching,
        format: Option<Format>,
        place: &str,
        file: &mut SettingsFile,
    ) {
        let key = |name: &str| format!("{place}.{name}");
        self.check_timing(place, file);
        if let Some(size) = self.size.filter(|_| connector.is_request) {
            let allowed = 1..=Self::MAX_OUTPUTS_IN_REQUEST;
            file.require_within(&key("batch.size"), size.get(), allowed);
        }
        if let Some(format) = format.filter(|format| !can_be_joined(*format)) {
            let text = format!(
                "{format} outputs cannot be joined; remove `batch`, or have a transform return \
                 HL7, CSV, JSON or text"
            );
            file.fault(&key("batch"), text);
        }
        if connector.charset.is_some_and(|charset| charset.is_wide()) {
            let text = "a batch cannot be written in UTF-16; choose another set, such as UTF-8";
            file.fault(&key("charset"), text);
        }
        for (template, name) in &connector.placeholders {
            if !is_known_of_a_batch(name) {
                let text = format!(
                    "{{{name}}} differs among the messages of a batch; use {{batchId}}, \
                     {{batchDate}} or {{eventId}}, or a destination for each value"
                );
                file.fault(&key(template), text);
            }
        }
    }

    fn check_timing(&self, place: &str, file: &mut SettingsFile) {
        let key = |name: &str| format!("{place}.batch{name}");
        if self.size.is_none() && self.every.is_none() && self.schedule.is_none() {
            let text = "say when a batch goes, with `size`, `every` or `schedule`";
            file.fault(&key(""), text);
        }
        if let Some(every) = self.every {
            let allowed = Span(Duration::from_millis(1))..=Span::days(31);
            file.require_within(&key(".every"), every, allowed);
        }
        if (self.schedule.as_ref()).is_some_and(|it| it.next_after(Timestamp::now()).is_none()) {
            file.fault(&key(".schedule.cron"), "this time never comes");
        }
    }
}

fn is_known_of_a_batch(placeholder: &str) -> bool {
    BatchLabel::PLACEHOLDERS.contains(&placeholder)
        || ["messageId", "eventId", "receivedAt"].contains(&placeholder)
}
