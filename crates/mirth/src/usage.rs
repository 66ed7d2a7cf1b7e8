//! What scripts and templates use of their surroundings: maps, other channels, databases and the clock.

use std::collections::BTreeSet;

use crate::finding::{Findings, Place};
use crate::script::Call;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Map {
    /// Whichever has the key, as for `$('key')`.
    Any,
    Connector,
    Channel,
    Source,
    Response,
    GlobalChannel,
    Global,
    Configuration,
}

/// Each map with its name and its `$` function.
const MAPS: [(Map, &str, &str); 8] = [
    (Map::Any, "maps", "$"),
    (Map::Connector, "connectorMap", "$co"),
    (Map::Channel, "channelMap", "$c"),
    (Map::Source, "sourceMap", "$s"),
    (Map::Response, "responseMap", "$r"),
    (Map::GlobalChannel, "globalChannelMap", "$gc"),
    (Map::Global, "globalMap", "$g"),
    (Map::Configuration, "configurationMap", "$cfg"),
];

/// The getters of `connectorMessage` and of a postprocessor's `message` that the library lacks.
const LACKING_GETTERS: [&str; 17] = [
    "getServerId",
    "getSendAttempts",
    "getSendDate",
    "getResponseDate",
    "getMessageContent",
    "getResponse",
    "getResponseTransformed",
    "getResponseTransformedData",
    "getProcessedResponse",
    "getProcessedResponseData",
    "getPostProcessorError",
    "getProcessingError",
    "getResponseError",
    "getDestinationNameMap",
    "getOriginalId",
    "getImportId",
    "getImportChannelId",
];

impl Map {
    pub fn is_global(self) -> bool {
        matches!(self, Self::Global | Self::GlobalChannel)
    }
}

#[derive(Clone)]
pub struct MapUse {
    pub map: Map,
    /// `None` if the script works it out.
    pub key: Option<String>,
    /// What is written, if that is constant.
    pub value: Option<String>,
    pub place: Place,
}

/// A call, with those of its arguments that are constant.
#[derive(Clone)]
pub struct Use {
    pub arguments: Vec<Option<String>>,
    pub place: Place,
}

impl Use {
    pub fn argument(&self, at: usize) -> Option<&str> {
        self.arguments.get(at)?.as_deref()
    }
}

#[derive(Clone, Default)]
pub struct Usage {
    pub reads: Vec<MapUse>,
    pub writes: Vec<MapUse>,
    pub routes: Vec<Use>,
    pub connections: Vec<Use>,
    /// Their one argument is the shape of their SQL.
    pub queries: Vec<Use>,
    /// The calls that read a request's header.
    pub headers: Vec<Use>,
    /// The string literals that are short enough to name a channel.
    pub strings: BTreeSet<String>,
    pub clock: Option<Place>,
    pub message_id: Option<Place>,
    pub is_random: bool,
    pub chooses_destinations: bool,
    pub findings: Findings,
}

impl Usage {
    pub fn add(&mut self, other: &Self) {
        self.reads.extend_from_slice(&other.reads);
        self.writes.extend_from_slice(&other.writes);
        self.routes.extend_from_slice(&other.routes);
        self.connections.extend_from_slice(&other.connections);
        self.queries.extend_from_slice(&other.queries);
        self.headers.extend_from_slice(&other.headers);
        self.strings.extend(other.strings.iter().cloned());
        self.clock = self.clock.take().or_else(|| other.clock.clone());
        self.message_id = self.message_id.take().or_else(|| other.message_id.clone());
        self.is_random |= other.is_random;
        self.chooses_destinations |= other.chooses_destinations;
        self.findings.0.extend_from_slice(&other.findings.0);
    }

    pub fn writes_key(&self, key: &str) -> bool {
        (self.writes.iter()).any(|it| it.key.as_deref() == Some(key))
    }

    /// Whether it does something that outlasts the message's own maps.
    pub fn has_lasting_effects(&self) -> bool {
        !self.routes.is_empty() || self.writes.iter().any(|it| it.map.is_global())
    }

    pub fn read(&mut self, map: Map, key: Option<&str>, place: Place) {
        let key = key.map(str::to_owned);
        self.reads.push(MapUse {
            map,
            key,
            value: None,
            place,
        });
    }

    /// A reference in a Velocity template, such as `message.encodedData`.
    pub fn take_reference(&mut self, reference: &str, place: Place) {
        if reference.ends_with("tatusMessage") || reference.ends_with(".error") {
            self.note_wording(&place);
        }
        match reference.split('.').next().unwrap_or_default() {
            "message" if reference.contains("essageId") => self.message_id = Some(place),
            "date" | "DATE" => self.clock = Some(place),
            "message" | "UUID" | "SYSTIME" | "XmlUtil" | "JsonUtil" | "HASH" | "channelId"
            | "channelName" | "originalFilename" => {}
            "COUNT" => self.findings.note(
                &place,
                "${COUNT} goes on counting after a restart, and is shared by the channel's destinations.",
                "Set where it stands with `pathways state set --channel NAME COUNT N`.",
            ),
            "maps" => self.read(Map::Any, None, place),
            key => self.read(Map::Any, Some(key), place),
        }
    }

