//! `pathways import mirth`: writes a project from what Mirth Connect has exported.

mod messages;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, bail, ensure};
use serde::Serialize;

use super::output::{self, Table, counted};
use super::{Context, Exit, init};
use messages::CaseWriter;
use pathways_format::Charset;
use pathways_mirth::project::Project;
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
    #[arg(required_unless_present = "messages", value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Turn Mirth's export of messages into cases for `pathways test`: files, archives or folders
    #[arg(long, value_name = "EXPORT", num_args = 1..)]
    messages: Vec<PathBuf>,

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
    summary: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    messages: Option<messages::Summary>,
    /// The files that could not be read, each with its reason.
    errors: Vec<String>,
}

pub fn run(Command::Mirth(args): Command, context: &Context) -> anyhow::Result<Exit> {
    let folder = (args.to.as_ref()).map_or_else(|| PathBuf::from("."), |to| context.file(to));
    let options = Options {
        time_zone: args.time_zone,
        charset: args.charset.map(|charset| charset.name().to_owned()),
    };
    let channel_files = all_files_in(&args.files, ".xml", context)?;
    let message_files = all_files_in(&args.messages, "", context)?;
    let mut report = Report {
        directory: std::path::absolute(&folder)?.display().to_string(),
        summary: None,
        messages: None,
        errors: Vec::new(),
    };
    if !args.files.is_empty() {
        report.import_channels(&channel_files, &folder, &options)?;
    }
    if !args.messages.is_empty() {
        report.import_messages(&message_files, &folder, &options)?;
    }
    for error in &report.errors {
        output::note(format_args!("error: {error}"));
    }
    context.report(&report, report.text());
    Ok(Exit::done_if(report.errors.is_empty()))
}

/// A file's path, and the name by which the user knows it.
type NamedFile = (PathBuf, String);

fn all_files_in(
    arguments: &[PathBuf],
    ending: &str,
    context: &Context,
) -> anyhow::Result<Vec<NamedFile>> {
    let mut files = Vec::new();
    for argument in arguments {
        files.extend(files_in(&context.file(argument), argument, ending)?);
    }
    Ok(files)
}

/// A file, or those in a folder and below it whose names have this ending.
fn files_in(path: &Path, name: &Path, ending: &str) -> anyhow::Result<Vec<NamedFile>> {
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
        if !own.starts_with('.') && (own.ends_with(ending) || entry.file_type()?.is_dir()) {
            files.extend(files_in(
                &entry.path(),
                &name.join(entry.file_name()),
                ending,
            )?);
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
    fn import_channels(
        &mut self,
        files: &[NamedFile],
        folder: &Path,
        options: &Options,
    ) -> anyhow::Result<()> {
        let mut exports = Exports::default();
        for (path, name) in files {
            self.errors.extend(read(path, name, &mut exports).err());
        }
        if exports.is_empty() && self.errors.is_empty() {
            bail!("the files hold no channel and no code template");
        }
        ensure!(!exports.is_empty(), "{}", self.errors.join("\n"));
        let summary =
            pathways_mirth::import(&exports, folder, options).map_err(anyhow::Error::msg)?;
        init::complete(folder)?;
        output::notes(&summary.remarks);
        self.summary = Some(summary);
        Ok(())
    }

    fn import_messages(
        &mut self,
        files: &[NamedFile],
        folder: &Path,
        options: &Options,
    ) -> anyhow::Result<()> {
        let manifest = Project::open(folder).map_err(anyhow::Error::msg)?.manifest;
        ensure!(
            !manifest.channels.is_empty(),
            "{} has no imported channel; import the channels first, or name their project with --to",
            self.directory
        );
        let mut writer = CaseWriter::new(folder, &manifest, options.charset.as_deref());
        for (path, name) in files {
            self.errors.extend(writer.read(path, name).err());
        }
        if writer.summary.cases.is_empty() && self.errors.is_empty() {
            self.errors.push("the export gave no test case".to_owned());
        }
        self.messages = Some(writer.summary);
        Ok(())
    }

    fn text(&self) -> String {
        let channels = self.summary.iter().flat_map(|it| self.lines_about(it));
        let messages = self.messages.iter().flat_map(messages::Summary::lines);
        Vec::from_iter(channels.chain(messages)).join("\n")
    }

    fn lines_about(&self, summary: &Summary) -> Vec<String> {
        let Summary {
            channels,
            code_templates,
            variables,
            kept,
            ..
        } = summary;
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
        lines
    }
}
