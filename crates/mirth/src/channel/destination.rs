//! A channel's destinations, each with its filter, transformer, connector and response transformer.

use serde_json::Value;

use super::connectors::{self, Connector};
use super::scripts::Scope;
use super::transformer::Transformer;
use super::{Draft, Keys};
use crate::finding::Place;
use crate::js::Object;
use crate::names::slug;
use crate::settings::Setting;
use crate::usage::Usage;

pub struct Destination {
    pub id: u64,
    /// Its names in Pathways and in Mirth.
    pub to: String,
    pub name: String,
    pub place: Place,
    pub starts_chain: bool,
    pub transformer: Transformer,
    pub connector: Connector,
    pub response: Transformer,
    /// Whether the destinations behind it wait for its reply.
    pub is_awaited: bool,
}

impl Draft<'_> {
    pub(super) fn destinations(&mut self, list: Setting<'_>) -> Vec<Destination> {
        let mut destinations = Vec::new();
        for setting in list.items() {
            if setting.get("enabled").is_off() {
                let name = setting.whole().text_of("name");
                self.findings.note(
                    &setting.place(),
                    format!("The destination {name:?} is disabled in Mirth, and is left out."),
                    "To have it, enable it there and import again.",
                );
                continue;
            }
            destinations.push(self.destination(setting, destinations.len() as u64 + 1));
        }
        destinations
    }

    fn destination(&mut self, setting: Setting<'_>, number: u64) -> Destination {
        setting.ignore(&["mode"]);
        let name = setting.get("name").raw();
        let to = self.destination_names.claim(&slug(name, "destination"));
        let scope = |stem: String, context| Scope {
            stem,
            context,
            ..Scope::default()
        };

        let own = scope(format!("to-{to}"), "DESTINATION_FILTER_TRANSFORMER");
        let transformer =
            self.transformer(Some(setting.get("filter")), setting.get("transformer"), own);
        self.usage.add(&transformer.usage);
        let connector = connectors::destination(self, setting, &to);
        self.usage.add(&connector.usage);
        let own = scope(
            format!("to-{to}.response"),
            "DESTINATION_RESPONSE_TRANSFORMER",
        );
        let mut response = Transformer::default();
        if setting.get("responseTransformer").exists() {
            response = self.transformer(None, setting.get("responseTransformer"), own);
        }
        if response.is_parsed {
            self.usage.add(&response.usage);
        }
        Destination {
            id: setting.get("metaDataId").number().unwrap_or(number),
            to,
            name: name.to_owned(),
            place: setting.place(),
            starts_chain: setting.get("waitForPrevious").is_off() && number > 1,
            transformer,
            connector,
            response,
            is_awaited: false,
        }
    }
}

impl Destination {
    /// What its filter, its transformer and its connector use.
    pub fn usage(&self) -> Usage {
        let mut usage = self.transformer.usage.clone();
        usage.add(&self.connector.usage);
        usage
    }

    /// The keys under which scripts find its response.
    pub fn response_keys(&self) -> [String; 2] {
        [format!("d{}", self.id), self.name.clone()]
    }

    pub fn described(&self) -> Object {
        let mut described = Object::default();
        described.set("to", self.to.as_str());
        described.set("id", Value::from(self.id));
        described.set("name", self.name.as_str());
        described.flag("startsChain", self.starts_chain);
        described.extend(self.transformer.described.clone());
        described.extend(self.connector.described.clone());
        described.flag("isQueued", self.connector.is_queued);
        described.flag("isAnswered", self.connector.is_answered);
        described.flag("isAwaited", self.is_awaited);
        if self.response.is_parsed || self.is_awaited || self.connector.runs_script {
            described.set_unless_empty("response", self.response.described.clone());
        }
        described
    }

    pub fn keys(&self) -> Keys {
        in_dry_run(&self.to, self.connector.keys.clone())
    }
}

/// Nothing may be sent twice while Mirth still runs.
pub fn in_dry_run(name: &str, connector: Keys) -> Keys {
    let mut keys = Keys::from_iter([("name".to_owned(), name.into())]);
    keys.extend(connector);
    keys.insert("dryRun".into(), true.into());
    keys
}
