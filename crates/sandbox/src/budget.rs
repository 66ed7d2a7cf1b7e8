//! The time and memory that one call may use, and the faults of a call that was stopped.

use std::time::Duration;

use wasmtime::{OutOfMemory, ResourceLimiter, Store, Trap, UpdateDeadline};

use crate::runtime::{Ticking, engine, host_lacks};
use crate::stopwatch::Stopwatch;
use crate::turns::Turn;
use pathways_model::{Fault, Limits, Stage};

/// A call that has used this much goes on only in its turn. An ordinary one takes a hundredth of it.
const LONG_CALL: Duration = Duration::from_millis(5);

pub struct Budget {
    limits: Limits,
    stopwatch: Stopwatch,
    /// The time that earlier runs of the same call have used.
    pub spent: Duration,
    turn: Option<Turn>,
    /// The size of the guest's own memory, without `stack`.
    guest: usize,
    /// The part of that memory which is the interpreter's stack. It has a limit of its own.
    pub stack: usize,
    /// What the host holds for the guest: its messages and outputs.
    held: usize,
    /// What the host may hold on top of the limit.
    allowance: usize,
    _ticking: Ticking,
}

impl Budget {
    /// The message received, and one output of its size, are bounded by `limits.messageSize`
    /// and do not count. Otherwise the largest messages could not even be passed on.
    pub fn start(limits: Limits, message_size: usize) -> Self {
        Self {
            limits,
            stopwatch: Stopwatch::default(),
            spent: Duration::ZERO,
            turn: None,
            guest: 0,
            stack: 0,
            held: 0,
            allowance: message_size,
            _ticking: Ticking::start(),
        }
    }

    pub fn guest_size(&self) -> usize {
        self.guest
    }

    /// Counts memory that the host keeps until the call ends.
    pub fn hold(&mut self, bytes: usize) -> Result<(), Fault> {
        self.held = self.held.saturating_add(bytes);
        self.afford(0)
    }

    pub fn release(&mut self, bytes: usize) {
        self.held = self.held.saturating_sub(bytes);
    }

    /// Checks that there is room for memory that the host needs only for a moment.
    pub fn afford(&self, bytes: usize) -> Result<(), Fault> {
        let host = self.held.saturating_add(bytes);
        let used = host
            .saturating_sub(self.allowance)
            .saturating_add(self.guest);
        if used > self.limits.memory.0 {
            return Err(self.memory_limit());
        }
        Ok(())
    }

    /// The most that `afford` would allow.
    pub fn room(&self) -> usize {
        let free = self.limits.memory.0.saturating_sub(self.guest);
        free.saturating_add(self.allowance)
            .saturating_sub(self.held)
    }

    /// Runs work that is not the script's own doing, without counting its time.
    pub fn untimed<T>(&mut self, work: impl FnOnce(&Self) -> T) -> T {
        self.stopwatch.stop();
        // The work may wait for something, and other calls must not wait with it.
        let had_turn = self.turn.take().is_some();
        let result = work(self);
        if had_turn {
            self.turn = Some(Turn::wait(None, self.stopwatch.used()));
        }
        self.stopwatch.start();
        result
    }

    /// The processor time of this run.
    pub fn time_used(&mut self) -> Duration {
        self.stopwatch.used()
    }

    /// Ends a call whose time is up, and has a long one wait for its turn.
    fn on_tick(&mut self) -> Result<(), Fault> {
        self.check_time()?;
        let used = self.stopwatch.used();
        if used >= LONG_CALL {
            self.turn = Some(Turn::wait(self.turn.take(), used));
        }
        Ok(())
    }

    pub fn check_time(&mut self) -> Result<(), Fault> {
        if self.spent + self.stopwatch.used() < self.limits.time.0 {
            return Ok(());
        }
        Err(Fault::new(Stage::Transform, "time-limit").with_hint(format!(
            "the transform ran for more than {}; look for an endless loop, or raise limits.time",
            self.limits.time
        )))
    }

    pub fn memory_limit(&self) -> Fault {
        Fault::new(Stage::Transform, "memory-limit").with_hint(format!(
            "the transform needed more than {}; look for data that keeps growing, or raise \
             limits.memory",
            self.limits.memory
        ))
    }
}

/// Growth past the limit ends the call. If it only failed, a script could catch that and go on.
impl ResourceLimiter for Budget {
    fn memory_growing(
        &mut self,
        _current: usize,
        desired: usize,
        maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Err(self.memory_limit().into());
        }
        self.guest = desired.saturating_sub(self.stack);
        self.afford(0)?;
        Ok(true)
    }

    /// Growth within the limit fails only if the machine refuses it. Wasmtime also reports here,
    /// without asking first and in words alone, a size that WebAssembly cannot address.
    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        if error.to_string().contains("memory type's limits") {
            return Err(self.memory_limit().into());
        }
        Err(host_lacks("memory", error).into())
    }

    fn table_growing(
        &mut self,
        current: usize,
        desired: usize,
        _maximum: Option<usize>,
    ) -> wasmtime::Result<bool> {
        self.hold((desired - current).saturating_mul(size_of::<usize>()))?;
        Ok(true)
    }
}

/// A store for one call, held to the budget in its state.
pub fn limited_store<T: AsMut<Budget> + 'static>(mut state: T) -> Store<T> {
    state.as_mut().stopwatch.start();
    let mut store = Store::new(engine(), state);
    store.limiter(|state| state.as_mut());
    store.set_epoch_deadline(1);
    store.epoch_deadline_callback(|mut store| {
        store.data_mut().as_mut().on_tick()?;
        Ok(UpdateDeadline::Continue(1))
    });
    store
}

pub fn stack_limit() -> Fault {
    Fault::new(Stage::Transform, "stack-limit")
        .with_hint("calls or data are nested too deeply; look for a recursion that never ends")
}

/// A module did something that no working program does.
pub fn crashed(hint: impl Into<String>) -> Fault {
    Fault::new(Stage::Transform, "crashed").with_hint(hint)
}

/// Marks an error in making an instance as the machine's, unless the module's own code caused it.
pub fn instance_error(error: wasmtime::Error) -> wasmtime::Error {
    if error.is::<Fault>() || error.is::<Trap>() {
        return error;
    }
    host_lacks("a place to run in", error).into()
}

/// Why a call did not return.
pub fn fault_of(error: wasmtime::Error) -> Fault {
    if let Some(fault) = error.downcast_ref::<Fault>() {
        return fault.clone();
    }
    if error.is::<OutOfMemory>() {
        return host_lacks("memory", error);
    }
    match error.downcast_ref::<Trap>() {
        Some(Trap::StackOverflow) => stack_limit(),
        Some(trap) => crashed(trap.to_string()),
        None => crashed(format!("{error:#}")),
    }
}
