//! The flags with which `messages` and every bulk command choose their messages.

use anyhow::Result;
use jiff::Timestamp;

use super::flags::{moment, one_of, term};
use super::terminal::ask;
use crate::cli::output::{counted, one_line};
use crate::cli::{Context, Exit};
use crate::operations::selection::{NotSearched, Selection};
use pathways_model::{BatchId, MessageState, Private};

pub const NOTHING_CHANGED: &str = "This was a dry run, and nothing was changed.";

const HEADING: &str = "Selection";

#[derive(clap::Args)]
pub struct SelectionFlags {
    /// Only this channel's
    #[arg(long, value_name = "NAME", help_heading = HEADING)]
    channel: Option<String>,

    /// Only those in this state
    #[arg(long, alias = "state", value_name = "STATE", help_heading = HEADING)]
    #[arg(value_parser = one_of::<MessageState>())]
    status: Option<MessageState>,

    /// Received since: an age such as 24h, or a time (UTC unless it has an offset)
    #[arg(long, value_name = "WHEN", value_parser = moment, help_heading = HEADING)]
    since: Option<Timestamp>,

    /// Received before: an age or a time
    #[arg(long, value_name = "WHEN", value_parser = moment, help_heading = HEADING)]
    until: Option<Timestamp>,

    /// With exactly this value under a name of `index`, or at a path such as OBR-3; may be repeated
    #[arg(long = "where", value_name = "NAME=VALUE", value_parser = term, help_heading = HEADING)]
    terms: Vec<(String, String)>,

    /// With this text anywhere in the message as it was received, in upper or lower case
    #[arg(long, value_name = "TEXT", help_heading = HEADING)]
    contains: Option<String>,

    /// Of this type, such as ADT, ADT^A08 or Patient
    #[arg(long = "type", value_name = "TYPE", help_heading = HEADING)]
    kind: Option<String>,

    /// Carried by this batch, as `messages show` names it
    #[arg(long, value_name = "ID", help_heading = HEADING)]
    in_batch: Option<BatchId>,

    /// With this control id (MSH-10)
    #[arg(long, value_name = "ID", help_heading = HEADING)]
    control_id: Option<String>,

    /// Processed by this revision of their channel, as `pathways revisions` lists it
    #[arg(long, value_name = "HASH", help_heading = HEADING)]
    revision: Option<String>,
}

impl From<SelectionFlags> for Selection {
    fn from(flags: SelectionFlags) -> Self {
        Self {
            channel: flags.channel,
            status: flags.status,
            since: flags.since,
            until: flags.until,
            revision: flags.revision,
            in_batch: flags.in_batch,
            terms: Private(flags.terms),
            contains: flags.contains.map(Private),
            kind: flags.kind.map(Private),
            control_id: flags.control_id.map(Private),
        }
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct DryRun {
    /// Say what would happen, and change nothing
    #[arg(long)]
    pub dry_run: bool,
}

pub fn say_not_searched(context: &Context, not_searched: &[NotSearched]) {
    for left_out in not_searched {
        context.say(one_line(&left_out.to_string()));
    }
}

/// Has the operator type the number of messages that `verb`, such as "replay", is about to act on.
pub fn confirm_count(context: &Context, verb: &str, total: usize) -> Result<()> {
    let prompt = format!("Type {total} to {verb} {}: ", counted(total, "message"));
    if ask(context, &format!("a bulk {verb}"), &prompt)? == total.to_string() {
        return Ok(());
    }
    let done = if verb.ends_with('t') { "ted" } else { "ed" };
    Err(Exit::Failed.because(format!("the count was not typed; nothing was {verb}{done}")))
}
