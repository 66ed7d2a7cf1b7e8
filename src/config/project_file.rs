//! Finds, reads and checks `pathways.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use super::lookup::WrittenLookups;
use super::project::{AdminSettings, HealthSettings, ProjectSettings, StorageSettings};
use super::yaml::SettingsFile;
use super::{Environment, Faults, Finding, PROJECT_FILE, lookup_checks};
use pathways_model::{Listen, Span};
use pathways_store::queues;
use pathways_tls::{ClientSettings, ServerSettings};

/// The sections without which the database can still be opened, and its messages worked on.
const OPTIONAL_SECTIONS: [&str; 7] = [
    "admin", "alerts", "health", "log", "lookups", "tables", "vars",
];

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
        let usable = lookups_despite_faults().unwrap_or_default();
        (project.lookups, project.lookups_hash) = (usable.lookups, usable.lookups_hash);
    }
    project.alerts.faults = left_out.get("alerts").cloned();
    project.left_out = left_out;
    Ok(project)
}

/// Settings with the look-ups, if their keys can be read. A secret that one lacks then keeps neither
/// the others from being asked, nor its own recorded answers from being replayed.
fn lookups_despite_faults() -> Option<ProjectSettings> {
    let others = Vec::from_iter(OPTIONAL_SECTIONS.into_iter().filter(|it| *it != "lookups"));
    let (mut file, mut project) = read(&others).ok()?;
    check_lookups(&mut project.lookups, &mut file);
    Some(project)
}

/// As much as it takes to check the channels of a project whose own file is broken.
pub fn project_despite_faults() -> ProjectSettings {
    ProjectSettings {
        lookups: lookups_despite_faults().unwrap_or_default().lookups,
        environment: Environment::chosen().ok().flatten(),
        ..Default::default()
    }
}

fn read(left_out: &[&str]) -> Result<(SettingsFile, ProjectSettings), Faults> {
    let (path, environment) = (project_file()?, Environment::chosen()?);
    let overlay = environment.as_ref().map(|it| &it.project);
    let (file, project) = SettingsFile::load(path, overlay, left_out)?;
    let project = ProjectSettings {
        environment,
        lookups_hash: file.hash_of("lookups"),
        ..project
    };
    Ok((file, project))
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
    let (mut file, mut project) = read(sections)?;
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
