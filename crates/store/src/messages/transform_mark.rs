//! A side file that names the message being transformed, written without a sync. If an engine
//! finds a name there when it starts, the one before it ended on that message.
//!
//! That alone does not make the message the cause: anyone may have killed the engine. So a thread
//! that aborts in a transform notes that in the file, and only such an end counts as a crash.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::fs::{self, File};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::{Arc, Once};

use nix::errno::Errno;
use nix::libc;
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use parking_lot::Mutex;

use crate::{Store, side_file};
use pathways_model::MessageId;

/// The file has the latest message's id, and then that of one that crashed the engine. They can
/// differ where several threads share a mark.
const ID_SIZE: usize = size_of::<i64>();

/// The `si_code` of a signal that `kill` sent, as a service's watchdog does.
const SENT_BY_KILL: c_int = 0;

thread_local! {
    /// The message that this thread is transforming, with its mark.
    static CURRENT: Cell<Option<(RawFd, MessageId)>> = const { Cell::new(None) };
}

/// Its errors are ignored: without it, all that is lost is the count of crashes.
pub struct TransformMark {
    path: PathBuf,
    /// Open from the first message of a batch until `clear`.
    file: Mutex<Option<Arc<File>>>,
}

/// How an engine ended in the middle of a transform.
pub enum Interruption {
    /// The transform's own thread aborted.
    Crash,
    /// It was killed, ran out of memory or lost its power, or another thread crashed.
    Outside,
}

impl Store {
    pub fn transform_mark(&self, worker: &str) -> TransformMark {
        TransformMark {
            path: self.side_file(worker),
            file: Mutex::default(),
        }
    }
}

impl TransformMark {
    /// What the engine before this one left, which is then forgotten.
    pub fn take_left_behind(&self) -> Option<(MessageId, Interruption)> {
        let bytes = fs::read(&self.path).ok()?;
        let _ = fs::remove_file(&self.path);
        let ids = bytes.as_chunks().0.iter().copied().map(i64::from_be_bytes);
        let mut ids = ids.map(|id| (id != 0).then_some(MessageId(id)));
        match (ids.next().flatten(), ids.next().flatten()) {
            (_, Some(crashed)) => Some((crashed, Interruption::Crash)),
            (latest, None) => Some((latest?, Interruption::Outside)),
        }
    }

    /// Does the work under this message's name, which stays until the next one or `clear`.
    pub fn during<T>(&self, message: MessageId, work: impl FnOnce() -> T) -> T {
        let Some(file) = self.open() else {
            return work();
        };
        watch_for_aborts();
        let _ = file.write_all_at(&message.0.to_be_bytes(), 0);
        Errno::clear();
        CURRENT.set(Some((file.as_raw_fd(), message)));
        let _forget = ForgetCurrent;
        work()
    }

    pub fn clear(&self) {
        if let Some(file) = self.file.lock().take() {
            let _ = file.write_all_at(&[0; ID_SIZE], 0);
        }
    }

    fn open(&self) -> Option<Arc<File>> {
        let mut file = self.file.lock();
        if file.is_none() {
            *file = side_file::open(&self.path).ok().map(Arc::new);
        }
        file.clone()
    }
}

/// Keeps `CURRENT` from outliving its file, even after a panic.
struct ForgetCurrent;

impl Drop for ForgetCurrent {
    fn drop(&mut self) {
        CURRENT.set(None);
    }
}

/// Rust ends in an abort when a stack overflows, or a panic cannot unwind.
fn watch_for_aborts() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let flags = SaFlags::SA_RESETHAND | SaFlags::SA_ONSTACK;
        let action = SigAction::new(SigHandler::SigAction(note_crash), flags, SigSet::empty());
        // SAFETY: the handler makes only calls that are safe in one.
        unsafe { sigaction(Signal::SIGABRT, &action) }.expect("SIGABRT can be handled");
    });
}

extern "C" fn note_crash(signal: c_int, info: *mut libc::siginfo_t, _: *mut c_void) {
    // Rust also aborts when the machine refuses it memory, which is not the message's fault.
    let lacks_memory = Errno::last() == Errno::ENOMEM;
    // SAFETY: the kernel passes a valid `info`, and the file is open while `CURRENT` names it.
    unsafe {
        if let Some((file, message)) = CURRENT.get()
            && (*info).si_code != SENT_BY_KILL
            && !lacks_memory
        {
            let id = message.0.to_be_bytes();
            libc::pwrite(file, id.as_ptr().cast(), ID_SIZE, ID_SIZE as libc::off_t);
        }
        libc::raise(signal);
    }
}
