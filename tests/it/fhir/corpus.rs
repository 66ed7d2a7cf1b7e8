//! Published messages from many systems. Their bundles must be valid, and make nothing twice.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::*;

/// Messages that are converted in one command, which has a deadline.
const AT_A_TIME: usize = 20;

fn folder(variable: &str) -> PathBuf {
    PathBuf::from(env::var_os(variable).unwrap_or_else(|| panic!("{variable} is not set")))
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let mut files = Vec::from_iter(entries.map(|entry| entry.unwrap().path()));
    files.sort();
    files
}

/// Without batch segments, and with one kind of line end, so that they can share a file.
fn messages_in(file: &Path) -> Vec<String> {
    let text =
        String::from_utf8_lossy(&fs::read(file).unwrap()).replace(['\u{feff}', '\x0b', '\x1c'], "");
    let is_wrapping = |line: &str| {
        ["FHS", "BHS", "BTS", "FTS"]
            .iter()
            .any(|it| line.starts_with(it))
    };
    let mut messages: Vec<String> = Vec::new();
    for line in text
        .split(['\r', '\n'])
        .filter(|it| !it.is_empty() && !is_wrapping(it))
    {
        if line.starts_with("MSH") {
            messages.push(String::new());
        }
        if let Some(message) = messages.last_mut() {
            *message += &format!("{line}\r");
        }
    }
    messages
}

/// The bundle of each message that converts, with its file, and the number of messages.
fn converted(files: &[PathBuf]) -> (Vec<(PathBuf, Value)>, usize) {
    let with_file =
        |file: &PathBuf| Vec::from_iter(messages_in(file).into_iter().map(|it| (file.clone(), it)));
    let (files, messages): (Vec<_>, Vec<_>) = files.iter().flat_map(with_file).unzip();
    // Unrelated samples use the same made-up numbers.
    let options = "{ timeZone: 'America/Chicago', remember: false }";
    let trials = Vec::from_iter(
        messages
            .chunks(AT_A_TIME)
            .flat_map(|some| tried(options, some)),
    );
    assert_eq!(trials.len(), messages.len());

    let mut bundles = Vec::new();
    for (file, trial) in files.into_iter().zip(&trials) {
        if trial["outputs"][0].is_object() {
            bundles.push((file, json_of(trial)));
        } else if trial["errors"][0].is_object() {
            let names_field = reason(trial)
                .split_once(": ")
                .is_some_and(|(path, _)| path.contains('-'));
            assert!(names_field, "{}: {}", file.display(), trial["errors"]);
            println!("{}: {}", file.display(), reason(trial));
        }
    }
    (bundles, messages.len())
}

#[test]
#[ignore = "needs the folders that PATHWAYS_HL7_CORPUS and PATHWAYS_FHIR_CORPUS name"]
fn corpus_becomes_valid_fhir_that_loads_twice_and_agrees_with_microsofts() {
    let samples = tempfile::tempdir().unwrap();
    let archive = folder("PATHWAYS_FHIR_CORPUS").join("microsoft-samples.tar.xz");
    finish(
        Command::new("tar")
            .arg("-xf")
            .arg(archive)
            .arg("-C")
            .arg(samples.path()),
    )
    .succeeds();
    let microsofts = samples.path().join("microsoft-samples");
    let mut files = files_in(&microsofts.join("messages"));
    let public = folder("PATHWAYS_HL7_CORPUS");
    for line in fs::read_to_string(public.join("expected.jsonl"))
        .unwrap()
        .lines()
    {
        let entry: Value = serde_json::from_str(line).unwrap();
        files.push(public.join(entry["file"].as_str().unwrap()));
    }

    let (bundles, total) = converted(&files);
    println!("{} of {total} messages were converted", bundles.len());
    assert!(bundles.len() * 100 >= total * 95);
    for (file, bundle) in &bundles {
        assert_eq!(
            Store::new().load_twice(bundle),
            Ok(()),
            "{}",
            file.display()
        );
    }

    let folders = files_in(&microsofts.join("expected"));
    let mut comparison = microsoft::Comparison::default();
    for expected in folders.iter().flat_map(|it| files_in(it)) {
        let name = expected.file_name().unwrap().to_string_lossy();
        let sample = microsofts
            .join("messages")
            .join(name.replace("-expected.json", ".hl7"));
        let (_, ours) = bundles
            .iter()
            .find(|(file, _)| *file == sample)
            .expect("it is converted");
        let text = fs::read_to_string(&expected).unwrap();
        let theirs = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap();
        comparison.add(&name, ours, &theirs);
    }
    comparison.check();
}
