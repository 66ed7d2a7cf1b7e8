//! `pathways messages`: a page of messages, without their content.

pub mod diff;
mod edit;
pub mod index;
pub mod show;

use anyhow::Result;
use jiff::Timestamp;

use super::flags::{Paging, Reason, moment, one_of, term};
use super::{error_cell, note_unknown_channel};
use crate::cli::output::{Table, counted, counts_cell, or_dash};
use crate::cli::{Context, Exit};
use crate::operations::messages::{self, NotSearched};
use pathways_model::{MessageId, MessageState, Private};
use pathways_store::messages::{MessageFilter, MessageSummary};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    /// Only this channel's
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,

    #[command(flatten)]
    selection: Selection,
    /// Only those with exactly this value under a name in their channel's `index`; may be repeated
    #[arg(long = "where", value_name = "NAME=VALUE", value_parser = term)]
    terms: Vec<(String, String)>,

    #[command(flatten)]
    paging: Paging,

    #[command(flatten)]
    reason: Reason,
}

// The flags that `messages` and `diff` share.
#[derive(clap::Args)]
struct Selection {
    /// Only those in this state
    #[arg(long, alias = "state", value_name = "STATE", value_parser = one_of::<MessageState>())]
    status: Option<MessageState>,

    /// Received since: an age such as 24h, or a time (UTC unless it has an offset)
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    since: Option<Timestamp>,

    /// Received before: an age or a time
    #[arg(long, value_name = "WHEN", value_parser = moment)]
    until: Option<Timestamp>,
}

impl From<Selection> for MessageFilter {
    fn from(selection: Selection) -> Self {
        Self {
            state: selection.status,
            since: selection.since,
            until: selection.until,
            ..Self::default()
        }
    }
}

#[derive(clap::Subcommand)]
enum Command {
    /// Show one message, with its deliveries and their attempts
    Show(show::Args),
    /// Send a corrected copy of a message, as a new message
    Edit(edit::Args),
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    match args.command {
        Some(Command::Show(args)) => return show::run(args, &operator, context),
        Some(Command::Edit(args)) => return edit::run(args, &operator, context),
        None => {}
    }
    let filter = MessageFilter {
        channel: args.channel,
        terms: Private(args.terms),
        before: args.paging.before.map(MessageId),
        ..args.selection.into()
    };
    let page = messages::search(&operator, &filter, args.paging.limit)?;
    let if_empty = match (filter.terms.is_empty(), page.not_searched.is_empty()) {
        (true, _) => "No messages.",
        (false, true) => "No messages. A value must match exactly.",
        (false, false) => "No messages among those that were searched.",
    };
    context.report(&page, table(&page.messages).or_if_empty(if_empty));
    for left_out in &page.not_searched {
        context.say(describe(left_out));
    }
    if page.messages.is_empty() {
        note_unknown_channel(&operator, filter.channel.as_deref());
    }
    Paging::say_next(context, page.next_before);
    Ok(Exit::Done)
}

fn describe(left_out: &NotSearched) -> String {
    let (count, channel) = (counted(left_out.messages, "message"), &left_out.channel);
    let (up_to, reason) = (left_out.up_to, &left_out.reason);
    format!("Not searched: {count} of channel {channel}, up to id {up_to}: {reason}.")
}

fn table(messages: &[MessageSummary]) -> Table<&MessageSummary> {
    Table::of(messages)
        .column("ID", |it| it.id)
        .column("CHANNEL", |it| &it.channel)
        .column("STATE", |it| it.state)
        .column("RECEIVED", |it| it.received_at)
        .column("BYTES", |it| it.bytes)
        .column("DUPLICATE OF", |it| or_dash(it.duplicate_of))
        .column("DELIVERIES", |it| match &it.error {
            Some(error) if it.deliveries.is_empty() => format!("none: {}", error_cell(error)),
            _ => counts_cell(&it.deliveries),
        })
}
