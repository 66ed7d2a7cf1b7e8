//! `pathways lookup`: testing the connection of a look-up.

use anyhow::Result;

use super::flags::Reason;
use crate::cli::{Context, Exit};
use crate::operations::lookups;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Check the connection. Nothing is asked about a patient
    Test(Args),
}

#[derive(clap::Args)]
pub struct Args {
    /// A channel's look-up as CHANNEL/NAME, or one in pathways.yaml by its name
    #[arg(value_name = "[CHANNEL/]NAME")]
    lookup: String,

    #[command(flatten)]
    reason: Reason,
}

pub fn run(Command::Test(args): Command, context: &Context) -> Result<Exit> {
    let (channel, name) = args.lookup.split_once('/').unzip();
    let name = name.unwrap_or(&args.lookup);
    let result = lookups::test(&args.reason.operator()?, channel, name)?;
    let took = result.duration_ms;
    let text = match &result.error {
        Some(error) => format!("failed after {took}ms: {error}"),
        None => format!("passed in {took}ms"),
    };
    let lookup = &args.lookup;
    context.report(&result, format_args!("look-up {lookup}: test {text}"));
    Ok(Exit::done_if(result.ok))
}
