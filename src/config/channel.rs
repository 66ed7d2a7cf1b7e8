//! A channel: as its file writes it, and with the project's settings and the defaults applied.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;

use super::duplicates::WrittenDuplicates;
use super::lookup::{Lookup, WrittenLookups};
use super::validate::Validate;
use super::yaml::SettingsFile;
use super::{Destination, DuplicateKey, Duplicates, ProjectSettings, TableSettings, Vars, merged};
use pathways_connector::SourceSettings;
use pathways_format::hl7::Profile;
use pathways_format::{CsvSettings, Path, Reading, properties};
use pathways_model::{ContentPolicy, Format, Limits, Span, StoragePolicy};

#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    pub name: String,
    pub file: PathBuf,
    /// Of the file as it is written, before `${…}` is filled in.
    pub text_hash: [u8; 32],
    /// Its own file, and what that brings in with `${file:…}`.
    pub files: Vec<PathBuf>,
    pub enabled: bool,
    pub reading: Arc<Reading>,
    pub source: SourceSettings,
    pub transform: Option<PathBuf>,
    pub limits: Limits,
    pub storage: StoragePolicy,
    pub index: BTreeMap<String, Path>,
    pub duplicates: Duplicates,
    pub catalog: Option<Path>,
    /// The project's, overridden by its own.
    pub lookups: BTreeMap<String, Arc<Lookup>>,
    /// Of those in `pathways.yaml`, as they are written.
    pub shared_lookups_hash: Option<[u8; 32]>,
    pub tables: TableSettings,
    pub vars: Vars,
    pub destinations: Vec<Arc<Destination>>,
}

/// Who answers a sender that waits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Responder<'a> {
    Destination(&'a str),
    Transform { timeout: Span },
}

/// A channel of the right shape, while its cross-checks are made.
pub(super) struct Draft {
    pub channel: Channel,
    pub file: SettingsFile,
}