    pub fn take_call(&mut self, call: &Call, place: Place) {
        let callee = call.callee.as_str();
        let (owner, method) = callee.rsplit_once('.').unwrap_or(("", callee));
        let arguments = call.arguments.clone();
        if let Some((map, ..)) = MAPS.iter().find(|(_, _, short)| *short == callee) {
            let is_read = arguments.len() == 1 || *map == Map::Any;
            return self.take_map_call(
                *map,
                if is_read { "get" } else { "put" },
                Use { arguments, place },
            );
        }
        if let Some((map, ..)) = MAPS[1..].iter().find(|(_, name, _)| *name == owner) {
            return self.take_map_call(*map, method, Use { arguments, place });
        }
        if method == "executeCachedQuery" {
            let arguments = vec![Some(call.shape.clone())];
            return self.queries.push(Use { arguments, place });
        }
        self.is_random |= callee.contains("UUID") || callee.contains("andom");
        self.chooses_destinations |= owner == "destinationSet";
        if ["Date", "Calendar"].iter().any(|it| callee.contains(it)) {
            self.clock.get_or_insert_with(|| place.clone());
        }
        self.take_method(owner, method, Use { arguments, place });
    }

    fn take_method(&mut self, owner: &str, method: &str, call: Use) {
        let is_of_message = matches!(owner, "connectorMessage" | "message" | "?");
        match method {
            "routeMessage" | "routeMessageByChannelId" => self.routes.push(call),
            "createDatabaseConnection" => self.connections.push(call),

            "getHeader" | "getHeaderList" => self.headers.push(call),
            "getMessageId" => self.message_id = Some(call.place),
            "getChannelMap" => self.read(Map::Channel, None, call.place),
            "getResponseMap" | "getResponseData" | "getConnectorMessages" => {
                self.read(Map::Response, None, call.place);
            }
            "executeUpdate" | "executeUpdateAndGetGeneratedKeys" => self.findings.needs_work(
                &call.place,
                "The script writes to a database, and scripts can only read from one.",
                "Give the statement to a `postgres` destination, and remove the call.",
            ),
            "getStatusMessage" | "getError" => self.note_wording(&call.place),
            "sendAlert" => self.findings.note(
                &call.place,
                "alerts.sendAlert only writes to the message's log.",
                "To be told, throw an error here, and give an alert rule `failures`.",
            ),
            _ if is_of_message && LACKING_GETTERS.contains(&method) => self.lacks(method, &call),
            _ if owner == "DatabaseConnectionFactory" => self.lacks(method, &call),
            _ => {}
        }
    }

    fn take_map_call(&mut self, map: Map, method: &str, call: Use) {
        let key = call.argument(0).map(str::to_owned);
        let key = if method.ends_with("Sync") {
            key.map(|key| format!("sync/{key}"))
        } else {
            key
        };
        let place = call.place.clone();
        match method.trim_end_matches("Sync") {
            "get" | "containsKey" => self.read(map, key.as_deref(), place),
            "put" | "remove" if map == Map::Configuration => self.lacks(method, &call),
            "put" | "remove" | "putAll" => {
                let value = call.argument(1).map(str::to_owned);
                self.writes.push(MapUse { map, key, value, place });
            }
            "lock" | "unlock" => {}
            _ if map.is_global() || map == Map::Configuration => self.findings.needs_work(
                &place,
                format!("{method}() works on a whole global or configuration map, which is read by key here."),
                "Keep the entries in one object under one key.",
            ),
            "keySet" | "entrySet" | "values" | "size" | "toString" if map == Map::Source => {
                let problem = "This goes through the whole source map, which lacks some of Mirth's keys.";
                self.findings.needs_work(&place, problem, "Read the keys that it needs by name.");
            }
            _ => self.read(map, None, place),
        }
    }

    fn note_wording(&mut self, place: &Place) {
        let problem =
            "Unless a script set it, a response's status message or error is not in Mirth's words.";
        self.findings.note(
            place,
            problem,
            "If a receiver reads that text, write it in the script.",
        );
    }

    fn lacks(&mut self, method: &str, call: &Use) {
        let problem = format!("Pathways has nothing like Mirth's {method}() here.");
        (self.findings).needs_work(&call.place, problem, "Rewrite the line without it.");
    }
}
