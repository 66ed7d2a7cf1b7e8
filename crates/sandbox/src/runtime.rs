//! The one wasmtime engine of the process, the stacks that calls run on, and the clock that ends
//! calls which run too long.
//!
//! All start on first use, so a project without transforms pays for none.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use corosensei::stack::DefaultStack;
use parking_lot::Mutex;
use wasmtime::{Config, Enabled, Engine, PoolingAllocationConfig, WasmBacktraceDetails};

use pathways_model::Fault;

/// How late a call may notice that its time is up.
const TICK: Duration = Duration::from_millis(10);
/// More than the threads that can run transforms at once.
const SLOTS: u32 = 1024;
/// So many slots keep their pages for the next call. After that, a script takes another's slot.
const WARM_SLOTS: u32 = 32;
/// A call takes three times as much of it as of the interpreter's own stack, which should run out
/// first, since only its error has a place in the script. Pages that are not reached take no memory.
const STACK_SIZE: usize = 32 << 20;
/// Host functions need the rest of the stack.
const NATIVE_STACK: usize = STACK_SIZE - (2 << 20);

static ENGINE: LazyLock<Engine> = LazyLock::new(|| {
    // The pool reserves terabytes of address space, which `ulimit -v` or a small CPU may deny.
    Engine::new(config().allocation_strategy(pool()))
        .or_else(|_| Engine::new(&config()))
        .expect("wasmtime supports this machine")
});

static RUNNING: AtomicUsize = AtomicUsize::new(0);

static TICKER: Mutex<Option<JoinHandle<()>>> = Mutex::new(None);

thread_local! {
    static HAS_LARGE_STACK: Cell<bool> = const { Cell::new(false) };
}

pub fn engine() -> &'static Engine {
    &ENGINE
}

pub fn config() -> Config {
    let mut config = Config::new();
    config
        .epoch_interruption(true)
        .max_wasm_stack(NATIVE_STACK)
        .async_stack_size(STACK_SIZE)
        .relaxed_simd_deterministic(true)
        .wasm_multi_memory(false)
        .wasm_backtrace_max_frames(None)
        .wasm_backtrace_details(WasmBacktraceDetails::Disable)
        .generate_address_map(false);
    config
}

fn pool() -> PoolingAllocationConfig {
    let mut pool = PoolingAllocationConfig::new();
    pool.total_memories(SLOTS)
        .total_tables(SLOTS)
        .total_core_instances(2 * SLOTS)
        .max_unused_warm_slots(WARM_SLOTS)
        .table_elements(1 << 17)
        .max_core_instance_size(16 << 20)
        .linear_memory_keep_resident(1 << 20)
        .table_keep_resident(1 << 16)
        .pagemap_scan(Enabled::Auto);
    pool
}

/// The machine refused the sandbox something. `cause` is the system's or wasmtime's own text.
pub fn host_lacks(what: &str, cause: impl Display) -> Fault {
    Fault::host_trouble(format!(
        "the machine cannot give a transform {what} ({cause:#}); check its free memory, and the \
         limits of the process on memory, threads and open files"
    ))
}

/// Does `work` on this thread, but on a stack that is large enough for a transform.
///
/// Every call of a transform comes through here. Around a loop of calls, it maps one stack for all.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> Result<T, Fault> {
    if HAS_LARGE_STACK.get() {
        return Ok(work());
    }
    start_ticker()?;
    // Wasmtime panics if it cannot map this thread's stack for signals.
    panic::catch_unwind(Engine::tls_eager_initialize)
        .map_err(|_| host_lacks("memory", "no room for a signal stack"))?;
    let stack = DefaultStack::new(STACK_SIZE).map_err(|error| host_lacks("memory", error))?;
    HAS_LARGE_STACK.set(true);
    let result = corosensei::on_stack(stack, || panic::catch_unwind(AssertUnwindSafe(work)));
    HAS_LARGE_STACK.set(false);
    Ok(result.unwrap_or_else(|payload| panic::resume_unwind(payload)))
}

fn start_ticker() -> Result<(), Fault> {
    let mut ticker = TICKER.lock();
    if ticker.is_none() {
        let builder = thread::Builder::new().name("sandbox-clock".to_owned());
        let started = builder.spawn(tick);
        *ticker = Some(started.map_err(|error| host_lacks("a thread", error))?);
    }
    Ok(())
}

fn tick() {
    loop {
        while RUNNING.load(Ordering::SeqCst) == 0 {
            thread::park();
        }
        thread::sleep(TICK);
        ENGINE.increment_epoch();
    }
}

/// Keeps the clock ticking for as long as it is held.
pub struct Ticking(());

impl Ticking {
    pub fn start() -> Self {
        if RUNNING.fetch_add(1, Ordering::SeqCst) == 0
            && let Some(ticker) = &*TICKER.lock()
        {
            ticker.thread().unpark();
        }
        Self(())
    }
}

impl Drop for Ticking {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, Ordering::SeqCst);
    }
}
