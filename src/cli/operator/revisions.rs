//! `pathways revisions`: each version of a channel's config, scripts and tables that has run.

use anyhow::Result;

use super::flags::Reason;
use crate::cli::output::{Table, counted, or_dash};
use crate::cli::{Context, Exit};
use crate::operations::revisions::{self, ListedRevision};

#[derive(clap::Args)]
pub struct Args {
    channel: String,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let list = revisions::list(&Reason::default().operator()?, &args.channel)?;
    let table = Table::of(&list.revisions)
        .column("REVISION", |it| &it.hash)
        .column("FIRST RUN", |it| it.first_run_at)
        .column("LAST LOADED", loaded)
        .column("MESSAGES", |it| it.messages)
        .column("CHANGED", |it| {
            or_dash((!it.changed.is_empty()).then(|| it.changed.join(", ")))
        });
    context.report(&list, table.or_if_empty("No revision has run yet."));
    if list.without_revision > 0 && !context.json {
        let messages = counted(list.without_revision, "message");
        context.say(format_args!(
            "Without a revision: {messages}, not transformed or stored by an earlier Pathways."
        ));
    }
    Ok(Exit::Done)
}

fn loaded(revision: &ListedRevision) -> String {
    let mark = if revision.current { " (current)" } else { "" };
    or_dash(revision.loaded_at) + mark
}
