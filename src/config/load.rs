//! Finds a project's channel files, and sorts them into those that can run and those that cannot.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::channel::{Draft, WrittenChannel};
use super::yaml::{SettingsFile, is_settings_file};
use super::{Channel, Faults, Finding, PortOwners, ProjectSettings, checks, links, lookup_checks};
use pathways_format::properties;
use pathways_model::QueueName;

pub const CHANNELS_FOLDER: &str = "channels";
/// Stands in [`Channels::broken`] for all channels, when their folder cannot be read, or
/// the environment names one that is not there.
const UNREADABLE_FOLDER: &str = "channels/";

/// The keys that every destination has, and that have no meaning elsewhere in a channel.
const DESTINATION_KEYS: [&str; 8] = [
    "orderBy",
    "concurrency",
    "retry",
    "timeout",
    "outcomes",
    "holdAfter",
    "dryRun",
    "grant",
];

/// Every channel of a project by name, disabled ones included.
#[derive(Clone, Debug, Default)]
pub struct Channels {
    pub valid: BTreeMap<String, Arc<Channel>>,
    pub broken: BTreeMap<String, Faults>,
    /// Those of the broken ones that are known to say `enabled: false`.
    pub broken_but_disabled: BTreeSet<String>,
    /// The destinations of the broken ones, where their files could be read so far.
    pub broken_destinations: BTreeSet<QueueName>,
    pub warnings: Vec<Finding>,
}

impl Channels {
    /// The faults of all broken channels together, if there are any.
    pub fn faults(&self) -> Option<Faults> {
        (!self.broken.is_empty()).then(|| self.broken.values().cloned().collect())
    }

    /// Why it is not known which channels there are.
    pub fn unreadable_folder(&self) -> Option<&Faults> {
        self.broken.get(UNREADABLE_FOLDER)
    }
}

pub fn load_channels(project: &ProjectSettings) -> Channels {
    load_channels_keeping(project, &PortOwners::new())
}

/// For the engine. Of two channels that name one port, only the one that is not its owner is at fault.
pub fn load_channels_keeping(project: &ProjectSettings, owners: &PortOwners) -> Channels {
    load(project, owners, |_| false)
}

/// For work on stored messages. It overlooks the faults of sources and connections, such as a
/// secret that only the service is given, so no connector of these channels may be opened.
pub fn load_channels_offline(project: &ProjectSettings) -> Channels {
    load(project, &PortOwners::new(), concerns_only_a_connection)
}

fn concerns_only_a_connection(finding: &Finding) -> bool {
    match Vec::from_iter(finding.keys.split('.'))[..] {
        ["source", "respond"] => false,
        [
            "destinations",
            _,
            "name" | "transform" | "vars" | "channel",
            ..,
        ] => false,
        ["source", ..] | ["destinations", _] | ["lookups", _, ..] => true,
        ["destinations", _, key, ..] => !DESTINATION_KEYS.contains(&key),
        _ => false,
    }
}

fn load(
    project: &ProjectSettings,
    owners: &PortOwners,
    is_overlooked: fn(&Finding) -> bool,
) -> Channels {
    let mut channels = Channels::default();
    let mut drafts = Vec::new();
    let files = channel_files(&mut channels);
    if let Some(environment) = &project.environment
        && let Err(faults) = environment.check_channels(&Vec::from_iter(files.keys().cloned()))
    {
        (channels.broken.entry(UNREADABLE_FOLDER.to_owned())).or_insert(faults);
        return channels;
    }
    for (name, paths) in files {
        match draft(&name, &paths, project) {
            Ok(draft) => drafts.push(draft),
            Err(faults) => drop(channels.broken.insert(name, faults)),
        }
    }
    links::check(&mut drafts, &channels.broken, project, owners);
    for Draft { channel, mut file } in drafts {
        channels.warnings.append(&mut file.warnings);
        let name = channel.name.clone();
        file.overlook(is_overlooked);
        match file
            .verdict()
            .and_then(|()| has_what_scripts_need(&channel, project))
        {
            Ok(()) => drop(channels.valid.insert(name, Arc::new(channel))),
            Err(faults) => {
                if !channel.enabled {
                    channels.broken_but_disabled.insert(name.clone());
                }
                let names = channel.destinations.iter().map(|each| &each.name);
                (channels.broken_destinations)
                    .extend(names.map(|each| QueueName::new(&name, each)));
                channels.broken.insert(name, faults);
            }
        }
    }
    channels
}