/// A channel, in `channels/NAME.yaml`. Its name is that of its file.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "Channel")]
pub(super) struct WrittenChannel {
    /// A note for people; the engine does not read it.
    #[serde(rename = "description")]
    _description: Option<String>,
    /// With `false`, the channel is checked and can be tried, but does not run. The default is `true`.
    enabled: Option<bool>,
    /// How the messages received are read. The default is `hl7v2`.
    #[serde(default)]
    format: Format,
    /// How CSV is read, with `format: csv`. Each column that a path of the channel names is added
    /// to `csv.columns`.
    #[serde(default)]
    csv: CsvSettings,
    /// With `true`, an HL7 message that breaks the standard is refused. The path of a site's profile
    /// adds that site's rules. The default is `false`.
    #[serde(default)]
    pub validate: Validate,
    /// Where messages come from.
    source: SourceSettings,
    /// A .js, .ts, .wasm or .wat file. Without one, the bytes received are forwarded.
    transform: Option<PathBuf>,
    /// What one message may cost.
    #[serde(default)]
    limits: Limits,
    /// Overrides the project's rules on what is kept.
    #[serde(default)]
    storage: StorageOverrides,
    /// Names and paths to search by, with `messages --where NAME=VALUE`. An HL7 channel always has
    /// `controlId` and `type`.
    #[serde(default)]
    index: BTreeMap<String, Path>,
    /// How a repeated message is recognised, and what becomes of it.
    #[serde(default)]
    duplicates: WrittenDuplicates,
    /// Keeps the latest message of each key past its retention, for `destination sync`. It cannot
    /// be used with `dropAfterDelivery`.
    catalog: Option<Catalog>,
    /// The systems that scripts may ask with `context.lookup`, each under a name. They override the
    /// project's name by name.
    #[serde(default)]
    pub lookups: WrittenLookups,
    /// Values for transforms, which override the project's name by name.
    #[serde(default)]
    vars: Vars,
    /// Where outputs go. Each has a queue of its own.
    destinations: Vec<Destination>,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct StorageOverrides {
    /// Whether content is kept once it is delivered. The project's by default.
    content: Option<ContentPolicy>,
    /// How long finished messages are kept. The project's by default.
    retention: Option<Span>,
    /// The age from which `failures purge` takes a failure. The project's by default.
    failure_retention: Option<Span>,
}

impl StorageOverrides {
    fn over(self, project: StoragePolicy) -> StoragePolicy {
        StoragePolicy {
            content: self.content.unwrap_or(project.content),
            retention: self.retention.unwrap_or(project.retention),
            failure_retention: self.failure_retention.unwrap_or(project.failure_retention),
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Catalog {
    /// The path of the value that names a record, such as PID-3.1.
    key: Path,
}

impl WrittenChannel {
    pub fn resolve(
        mut self,
        name: &str,
        file: &SettingsFile,
        profile: Option<Profile>,
        project: &ProjectSettings,
    ) -> Channel {
        for &(name, path) in properties(self.format).index {
            let path = path.parse().expect("the built-in paths are valid");
            self.index.entry(name.to_owned()).or_insert(path);
        }
        let vars = merged(&project.vars, self.vars);
        let with_vars = |destination: Destination| {
            let vars = merged(&vars, destination.vars);
            Arc::new(Destination {
                vars,
                ..destination
            })
        };
        let lookups = project.lookups.clone().into_iter().chain(self.lookups);
        let (charset, default_charset) = self.source.charsets();
        let mut channel = Channel {
            name: name.to_owned(),
            file: file.path.clone(),
            text_hash: file.text_hash,
            files: file.files.clone(),
            enabled: self.enabled.unwrap_or(true),
            reading: Arc::new(Reading {
                format: self.format,
                charset,
                default_charset,
                csv: self.csv,
                profile: profile.map(Arc::new),
            }),
            duplicates: self.duplicates.resolve(&self.source),
            source: self.source,
            transform: self.transform,
            limits: self.limits,
            storage: self.storage.over(project.storage.policy()),
            index: self.index,
            catalog: self.catalog.map(|catalog| catalog.key),
            lookups: lookups.map(|(name, it)| (name, Arc::new(it))).collect(),
            shared_lookups_hash: project.lookups_hash,
            tables: project.tables,
            destinations: self.destinations.into_iter().map(with_vars).collect(),
            vars,
        };
        channel.expect_named_columns();
        channel
    }
}

impl Channel {
    pub fn destination(&self, name: &str) -> Option<&Arc<Destination>> {
        self.destinations.iter().find(|each| each.name == name)
    }

    /// A destination that is named `transform` comes before the transform.
    pub fn responder(&self) -> Option<Responder<'_>> {
        let name = self.source.respond()?;
        if name != "transform" || self.destination(name).is_some() {
            return Some(Responder::Destination(name));
        }
        let timeout = self.source.respond_timeout().unwrap_or(Span::seconds(10));
        Some(Responder::Transform { timeout })
    }

    pub fn transform_responds(&self) -> bool {
        matches!(self.responder(), Some(Responder::Transform { .. }))
    }

    pub fn destination_names(&self) -> Vec<String> {
        self.destinations.iter().map(|it| it.name.clone()).collect()
    }

    /// Those of its source, its destinations and its own look-ups.
    pub fn certificate_files(&self) -> Vec<PathBuf> {
        let mut files = self.source.certificate_files();
        for destination in &self.destinations {
            files.extend(destination.connector.certificate_files());
        }
        let own = self.lookups.values().filter(|lookup| !lookup.is_shared);
        files.extend(own.flat_map(|lookup| lookup.connector.certificate_files()));
        files
    }

    /// The paths that read the message received, each with the key at which it is written.
    pub(super) fn paths(&self) -> Vec<(String, &Path)> {
        let indexed = self.index.iter();
        let mut paths: Vec<_> = indexed
            .map(|(name, path)| (format!("index.{name}"), path))
            .collect();
        if let DuplicateKey::Paths(key) = &self.duplicates.key {
            let parts = key.iter().enumerate();
            paths.extend(parts.map(|(at, path)| (format!("duplicates.key.{at}"), path)));
        }
        paths.extend(
            self.catalog
                .iter()
                .map(|path| ("catalog.key".to_owned(), path)),
        );
        for (at, destination) in self.destinations.iter().enumerate() {
            let keys = format!("destinations.{at}.orderBy");
            paths.extend(destination.order_by.as_ref().map(|path| (keys, path)));
        }
        paths
    }

    /// A file without a column that a path names is then refused, not read as empty values.
    fn expect_named_columns(&mut self) {
        if properties(self.reading.format).has_columns {
            let columns: Vec<String> = self
                .paths()
                .iter()
                .map(|(_, path)| path.to_string())
                .collect();
            Arc::make_mut(&mut self.reading).csv.columns.extend(columns);
        }
    }
}
