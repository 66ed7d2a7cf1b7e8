//! A side file in which a queue's worker notes each send, without a sync.
//!
//! The notes outlive a killed process, so of its claimed window only the sends in flight are in
//! doubt. They do not outlive a loss of power, so they count only within one boot of one machine,
//! and only under the token that the database holds. They hold ids and times, nothing else.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use super::state::QueueToken;
use crate::{Store, side_file};
use pathways_model::{DeliveryId, QueueName};

/// The file is rows of four integers. The first is the heading; each other is a slot, holding a
/// delivery, its start, its duration in microseconds, and whether it was delivered.
type Entry = [i64; 4];
const ENTRY_BYTES: usize = size_of::<Entry>();

/// A place in the file. It is used again only once its delivery's outcome is committed.
#[derive(Clone, Copy, Debug)]
pub struct Slot(pub usize);

pub struct SendLog {
    path: PathBuf,
    /// What the file should hold. It is made anew from these if it was lost.
    rows: Vec<Entry>,
    file: Option<File>,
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
            rows: Vec::new(),
            file: None,
        }
    }

    /// Whether a running engine may have a worker for a queue that is in no channel's file. One that
    /// a reload has removed lives on until its sends have ended.
    pub fn may_have_worker(&self, queue: &QueueName) -> Result<bool> {
        let nodes = self.live_nodes()?;
        if self.is_shared() {
            let mut leases = nodes.iter().flat_map(|node| &node.leases);
            return Ok(leases.any(|lease| *lease == queue.lease()));
        }
        // The engine writes its lock file as it starts, and each worker then its own file.
        let written = |path: PathBuf| fs::metadata(path).and_then(|file| file.modified());
        let times = [self.send_log(queue).path, self.beside("-lock")].map(written);
        Ok(!matches!(times, [Ok(noted), Ok(started)] if noted < started))
    }
}

impl SendLog {
    pub fn read(&self) -> Notes {
        let bytes = fs::read(&self.path).unwrap_or_default();
        let numbers = bytes.as_chunks().0.iter().copied().map(i64::from_be_bytes);
        let numbers = Vec::from_iter(numbers);
        let mut entries = numbers.as_chunks().0.iter().copied();
        Notes {
            heading: entries.next(),
            slots: entries.map(|entry| (DeliveryId(entry[0]), entry)).collect(),
        }
    }

    /// Starts afresh, once the database has taken in the old notes and holds the new token.
    pub fn restart(&mut self, token: QueueToken) {
        self.rows = vec![heading(token).unwrap_or_default()];
        self.file = self.create().ok();
    }

    /// Gives up the descriptor until the next note.
    pub fn close(&mut self) {
        self.file = None;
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
        if self.rows.len() <= row {
            self.rows.resize(row + 1, Entry::default());
        }
        self.rows[row] = entry;
        let file = self.file.take().map_or_else(|| self.reopen(), Ok);
        let offset = (row * ENTRY_BYTES) as u64;
        match file.and_then(|file| {
            file.write_all_at(&bytes_of(&[entry]), offset)
                .map(|()| file)
        }) {
            Ok(file) => self.file = Some(file),
            // It would tell only part.
            Err(_) => drop(fs::remove_file(&self.path)),
        }
    }

    fn reopen(&self) -> io::Result<File> {
        let (file, mut heading) = (side_file::open(&self.path)?, [0; ENTRY_BYTES]);
        match file.read_exact_at(&mut heading, 0) {
            Ok(()) if heading[..] == bytes_of(&self.rows[..1]) => Ok(file),
            _ => self.create(),
        }
    }

    /// The heading goes last, since the file is trusted once it has that.
    fn create(&self) -> io::Result<File> {
        // A new file, so that a frozen worker that still holds the old one cannot write into it.
        let _ = fs::remove_file(&self.path);
        let file = side_file::open(&self.path)?;
        let (heading, slots) = self.rows.split_at(1);
        file.write_all_at(&bytes_of(slots), ENTRY_BYTES as u64)?;
        file.write_all_at(&bytes_of(heading), 0)?;
        Ok(file)
    }
}

fn bytes_of(rows: &[Entry]) -> Vec<u8> {
    Vec::from_iter(rows.as_flattened().iter().flat_map(|it| it.to_be_bytes()))
}
