//! `pathways messages`: a page of messages, without their content.

pub mod diff;
mod edit;
pub mod index;
pub mod profile;
pub mod show;

use anyhow::Result;

use super::flags::{Paging, Reason};
use super::interrupt::Interrupt;
use super::selection::{SelectionFlags, say_not_searched};
use super::terminal::tracker;
use super::{error_cell, note_unknown_channel};
use crate::cli::output::{Table, counts_cell, or_dash};
use crate::cli::{Context, Exit};
use crate::operations::messages::{self, MessagePage, Search};
use crate::operations::operator::Operator;
use pathways_model::MessageId;
use pathways_store::messages::MessageSummary;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    selection: SelectionFlags,

    #[command(flatten)]
    paging: Paging,

    #[command(flatten)]
    reason: Reason,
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
    let search = Search {
        selection: args.selection.into(),
        before: args.paging.before.map(MessageId),
        limit: args.paging.limit,
        may_read_content: true,
    };
    let page = match search.selection.has_values() {
        true => search_with_progress(&operator, &search)?,
        false => messages::search(&operator, &search, |_| true)?,
    };
    context.report(
        &page,
        table(&page.messages).or_if_empty(if_empty(&search, &page)),
    );
    say_not_searched(context, &page.not_searched);
    if page.messages.is_empty() {
        note_unknown_channel(&operator, search.selection.channel.as_deref());
    }
    match page.unfinished.zip(page.next_before) {
        Some((progress, id)) => context.say(format_args!(
            "Stopped after {} of at most {} messages; go on with: --before {id}",
            progress.examined, progress.total
        )),
        None => Paging::say_next(context, page.next_before),
    }
    Ok(Exit::done_if(page.unfinished.is_none()))
}

/// Ctrl-C ends it with what has been found.
fn search_with_progress(operator: &Operator, search: &Search) -> Result<MessagePage> {
    let interrupt = Interrupt::watch()?;
    interrupt.begin_work();
    let show = tracker("searching");
    messages::search(operator, search, |progress| {
        show(progress.examined, progress.total);
        !interrupt.was_requested()
    })
}

fn if_empty(search: &Search, page: &MessagePage) -> &'static str {
    if page.unfinished.is_some() || !page.not_searched.is_empty() {
        "No messages among those that were searched."
    } else if !search.selection.terms.is_empty() || search.selection.control_id.is_some() {
        "No messages. A value must match exactly."
    } else if search.selection.contains.is_some() {
        "No messages. They were searched as they were received, and their outputs were not."
    } else {
        "No messages."
    }
}

fn table(messages: &[MessageSummary]) -> Table<&MessageSummary> {
    Table::of(messages)
        .column("ID", |it| it.id)
        .column("CHANNEL", |it| &it.channel)
        .column("STATE", |it| it.state)
        .column("RECEIVED", |it| it.received_at)
        .column("TYPE", |it| or_dash(it.kind.as_deref()))
        .column("CONTROL ID", |it| or_dash(it.control_id.as_deref()))
        .column("BYTES", |it| it.bytes)
        .column("DUPLICATE OF", |it| or_dash(it.duplicate_of))
        .column("DELIVERIES", |it| match &it.error {
            Some(error) if it.deliveries.is_empty() => format!("none: {}", error_cell(error)),
            _ => counts_cell(&it.deliveries),
        })
}
