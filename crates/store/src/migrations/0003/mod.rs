//! Format 3 makes a message cheaper to store, and keeps what scripts ask and remember.

mod answers;
mod sequences;
mod write_path;

use super::Migration;

pub const MIGRATION: Migration = Migration {
    does: "rearranging messages and deliveries",
    parts: &[write_path::STEPS, answers::STEPS, sequences::STEPS],
};
