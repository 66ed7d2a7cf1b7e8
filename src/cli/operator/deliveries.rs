//! `pathways deliveries`: a page of deliveries, or the event that one of them carries.

use anyhow::Result;

use super::flags::{Paging, Reason, one_of};
use super::messages::show::encoding_note;
use super::{error_cell, note_unknown_channel};
use crate::cli::output::{Table, indented, or_dash};
use crate::cli::{Context, Exit};
use crate::operations::deliveries;
use crate::operations::deliveries::event::{self, Event};
use pathways_model::{DeliveryId, DeliveryState, EventId};
use pathways_store::deliveries::{Delivery, DeliveryFilter};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    /// Only this channel's
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,

    /// Only those to this destination: NAME, or CHANNEL/NAME
    #[arg(long, value_name = "NAME")]
    destination: Option<String>,

    /// Only those in this state
    #[arg(long, alias = "status", value_parser = one_of::<DeliveryState>())]
    state: Option<DeliveryState>,

    #[command(flatten)]
    paging: Paging,

    #[command(flatten)]
    reason: Reason,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print an event as its destination's grant allows today. This is audited first
    Event {
        #[arg(value_name = "EVENT_ID")]
        id: String,
    },
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    if let Some(Command::Event { id }) = args.command {
        let event = event::read(&operator, &EventId(id))?;
        context.report(&event, described(&event));
        return Ok(Exit::Done);
    }
    let (channel, destination) = match args.destination.as_ref().and_then(|it| it.split_once('/')) {
        Some((channel, name)) => (Some(channel.to_owned()), Some(name.to_owned())),
        None => (args.channel, args.destination),
    };
    let filter = DeliveryFilter {
        channel,
        destination,
        state: args.state,
        before: args.paging.before.map(DeliveryId),
    };
    let page = deliveries::list(&operator, &filter, args.paging.limit)?;
    context.report(&page, table(&page.deliveries));
    if page.deliveries.is_empty() {
        note_unknown_channel(&operator, filter.channel.as_deref());
    }
    Paging::say_next(context, page.next_before);
    Ok(Exit::Done)
}

fn described(event: &Event) -> String {
    let (channel, destination) = (&event.channel, &event.destination);
    let (message, note) = (event.message_id, encoding_note(Some(event.encoding)));
    let content = indented(&event.content);
    format!("message {message} to {channel}/{destination}{note}:\n{content}")
}

fn table(deliveries: &[Delivery]) -> String {
    Table::of(deliveries)
        .column("ID", |it| it.id)
        .column("MESSAGE", |it| it.message_id)
        .column("DESTINATION", Delivery::queue)
        .column("STATE", |it| match it.state {
            state if it.superseded => format!("{state} (superseded)"),
            DeliveryState::Blocked => format!("blocked (after {})", it.after.0.join(", ")),
            state => state.to_string(),
        })
        .column("QUEUED", |it| it.queued_at)
        .column("ATTEMPTS", |it| it.attempts)
        .column("LAST ERROR", |it| {
            or_dash(it.last_error.as_ref().map(error_cell))
        })
        .column("EVENT ID", |it| &it.event_id)
        .or_if_empty("No deliveries.")
}
