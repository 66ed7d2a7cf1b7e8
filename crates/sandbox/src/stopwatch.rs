//! The processor time that one call has used. Time in which its thread did not run is not counted.

use std::time::Duration;

use nix::libc;

/// A running call is checked every few milliseconds. A much longer step is a virtual machine that
/// was paused, which its kernel may charge to whichever thread was running.
const MAX_STEP: Duration = Duration::from_millis(250);

/// It must be read on the thread that started it. Each reading is a system call.
#[derive(Default)]
pub struct Stopwatch {
    used: Duration,
    /// `None` while it is stopped.
    last_reading: Option<Duration>,
}

impl Stopwatch {
    /// Does nothing if it runs already.
    pub fn start(&mut self) {
        self.last_reading.get_or_insert_with(thread_time);
    }

    pub fn stop(&mut self) {
        self.used();
        self.last_reading = None;
    }

    pub fn used(&mut self) -> Duration {
        if let Some(last_reading) = &mut self.last_reading {
            let reading = thread_time();
            self.used += reading.saturating_sub(*last_reading).min(MAX_STEP);
            *last_reading = reading;
        }
        self.used
    }
}

fn thread_time() -> Duration {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: it only writes to `time`. It cannot fail, since every thread has this clock.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &raw mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}
