//! Bounds the bytes that all sources together hold of messages that are not stored yet.
//!
//! A source reserves memory as it reads, and stops reading while there is none, which slows its
//! sender. Half-read messages could fill the budget and wait for each other for ever, so one
//! reservation at a time may go past it.

use std::collections::BTreeMap;
use std::future::pending;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::runtime::{Handle, RuntimeFlavor};
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

/// A message of this size waits for no memory, and is handled on the thread that read it.
const SMALL: usize = 256 << 10;
const BUDGET: usize = 64 << 20;

/// The others wait for the sender that is past the budget, so it must keep up 100 kB a second.
const TIME_PER_BYTE: Duration = Duration::from_micros(10);
const MAX_LAG: Duration = Duration::from_secs(3);
/// Any other sender only takes up room, and may be silent for longer.
const MAX_SILENCE: Duration = Duration::from_secs(30);

static USAGE: LazyLock<watch::Sender<Usage>> = LazyLock::new(watch::Sender::default);
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// Runs work on so many bytes without holding up the other connections of an async thread.
pub fn off_the_workers<T>(bytes: usize, work: impl FnOnce() -> T) -> T {
    let has_workers = |runtime: Handle| runtime.runtime_flavor() == RuntimeFlavor::MultiThread;
    if bytes > SMALL && Handle::try_current().is_ok_and(has_workers) {
        return tokio::task::block_in_place(work);
    }
    work()
}

#[derive(Default)]
struct Usage {
    /// The bytes of every reservation but the one past the budget.
    reserved: usize,
    past_budget: Option<u64>,
    /// The size that each waiting reservation asks for, oldest first.
    waiting: BTreeMap<u64, usize>,
}

impl Usage {
    /// Room goes to the smallest, so that a medium message passes a crowd of large ones. The
    /// place past the budget goes to the oldest, so that each gets its turn.
    fn grant(&mut self, id: u64, held: usize, wanted: usize) -> bool {
        if self.past_budget == Some(id) {
            return true;
        }
        let reserved = (self.reserved - held).saturating_add(wanted);
        if reserved <= BUDGET && self.waiting.values().all(|&other| other >= wanted) {
            self.reserved = reserved;
            return true;
        }
        if self.past_budget.is_none() && self.waiting.keys().all(|&other| other >= id) {
            self.reserved -= held;
            self.past_budget = Some(id);
            return true;
        }
        false
    }
}

/// Memory for what one connection or poll is reading. Dropping it gives the memory back.
/// A task that held two could wait for itself.
pub struct Reservation {
    id: u64,
    bytes: usize,
    grown_at: Instant,
    /// The time up to which its sender has kept the pace.
    on_pace_until: Instant,
}

impl Default for Reservation {
    fn default() -> Self {
        let now = Instant::now();
        Self {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            bytes: 0,
            grown_at: now,
            on_pace_until: now,
        }
    }
}

impl Reservation {
    /// Waits until it covers so many bytes in all. Nothing is lost if the wait is given up.
    pub async fn grow_to(&mut self, bytes: usize) {
        if bytes <= SMALL.max(self.bytes) {
            return;
        }
        let earned = TIME_PER_BYTE.mul_f64((bytes - self.bytes) as f64);
        let mut was_held_up = self.bytes == 0;
        let mut changes = USAGE.subscribe();
        // It leaves the line however its wait ends.
        let place = scopeguard::guard(self.id, |id| {
            USAGE.send_if_modified(|usage| usage.waiting.remove(&id).is_some());
        });
        while !self.try_grow_to(bytes) {
            was_held_up = true;
            changes.changed().await.expect("the sender is static");
        }
        drop(place);
        self.grown_at = Instant::now();
        self.on_pace_until = match was_held_up {
            true => self.grown_at,
            false => self.grown_at.min(self.on_pace_until + earned),
        };
        // A fast sender always has more to read, and would keep the thread from the others.
        tokio::task::yield_now().await;
    }

    fn try_grow_to(&mut self, bytes: usize) -> bool {
        let mut is_granted = false;
        USAGE.send_if_modified(|usage| {
            let was_past_budget = usage.past_budget;
            is_granted = usage.grant(self.id, self.bytes, bytes);
            match is_granted {
                true => usage.past_budget != was_past_budget,
                false => usage.waiting.insert(self.id, bytes).is_none(),
            }
        });
        if is_granted {
            self.bytes = bytes;
        }
        is_granted
    }

    /// Ends when its sender has stalled while others wait for memory. The source then gives the
    /// message up, which it has not acknowledged.
    pub async fn stalled(&self) {
        if self.bytes == 0 {
            return pending().await;
        }
        let is_waited_for = |usage: &Usage| usage.past_budget == Some(self.id);
        tokio::select! {
            () = others_wait(self.on_pace_until + MAX_LAG, is_waited_for) => {}
            () = others_wait(self.grown_at + MAX_SILENCE, |_| true) => {}
        }
    }
}

async fn others_wait(from: Instant, condition: impl Fn(&Usage) -> bool) {
    sleep_until(from).await;
    let mut changes = USAGE.subscribe();
    let waiting = changes.wait_for(|usage| !usage.waiting.is_empty() && condition(usage));
    drop(waiting.await);
}

impl Drop for Reservation {
    fn drop(&mut self) {
        if self.bytes > 0 {
            USAGE.send_modify(|usage| match usage.past_budget == Some(self.id) {
                true => usage.past_budget = None,
                false => usage.reserved -= self.bytes,
            });
        }
    }
}
