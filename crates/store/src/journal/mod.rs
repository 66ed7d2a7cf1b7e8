//! The intake journal, from which a busy engine on SQLite acknowledges.
//!
//! Appending to it takes a fraction of a commit, and waits for no other write. Its messages are
//! filed in the database moments later, many at once, and then overwritten. Whoever opens the store
//! first sees to it that they are filed, so no other part of the store knows of the journal.

mod file;
mod filing;
mod record;

pub(crate) use file::{HALF, JournalFile, Part};
pub(crate) use filing::Journaled;
pub(crate) use record::encode;
