//! Ctrl-C during long work: the first stops it after the current batch, and the second at once.

use std::sync::Arc;
use std::{process, thread};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::cli::{Exit, output};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    Asking,
    Working,
    Stopping,
}

pub struct Interrupt(Arc<Mutex<Phase>>);

impl Interrupt {
    /// From now on, SIGINT and SIGTERM end the command with exit code 1.
    pub fn watch() -> Result<Self> {
        let mut signals = Signals::new([SIGINT, SIGTERM]).context("cannot watch for Ctrl-C")?;
        let shared = Arc::new(Mutex::new(Phase::Asking));
        let phase = shared.clone();
        thread::spawn(move || {
            let mut signals = signals.forever();
            signals.next();
            let mut phase = phase.lock();
            if *phase == Phase::Asking {
                output::note("\nstopped; nothing was changed");
            } else {
                *phase = Phase::Stopping;
                drop(phase);
                output::note("stopping after the batch in hand; Ctrl-C again stops at once");
                signals.next();
            }
            process::exit(Exit::Failed as i32);
        });
        Ok(Self(shared))
    }

    /// After this, the first signal only asks the work to stop.
    pub fn begin_work(&self) {
        *self.0.lock() = Phase::Working;
    }

    pub fn was_requested(&self) -> bool {
        *self.0.lock() == Phase::Stopping
    }
}