/// A script must not run without the project's `vars`, or without knowing which look-ups it has.
/// A channel that has no script can.
fn has_what_scripts_need(channel: &Channel, project: &ProjectSettings) -> Result<(), Faults> {
    let mut destinations = channel.destinations.iter();
    let has_script = channel.transform.is_some()
        || destinations.any(|it| it.transform.is_some() || it.on_reply.is_some());
    let unread_lookups = (project.left_out.get("lookups")).filter(|_| project.lookups.is_empty());
    match project.left_out.get("vars").or(unread_lookups) {
        Some(faults) if has_script => Err(faults.clone()),
        _ => Ok(()),
    }
}

/// The files of each channel. Notes what cannot be read, and what looks like a channel but is not.
fn channel_files(channels: &mut Channels) -> BTreeMap<String, Vec<PathBuf>> {
    let mut files: BTreeMap<String, Vec<PathBuf>> = BTreeMap::new();
    let folder = Path::new(CHANNELS_FOLDER);
    let paths = list(folder).unwrap_or_else(|error| {
        let fault = Finding::new(folder, None, format!("cannot be read: {error}"));
        (channels.broken).insert(UNREADABLE_FOLDER.to_owned(), fault.into());
        Vec::new()
    });
    for path in paths {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let ignored = if is_settings_file(&path) {
            files.entry(stem.into_owned()).or_default().push(path);
            continue;
        } else if path.extension().is_some_and(|end| end == "txt")
            && is_settings_file(Path::new(&*stem))
        {
            "is not read; remove the .txt from its name"
        } else if !stem.starts_with('.')
            && list(&path).is_ok_and(|inner| inner.iter().any(|file| is_settings_file(file)))
        {
            "is not read; channel files belong directly in channels/"
        } else {
            continue;
        };
        channels.warnings.push(Finding::new(&path, None, ignored));
    }
    files
}

fn list(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        // A link that leads nowhere is a share or a release that is not there at the moment.
        Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.is_symlink() => {
            return Ok(Vec::new());
        }
        other => other?,
    };
    let mut paths = entries
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

fn draft(name: &str, paths: &[PathBuf], project: &ProjectSettings) -> Result<Draft, Faults> {
    if let [first, second, ..] = paths {
        let text = format!("{} names the same channel; remove one", second.display());
        return Err(Finding::new(first, None, text).into());
    }
    let overlay = (project.environment.as_ref()).and_then(|it| it.channels.get(name));
    let loaded = SettingsFile::load::<WrittenChannel>(&paths[0], overlay, &[]);
    let (mut file, mut written) = loaded.map_err(explain_misplaced_keys)?;
    lookup_checks::check(&mut written.lookups, &mut file);
    let profile = written.validate.load(&mut file)?;
    let channel = written.resolve(name, &file, profile, project);
    if channel.reading.profile.is_some() && !properties(channel.reading.format).has_profiles {
        file.fault("validate", "this is only for `format: hl7v2`");
    }
    checks::check(&channel, &mut file);
    Ok(Draft { channel, file })
}

fn explain_misplaced_keys(mut faults: Faults) -> Faults {
    for Finding { keys, message, .. } in &mut faults.findings {
        let key = keys.strip_prefix("source.").unwrap_or(keys);
        if DESTINATION_KEYS.contains(&key)
            && message.starts_with("unknown key")
            && let Some((fault, _)) = message.split_once("; ")
        {
            *message = format!("{fault}; it belongs under a destination, beside its `name`");
        }
    }
    faults
}
