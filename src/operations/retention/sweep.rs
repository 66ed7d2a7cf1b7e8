//! One walk through a channel's old messages and duplicate keys, a batch at a time.

use std::ops::AddAssign;

use anyhow::Result;
use serde::Serialize;

use super::rules::Rules;
use crate::config::ProjectSettings;
use crate::operations::storage::remove_batch;
use pathways_model::{Keep, MessageId, Span};
use pathways_store::Store;
use pathways_store::audit::Entry;
use pathways_store::retention::{Expiry, FINISHED_STATES, KeyBound};

/// A finished job answers for an API operation, however short the retention of its message.
const MIN_JOB_RETENTION: Span = Span::days(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Preview,
    Apply,
}

/// What retention has removed, or would.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Removed {
    pub messages: u64,
    /// The size of those messages, as they were received.
    pub bytes: u64,
    pub duplicate_keys: u64,
    /// Entries of state whose `keep` had run out.
    #[serde(skip_serializing_if = "is_zero")]
    pub state_entries: u64,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl AddAssign for Removed {
    fn add_assign(&mut self, more: Self) {
        self.messages += more.messages;
        self.bytes += more.bytes;
        self.duplicate_keys += more.duplicate_keys;
        self.state_entries += more.state_entries;
    }
}

impl Removed {
    pub(super) fn described_in(self, entry: Entry, jobs: u64) -> Entry {
        let entry = entry.detail("messages", self.messages);
        let entry = entry.detail("duplicateKeys", self.duplicate_keys);
        let expired = Some(self.state_entries).filter(|count| *count > 0);
        entry.detail("stateEntries", expired).detail("jobs", jobs)
    }
}

/// Where a walk through each finished state has come to.
pub type Reached = [MessageId; FINISHED_STATES.len()];
pub const START: Reached = [MessageId(0); FINISHED_STATES.len()];

/// Its cut-offs are fixed when it begins, so that it ends although traffic goes on.
pub struct Sweep {
    channel: String,
    mode: Mode,
    expiry: Expiry,
    /// The state that it is at. The keys come after the last.
    stage: usize,
    keys: Option<(KeyBound, MessageId)>,
    pub reached: Reached,
    /// How many old messages stay for now, and how many of them for the catalog.
    pub passed: u32,
    pub in_catalog: u64,
}

impl Sweep {
    pub fn begin(store: &Store, channel: &str, rules: Rules, mode: Mode) -> Result<Self> {
        store.read(|transaction| {
            let bound = transaction.key_bound(channel, rules.keep)?;
            Ok(Self {
                channel: channel.to_owned(),
                mode,
                expiry: Expiry {
                    finished_by: transaction.now() - rules.storage.retention.0,
                    spares_catalog: rules.has_catalog,
                },
                stage: 0,
                keys: (rules.keep != Keep::Permanent).then_some((bound, MessageId(0))),
                reached: START,
                passed: 0,
                in_catalog: 0,
            })
        })
    }

    /// Does the next batch, unless the walk is over. It writes only if something is to go.
    pub fn advance(&mut self, store: &Store) -> Result<Option<Removed>> {
        match self.keys {
            _ if self.stage < FINISHED_STATES.len() => self.take_messages(store).map(Some),
            Some((bound, after)) => self.take_keys(store, bound, after).map(Some),
            None => Ok(None),
        }
    }

    fn take_messages(&mut self, store: &Store) -> Result<Removed> {
        let (state, after) = (FINISHED_STATES[self.stage], self.reached[self.stage]);
        let swept = store.read(|t| t.sweep(&self.channel, state, after, self.expiry))?;
        let mut removed = Removed {
            messages: swept.expired.len() as u64,
            bytes: swept.bytes,
            ..Removed::default()
        };
        if self.mode == Mode::Apply && !swept.expired.is_empty() {
            let sizes = remove_batch(store, |t| t.delete_expired(&swept.expired, self.expiry))?;
            (removed.messages, removed.bytes) = (sizes.len() as u64, sizes.iter().sum());
        }
        self.passed += swept.passed;
        self.in_catalog += swept.in_catalog;
        self.reached[self.stage] = swept.reached;
        self.stage += usize::from(swept.reached == after);
        Ok(removed)
    }

    fn take_keys(&mut self, store: &Store, bound: KeyBound, after: MessageId) -> Result<Removed> {
        let lapsed = store.read(|t| t.lapsed_keys(&self.channel, bound, after))?;
        let mut count = lapsed.len();
        if self.mode == Mode::Apply && count > 0 {
            count = remove_batch(store, |t| t.forget_keys(&self.channel, &lapsed))?;
        }
        self.keys = lapsed.last().map(|last| (bound, *last));
        Ok(Removed {
            duplicate_keys: count as u64,
            ..Removed::default()
        })
    }
}

/// Takes one batch of old finished jobs. Returns their ids.
pub fn sweep_jobs(
    store: &Store,
    project: &ProjectSettings,
    mode: Mode,
    after: i64,
) -> Result<Vec<i64>> {
    let Span(kept_for) = project.storage.retention.max(MIN_JOB_RETENTION);
    let old = store.read(|t| t.old_jobs(t.now() - kept_for, after))?;
    if mode == Mode::Apply && !old.is_empty() {
        remove_batch(store, |transaction| transaction.delete_jobs(&old))?;
    }
    Ok(old)
}

/// Removes one batch of expired state, and says how many entries. `None` if there were none.
pub fn sweep_state(store: &Store) -> Result<Option<u64>> {
    let expired = store.read(|transaction| transaction.expired_state())?;
    if expired.is_empty() {
        return Ok(None);
    }
    remove_batch(store, |t| t.delete_expired_state(&expired)).map(Some)
}

/// Whether free pages are worth giving back. Steady traffic soon fills a few again.
pub fn has_slack(store: &Store) -> Result<bool> {
    let space = store.space()?;
    Ok(space.free > (64 << 10) + space.used / 50)
}
