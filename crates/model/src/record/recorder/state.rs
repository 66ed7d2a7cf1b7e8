//! What a script reads of the state, and which of its writes are new.

use super::{Recorder, fault};
use crate::record::{Caller, Entry, Json, Question, StateKey, StateWrite, WriteKind};
use crate::{Fault, Size};

pub const MAX_STATE_KEY: Size = Size(1 << 10);
pub const MAX_STATE_VALUE: Size = Size::mebibytes(1);

impl Recorder {
    pub fn get(
        &mut self,
        key: StateKey,
        read: impl FnOnce(&StateKey) -> Result<Option<Json>, Fault>,
    ) -> Result<Option<Json>, Fault> {
        check_key(&key)?;
        if let Some(own) = self.call.writes.seen.get(&key) {
            return Ok(own.clone());
        }
        let question = Question::State(key.clone());
        if let Some(value) = self.settled(&question)? {
            return Ok(value);
        }
        let value = match self.writes.seen.get(&key) {
            Some(written) => written.clone(),
            None => self.stored(key, read)?,
        };
        self.tell(question, value)
    }

    /// Gives the key's new value. That of an increment is worked out here.
    pub fn write(
        &mut self,
        mut write: StateWrite,
        read: impl FnOnce(&StateKey) -> Result<Option<Json>, Fault>,
    ) -> Result<Option<Json>, Fault> {
        check_key(&write.key)?;
        check_value(write.value.as_ref())?;
        let committed = self.next_committed(&write);
        let committed = committed.filter(|_| !self.follows_latest_reply(&write));
        if write.kind == WriteKind::Increment {
            write.value = match &committed {
                Some(committed) => committed.value.clone(),
                None => Some(incremented(self.latest(&write.key, read)?)?),
            };
        }
        // A new value that is built on a recorded one would undo every change since.
        if write.kind == WriteKind::Set && committed.is_none() {
            self.is_outdated |= self.known.forget_read(&self.call.caller, &write.key);
        }
        let (key, value) = (write.key.clone(), write.value.clone());
        self.call.writes.seen.insert(key.clone(), value.clone());
        if committed.is_some() {
            self.add(Entry::RepeatedWrite(write))?;
        } else {
            self.call.writes.new.insert(key, write.clone());
            self.add(Entry::Write(write))?;
        }
        Ok(value)
    }

    /// Each run of `onReply` is about another reply, so what it stores must replace what an earlier
    /// attempt left. A write that builds on the key's value still counts once.
    fn follows_latest_reply(&self, write: &StateWrite) -> bool {
        let has_read = (self.call.answers).contains_key(&Question::State(write.key.clone()));
        matches!(self.call.caller, Caller::OnReply { .. })
            && write.kind != WriteKind::Increment
            && !has_read
    }

    /// Counts the write, and finds it among those that earlier runs committed.
    fn next_committed(&mut self, write: &StateWrite) -> Option<StateWrite> {
        let like_it = (write.key.clone(), write.kind);
        let count = self.call.occurrences.entry(like_it.clone()).or_default();
        let committed = self.known.committed(&self.call.caller, &like_it, *count);
        *count += 1;
        committed.cloned()
    }

    /// What the key would hold if this run were committed. A recorded value may be out of date,
    /// and counting on from it would give a number twice.
    fn latest(
        &mut self,
        key: &StateKey,
        read: impl FnOnce(&StateKey) -> Result<Option<Json>, Fault>,
    ) -> Result<Option<Json>, Fault> {
        let own = self.call.writes.new.get(key);
        match own.or(self.writes.new.get(key)) {
            Some(write) => Ok(write.value.clone()),
            None => self.stored(key.clone(), read),
        }
    }

    fn stored(
        &mut self,
        key: StateKey,
        read: impl FnOnce(&StateKey) -> Result<Option<Json>, Fault>,
    ) -> Result<Option<Json>, Fault> {
        if let Some(value) = self.reads.get(&key) {
            return Ok(value.clone());
        }
        let value = read(&key)?;
        self.reads.insert(key, value.clone());
        Ok(value)
    }
}

fn check_key(key: &StateKey) -> Result<(), Fault> {
    if key.key.len() <= MAX_STATE_KEY.0 {
        return Ok(());
    }
    Err(fault("state-limit").with_hint(format!(
        "a key of the state is longer than {MAX_STATE_KEY}; use an id, or a hash of the text"
    )))
}

fn check_value(value: Option<&Json>) -> Result<(), Fault> {
    if value.is_none_or(|value| value.text().len() <= MAX_STATE_VALUE.0) {
        return Ok(());
    }
    Err(fault("state-limit").with_hint(format!(
        "a value for the state is larger than {MAX_STATE_VALUE} as JSON; keep only what is needed, \
         or spread it over several keys"
    )))
}

fn incremented(value: Option<Json>) -> Result<Json, Fault> {
    /// Above this, JavaScript's numbers cannot count by one.
    const MAX: i64 = (1 << 53) - 1;
    let number = value.map_or(Ok(0), |value| value.text().parse::<i64>());
    match number {
        Ok(number) if (-MAX..MAX).contains(&number) => Ok(Json::of(&(number + 1))),
        _ => Err(fault("not-a-counter").with_hint(
            "increment() found a value that is not a whole number below 2^53; use another key, or \
             correct this one with `pathways state set`",
        )),
    }
}
