//! `pathways replay --status failed` and `--resume`: the scope, the question, and the batches.

use std::collections::BTreeSet;

use anyhow::{Context as _, Result};

use super::messages;
use crate::cli::operator::interrupt::Interrupt;
use crate::cli::operator::terminal::{ask, progress};
use crate::cli::output::{self, counted};
use crate::cli::{Context, Exit};
use crate::operations::replay::{Batch, Outcome, Run, Totals};
use pathways_store::Millis;

pub fn run(mut run: Run, confirmed: bool, context: &Context) -> Result<Exit> {
    if run.total() == 0 {
        context.report(&run.end()?, "No failed messages to replay.");
        return Ok(Exit::Done);
    }
    context.say(scope(&run));
    let interrupt = Interrupt::watch()?;
    if !confirmed {
        confirm(&run, context)?;
    }
    interrupt.begin_work();
    let id = run.begin()?;
    let go_on = format!("go on with: pathways replay --resume {id}");
    replay_batches(&mut run, &interrupt, context)
        .with_context(|| format!("run {id} broke off; once the cause is mended, {go_on}"))?;

    let summary = run.end()?;
    let (totals, total) = (summary.totals, summary.total);
    let text = format!("Run {id}: {} of {total}.", counts(totals));
    context.report(&summary, text);
    if let Some(left) = summary.left {
        context.say(format_args!("Stopped with {left} left; {go_on}"));
    }
    let all_well = summary.left.is_none() && totals.failed_again + totals.refused == 0;
    Ok(Exit::done_if(all_well))
}

fn scope(run: &Run) -> String {
    let (selection, request) = (run.selection(), run.request());
    let targets = &request.targets;
    let lines = [
        (selection.channel.as_ref()).map(|name| format!("channel: {name}")),
        (selection.destination.as_ref()).map(|name| format!("failed at destination: {name}")),
        (selection.since).map(|time| format!("received since {}", Millis(time))),
        (selection.until).map(|time| format!("received until {}", Millis(time))),
        Some(format!("ids up to {}", selection.up_to)),
        Some(format!(
            "unchanged since {}; one changed later is skipped",
            Millis(selection.unchanged_since)
        )),
        (request.resend).then(|| "the stored outputs are sent; no transform runs".to_owned()),
        (request.fresh).then(|| "scripts ask anew; no recorded answer is used".to_owned()),
        (!targets.to.is_empty()).then(|| format!("only to: {}", targets.to.join(", "))),
        (targets.only_failed).then(|| "only to the destinations that failed them".to_owned()),
    ];
    let lines = Vec::from_iter(lines.into_iter().flatten());
    let count = counted(run.total(), "failed message");
    format!("{count} to replay:\n  {}", lines.join("\n  "))
}

fn confirm(run: &Run, context: &Context) -> Result<()> {
    let total = run.total();
    let prompt = format!("Type {total} to replay {}: ", counted(total, "message"));
    if ask(context, "a bulk replay", &prompt)? != total.to_string() {
        return Err(Exit::Failed.because("the count was not typed; nothing was replayed"));
    }
    Ok(())
}

fn replay_batches(run: &mut Run, interrupt: &Interrupt, context: &Context) -> Result<()> {
    let bar = progress("replaying", run.total() as u64);
    let mut notes = BTreeSet::new();
    while !interrupt.was_requested()
        && let Some(batch) = run.next_batch(|more| bar.inc(more as u64))?
    {
        bar.suspend(|| print_batch(&batch, context));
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
    for result in &batch.results {
        let has_failed = matches!(result.outcome, Outcome::Failed | Outcome::Refused);
        if has_failed && !result.was_changed_meanwhile() {
            output::note(format_args!("  {}", messages::line(result)));
        }
    }
}

fn counts(totals: Totals) -> String {
    format!(
        "{} replayed, {} failed again, {} refused, {} skipped",
        totals.replayed, totals.failed_again, totals.refused, totals.skipped
    )
}
