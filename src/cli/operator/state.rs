//! `pathways state`

use anyhow::Result;
use indicatif::HumanBytes;

use super::flags::{Paging, Reason};
use super::note_unknown_channel;
use crate::cli::output::{Table, counted, note, or_dash};
use crate::cli::{Context, Exit};
use crate::operations::operator::{Operator, Refusal};
use crate::operations::state::{self, Owner, ShownEntry, StateFilter};
use pathways_model::{Private, Span};
use pathways_store::state::StateName;

const EXAMPLES: &str = "Examples:
  pathways state list --shared --prefix order/
  pathways state get --channel billing sequence
  pathways state set --channel billing sequence 5000 --reason \"carried over\"";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    command: Command,

    #[command(flatten)]
    reason: Reason,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List keys and values, newest first. This is audited first
    List(ListArgs),
    /// Print one value, as JSON. This is audited first
    Get(KeyArgs),
    /// Set one value
    Set(SetArgs),
    /// Delete one key
    Delete(KeyArgs),
}

#[derive(clap::Args)]
struct ListArgs {
    /// Only this channel's state
    #[arg(long, value_name = "NAME")]
    channel: Option<String>,

    /// Only shared state
    #[arg(long, conflicts_with = "channel")]
    shared: bool,

    /// Only keys that begin with this
    #[arg(long, value_name = "TEXT")]
    prefix: Option<String>,

    #[command(flatten)]
    paging: Paging,
}

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("whose").required(true))]
struct KeyArgs {
    /// The key, as the script names it
    key: String,

    /// It is in this channel's `context.state`
    #[arg(long, value_name = "NAME", group = "whose")]
    channel: Option<String>,

    /// It is in `context.sharedState`
    #[arg(long, group = "whose")]
    shared: bool,
}

#[derive(clap::Args)]
struct SetArgs {
    #[command(flatten)]
    name: KeyArgs,

    /// The value, as JSON: 41, '"text"' or '{"a":1}'
    #[arg(allow_negative_numbers = true)]
    value: String,

    /// For how long, such as 30d [default: until it would have expired]
    #[arg(long, value_name = "DURATION")]
    keep: Option<Span>,
}

impl KeyArgs {
    fn name(self) -> Result<StateName, Refusal> {
        state::name(self.channel, self.shared, self.key)
    }
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let operator = args.reason.operator()?;
    match args.command {
        Command::List(args) => list(&operator, args, context)?,
        Command::Get(args) => {
            let entry = state::get(&operator, &args.name()?)?;
            context.report(&entry, value(&entry));
        }
        Command::Set(args) => {
            let entry = state::set(&operator, &args.name.name()?, args.value, args.keep)?;
            let until = entry.expires_at.map(|at| format!(", until {at}"));
            context.report(&entry, format_args!("Set{}.", until.unwrap_or_default()));
        }
        Command::Delete(args) => {
            let deleted = state::delete(&operator, &args.name()?)?;
            context.report(&deleted, "Deleted.");
        }
    }
    Ok(Exit::Done)
}

fn list(operator: &Operator, args: ListArgs, context: &Context) -> Result<()> {
    let filter = StateFilter {
        owner: Owner::of(args.channel.clone(), args.shared)?,
        prefix: Private(args.prefix.unwrap_or_default()),
        before: args.paging.before,
    };
    let page = state::list(operator, &filter, args.paging.limit)?;
    context.report(&page, table(&page.entries));
    Paging::say_next(context, page.next_before);
    if page.entries.is_empty() {
        note_unknown_channel(operator, args.channel.as_deref());
    }
    if page.damaged > 0 {
        let damaged = counted(page.damaged, "damaged entry");
        note(format_args!(
            "warning: {damaged} left out; run `pathways doctor`"
        ));
    }
    Ok(())
}

fn table(entries: &[ShownEntry]) -> String {
    Table::of(entries)
        .column("CHANNEL", |it| it.channel.as_deref().unwrap_or("(shared)"))
        .column("KEY", |it| &it.key)
        .column("WRITTEN", |it| it.written_at)
        .column("EXPIRES", |it| or_dash(it.expires_at))
        .column("MESSAGE", |it| or_dash(it.message_id))
        .column("VALUE", value)
        .or_if_empty("No state.")
}

fn value(entry: &ShownEntry) -> String {
    let size = || format!("({})", HumanBytes(entry.bytes as u64));
    entry.json.clone().unwrap_or_else(size)
}
