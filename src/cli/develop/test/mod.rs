//! `pathways test`: runs each `fixtures/CHANNEL/FILE`, and compares with `FILE.expected.yaml`.

mod mirth;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context as _, anyhow, bail, ensure};
use jiff::Timestamp;
use serde::Serialize;
use serde_json::json;

use super::answers::Answers;
use super::companion::{ANSWERS, EXPECTED};
use super::expected::{self, Difference, Expected};
use super::outside::{NoAnswer, Outside, RealSystems};
use super::runner::ChannelRunner;
use super::trial::{Failure, Trial};
use crate::cli::output::{indented, note};
use crate::cli::{Context, Exit, input};
use crate::config::{self, Channels};
use pathways_mirth::messages;
use pathways_sandbox::on_large_stack;

pub const FIXTURES: &str = "fixtures";
/// 2025-01-02T03:04:05Z, when every fixture is received.
const RECEIVED_AT: Timestamp = Timestamp::constant(1_735_787_045, 0);
const MAX_DIFFERENCES_SHOWN: usize = 20;
const MAX_CHARACTERS_SHOWN: usize = 200;

#[derive(clap::Args)]
pub struct Args {
    /// Only these channels [default: all that have a folder in fixtures/]
    #[arg(value_name = "CHANNEL")]
    channels: Vec<String>,

    /// Write what comes out now as the expected outputs
    #[arg(long)]
    update: bool,

    /// Ask the real look-ups and the stored state for what a fixture lacks, and save the answers
    #[arg(long)]
    record: bool,
}

/// What the flags allow a test to do.
struct Mode {
    update: bool,
    real: Option<Arc<RealSystems>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Outcome {
    Passed,
    Failed,
    Updated,
}

#[derive(Serialize)]
struct Test {
    channel: String,
    fixture: String,
    outcome: Outcome,
    /// Why there was nothing to compare.
    reason: Option<String>,
    differences: Vec<Difference>,
    #[serde(skip)]
    trials: Vec<Trial>,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<Exit> {
    let project = Arc::new(config::load_project()?);
    let channels = config::load_channels(&project);
    let mode = Mode {
        update: args.update,
        real: args.record.then(|| RealSystems::new(project)),
    };
    let names = if args.channels.is_empty() {
        channels_with_fixtures(&channels)?
    } else {
        args.channels
    };
    let load = |name: &String| ChannelRunner::new(super::channel(&channels, name)?, RECEIVED_AT);
    let runners = names.iter().map(load).collect::<anyhow::Result<Vec<_>>>()?;
    let mut tests = Vec::new();
    for runner in &runners {
        for fixture in fixtures_of(&runner.channel.name)? {
            let test = Test::run(runner, &fixture, &mode);
            context.say(test.text());
            tests.push(test);
        }
        tests.extend(on_large_stack(|| mirth::tests(runner, &mode, context))??);
    }
    if tests.is_empty() {
        let advice = "put messages in fixtures/CHANNEL/, then run `pathways test --update`";
        return Err(Exit::NotFound.because(format!("there are no fixtures; {advice}")));
    }
    let [passed, failed, updated] = [Outcome::Passed, Outcome::Failed, Outcome::Updated]
        .map(|outcome| tests.iter().filter(|test| test.outcome == outcome).count());
    let updates = match args.update {
        true => format!(", {updated} updated"),
        false => String::new(),
    };
    context.report(
        &json!({ "passed": passed, "failed": failed, "updated": updated, "tests": tests }),
        format_args!("{passed} passed, {failed} failed{updates}"),
    );
    Ok(Exit::done_if(failed == 0))
}

/// A folder with expected outputs counts even without its channel, so that a rename loses no tests.
fn channels_with_fixtures(channels: &Channels) -> anyhow::Result<Vec<String>> {
    let mut names = Vec::new();
    let paths = list(Path::new(FIXTURES))?;
    for folder in paths.iter().filter(|path| path.is_dir()) {
        let name = folder.file_name().unwrap_or_default().display().to_string();
        let is_channel = channels.valid.contains_key(&name) || channels.broken.contains_key(&name);
        let is_expected = |file: &PathBuf| {
            EXPECTED.fixture_of(file).is_some() || file.ends_with(messages::FOLDER)
        };
        if is_channel || list(folder)?.iter().any(is_expected) {
            names.push(name);
        } else {
            let shown = folder.display();
            note(format!("{shown} is not tested: no channel has its name"));
        }
    }
    Ok(names)
}

/// A fixture that is gone counts while its expected outputs or its answers are there, and fails.
fn fixtures_of(channel: &str) -> anyhow::Result<BTreeSet<PathBuf>> {
    let paths = list(&Path::new(FIXTURES).join(channel))?;
    let files = paths.into_iter().filter(|path| path.is_file());
    let fixture_of = |file: &Path| {
        EXPECTED
            .fixture_of(file)
            .or_else(|| ANSWERS.fixture_of(file))
    };
    let fixtures = files.map(|file| fixture_of(&file).unwrap_or(file));
    Ok(fixtures.collect())
}

/// What a folder holds, sorted, without what editors and file managers leave there.
fn list(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?
    {
        let name = entry?.file_name();
        let text = name.to_string_lossy();
        let is_backup = [".bak", ".orig", "~"].iter().any(|end| text.ends_with(end));
        let is_hidden = text.starts_with(['.', '#', '~']) || text == "Thumbs.db";
        if !is_backup && !is_hidden && text != "README.md" {
            paths.push(folder.join(name));
        }
    }
    paths.sort();
    Ok(paths)
}

impl Test {
    fn run(runner: &ChannelRunner, fixture: &Path, mode: &Mode) -> Self {
        Self::judged(runner, fixture, |test| test.judge(runner, fixture, mode))
    }

