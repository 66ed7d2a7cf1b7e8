//! Committing what scripts did: checking their reads, making their writes, and keeping their record.
//!
//! Locks are taken in this order: queues, state, messages.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::entries::{SHARED, StateChange, StateName};
use super::turns::Turn;
use crate::Transaction;
use crate::messages::Transformed;
use crate::records::{Occasion, RunCause};
use crate::sql::params;
use crate::vault::Opened;
use pathways_model::record::{Effects, Json, Scope, StateKey};
use pathways_model::{DeliveryId, EventId, MessageId, MessageState};

/// How much of a batch was committed.
#[derive(Debug)]
pub struct Committed {
    /// So many messages, from the first. The others must be transformed again.
    pub count: usize,
    /// In the order planned.
    pub deliveries: Vec<(DeliveryId, EventId)>,
}

/// The value of each key that some work has read.
type Values = BTreeMap<StateName, Opened<Option<Json>>>;

/// The stored name of the channel whose state a script of `channel` means by `key`.
fn owner<'a>(channel: &'a str, key: &StateKey) -> &'a str {
    match key.scope {
        Scope::Channel => channel,
        Scope::Shared => SHARED,
    }
}

fn owners<'a>(channel: &'a str, effects: &'a Effects) -> impl Iterator<Item = &'a str> {
    let read = effects.reads.iter().map(|(key, _)| key);
    let keys = read.chain(effects.writes.iter().map(|write| &write.key));
    keys.map(move |key| owner(channel, key))
}

impl Transaction<'_> {
    /// Locks all the state that this work uses. Each piece comes with its channel.
    pub fn lock_state<'e>(
        &mut self,
        work: impl IntoIterator<Item = (&'e str, &'e Effects)>,
    ) -> Result<()> {
        let all = (work.into_iter()).flat_map(|(channel, effects)| owners(channel, effects));
        let in_order = BTreeSet::from_iter(all);
        (in_order.into_iter()).try_for_each(|channel| self.lock_state_of(Some(channel)))
    }

    /// Locks a channel's state, or shared state, as a whole: a key that is absent has no row to lock.
    pub fn lock_state_of(&mut self, channel: Option<&str>) -> Result<()> {
        if !self.database.dialect().is_shared {
            return Ok(());
        }
        let name = channel.unwrap_or(SHARED).as_bytes();
        let lock = self.hash_to_integer("state lock", &[name]);
        let take = "SELECT COUNT(*) FROM pg_advisory_xact_lock($1::bigint)";
        self.query::<i64>(take, params![lock]).map(drop)
    }

    /// Says how many of these may commit, from the first. Each sees the writes of those before it.
    /// The next takes a place in line, so commit even if the answer is none.
    pub fn check_state(&mut self, channel: &str, turn: Turn, work: &[&Effects]) -> Result<usize> {
        let used = BTreeSet::from_iter(work.iter().flat_map(|it| owners(channel, it)));
        if used.is_empty() {
            return Ok(work.len());
        }
        let mut lines = self.lines(&used, turn)?;
        let mut values = self.values_read_by(channel, work)?;
        let name = |key: &StateKey| StateName::of(channel, key);
        let mut valid = 0;
        for effects in work {
            let is_unchanged = |(key, read): &(StateKey, Option<Json>)| matches!(values.get(&name(key)), Some(Ok(value)) if value == read);
            let mut written = effects.writes.iter().map(|it| owner(channel, &it.key));
            if !effects.reads.iter().all(is_unchanged) || !written.all(|it| lines.may_write(it)) {
                break;
            }
            for write in &effects.writes {
                values.insert(name(&write.key), Ok(write.value.clone()));
            }
            valid += 1;
        }
        if valid > 0 {
            self.leave_lines(&mut lines)?;
        }
        if let Some(next) = work.get(valid) {
            self.join_lines(&lines, &owners(channel, next).collect())?;
        }
        Ok(valid)
    }

    fn values_read_by(&mut self, channel: &str, work: &[&Effects]) -> Result<Values> {
        let reads = work.iter().flat_map(|effects| &effects.reads);
        let names = BTreeSet::from_iter(reads.map(|(key, _)| StateName::of(channel, key)));
        let entries = self.state_entries(&Vec::from_iter(&names))?.into_iter();
        let values = entries.map(|entry| entry.transpose().map(|it| it.map(|it| it.value)));
        Ok(names.into_iter().zip(values).collect())
    }

    /// Makes the writes of work that has been checked, and adds to the records of its messages,
    /// which are locked.
    pub fn save_effects(
        &mut self,
        channel: &str,
        done: &[(MessageId, &Occasion, &Effects)],
    ) -> Result<()> {
        let (mut changes, now) = (BTreeMap::new(), self.now());
        for (id, _, effects) in done {
            for write in &effects.writes {
                let change = StateChange {
                    value: write.value.clone(),
                    expires_at: write.keep.and_then(|keep| now.checked_add(keep.0).ok()),
                    message: Some(*id),
                };
                changes.insert(StateName::of(channel, &write.key), change);
            }
        }
        self.change_state(&changes)?;
        self.add_runs(done)
    }

    /// Commits the outputs of received messages with what their scripts did, as far as what those
    /// read still holds. The batch is in order of id.
    pub fn commit_transforms(
        &mut self,
        channel: &str,
        turn: Turn,
        batch: &[Transformed],
    ) -> Result<Committed> {
        let count = match batch.iter().any(Transformed::has_effects) {
            true => self.commit_effects(channel, turn, batch)?,
            false => batch.len(),
        };
        let deliveries = self.record_transforms(&batch[..count])?;
        Ok(Committed { count, deliveries })
    }

    fn commit_effects(
        &mut self,
        channel: &str,
        turn: Turn,
        batch: &[Transformed],
    ) -> Result<usize> {
        self.lock_state(batch.iter().map(|done| (channel, &done.effects)))?;
        let mut locked = self.lock_messages(batch.iter().map(|done| done.id))?;
        locked.retain(|message| message.state == MessageState::Received);
        // One that was dealt with meanwhile gets no outputs, and so must change nothing.
        let nothing = Effects::default();
        let effects = Vec::from_iter(batch.iter().map(|done| {
            let found = locked.binary_search_by_key(&done.id, |message| message.id);
            found.map_or(&nothing, |_| &done.effects)
        }));
        let count = self.check_state(channel, turn, &effects)?;
        let occasions = Vec::from_iter(batch[..count].iter().map(|done| Occasion {
            fresh: done.fresh,
            ..Occasion::of(RunCause::Received)
        }));
        let all = batch.iter().zip(&occasions).zip(effects);
        let done = all.map(|((done, occasion), effects)| (done.id, occasion, effects));
        self.save_effects(channel, &Vec::from_iter(done))?;
        Ok(count)
    }
}
