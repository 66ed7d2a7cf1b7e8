//! `pathways clear SELECTION` and `pathways failures resubmit SELECTION`.

use anyhow::{Context as _, Result, ensure};

use super::interrupt::Interrupt;
use super::note_unknown_channel;
use super::selection::{DryRun, SelectionFlags, confirm_count, say_not_searched};
use super::terminal::{progress, tracker};
use crate::cli::output::{self, counted, one_line};
use crate::cli::{Context, Exit};
use crate::operations::failures::{BulkReport, BulkRun, Verb};
use crate::operations::operator::Operator;
use crate::operations::replay::Filters;
use crate::operations::selection::Selection;

#[derive(clap::Args)]
pub struct BulkFlags {
    #[command(flatten)]
    selection: SelectionFlags,

    #[command(flatten)]
    pub dry_run: DryRun,

    /// Go on with a run that was stopped, under its own selection
    #[arg(long, value_name = "RUN", conflicts_with = "SelectionFlags")]
    resume: Option<i64>,

    /// Do not ask for the count to be typed
    #[arg(long)]
    yes: bool,
}

impl BulkFlags {
    pub fn run(self, operator: &Operator, verb: Verb, context: &Context) -> Result<Exit> {
        let (name, dry_run) = (verb.name(), self.dry_run.dry_run);
        let mut run = match self.resume {
            Some(run) => BulkRun::resume(operator, name, run)?,
            None => count(operator, self.selection.into(), verb)?,
        };
        say_not_searched(context, &run.report().not_searched);
        if dry_run {
            run.begin_dry_run();
        }
        let total = run.report().total;
        if total == 0 {
            note_unknown_channel(operator, run.selection().channel.as_deref());
            context.report(&run.end()?, format!("No failed messages to {name}."));
            return Ok(Exit::Done);
        }
        context.say(format_args!(
            "{} to {name}:",
            counted(total, "failed message")
        ));
        for line in run.selection().lines() {
            context.say(format_args!("  {}", one_line(&line)));
        }
        let interrupt = Interrupt::watch()?;
        if !self.yes && !dry_run {
            confirm_count(context, name, total)?;
        }
        interrupt.begin_work();
        if !dry_run {
            run.begin()?;
        }
        let go_on = how_to_go_on(run.report(), verb);
        work(&mut run, &interrupt).with_context(|| format!("it broke off; {go_on}"))?;

        let report = run.end()?;
        for refusal in &report.refusals {
            output::note(format_args!("  {refusal}"));
        }
        context.report(&report, describe(&report, verb));
        if report.left > 0 {
            context.say(format_args!("Stopped with {} left; {go_on}", report.left));
        }
        Ok(Exit::done_if(report.left + report.refused == 0))
    }
}

fn count(operator: &Operator, selection: Selection, verb: Verb) -> Result<BulkRun> {
    let name = verb.name();
    let which = format!("say what to {name}: give an id, or a selection such as --status failed");
    ensure!(!selection.is_everything(), Exit::Usage.because(which));
    let filters = Filters {
        selection,
        ..Filters::default()
    };
    BulkRun::count(operator, filters, verb, tracker("counting"))
}

fn work(run: &mut BulkRun, interrupt: &Interrupt) -> Result<()> {
    let total = run.report().total;
    let bar = progress(run.verb().name(), total as u64);
    while run.report().left > 0 && !interrupt.was_requested() {
        run.step()?;
        bar.set_position((total - run.report().left) as u64);
    }
    Ok(())
}

fn how_to_go_on(report: &BulkReport, verb: Verb) -> String {
    let command = match verb {
        Verb::Clear => "clear",
        Verb::Resubmit { .. } => "failures resubmit",
    };
    match report.run.filter(|_| !report.dry_run) {
        Some(run) => format!("go on with: pathways {command} --resume {run}"),
        None => "nothing was changed".to_owned(),
    }
}

fn describe(report: &BulkReport, verb: Verb) -> String {
    let (total, done, refused, verb) = (report.total, report.done, report.refused, verb.done());
    if report.dry_run {
        return format!(
            "Dry run: of {total}, {done} would be {verb} and {refused} would be refused. Nothing \
             was changed."
        );
    }
    let skipped = report.skipped;
    format!("{done} {verb}, {refused} refused, {skipped} skipped of {total}.")
}
