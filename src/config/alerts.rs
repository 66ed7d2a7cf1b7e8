//! `alerts` in `pathways.yaml`: what to watch for, and whom to tell.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

use super::yaml::SettingsFile;
use super::{Faults, Finding, suggestion};
use pathways_connector::notice::NoticeSettings;
use pathways_model::{AlertKind, QueueName, Span};

#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct AlertSettings {
    /// A name for this installation, such as `north-prod`, which every notice carries.
    pub site: Option<String>,
    /// Where notices can be sent.
    pub recipients: Vec<Recipient>,
    /// What to watch for. An alert starts for each channel or destination that reaches a limit of a rule.
    pub rules: Vec<AlertRule>,
    /// Why the section was left out. Its rules are then unknown, which is not the same as none.
    #[serde(skip)]
    pub faults: Option<Faults>,
    /// Each channel or `CHANNEL/NAME` that a rule names, and where.
    #[serde(skip)]
    pub(super) mentions: Vec<(String, Finding)>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Recipient {
    /// What rules and `alerts test` call it.
    pub name: String,
    #[serde(rename = "*")]
    pub connector: NoticeSettings,
}

/// One or more limits. An alert starts for each channel or destination that reaches one.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AlertRule {
    /// Alerts when this many deliveries wait for a destination, or messages for a look-up that is down.
    pub queue_depth: Option<NonZeroU32>,
    /// Alerts when a destination's oldest delivery has waited this long.
    pub queue_age: Option<Span>,
    /// Alerts when this many messages have failed, and are neither replayed nor cleared.
    pub failures: Option<NonZeroU32>,
    /// Alerts when a source has been down this long.
    pub source_down: Option<Span>,
    /// Alerts when a channel's messages have waited this long for a look-up. By default, the
    /// rule's `queueAge`.
    pub lookup_down: Option<Span>,
    /// Alerts when a channel has received nothing for this long.
    pub silence: Option<Span>,
    /// Alerts when a node has been unable to use the database for this long.
    pub database_down: Option<Span>,
    /// Only these channels. All by default.
    pub channels: Option<Vec<String>>,
    /// Only these destinations, each as CHANNEL/NAME. All by default.
    pub destinations: Option<Vec<String>>,
    /// The names of the recipients to tell. All by default.
    pub notify: Option<Vec<String>>,
    /// Your own words for the notice, such as whom to call.
    pub note: Option<String>,
}

impl AlertRule {
    /// Its limits, as counts or seconds.
    pub fn limits(&self) -> impl Iterator<Item = (AlertKind, u64)> + use<> {
        let count = |count: Option<NonZeroU32>| count.map(|count| count.get().into());
        let seconds = |span: Option<Span>| span.map(|span| span.0.as_secs());
        let limits = [
            (AlertKind::QueueDepth, count(self.queue_depth)),
            (AlertKind::QueueAge, seconds(self.queue_age)),
            (AlertKind::Failures, count(self.failures)),
            (AlertKind::SourceDown, seconds(self.source_down)),
            // Messages that wait for a look-up are in no queue yet, and are just as late.
            (
                AlertKind::LookupDown,
                seconds(self.lookup_down.or(self.queue_age)),
            ),
            (AlertKind::Silence, seconds(self.silence)),
            (AlertKind::DatabaseDown, seconds(self.database_down)),
        ];
        (limits.into_iter()).filter_map(|(kind, limit)| Some((kind, limit?)))
    }

    fn check(&self, place: &str, file: &mut SettingsFile) {
        if self.limits().next().is_none() {
            let text = "a rule needs a limit: queueDepth, queueAge, failures, sourceDown, \
                        lookupDown, silence or databaseDown";
            file.fault(place, text);
        }
        let spans = [
            ("queueAge", self.queue_age),
            ("sourceDown", self.source_down),
            ("lookupDown", self.lookup_down),
            ("silence", self.silence),
            ("databaseDown", self.database_down),
        ];
        for (key, span) in spans {
            if span.is_some_and(|span| span < Span::seconds(1)) {
                file.fault(&format!("{place}.{key}"), "expected at least 1s");
            }
        }
        let lists = [
            ("channels", &self.channels),
            ("destinations", &self.destinations),
            ("notify", &self.notify),
        ];
        for (key, list) in lists {
            if list.as_ref().is_some_and(Vec::is_empty) {
                let text = "list at least one, or leave the key out for all";
                file.fault(&format!("{place}.{key}"), text);
            }
        }
        if let Some(text) = self.scope_fault() {
            file.fault(place, text);
        }
    }

    fn scope_fault(&self) -> Option<&'static str> {
        let (has_channels, has_queues) = (self.channels.is_some(), self.destinations.is_some());
        if has_channels && has_queues {
            Some("give `channels` or `destinations`, not both")
        } else if has_queues && self.source_down.or(self.silence).is_some() {
            Some(
                "`sourceDown` and `silence` watch channels; give them a rule without `destinations`",
            )
        } else if (has_channels || has_queues) && self.database_down.is_some() {
            Some("`databaseDown` concerns every channel; give it a rule of its own")
        } else {
            None
        }
    }
}

impl AlertSettings {
    pub fn recipient(&self, name: &str) -> Option<&Recipient> {
        self.recipients.iter().find(|each| each.name == name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.recipients.iter().map(|each| each.name.as_str())
    }

    /// Makes the checks that need no channel, and notes the names for those that do.
    pub(super) fn check(&mut self, file: &mut SettingsFile) {
        self.check_recipients(file);
        let mut mentions = Vec::new();
        for (at, rule) in self.rules.iter().enumerate() {
            let place = format!("alerts.rules.{at}");
            rule.check(&place, file);
            for name in rule.notify.iter().flatten() {
                if self.recipient(name).is_none() {
                    let advice = suggestion(name, self.names());
                    let text = format!("there is no recipient {name:?}; {advice}");
                    file.fault(&format!("{place}.notify"), text);
                }
            }
            let lists = [
                ("channels", &rule.channels),
                ("destinations", &rule.destinations),
            ];
            for (key, list) in lists {
                for (at, name) in list.iter().flatten().enumerate() {
                    let keys = format!("{place}.{key}.{at}");
                    match (key, name.parse::<QueueName>()) {
                        ("destinations", Err(fault)) => file.fault(&keys, fault),
                        ("channels", Ok(_)) => file.fault(&keys, "list it under `destinations`"),
                        _ => mentions.push((name.clone(), file.finding(&keys, String::new()))),
                    }
                }
            }
        }
        self.mentions = mentions;
    }

    fn check_recipients(&self, file: &mut SettingsFile) {
        if self.recipients.is_empty() && !self.rules.is_empty() {
            file.fault(
                "alerts",
                "there are rules but nobody to tell; add `recipients`",
            );
        }
        if self.rules.is_empty() && !self.recipients.is_empty() {
            file.warn(
                "alerts",
                "there are no `rules`, so nobody is told of anything",
            );
        }
        for (at, recipient) in self.recipients.iter().enumerate() {
            let place = format!("alerts.recipients.{at}");
            if self.names().take(at).any(|name| name == recipient.name) {
                let text = "an earlier recipient has this name; each needs its own";
                file.fault(&format!("{place}.name"), text);
            }
            for fault in recipient.connector.check() {
                file.fault(&place, fault);
            }
        }
    }
}
