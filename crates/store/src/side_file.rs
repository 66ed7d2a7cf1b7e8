//! Files beside the database in which workers note what they are doing.
//!
//! The notes outlive a killed process, and are never synced. A file is open only while its worker
//! is busy, so that idle channels take no descriptors. None is mapped into memory, where a full
//! disk or a truncated file would end the engine with a signal.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::Store;

impl Store {
    pub(crate) fn side_file(&self, worker: &str) -> PathBuf {
        let name = hex::encode(&Sha256::digest(worker)[..8]);
        self.beside("-sends").join(name)
    }
}

/// Makes the file and its folder if need be.
pub fn open(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).truncate(false);
    match options.open(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            fs::create_dir_all(path.parent().unwrap_or(path))?;
            options.open(path)
        }
        opened => opened,
    }
}
