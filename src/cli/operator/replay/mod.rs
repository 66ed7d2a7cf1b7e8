//! `pathways replay`: its flags, and which of its forms they ask for.

mod bulk;
mod changed;
mod delivery;
pub mod messages;

use anyhow::{Result, ensure};

use super::flags::{IfRevision, Reason};
use super::selection::{DryRun, SelectionFlags};
use super::terminal::tracker;
use crate::cli::{Context, Exit};
use crate::operations::repair::{self, Scope};
use crate::operations::replay::{self, Filters, Request, Run, Targets};
use crate::operations::selection::Selection;
use pathways_model::{DeliveryId, MessageId};

const MANY: &str = "Many messages";
const ONE: &str = "One delivery";

/// A forgotten `--status failed` must not send a whole channel again.
const WHICH: &str = "say which messages to replay: give their ids, or a selection with more than a \
                     channel and times, such as --status failed";

const EXAMPLES: &str = "Examples:
  pathways replay 17 18
  pathways replay 17 --fresh
  pathways replay 17 --resend --to lab
  pathways replay --status failed --channel adt --since 24h --only-failed
  pathways replay --contains ACC-4471 --since 7d --dry-run
  pathways replay --revision 3f9a --changed --dry-run
  pathways replay --delivery 52 --reason \"secret corrected\" --wait";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("what").conflicts_with_all(["SelectionFlags", "destination"]))]
pub struct Args {
    /// The messages, in the order in which to replay them
    #[arg(value_name = "ID", group = "what")]
    ids: Vec<MessageId>,

    #[command(flatten)]
    options: Options,

    #[command(flatten)]
    seen: IfRevision,

    #[command(flatten)]
    reason: Reason,

    #[command(flatten)]
    dry_run: DryRun,

    #[command(flatten)]
    selection: SelectionFlags,

    /// Only those whose delivery to this destination failed: its name, or its place from 0
    #[arg(long, value_name = "NAME|N", requires = "channel", help_heading = MANY)]
    destination: Option<String>,

    /// Go on with a run that was stopped, under its own scope
    #[arg(long, value_name = "RUN", group = "what", help_heading = MANY)]
    resume: Option<i64>,

    /// How many messages make a batch [default: 100]
    #[arg(long, value_name = "N", help_heading = MANY)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(replay::MAX_BATCH_SIZE)))]
    #[arg(conflicts_with_all = ["ids", "delivery", "operation"])]
    batch: Option<u16>,

    /// Do not ask for the count to be typed
    #[arg(long, help_heading = MANY)]
    yes: bool,

    /// Send this delivery's event again, or try it now if it is retrying; needs --reason
    #[arg(long, value_name = "ID", group = "what", help_heading = ONE)]
    #[arg(conflicts_with = "dry_run")]
    delivery: Option<DeliveryId>,

    /// Show how a replay of a delivery stands
    #[arg(long, value_name = "ID", group = "what", help_heading = ONE)]
    #[arg(conflicts_with = "dry_run")]
    operation: Option<String>,

    /// Wait until it has succeeded or failed
    #[arg(long, conflicts_with_all = ["ids", "SelectionFlags", "resume"], help_heading = ONE)]
    wait: bool,
}

#[derive(clap::Args)]
#[group(conflicts_with_all = ["resume", "delivery", "operation"])]
struct Options {
    /// Queue the stored outputs, and run no transform
    #[arg(long)]
    resend: bool,

    /// Have scripts ask look-ups, tables and state anew, in place of their recorded answers
    #[arg(long, conflicts_with = "resend")]
    fresh: bool,

    /// Only to this destination; may be repeated
    #[arg(long, value_name = "NAME")]
    to: Vec<String>,

    /// Only to the destinations that failed it
    #[arg(long)]
    only_failed: bool,

    /// Send only the outputs that today's scripts and tables make differently
    #[arg(long, conflicts_with_all = ["resend", "only_failed", "destination", "batch", "if_revision"])]
    changed: bool,

    /// With --changed: also print old and new values of a few messages. This is audited first
    #[arg(long, requires = "changed")]
    content: bool,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let dry_run = args.dry_run.dry_run;
    let operator = args.reason.operator()?;
    let seen = args.seen.of(&args.ids)?;
    if let Some(id) = args.delivery {
        let operation = replay::replay_delivery(&operator, id, None)?;
        return delivery::follow(&operator, operation, args.wait, context);
    }
    if let Some(name) = args.operation {
        let operation = replay::operation(&operator, &name)?;
        return delivery::follow(&operator, operation, args.wait, context);
    }
    let options = changed::Options {
        dry_run,
        confirmed: args.yes || !args.ids.is_empty(),
        content: args.options.content,
        resumed: args.resume,
    };
    if let Some(id) = args.resume {
        if let Some(scope) = repair::scope_of_run(&operator, id)? {
            return changed::run(&operator, scope, &options, context);
        }
        let run = Run::resume(&operator, id, args.batch)?;
        return bulk::run(run, args.yes, dry_run, context);
    }
    let Options {
        resend,
        fresh,
        to,
        only_failed,
        changed,
        ..
    } = args.options;
    if changed {
        let scope = Scope {
            selection: Selection::from(args.selection),
            ids: args.ids,
            to,
            fresh,
        };
        return changed::run(&operator, scope, &options, context);
    }
    let targets = Targets { to, only_failed };
    let request = Request {
        resend,
        fresh,
        targets,
    };
    if args.ids.is_empty() {
        let selection = Selection::from(args.selection);
        ensure!(
            !selection.is_only_channel_and_time(),
            Exit::Usage.because(WHICH)
        );
        let batch = args.batch.unwrap_or(replay::DEFAULT_BATCH);
        let filters = Filters {
            selection,
            destination: args.destination,
            counted_at: None,
        };
        let run = Run::count(&operator, filters, request, batch, tracker("counting"))?;
        return bulk::run(run, args.yes, dry_run, context);
    }
    let (ids, print) = (&args.ids, |it: &_| {
        messages::print_result(it, dry_run, context)
    });
    let all = match dry_run {
        true => replay::preview_replay(&operator, ids, &seen, &request, print)?,
        false => replay::replay(&operator, ids, &seen, &request, print)?,
    };
    Ok(messages::finish(&all, dry_run, context))
}
