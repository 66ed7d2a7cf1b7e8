//! Disk space that is set aside, so that a full disk can be mended from within.
//!
//! Removing messages takes room before it gives any: the log must be folded into the database, and
//! each erased page is written once more. Neither takes more than the size of the store's files,
//! so the reserve grows with those, up to what the largest batch needs.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

use anyhow::Result;
use parking_lot::Mutex;

use crate::sqlite::{self, beside, length_of};
use crate::{Store, suspension};

const SMALLEST: u64 = 2 << 20;
const LARGEST: u64 = 128 << 20;
const STEP: u64 = 1 << 20;
/// What is left free for small writes, such as a command's audit entry.
const SPARE: u64 = 512 << 10;

#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "the database's disk is full; make room, or shorten storage.retention and run \
     `pathways retention --apply`"
)]
pub struct DiskFull;

/// Every command opens the database first, so none of them can make this room.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("{}; {}", Self::PROBLEM, Self::HINT)]
pub struct NoRoomToOpen;

impl NoRoomToOpen {
    pub const PROBLEM: &str = "the disk is full, and it takes free room to open the database, or \
                               to upgrade one from an older version";
    pub const HINT: &str = "nothing was changed, so move other files off that disk or enlarge it, \
                            and try again";
}

/// The room that this user has left on the disk of a file.
pub fn free_disk_space(file: &Path) -> Result<u64> {
    let disk = nix::sys::statvfs::statvfs(file)?;
    Ok(disk.blocks_available() * disk.fragment_size())
}

/// The size that the reserve should have once `more` bytes are stored.
fn wanted(database: &Path, more: u64) -> u64 {
    let files = length_of(database) + length_of(&beside(database, "-wal"));
    (SMALLEST + files + more)
        .next_multiple_of(STEP)
        .min(LARGEST)
}

/// The reserve's file, locked, so that no engine takes back what a command is using.
struct Reserve<'a> {
    file: File,
    database: &'a Path,
}

impl<'a> Reserve<'a> {
    /// Only the engine makes the file, so that it belongs to the engine's user.
    fn open(database: &'a Path, create: bool) -> io::Result<Self> {
        let mut options = OpenOptions::new();
        options.write(true).create(create).mode(0o600);
        let file = options.open(beside(database, "-reserve"))?;
        Ok(Self { file, database })
    }

    /// Grows it towards `size`, as far as the disk allows, and says whether it got there.
    fn grow_to(&self, size: u64) -> Result<bool> {
        let held = self.file.metadata()?.len();
        let room = free_disk_space(self.database)?.saturating_sub(SPARE);
        let more = size.saturating_sub(held).min(room);
        if more > 0 {
            match nix::fcntl::posix_fallocate(&self.file, held.try_into()?, more.try_into()?) {
                Err(nix::Error::ENOSPC | nix::Error::EDQUOT) => return Ok(false),
                grown => grown?,
            }
        }
        Ok(held + more >= size)
    }
}

/// Says whether the reserve is whole, with room beside it for `more` bytes.
fn make_whole(database: &Path, more: u64) -> Result<bool> {
    // Or one of the engine's writers would take the other's lock on the file for a command's.
    static GROWING: Mutex<()> = Mutex::new(());
    let _alone = GROWING.lock();
    let reserve = Reserve::open(database, true)?;
    match reserve.file.try_lock() {
        Err(TryLockError::WouldBlock) => return Ok(false),
        locked => locked?,
    }
    // In two steps, so that a large message that does not fit leaves the room to smaller ones.
    if !reserve.grow_to(wanted(database, 0))? {
        return Ok(false);
    }
    let size = wanted(database, more);
    let needed = more + size.saturating_sub(reserve.file.metadata()?.len());
    Ok(needed <= free_disk_space(database)? && reserve.grow_to(size)?)
}

/// On a full disk, frees enough for a small write. Half of the reserve stays for removals.
///
/// If this fails, so does the write, which names the cause.
pub(crate) fn free_a_little_of_reserve(database: &Path) {
    let spare = || -> Result<()> {
        if free_disk_space(database)? >= SPARE / 2 {
            return Ok(());
        }
        let Reserve { file, .. } = Reserve::open(database, false)?;
        file.try_lock()?;
        let left = file.metadata()?.len().saturating_sub(SPARE);
        if left >= wanted(database, 0) / 2 {
            file.set_len(left)?;
        }
        Ok(())
    };
    let _ = spare();
}

impl Store {
    /// Sets enough aside before `more` bytes are stored, or fails with [`DiskFull`].
    pub(crate) fn keep_reserve(&self, more: u64) -> Result<()> {
        let database = self.path();
        if self.is_shared() || length_of(&self.beside("-reserve")) >= wanted(database, more) {
            return Ok(());
        }
        // The log holds many versions of the same pages. It is emptied well before the disk is
        // full, since a reader may prevent that at any one moment. If it fails, so does the rest.
        let log = length_of(&self.beside("-wal"));
        if log > STEP && free_disk_space(database)? < 2 * (log + more) {
            let _ = self.with_reserve(|| self.empty_log());
        }
        match make_whole(database, more) {
            Ok(true) => Ok(()),
            Err(error) if !is_lack_of_room(&error) => {
                let place = database.display();
                Err(error.context(format!("cannot set disk space aside for {place}")))
            }
            Ok(false) | Err(_) => Err(DiskFull.into()),
        }
    }

    /// Runs work that frees space. If the disk is full, it runs again with the reserve.
    pub fn with_reserve<T>(&self, mut work: impl FnMut() -> Result<T>) -> Result<T> {
        let _in_use = suspension::keep_running();
        let error = match work() {
            Err(error) if !self.is_shared() && sqlite::may_lack_room(&error) => error,
            result => return result,
        };
        let Ok(reserve) = Reserve::open(self.path(), false) else {
            return Err(error);
        };
        reserve.file.lock()?;
        reserve.file.set_len(0)?;
        let result = self.empty_log().and_then(|_| work());
        // The result stands whatever becomes of these. The engine tries them again, and reports.
        let _ = self.empty_log();
        let _ = reserve.grow_to(wanted(self.path(), 0));
        result
    }
}

fn is_lack_of_room(error: &anyhow::Error) -> bool {
    let kind = error.downcast_ref().map(io::Error::kind);
    matches!(
        kind,
        Some(ErrorKind::StorageFull | ErrorKind::QuotaExceeded)
    )
}
