//! Lanes: which deliveries must stay in order with which. By default, each patient is a lane.
//!
//! A delivery's lanes are read from its message when it nears the head of the queue, and are never
//! stored. So the current settings apply to the whole queue, however a delivery got there.

use std::collections::{HashMap, HashSet};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use anyhow::Result;

use crate::engine::version::DestinationConfig;
use crate::pipeline::lane::{Lane, lane_of, lanes_at};
use pathways_format::{Document, Path, Reading, properties};
use pathways_model::{DeliveryId, Payload};
use pathways_store::Transaction;
use pathways_store::queues::Waiting;

/// How far to look past deliveries that must wait, for others that need not.
pub const LOOK_AHEAD: usize = 1024;
/// A message that names more values than this waits for all others.
const MAX_LANES: usize = 64;
/// Messages are read in groups of no more bytes than this.
const BYTES_AT_ONCE: usize = 4 << 20;

#[derive(Clone)]
pub enum Lanes {
    /// It waits for everything before it, and everything behind it waits for it.
    All,
    /// It stays in order with the deliveries that share any of these. There is at least one.
    Only(Arc<[Lane]>),
}

impl Lanes {
    pub fn first(&self) -> Option<Lane> {
        match self {
            Self::All => None,
            Self::Only(lanes) => lanes.first().copied(),
        }
    }
}

/// Tracks the unfinished deliveries seen while walking a queue from its head, to tell which later
/// ones may overtake them.
#[derive(Default)]
pub struct Order {
    occupied: HashSet<Lane>,
    blocks_all: bool,
}

impl Order {
    pub fn allows(&self, lanes: &Lanes) -> bool {
        match lanes {
            _ if self.blocks_all => false,
            Lanes::Only(lanes) => !lanes.iter().any(|lane| self.occupied.contains(lane)),
            Lanes::All => self.occupied.is_empty(),
        }
    }

    /// Notes an unfinished delivery, which blocks the later ones in its lanes.
    pub fn block_behind(&mut self, lanes: &Lanes) {
        match lanes {
            Lanes::Only(lanes) => self.occupied.extend(lanes.iter()),
            Lanes::All => self.blocks_all = true,
        }
    }

    pub fn blocks_all(&self) -> bool {
        self.blocks_all
    }
}

/// Whether any delivery may overtake another.
pub fn has_lanes(config: &DestinationConfig) -> bool {
    config.settings.order_by.is_some() || config.settings.concurrency.get() > 1
}

/// The lanes of the deliveries near the head of a queue, so that each message is read once.
#[derive(Default)]
pub struct KnownLanes(HashMap<DeliveryId, Lanes>);

impl KnownLanes {
    pub fn of(&self, id: DeliveryId) -> Lanes {
        self.0.get(&id).cloned().unwrap_or(Lanes::All)
    }

    /// Forgets the deliveries that have left the head, once they are many.
    pub fn keep_only(&mut self, head: &[DeliveryId]) {
        if self.0.len() > 2 * head.len() {
            let head: HashSet<_> = head.iter().collect();
            self.0.retain(|id, _| head.contains(id));
        }
    }

    pub fn read(
        &mut self,
        transaction: &mut Transaction,
        config: &DestinationConfig,
        waiting: &[Waiting],
    ) -> Result<()> {
        if !has_lanes(config) {
            return Ok(());
        }
        let unknown = Vec::from_iter(waiting.iter().filter(|it| !self.0.contains_key(&it.id)));
        let sizes = unknown.iter().map(|it| it.bytes.max(it.message_bytes));
        let at_once = BYTES_AT_ONCE / sizes.fold(1, usize::max);
        for group in unknown.chunks(at_once.max(1)) {
            for (waiting, payload) in group.iter().zip(payloads(transaction, config, group)?) {
                let read = || lanes_of(waiting.id, &payload?, config);
                // Whatever cannot be read keeps its order with everything.
                let lanes = panic::catch_unwind(AssertUnwindSafe(read)).unwrap_or(None);
                self.0.insert(waiting.id, lanes.unwrap_or(Lanes::All));
            }
        }
        Ok(())
    }
}

/// `orderBy` reads the message received. The patient is read there too, unless only the output
/// names one.
fn reads_received(config: &DestinationConfig) -> bool {
    config.settings.order_by.is_some() || !properties(config.reading.format).patient.is_empty()
}

fn payloads(
    transaction: &mut Transaction,
    config: &DestinationConfig,
    group: &[&Waiting],
) -> Result<Vec<Option<Payload>>> {
    if reads_received(config) {
        let ids = Vec::from_iter(group.iter().map(|it| it.message));
        let messages = transaction.load_messages(&ids)?.into_iter();
        return Ok(messages.map(|it| Some(it.ok()?.payload)).collect());
    }
    let ids = Vec::from_iter(group.iter().map(|it| it.id));
    let outputs = transaction.load_outputs(&ids)?.into_iter();
    Ok(outputs.map(|it| Some(it.ok()?.payload)).collect())
}

fn lanes_of(id: DeliveryId, payload: &Payload, config: &DestinationConfig) -> Option<Lanes> {
    let patient = properties(payload.format).patient.iter();
    let paths: Vec<Path> = match &config.settings.order_by {
        Some(path) => vec![path.clone()],
        None => patient.filter_map(|path| path.parse().ok()).collect(),
    };
    let Some((required, further)) = paths.split_first() else {
        return Some(Lanes::Only(Arc::new([lane_of(id)])));
    };
    let document = if reads_received(config) {
        Document::read_unambiguous(payload, &config.reading)
    } else {
        Document::read_unambiguous(payload, &Reading::of(payload.format))
    };
    // After a merge, two values that had nothing in common name one patient.
    let document = document.ok().filter(|document| !document.is_merge())?;
    let mut lanes = Some(lanes_at(&document, required)).filter(|lanes| !lanes.is_empty())?;
    lanes.extend(further.iter().flat_map(|path| lanes_at(&document, path)));
    (lanes.len() <= MAX_LANES).then(|| Lanes::Only(lanes.into()))
}
