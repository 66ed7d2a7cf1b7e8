//! Writes a channel's YAML file. The findings about its settings stand at its top, as comments.

use serde_json::json;

use crate::channel::Keys;
use crate::finding::{Findings, Severity};
use crate::names::one_line;
use crate::project::File;
use crate::report::Note;

const SCHEMA: &str = "# yaml-language-server: $schema=../.pathways/channel.schema.json\n";

pub fn path_of(name: &str) -> String {
    format!("channels/{name}.yaml")
}

/// The file, and every finding at its line of the project.
pub fn with_notes(
    name: &str,
    settings: &Keys,
    is_enabled: bool,
    findings: &Findings,
) -> Result<(File, Vec<Note>), String> {
    let mut findings = findings.0.clone();
    findings.sort();
    findings.dedup();
    let (mut comments, mut notes) = (String::new(), Vec::new());
    for (file, finding) in findings {
        let (mut problem, remedy, severity) = (
            one_line(&finding.problem),
            one_line(&finding.remedy),
            finding.severity,
        );
        let mut line = finding.line;
        if file.is_none() {
            problem = format!(
                "{} (line {line} of the export).",
                problem.trim_end_matches('.')
            );
            line = comments.lines().count() + 2;
            let weight = if severity == Severity::NeedsWork {
                "NEEDS WORK"
            } else {
                "Note"
            };
            comments += &format!("# {weight}: {problem}\n#   {remedy}\n");
        }
        let file = file.unwrap_or_else(|| path_of(name));
        notes.push(Note {
            severity,
            file,
            line,
            problem,
            remedy,
        });
    }
    notes.sort_by_key(|note| std::cmp::Reverse(note.severity));
    Ok((written(name, &comments, settings, is_enabled)?, notes))
}

/// The same channel for messages from other channels, since a channel has only one source.
pub fn twin(name: &str, original: &str, settings: &Keys, is_enabled: bool) -> Result<File, String> {
    let mut settings = settings.clone();
    settings.insert("format".into(), "text".into());
    settings.insert("source".into(), json!({ "type": "channel" }));
    let comment = format!(
        "# Runs the scripts of {original} on what other channels send to it. Keep the destinations of both alike.\n"
    );
    written(name, &comment, &settings, is_enabled)
}

/// Stands in for a channel that was not imported. `check` refuses to send to it without `dryRun`.
pub fn missing(name: &str) -> Result<File, String> {
    let settings = [
        ("source", json!({ "type": "channel" })),
        ("destinations", json!([])),
    ];
    let settings = Keys::from_iter(settings.map(|(key, value)| (key.to_owned(), value)));
    let comment = "# Stands in for a channel that was not imported. Delete it once no destination names it.\n";
    written(name, comment, &settings, false)
}

fn written(name: &str, comments: &str, settings: &Keys, is_enabled: bool) -> Result<File, String> {
    let path = path_of(name);
    let yaml = serde_saphyr::to_string(settings)
        .map_err(|error| format!("cannot write {path}: {error}"))?;
    let switch = if is_enabled { "" } else { "enabled: false\n" };
    Ok(File {
        path,
        text: format!("{SCHEMA}{comments}\n{switch}{yaml}"),
    })
}
