//! `pathways messages edit`: sends a corrected copy of a message.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context as _, Result, ensure};

use crate::cli::operator::terminal::ask;
use crate::cli::output::{self, note, one_line};
use crate::cli::{Context, Exit, input};
use crate::operations::operator::Operator;
use crate::operations::replay::{CorrectionReport, Original, Targets};
use pathways_model::MessageId;

/// Its files are in memory, so the message reaches no disk while it is edited.
const MEMORY_FOLDER: &str = "/dev/shm";

#[derive(clap::Args)]
pub struct Args {
    id: MessageId,

    /// The corrected message; - is stdin [default: edit it in $VISUAL or $EDITOR]
    #[arg(long, value_name = "FILE")]
    file: Option<PathBuf>,

    /// Send the copy only to this destination; may be repeated
    #[arg(long, value_name = "NAME")]
    to: Vec<String>,

    /// Send the copy only to the destinations that failed the original
    #[arg(long)]
    only_failed: bool,

    /// Refuse if the message has changed since `messages show` gave this
    #[arg(long, value_name = "REVISION")]
    if_revision: Option<String>,

    /// Show what would change, and send nothing
    #[arg(long)]
    dry_run: bool,

    /// At a terminal, do not ask before sending
    #[arg(long)]
    yes: bool,
}

pub fn run(args: Args, operator: &Operator, context: &Context) -> Result<Exit> {
    ensure!(
        args.dry_run || operator.reason.is_some(),
        Exit::Usage.because("a correction needs --reason TEXT, for the audit log")
    );
    let targets = Targets {
        to: args.to,
        only_failed: args.only_failed,
    };
    let original = Original::open(operator, args.id, args.if_revision.as_deref(), &targets)?;
    let can_ask = !args.yes && !context.json && io::stdin().is_terminal();
    let correction = match &args.file {
        Some(file) => original.corrected_to(input::read(&context.file(file))?)?,
        None => {
            let (mut text, extension) = original.for_editing()?;
            loop {
                text = in_editor(&text, &format!("message-{}.{extension}", args.id))?;
                match original.corrected_to(text.clone()) {
                    Err(refusal) if can_ask && refusal.code != "no_change" => {
                        note(&refusal);
                        ensure!(confirms(context, "Edit it again?")?, refusal);
                    }
                    correction => break correction?,
                }
            }
        }
    };
    if !context.json {
        context.say(preview(&correction.report));
    }
    output::notes(&correction.report.notes);
    if args.dry_run {
        context.report(&correction.report, "This was a dry run: nothing was sent.");
        return Ok(Exit::Done);
    }
    ensure!(
        !can_ask || confirms(context, "Send it?")?,
        "nothing was sent"
    );
    let told = correction.report.notes.len();
    let report = correction.send()?;
    output::notes(&report.notes[told..]);
    let (id, copy) = (args.id, output::or_dash(report.id));
    let text = format!(
        "Message {copy} is the corrected copy of message {id}.\n\
         If {id} had failed, clear it once the copy is delivered: pathways clear {id}"
    );
    context.report(&report, text);
    Ok(Exit::Done)
}

fn preview(report: &CorrectionReport) -> String {
    let changes = report.changes.iter();
    let lines = changes.map(|it| {
        one_line(&format!(
            "{}: \"{}\" -> \"{}\"",
            it.path, it.before, it.after
        ))
    });
    let destinations = format!("For: {}", report.destinations.join(", "));
    Vec::from_iter(lines.chain([destinations])).join("\n")
}

fn confirms(context: &Context, question: &str) -> Result<bool> {
    let answer = ask(context, "a correction", &format!("{question} [y/N] "))?;
    Ok(["y", "yes"].contains(&answer.to_lowercase().as_str()))
}

/// The folder is private, and is removed with whatever the editor has left in it.
fn in_editor(text: &[u8], file_name: &str) -> Result<Vec<u8>> {
    let mut named = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| env::var(name).ok());
    let no_editor = || Exit::Usage.because("set EDITOR, or give the corrected message with --file");
    let editor = named
        .find(|it| !it.trim().is_empty())
        .ok_or_else(no_editor)?;
    let parent = match Path::new(MEMORY_FOLDER).is_dir() {
        true => MEMORY_FOLDER.into(),
        false => env::temp_dir(),
    };
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    let folder = tempfile::Builder::new()
        .permissions(private)
        .tempdir_in(parent)?;
    let file = folder.path().join(file_name);
    fs::write(&file, text)?;
    // As for git, the setting is a shell command, such as `code --wait`.
    let mut command = Command::new("sh");
    command
        .args(["-c", &format!("{editor} \"$1\""), "sh"])
        .arg(&file);
    let status = command.status().context("cannot start the editor")?;
    ensure!(
        status.success(),
        "the editor ended with {status}; nothing was sent"
    );
    fs::read(&file).context("cannot read what the editor saved")
}
