//! Reading the project's files into versions, leaving alone the channels that did not change.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use super::ports;
use crate::config::{self, CHANNELS_FOLDER, Channel, Channels, Faults, Finding, ProjectSettings};
use crate::engine::memory;
use crate::engine::version::Version;
use crate::pipeline::Pipeline;
use pathways_model::Panicked;

/// What a channel's files say now.
pub enum Candidate {
    Enabled(Arc<Version>),
    /// With the hash of its version.
    Disabled(Arc<Channel>, [u8; 32]),
    Broken {
        fault: String,
        is_disabled: bool,
    },
}

impl Candidate {
    fn broken(fault: String) -> Self {
        let is_disabled = false;
        Self::Broken { fault, is_disabled }
    }

    /// Why its messages would wait, although it can take them in.
    pub fn table_fault(&self) -> Option<String> {
        match self {
            Self::Enabled(version) => version.pipeline.table_fault(),
            Self::Disabled(..) | Self::Broken { .. } => None,
        }
    }
}

pub struct Loaded {
    pub project: Arc<ProjectSettings>,
    /// What is wrong with `pathways.yaml` as it is now.
    pub project_error: Option<String>,
    /// Why it is not known which channels there are. `channels` is then empty.
    pub folder_error: Option<Faults>,
    /// Whether all of `pathways.yaml` and the list of channels were read.
    pub is_complete: bool,
    pub channels: BTreeMap<String, Candidate>,
    /// Every file that was read or looked for, apart from `pathways.yaml` and the channels' own.
    pub files: BTreeSet<PathBuf>,
    pub began: SystemTime,
}

/// What runs now, to compare the files with.
#[derive(Default)]
pub struct Running {
    pub has_channels: bool,
    pub versions: BTreeMap<String, Arc<Version>>,
    /// Channels with a script that may differ from the one that runs.
    pub stale: BTreeSet<String>,
}

impl Loaded {
    /// Fails only if it is not known which channels there are.
    pub fn first(project: Arc<ProjectSettings>) -> Result<Self, Faults> {
        let mut loaded = Self::channels_of(project, &Running::default(), None);
        loaded.folder_error.take().map_or(Ok(loaded), Err)
    }

    /// Loads again, all channels or `only` some. New faults in `pathways.yaml` leave `last_good`
    /// in force.
    pub fn again(
        last_good: Arc<ProjectSettings>,
        running: &Running,
        only: Option<&BTreeSet<String>>,
    ) -> Self {
        match reload_project(&last_good) {
            Ok(project) => Self::channels_of(Arc::new(project), running, only),
            Err(faults) => {
                let mut loaded = Self::channels_of(last_good, running, only);
                loaded.project_error = Some(faults.to_string());
                loaded.is_complete = false;
                loaded
            }
        }
    }

    fn channels_of(
        project: Arc<ProjectSettings>,
        running: &Running,
        only: Option<&BTreeSet<String>>,
    ) -> Self {
        let began = SystemTime::now();
        let found = ports::load_channels(&project);
        let folder_error = folder_error(&found, running);
        let mut loaded = Self {
            project_error: project.faults().map(|faults| faults.to_string()),
            is_complete: project.left_out.is_empty() && folder_error.is_none(),
            folder_error,
            channels: BTreeMap::new(),
            files: project.files.iter().cloned().collect(),
            project,
            began,
        };
        if loaded.folder_error.is_none() {
            loaded.check_alert_rules(&found);
            let is_wanted = |name: &String| only.is_none_or(|only| only.contains(name));
            loaded.compile(found, running, is_wanted);
        }
        loaded
    }

    fn check_alert_rules(&mut self, found: &Channels) {
        let unknown = self.project.alerts.unknown_names(found);
        let unknown = unknown.iter().map(Finding::to_string);
        let lines = Vec::from_iter(self.project_error.take().into_iter().chain(unknown));
        self.project_error = (!lines.is_empty()).then(|| lines.join("\n"));
    }

