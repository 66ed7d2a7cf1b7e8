//! `pathways export`

use std::path::PathBuf;

use anyhow::Result;

use super::flags::Reason;
use super::interrupt::Interrupt;
use super::selection::{DryRun, SelectionFlags, say_not_searched};
use super::terminal::tracker;
use crate::cli::output::{counted, note};
use crate::cli::{Context, Exit};
use crate::operations::export::folder::FolderExport;
use crate::operations::export::{Export, ExportOptions, ExportReport};
use crate::operations::selection::Selection;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: SelectionFlags,

    /// The folder for the files; it is made if need be
    #[arg(long, value_name = "DIR", required_unless_present_any = ["resume", "dry_run"])]
    to: Option<PathBuf>,

    /// Replace identifiers, shift dates, and leave out all that is not known to be safe
    #[arg(long)]
    deidentify: bool,

    /// Leave this as it is, such as MSH-4 or /identifier/system; may be repeated
    #[arg(long, value_name = "PATH", requires = "deidentify")]
    keep: Vec<String>,

    #[command(flatten)]
    dry_run: DryRun,

    /// Go on with an export that was stopped or killed
    #[arg(long, value_name = "RUN", conflicts_with_all = ["SelectionFlags", "to", "deidentify", "dry_run"])]
    resume: Option<i64>,

    #[command(flatten)]
    reason: Reason,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    let selection = Selection::from(args.selection);
    super::note_unknown_channel(&operator, selection.channel.as_deref());
    let options = ExportOptions {
        deidentify: args.deidentify,
        keep: args.keep,
    };
    let export = match (args.resume, args.to) {
        (Some(run), _) => FolderExport::resume(&operator, run)?,
        (None, Some(to)) if !args.dry_run.dry_run => {
            FolderExport::start(&operator, selection, options, &context.file(&to))?
        }
        (None, _) => {
            let report = Export::new(&operator, selection, options)?.dry_run(tracker("reading"))?;
            let text = format!("Would export {}. Nothing was written.", amount(&report));
            return Ok(conclude(context, &report, &text));
        }
    };
    write(export, context)
}

fn write(mut export: FolderExport, context: &Context) -> Result<Exit> {
    let interrupt = Interrupt::watch()?;
    interrupt.begin_work();
    let (run, folder) = (export.run(), export.folder().to_owned());
    let progress = tracker("exporting");
    while !interrupt.was_requested() && export.step()? {
        progress(export.progress().examined, export.progress().total);
    }
    drop(progress);
    let report = export.end()?;
    let mut text = format!("Exported {} to {}.", amount(&report), folder.display());
    if !report.deidentified && report.totals.exported > 0 {
        text += " The files are not encrypted.";
    }
    if !report.complete {
        text += &format!("\nStopped. Go on with `pathways export --resume {run}`.");
    }
    Ok(conclude(context, &report, &text))
}

fn amount(report: &ExportReport) -> String {
    let noun = if report.deidentified {
        "de-identified message"
    } else {
        "message"
    };
    counted(report.totals.exported, noun)
}

fn conclude(context: &Context, report: &ExportReport, text: &str) -> Exit {
    context.report(report, text);
    for group in &report.totals.not_exported {
        let mut ids = Vec::from_iter(group.ids.iter().map(ToString::to_string));
        ids.extend((group.messages > ids.len() as u64).then(|| "…".to_owned()));
        let (count, channel) = (counted(group.messages, "message"), &group.channel);
        let (ids, reason) = (ids.join(", "), &group.reason);
        note(format_args!(
            "Not exported: {count} of channel {channel} ({ids}): {reason}."
        ));
    }
    say_not_searched(context, &report.not_searched);
    Exit::done_if(report.complete && report.totals.not_exported.is_empty())
}
