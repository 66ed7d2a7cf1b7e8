//! Directories whose names are filled in, and those in which files would be lost.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

use super::name;
use crate::Outgoing;
use pathways_format::{Piece, Template};
use pathways_model::Fault;

const RECEIVED_AT: &str = "{receivedAt}";

/// A destination's `directory`, read as a template.
pub fn template(directory: &Path) -> Result<Template, &'static str> {
    directory.to_string_lossy().parse()
}

/// Where an output goes. A value from a message stays within one folder's name.
pub fn of(template: &Template, outgoing: &Outgoing) -> Result<PathBuf, Fault> {
    let is_value = |piece: &&Piece| !matches!(piece, Piece::Literal(_));
    let mut placeholders = template.pieces().iter().filter(is_value);
    let filled = template.fill(&outgoing.values(), |value| match placeholders.next() {
        Some(Piece::ReceivedAt) => match outgoing.batch {
            Some(batch) => batch.date(),
            None => day(outgoing.received_at),
        },
        _ => name::of_folder(value),
    });
    filled.map(PathBuf::from)
}

/// The innermost directory that is the same for every output.
pub fn fixed_part(template: &Template) -> PathBuf {
    match template.pieces() {
        [Piece::Literal(whole)] => whole.into(),
        [Piece::Literal(first), ..] => first.rfind('/').map_or(".", |at| &first[..=at]).into(),
        _ => ".".into(),
    }
}

/// A source's `moveTo`, with the day filled in.
pub fn dated_today(move_to: &Path) -> PathBuf {
    let today = day(Timestamp::now());
    move_to
        .to_string_lossy()
        .replace(RECEIVED_AT, &today)
        .into()
}

pub fn is_dated(directory: &Path) -> bool {
    directory.to_string_lossy().contains(RECEIVED_AT)
}

/// Whether it holds a placeholder that only a message could fill.
pub fn needs_a_message(directory: &Path) -> bool {
    let text = directory.to_string_lossy();
    let placeholders = ["{messageId}", "{eventId}", "{meta."];
    placeholders.iter().any(|each| text.contains(each))
}

fn day(time: Timestamp) -> String {
    time.strftime("%Y%m%d").to_string()
}

/// Whether systemd's `PrivateTmp` has put a folder of this process's own in the directory's place.
/// No other program sees what is in it, and it is removed when the service stops.
pub fn is_private_to_service(directory: &Path) -> bool {
    // A system without this file has no systemd either.
    let Ok(mounts) = std::fs::read("/proc/self/mountinfo") else {
        return false;
    };
    let directory = std::path::absolute(directory).unwrap_or_else(|_| directory.to_owned());
    let Some(existing) = directory.ancestors().find_map(|it| it.canonicalize().ok()) else {
        return false;
    };
    let mounts = String::from_utf8_lossy(&mounts);
    let enclosing = mounts.lines().filter_map(|line| {
        let mut fields = line.split(' ').skip(3);
        let (origin, place) = (fields.next()?, fields.next()?);
        existing.starts_with(place).then_some((origin, place))
    });
    let innermost = enclosing.max_by_key(|(_, place)| place.len());
    innermost.is_some_and(|(origin, _)| origin.contains("/systemd-private-"))
}
