//! `pathways replay --changed`: what differs, the question, and the batches.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result};
use serde::Serialize;

use super::{bulk, messages};
use crate::cli::operator::interrupt::Interrupt;
use crate::cli::operator::messages::diff::change_lines;
use crate::cli::operator::selection::{NOTHING_CHANGED, confirm_count, say_not_searched};
use crate::cli::operator::terminal::progress;
use crate::cli::output::{self, counted, one_line};
use crate::cli::{Context, Exit};
use crate::operations::messages::diff::ChangeKind;
use crate::operations::operator::Operator;
use crate::operations::repair::{
    ChangedMessage, ChangedOutputs, ChangedReplay, Finding, OutOfOrder, Preview, Scope,
};
use crate::operations::replay::{LeftOut, Outcome, Totals};

pub struct Options {
    pub dry_run: bool,
    pub confirmed: bool,
    pub content: bool,
    /// The earlier run to go on with.
    pub resumed: Option<i64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary<'a> {
    dry_run: bool,
    run: Option<i64>,
    #[serde(flatten)]
    preview: &'a Preview,
    #[serde(flatten)]
    totals: Totals,
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<usize>,
}

pub fn run(
    operator: &Operator,
    scope: Scope,
    options: &Options,
    context: &Context,
) -> Result<Exit> {
    let interrupt = Interrupt::watch()?;
    let is_by_id = !scope.ids.is_empty();
    let mut replay = compare(operator, scope, options, context)?;
    say_preview(replay.preview(), context);
    let total = replay.preview().total;
    let mut id = None;
    if options.dry_run {
        context.say(NOTHING_CHANGED);
    } else if total > 0 || options.resumed.is_some() || !replay.paused_queues()?.is_empty() {
        if total > 0 && !options.confirmed {
            confirm_count(context, "replay", total)?;
        }
        interrupt.begin_work();
        id = Some(replay_all(
            &mut replay,
            options.resumed,
            &interrupt,
            context,
        )?);
    }
    let (preview, totals) = (replay.preview(), replay.totals());
    let left = id.map(|_| replay.left()).filter(|left| *left > 0);
    context.document(&Summary {
        dry_run: options.dry_run,
        run: id,
        preview,
        totals,
        left,
    });
    let named_but_left_out = if is_by_id { &preview.left_out[..] } else { &[] };
    if named_but_left_out.iter().any(LeftOut::is_missing) {
        return Ok(Exit::NotFound);
    }
    let failures = totals.refused + named_but_left_out.len();
    let all_well = left.is_none() && failures == 0 && preview.would_fail == 0;
    Ok(Exit::done_if(options.dry_run || all_well))
}

/// A dry run names every message that differs. Any run names every warning.
fn compare(
    operator: &Operator,
    scope: Scope,
    options: &Options,
    context: &Context,
) -> Result<ChangedReplay> {
    let bar = progress("comparing", 0);
    let say = |line: String| bar.suspend(|| context.say(one_line(&line)));
    let watcher = |finding: Finding| match finding {
        Finding::Compared(done) | Finding::CheckedOrder(done) => {
            if let Finding::CheckedOrder(_) = finding {
                bar.set_message("looking for later messages");
            }
            bar.set_length(done.total);
            bar.set_position(done.examined);
        }
        _ if context.json => {}
        Finding::Differs(message) if options.dry_run => say(message_line(message)),
        Finding::Differs(_) => {}
        Finding::OutOfOrder(warning) => say(warning_line(warning)),
    };
    ChangedReplay::compare(operator, scope, options.content, &watcher)
}

fn message_line(message: &ChangedMessage) -> String {
    let parts = Vec::from_iter(message.destinations.iter().map(what_differs));
    format!("message {}: {}", message.id, parts.join("; "))
}

fn what_differs(outputs: &ChangedOutputs) -> String {
    let words = |kind: &ChangeKind| match kind {
        ChangeKind::Field => outputs.paths.join(", "),
        ChangeKind::Fails => "would now fail".to_owned(),
        ChangeKind::FewerOutputs | ChangeKind::Filtered | ChangeKind::Rejected => {
            "fewer outputs".to_owned()
        }
        ChangeKind::NoLongerFails => "would no longer fail".to_owned(),
        _ => "more outputs".to_owned(),
    };
    let what = Vec::from_iter(outputs.kinds.iter().map(words)).join(", ");
    match &outputs.destination {
        Some(name) => format!("{name}: {what}"),
        None => what,
    }
}

fn warning_line(warning: &OutOfOrder) -> String {
    let (id, later, name) = (
        warning.message_id,
        warning.later_message_id,
        &warning.destination,
    );
    let standing = match warning.delivered {
        true => format!("has already gone out to {name}"),
        false => format!("is ahead of it in the queue of {name}"),
    };
    format!("warning: message {id}: the later message {later}, for the same patient, {standing}")
}

fn say_preview(preview: &Preview, context: &Context) {
    let changes = preview.destinations.iter().map(|it| &it.changes);
    for line in changes.flat_map(|it| change_lines(it, preview.compared)) {
        context.say(line);
    }
    let (compared, total) = (counted(preview.compared, "message"), preview.total);
    context.say(match preview.different {
        0 => format!("No differences in {compared}, so there is nothing to replay."),
        count => format!("{count} of {compared} would come out differently; {total} to replay."),
    });
    let mut changes = preview.destinations.iter().flat_map(|it| &it.changes);
    if changes.any(|it| it.kind == ChangeKind::FewerOutputs) {
        context.say("An output that is no longer made leaves its queue. If it was delivered, the receiver keeps it.");
    }
    if preview.would_fail > 0 {
        context.say("Where a transform would now fail, the stored outputs stay as they are.");
    }
    if preview.out_of_order > 0 {
        context.say(format_args!(
            "{} would arrive after a later message for the same patient. If the receiver keeps \
             whatever came last, send that one again afterwards: pathways replay ID --resend --to NAME",
            counted(preview.out_of_order, "output")
        ));
    }
    for left_out in &preview.left_out {
        context.say(one_line(&format!("Left out: {left_out}")));
    }
    say_not_searched(context, &preview.not_searched);
    output::notes(&preview.notes);
}

fn replay_all(
    replay: &mut ChangedReplay,
    resumed: Option<i64>,
    interrupt: &Interrupt,
    context: &Context,
) -> Result<i64> {
    let id = replay.begin(resumed)?;
    let go_on = format!("go on with: pathways replay --resume {id}");
    replay_batches(replay, interrupt)
        .with_context(|| format!("run {id} broke off; once the cause is mended, {go_on}"))?;
    replay.end()?;
    let (counts, total) = (bulk::counts(replay.totals()), replay.preview().total);
    context.say(format_args!("Run {id}: {counts} of {total}."));
    if replay.left() > 0 {
        context.say(format_args!("Stopped with {} left; {go_on}", replay.left()));
        for queue in replay.paused_queues()? {
            context.say(format_args!("Until then, {queue} stays paused."));
        }
    }
    Ok(id)
}

fn replay_batches(replay: &mut ChangedReplay, interrupt: &Interrupt) -> Result<()> {
    let bar = progress("replaying", replay.left() as u64);
    let mut notes = BTreeSet::new();
    while replay.left() > 0 && !interrupt.was_requested() {
        for result in replay.step()? {
            bar.inc(1);
            if result.outcome == Outcome::Refused && !result.was_changed_meanwhile() {
                bar.suspend(|| output::note(messages::line(&result, false)));
            }
            notes.extend(result.notes);
        }
    }
    drop(bar);
    output::notes(&notes);
    Ok(())
}
