//! Why a script failed, in words that anyone may read.
//!
//! The reason is never cut out of the error's text. It is the wording in the source that made that
//! text, with `…` for each value that was put in: `"no ward for " + mrn` gives `no ward for …`.

use serde_json::{Map, Value};

use super::files::Place;
use super::{Files, Thrown};
use crate::reader::{Usage, Wording};
use crate::{library, prelude};
use pathways_format::hl7;

pub const HIDDEN: &str = "…";
const MAX_REASON: usize = 300;
const MAX_OBJECT_LENGTH: usize = 16 * 1024;
/// The interpreter records ten frames unless a script asks for more.
const MAX_FRAMES: usize = 32;

pub struct Reason {
    pub text: String,
    /// Where its wording stands, if that is in the script.
    pub location: Option<String>,
}

pub fn of(thrown: &Thrown<'_>, files: &Files) -> Option<Reason> {
    let frames = thrown.stack.lines().take(MAX_FRAMES);
    let frames = Vec::from_iter(frames.filter_map(|frame| files.place_in(frame)));
    from_script(thrown, files, &frames).or_else(|| {
        let text = from_prelude(thrown).or_else(|| from_interpreter(thrown, frames.first()))?;
        let location = None;
        Some(Reason { text, location })
    })
}

/// Only wordings on the way to the error count. Others, such as the entries of a code table, could
/// match text that came from the message, and so give it away.
fn from_script(thrown: &Thrown<'_>, files: &Files, frames: &[Place<'_>]) -> Option<Reason> {
    let was_running = |start: Place<'_>, wording: &Wording| {
        let mut frames = frames.iter();
        frames.any(|frame| frame.is_within(start, wording.span.len()))
    };
    let on_the_way = files
        .wordings()
        .filter(|(start, wording)| match wording.usage {
            Usage::Bare => thrown.stack.is_empty(),
            Usage::Super => !thrown.stack.is_empty(),
            Usage::Error | Usage::Argument => was_running(*start, wording),
        });
    let mut candidates = Vec::new();
    for (start, wording) in on_the_way {
        let texts = files.texts_of(wording).into_iter();
        candidates.extend(texts.map(|pieces| (start, wording.usage, pieces)));
    }
    // As in `required(message, "PID-3")`, whose error names the path that it was given.
    let is_given_path = |value: &str| {
        is_field_path(value) && candidates.iter().any(|(.., pieces)| **pieces == [value])
    };

    let messages = messages_in(thrown);
    let reasons = candidates.iter().filter_map(|(start, usage, pieces)| {
        let is_sentence = pieces.concat().contains(' ');
        if *usage == Usage::Argument && !is_sentence {
            return None;
        }
        let mut messages = messages.iter();
        let text = messages.find_map(|message| filled(pieces, message, is_given_path))?;
        Some((text, start))
    });
    let (text, start) = reasons.max_by_key(|(text, _)| text.len())?;
    let location = Some(start.as_written());
    Some(Reason { text, location })
}

/// A plain object that is thrown arrives as JSON, and any of its strings may be the reason.
fn messages_in(thrown: &Thrown<'_>) -> Vec<String> {
    let mut messages = vec![thrown.message.to_owned()];
    if thrown.name.is_empty()
        && thrown.message.len() <= MAX_OBJECT_LENGTH
        && let Ok(object) = serde_json::from_str::<Map<String, Value>>(thrown.message)
    {
        messages.extend(object.values().filter_map(Value::as_str).map(str::to_owned));
    }
    messages
}

fn is_field_path(text: &str) -> bool {
    let path = text.parse::<hl7::Path>();
    path.is_ok_and(|path| !path.is_segment())
}

/// A library may put the path of a field before its wording.
fn from_prelude(thrown: &Thrown<'_>) -> Option<String> {
    let wording = match thrown.message.split_once(": ") {
        Some((path, wording)) if is_field_path(path) => wording,
        _ => thrown.message,
    };
    let made = format!("Error(\"{wording}\")");
    let mut sources = prelude::sources().chain(library::sources());
    let is_ours = sources.any(|source| source.contains(&made));
    is_ours.then(|| thrown.message.to_owned())
}

/// The name of a property or a variable is shown if the failing line spells it out.
fn from_interpreter(thrown: &Thrown<'_>, place: Option<&Place<'_>>) -> Option<String> {
    let line = place.map_or("", Place::line);
    let is_spelled_out = |name: &str| {
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        let is_variable = thrown.name == "ReferenceError" && line.contains(name);
        is_name && (is_variable || line.contains(&format!(".{name}")))
    };
    let pieces = pieces_of_format(thrown.interpreter_format);
    if pieces.concat().is_empty() {
        return None;
    }
    filled(&pieces, thrown.message, is_spelled_out)
}

/// The text around the conversions of a `printf` format, such as `%s` and `%.*s`.
fn pieces_of_format(format: &str) -> Vec<String> {
    let is_conversion = |c: char| c.is_ascii_alphabetic() && !"lhz".contains(c);
    let mut parts = format.split('%');
    let first = parts.next();
    let later = parts.map(|part| part.split_once(is_conversion).map_or("", |(_, rest)| rest));
    first.into_iter().chain(later).map(str::to_owned).collect()
}

/// The pieces on one line, if they made `message`. A value between them is hidden unless `may_show`.
fn filled(pieces: &[String], message: &str, may_show: impl Fn(&str) -> bool) -> Option<String> {
    let (first, later) = pieces.split_first()?;
    let mut rest = message.strip_prefix(first.as_str())?;
    let mut text = first.clone();
    for (number, piece) in (1..).zip(later) {
        let (value, after) = match number == later.len() {
            true => (rest.strip_suffix(piece.as_str())?, ""),
            false => rest.split_once(piece.as_str())?,
        };
        text.push_str(if may_show(value) { value } else { HIDDEN });
        text.push_str(piece);
        rest = after;
    }
    let shown = &text[..text.floor_char_boundary(MAX_REASON)];
    rest.is_empty()
        .then(|| shown.replace(char::is_control, " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(pieces: &[&str], message: &str) -> Option<String> {
        let pieces = Vec::from_iter(pieces.iter().map(|piece| piece.to_string()));
        filled(&pieces, message, |_| false)
    }

    #[test]
    fn values_between_the_pieces_are_hidden() {
        let reason = hidden(&["no bed for ", " in ", ""], "no bed for Doe in ICU");
        assert_eq!(reason.unwrap(), "no bed for … in …");
    }

    #[test]
    fn pieces_must_make_the_whole_message() {
        assert_eq!(hidden(&["no bed"], "no bed for Doe"), None);
        assert_eq!(hidden(&["no bed for ", "."], "no bed for Doe"), None);
        assert_eq!(hidden(&["bed for ", ""], "no bed for Doe"), None);
    }

    #[test]
    fn reason_is_one_short_line() {
        assert_eq!(hidden(&["a\nb"], "a\nb").unwrap(), "a b");
        let long = "é".repeat(MAX_REASON);
        assert_eq!(hidden(&[&long], &long).unwrap().len(), MAX_REASON);
    }

    #[test]
    fn printf_format_is_split_at_its_conversions() {
        let pieces = pieces_of_format("cannot read '%.*s' of %s at %lld");
        assert_eq!(pieces, ["cannot read '", "' of ", " at ", ""]);
    }
}
