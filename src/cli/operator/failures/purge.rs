//! `pathways failures purge`

use anyhow::Result;
use clap::builder::RangedU64ValueParser;

use crate::cli::operator::flags::Reason;
use crate::cli::operator::selection::{SelectionFlags, say_not_searched};
use crate::cli::operator::storage::{warn_if_erasure_is, warn_of_broken};
use crate::cli::operator::terminal::{ask, tracker};
use crate::cli::output::{Table, counted};
use crate::cli::{Context, Exit};
use crate::operations::failures::purge::{self, PurgeReport};
use pathways_store::failures::QueueFilter;

#[derive(clap::Args)]
pub struct Args {
    /// Only inbound/CHANNEL or outbound/CHANNEL/NAME, or the queues under a prefix of one
    #[arg(long)]
    queue: Option<QueueFilter>,

    #[command(flatten)]
    selection: SelectionFlags,

    /// Take at most so many failures, oldest first
    #[arg(long, value_name = "N", default_value_t = purge::DEFAULT_LIMIT)]
    #[arg(value_parser = RangedU64ValueParser::<usize>::new().range(1..=purge::MAX_LIMIT as u64))]
    limit: usize,

    /// Purge them; without this it is a dry run
    #[arg(long)]
    apply: bool,

    /// Say what would happen, and change nothing; that is the default
    #[arg(long, conflicts_with = "apply")]
    dry_run: bool,

    /// Do not ask
    #[arg(long)]
    yes: bool,

    #[command(flatten)]
    reason: Reason,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    let (queue, selection) = (args.queue.unwrap_or_default(), args.selection.into());
    let plan = purge::plan(&operator, queue, selection, args.limit, tracker("counting"))?;
    say_not_searched(context, &plan.report.not_searched);
    if args.apply && !args.yes {
        let preview = describe(&plan.report);
        let prompt = format!("{preview}\nThis cannot be undone. Purge? [y/N] ");
        let answer = ask(context, "a purge", &prompt)?;
        if !matches!(answer.to_lowercase().as_str(), "y" | "yes") {
            return Err(Exit::Failed.because("not confirmed; nothing was changed"));
        }
    }
    let report = if args.apply {
        plan.apply(&operator, &mut tracker("purging"))?
    } else {
        plan.dry_run(&operator)?
    };
    context.report(&report, describe(&report));
    if args.dry_run || !args.apply {
        context.say("This was a dry run, and nothing was changed; add --apply to purge.");
    }
    warn_if_erasure_is(report.erasure_pending);
    Ok(warn_of_broken(&report.broken_channels, report.applied))
}

fn describe(report: &PurgeReport) -> String {
    let mut lines = Vec::new();
    if !report.queues.is_empty() {
        let table = Table::of(&report.queues)
            .column("QUEUE", |(queue, _)| queue)
            .column("DELETE", |(_, it)| it.deleted)
            .column("COMPACT", |(_, it)| it.compacted)
            .column("LAPSED FENCES", |(_, it)| it.fences_deleted);
        lines.push(table.to_string());
    }
    let (delete, compact) = if report.applied {
        ("Deleted", "compacted")
    } else {
        ("Would delete", "compact")
    };
    lines.push(format!(
        "{delete} {} and {}, and {compact} {}.",
        counted(report.total.deleted, "failure"),
        counted(report.total.fences_deleted, "lapsed fence"),
        counted(report.total.compacted, "failure"),
    ));
    if report.spared > 0 {
        let spared = counted(report.spared, "expired failure");
        lines.push(format!(
            "Spared {spared}, whose content a delivery or the catalog needs."
        ));
    }
    if report.more {
        lines.push("There are more than --limit allows; run it again for the rest.".to_owned());
    }
    lines.join("\n")
}
