//! `pathways.yaml`: what holds for the whole project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use tracing::level_filters::LevelFilter;

use super::lookup::WrittenLookups;
use super::{AlertSettings, Environment, Faults, Finding, Vars};
use pathways_format::Charset;
use pathways_model::{ContentPolicy, Listen, Secret, Span, StoragePolicy};
use pathways_tls::{ClientSettings, ServerSettings};

pub const PROJECT_FILE: &str = "pathways.yaml";

/// The settings of a whole project. Every key is optional. A running engine takes up changes to
/// `vars`, `lookups`, `tables`, `alerts`, `storage.content` and the two retentions; the other keys
/// need a restart.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct ProjectSettings {
    /// Where messages are kept, and for how long.
    pub storage: StorageSettings,
    /// The keys that seal stored content.
    pub encryption: pathways_crypto::Settings,
    /// The listener for /health, /livez, /readyz and /metrics.
    pub health: HealthSettings,
    /// The listener for the API and the console. Off by default.
    pub admin: Option<AdminSettings>,
    /// What to watch for, and whom to tell.
    pub alerts: AlertSettings,
    /// What the engine writes to stderr.
    pub log: LogSettings,
    /// The systems that every channel's scripts may ask with `context.lookup`, each under a name.
    pub lookups: WrittenLookups,
    /// How the files in `tables/` are read.
    pub tables: TableSettings,
    /// Values for transforms, in `context.vars`. A channel's and a destination's override these.
    pub vars: Vars,
    /// The environment that is laid over this file.
    #[serde(skip)]
    pub environment: Option<Environment>,
    /// Of `lookups` as they are written, if there are any.
    #[serde(skip)]
    pub lookups_hash: Option<[u8; 32]>,
    /// This file, and what it brings in with `${file:…}`.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
    #[serde(skip)]
    pub warnings: Vec<Finding>,
    /// The sections that have faults, and stand at their defaults.
    #[serde(skip)]
    pub left_out: BTreeMap<&'static str, Faults>,
}

impl ProjectSettings {
    pub fn environment_name(&self) -> Option<&str> {
        self.environment.as_ref().map(|it| it.name.as_str())
    }

    /// The file that has the last word on these settings.
    pub fn last_file(&self) -> &Path {
        (self.environment.as_ref()).map_or(Path::new(PROJECT_FILE), |it| &it.project.path)
    }

    /// The faults of the sections that were left out, if there are any.
    pub fn faults(&self) -> Option<Faults> {
        (!self.left_out.is_empty()).then(|| self.left_out.values().cloned().collect())
    }

