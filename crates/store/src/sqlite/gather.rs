//! Writes a commit to the log in a few pieces.
//!
//! SQLite makes two system calls for each page, and a commit has dozens of pages. This file system
//! for SQLite is its usual one, except that the log's writes wait for the sync that ends the commit.
//! SQLite shows a commit to nobody before that sync, so nobody can tell.

use std::cell::RefCell;
use std::ffi::{CStr, c_int, c_void};
use std::mem::take;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};
use std::{ptr, slice};

use anyhow::Result;
use rusqlite::ffi::{
    self, SQLITE_OK, sqlite3_file as File, sqlite3_io_methods as Methods, sqlite3_vfs as Vfs,
};

use super::log_file;

/// SQLite's own `write` takes less than 128 KiB.
const MAX_BYTES: usize = 120 << 10;

/// Writes that wait, each with its place in the log.
#[derive(Default)]
struct Pending {
    log: Option<*mut File>,
    writes: Vec<(i64, Range<usize>)>,
    bytes: Vec<u8>,
    /// The part of the log that was written since the last sync.
    unsynced: Option<Range<i64>>,
}

thread_local! {
    /// Present during a commit, in which this thread uses one connection and so one log.
    static PENDING: RefCell<Option<Pending>> = const { RefCell::new(None) };
}

/// How SQLite works on a log, and how we do.
static METHODS: OnceLock<(&Methods, Methods)> = OnceLock::new();

/// The name of the file system. Asking for it sets SQLite up.
pub static NAME: LazyLock<&CStr> = LazyLock::new(|| {
    let name = c"pathways";
    // SAFETY: no connection is opened before this has run. The copy is never freed, and its other
    // functions find in it all that they would in the original.
    unsafe {
        // Counting its memory takes a lock at each allocation.
        ffi::sqlite3_config(ffi::SQLITE_CONFIG_MEMSTATUS, 0);
        let own = Vfs {
            zName: name.as_ptr(),
            xOpen: Some(open),
            ..*ffi::sqlite3_vfs_find(ptr::null())
        };
        ffi::sqlite3_vfs_register(Box::leak(Box::new(own)), 0);
    }
    name
});

/// Runs a commit. It succeeds only with all of its writes in the log and synced.
pub fn during(commit: impl FnOnce() -> Result<()>) -> Result<()> {
    /// A commit that failed is no part of the database, so what it left unwritten is dropped.
    struct Gathering;
    impl Drop for Gathering {
        fn drop(&mut self) {
            PENDING.set(None);
        }
    }
    PENDING.set(Some(Pending::default()));
    let _gathering = Gathering;
    commit()?;
    // Writes are left only if SQLite was set to commit without a sync.
    let Some(log) = PENDING.with_borrow(|pending| pending.as_ref()?.log) else {
        return Ok(());
    };
    // SAFETY: the connection that wrote to the log is still open, and this thread has it.
    match unsafe { sync(log, ffi::SQLITE_SYNC_NORMAL) } {
        SQLITE_OK => Ok(()),
        code => Err(rusqlite::Error::SqliteFailure(ffi::Error::new(code), None).into()),
    }
}

unsafe extern "C" fn open(
    vfs: *mut Vfs,
    name: ffi::sqlite3_filename,
    file: *mut File,
    flags: c_int,
    out_flags: *mut c_int,
) -> c_int {
    // SAFETY: the arguments are SQLite's, and a file that it has opened has all of these methods.
    unsafe {
        let open = (*ffi::sqlite3_vfs_find(ptr::null())).xOpen;
        let code = open.unwrap_unchecked()(vfs, name, file, flags, out_flags);
        if code != SQLITE_OK || flags & ffi::SQLITE_OPEN_WAL == 0 {
            return code;
        }
        let given = &*(*file).pMethods;
        let (usual, own) = METHODS.get_or_init(|| {
            let own = Methods {
                xRead: Some(read),
                xWrite: Some(write),
                xSync: Some(sync),
                ..*given
            };
            (given, own)
        });
        // Without this property, SQLite pads a commit after its sync.
        let traits = given.xDeviceCharacteristics.unwrap_unchecked()(file);
        if ptr::eq(given, *usual)
            && traits & ffi::SQLITE_IOCAP_POWERSAFE_OVERWRITE != 0
            && log_file::has_known_layout(file, CStr::from_ptr(name))
        {
            (*file).pMethods = own;
        }
        code
    }
}

