//! The revisions of each channel, and which of them processed a message.

use crate::migrations::Step;
use crate::sql::Dialect;

pub const STEPS: &[Step] = &[
    // The latest first, with spaces between them. It has no index, which every message would pay for.
    Step::Schema(|d| format!("ALTER TABLE messages ADD COLUMN revisions {}", d.text)),
    Step::Schema(revisions),
];

/// `parts` is JSON, with a keyed hash for each file.
fn revisions(dialect: &Dialect) -> String {
    let (integer, text, without_rowid) = (dialect.integer, dialect.text, dialect.without_rowid);
    format!(
        "CREATE TABLE revisions (
            channel {text} NOT NULL,
            revision {text} NOT NULL,
            first_run_at {integer} NOT NULL,
            loaded_at {integer},
            parts {text} NOT NULL,
            PRIMARY KEY (channel, revision)
        ){without_rowid}"
    )
}
