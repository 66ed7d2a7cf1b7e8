//! `pathways clear SELECTION` and `pathways failures resubmit SELECTION`.

use anyhow::{Result, ensure};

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

    /// Do not ask for the count to be typed
    #[arg(long)]
    yes: bool,
}

impl BulkFlags {
    pub fn run(self, operator: &Operator, verb: Verb, context: &Context) -> Result<Exit> {
        let (selection, dry_run) = (Selection::from(self.selection), self.dry_run.dry_run);
        let name = verb.name();
        let which =
            format!("say what to {name}: give an id, or a selection such as --status failed");
        ensure!(!selection.is_everything(), Exit::Usage.because(which));
        let filters = Filters {
            selection: selection.clone(),
            ..Filters::default()
        };
        let mut run = BulkRun::count(operator, filters, verb, dry_run, tracker("counting"))?;
        say_not_searched(context, &run.report().not_searched);
        let total = run.report().total;
        if total == 0 {
            context.report(run.report(), format!("No failed messages to {name}."));
            note_unknown_channel(operator, selection.channel.as_deref());
            return Ok(Exit::Done);
        }
        context.say(format_args!(
            "{} to {name}:",
            counted(total, "failed message")
        ));
        for line in selection.lines() {
            context.say(format_args!("  {}", one_line(&line)));
        }
        let interrupt = Interrupt::watch()?;
        if !self.yes && !dry_run {
            confirm_count(context, name, total)?;
        }
        interrupt.begin_work();
        let bar = progress(name, total as u64);
        while run.report().left > 0 && !interrupt.was_requested() {
            run.step()?;
            bar.set_position((total - run.report().left) as u64);
        }
        drop(bar);
        let report = run.end()?;
        for refusal in &report.refusals {
            output::note(format_args!("  {refusal}"));
        }
        context.report(&report, describe(&report, verb));
        Ok(Exit::done_if(report.left + report.refused == 0))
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
    let text = format!(
        "{done} {verb}, {refused} refused, {} skipped of {total}.",
        report.skipped
    );
    match report.left {
        0 => text,
        left => format!("{text}\nStopped with {left} left; run the same command to go on."),
    }
}
