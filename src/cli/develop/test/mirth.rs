//! Runs the cases in `fixtures/CHANNEL/mirth/`, in the order in which Mirth received them.

use std::path::{Path, PathBuf};

use super::{FIXTURES, Mode, Outcome, Test, list, with_advice};
use crate::cli::Context;
use crate::cli::develop::answers::Answers;
use crate::cli::develop::mirth_case::MirthCase;
use crate::cli::develop::outside::Outside;
use crate::cli::develop::runner::ChannelRunner;
use crate::cli::output::{counted, note};
use pathways_mirth::messages;

/// Has the look-ups of all the cases, and the state before the first.
const ANSWERS: &str = "answers.json";
const MAX_KEYS_SHOWN: usize = 10;

/// Shows those that fail, and only counts the others, of which there may be very many.
pub(super) fn tests(
    runner: &ChannelRunner,
    mode: &Mode,
    context: &Context,
) -> anyhow::Result<Vec<Test>> {
    let folder = PathBuf::from_iter([FIXTURES, &runner.channel.name, messages::FOLDER]);
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let answers = folder.join(ANSWERS);
    let given = answers.exists().then(|| Answers::read(&answers));
    let given = given.transpose()?.unwrap_or_default().without_replies();
    let outside = Outside::new(&runner.channel, given.clone(), mode.real.clone());
    let mut tests = Vec::new();
    for file in cases_in(&folder)? {
        let mut test = Test::judged(runner, &file, |test| {
            let case = MirthCase::read(&file, runner, &outside)?;
            let (trial, differences) = case.run().map_err(|it| with_advice(it, &answers))?;
            (test.trials, test.differences) = (vec![trial], differences);
            Ok(match test.differences.is_empty() {
                true => Outcome::Passed,
                false => Outcome::Failed,
            })
        });
        if test.outcome == Outcome::Failed {
            context.say(test.text());
        }
        test.trials = Vec::new();
        tests.push(test);
    }
    let known = outside.answers().without_replies();
    if known != given {
        known.write(&answers)?;
        note(format!("recorded {}", answers.display()));
    }
    let passed = tests
        .iter()
        .filter(|it| it.outcome == Outcome::Passed)
        .count();
    if passed > 0 {
        let (word, messages) = (Outcome::Passed, counted(passed, "message"));
        context.say(format!(
            "{word:<8}{}: {messages} as in Mirth",
            folder.display()
        ));
    }
    if passed < tests.len() {
        note_unset_keys(&outside.assumed_unset(), &answers);
    }
    Ok(tests)
}

fn cases_in(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = list(folder)?;
    files.retain(|file| !file.ends_with(ANSWERS));
    // Each is named after its id, so a shorter name is an earlier message.
    files.sort_by_key(|file| file.as_os_str().len());
    Ok(files)
}

fn note_unset_keys(keys: &[String], answers: &Path) {
    if keys.is_empty() {
        return;
    }
    let shown = Vec::from_iter(
        keys.iter()
            .take(MAX_KEYS_SHOWN)
            .map(|key| format!("{key:?}")),
    );
    note(format!(
        "Mirth exports no global maps, so these keys started unset: {}. If one had a value before \
         the first message, put it under \"state\" (or for globalMap \"sharedState\") in {}.",
        shown.join(", "),
        answers.display()
    ));
}
