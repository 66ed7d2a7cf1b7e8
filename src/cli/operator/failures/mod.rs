//! `pathways failures`: listing, purging and resubmitting failures.

mod purge;
mod remote;

use anyhow::Result;
use serde_json::json;

use super::bulk_failures::BulkFlags;
use super::error_cell;
use super::flags::Reason;
use super::selection::NOTHING_CHANGED;
use crate::cli::output::{self, Table, or_dash};
use crate::cli::{Context, Exit};
use crate::operations::failures::{self, Identifiers, ListedFailure, MAX_LISTED, Verb};
use pathways_store::failures::QueueFilter;
use remote::Remote;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List failures, newest first, with how safe each is to send again
    List(ListArgs),
    /// Show which expired failures would be deleted or compacted, or do that
    Purge(Box<purge::Args>),
    /// Queue failures again, if that cannot double an effect
    Resubmit(Box<ResubmitArgs>),
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// Only inbound/CHANNEL or outbound/CHANNEL/NAME, or the queues under a prefix of one
    #[arg(long)]
    queue: Option<QueueFilter>,

    /// List at most so many, up to 500
    #[arg(long, value_name = "N", default_value_t = failures::DEFAULT_LISTED)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(MAX_LISTED)))]
    limit: u16,

    /// Show ids themselves, which `resubmit` needs, in place of their fingerprints
    #[arg(long)]
    exact_ids: bool,

    #[command(flatten)]
    reason: Reason,
}

#[derive(clap::Args)]
pub struct ResubmitArgs {
    /// As `failures list --exact-ids` shows it
    #[arg(value_parser = exact_id, conflicts_with_all = ["SelectionFlags", "resume"])]
    id: Option<i64>,

    #[command(flatten)]
    bulk: BulkFlags,

    /// Its queue, or a prefix of that; needed when the id has failed in two
    #[arg(long, requires = "id", conflicts_with = "SelectionFlags")]
    queue: Option<QueueFilter>,

    /// Have scripts ask look-ups, tables and state anew, in place of their recorded answers
    #[arg(long, conflicts_with = "resume")]
    fresh: bool,

    #[command(flatten)]
    reason: Reason,

    #[command(flatten)]
    remote: Remote,
}

pub fn run(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::List(args) => list(args, context),
        Command::Purge(args) => purge::run(*args, context),
        Command::Resubmit(args) => resubmit(*args, context),
    }
}

fn exact_id(text: &str) -> Result<i64, &'static str> {
    (text.parse()).map_err(|_| "expected a number, as `pathways failures list --exact-ids` shows")
}

fn list(args: ListArgs, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    let identifiers = match args.exact_ids {
        true => Identifiers::Exact,
        false => Identifiers::Fingerprints,
    };
    let filter = args.queue.unwrap_or_default();
    let failures = failures::list_failures(&operator, &filter, args.limit, identifiers)?;
    context.report(&json!({ "failures": failures }), table(&failures));
    if !context.json && failures.len() == usize::from(args.limit) {
        context.say("There may be more: raise --limit, or narrow the list with --queue.");
    }
    Ok(Exit::Done)
}

fn table(failures: &[ListedFailure]) -> String {
    Table::of(failures)
        .column("QUEUE", |it| &it.queue)
        .column("AGE", |it| age(it.age_seconds))
        .column("DETAIL", |it| it.detail)
        .column("REPLAY", |it| it.replay)
        .column("FENCE", |it| it.fence)
        .column("REASON", |it| {
            it.error.as_ref().map_or(it.reason.clone(), error_cell)
        })
        .column("ATTEMPTS", |it| it.attempts)
        .column("ID", |it| &it.id)
        .column("ID PREFIX", |it| {
            or_dash(it.id_prefix.as_ref().or(it.id_prefix_fingerprint.as_ref()))
        })
        .or_if_empty("No failures.")
}

/// In its largest unit, rounded down.
fn age(seconds: u64) -> String {
    let units = [(86_400, "d"), (3600, "h"), (60, "m")];
    let fitting = units.into_iter().find(|(each, _)| seconds >= *each);
    let (each, unit) = fitting.unwrap_or((1, "s"));
    format!("{}{unit}", seconds / each)
}

fn resubmit(args: ResubmitArgs, context: &Context) -> Result<Exit> {
    let (queue, reason, remote) = (args.queue, args.reason, args.remote);
    let Some(id) = args.id else {
        let verb = Verb::Resubmit { fresh: args.fresh };
        return args.bulk.run(&reason.operator()?, verb, context);
    };
    if args.bulk.dry_run.dry_run {
        let (operator, queue) = (reason.operator()?, queue.unwrap_or_default());
        let failure = failures::preview_resubmit(&operator, id, &queue, args.fresh)?;
        let text = format!("{failure}: would be queued for recovery. {NOTHING_CHANGED}");
        context.report(&json!({ "id": id, "dryRun": true }), text);
        return Ok(Exit::Done);
    }
    let done = match &remote.url {
        Some(engine) => remote.resubmit(engine, id, queue, args.fresh, reason.text(), context)?,
        None => failures::resubmit(
            &reason.operator()?,
            id,
            &queue.unwrap_or_default(),
            args.fresh,
        )?,
    };
    let next = match done.engine_running {
        true => "an engine is running, and will pick it up",
        false => "no engine is running, so it waits for the next start",
    };
    let (queue, id) = (&done.queue, done.id);
    context.report(&done, format!("{queue} {id}: queued for recovery; {next}"));
    output::notes(&done.notes);
    Ok(Exit::Done)
}
