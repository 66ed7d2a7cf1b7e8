//! One run of a message's scripts: which answer each question gets, what is recorded, and the limits
//! on both.

mod state;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::{CallRecord, Caller, Entry, Json, Known, LogLevel, LogLine, Lookup, Question, Record};
use super::{StateKey, StateWrite, WriteKind};
use crate::{EventId, Fault, Limits, Private, Size, Stage};
pub use state::{MAX_STATE_KEY, MAX_STATE_VALUE};

/// For all of a message's scripts together.
pub const MAX_LOG: Size = Size(64 << 10);

/// What a line costs beyond its text, so that empty ones are bounded too.
const LOG_LINE_BYTES: usize = 16;
const RECORD_LIMIT: &str = "record-limit";
/// So many entries are kept of a call that filled the record: enough to show what it was doing.
const SAMPLE_ENTRIES: usize = 20;

/// What a finished run leaves to be committed with its outputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    pub record: Record,
    /// The stored values that it read. If one has changed at the commit, the message runs again.
    pub reads: Vec<(StateKey, Option<Json>)>,
    /// The writes to apply: those that are new, of calls that succeeded, the last for each key.
    pub writes: Vec<StateWrite>,
}

/// What a script is told.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Told {
    Answer(Option<Json>),
    /// The look-up has yet to be fetched. The script is then run again.
    Later,
}

pub struct Recorder {
    known: Known,
    limits: Limits,
    record: Record,
    /// The size of `record` and of the current call's entries.
    bytes: usize,
    log_bytes: usize,
    lookups: BTreeSet<Lookup>,
    open: BTreeSet<Lookup>,
    /// Whether a recorded value has been set aside, so that the run must be made again.
    is_outdated: bool,
    reads: BTreeMap<StateKey, Option<Json>>,
    /// Those of the calls that have succeeded.
    writes: Writes,
    call: Call,
}

#[derive(Default)]
struct Call {
    caller: Caller,
    entries: Vec<Entry>,
    answers: BTreeMap<Question, Option<Json>>,
    writes: Writes,
    occurrences: BTreeMap<(StateKey, WriteKind), usize>,
    open: BTreeSet<Lookup>,
    tables_missed: BTreeSet<String>,
    time: Duration,
}

/// The last write to each key.
#[derive(Default)]
struct Writes {
    /// What the scripts see, in a replay as at first.
    seen: BTreeMap<StateKey, Option<Json>>,
    /// Without those that an earlier run committed.
    new: BTreeMap<StateKey, StateWrite>,
}

impl Recorder {
    pub fn new(known: Known, limits: Limits) -> Self {
        Self {
            known,
            limits,
            record: Record::default(),
            bytes: 0,
            log_bytes: 0,
            lookups: BTreeSet::new(),
            open: BTreeSet::new(),
            is_outdated: false,
            reads: BTreeMap::new(),
            writes: Writes::default(),
            call: Call::default(),
        }
    }

    /// Starts a call, and tells how much time its earlier runs took before they had to wait.
    pub fn begin(&mut self, caller: Caller) -> Duration {
        self.call.caller = caller;
        self.known.time_spent(&self.call.caller)
    }

    pub fn caller(&self) -> &Caller {
        &self.call.caller
    }

    /// The calls that have ended.
    pub fn record(&self) -> &Record {
        &self.record
    }

    pub fn look_up(&mut self, lookup: Lookup) -> Result<Told, Fault> {
        self.count(&lookup)?;
        let question = Question::Lookup(lookup.clone());
        if let Some(answer) = self.settled(&question)? {
            return Ok(Told::Answer(answer));
        }
        match self.known.fetched(&lookup).cloned() {
            Some(answer) => self.tell(question, Some(answer?)).map(Told::Answer),
            None => {
                // Open questions are held too, and will be in the record once they are answered.
                if self.call.open.insert(lookup) {
                    self.reserve(question.bytes())?;
                }
                Ok(Told::Later)
            }
        }
    }

    /// A row of a table. `read` is called unless the answer is settled.
    pub fn table_row(
        &mut self,
        name: &str,
        key: &str,
        read: impl FnOnce() -> Result<Option<Json>, Fault>,
    ) -> Result<Option<Json>, Fault> {
        let question = Question::Table {
            name: name.to_owned(),
            key: Private(key.to_owned()),
        };
        let row = match self.settled(&question)? {
            Some(row) => row,
            None => self.tell(question, read()?)?,
        };
        if row.is_none() {
            self.call.tables_missed.insert(name.to_owned());
        }
        Ok(row)
    }

    /// An earlier destination's reply to these events. One that was recorded counts before the one
    /// that is given, so that a replay gives the same bytes although it has sent there again.
    pub fn reply(
        &mut self,
        destination: &str,
        given: Option<(Vec<EventId>, Json)>,
    ) -> Result<Option<Json>, Fault> {
        let (events, given) = given.unzip();
        let question = Question::Reply {
            destination: destination.to_owned(),
            events: events.unwrap_or_default(),
        };
        match self.settled(&question)? {
            Some(reply) => Ok(reply),
            None if given.is_some() => self.tell(question, given),
            None => Ok(None),
        }
    }

    pub fn has_room_for_logs(&self) -> bool {
        self.log_bytes <= MAX_LOG.0
    }

