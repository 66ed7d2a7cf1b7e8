//! Files beside the database in which workers note what they are doing.
//!
//! They are mapped into memory, so a note takes no system call and an open file no descriptor. The
//! notes outlive a killed process, and are never synced.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicI64, Ordering};

use memmap2::MmapRaw;
use sha2::{Digest, Sha256};

use crate::Store;

/// A list of big-endian integers.
pub struct SideFile(MmapRaw);

impl Store {
    pub(crate) fn side_file(&self, worker: &str) -> PathBuf {
        let name = hex::encode(&Sha256::digest(worker)[..8]);
        self.beside("-sends").join(name)
    }
}

impl SideFile {
    /// Replaces the file with so many zeros. If that fails, no older notes are left.
    pub fn create(path: &Path, count: usize) -> io::Result<Self> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        // A new file, so that a frozen worker that still holds the old one cannot write into it.
        let _ = fs::remove_file(path);
        let mut file = File::create_new(path)?;
        // Written out, so that a full disk is an error here and not a signal at the first note.
        file.write_all(&vec![0; count * size_of::<i64>()])?;
        MmapRaw::map_raw(&file).map(Self)
    }

    /// The integers in a file; none if it cannot be read.
    pub fn read(path: &Path) -> Vec<i64> {
        let bytes = fs::read(path).unwrap_or_default();
        let numbers = bytes.as_chunks().0.iter().copied();
        numbers.map(i64::from_be_bytes).collect()
    }

    /// A kill cuts no integer in two, and leaves none without those that were set before it.
    pub fn set(&self, index: usize, number: i64) {
        self.numbers()[index].store(number.to_be(), Ordering::Release);
    }

    fn numbers(&self) -> &[AtomicI64] {
        let count = self.0.len() / size_of::<i64>();
        // SAFETY: the mapping starts at a page and lives as long as `self`, any bytes are an
        // integer, and this process reaches them in no other way.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), count) }
    }
}
