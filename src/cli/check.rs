//! `pathways check`: every fault in the settings, scripts and tables, without opening a port or the database.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output::{counted, note};
use super::{Context, Exit};
use crate::config::{self, Channel, Finding, PROJECT_FILE};
use crate::pipeline::{Pipeline, table_faults};

#[derive(clap::Args)]
pub struct Args {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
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
    let report = examine(args.strict);
    for fault in &report.faults {
        note(format_args!("error: {fault}"));
    }
    for warning in &report.warnings {
        note(format_args!("warning: {warning}"));
    }
    context.report(&report, report.text());
    Ok(if report.ok { Exit::Done } else { Exit::Config })
}

fn examine(strict: bool) -> Report {
    // The channels are worth checking even when the project's own file is broken.
    let (project, mut faults) = match config::load_whole_project() {
        Ok(project) => (project, Vec::new()),
        Err(faults) => {
            let without_settings = config::ProjectSettings {
                lookups: config::lookups_despite_faults().unwrap_or_default(),
                ..Default::default()
            };
            (without_settings, faults.findings)
        }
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
    fn text(&self) -> String {
        let warnings = counted(self.warnings.len(), "warning");
        if !self.ok {
            let faults = counted(self.faults.len(), "fault");
            return format!("not ok: {faults}, {warnings}");
        }
        let lines: String = self.channels.iter().map(Summary::line).collect();
        let channels = counted(self.channels.len(), "channel");
        format!("{lines}ok: {channels}, {warnings}")
    }
}