    /// Logging never fails a script. Past the limit, one last line says so.
    pub fn log(&mut self, level: LogLevel, text: &str) {
        if !self.has_room_for_logs() {
            return;
        }
        let kept = &text[..text.floor_char_boundary(MAX_LOG.0 - self.log_bytes)];
        self.log_bytes += text.len() + LOG_LINE_BYTES;
        self.add_line(level, kept.to_owned());
        if !self.has_room_for_logs() {
            self.add_line(LogLevel::Warn, "(no more is shown)".to_owned());
        }
    }

    pub fn add(&mut self, entry: Entry) -> Result<(), Fault> {
        self.reserve(entry.bytes())?;
        self.call.entries.push(entry);
        Ok(())
    }

    /// The processor time that the current call has used.
    pub fn note_time(&mut self, time: Duration) {
        self.call.time = time;
    }

    /// Ends the call. Its fault then names the tables in which it missed a row.
    pub fn end(&mut self, fault: Option<&mut Fault>) {
        let mut call = std::mem::take(&mut self.call);
        // Whatever a script did without an answer, it may do otherwise with it.
        if !call.open.is_empty() && fault.as_deref().is_none_or(is_scripts_own) {
            self.known.note_wait(&call.caller, call.time);
            self.open.append(&mut call.open);
            return;
        }
        self.known.forget_waits(&call.caller);
        let failed = fault.is_some();
        match fault {
            None => {
                self.writes.seen.append(&mut call.writes.seen);
                self.writes.new.append(&mut call.writes.new);
            }
            Some(fault) if fault.summary.code == RECORD_LIMIT => {
                let dropped = call.entries.drain(call.entries.len().min(SAMPLE_ENTRIES)..);
                let dropped = dropped.filter(|entry| !matches!(entry, Entry::Log(_)));
                self.bytes -= dropped.map(|entry| entry.bytes()).sum::<usize>();
            }
            Some(fault) => name_tables(fault, &call.tables_missed),
        }
        if !call.entries.is_empty() {
            self.record.calls.push(CallRecord {
                caller: call.caller,
                failed,
                entries: call.entries,
            });
        }
    }

    /// Whether a call that has ended waits for a look-up.
    pub fn is_waiting(&self) -> bool {
        !self.open.is_empty() || self.is_outdated
    }

    /// Gives back what is known, with the run's effects or else the look-ups that it waits for.
    /// With none of those, it must only run again.
    pub fn finish(self) -> (Known, Result<Effects, Vec<Lookup>>) {
        if self.is_waiting() {
            return (self.known, Err(Vec::from_iter(self.open)));
        }
        let effects = Effects {
            record: self.record,
            reads: Vec::from_iter(self.reads),
            writes: Vec::from_iter(self.writes.new.into_values()),
        };
        (self.known, Ok(effects))
    }

    /// The answer that this call already had, or that an earlier run recorded for it.
    fn settled(&mut self, question: &Question) -> Result<Option<Option<Json>>, Fault> {
        if let Some(answer) = self.call.answers.get(question) {
            return Ok(Some(answer.clone()));
        }
        let recorded = self.known.recorded(&self.call.caller, question).cloned();
        let told = recorded.map(|answer| self.tell(question.clone(), answer));
        told.transpose()
    }

    fn tell(&mut self, question: Question, answer: Option<Json>) -> Result<Option<Json>, Fault> {
        self.call.answers.insert(question.clone(), answer.clone());
        let told = answer.clone();
        self.add(Entry::Answer { question, answer })?;
        Ok(told)
    }

    fn count(&mut self, lookup: &Lookup) -> Result<(), Fault> {
        let limit = self.limits.lookups;
        if !self.lookups.contains(lookup) && self.lookups.len() >= limit as usize {
            return Err(fault("lookup-limit").with_hint(format!(
                "the scripts made more than {limit} different look-ups for one message; ask for \
                 more in each, or raise limits.lookups"
            )));
        }
        self.lookups.insert(lookup.clone());
        Ok(())
    }

    fn reserve(&mut self, bytes: usize) -> Result<(), Fault> {
        let limit = self.limits.record_size;
        if self.bytes + bytes <= limit.0 {
            self.bytes += bytes;
            return Ok(());
        }
        Err(fault(RECORD_LIMIT).with_hint(format!(
            "the look-up answers, table rows, state and response of one message are kept with it, \
             and came to more than {limit}; read only what it needs, or raise limits.recordSize"
        )))
    }

    fn add_line(&mut self, level: LogLevel, text: String) {
        let text = Private(text);
        self.call.entries.push(Entry::Log(LogLine { level, text }));
    }
}

fn fault(code: &str) -> Fault {
    Fault::new(Stage::Transform, code)
}

/// Whether the script's own course led to it, and not a limit or the machine.
fn is_scripts_own(fault: &Fault) -> bool {
    let code = fault.summary.code.as_str();
    matches!(
        code,
        "thrown" | "never-settled" | "invalid-output" | "exit-status" | "crashed"
    )
}

/// A table's name is that of a file, so it is no content. The key is.
fn name_tables(fault: &mut Fault, tables: &BTreeSet<String>) {
    if tables.is_empty() || !is_scripts_own(fault) {
        return;
    }
    let files = Vec::from_iter(tables.iter().map(|name| format!("tables/{name}.csv")));
    let missed = format!("a key was not found in {}", files.join(" and in "));
    fault.summary.hint = Some(match fault.summary.hint.take() {
        Some(hint) => format!("{hint} ({missed})"),
        None => missed,
    });
}
