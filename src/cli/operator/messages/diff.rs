//! `pathways diff`: how stored messages would come out of the transforms that are on disk now.

use std::num::NonZeroUsize;

use anyhow::Result;

use crate::cli::operator::flags::Reason;
use crate::cli::operator::selection::{SelectionFlags, say_not_searched};
use crate::cli::operator::terminal::tracker;
use crate::cli::output::{counted, one_line};
use crate::cli::{Context, Exit};
use crate::operations::messages::diff::{
    self, Change, ChangeKind, DiffReport, DiffRequest, Example,
};

#[derive(clap::Args)]
#[command(mut_arg("channel", |channel| channel.required(true)))]
pub struct Args {
    #[command(flatten)]
    selection: SelectionFlags,

    /// Only the newest so many [default: all]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,

    /// Also print the old and new values of each example. This is audited first
    #[arg(long)]
    content: bool,

    /// Have scripts ask look-ups, tables and state anew, in place of their recorded answers
    #[arg(long)]
    fresh: bool,

    #[command(flatten)]
    reason: Reason,
}

pub fn run(args: Args, context: &Context) -> Result<Exit> {
    let request = DiffRequest {
        selection: args.selection.into(),
        limit: args.limit.map(usize::from),
        content: args.content,
        fresh: args.fresh,
    };
    let report = diff::diff(&args.reason.operator()?, &request, tracker("comparing"))?;
    context.report(&report, text(&report));
    say_not_searched(context, &report.not_searched);
    Ok(Exit::done_if(report.different == 0))
}

fn text(report: &DiffReport) -> String {
    let mut lines = change_lines(&report.changes, report.compared);
    let compared = counted(report.compared, "message");
    let verdict = match report.different {
        0 => format!("No differences in {compared}"),
        count => format!("{count} of {compared} would come out differently"),
    };
    lines.push(match report.would_fail {
        0 => format!("{verdict}."),
        count => format!("{verdict}; {count} would now fail."),
    });
    if report.not_compared > 0 {
        let why = "never transformed, or without content";
        lines.push(format!("{} not compared: {why}.", report.not_compared));
    }
    lines.join("\n")
}

/// A line for each change, with the values of its examples under it.
pub fn change_lines(changes: &[Change], compared: u64) -> Vec<String> {
    let mut lines = Vec::new();
    for change in changes {
        lines.push(one_line(&headline(change, compared)));
        let examples = change.examples.iter().filter_map(values);
        lines.extend(examples.map(|line| format!("  {}", one_line(&line))));
    }
    lines
}

fn headline(change: &Change, compared: u64) -> String {
    let count = change.count;
    let mut line = match change.kind {
        ChangeKind::Field => {
            let path = change.path.as_deref().unwrap_or_default();
            format!("{path} changes in {count} of {compared}")
        }
        ChangeKind::Fails => format!("{count} would now fail"),
        ChangeKind::Rejected => format!("{count} would now be rejected"),
        ChangeKind::NoLongerRejected => format!("{count} would no longer be rejected"),
        ChangeKind::Filtered => format!("{count} would now be filtered"),
        ChangeKind::FewerOutputs => format!("{count} would have fewer outputs"),
        ChangeKind::MoreOutputs => format!("{count} would have more outputs"),
        ChangeKind::NoLongerFiltered => format!("{count} would no longer be filtered"),
        ChangeKind::NoLongerFails => format!("{count} would no longer fail"),
    };
    if !change.destinations.is_empty() {
        let names = Vec::from_iter(change.destinations.iter().map(String::as_str));
        line += &format!(" for {}", names.join(", "));
    }
    let ids = Vec::from_iter(change.examples.iter().map(|it| it.message_id.to_string()));
    let has_more = count > ids.len() as u64;
    let more = if has_more { ", …" } else { "" };
    let noun = if count == 1 { "message" } else { "messages" };
    line += &format!(" ({noun} {}{more})", ids.join(", "));
    let name = change.path.as_deref().and_then(pathways_format::field_name);
    match change.error.as_deref().or(name) {
        Some(note) => format!("{line}: {note}"),
        None => line,
    }
}

fn values(example: &Example) -> Option<String> {
    let (id, after) = (example.message_id, example.after.as_ref()?);
    Some(match &example.before {
        Some(before) => format!("message {id}: \"{before}\" -> \"{after}\""),
        None => format!("message {id}: {after}"),
    })
}
