//! `pathways replay ID` and `pathways clear`: saying what became of each message that was named.

use anyhow::Result;
use serde_json::json;

use crate::cli::operator::flags::{IfRevision, Reason};
use crate::cli::output::{self, counted};
use crate::cli::{Context, Exit};
use crate::operations::replay::{self, MessageResult, Outcome};
use pathways_model::MessageId;

#[derive(clap::Args)]
pub struct ClearArgs {
    /// The failed messages
    #[arg(value_name = "ID", required = true)]
    ids: Vec<MessageId>,

    #[command(flatten)]
    seen: IfRevision,

    #[command(flatten)]
    reason: Reason,
}

pub fn clear(args: ClearArgs, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    let seen = args.seen.of(&args.ids)?;
    let all = replay::clear(&operator, &args.ids, &seen, |it| print_result(it, context))?;
    Ok(finish(&all, context))
}

pub fn print_result(result: &MessageResult, context: &Context) {
    if !context.json {
        context.say(line(result));
        output::notes(&result.notes);
    }
}

/// Prints the document, and gives the exit code of the worst result.
pub fn finish(results: &[MessageResult], context: &Context) -> Exit {
    context.document(&json!({ "results": results }));
    let exit = |result: &MessageResult| match result.outcome {
        Outcome::Replayed | Outcome::Resent | Outcome::Cleared => Exit::Done,
        Outcome::Refused if result.is_config_fault() => Exit::Config,
        Outcome::Refused | Outcome::Failed => Exit::Failed,
        Outcome::Missing => Exit::NotFound,
    };
    let worst = results.iter().map(exit).max_by_key(|exit| *exit as u8);
    worst.unwrap_or(Exit::Done)
}

pub fn line(result: &MessageResult) -> String {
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
    format!("message {}: {what}", result.id)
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