fn usual() -> &'static Methods {
    METHODS.wait().0
}

unsafe extern "C" fn write(file: *mut File, from: *const c_void, count: c_int, at: i64) -> c_int {
    // SAFETY: `from` points to `count` bytes, and `file` is open.
    PENDING.with_borrow_mut(|pending| unsafe {
        let Some(pending) = pending else {
            return usual().xWrite.unwrap_unchecked()(file, from, count, at);
        };
        let bytes = slice::from_raw_parts(from.cast(), count as usize);
        if pending.bytes.len() + bytes.len() > MAX_BYTES
            && let Err(code) = pending.flush(file)
        {
            return code;
        }
        pending.log = Some(file);
        let end = at + i64::from(count);
        let unsynced = pending.unsynced.get_or_insert(at..end);
        *unsynced = unsynced.start.min(at)..unsynced.end.max(end);
        let start = pending.bytes.len();
        pending.bytes.reserve_exact(MAX_BYTES - start);
        pending.bytes.extend_from_slice(bytes);
        pending.writes.push((at, start..pending.bytes.len()));
        SQLITE_OK
    })
}

unsafe extern "C" fn read(file: *mut File, to: *mut c_void, count: c_int, at: i64) -> c_int {
    // SAFETY: the arguments are passed on as they came.
    unsafe {
        after_flush(file, || {
            usual().xRead.unwrap_unchecked()(file, to, count, at)
        })
    }
}

unsafe extern "C" fn sync(file: *mut File, flags: c_int) -> c_int {
    let written = PENDING.with_borrow_mut(|pending| pending.as_mut()?.unsynced.take());
    // SAFETY: `file` is an open log of a known layout, and only a commit has written anything.
    unsafe {
        after_flush(file, || match written {
            Some(written) if written.start > 0 => {
                log_file::extend(file, usual(), &written);
                log_file::sync_data(file)
            }
            // The log may be a new file, and then SQLite also syncs its folder.
            _ => usual().xSync.unwrap_unchecked()(file, flags),
        })
    }
}

unsafe fn after_flush(file: *mut File, next: impl FnOnce() -> c_int) -> c_int {
    // SAFETY: `file` is open.
    let flush = |pending: &mut Pending| unsafe { pending.flush(file) };
    match PENDING.with_borrow_mut(|pending| pending.as_mut().map(flush)) {
        Some(Err(code)) => code,
        _ => next(),
    }
}

impl Pending {
    unsafe fn flush(&mut self, file: *mut File) -> Result<(), c_int> {
        self.log = None;
        let (mut writes, bytes) = (take(&mut self.writes), take(&mut self.bytes));
        // The last write is the header that marks the commit. It stays last and apart, so that a
        // process that is killed meanwhile leaves no commit with pages missing.
        let last = Vec::from_iter(writes.pop());
        writes.sort_by_key(|(at, _)| *at);
        let runs = writes.chunk_by(|(at, range), (next, _)| at + range.len() as i64 == *next);
        for run in runs.chain(last.chunks(1)) {
            let joined =
                Vec::from_iter(run.iter().map(|(_, range)| &bytes[range.clone()])).concat();
            let (from, count) = (joined.as_ptr().cast(), joined.len() as c_int);
            // SAFETY: `file` is open.
            match unsafe { usual().xWrite.unwrap_unchecked()(file, from, count, run[0].0) } {
                SQLITE_OK => {}
                code => return Err(code),
            }
        }
        Ok(())
    }
}
