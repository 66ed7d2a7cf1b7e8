//! A side file that names the message being transformed, written without a sync. If an engine
//! finds a name there when it starts, the one before it ended on that message.
//!
//! That alone does not make the message the cause: anyone may have killed the engine. So a thread
//! that aborts in a transform notes that in the file, and only such an end counts as a crash.

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::fs;
use std::path::PathBuf;
use std::sync::{Once, OnceLock};

use nix::errno::Errno;
use nix::libc;
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use parking_lot::Mutex;

use crate::Store;
use crate::side_file::SideFile;
use pathways_model::MessageId;

/// The places in the file of the latest message's id, and of that of one that crashed the engine.
/// They can differ where several threads share a mark.
const MESSAGE: usize = 0;
const CRASHED: usize = 1;

/// The `si_code` of a signal that `kill` sent, as a service's watchdog does.
const SENT_BY_KILL: c_int = 0;

thread_local! {
    /// The message that this thread is transforming, with its mark.
    static CURRENT: Cell<Option<(*const SideFile, MessageId)>> = const { Cell::new(None) };
}

/// Its errors are ignored: without it, all that is lost is the count of crashes.
pub struct TransformMark {
    path: PathBuf,
    file: OnceLock<SideFile>,
    creating: Mutex<()>,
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
            file: OnceLock::new(),
            creating: Mutex::default(),
        }
    }
}

impl TransformMark {
    /// What the engine before this one left, which is then forgotten.
    pub fn take_left_behind(&self) -> Option<(MessageId, Interruption)> {
        let numbers = SideFile::read(&self.path);
        let id = *numbers.get(MESSAGE).filter(|id| **id != 0)?;
        let _ = fs::remove_file(&self.path);
        Some(match numbers.get(CRASHED) {
            None | Some(0) => (MessageId(id), Interruption::Outside),
            Some(crashed) => (MessageId(*crashed), Interruption::Crash),
        })
    }

    /// Does the work under this message's name, which stays until the next one or `clear`.
    pub fn during<T>(&self, message: MessageId, work: impl FnOnce() -> T) -> T {
        let Some(file) = self.file() else {
            return work();
        };
        watch_for_aborts();
        file.set(MESSAGE, message.0);
        Errno::clear();
        CURRENT.set(Some((file, message)));
        let _forget = ForgetCurrent;
        work()
    }

    pub fn clear(&self) {
        if let Some(file) = self.file.get() {
            file.set(MESSAGE, 0);
        }
    }

    fn file(&self) -> Option<&SideFile> {
        if let Some(file) = self.file.get() {
            return Some(file);
        }
        // A second thread would replace the file that the first has mapped.
        let _creating = self.creating.lock();
        if let Some(file) = self.file.get() {
            return Some(file);
        }
        let file = SideFile::create(&self.path, CRASHED + 1).ok()?;
        Some(self.file.get_or_init(|| file))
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
    // SAFETY: the kernel passes a valid `info`, and the file is mapped while `CURRENT` names it.
    unsafe {
        if let Some((file, message)) = CURRENT.get()
            && (*info).si_code != SENT_BY_KILL
            && !lacks_memory
        {
            (*file).set(CRASHED, message.0);
        }
        libc::raise(signal);
    }
}
