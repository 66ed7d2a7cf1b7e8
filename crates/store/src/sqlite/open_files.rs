//! Noticing that one of the database's files was removed or replaced while it was open.
//!
//! SQLite would go on committing to the file that it has open, which no later process will find.

use std::path::{Path, PathBuf};

use super::beside;
use super::file_facts::FileIdentity;

#[derive(Debug, thiserror::Error)]
#[error(
    "{} was removed or replaced while it was in use, so nothing more is stored; stop the engine \
     without killing it, which saves what it can, and run `pathways doctor` before you start it",
    .0.display()
)]
pub struct FileReplaced(PathBuf);

pub struct OpenFiles(Vec<(PathBuf, Option<FileIdentity>)>);

impl OpenFiles {
    /// A connection must have read from the database, and stay open.
    pub fn of(database: &Path) -> Self {
        let files = ["", "-wal", "-shm"].map(|suffix| beside(database, suffix));
        Self(Vec::from(
            files.map(|file| (file.clone(), FileIdentity::of(&file))),
        ))
    }

    pub fn check(&self) -> Result<(), FileReplaced> {
        match self
            .0
            .iter()
            .find(|(file, known)| FileIdentity::of(file) != *known)
        {
            Some((file, _)) => Err(FileReplaced(file.clone())),
            None => Ok(()),
        }
    }
}
