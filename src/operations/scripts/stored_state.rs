//! The state that scripts read on their way to one commit.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use crate::pipeline::ReadState;
use pathways_model::record::{Effects, Json, StateKey};
use pathways_model::{Fault, Stage};
use pathways_store::Store;
use pathways_store::state::StateName;

/// Work that waits for its turn at state runs again after this time, which renews its place.
pub const MAX_WAIT_FOR_TURN: Duration = Duration::from_secs(1);

/// What has been read is kept up to this size. What has been written is always kept.
const MAX_KEPT_BYTES: usize = 8 << 20;

/// The store's values, with the writes that wait for the commit laid over them.
pub struct StoredState {
    store: Store,
    channel: String,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    values: BTreeMap<StateKey, Option<Json>>,
    bytes_read: usize,
}

impl StoredState {
    pub fn new(store: &Store, channel: &str) -> Arc<Self> {
        Arc::new(Self {
            store: store.clone(),
            channel: channel.to_owned(),
            seen: Mutex::default(),
        })
    }

    /// Has later reads see these writes.
    pub fn note(&self, effects: &Effects) {
        for write in &effects.writes {
            let values = &mut self.seen.lock().values;
            values.insert(write.key.clone(), write.value.clone());
        }
    }

    fn load(&self, key: &StateKey) -> Result<Option<Json>, Fault> {
        let name = StateName::of(&self.channel, key);
        let entry = self.store.read(|t| t.state_entry(&name));
        let entry =
            entry.map_err(|error| Fault::host_trouble(format!("cannot read state: {error:#}")))?;
        let entry = entry.transpose().map_err(|_| {
            let hint = "an entry of state is damaged; replace it with `pathways state set` or \
                        `pathways state delete`, and replay the message";
            let fault = Fault::new(Stage::Transform, "state-unreadable").with_hint(hint);
            fault.with_detail(format!("the {} key {:?}", key.scope, key.key.0))
        })?;
        Ok(entry.map(|entry| entry.value))
    }
}

impl ReadState for StoredState {
    fn read(&self, key: &StateKey) -> Result<Option<Json>, Fault> {
        let mut seen = self.seen.lock();
        if let Some(value) = seen.values.get(key) {
            return Ok(value.clone());
        }
        let value = self.load(key)?;
        seen.bytes_read += key.key.len() + value.as_ref().map_or(0, |it| it.text().len());
        if seen.bytes_read <= MAX_KEPT_BYTES {
            seen.values.insert(key.clone(), value.clone());
        }
        Ok(value)
    }
}
