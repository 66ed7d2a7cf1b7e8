//! `pathways try`: shows what a channel makes of one file.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::Timestamp;
use serde_json::json;

use super::answers::Answers;
use super::outside::{Outside, RealSystems};
use super::runner::ChannelRunner;
use super::trial::{Blocked, Output, Trial};
use crate::cli::output::{indented, one_line};
use crate::cli::{Context, Exit, input, record};
use crate::config;
use crate::operations::messages::record::EntryKind;
use pathways_format::properties;
use pathways_model::SkipReason;

#[derive(clap::Args)]
pub struct Args {
    channel: String,

    /// One or more messages in the channel's format; - is stdin
    file: PathBuf,

    /// The time received, such as 2025-01-02T03:04:05Z [default: now]
    #[arg(long, value_name = "TIME")]
    at: Option<Timestamp>,

    /// Answers to look-ups, state and replies to use before the real ones, as a fixture has them
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let project = Arc::new(config::load_project()?);
    let channels = config::load_channels(&project);
    let channel = super::channel(&channels, &args.channel)?;
    let runner = ChannelRunner::new(channel, args.at.unwrap_or_else(Timestamp::now))?;
    let parts = input::messages(&context.file(&args.file), &channel.reading)?;
    let answers = args.answers.map(|file| Answers::read(&context.file(&file)));
    let answers = answers.transpose()?.unwrap_or_default();
    let outside = Outside::new(channel, answers, Some(RealSystems::new(project)));
    let trials = runner.run(&args.file, parts, &outside)?;
    let document = json!({ "channel": channel.name, "messages": trials });
    context.report(&document, text(&trials));
    let all_well = trials.iter().all(|trial| trial.errors.is_empty());
    Ok(Exit::done_if(all_well))
}

fn text(trials: &[Trial]) -> String {
    let mut lines = Vec::new();
    for (number, trial) in (1..).zip(trials) {
        if trials.len() > 1 {
            lines.push(format!("--- message {number} of {}", trials.len()));
        }
        lines.extend(record_text(trial));
        lines.extend(trial.outputs.iter().map(output_text));
        for skipped in &trial.skipped {
            let why = match skipped.reason {
                SkipReason::NoOutput => "its transform returned nothing",
                SkipReason::NotRouted => "every output names other destinations",
                SkipReason::NotGranted => "its grant does not list this event",
                SkipReason::ParentSkipped => "a destination in its `after` is given nothing",
                SkipReason::LeftOut => "the corrected copy is only for other destinations",
                SkipReason::Moved => "its delivery was moved to another destination",
            };
            let (destination, reason) = (&skipped.destination, skipped.reason);
            lines.push(format!("{destination}: skipped ({reason}): {why}"));
        }
        lines.extend(trial.verdicts.iter().map(|it| one_line(&it.text())));
        lines.extend(trial.blocked.iter().map(blocked_text));
        lines.extend(trial.errors.iter().map(|failure| failure.text()));
        if trial.rejection.is_some() {
            lines.push("rejected: nothing would be sent".to_owned());
        } else if trial.outputs.is_empty() && trial.errors.is_empty() {
            lines.push("filtered: nothing would be sent".to_owned());
        }
    }
    lines.join("\n")
}

/// Scripts that only log need no headings.
fn record_text(trial: &Trial) -> Vec<String> {
    let mut entries = trial.record.iter().flat_map(|call| &call.entries);
    if entries.all(|entry| entry.kind == EntryKind::Log) {
        return Vec::from_iter(trial.console.iter().map(|line| format!("console: {line}")));
    }
    vec![record::text(&trial.record)]
}

fn blocked_text(blocked: &Blocked) -> String {
    let (destination, parent) = (&blocked.destination, &blocked.after);
    let why = match blocked.lacks_reply {
        true => format!("its transform reads the reply of {parent}; give one with --answers FILE"),
        false => format!("it waits for {parent}, which would not have taken the message"),
    };
    format!("{destination}: blocked: {why}")
}

fn output_text(output: &Output) -> String {
    let mut labels = vec![output.format.to_string()];
    labels.extend((!properties(output.format).is_text).then(|| "shown in base64".to_owned()));
    labels.extend(output.charset.clone());
    for (name, value) in &output.meta {
        labels.push(format!("{name}={value}"));
    }
    let (labels, body) = (one_line(&labels.join(", ")), indented(&output.body));
    format!("{} ({labels}):\n{body}", output.destination)
}
