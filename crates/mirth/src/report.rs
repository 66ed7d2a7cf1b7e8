//! The grade of each channel, and the report that says what to do about it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::finding::Severity;
use crate::names::one_line;
use crate::secrets::Variable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grade {
    NeedsWork,
    Notes,
    Ready,
}

impl Grade {
    pub fn of(severities: impl IntoIterator<Item = Severity>) -> Self {
        match severities.into_iter().max() {
            None => Self::Ready,
            Some(Severity::Note) => Self::Notes,
            Some(Severity::NeedsWork) => Self::NeedsWork,
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NeedsWork => "needs-work",
            Self::Notes => "notes",
            Self::Ready => "ready",
        })
    }
}

/// A finding, at its line of the written project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Note {
    pub severity: Severity,
    pub file: String,
    pub line: usize,
    pub problem: String,
    pub remedy: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChannelReport {
    /// In Pathways.
    pub name: String,
    pub mirth_name: String,
    /// Its settings.
    pub file: String,
    /// The file that it came from.
    pub export: String,
    pub grade: Grade,
    pub enabled: bool,
    pub notes: Vec<Note>,
}

const INTRODUCTION: &str = "\
# Import from Mirth

`pathways import mirth` writes this file. A channel that is `ready` or has only `notes` gives the bytes that Mirth gave, once you have
done what its notes say. One that `needs-work` is disabled until you have dealt with its lines, and removed `enabled: false`.

Every destination has `dryRun: true`, and sends nothing until you remove that. The page \"Coming from Mirth Connect\" in the manual lists
what is different for all channels.
";

pub fn markdown<'a>(channels: impl IntoIterator<Item = &'a ChannelReport>) -> String {
    let mut channels = Vec::from_iter(channels);
    channels.sort_by_key(|it| (it.grade, &it.name));
    let mut text = format!("{INTRODUCTION}\n| Channel | In Mirth | Grade |\n|---|---|---|\n");
    for ChannelReport {
        name,
        mirth_name,
        grade,
        file,
        ..
    } in &channels
    {
        text += &format!("| [{name}]({file}) | {} | {grade} |\n", as_text(mirth_name));
    }
    for channel in channels.iter().filter(|it| !it.notes.is_empty()) {
        text += &format!(
            "\n## {}: {}\n\nFrom {}.\n\n",
            channel.name,
            channel.grade,
            as_text(&channel.export)
        );
        for Note {
            severity,
            file,
            line,
            problem,
            remedy,
        } in &channel.notes
        {
            let weight = if *severity == Severity::NeedsWork {
                "**Needs work.** "
            } else {
                ""
            };
            text += &format!(
                "- `{file}:{line}` {weight}{} {}\n",
                as_text(problem),
                as_text(remedy)
            );
        }
    }
    text
}

/// An export's words make no link, markup or table cell.
fn as_text(text: &str) -> String {
    let parts = one_line(text);
    let escaped = parts.split('`').enumerate().map(|(at, part)| match at % 2 {
        0 => part
            .replace('<', "\\<")
            .replace('[', "\\[")
            .replace('*', "\\*"),
        _ => part.replace('<', "‹"),
    });
    Vec::from_iter(escaped).join("`").replace('|', "\\|")
}

/// The text of the example environment file, from each channel's name and variables.
pub fn environment<'a>(channels: impl IntoIterator<Item = (&'a str, &'a [Variable])>) -> String {
    let mut all = BTreeMap::<&str, (&Variable, &str)>::new();
    for (channel, variables) in channels {
        for variable in variables {
            let known = all.entry(&variable.name).or_insert((variable, channel));
            if known.0.example.is_empty() {
                *known = (variable, channel);
            }
        }
    }
    let mut text = "# The environment variables that the imported channels use. Copy this file to .env, fill in the\n\
        # values from Mirth, and keep that out of Git. A shell loads it with: set -a; . ./.env; set +a\n"
        .to_owned();
    for (
        Variable {
            name,
            meaning,
            example,
        },
        channel,
    ) in all.into_values()
    {
        let is_plain = example
            .chars()
            .all(|sign| sign.is_ascii_alphanumeric() || "-_.:/@".contains(sign));
        let value = if is_plain {
            example.clone()
        } else {
            format!("'{}'", one_line(example).replace('\'', ""))
        };
        text += &format!("\n# {channel}: {}\n{name}={value}\n", one_line(meaning));
    }
    text
}
