//! Turns one exported channel into its settings, its scripts and its findings.

mod connectors;
mod database;
mod destination;
mod hooks;
pub mod links;
mod maps;
mod replies;
pub mod scripts;
mod source;
mod transformer;
pub mod values;

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use crate::Options;
use crate::code_templates::CodeTemplate;
use crate::export::ExportedChannel;
use crate::finding::{Findings, Place};
use crate::js::{Js, Object};
use crate::names::{Names, one_line};
use crate::project::File;
use crate::secrets::{self, Variable, Variables};
use crate::settings::{Read, Setting};
use crate::usage::{MapUse, Usage};
use links::Links;

/// The keys of a YAML mapping, in order.
pub type Keys = Map<String, Value>;

/// What all channels of an import share.
pub struct Server<'a> {
    pub options: &'a Options,
    pub code_templates: Vec<CodeTemplate>,
    pub global_scripts: &'a BTreeMap<String, String>,
    pub configuration_map: &'a BTreeMap<String, String>,
}

/// A channel while it is being made.
pub struct Draft<'a> {
    pub server: &'a Server<'a>,
    pub links: &'a mut Links,
    pub name: &'a str,
    pub id: &'a str,
    pub mirth_name: &'a str,
    pub findings: Findings,
    pub variables: Variables,
    /// What the scripts and templates up to here use.
    pub usage: Usage,
    /// Whether one message that Pathways receives may be several of Mirth's.
    pub splits_messages: bool,
    /// What the deploy scripts put into the global maps.
    deployed: Vec<MapUse>,
    has_preprocessor: bool,
    destination_names: Names,
    files: Vec<File>,
    imports: Vec<String>,
}

pub struct Converted {
    pub settings: Keys,
    pub scripts: Vec<File>,
    pub findings: Findings,
    pub variables: Vec<Variable>,
    /// Whether Mirth starts it.
    pub is_enabled: bool,
    /// The names of its destinations, by their ids in Mirth.
    pub destinations: BTreeMap<u64, String>,
    pub uses_global_channel_map: bool,
    /// Where its source is in the export.
    pub source: Place,
}

pub fn convert(
    exported: &ExportedChannel,
    name: &str,
    server: &Server<'_>,
    links: &mut Links,
) -> Converted {
    let read = Read::default();
    let channel = Setting::new(&exported.element, &read);
    let draft = Draft {
        server,
        links,
        name,
        id: exported.id(),
        mirth_name: exported.name(),
        findings: Findings::default(),
        variables: Variables::new(name),
        usage: Usage::default(),
        splits_messages: source::splits_messages(channel.get("sourceConnector")),
        deployed: Vec::new(),
        has_preprocessor: false,
        destination_names: Names::default(),
        files: Vec::new(),
        imports: Vec::new(),
    };
    draft.convert(channel)
}

