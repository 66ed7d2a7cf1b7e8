//! `pathways destination`: controlling a destination's queue.

mod backlog;
mod sync;

use anyhow::Result;

use super::flags::Reason;
use super::terminal::tracker;
use crate::cli::output::counted;
use crate::cli::{Context, Exit};
use crate::operations::destinations::{self, DestinationAction, DestinationChange, Skip};
use DestinationAction::{Approve, Pause, Resume, Revoke};
use pathways_model::{DeliveryId, QueueName, QueueState};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Stop sending, also across restarts. Deliveries keep queueing
    Pause(Args),
    /// Send again after a pause, a hold or a 410, and retry at once. If it is active, send its gathered batch now
    Resume(Args),
    /// Fail the delivery at the head of the queue, or a removed destination's whole backlog
    Skip {
        #[command(flatten)]
        target: Args,

        /// Skip only this delivery, and only if it is still at the head or waits for a batch
        #[arg(long, value_name = "ID")]
        delivery: Option<DeliveryId>,
    },
    /// Check the connection. A webhook is sent a marked test event; nobody is sent a patient
    Test(Args),
    /// Stop every send and replay until the destination is approved again
    Revoke(Args),
    /// End a revocation. It needs --reason
    Approve(Args),
    /// Send the channel's catalog through today's transforms and grant, under new event ids
    Sync(Box<sync::Args>),
    /// Move a backlog to another destination, in order, through that one's transform and grant
    Move(backlog::Args),
}

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "CHANNEL/NAME")]
    queue: QueueName,

    #[command(flatten)]
    reason: Reason,
}

pub fn run(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Pause(args) => change_state(Pause, args, context),
        Command::Resume(args) => change_state(Resume, args, context),
        Command::Revoke(args) => change_state(Revoke, args, context),
        Command::Approve(args) => change_state(Approve, args, context),
        Command::Skip { target, delivery } => skip(target, delivery, context),
        Command::Test(args) => test(args, context),
        Command::Move(args) => backlog::run(args, context),
        Command::Sync(args) => sync::run(*args, context),
    }
}

fn change_state(action: DestinationAction, args: Args, context: &Context) -> Result<Exit> {
    let change = destinations::change_state(&args.reason.operator()?, &args.queue, action, None)?;
    let DestinationChange { state, was, .. } = change;
    let text = match (action, state == was) {
        (Pause | Revoke, true) => format!("already {state}"),
        (Pause, false) => "paused: nothing is sent, and deliveries keep queueing".into(),
        (Revoke, false) => "revoked: nothing is sent or replayed until it is approved".into(),
        (Resume, true) if change.sends_batch => "what is gathered goes now, as a batch".into(),
        (Resume, true) => "already active: what is waiting is tried at once".into(),
        (Resume, false) => format!("resumed (was {was}): what is waiting is tried at once"),
        (Approve, true) => format!("was not revoked, and is still {state}"),
        (Approve, false) => "approved: what is waiting is tried at once".into(),
    };
    context.report(&change, format_args!("destination {}: {text}", args.queue));
    Ok(Exit::Done)
}

fn skip(args: Args, only: Option<DeliveryId>, context: &Context) -> Result<Exit> {
    let queue = &args.queue;
    let operator = args.reason.operator()?;
    let result = destinations::skip(&operator, queue, only, None, tracker("skipping"))?;
    let Skip { head, state, .. } = result;
    let what = match result.skipped {
        1 => format!("delivery {} of message {}", head.id, head.message_id),
        count => counted(count, "delivery"),
    };
    let text = format!("destination {queue}: skipped {what}, now failed");
    context.report(&result, text);
    if let QueueState::Paused | QueueState::Held | QueueState::Disabled = state {
        context.say(format_args!(
            "The queue is still {state}; go on with: pathways destination resume {queue}"
        ));
    }
    Ok(Exit::Done)
}

fn test(args: Args, context: &Context) -> Result<Exit> {
    let result = destinations::test(&args.reason.operator()?, &args.queue)?;
    let took = result.duration_ms;
    let text = match (&result.error, &result.reply) {
        (Some(error), _) => format!("failed after {took}ms: {error}"),
        (None, Some(reply)) => format!("passed in {took}ms: the receiver answered {reply}"),
        (None, None) => format!("passed in {took}ms"),
    };
    let queue = args.queue;
    context.report(&result, format_args!("destination {queue}: test {text}"));
    Ok(Exit::done_if(result.ok))
}
