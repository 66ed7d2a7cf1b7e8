//! Asking which file a path leads to, and how long it is, without asking for its times.
//!
//! Once a file's times have been read, Linux gives its next write a new one, and a sync may then
//! have to store that too.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{AtFlags, CWD, StatxFlags, makedev, statx};
use rustix::io::Errno;

/// A device and an inode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FileIdentity(u64, u64);

impl FileIdentity {
    pub fn of(file: &Path) -> Option<Self> {
        facts(file).map(|(identity, _)| identity)
    }
}

/// Side files come and go, and one that is not there has no bytes.
pub fn length_of(file: &Path) -> u64 {
    facts(file).map_or(0, |(_, length)| length)
}

fn facts(file: &Path) -> Option<(FileIdentity, u64)> {
    match statx(
        CWD,
        file,
        AtFlags::empty(),
        StatxFlags::INO | StatxFlags::SIZE,
    ) {
        Ok(it) => {
            let device = makedev(it.stx_dev_major, it.stx_dev_minor);
            Some((FileIdentity(device, it.stx_ino), it.stx_size))
        }
        Err(Errno::NOSYS) => {
            let it = file.metadata().ok()?;
            Some((FileIdentity(it.dev(), it.ino()), it.len()))
        }
        Err(_) => None,
    }
}
