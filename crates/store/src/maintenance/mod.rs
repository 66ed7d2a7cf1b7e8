//! The database as a whole: backups, integrity checks, key rotation and the move to PostgreSQL.

mod backup;
mod envelopes;
mod file;
mod integrity;
mod log;
mod lost_commits;
mod moved;
mod problem;
mod reserve;
mod to_postgres;

pub use backup::BackupKind;
pub use envelopes::EnvelopeCursor;
pub use integrity::damage_in;
pub use log::OvergrownLog;
pub use lost_commits::lost_commits;
pub(crate) use lost_commits::{
    FilesBeforeOpening, LastMessageNote, missing_from_journal, record_loss,
};
pub(crate) use moved::remember_place;
pub(crate) use reserve::{DiskFull, free_a_little_of_reserve};
pub use reserve::{NoRoomToOpen, free_disk_space};
pub use to_postgres::{Moved, Target};
