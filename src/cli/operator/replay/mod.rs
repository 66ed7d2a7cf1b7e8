//! `pathways replay`: its flags, and which of its forms they ask for.

mod bulk;
mod delivery;
pub mod messages;

use anyhow::Result;
use jiff::Timestamp;

use super::flags::{IfRevision, Reason, moment};
use crate::cli::{Context, Exit};
use crate::operations::replay::{self, Filters, Request, Run, Targets};
use pathways_model::{DeliveryId, MessageId};

const MANY: &str = "Every failed message";
const ONE: &str = "One delivery";

const EXAMPLES: &str = "Examples:
  pathways replay 17 18
  pathways replay 17 --fresh
  pathways replay 17 --resend --to lab
  pathways replay --status failed --channel adt --since 24h --only-failed
  pathways replay --delivery 52 --reason \"secret corrected\" --wait";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("what").required(true))]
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

    /// Count the failed messages, ask, and replay them oldest first
    #[arg(long, value_parser = ["failed"], group = "what", help_heading = MANY)]
    status: Option<String>,

    #[command(flatten)]
    scope: Scope,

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
    delivery: Option<DeliveryId>,

    /// Show how a replay of a delivery stands
    #[arg(long, value_name = "ID", group = "what", help_heading = ONE)]
    operation: Option<String>,

    /// Wait until it has succeeded or failed
    #[arg(long, conflicts_with_all = ["ids", "status", "resume"], help_heading = ONE)]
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
}

#[derive(clap::Args)]
#[group(conflicts_with_all = ["ids", "resume", "delivery", "operation"])]
struct Scope {
    /// Only this channel's
    #[arg(long, value_name = "NAME", help_heading = MANY)]
    channel: Option<String>,

    /// Only those whose delivery to this destination failed: its name, or its place from 0
    #[arg(long, value_name = "NAME|N", requires = "channel", help_heading = MANY)]
    destination: Option<String>,

    /// Only those received since then: an age such as 24h, or a time
    #[arg(long, value_name = "WHEN", value_parser = moment, help_heading = MANY)]
    since: Option<Timestamp>,

    /// Only those received before then
    #[arg(long, value_name = "WHEN", value_parser = moment, help_heading = MANY)]
    until: Option<Timestamp>,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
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
    if let Some(id) = args.resume {
        return bulk::run(Run::resume(&operator, id, args.batch)?, args.yes, context);
    }
    let Options {
        resend,
        fresh,
        to,
        only_failed,
    } = args.options;
    let targets = Targets { to, only_failed };
    let request = Request {
        resend,
        fresh,
        targets,
    };
    if args.status.is_some() {
        let batch = args.batch.unwrap_or(replay::DEFAULT_BATCH);
        let filters = Filters {
            channel: args.scope.channel,
            destination: args.scope.destination,
            since: args.scope.since,
            until: args.scope.until,
            counted_at: None,
        };
        let run = Run::count(&operator, filters, request, batch)?;
        return bulk::run(run, args.yes, context);
    }
    let print_result = |result: &_| messages::print_result(result, context);
    let all = replay::replay(&operator, &args.ids, &seen, &request, print_result)?;
    Ok(messages::finish(&all, context))
}
