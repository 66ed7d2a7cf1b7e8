//! Sorts what the given files hold into channels, code templates and the server's own settings.

use std::collections::BTreeMap;

use crate::xml::{self, Element};

/// What a server's configuration holds that no channel's bytes depend on.
const OF_THE_SERVER: [&str; 9] = [
    "date",
    "channelTags",
    "users",
    "serverSettings",
    "updateSettings",
    "pluginProperties",
    "resourceProperties",
    "channelDependencies",
    "databaseDrivers",
];

pub struct ExportedChannel {
    /// The file that it came from.
    pub file: String,
    pub element: Element,
}

impl ExportedChannel {
    pub fn id(&self) -> &str {
        self.element.text_of("id").trim()
    }

    pub fn name(&self) -> &str {
        self.element.text_of("name")
    }

    fn revision(&self) -> u64 {
        self.element.text_of("revision").trim().parse().unwrap_or(0)
    }
}

#[derive(Default)]
pub struct Exports {
    pub(crate) channels: Vec<ExportedChannel>,
    pub(crate) libraries: Vec<Element>,
    /// Those that were exported without their library.
    pub(crate) code_templates: Vec<Element>,
    /// By Mirth's name for each, such as `Preprocessor`.
    pub(crate) global_scripts: BTreeMap<String, String>,
    pub(crate) configuration_map: BTreeMap<String, String>,
    /// What is in the files and is not imported.
    pub(crate) remarks: Vec<String>,
}

impl Exports {
    /// Takes in one file. An error starts with the file's name.
    pub fn read(&mut self, file: &str, bytes: &[u8]) -> Result<(), String> {
        let roots = xml::parse_all(bytes).map_err(|why| format!("{file} {why}"))?;
        let taken = roots.into_iter().try_for_each(|root| self.take(file, root));
        taken.map_err(|why| format!("{file} {why}"))
    }

    pub fn is_empty(&self) -> bool {
        self.channels.is_empty() && self.libraries.is_empty() && self.code_templates.is_empty()
    }

    fn take(&mut self, file: &str, element: Element) -> Result<(), String> {
        match element.name.as_str() {
            "channel" => return self.take_channel(file, element),
            "list"
            | "set"
            | "channels"
            | "channelGroups"
            | "codeTemplateLibraries"
            | "codeTemplates" => return self.take_all(file, element.children),
            "channelGroup" => {
                let lists = element.children.into_iter();
                return self.take_all(file, lists.filter(|it| it.name == "channels"));
            }
            "serverConfiguration" => return self.take_server(file, element),
            "codeTemplateLibrary" => self.libraries.push(element),
            "codeTemplate" => self.code_templates.push(element),
            "map" | "globalScripts" | "configurationMap" => self.take_map(&element),
            old if old.starts_with("com.webreach.") => return Err(BEFORE_VERSION_3.to_owned()),
            _ => return Err(NOT_AN_EXPORT.to_owned()),
        }
        Ok(())
    }

    fn take_all(
        &mut self,
        file: &str,
        elements: impl IntoIterator<Item = Element>,
    ) -> Result<(), String> {
        (elements.into_iter()).try_for_each(|element| self.take(file, element))
    }

    fn take_server(&mut self, file: &str, server: Element) -> Result<(), String> {
        for part in server.children {
            let (name, line) = (part.name.clone(), part.line);
            match name.as_str() {
                "channels" | "channelGroups" | "codeTemplateLibraries" | "codeTemplates"
                | "globalScripts" | "configurationMap" => self.take(file, part)?,
                _ if part.children.is_empty() || OF_THE_SERVER.contains(&name.as_str()) => {}
                "alerts" => self.remarks.push(format!(
                    "{file}:{line}: alerts are not imported; write them under `alerts` in pathways.yaml"
                )),
                _ => (self.remarks).push(format!("{file}:{line}: <{name}> is not imported")),
            }
        }
        Ok(())
    }

    fn take_channel(&mut self, file: &str, element: Element) -> Result<(), String> {
        let version = element.attribute("version");
        let version = version.unwrap_or(element.text_of("version"));
        if matches!(version.split('.').next(), Some("1" | "2")) {
            return Err(BEFORE_VERSION_3.to_owned());
        }
        if element.child("sourceConnector").is_none() {
            // A server's groups only name their channels.
            let is_reference = element.child("id").is_some() && element.child("name").is_none();
            return is_reference.then_some(()).ok_or(NOT_AN_EXPORT.to_owned());
        }
        for holder in [Some(&element), element.child("exportData")]
            .into_iter()
            .flatten()
        {
            (self.libraries).extend_from_slice(holder.items_of("codeTemplateLibraries"));
        }
        let file = file.to_owned();
        self.add(ExportedChannel { file, element });
        Ok(())
    }

    /// Of two exports of one channel, the later revision counts.
    fn add(&mut self, channel: ExportedChannel) {
        let mut known = self.channels.iter_mut();
        let Some(twin) = known.find(|it| it.id() == channel.id() && it.name() == channel.name())
        else {
            return self.channels.push(channel);
        };
        let passed_over = match channel.revision() >= twin.revision() {
            true => std::mem::replace(twin, channel),
            false => channel,
        };
        self.remarks.push(format!(
            "{}: the channel {:?} is also in {}, from which it is imported",
            passed_over.file,
            twin.name(),
            twin.file
        ));
    }

    /// The global scripts, or the configuration map, whose values have a comment beside them.
    fn take_map(&mut self, map: &Element) {
        for entry in map.all("entry") {
            let [key, value] = &entry.children[..] else {
                continue;
            };
            let (entries, text) = match value.name == "string" {
                true => (&mut self.global_scripts, value.text.as_str()),
                false => (&mut self.configuration_map, value.text_of("value")),
            };
            entries.insert(key.text.clone(), text.to_owned());
        }
    }
}

const NOT_AN_EXPORT: &str = "is not an export of a channel, a channel group, code templates, \
    global scripts or a server's configuration";
const BEFORE_VERSION_3: &str =
    "is from a Mirth before 3.0; import it into a later Mirth, and export it from there";
