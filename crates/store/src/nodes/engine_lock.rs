//! Only one engine runs on a SQLite file, or under one node's name in one project folder.
//! The lock ends with its process, however that ends.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{ErrorKind, Write};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::{Store, sqlite, suspension};

/// A command that looks for an engine holds the lock for a moment.
const TRIES: u32 = 10;
const PAUSE: Duration = Duration::from_millis(30);

pub struct EngineLock(#[expect(dead_code, reason = "held for its lock")] File);

impl Store {
    /// As [`lock_for_engine`](Self::lock_for_engine), and on PostgreSQL makes this process the node.
    pub fn lock_for_node(&self, name: &str) -> Result<EngineLock> {
        if self.is_shared() {
            self.0.node.get_or_init(|| name.to_owned());
            sqlite::ensure_folder_of(&self.0.path)?;
        }
        let lock = self.lock_for_engine()?;
        self.refuse_if_moved()?;
        Ok(lock)
    }

    pub fn lock_for_engine(&self) -> Result<EngineLock> {
        let path = self.beside("-lock");
        let cannot_lock = || format!("cannot lock {}", path.display());
        let file = OpenOptions::new().create(true).append(true).open(&path);
        let file = file.with_context(cannot_lock)?;
        for _ in 0..TRIES {
            match file.try_lock() {
                Ok(()) => return self.locked(file),
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(error)) => return Err(error).with_context(cannot_lock),
            }
        }
        if let Some(node) = self.0.node.get() {
            bail!("another engine is already running here as {node}; name this one with --node");
        }
        bail!(
            "another engine is already running on {}, or `doctor --compact` or `migrate` is; stop \
             it first",
            self.0.path.display()
        )
    }

    fn locked(&self, mut file: File) -> Result<EngineLock> {
        suspension::stop_watching();
        // The file says where the store was used, so that one that was moved away is known as
        // such. A full disk may refuse this, and the store then counts as still in its place.
        let place = self.0.path.as_os_str().as_bytes();
        let _ = file.set_len(0).and_then(|()| file.write_all(place));
        self.take_over_journal()?;
        Ok(EngineLock(file))
    }

    /// A lock that cannot be examined counts as held, since callers would go on to change things.
    pub(crate) fn is_locked_by_an_engine(&self) -> bool {
        match File::open(self.beside("-lock")) {
            Ok(file) => file.try_lock_shared().is_err(),
            Err(error) => error.kind() != ErrorKind::NotFound,
        }
    }
}