    fn judged(
        runner: &ChannelRunner,
        fixture: &Path,
        judge: impl FnOnce(&mut Self) -> anyhow::Result<Outcome>,
    ) -> Self {
        let mut test = Self {
            channel: runner.channel.name.clone(),
            fixture: fixture.display().to_string(),
            outcome: Outcome::Failed,
            reason: None,
            differences: Vec::new(),
            trials: Vec::new(),
        };
        match judge(&mut test) {
            Ok(outcome) => test.outcome = outcome,
            Err(error) => test.reason = Some(format!("{error:#}")),
        }
        test
    }

    fn judge(
        &mut self,
        runner: &ChannelRunner,
        fixture: &Path,
        mode: &Mode,
    ) -> anyhow::Result<Outcome> {
        self.trials = trials_of(runner, fixture, mode)?;
        let update = mode.update;
        let actual: Vec<Expected> = self.trials.iter().map(Expected::of).collect();
        let file = EXPECTED.file_for(fixture);
        ensure!(
            update || file.exists(),
            "it has no expected outputs yet; write them with `pathways test --update`"
        );
        match expected::read(&file) {
            Ok(expected) => self.differences = expected::differences(&expected, &actual),
            Err(_) if update => return expected::write(&file, &actual).map(|()| Outcome::Updated),
            Err(error) => return Err(error),
        }
        match (self.differences.is_empty(), update) {
            (true, _) => Ok(Outcome::Passed),
            (false, true) => expected::write(&file, &actual).map(|()| Outcome::Updated),
            (false, false) => Ok(Outcome::Failed),
        }
    }

    fn text(&self) -> String {
        let mut details = Vec::from_iter(self.reason.clone());
        let shown = self.differences.iter().take(MAX_DIFFERENCES_SHOWN);
        details.extend(shown.map(|difference| self.difference_text(difference)));
        if self.differences.len() > MAX_DIFFERENCES_SHOWN {
            let more = self.differences.len() - MAX_DIFFERENCES_SHOWN;
            details.push(format!("and {more} more; --json lists all"));
        }
        if self.outcome != Outcome::Passed {
            let failures = self.trials.iter().flat_map(|trial| &trial.errors);
            details.extend(failures.take(MAX_DIFFERENCES_SHOWN).map(Failure::text));
        }
        let details = indented(&details.join("\n"));
        let text = format!("{:<8}{}\n{details}", self.outcome, self.fixture);
        text.trim_end().to_owned()
    }

    fn difference_text(&self, difference: &Difference) -> String {
        let message = (self.trials.len() > 1).then(|| format!("message {},", difference.message));
        let parts = [&message, &difference.destination].into_iter().flatten();
        let place: String = parts.map(|part| format!("{part} ")).collect();
        let path = &difference.path;
        let (expected, actual) = (excerpt(&difference.expected), excerpt(&difference.actual));
        format!("{place}{path}: expected {expected}, got {actual}")
    }
}

/// Runs a fixture with its answers, and saves those that are new.
fn trials_of(runner: &ChannelRunner, fixture: &Path, mode: &Mode) -> anyhow::Result<Vec<Trial>> {
    let file = ANSWERS.file_for(fixture);
    let given = file.exists().then(|| Answers::read(&file));
    let given = given.transpose()?.unwrap_or_default();
    let outside = Outside::new(&runner.channel, given.clone(), mode.real.clone());
    let parts = input::messages(fixture, &runner.channel.reading)?;
    let shown = file.display();
    let trials = (runner.run(fixture, parts, &outside)).map_err(|it| with_advice(it, &file))?;
    if outside.answers() != given {
        outside.answers().write(&file)?;
        note(format!("recorded {shown}"));
    }
    let mut blocked = trials.iter().flat_map(|trial| &trial.blocked);
    if let Some(blocked) = blocked.find(|it| it.lacks_reply) {
        let (destination, parent) = (&blocked.destination, &blocked.after);
        bail!(
            "the transform of {destination} reads the reply of {parent}; add one to {shown}, as in \
             {{ \"replies\": {{ \"{parent}\": {{ \"status\": 200, \"body\": \"…\" }} }} }}"
        );
    }
    Ok(trials)
}

fn with_advice(error: anyhow::Error, answers: &Path) -> anyhow::Error {
    let shown = answers.display();
    match error.is::<NoAnswer>() {
        true => anyhow!("{error}; add one to {shown}, or fetch it with `pathways test --record`"),
        false => error,
    }
}

fn excerpt(value: &str) -> String {
    match value.char_indices().nth(MAX_CHARACTERS_SHOWN) {
        Some((end, _)) => format!("{:?}…", &value[..end]),
        None => format!("{value:?}"),
    }
}
