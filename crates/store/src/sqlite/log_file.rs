//! Makes the sync of SQLite's log cheap: the file is given its length ahead of the commits, and
//! only its data is synced.
//!
//! A sync that must also store a file's new length, or its times, takes about twice as long.

use std::ffi::{CStr, c_int, c_void};
use std::ops::Range;
use std::os::fd::BorrowedFd;

use nix::sys::stat::{fstat, stat};
use rusqlite::ffi::{self, SQLITE_OK, sqlite3_file as File, sqlite3_io_methods as Methods};

const HEADER: i64 = 32;
/// A page with its own header. The log always has whole ones, or it would count as cut short.
const FRAME: i64 = 24 + 4096;
/// The log grows by about 1 MiB at a time, once it has that much.
const STEP: i64 = 256 * FRAME;
/// SQLite's own `write` takes less than 128 KiB.
const ZEROS_AT_ONCE: i64 = 31 * FRAME;

/// How an open file of SQLite's Unix layer begins. SQLite has no call that gives the descriptor.
#[repr(C)]
struct UnixFile {
    _methods_vfs_and_inode: [*const c_void; 3],
    descriptor: c_int,
}

/// # Safety
/// `file` must be open, and have come from SQLite's Unix layer.
unsafe fn descriptor<'a>(file: *mut File) -> Option<BorrowedFd<'a>> {
    // SAFETY: such a file is larger than `UnixFile`, and keeps its descriptor until it is closed.
    unsafe {
        let descriptor = (*file.cast::<UnixFile>()).descriptor;
        (descriptor >= 0).then(|| BorrowedFd::borrow_raw(descriptor))
    }
}

/// Whether the descriptor that [`sync_data`] would use is that of the file with this name.
///
/// # Safety
/// As for [`descriptor`].
pub unsafe fn has_known_layout(file: *mut File, name: &CStr) -> bool {
    // SAFETY: the caller vouches for the file.
    let open = unsafe { descriptor(file) }.and_then(|it| fstat(it).ok());
    let both = open.zip(stat(name).ok());
    both.is_some_and(|(open, named)| (open.st_dev, open.st_ino) == (named.st_dev, named.st_ino))
}

/// SQLite calls `fdatasync` only if it was compiled with a flag that `cargo install` cannot set.
///
/// # Safety
/// [`has_known_layout`] must have been true of `file`.
pub unsafe fn sync_data(file: *mut File) -> c_int {
    // SAFETY: the caller vouches for the file.
    match unsafe { descriptor(file) }.map(nix::unistd::fdatasync) {
        Some(Ok(())) => SQLITE_OK,
        _ => ffi::SQLITE_IOERR_FSYNC,
    }
}

/// Adds zeros, which are no frames to SQLite, after a commit that has reached a new step of the
/// log. Without room for them the log grows commit by commit, so errors are ignored.
///
/// # Safety
/// `file` must be an open log with these methods, and its connection must hold the write lock.
pub unsafe fn extend(file: *mut File, methods: &Methods, written: &Range<i64>) {
    let Some(wanted) = length_after(written) else {
        return;
    };
    let (zeros, mut length) = (vec![0_u8; ZEROS_AT_ONCE as usize], 0);
    // SAFETY: the caller vouches for the file, and no write is longer than `zeros`.
    unsafe {
        let mut code = methods.xFileSize.unwrap_unchecked()(file, &mut length);
        while code == SQLITE_OK && length < wanted {
            let count = ZEROS_AT_ONCE.min(wanted - length);
            let write = methods.xWrite.unwrap_unchecked();
            code = write(file, zeros.as_ptr().cast(), count as c_int, length);
            length += count;
        }
    }
}

fn length_after(written: &Range<i64>) -> Option<i64> {
    let step_of = |offset: i64| (offset - HEADER) / STEP;
    let step = step_of(written.end);
    (step > step_of(written.start)).then_some(HEADER + (step + 1) * STEP)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_log_grows_by_whole_frames_when_a_commit_reaches_its_end() {
        let frames = |range: Range<i64>| HEADER + range.start * FRAME..HEADER + range.end * FRAME;
        assert_eq!(length_after(&frames(0..255)), None);
        assert_eq!(length_after(&frames(250..256)), Some(frames(0..512).end));
        assert_eq!(length_after(&frames(256..300)), None);
        assert_eq!(length_after(&frames(300..800)), Some(frames(0..1024).end));
    }
}
