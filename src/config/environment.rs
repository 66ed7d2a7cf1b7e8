//! `environments/NAME.yaml`: what differs between test and production.
//!
//! The choice holds for the whole process, as the project's folder does.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::RwLock;

use super::yaml::Overlay;
use super::{Faults, Finding, suggestion};

pub const ENVIRONMENTS_FOLDER: &str = "environments";

static CHOSEN: RwLock<Option<String>> = RwLock::new(None);

#[derive(Clone, Debug, PartialEq)]
pub struct Environment {
    pub name: String,
    /// What it lays over `pathways.yaml`.
    pub(super) project: Overlay,
    /// What it lays over each channel's file.
    pub(super) channels: BTreeMap<String, Overlay>,
}

/// Has all settings from here on read with this environment.
pub fn choose_environment(name: Option<String>) {
    *CHOSEN.write() = name;
}

/// Those that the project has files for.
pub fn environment_names() -> BTreeSet<String> {
    files().into_iter().map(|(name, _)| name).collect()
}

/// Each file in the folder that is an environment, with its name.
fn files() -> Vec<(String, PathBuf)> {
    let entries = fs::read_dir(ENVIRONMENTS_FOLDER).into_iter().flatten();
    let paths = entries.flatten().map(|entry| entry.path());
    let named = |path: PathBuf| Some((path.file_stem()?.to_str()?.to_owned(), path));
    let paths = paths.filter(|path| super::yaml::is_settings_file(path));
    paths.filter_map(named).collect()
}

impl Environment {
    pub(super) fn chosen() -> Result<Option<Self>, Faults> {
        let name = CHOSEN.read().clone();
        Ok(name.map(Self::load).transpose()?)
    }

    fn load(name: String) -> Result<Self, Finding> {
        let mut project = Overlay::read(&file_of(&name)?)?;
        let channels = project.take_each_under("channels")?.into_iter().collect();
        Ok(Self {
            name,
            project,
            channels,
        })
    }

    /// A misspelt name would leave its channel sending where the other environment does.
    pub(super) fn check_channels(&self, known: &[String]) -> Result<(), Faults> {
        let unknown = self.channels.iter().filter(|it| !known.contains(it.0));
        let fault = |(name, overlay): (&String, &Overlay)| {
            let advice = suggestion(name, known.iter().map(String::as_str));
            Faults::from(overlay.finding(format!("there is no channel {name:?}; {advice}")))
        };
        let faults: Faults = unknown.map(fault).collect();
        match faults.findings.is_empty() {
            true => Ok(()),
            false => Err(faults),
        }
    }
}

fn file_of(name: &str) -> Result<PathBuf, Finding> {
    let mut own = files();
    own.retain(|(each, _)| each == name);
    let text = match &own[..] {
        [(_, path)] => return Ok(path.clone()),
        [] => {
            let advice = suggestion(name, environment_names().iter().map(String::as_str));
            format!("there is no environment {name:?}; {advice}")
        }
        _ => "two files have this name, with different endings; remove one".to_owned(),
    };
    let expected = Path::new(ENVIRONMENTS_FOLDER).join(format!("{name}.yaml"));
    Err(Finding::new(&expected, None, text))
}
