//! `pathways import mirth`: writes a project from what Mirth Connect has exported.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, anyhow};
use serde::Serialize;

use super::output::{self, Table, counted};
use super::{Context, Exit, init};
use pathways_format::Charset;
use pathways_mirth::{ENVIRONMENT, Exports, Grade, Options, REPORT, Summary};

/// A server's whole configuration is a small part of this.
const MAX_FILE_SIZE: u64 = 512 << 20;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Import the channels and code templates that Mirth Connect or one of its forks has exported
    Mirth(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// Exports of channels, groups, code templates or a whole server, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// The project to write, which may exist already [default: the current folder]
    #[arg(long, value_name = "DIR")]
    to: Option<PathBuf>,

    /// The time zone of Mirth's server, such as America/Chicago [default: UTC]
    #[arg(long, value_name = "ZONE", value_parser = time_zone)]
    time_zone: Option<String>,

    /// The default character set of Mirth's server, often windows-1252 on Windows [default: UTF-8]
    #[arg(long, value_name = "NAME")]
    charset: Option<Charset>,
}

fn time_zone(name: &str) -> Result<String, &'static str> {
    let zone = jiff::tz::TimeZone::get(name).ok();
    let name = zone.as_ref().and_then(|zone| zone.iana_name());
    name.map(str::to_owned)
        .ok_or("expected a time zone such as America/Chicago")
}

#[derive(Serialize)]
struct Report {
    directory: String,
    #[serde(flatten)]
    summary: Summary,
    /// The files that could not be read, each with its reason.
    errors: Vec<String>,
}

pub fn run(Command::Mirth(args): Command, context: &Context) -> anyhow::Result<Exit> {
    let (mut exports, mut errors) = (Exports::default(), Vec::new());
    for argument in &args.files {
        for (path, name) in files_in(&context.file(argument), argument)? {
            errors.extend(read(&path, &name, &mut exports).err());
        }
    }
    if exports.is_empty() {
        let nothing = "the files hold no channel and no code template".to_owned();
        return Err(anyhow!(if errors.is_empty() {
            nothing
        } else {
            errors.join("\n")
        }));
    }
    let folder = args
        .to
        .map_or_else(|| PathBuf::from("."), |to| context.file(&to));
    let options = Options {
        time_zone: args.time_zone,
        charset: args.charset.map(|charset| charset.name().to_owned()),
    };
    let summary =
        pathways_mirth::import(&exports, &folder, &options).map_err(anyhow::Error::msg)?;
    init::complete(&folder)?;

    output::notes(&summary.remarks);
    for error in &errors {
        output::note(format_args!("error: {error}"));
    }
    let directory = std::path::absolute(&folder)?.display().to_string();
    let report = Report {
        directory,
        summary,
        errors,
    };
    context.report(&report, report.text());
    Ok(Exit::done_if(report.errors.is_empty()))
}

/// A file, or the XML files in a folder and below it. Each comes with the name that the user knows.
fn files_in(path: &Path, name: &Path) -> anyhow::Result<Vec<(PathBuf, String)>> {
    if !path.exists() {
        return Err(Exit::NotFound.because(format!("there is no file {}", name.display())));
    }
    if !path.is_dir() {
        return Ok(vec![(path.to_owned(), name.display().to_string())]);
    }
    let entries = fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = entries.with_context(|| format!("cannot read {}", name.display()))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    let mut files = Vec::new();
    for entry in entries {
        let own = entry.file_name().to_string_lossy().to_lowercase();
        if !own.starts_with('.') && (own.ends_with(".xml") || entry.file_type()?.is_dir()) {
            files.extend(files_in(&entry.path(), &name.join(entry.file_name()))?);
        }
    }
    Ok(files)
}

fn read(path: &Path, name: &str, exports: &mut Exports) -> Result<(), String> {
    if path.metadata().is_ok_and(|it| it.len() > MAX_FILE_SIZE) {
        return Err(format!(
            "{name} is over 512MiB; export fewer channels at a time"
        ));
    }
    let bytes = fs::read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    exports.read(name, &bytes)
}

impl Report {
    fn text(&self) -> String {
        let Summary {
            channels,
            code_templates,
            variables,
            kept,
            ..
        } = &self.summary;
        let table = Table::of(channels)
            .column("CHANNEL", |it| &it.name)
            .column("GRADE", |it| it.grade)
            .column("NOTES", |it| it.notes.len())
            .column("IN MIRTH", |it| &it.mirth_name);
        let mut lines = Vec::from_iter((!channels.is_empty()).then(|| format!("{table}\n")));
        let count = |grade| channels.iter().filter(|it| it.grade == grade).count();
        lines.push(format!(
            "Imported {} and {} into {}: {} ready, {} with notes, {} needing work.",
            counted(channels.len(), "channel"),
            counted(code_templates.len(), "code template"),
            self.directory,
            count(Grade::Ready),
            count(Grade::Notes),
            count(Grade::NeedsWork),
        ));
        lines.extend(kept.iter().map(|path| format!("Kept your own {path}.")));
        lines.push(format!("{REPORT} says what to do about each note. No destination sends until you remove its `dryRun`."));
        if !variables.is_empty() {
            lines.push(format!(
                "Set the variables in {ENVIRONMENT} before you run `pathways check`."
            ));
        }
        lines.join("\n")
    }
}
