//! Content that one stage has just committed and the next is about to read, kept in memory.
//!
//! The database is the record. Whatever is not here, for lack of room or after a restart, is read
//! from there.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const MAX_BYTES: usize = 1 << 20;
/// About what a value takes beside its content.
const OVERHEAD: usize = 512;
/// What waits longer is behind a backlog, or is another node's, and may be erased meanwhile.
const MAX_AGE: Duration = Duration::from_millis(300);

pub struct HandOver<T>(Mutex<Held<T>>);

struct Held<T> {
    /// By id, each with its size and when it came.
    values: BTreeMap<i64, (T, usize, Instant)>,
    bytes: usize,
}

/// What a transaction hands over if it commits.
pub struct Offered<T> {
    values: Vec<(i64, T, usize)>,
    bytes: usize,
}

impl<T> Default for HandOver<T> {
    fn default() -> Self {
        let values = BTreeMap::new();
        Self(Mutex::new(Held { values, bytes: 0 }))
    }
}

impl<T> Default for Offered<T> {
    fn default() -> Self {
        let values = Vec::new();
        Self { values, bytes: 0 }
    }
}

impl<T> HandOver<T> {
    /// `value` is called only if there is room for it, with content of so many bytes.
    pub fn offer(
        &self,
        offered: &mut Offered<T>,
        id: i64,
        bytes: usize,
        value: impl FnOnce() -> T,
    ) {
        let bytes = bytes + OVERHEAD;
        if self.0.lock().bytes + offered.bytes + bytes <= MAX_BYTES {
            offered.bytes += bytes;
            offered.values.push((id, value(), bytes));
        }
    }

    pub fn commit(&self, offered: Offered<T>) {
        let (mut held, now) = (self.0.lock(), Instant::now());
        for (id, value, bytes) in offered.values {
            let replaced = held.values.insert(id, (value, bytes, now));
            held.bytes = held.bytes + bytes - replaced.map_or(0, |(_, bytes, _)| bytes);
        }
    }

    /// Each is given once.
    pub fn take(&self, ids: impl Iterator<Item = i64>) -> Vec<Option<T>> {
        let mut held = self.0.lock();
        let take = |id| {
            let (value, bytes, _) = held.values.remove(&id)?;
            held.bytes -= bytes;
            Some(value)
        };
        ids.map(take).collect()
    }

    pub fn forget_all(&self) {
        let Held { values, bytes } = &mut *self.0.lock();
        values.clear();
        *bytes = 0;
    }

    pub fn forget_old(&self) {
        let Held { values, bytes } = &mut *self.0.lock();
        values.retain(|_, (_, _, since)| since.elapsed() < MAX_AGE);
        *bytes = values.values().map(|(_, bytes, _)| bytes).sum();
    }
}
