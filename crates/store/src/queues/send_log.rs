//! A side file in which a queue's worker notes each send, without a sync.
//!
//! The notes outlive a killed process, so of its claimed window only the sends in flight are in
//! doubt. They do not outlive a loss of power, so they count only within one boot of one machine,
//! and only under the token that the database holds. They hold ids and times, nothing else.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use jiff::Timestamp;

use super::state::QueueToken;
use crate::Store;
use crate::side_file::SideFile;
use pathways_model::{DeliveryId, QueueName};

/// The file is rows of four integers. The first is the heading; each other is a slot, holding a
/// delivery, its start, its duration in microseconds, and whether it was delivered.
type Entry = [i64; COLUMNS];
const COLUMNS: usize = 4;

/// A place in the file. It is used again only once its delivery's outcome is committed.
#[derive(Clone, Copy, Debug)]
pub struct Slot(pub usize);

pub struct SendLog {
    path: PathBuf,
    /// Absent if it could not be made.
    file: Option<SideFile>,
}

/// What a worker left behind.
#[derive(Default)]
pub struct Notes {
    heading: Option<Entry>,
    slots: HashMap<DeliveryId, Entry>,
}

pub enum Noted {
    NotSent,
    Delivered { at: Timestamp, duration: Duration },
    Unknown,
}

impl Notes {
    pub fn about(&self, token: Option<QueueToken>, id: DeliveryId) -> Noted {
        if self.heading.is_none() || self.heading != token.and_then(heading) {
            return Noted::Unknown;
        }
        match self.slots.get(&id) {
            None => Noted::NotSent,
            Some(&[_, at, micros, 1]) => Noted::Delivered {
                at: Timestamp::from_millisecond(at).unwrap_or_default(),
                duration: Duration::from_micros(micros.unsigned_abs()),
            },
            Some(_) => Noted::Unknown,
        }
    }
}

fn heading(token: QueueToken) -> Option<Entry> {
    let boot = fs::read_to_string("/proc/sys/kernel/random/boot_id").ok()?;
    let (high, low) = uuid::Uuid::parse_str(boot.trim()).ok()?.as_u64_pair();
    Some([token.0, high as i64, low as i64, 0])
}

impl Store {
    pub fn send_log(&self, queue: &QueueName) -> SendLog {
        SendLog {
            path: self.side_file(&queue.to_string()),
            file: None,
        }
    }
}

impl SendLog {
    pub fn read(&self) -> Notes {
        let numbers = SideFile::read(&self.path);
        let mut entries = numbers.as_chunks().0.iter().copied();
        Notes {
            heading: entries.next(),
            slots: entries.map(|entry| (DeliveryId(entry[0]), entry)).collect(),
        }
    }

    /// Starts afresh, once the database has taken in the old notes and holds the new token.
    pub fn restart(&mut self, token: QueueToken, slots: usize) {
        self.file = SideFile::create(&self.path, (slots + 1) * COLUMNS).ok();
        self.write(0, heading(token).unwrap_or_default());
    }

    pub fn note_start(&mut self, slot: Slot, id: DeliveryId) {
        self.write(slot.0 + 1, [id.0, 0, 0, 0]);
    }

    pub fn note_delivered(&mut self, slot: Slot, id: DeliveryId, at: Timestamp, took: Duration) {
        let entry = [id.0, at.as_millisecond(), took.as_micros() as i64, 1];
        self.write(slot.0 + 1, entry);
    }

    /// Empties a slot whose outcome is committed, since the same delivery may be claimed again.
    pub fn clear(&mut self, slot: Slot) {
        self.write(slot.0 + 1, Entry::default());
    }

    fn write(&mut self, row: usize, entry: Entry) {
        let Some(file) = &self.file else { return };
        let start = row * COLUMNS;
        // After a kill half-way, the new id must not stand beside the last one's mark of success.
        file.set(start + COLUMNS - 1, 0);
        for (index, number) in (start..).zip(entry) {
            file.set(index, number);
        }
    }
}
