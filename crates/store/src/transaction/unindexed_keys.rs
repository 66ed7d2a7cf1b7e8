//! The duplicate keys that SQLite's index does not have yet, in memory.
//!
//! Keys are random, so indexing each as it comes would write a page of its own for every message.
//! They gather here instead, and then go to the index in its order, a slice at a time. Each is in
//! `duplicate_keys` from the start, from which this is read again after a restart.

use std::collections::{BTreeMap, BTreeSet};

use pathways_model::MessageId;

/// The start of a key.
pub type Fingerprint = [u8; 8];

/// So many keys gather before they are indexed. They take about 4 MB.
const GATHERED: usize = 150_000;
/// So many go to the index in one commit, beside twice as many as that commit adds.
const SLICE: usize = 192;

/// What has been committed.
pub struct UnindexedKeys {
    /// The store holds the token of the process that last changed these keys.
    pub token: Option<i64>,
    gathering: BTreeMap<Fingerprint, MessageId>,
    /// On their way to the index.
    leaving: BTreeMap<Fingerprint, MessageId>,
    /// Once none is leaving, the keys of all messages up to this one are indexed.
    pub horizon: MessageId,
}

/// What a transaction has done to them. It counts only once that is committed.
#[derive(Default)]
pub struct KeyChanges {
    pub added: BTreeMap<Fingerprint, MessageId>,
    removed: BTreeSet<Fingerprint>,
}

impl KeyChanges {
    pub fn remove(&mut self, key: Fingerprint) {
        self.added.remove(&key);
        self.removed.insert(key);
    }
}

impl Default for UnindexedKeys {
    fn default() -> Self {
        Self::after(MessageId(0))
    }
}

impl UnindexedKeys {
    pub fn after(horizon: MessageId) -> Self {
        Self {
            token: None,
            gathering: BTreeMap::new(),
            leaving: BTreeMap::new(),
            horizon,
        }
    }

    pub fn extend(&mut self, keys: impl IntoIterator<Item = (Fingerprint, MessageId)>) {
        self.gathering.extend(keys);
    }

    pub fn holder(&self, key: &Fingerprint, changes: &KeyChanges) -> Option<MessageId> {
        let committed = || self.gathering.get(key).or_else(|| self.leaving.get(key));
        let kept = || committed().filter(|_| !changes.removed.contains(key));
        changes.added.get(key).or_else(kept).copied()
    }

    /// The keys that are due for the index, and whether they are the last up to the horizon. Two
    /// leave for each that comes, so all have left long before the next must.
    pub fn due(&self, changes: &KeyChanges) -> (Vec<(Fingerprint, MessageId)>, bool) {
        let may_stay = GATHERED.saturating_sub(2 * self.gathering.len() + SLICE);
        if self.leaving.len() <= may_stay {
            return (Vec::new(), false);
        }
        let entries = self.leaving.iter().map(|(key, message)| (*key, *message));
        let mut left = entries.filter(|(key, _)| !changes.removed.contains(key));
        let slice = Vec::from_iter(left.by_ref().take(SLICE + 2 * changes.added.len()));
        let is_last = !slice.is_empty() && left.next().is_none();
        (slice, is_last)
    }

    pub fn commit(&mut self, changes: KeyChanges) {
        for key in &changes.removed {
            self.gathering.remove(key);
            self.leaving.remove(key);
        }
        self.gathering.extend(changes.added);
        if self.leaving.is_empty() && self.gathering.len() >= GATHERED {
            std::mem::swap(&mut self.gathering, &mut self.leaving);
            let messages = self.leaving.values().copied();
            self.horizon = messages.fold(self.horizon, Ord::max);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(message: i64) -> Fingerprint {
        (message.wrapping_mul(0x1E37_79B9_7F4A_7C15)).to_be_bytes()
    }

    #[test]
    fn every_key_is_here_or_indexed_and_few_are_here() {
        let (mut keys, mut index) = (UnindexedKeys::default(), BTreeMap::new());
        let (last, mut indexed_through) = (4 * GATHERED as i64, 0);
        for first in (1..=last).step_by(50) {
            let mut changes = KeyChanges::default();
            (changes.added).extend((first..first + 50).map(|id| (key(id), MessageId(id))));
            let (slice, is_last) = keys.due(&changes);
            for (key, message) in slice {
                index.insert(key, message);
                changes.remove(key);
            }
            if is_last {
                indexed_through = keys.horizon.0;
            }
            keys.commit(changes);
            assert!(keys.gathering.len() + keys.leaving.len() < GATHERED + 2 * SLICE);
        }
        assert!(indexed_through >= 3 * GATHERED as i64);
        for id in 1..=last {
            let here = keys.holder(&key(id), &KeyChanges::default());
            let here = here.filter(|_| id > indexed_through);
            assert_eq!(here.or(index.get(&key(id)).copied()), Some(MessageId(id)));
        }
    }

    #[test]
    fn a_transaction_sees_its_own_changes_and_others_do_not() {
        let (mut keys, mut changes) = (UnindexedKeys::default(), KeyChanges::default());
        keys.extend([(key(1), MessageId(1))]);
        changes.remove(key(1));
        changes.added.insert(key(2), MessageId(2));
        let holders = |changes| [1, 2].map(|id| keys.holder(&key(id), changes));
        assert_eq!(holders(&changes), [None, Some(MessageId(2))]);
        let none = KeyChanges::default();
        assert_eq!(holders(&none), [Some(MessageId(1)), None]);
    }
}
