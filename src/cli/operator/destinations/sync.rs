//! `pathways destination sync`

use anyhow::{Context as _, Result};

use crate::cli::operator::flags::Reason;
use crate::cli::operator::interrupt::Interrupt;
use crate::cli::operator::selection::{DryRun, NOTHING_CHANGED, SelectionFlags, say_not_searched};
use crate::cli::operator::terminal::{progress, tracker};
use crate::cli::{Context, Exit, output};
use crate::operations::catalog::{CatalogSync, SyncReport, SyncRun, count_sync};
use pathways_model::QueueName;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "CHANNEL/NAME")]
    queue: QueueName,

    /// Go on with a run that was stopped
    #[arg(long, value_name = "RUN", conflicts_with_all = ["SelectionFlags", "dry_run"])]
    resume: Option<i64>,

    /// Have scripts ask look-ups, tables and state anew, in place of their recorded answers
    #[arg(long, conflicts_with = "resume")]
    fresh: bool,

    #[command(flatten)]
    selection: SelectionFlags,

    #[command(flatten)]
    dry_run: DryRun,

    #[command(flatten)]
    reason: Reason,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let (operator, queue) = (args.reason.operator()?, args.queue);
    let selection = args.selection.into();
    if args.dry_run.dry_run {
        let count = count_sync(&operator, &queue, &selection, tracker("counting"))?;
        say_not_searched(context, &count.not_searched);
        let entries = output::counted(count.total, "catalog entry");
        context.report(
            &count,
            format!("{entries} to sync to {queue}. {NOTHING_CHANGED}"),
        );
        return Ok(Exit::Done);
    }
    let run = SyncRun::of(args.resume, args.fresh, selection)?;
    let interrupt = Interrupt::watch()?;
    interrupt.begin_work();
    let mut sync = CatalogSync::begin(&operator, &queue, run)?;
    say_not_searched(context, sync.not_searched());
    let run = sync.report().run;
    let go_on = format!("go on with: pathways destination sync {queue} --resume {run}");
    queue_batches(&mut sync, &interrupt)
        .with_context(|| format!("sync {run} broke off; once the cause is mended, {go_on}"))?;

    let report = sync.end()?;
    context.report(&report, describe(&report, &queue));
    output::notes(&report.notes);
    if !report.complete {
        context.say(format_args!("Stopped; {go_on}"));
    }
    Ok(Exit::done_if(report.complete && report.failed == 0))
}

fn queue_batches(sync: &mut CatalogSync, interrupt: &Interrupt) -> Result<()> {
    let bar = progress("queueing", sync.report().total);
    while !sync.report().complete && !interrupt.was_requested() {
        sync.step()?;
        let report = sync.report();
        bar.set_position(report.synced + report.skipped + report.failed);
    }
    Ok(())
}

fn describe(report: &SyncReport, queue: &QueueName) -> String {
    let mut text = format!(
        "Sync {} of {queue}: {} queued, {} skipped, {} failed of {} in the catalog.",
        report.run, report.synced, report.skipped, report.failed, report.total
    );
    if report.skipped > 0 {
        text += "\n  Skipped: the transforms or the grant gave this destination nothing, or a later \
                 message of that key is on its way.";
    }
    for failure in &report.failures {
        text += &format!("\n  message {}: {}", failure.id, failure.reason);
    }
    text
}
