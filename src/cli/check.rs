//! `pathways check`: every fault in the settings, scripts and tables, without opening a port or the database.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{counted, note};
use super::{Context, Exit};
use crate::config::{self, Channel, ENVIRONMENTS_FOLDER, Finding, PROJECT_FILE};
use crate::pipeline::{Pipeline, table_faults};

#[derive(clap::Args)]
pub struct Args {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,

    /// Check with environments/NAME.yaml laid over the settings; without a name, with each in turn
    #[arg(long, value_name = "NAME", env = "PATHWAYS_ENV", num_args = 0..=1, default_missing_value = EACH)]
    env: Option<String>,
}

const EACH: &str = "*";

#[derive(Serialize)]
struct EachReport {
    ok: bool,
    environments: BTreeMap<String, Report>,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    /// Those without a fault.
    channels: Vec<Summary>,
    faults: Vec<Finding>,
    warnings: Vec<Finding>,
}

#[derive(Serialize)]
struct Summary {
    name: String,
    enabled: bool,
    source: &'static str,
    destinations: Vec<String>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    if args.env.as_deref() == Some(EACH) {
        return check_each(args.strict, context);
    }
    let report = examine(args.strict);
    report.note_findings("");
    context.report(&report, report.text());
    Ok(if report.ok { Exit::Done } else { Exit::Config })
}

fn check_each(strict: bool, context: &Context) -> anyhow::Result<Exit> {
    let (mut environments, mut lines) = (BTreeMap::new(), Vec::new());
    for name in config::environment_names() {
        config::choose_environment(Some(name.clone()));
        let report = examine(strict);
        report.note_findings(&format!(" in {name}"));
        lines.push(format!("{name}: {}", report.verdict()));
        environments.insert(name, report);
    }
    let none =
        format!("there is no environment to check; each is a file {ENVIRONMENTS_FOLDER}/NAME.yaml");
    anyhow::ensure!(!environments.is_empty(), Exit::Config.because(none));
    let ok = environments.values().all(|report| report.ok);
    context.report(&EachReport { ok, environments }, lines.join("\n"));
    Ok(if ok { Exit::Done } else { Exit::Config })
}

fn examine(strict: bool) -> Report {
    // The channels are worth checking even when the project's own file is broken.
    let (project, mut faults) = match config::load_whole_project() {
        Ok(project) => (project, Vec::new()),
        Err(faults) => (config::project_despite_faults(), faults.findings),
    };
    let channels = config::load_channels(&project);
    faults.extend(channels.faults().unwrap_or_default().findings);
    faults.extend(project.alerts.unknown_names(&channels));
    let mut warnings = expiry_warnings(Path::new(PROJECT_FILE), &project.certificate_files());
    warnings.extend([project.warnings, channels.warnings].concat());
    let mut sound = Vec::new();
    for channel in channels.valid.values() {
        warnings.extend(expiry_warnings(&channel.file, &channel.certificate_files()));
        match Pipeline::load(channel) {
            Ok(_) => sound.push(Summary::of(channel)),
            Err(error) => faults.push(Finding::new(&channel.file, None, error.to_string())),
        }
    }
    for (file, fault) in table_faults(project.tables) {
        // A channel that reads the table has already said so.
        if !faults.iter().any(|told| told.message.contains(&fault)) {
            let cause = fault.strip_prefix(&format!("{}: ", file.display()));
            faults.push(Finding::new(&file, None, cause.unwrap_or(&fault)));
        }
    }
    Report {
        ok: faults.is_empty() && (warnings.is_empty() || !strict),
        channels: sound,
        faults,
        warnings,
    }
}

fn expiry_warnings(settings: &Path, certificates: &[PathBuf]) -> Vec<Finding> {
    let files = certificates.iter();
    let texts = files.filter_map(|file| pathways_tls::expiry_warning(file));
    Vec::from_iter(texts.map(|text| Finding::new(settings, None, text)))
}

impl Summary {
    fn of(channel: &Channel) -> Self {
        Self {
            name: channel.name.clone(),
            enabled: channel.enabled,
            source: channel.source.kind(),
            destinations: channel.destination_names(),
        }
    }

    fn line(&self) -> String {
        let state = if self.enabled { "" } else { " (disabled)" };
        let destinations = self.destinations.join(", ");
        format!("{}{state}: {} -> {destinations}\n", self.name, self.source)
    }
}

impl Report {
    fn note_findings(&self, place: &str) {
        for fault in &self.faults {
            note(format_args!("error{place}: {fault}"));
        }
        for warning in &self.warnings {
            note(format_args!("warning{place}: {warning}"));
        }
    }

    fn verdict(&self) -> String {
        let warnings = counted(self.warnings.len(), "warning");
        match self.ok {
            true => format!(
                "ok: {}, {warnings}",
                counted(self.channels.len(), "channel")
            ),
            false => format!(
                "not ok: {}, {warnings}",
                counted(self.faults.len(), "fault")
            ),
        }
    }

    fn text(&self) -> String {
        let sound = self.channels.iter().filter(|_| self.ok);
        sound.map(Summary::line).chain([self.verdict()]).collect()
    }
}
