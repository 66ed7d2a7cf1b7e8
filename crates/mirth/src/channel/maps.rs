//! The values that a channel needs from outside: the configuration map, the global maps and the time zone.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::destination::Destination;
use super::{Draft, Keys};
use crate::usage::{Map, MapUse};

/// The keys that Mirth's own connectors put into the maps, and the library does too.
const GIVEN: [&str; 22] = [
    "mirth_source",
    "mirth_type",
    "mirth_version",
    "originalFilename",
    "fileDirectory",
    "remoteAddress",
    "remotePort",
    "localPort",
    "method",
    "url",
    "uri",
    "protocol",
    "query",
    "contextPath",
    "headers",
    "parameters",
    "sourceChannelId",
    "sourceChannelIds",
    "sourceMessageId",
    "sourceMessageIds",
    "responseStatusCode",
    "responseHeaders",
];
/// Those that the library lacks.
const LACKING: [&str; 8] = [
    "fileSize",
    "fileLastModified",
    "pollId",
    "pollSequenceId",
    "pollComplete",
    "batchId",
    "localAddress",
    "destinationSet",
];
const OF_A_BATCH: [&str; 2] = ["batchSequenceId", "batchComplete"];

/// The library takes empty text for an environment variable that is not set.
fn as_entry(value: String) -> Value {
    if value.is_empty() {
        json!([])
    } else {
        value.into()
    }
}

impl Draft<'_> {
    /// What goes under `vars.mirth`. `is_split_early` if scripts get the messages of a batch one by one.
    pub(super) fn vars(&mut self, destinations: &[Destination], is_split_early: bool) -> Keys {
        let responses = Vec::from_iter(destinations.iter().flat_map(Destination::response_keys));
        let (mut configuration, mut seen) = (Keys::new(), BTreeSet::new());
        for read in self.usage.reads.clone() {
            let key = read.key.as_deref();
            let is_known = key.is_some_and(|key| {
                self.usage.writes_key(key) || responses.iter().any(|it| it == key)
            });
            if (read.map == Map::Configuration || !is_known)
                && seen.insert((read.map as u8, read.key.clone()))
            {
                self.find_value(&read, is_split_early, &mut configuration);
            }
        }
        self.note_surroundings();

        let secret = |name: &str| (name.to_owned(), format!("${{{name}}}").into());
        let secrets = Keys::from_iter(self.variables.names_in_scripts().map(secret));
        let mut vars = Keys::new();
        vars.insert("timeZone".into(), self.server.options.time_zone().into());
        for (name, values) in [("configurationMap", configuration), ("secrets", secrets)] {
            vars.extend((!values.is_empty()).then(|| (name.to_owned(), values.into())));
        }
        vars
    }

    /// For a key that nothing in the channel writes.
    fn find_value(&mut self, read: &MapUse, is_split_early: bool, configuration: &mut Keys) {
        let place = &read.place;
        let Some(key) = read.key.as_deref() else {
            return self.find_any_value(read, configuration);
        };
        let is_of_source = matches!(read.map, Map::Any | Map::Source | Map::Channel);
        if is_of_source && (LACKING.contains(&key) || (is_split_early && OF_A_BATCH.contains(&key)))
        {
            let problem = format!("The source map has no {key:?} here.");
            return self
                .findings
                .needs_work(place, problem, "Rewrite the line without it.");
        }
        match read.map {
            Map::Any if GIVEN.contains(&key) || OF_A_BATCH.contains(&key) => {}
            Map::Any if key == "responseStatusLine" => self.findings.note(
                place,
                "The status line is made from the status, with its usual wording and not the server's.",
                "Compare responseStatusCode, if the wording matters.",
            ),
            Map::Any | Map::Configuration => {
                let value = self.known_configuration(key).unwrap_or_else(|| self.ask_for(key, read));
                configuration.insert(key.to_owned(), as_entry(value));
            }
            Map::Global | Map::GlobalChannel => self.findings.note(
                place,
                format!("No script of this channel puts {key:?} into the global map."),
                "If another channel's messages do, import that channel too. If its deploy script does, give the key its value with `pathways state set`.",
            ),
            _ => {}
        }
    }

    fn ask_for(&mut self, key: &str, read: &MapUse) -> String {
        let name = self.configuration_variable(key, "");
        let (problem, remedy) = match read.map {
            Map::Any => (
                format!("No script of this channel sets {key:?}."),
                format!(
                    "If it is in Mirth's configuration map, set the environment variable {name}."
                ),
            ),
            _ => (
                format!("The export lacks the value of {key:?} in the configuration map."),
                format!("Set the environment variable {name}."),
            ),
        };
        self.findings.note(&read.place, problem, remedy);
        format!("${{{name}:-}}")
    }

    /// A script that works out its key may ask for any.
    fn find_any_value(&mut self, read: &MapUse, configuration: &mut Keys) {
        if !matches!(read.map, Map::Any | Map::Configuration) {
            return;
        }
        let server = self.server;
        for key in server.configuration_map.keys() {
            configuration.extend(
                self.known_configuration(key)
                    .map(|it| (key.clone(), as_entry(it))),
            );
        }
        if server.configuration_map.is_empty() {
            self.findings.note(
                &read.place,
                "This works out a key that may be in the configuration map, which the export lacks.",
                "Write the entries that it needs under `vars.mirth.configurationMap`.",
            );
        }
    }

    fn note_surroundings(&mut self) {
        if let Some(write) = self.usage.writes.iter().find(|it| it.map.is_global()) {
            self.findings.note(
                &write.place,
                "The global maps are state: they start empty, outlast a restart, and cannot hold a function or a connection.",
                "Carry counters over with `pathways state set`.",
            );
        }
        if let Some(place) = &self.usage.message_id {
            self.findings.note(
                place,
                "Message ids are Pathways' own, which start at 1 and are counted across all channels.",
                "Check that no receiver takes them for the ones that Mirth has sent.",
            );
        }
        if let Some(place) = self
            .usage
            .clock
            .as_ref()
            .filter(|_| self.server.options.time_zone.is_none())
        {
            self.findings.note(
                place,
                "Dates are in UTC, since an export does not name its server's time zone.",
                "If the server is in another, import with --time-zone, or set `vars.mirth.timeZone`.",
            );
        }
    }

    pub(super) fn uses_global_channel_map(&self) -> bool {
        self.usage
            .writes
            .iter()
            .any(|it| it.map == Map::GlobalChannel)
    }
}
