//! `pathways replay ID` and `pathways clear`: saying what became of each message that was named.

use anyhow::Result;
use serde_json::json;

use crate::cli::operator::bulk_failures::BulkFlags;
use crate::cli::operator::flags::{IfRevision, Reason};
use crate::cli::operator::selection::NOTHING_CHANGED;
use crate::cli::output::{self, counted};
use crate::cli::{Context, Exit};
use crate::operations::failures::Verb;
use crate::operations::replay::{self, MessageResult, Outcome};
use pathways_model::MessageId;

#[derive(clap::Args)]
pub struct ClearArgs {
    /// The failed messages
    #[arg(value_name = "ID", conflicts_with_all = ["SelectionFlags", "resume"])]
    ids: Vec<MessageId>,

    #[command(flatten)]
    bulk: BulkFlags,

    #[command(flatten)]
    seen: IfRevision,

    #[command(flatten)]
    reason: Reason,
}

pub fn clear(args: ClearArgs, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    if args.ids.is_empty() {
        return args.bulk.run(&operator, Verb::Clear, context);
    }
    let (seen, dry_run) = (args.seen.of(&args.ids)?, args.bulk.dry_run.dry_run);
    let print = |result: &_| print_result(result, dry_run, context);
    let all = match dry_run {
        true => replay::preview_clear(&operator, &args.ids, &seen, print)?,
        false => replay::clear(&operator, &args.ids, &seen, print)?,
    };
    Ok(finish(&all, dry_run, context))
}

pub fn print_result(result: &MessageResult, dry_run: bool, context: &Context) {
    if !context.json {
        context.say(line(result, dry_run));
        output::notes(&result.notes);
    }
}

/// Prints the document, and gives the exit code of the worst result.
pub fn finish(results: &[MessageResult], dry_run: bool, context: &Context) -> Exit {
    match dry_run {
        true => context.report(
            &json!({ "results": results, "dryRun": true }),
            NOTHING_CHANGED,
        ),
        false => context.document(&json!({ "results": results })),
    }
    let exit = |result: &MessageResult| match result.outcome {
        Outcome::Replayed | Outcome::Resent | Outcome::Cleared => Exit::Done,
        Outcome::Refused if result.is_config_fault() => Exit::Config,
        Outcome::Refused | Outcome::Failed => Exit::Failed,
        Outcome::Missing => Exit::NotFound,
    };
    let worst = results.iter().map(exit).max_by_key(|exit| *exit as u8);
    worst.unwrap_or(Exit::Done)
}

pub fn line(result: &MessageResult, dry_run: bool) -> String {
    let reason = result.reason.as_deref().unwrap_or_default();
    let what = match result.outcome {
        Outcome::Replayed | Outcome::Resent => format!("{}: {}", result.outcome, queued(result)),
        Outcome::Failed if result.queued > 0 => {
            format!("failed again: {reason}; {}", queued(result))
        }
        Outcome::Failed => format!("failed again: {reason}"),
        Outcome::Refused => format!("refused: {reason}"),
        Outcome::Cleared => "cleared".to_owned(),
        Outcome::Missing => "does not exist".to_owned(),
    };
    let would = match result.outcome {
        Outcome::Missing => "",
        Outcome::Failed if dry_run => "would have ",
        _ if dry_run => "would be ",
        _ => "",
    };
    format!("message {}: {would}{what}", result.id)
}

fn queued(result: &MessageResult) -> String {
    let queued = counted(result.queued, "delivery");
    match (result.queued, result.dry_run) {
        (0, 0) if result.rejected => "rejected, so no delivery was queued".to_owned(),
        (0, 0) => "filtered, so no delivery was queued".to_owned(),
        (_, 0) => format!("{queued} queued"),
        (_, dry) => format!("{queued} queued, {dry} recorded as a dry run"),
    }
}
