//! `pathways channel`: pausing and resuming a channel's source, and skipping a message.

use anyhow::Result;

use super::flags::Reason;
use crate::cli::{Context, Exit};
use crate::operations::channels;
use pathways_model::MessageId;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Stop taking messages, also across restarts. What is stored is still delivered
    Pause(Args),
    /// Take messages again
    Resume(Args),
    /// Fail the oldest message that waits to be transformed, so that the others go on
    Skip(SkipArgs),
}

#[derive(clap::Args)]
pub struct Args {
    name: String,

    #[command(flatten)]
    reason: Reason,
}

#[derive(clap::Args)]
pub struct SkipArgs {
    #[command(flatten)]
    channel: Args,

    /// Skip it only if it is this message
    #[arg(long, value_name = "ID")]
    message: Option<MessageId>,
}

pub fn run(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Pause(args) => set_paused(args, true, context),
        Command::Resume(args) => set_paused(args, false, context),
        Command::Skip(args) => skip(args, context),
    }
}

fn skip(SkipArgs { channel, message }: SkipArgs, context: &Context) -> Result<Exit> {
    let done = channels::skip(&channel.reason.operator()?, &channel.name, message)?;
    let (name, id) = (&done.channel, done.message_id);
    let text = format!("channel {name}: message {id} is failed; replay or clear it later");
    context.report(&done, text);
    Ok(Exit::Done)
}

fn set_paused(args: Args, paused: bool, context: &Context) -> Result<Exit> {
    let change = channels::set_paused(&args.reason.operator()?, &args.name, paused)?;
    let text = match (paused, change.changed) {
        (true, true) => "paused: its source takes nothing, and what is stored goes on",
        (true, false) => "already paused",
        (false, true) => "resumed",
        (false, false) => "was not paused",
    };
    context.report(&change, format_args!("channel {}: {text}", args.name));
    Ok(Exit::Done)
}
