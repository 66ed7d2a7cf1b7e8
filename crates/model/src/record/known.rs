//! What a run of a message may take from the runs before it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::{CallRecord, Caller, Entry, Json, Lookup, Question, Record};
use super::{StateKey, StateWrite, WriteKind};
use crate::Fault;

/// Kept for one message until a run of it is committed. The default is that of a new message.
#[derive(Clone, Debug, Default)]
pub struct Known {
    callers: BTreeMap<Caller, Earlier>,
    fetched: BTreeMap<Lookup, Result<Json, Fault>>,
}

/// What is known of one caller.
#[derive(Clone, Debug, Default)]
struct Earlier {
    answers: BTreeMap<Question, Option<Json>>,
    /// In the order in which they were made. A value plays no part in finding one: a script that
    /// sets a key to what it read plus one would otherwise count twice.
    committed: BTreeMap<(StateKey, WriteKind), Vec<StateWrite>>,
    /// The time of each run that ended to wait, by how many look-ups had been fetched before it.
    /// So a run that is only repeated, as during an outage, counts once.
    waited: BTreeMap<usize, Duration>,
}

impl Known {
    /// From all of a message's stored records, oldest first. With `fresh`, answers are asked anew.
    pub fn from_records<'a>(records: impl IntoIterator<Item = &'a Record>, fresh: bool) -> Self {
        let mut known = Self::default();
        let calls = records.into_iter().flat_map(|record| &record.calls);
        // A call that failed sent nothing and wrote nothing, so it binds no later run.
        for call in calls.filter(|call| !call.failed) {
            let earlier = known.callers.entry(call.caller.clone()).or_default();
            earlier.add(call, fresh);
        }
        known
    }

    /// Sets aside the recorded rows of tables, so that scripts read the files as they are today.
    pub fn forget_tables(&mut self) {
        for earlier in self.callers.values_mut() {
            (earlier.answers).retain(|question, _| !matches!(question, Question::Table { .. }));
        }
    }

    /// Adds what a look-up gave. A fault fails the script that asks; an outage is never passed here.
    pub fn learn(&mut self, lookup: Lookup, answer: Result<Json, Fault>) {
        self.fetched.insert(lookup, answer);
    }

    pub(super) fn recorded(&self, caller: &Caller, question: &Question) -> Option<&Option<Json>> {
        self.callers.get(caller)?.answers.get(question)
    }

    pub(super) fn fetched(&self, lookup: &Lookup) -> Option<&Result<Json, Fault>> {
        self.fetched.get(lookup)
    }

    /// The caller's write of that kind to that key, after so many like it, if it was committed.
    pub(super) fn committed(
        &self,
        caller: &Caller,
        write: &(StateKey, WriteKind),
        occurrence: usize,
    ) -> Option<&StateWrite> {
        let writes = self.callers.get(caller)?.committed.get(write)?;
        writes.get(occurrence)
    }

    /// Sets aside the value that a caller read, unless it has also changed that key. It says
    /// whether there was one.
    pub(super) fn forget_read(&mut self, caller: &Caller, key: &StateKey) -> bool {
        let Some(earlier) = self.callers.get_mut(caller) else {
            return false;
        };
        let has_changed = earlier.committed.keys().any(|(changed, _)| changed == key);
        let question = Question::State(key.clone());
        !has_changed && earlier.answers.remove(&question).is_some()
    }

    pub(super) fn time_spent(&self, caller: &Caller) -> Duration {
        let earlier = self.callers.get(caller).into_iter();
        let runs = earlier.flat_map(|earlier| earlier.waited.range(..self.fetched.len()));
        runs.map(|(_, time)| *time).sum()
    }

    pub(super) fn note_wait(&mut self, caller: &Caller, time: Duration) {
        let earlier = self.callers.entry(caller.clone()).or_default();
        earlier.waited.insert(self.fetched.len(), time);
    }

    /// A call that has finished may be repeated any number of times, as after a clash over state.
    pub(super) fn forget_waits(&mut self, caller: &Caller) {
        if let Some(earlier) = self.callers.get_mut(caller) {
            earlier.waited.clear();
        }
    }
}

impl Earlier {
    fn add(&mut self, call: &CallRecord, fresh: bool) {
        let written = BTreeSet::from_iter(call.entries.iter().filter_map(|entry| match entry {
            Entry::Write(write) | Entry::RepeatedWrite(write) => Some(&write.key),
            _ => None,
        }));
        // A key that the call wrote is never read anew: the call would see its own write, such as
        // the deletion of the order that it is about to use.
        let is_kept = |question: &Question| {
            !fresh || matches!(question, Question::State(key) if written.contains(key))
        };
        for entry in &call.entries {
            match entry {
                Entry::Answer { question, answer } if is_kept(question) => {
                    self.answers.insert(question.clone(), answer.clone());
                }
                Entry::Write(write) => {
                    let like_it = self.committed.entry((write.key.clone(), write.kind));
                    like_it.or_default().push(write.clone());
                }
                _ => {}
            }
        }
    }
}
