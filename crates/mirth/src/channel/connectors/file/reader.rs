//! The File Reader: which files it takes, and what becomes of them.

use serde_json::json;

use super::{open, or_here};
use crate::channel::Draft;
use crate::channel::connectors::{Connector, charset, duration, refuse_if, schedule};
use crate::channel::values::{Piece, pieces};
use crate::settings::Setting;

pub fn reader(draft: &mut Draft<'_>, properties: Setting<'_>) -> Option<Connector> {
    let (mut source, directory) = open(draft, properties, "source")?;
    let directory = or_here(draft.fixed_text(&directory, properties.get("host"), "in"));
    if !directory.contains('$') {
        let fixed = json!({ "fileDirectory": directory.trim_end_matches('/') });
        source.described.set("sourceMap", fixed);
    }
    source.set("directory", directory.as_str());
    choose_files(draft, properties, &mut source);
    schedule::carry_over(draft, properties, "poll", &mut source);
    let (checks_age, age) = (
        properties.get("checkFileAge").is_on(),
        properties.get("fileAge").number(),
    );
    if let Some(age) = age.filter(|age| checks_age && *age > 0) {
        source.set("settle", duration(age));
    }
    let encoding = properties.get("charsetEncoding");
    match properties.get("binary").is_on() {
        true => source.format = Some("binary"),
        false => source.set("charset", charset(draft, encoding)),
    }
    put_away(draft, properties, &directory, &mut source);
    Some(source)
}

fn choose_files(draft: &mut Draft<'_>, properties: Setting<'_>, source: &mut Connector) {
    let (filter, is_regex) = (
        properties.get("fileFilter"),
        properties.get("regex").is_on(),
    );
    let pattern = match is_regex {
        true => as_wildcards(filter.text()),
        false => Some(draft.fixed(filter, "*")).filter(|it| !it.contains([',', '[', '/'])),
    };
    let remedy = "The source takes every file. Write one `pattern`, with *, ? and [a-z].";
    refuse_if(draft, pattern.is_none(), filter, remedy);
    if let Some(pattern) = pattern.filter(|it| !matches!(it.as_str(), "" | "*")) {
        source.set("pattern", pattern);
    }
    let [deep, least, most] =
        ["directoryRecursion", "fileSizeMinimum", "fileSizeMaximum"].map(|it| properties.get(it));
    refuse_if(
        draft,
        deep.is_on(),
        deep,
        "Subdirectories are not read. Give each a channel.",
    );
    refuse_if(
        draft,
        least.number().is_some_and(|size| size > 1),
        least,
        "Filter short messages out in a script.",
    );
    let is_limited = properties.get("ignoreFileSizeMaximum").is_off();
    if let Some(size) = most.number().filter(|_| is_limited) {
        source.set("maxFileSize", format!("{size}B"));
    }
    let [order, dots] = ["sortBy", "ignoreDot"].map(|it| properties.get(it));
    if !matches!(order.text(), "" | "date") {
        let problem = "Files are read oldest first, and by name if they are equally old.";
        draft.findings.note(
            &order.place(),
            problem,
            "If their order matters, have them written in that order.",
        );
    }
    if dots.is_off() {
        draft.findings.note(
            &dots.place(),
            "A file whose name starts with a dot is not read.",
            "Check that none does.",
        );
    }
}

/// A regular expression that has only text, `.` and `.*`.
fn as_wildcards(regex: &str) -> Option<String> {
    let regex = regex.trim_start_matches('^').trim_end_matches('$');
    let is_plain = |sign: char| sign.is_alphanumeric() || " -_.".contains(sign);
    let mut parts = Vec::new();
    for part in regex.split("\\.") {
        part.replace(".*", "").chars().all(is_plain).then_some(())?;
        parts.push(part.replace(".*", "*").replace('.', "?"));
    }
    Some(parts.join("."))
}

/// What becomes of a file once it has been read.
fn put_away(
    draft: &mut Draft<'_>,
    properties: Setting<'_>,
    directory: &str,
    source: &mut Connector,
) {
    properties.ignore(&["errorMoveToDirectory", "errorMoveToFileName"]);
    let [action, folder, name] =
        ["afterProcessingAction", "moveToDirectory", "moveToFileName"].map(|it| properties.get(it));
    match action.text() {
        "DELETE" => source.set("after", "delete"),
        "MOVE" => {
            source.set("after", "move");
            let text = folder.text().replace('\\', "/");
            let is_fixed = pieces(&text)
                .iter()
                .all(|it| !matches!(it, Piece::Reference(it) if !draft.is_fixed(it)));
            let is_elsewhere =
                !text.is_empty() && text.trim_end_matches('/') != directory.trim_end_matches('/');
            if is_fixed && is_elsewhere {
                source.set("moveTo", draft.fixed_text(&text, folder, "done"));
            }
            if !(is_fixed && is_elsewhere && matches!(name.text(), "" | "${originalFilename}")) {
                let problem = "A file that has been read keeps its name, and goes to `moveTo` or else to the folder `done`.";
                draft.findings.note(
                    &action.place(),
                    problem,
                    "Check that nothing looks for it under Mirth's name.",
                );
            }
        }
        _ => {
            source.set("after", "leave");
            let problem = "A file that stays is read again when it changes, where Mirth reads it at every poll.";
            draft.findings.note(
                &action.place(),
                problem,
                "To send the same content at intervals, use a `timer` source.",
            );
        }
    }
    let on_errors = ["errorReadingAction", "errorResponseAction"].map(|it| properties.get(it));
    if let Some(action) = on_errors
        .iter()
        .find(|it| matches!(it.text(), "MOVE" | "DELETE"))
    {
        let problem = "A file whose message fails is put away like any other.";
        draft.findings.note(
            &action.place(),
            problem,
            "Find the message with `pathways failures list`.",
        );
    }
    draft.findings.note(
        &properties.get("host").place(),
        "`dryRun` does not apply to a source, so this one takes the files that Mirth is waiting for.",
        "While Mirth runs, point `directory` at a folder of copies.",
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_simple_regular_expression_becomes_a_pattern() {
        assert_eq!(as_wildcards(r"^ADT_..\..*\.hl7$").unwrap(), "ADT_??.*.hl7");
        assert_eq!(as_wildcards(r"\d+\.hl7"), None);
    }
}
