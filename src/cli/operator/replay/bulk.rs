//! `pathways replay SELECTION` and `--resume`: the scope, the question, and the batches.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result};

use super::messages;
use crate::cli::operator::interrupt::Interrupt;
use crate::cli::operator::selection::{confirm_count, say_not_searched};
use crate::cli::operator::terminal::progress;
use crate::cli::output::{self, counted, one_line};
use crate::cli::{Context, Exit};
use crate::operations::replay::{Batch, Outcome, Run, Summary, Totals};
use pathways_model::MessageState;
use pathways_store::Millis;

pub fn run(mut run: Run, confirmed: bool, dry_run: bool, context: &Context) -> Result<Exit> {
    say_not_searched(context, run.not_searched());
    if dry_run {
        run.begin_dry_run();
    }
    if run.total() == 0 {
        let text = format!("No {}s to replay.", noun(&run));
        context.report(&run.end()?, text);
        return Ok(Exit::Done);
    }
    context.say(scope(&run));
    let interrupt = Interrupt::watch()?;
    if !confirmed && !dry_run {
        confirm_count(context, "replay", run.total())?;
    }
    interrupt.begin_work();
    let summary = match dry_run {
        true => preview(run, &interrupt, context)?,
        false => carry_out(run, &interrupt, context)?,
    };
    let has_failures = summary.totals.failed_again + summary.totals.refused > 0;
    Ok(Exit::done_if(summary.left.is_none() && !has_failures))
}

fn carry_out(mut run: Run, interrupt: &Interrupt, context: &Context) -> Result<Summary> {
    let id = run.begin()?;
    let go_on = format!("go on with: pathways replay --resume {id}");
    replay_batches(&mut run, interrupt, |batch| print_batch(batch, context))
        .with_context(|| format!("run {id} broke off; once the cause is mended, {go_on}"))?;

    let summary = run.end()?;
    let text = format!("Run {id}: {} of {}.", counts(summary.totals), summary.total);
    context.report(&summary, text);
    if let Some(left) = summary.left {
        context.say(format_args!("Stopped with {left} left; {go_on}"));
    }
    Ok(summary)
}

fn preview(mut run: Run, interrupt: &Interrupt, context: &Context) -> Result<Summary> {
    replay_batches(&mut run, interrupt, |batch| print_failures(batch, true))?;
    let summary = run.end()?;
    let Totals {
        replayed,
        failed_again,
        refused,
        ..
    } = summary.totals;
    let text = format!(
        "Dry run: of {}, {replayed} would be replayed, {failed_again} would fail again and \
         {refused} would be refused. Nothing was changed.",
        summary.total
    );
    context.report(&summary, text);
    if let Some(left) = summary.left {
        context.say(format_args!("Stopped with {left} not tried."));
    }
    Ok(summary)
}

fn noun(run: &Run) -> &'static str {
    match run.selection().status {
        Some(MessageState::Failed) => "failed message",
        _ => "message",
    }
}

fn scope(run: &Run) -> String {
    let (scope, request) = (run.scope(), run.request());
    let targets = &request.targets;
    let mut selection = run.selection().clone();
    selection
        .status
        .take_if(|status| *status == MessageState::Failed);
    let lines = [
        (scope.destination.as_ref()).map(|name| format!("failed at destination: {name}")),
        Some(format!("ids up to {}", scope.up_to)),
        Some(format!(
            "unchanged since {}; one changed later is skipped",
            Millis(scope.unchanged_since)
        )),
        (request.resend).then(|| "the stored outputs are sent; no transform runs".to_owned()),
        (request.fresh).then(|| "scripts ask anew; no recorded answer is used".to_owned()),
        (!targets.to.is_empty()).then(|| format!("only to: {}", targets.to.join(", "))),
        (targets.only_failed).then(|| "only to the destinations that failed them".to_owned()),
    ];
    let lines = selection
        .lines()
        .into_iter()
        .chain(lines.into_iter().flatten());
    let lines = Vec::from_iter(lines.map(|line| one_line(&line)));
    let count = counted(run.total(), noun(run));
    format!("{count} to replay:\n  {}", lines.join("\n  "))
}

fn replay_batches(run: &mut Run, interrupt: &Interrupt, print: impl Fn(&Batch)) -> Result<()> {
    let bar = progress("replaying", run.total() as u64);
    let mut notes = BTreeSet::new();
    while !interrupt.was_requested()
        && let Some(batch) = run.next_batch(|more| bar.inc(more as u64))?
    {
        bar.suspend(|| print(&batch));
        notes.extend(batch.results.into_iter().flat_map(|result| result.notes));
    }
    drop(bar);
    output::notes(&notes);
    Ok(())
}

fn print_batch(batch: &Batch, context: &Context) {
    let (number, first, last) = (batch.number, batch.first, batch.last);
    let counts = counts(batch.totals);
    context.say(format_args!(
        "batch {number}: messages {first} to {last}: {counts}"
    ));
    print_failures(batch, false);
}

fn print_failures(batch: &Batch, dry_run: bool) {
    for result in &batch.results {
        let has_failed = matches!(result.outcome, Outcome::Failed | Outcome::Refused);
        if has_failed && !result.was_changed_meanwhile() {
            output::note(format_args!("  {}", messages::line(result, dry_run)));
        }
    }
}

pub fn counts(totals: Totals) -> String {
    format!(
        "{} replayed, {} failed again, {} refused, {} skipped",
        totals.replayed, totals.failed_again, totals.refused, totals.skipped
    )
}
