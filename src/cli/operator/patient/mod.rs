//! `pathways patient report` and `pathways patient erase`

mod text;

use anyhow::Result;

use super::flags::Reason;
use super::selection::{DryRun, NOTHING_CHANGED};
use super::storage::warn_if_erasure_is;
use super::terminal::{ask, tracker};
use crate::cli::{Context, Exit};
use crate::operations::patient::{self, EraseOptions, ErasurePlan, PatientQuery};
use pathways_model::Private;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List what was received and sent about a patient, to whom and when
    Report(Patient),
    /// Remove a patient's content, state and recorded answers, and say what is beyond reach
    Erase(EraseArgs),
}

#[derive(clap::Args)]
pub struct Patient {
    /// The patient's identifier, such as a medical record number
    value: String,

    /// Only where this assigning authority or FHIR system gave it out; may be repeated
    #[arg(long, value_name = "NAME")]
    authority: Vec<String>,

    /// Do not follow merges to the patient's other numbers
    #[arg(long)]
    exact: bool,

    #[command(flatten)]
    reason: Reason,
}

#[derive(clap::Args)]
pub struct EraseArgs {
    #[command(flatten)]
    patient: Patient,

    /// Also erase messages that have not been delivered; they are never sent
    #[arg(long)]
    undelivered: bool,

    /// Also erase what has the value, but may be about somebody else
    #[arg(long)]
    related: bool,

    #[command(flatten)]
    dry_run: DryRun,

    /// Do not ask
    #[arg(long)]
    yes: bool,
}

impl Patient {
    fn query(&self) -> PatientQuery {
        PatientQuery {
            value: Private(self.value.clone()),
            authorities: self.authority.clone(),
            exact: self.exact,
        }
    }
}

pub fn run(command: Command, context: &Context) -> Result<Exit> {
    match command {
        Command::Report(args) => {
            let query = args.query();
            let report = patient::report(&args.reason.operator()?, &query, &tracker("searching"))?;
            context.report(&report, text::report(&report));
            Ok(Exit::Done)
        }
        Command::Erase(args) => erase(args, context),
    }
}

fn erase(args: EraseArgs, context: &Context) -> Result<Exit> {
    let query = args.patient.query();
    let operator = args.patient.reason.operator()?;
    let options = EraseOptions {
        undelivered: args.undelivered,
        related: args.related,
    };
    let search = || ErasurePlan::new(&operator, &query, options, &tracker("searching"));
    let mut plan = search()?;
    if args.dry_run.dry_run {
        plan.preview()?;
        let text = format!("{}\n{NOTHING_CHANGED}", text::plan(&plan.erasure));
        context.report(&plan.erasure, text);
        return Ok(Exit::Done);
    }
    let count = plan.erasure.messages.len();
    if !args.yes && count + plan.erasure.state.len() > 0 {
        confirm(&plan, context)?;
        // More may have arrived, or written state, while the question stood.
        plan = search()?;
    }
    let erasure = plan.apply(Some(count), &tracker("erasing"))?;
    context.report(&erasure, text::erasure(&erasure));
    warn_if_erasure_is(erasure.erasure_pending);
    Ok(Exit::done_if(erasure.verified && erasure.left.is_empty()))
}

fn confirm(plan: &ErasurePlan, context: &Context) -> Result<()> {
    plan.check(None)?;
    plan.preview()?;
    if !context.json {
        context.say(text::plan(&plan.erasure));
    }
    let count = plan.erasure.messages.len().to_string();
    let prompt = format!("This cannot be undone. Type {count} to erase: ");
    if ask(context, "an erasure", &prompt)? != count {
        return Err(Exit::Failed.because("not confirmed; nothing was changed"));
    }
    Ok(())
}
