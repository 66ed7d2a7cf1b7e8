//! `pathways.yaml`: what holds for the whole project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;
use tracing::level_filters::LevelFilter;

use super::lookup::WrittenLookups;
use super::yaml::SettingsFile;
use super::{AlertSettings, Faults, Finding, Vars, lookup_checks};
use pathways_model::{ContentPolicy, Listen, Secret, Span, StoragePolicy};
use pathways_store::queues;
use pathways_tls::{ClientSettings, ServerSettings};

pub const PROJECT_FILE: &str = "pathways.yaml";

/// The sections without which the database can still be opened, and its messages worked on.
const OPTIONAL_SECTIONS: [&str; 6] = ["admin", "alerts", "health", "log", "lookups", "vars"];

/// The settings of a whole project. Every key is optional. A running engine takes up changes to
/// `vars`, `lookups`, `alerts`, `storage.content` and the two retentions; the other keys need a
/// restart.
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
    /// Values for transforms, in `context.vars`. A channel's and a destination's override these.
    pub vars: Vars,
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

/// Does without a section that has faults, where that is possible: a missing password for alerts
/// must stop neither the feeds nor the commands.
pub fn load_project() -> Result<ProjectSettings, Faults> {
    let mut left_out = BTreeMap::new();
    let mut project = loop {
        let mut faults = match load_without(&Vec::from_iter(left_out.keys().copied())) {
            Ok(project) => break project,
            Err(faults) => faults,
        };
        let is_at_fault = |section: &&str| {
            let mut findings = faults.findings.iter();
            !left_out.contains_key(*section) && findings.any(|it| it.section() == *section)
        };
        let Some(section) = OPTIONAL_SECTIONS.into_iter().find(is_at_fault) else {
            return Err(left_out.into_values().chain([faults]).collect());
        };
        faults.findings.retain(|it| it.section() == section);
        left_out.insert(section, faults);
    };
    let looked_for = left_out.values().flat_map(|faults| faults.files.clone());
    project.files.extend(looked_for);
    if left_out.contains_key("lookups") {
        project.lookups = lookups_despite_faults().unwrap_or_default();
    }
    project.alerts.faults = left_out.get("alerts").cloned();
    project.left_out = left_out;
    Ok(project)
}

/// The look-ups, if their keys can be read. A secret that one lacks then keeps neither the others
/// from being asked, nor its own recorded answers from being replayed.
pub fn lookups_despite_faults() -> Option<WrittenLookups> {
    let others = Vec::from_iter(OPTIONAL_SECTIONS.into_iter().filter(|it| *it != "lookups"));
    let loaded = SettingsFile::load::<ProjectSettings>(project_file().ok()?, &others);
    let (mut file, mut project) = loaded.ok()?;
    check_lookups(&mut project.lookups, &mut file);
    Some(project.lookups)
}

fn check_lookups(lookups: &mut WrittenLookups, file: &mut SettingsFile) {
    lookup_checks::check(lookups, file);
    lookups.values_mut().for_each(|it| it.is_shared = true);
}

/// Fails on any fault.
pub fn load_whole_project() -> Result<ProjectSettings, Faults> {
    load_without(&[])
}

fn load_without(sections: &[&str]) -> Result<ProjectSettings, Faults> {
    let path = project_file()?;
    let (mut file, mut project) = SettingsFile::load::<ProjectSettings>(path, sections)?;
    check_storage(&project.storage, &mut file);
    if project.encryption.key_file.is_some() && project.encryption.keys.is_some() {
        file.fault("encryption", "give `keyFile` or `keys`, not both");
    }
    if let Some(admin) = &project.admin {
        check_admin(admin, &project.health, &mut file);
    }
    project.alerts.check(&mut file);
    check_lookups(&mut project.lookups, &mut file);
    (project.files, project.warnings) = (file.files.clone(), file.warnings.clone());
    file.verdict().map(|()| project)
}

fn project_file() -> Result<&'static Path, Finding> {
    let names = [PROJECT_FILE, "pathways.yml"].map(Path::new);
    let exists = |name: &Path| {
        let unreadable = |error| Finding::new(name, None, format!("cannot be read: {error}"));
        name.try_exists().map_err(unreadable)
    };
    let message = match [exists(names[0])?, exists(names[1])?] {
        [true, false] => return Ok(names[0]),
        [false, true] => return Ok(names[1]),
        [true, true] => "pathways.yml is here too; remove one of the two",
        [false, false] => {
            "not found; go to a project's folder, name it with --project, or make one with `pathways init`"
        }
    };
    Err(Finding::new(names[0], None, message))
}

fn check_storage(storage: &StorageSettings, file: &mut SettingsFile) {
    if let Some(url) = &storage.url {
        if file.has("storage.path") {
            file.fault(
                "storage",
                "give `path` for SQLite or `url` for PostgreSQL, not both",
            );
        }
        if let Err(fault) = pathways_tls::postgres::parse_url(url) {
            file.fault("storage.url", fault.to_string());
        }
    } else if storage.tls.is_some() {
        file.fault("storage.tls", "this is for PostgreSQL, so it needs `url`");
    } else if storage.path.is_dir() || storage.path.file_name().is_none() {
        file.fault("storage.path", "expected a file, such as data/pathways.db");
    }
    for fault in storage.tls.iter().flat_map(ClientSettings::check) {
        file.fault("storage", fault);
    }
    let window = storage.window as usize;
    file.require_within("storage.window", window, 1..=queues::MAX_WINDOW);
    let leases = Span::seconds(1)..=Span::seconds(3600);
    file.require_within("storage.lease", storage.lease, leases);
}

fn check_admin(admin: &AdminSettings, health: &HealthSettings, file: &mut SettingsFile) {
    if clash(admin.listen, health.listen) {
        file.fault(
            "admin.listen",
            "health listens on this port; choose another",
        );
    }
    for fault in admin.tls.iter().flat_map(ServerSettings::check) {
        file.fault("admin", fault);
    }
    let lifetimes = Span::seconds(1)..=Span::days(30);
    file.require_within("admin.sessionLifetime", admin.session_lifetime, lifetimes);
    if admin.tls.is_none() && !admin.listen.0.ip().is_loopback() {
        let text = "passwords and messages will cross the network in plaintext; set `tls`";
        file.warn("admin.listen", text);
    }
}

/// Whether two listeners cannot both have their ports.
pub(super) fn clash(Listen(one): Listen, Listen(other): Listen) -> bool {
    let covers = |wide: std::net::SocketAddr, narrow: std::net::SocketAddr| {
        wide.ip().is_unspecified() && (wide.is_ipv6() || narrow.is_ipv4())
    };
    let overlap = one.ip() == other.ip() || covers(one, other) || covers(other, one);
    overlap && one.port() == other.port() && one.port() != 0
}
