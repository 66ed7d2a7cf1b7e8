//! The lanes that a message's values name. By default, each patient is a lane.

use std::hash::{DefaultHasher, Hash, Hasher};

use pathways_format::{Document, Path, is_blank};

/// A hash of one value. Two values with the same hash only wait for each other needlessly.
pub type Lane = u64;

pub fn lanes_at(document: &Document, path: &Path) -> Vec<Lane> {
    let values = document.all(path).into_iter().filter(|it| !is_blank(it));
    // Systems differ in how they pad and capitalise the same identifier.
    let plain = values.map(|value| value.trim().trim_start_matches('0').to_uppercase());
    plain.map(lane_of).collect()
}

pub fn lane_of(value: impl Hash) -> Lane {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
