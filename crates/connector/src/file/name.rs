//! The names of the files that a destination writes. A value from a message stays text in them.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::Outgoing;
use pathways_format::{Template, properties};
use pathways_model::Fault;

/// What `destination test` writes and removes.
pub const PROBE: &str = ".pathways.test.tmp";

/// Most file systems take 255 bytes, and a suffix needs room.
const MAX_NAME_LENGTH: usize = 200;
const MAX_VALUE_IN_FOLDER: usize = 80;
const MAX_EXTENSION_LENGTH: usize = 16;

/// What is wrong with a `fileName`, if anything.
pub fn check(template: &Template) -> Option<&'static str> {
    let literals = || template.literals().flat_map(str::chars);
    if template.pieces().is_empty() {
        Some("`fileName` is empty; leave it out for the default name")
    } else if literals().any(|c| c == '/' || c == '\\' || c.is_control()) {
        Some("`fileName` names a file, not a path; put the folder in `directory`")
    } else {
        None
    }
}

pub fn of(template: Option<&Template>, outgoing: &Outgoing) -> Result<String, Fault> {
    let Some(template) = template else {
        // Padded, so that the names sort as the messages came.
        let (number, event) = (number_of(outgoing), as_text(&outgoing.event_id.0));
        let of_one = properties(outgoing.payload.format).extension;
        let extension = outgoing.batch.map_or(of_one, |batch| batch.extension);
        return Ok(format!("{number:010}-{event}.{extension}"));
    };
    let name = template.fill(&outgoing.values(), as_text)?;
    Ok(shortened(visible(name)))
}

/// The id of its batch, or else of its message.
fn number_of(outgoing: &Outgoing) -> i64 {
    let batch = outgoing.batch.map(|batch| batch.id.0);
    batch.unwrap_or(outgoing.message_id.0)
}

/// Keeps a name from being hidden, or read as an option by a script.
fn visible(mut name: String) -> String {
    if name.is_empty() || name.starts_with(['.', '-']) {
        name.insert(0, '_');
    }
    name
}

/// A value as part of a folder's name. Alone or beside a dot, it never leads to another folder.
pub fn of_folder(value: &str) -> String {
    let mut name = visible(as_text(value));
    name.truncate(name.floor_char_boundary(MAX_VALUE_IN_FOLDER));
    name
}

/// Whether no other output can have the name.
pub fn is_unique(name: &str, outgoing: &Outgoing) -> bool {
    name.contains(&as_text(&outgoing.event_id.0))
}

/// The name while it is written. A retry takes over what an attempt before it left.
pub fn temporary(outgoing: &Outgoing) -> String {
    format!(".pathways.{}.tmp", as_text(&outgoing.event_id.0))
}

/// As `temporary`, for a file that no other attempt may touch.
pub fn temporary_of_attempt(outgoing: &Outgoing, random: u32) -> String {
    format!(
        ".pathways.{}.{random:08x}.tmp",
        as_text(&outgoing.event_id.0)
    )
}

/// The name, and then others for when it is taken. They are the same at every attempt.
pub fn choices(name: &str, outgoing: &Outgoing) -> impl Iterator<Item = OsString> {
    let number = number_of(outgoing);
    let suffixed = (1..).map(move |count: u32| match count {
        1 => with_suffix(name.as_ref(), &number.to_string()),
        _ => with_suffix(name.as_ref(), &format!("{number}-{count}")),
    });
    std::iter::once(name.into()).chain(suffixed)
}

/// `a.hl7` becomes `a-SUFFIX.hl7`.
pub fn with_suffix(name: &OsStr, suffix: &str) -> OsString {
    let stem = Path::new(name).file_stem().unwrap_or(name);
    let mut longer = stem.to_owned();
    longer.push(format!("-{suffix}"));
    longer.push(OsStr::from_bytes(&name.as_bytes()[stem.len()..]));
    longer
}

/// Leaves nothing that a file system, be it Windows', or a shell would read as more than a name.
fn as_text(value: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || " -_.,+=@^".contains(c);
    value.replace(|c| !is_plain(c), "_").replace("..", "__")
}

fn shortened(name: String) -> String {
    if name.len() <= MAX_NAME_LENGTH {
        return name;
    }
    let dot = name
        .rfind('.')
        .filter(|dot| name.len() - dot <= MAX_EXTENSION_LENGTH);
    let (stem, extension) = name.split_at(dot.unwrap_or(name.len()));
    let end = stem.floor_char_boundary(MAX_NAME_LENGTH - extension.len());
    format!("{}{extension}", &stem[..end])
}