    fn compile(&mut self, found: Channels, running: &Running, is_wanted: impl Fn(&String) -> bool) {
        for (name, faults) in found.broken.into_iter().filter(|(name, _)| is_wanted(name)) {
            self.files.extend(faults.files.iter().cloned());
            let broken = Candidate::Broken {
                fault: faults.to_string(),
                is_disabled: found.broken_but_disabled.contains(&name),
            };
            self.channels.insert(name, broken);
        }
        for (name, settings) in found.valid.into_iter().filter(|(name, _)| is_wanted(name)) {
            self.files.extend(settings.files.iter().cloned());
            let load = || candidate(settings.clone(), running, &mut self.files);
            let candidate = panic::catch_unwind(AssertUnwindSafe(load)).unwrap_or_else(|_| {
                Candidate::broken(format!("{}: {Panicked}", settings.file.display()))
            });
            self.channels.insert(name, candidate);
        }
        memory::trim();
    }
}

/// Refuses the new settings if a section that worked before has faults.
fn reload_project(last_good: &ProjectSettings) -> Result<ProjectSettings, Faults> {
    let project = config::load_project()?;
    let was_left_out = |section: &&str| last_good.left_out.contains_key(*section);
    match project.faults() {
        Some(faults) if !project.left_out.keys().all(was_left_out) => Err(faults),
        _ => Ok(project),
    }
}

/// If the folder vanishes while channels run, it is being replaced, or its network share is down.
fn folder_error(found: &Channels, running: &Running) -> Option<Faults> {
    let folder = Path::new(CHANNELS_FOLDER);
    let is_empty = found.valid.is_empty() && found.broken.is_empty();
    if running.has_channels && is_empty && !folder.is_dir() {
        let text = "is missing (to remove every channel, leave it empty)";
        return Some(Finding::new(folder, None, text).into());
    }
    found.unreadable_folder().cloned()
}

fn candidate(
    settings: Arc<Channel>,
    running: &Running,
    files: &mut BTreeSet<PathBuf>,
) -> Candidate {
    if !settings.enabled {
        return disabled(settings, files);
    }
    let before = running.versions.get(&settings.name);
    let same = before.filter(|version| version.settings == settings);
    if let Some(version) = same.filter(|_| !running.stale.contains(&settings.name)) {
        files.extend(version.pipeline.files().iter().cloned());
        return Candidate::Enabled(version.clone());
    }
    let loaded = match before.is_some_and(|it| !it.pipeline.lacks_tables()) {
        true => Pipeline::load(&settings),
        // There is no last good version to keep running.
        false => Pipeline::load_despite_tables(&settings),
    };
    let pipeline = match loaded {
        Ok(pipeline) => pipeline,
        Err(error) => {
            files.extend(error.files.iter().cloned());
            return Candidate::broken(error.to_string());
        }
    };
    files.extend(pipeline.files().iter().cloned());
    let contents = |pipeline: &Pipeline| (pipeline.fingerprint(), pipeline.table_fault());
    if let Some(version) = same.filter(|it| contents(&it.pipeline) == contents(&pipeline)) {
        return Candidate::Enabled(version.clone());
    }
    match Version::new(settings, pipeline, before.map(Arc::as_ref)) {
        Ok(version) => Candidate::Enabled(Arc::new(version)),
        Err(error) => Candidate::broken(format!("{error:#}")),
    }
}

/// A disabled channel's transforms count towards its version, so that nodes agree on it when
/// `enabled` is a variable. They need not load.
fn disabled(settings: Arc<Channel>, files: &mut BTreeSet<PathBuf>) -> Candidate {
    let (version, read) = match Pipeline::load(&settings) {
        Ok(pipeline) => (pipeline.version(), pipeline.files().to_vec()),
        Err(error) => (settings.text_hash, error.files),
    };
    files.extend(read);
    Candidate::Disabled(settings, version)
}
