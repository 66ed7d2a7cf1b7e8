//! Format 4 keeps what operators need to repair a feed: revisions, corrections and batches.

mod batches;
mod corrections;
mod environment;
mod revisions;
mod selections;

use super::Migration;

pub const MIGRATION: Migration = Migration {
    does: "adding revisions, corrections and batches",
    parts: &[
        batches::STEPS,
        corrections::STEPS,
        environment::STEPS,
        revisions::STEPS,
        selections::STEPS,
    ],
};