impl Draft<'_> {
    fn convert(mut self, channel: Setting<'_>) -> Converted {
        // With this name, a destination would take the place of the script in `respond`.
        self.destination_names.reserve("transform");
        let mut described = Object::default();
        described.set("id", self.id);
        described.set("name", self.mirth_name);
        let surveyed = self.survey_deploy_scripts(channel);
        described.set_unless_empty("preprocessors", self.preprocessors(channel));

        let connector = channel.get("sourceConnector");
        let transformer = self.source_transformer(connector);
        let mut destinations = self.destinations(channel.get("destinationConnectors"));
        let (postprocessors, afterwards) = self.postprocessors(channel);
        let source = self.source(connector, transformer);
        self.wait_for_replies(&mut destinations, &afterwards, &source);

        described.set_unless_empty("deploy", self.deploy_scripts(surveyed));
        self.undeploy_script(channel);
        described.set("source", source.connector.described);
        let parts = destinations.iter().map(|it| Js::from(it.described()));
        described.set("destinations", Vec::from_iter(parts));
        described.set_unless_empty("postprocessors", postprocessors);
        let mut queues = Vec::from_iter(destinations.iter().map(|it| it.keys()));
        described.set_unless_empty("routes", self.routes(&mut queues));
        let mut lookups = Keys::new();
        described.set_unless_empty("queries", self.queries(&mut lookups));
        self.write_entry(described);

        let mut settings = Keys::new();
        settings.insert("description".into(), description(channel).into());
        settings.insert("format".into(), source.format.into());
        settings.insert("source".into(), source.connector.keys.into());
        settings.insert("transform".into(), self.entry().into());
        settings.insert("storage".into(), self.storage(channel).into());
        settings.insert("lookups".into(), lookups.into());
        let vars = self.vars(&destinations, source.format == "hl7v2");
        settings.insert("vars".into(), json!({ "mirth": vars }));
        settings.retain(|_, value| !value.as_object().is_some_and(Map::is_empty));
        settings.insert("destinations".into(), queues.into());

        let is_enabled = self.is_enabled(channel);
        self.findings.extend_in_export(channel.unread());
        self.findings.0.append(&mut self.usage.findings.0);
        Converted {
            settings,
            is_enabled,
            destinations: destinations
                .iter()
                .map(|it| (it.id, it.to.clone()))
                .collect(),
            uses_global_channel_map: self.uses_global_channel_map(),
            source: connector.place(),
            scripts: self.files,
            findings: self.findings,
            variables: self.variables.list,
        }
    }

    pub fn entry(&self) -> String {
        format!("transforms/{}/channel.js", self.name)
    }

    fn write_entry(&mut self, described: Object) {
        let imports = String::from_iter(self.imports.iter().map(|line| format!("{line}\n")));
        let text = format!(
            "// Runs the channel {:?} as Mirth did. Its addresses and queues are in channels/{}.yaml.\n\n\
             import {{ channel }} from \"pathways:mirth\";\n{imports}\nexport default channel({});\n",
            one_line(self.mirth_name),
            self.name,
            Js::from(described).written(0),
        );
        self.files.push(File {
            path: self.entry(),
            text,
        });
    }

    fn storage(&mut self, channel: Setting<'_>) -> Keys {
        let properties = channel.get("properties");
        properties.ignore(&[
            "clearGlobalChannelMap",
            "encryptData",
            "encryptMessageContent",
            "encryptAttachments",
            "encryptCustomMetaData",
            "removeOnlyFilteredOnCompletion",
            "removeAttachmentsOnCompletion",
            "storeAttachments",
            "metaDataColumns",
            "archiveEnabled",
            "tags",
            "resourceIds",
            "pruneContentDays",
            "pruneErroredMessages",
        ]);
        self.check_attachments(properties.get("attachmentProperties"));
        let mut keys = Keys::new();
        let keeps_none = matches!(
            properties.get("messageStorageMode").text(),
            "METADATA" | "DISABLED"
        );
        let removes = properties.get("removeContentOnCompletion").is_on();
        if keeps_none || (removes && !properties.get("removeOnlyFilteredOnCompletion").is_on()) {
            keys.insert("content".into(), "dropAfterDelivery".into());
        }
        let pruning = channel
            .get("exportData")
            .get("metadata")
            .get("pruningSettings");
        let days = [pruning, properties].map(|it| it.get("pruneMetaDataDays").number());
        if let Some(days) = days
            .into_iter()
            .flatten()
            .find(|days| (1..36_500).contains(days))
        {
            keys.insert("retention".into(), format!("{days}d").into());
        }
        keys
    }

    fn check_attachments(&mut self, handler: Setting<'_>) {
        let kind = handler.whole().text_of("type");
        if !matches!(kind, "" | "None") {
            self.findings.needs_work(
                &handler.place(),
                format!("The attachment handler {kind:?} is not carried over, so attachments stay in the message."),
                "That is the same if every destination puts them back, and no script reads them. Check that it is so.",
            );
        }
    }

    fn is_enabled(&mut self, channel: Setting<'_>) -> bool {
        channel.ignore(&[
            "id",
            "name",
            "nextMetaDataId",
            "revision",
            "lastModified",
            "version",
            "exportData",
            "codeTemplateLibraries",
            "dependentIds",
            "dependencyIds",
        ]);
        let switches = [
            channel.get("enabled"),
            channel.get("exportData").get("metadata").get("enabled"),
        ];
        let state = channel.get("properties").get("initialState");
        let is_stopped = matches!(state.text(), "STOPPED" | "PAUSED");
        let Some(off) = switches
            .into_iter()
            .find(|it| it.is_off())
            .or(is_stopped.then_some(state))
        else {
            return true;
        };
        self.findings.note(
            &off.place(),
            "Mirth does not start this channel by itself, so it is disabled here.",
            "Remove `enabled: false` if it should run.",
        );
        false
    }
}

fn description(channel: Setting<'_>) -> String {
    let parts = ["name", "description"].map(|it| one_line(channel.get(it).text()));
    let text = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty())).join(": ");
    values::literal(&secrets::hidden(&text))
}
