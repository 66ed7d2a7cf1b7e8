//! `pathways retention`

use anyhow::Result;
use indicatif::HumanBytes;

use super::{warn_if_erasure_is, warn_of_broken};
use crate::cli::operator::flags::Reason;
use crate::cli::operator::terminal::tracker;
use crate::cli::output::{Table, counted};
use crate::cli::{Context, Exit};
use crate::operations::retention::{self, RetentionReport};

#[derive(clap::Args)]
pub struct Args {
    /// Remove it now. A running engine does so by itself
    #[arg(long)]
    apply: bool,

    #[command(flatten)]
    reason: Reason,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    let report = if args.apply {
        retention::apply(&operator, &mut tracker("removing"))?
    } else {
        retention::preview(&operator, &mut tracker("counting"))?
    };
    context.report(&report, format!("{}\n{}", table(&report), summary(&report)));
    warn_if_erasure_is(report.erasure_pending);
    Ok(warn_of_broken(&report.broken_channels, report.applied))
}

fn table(report: &RetentionReport) -> String {
    Table::of(&report.channels)
        .column("CHANNEL", |it| &it.name)
        .column("RETENTION", |it| &it.retention)
        .column("EXPIRED", |it| it.removed.messages)
        .column("EXPIRED KEYS", |it| it.removed.duplicate_keys)
        .column("KEPT FOR CATALOG", |it| it.kept_for_catalog)
        .column("KEPT AS FAILED", |it| it.kept_as_failed)
        .to_string()
}

fn summary(report: &RetentionReport) -> String {
    let state = match report.removed.state_entries {
        0 => String::new(),
        count => format!(", {}", counted(count, "expired state entry")),
    };
    let what = format!(
        "{} ({}){state}, {} and {}",
        counted(report.removed.messages, "message"),
        HumanBytes(report.removed.bytes),
        counted(report.removed.duplicate_keys, "duplicate key"),
        counted(report.jobs, "finished job"),
    );
    if report.applied {
        format!("Removed {what}.")
    } else {
        format!("Would remove {what}. Nothing was changed; add --apply to do it now.")
    }
}