    /// The first key that differs from a running engine's, of those that it reads only at its start.
    pub fn needs_restart_after(&self, running: &Self) -> Option<&'static str> {
        let (new, old) = (&self.storage, &running.storage);
        let changes = [
            ("storage.path", new.path != old.path),
            ("storage.url", new.url != old.url),
            ("storage.tls", new.tls != old.tls),
            ("storage.window", new.window != old.window),
            ("storage.lease", new.lease != old.lease),
            ("encryption", self.encryption != running.encryption),
            ("health", self.health != running.health),
            ("admin", self.admin != running.admin),
            ("log", self.log != running.log),
        ];
        changes
            .into_iter()
            .find_map(|(key, changed)| changed.then_some(key))
    }

    /// The files whose expiry is worth a warning.
    pub fn certificate_files(&self) -> Vec<PathBuf> {
        let admin = self.admin.iter().flat_map(|admin| &admin.tls);
        let storage = self
            .storage
            .tls
            .iter()
            .flat_map(ClientSettings::certificate_files);
        let recipients = self.alerts.recipients.iter();
        let lookups = self.lookups.values();
        admin
            .flat_map(ServerSettings::certificate_files)
            .chain(storage)
            .chain(lookups.flat_map(|it| it.connector.certificate_files()))
            .chain(recipients.flat_map(|it| it.connector.certificate_files()))
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct StorageSettings {
    /// The SQLite database, on a local disk. The default is `data/pathways.db`.
    pub path: PathBuf,
    /// A PostgreSQL database, in place of `path`: `postgres://USER:PASSWORD@HOST/DATABASE`.
    pub url: Option<Secret>,
    /// TLS to PostgreSQL.
    pub tls: Option<ClientSettings>,
    /// How many deliveries of a queue are claimed at once, up to 4096. A power loss repeats at most
    /// so many. The default is 256.
    pub window: u32,
    /// With PostgreSQL, how long a node may be silent before another takes over its work, from 1s
    /// to 1h. The default is `6s`.
    pub lease: Span,
    /// `dropAfterDelivery` removes the content of a message and its outputs once all are delivered.
    /// The default is `keep`.
    pub content: ContentPolicy,
    /// How long finished messages are kept. Failed ones stay until they are cleared or purged.
    /// The default is `30d`.
    pub retention: Span,
    /// The age from which `failures purge` takes a failure. The default is `30d`.
    pub failure_retention: Span,
}

impl Default for StorageSettings {
    fn default() -> Self {
        Self {
            path: "data/pathways.db".into(),
            url: None,
            tls: None,
            window: 256,
            lease: Span::seconds(6),
            content: ContentPolicy::Keep,
            retention: Span::days(30),
            failure_retention: Span::days(30),
        }
    }
}

impl StorageSettings {
    /// Holds a [`node_folder`](Self::node_folder) for each engine that has run from this project.
    pub fn nodes_folder(&self) -> PathBuf {
        let mut name = self.path.clone().into_os_string();
        name.push("-nodes");
        name.into()
    }

    /// Where an engine keeps what must work while its database does not.
    pub fn node_folder(&self, node: &str) -> PathBuf {
        self.nodes_folder().join(match self.url {
            Some(_) => format!("node-{node}"),
            None => "engine".to_owned(),
        })
    }

    /// The rules for a channel that overrides none.
    pub fn policy(&self) -> StoragePolicy {
        StoragePolicy {
            content: self.content,
            retention: self.retention,
            failure_retention: self.failure_retention,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct HealthSettings {
    /// A port, or ADDRESS:PORT. The default is `127.0.0.1:8080`.
    pub listen: Listen,
}

impl Default for HealthSettings {
    fn default() -> Self {
        let listen = Listen::loopback(8080);
        Self { listen }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct AdminSettings {
    /// A port, or ADDRESS:PORT.
    pub listen: Listen,
    /// Serves HTTPS in place of HTTP.
    pub tls: Option<ServerSettings>,
    /// How long a sign-in to the console lasts, up to 30d. The default is `12h`.
    #[serde(default = "default_session_lifetime")]
    pub session_lifetime: Span,
    /// With `true`, `pathways start` prints a link that signs one browser in as an admin.
    #[serde(default)]
    pub sign_in_link: bool,
}

fn default_session_lifetime() -> Span {
    Span::seconds(12 * 3600)
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct TableSettings {
    /// The character set of the tables that are not in Unicode, such as `windows-1252` for Excel's
    /// plain "CSV" in Western Europe and the Americas. Without it, such a table is refused.
    /// None by default.
    pub charset: Option<Charset>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct LogSettings {
    /// Lines for people to read, or one JSON object on each line. The default is `text`.
    pub format: LogFormat,
    /// The lowest level that is logged. The default is `info`.
    pub level: LogLevel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum LogLevel {
    Error,
    Warn,
    #[default]
    Info,
    Debug,
}

impl From<LogLevel> for LevelFilter {
    fn from(level: LogLevel) -> Self {
        match level {
            LogLevel::Error => Self::ERROR,
            LogLevel::Warn => Self::WARN,
            LogLevel::Info => Self::INFO,
            LogLevel::Debug => Self::DEBUG,
        }
    }
}
