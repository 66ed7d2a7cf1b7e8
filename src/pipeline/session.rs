//! One run of a message's scripts: where their requests go, and how the run ends.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::tables::Tables;
use pathways_model::record::{
    Caller, Effects, Entry, Json, Known, LogLevel, Lookup, Record, Recorder, StateKey, Told,
};
use pathways_model::{EventId, Fault, Limits};
use pathways_sandbox::{Request, Requests, invalid_output};

/// The stored state, as one channel sees it.
pub trait ReadState: Send + Sync {
    /// It may block, and is called once for each key in a run. A fault of the store must be
    /// [`Fault::host_trouble`], so that the message waits.
    fn read(&self, key: &StateKey) -> Result<Option<Json>, Fault>;
}

/// How far a run got.
pub enum Progress<T> {
    /// It waits for these, if any. Fetch each, give it to [`Known::learn`], and run again.
    Asking(Vec<Lookup>),
    Done(Finished<T>),
}

pub struct Finished<T> {
    /// After trouble on the host, the effects must be dropped and the message tried again.
    pub result: Result<T, Fault>,
    pub effects: Effects,
}

/// By destination: the events that it was sent, and its reply as a script gets it.
pub type GivenReplies = BTreeMap<String, (Vec<EventId>, Json)>;

pub struct Session {
    /// `None` once the run has ended.
    recorder: Mutex<Option<Recorder>>,
    tables: Arc<Tables>,
    state: Arc<dyn ReadState>,
    replies: GivenReplies,
}

/// What a run's scripts can draw on.
pub struct Inputs<'a> {
    pub known: &'a mut Known,
    pub tables: &'a Arc<Tables>,
    pub state: &'a Arc<dyn ReadState>,
    pub replies: GivenReplies,
}

impl Session {
    pub fn run<T>(
        inputs: Inputs<'_>,
        limits: Limits,
        work: impl FnOnce(&Arc<Self>) -> Result<T, Fault>,
    ) -> Progress<T> {
        let session = Arc::new(Self {
            recorder: Mutex::new(Some(Recorder::new(std::mem::take(inputs.known), limits))),
            tables: Arc::clone(inputs.tables),
            state: Arc::clone(inputs.state),
            replies: inputs.replies,
        });
        let result = work(&session);
        let recorder = session.recorder.lock().take();
        let (known, ending) = recorder.expect("a run ends once").finish();
        *inputs.known = known;
        match ending {
            Ok(effects) => Progress::Done(Finished { result, effects }),
            Err(lookups) => Progress::Asking(lookups),
        }
    }

    /// Makes one call of a script, which is told how much of its time is already spent.
    pub fn call<T>(
        &self,
        caller: Caller,
        call: impl FnOnce(Duration) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let spent = self.with(|recorder| recorder.begin(caller));
        let mut result = call(spent);
        if let Err(fault) = &mut result
            && fault.summary.code == "time-limit"
            && !spent.is_zero()
        {
            let hint = fault.summary.hint.get_or_insert_default();
            hint.push_str(
                "; a script is run again after each look-up that it waits for, and all its runs \
                 count, so ask side by side with Promise.all",
            );
        }
        self.with(|recorder| recorder.end(result.as_mut().err()));
        result
    }

    /// Whether a call waits for a look-up, so that what it gave means nothing.
    pub fn is_waiting(&self) -> bool {
        self.with(|recorder| recorder.is_waiting())
    }

    pub fn read_record<T>(&self, read: impl FnOnce(&Record) -> T) -> T {
        self.with(|recorder| read(recorder.record()))
    }

    fn with<T>(&self, work: impl FnOnce(&mut Recorder) -> T) -> T {
        let mut recorder = self.recorder.lock();
        work(recorder.as_mut().expect("scripts run only during a run"))
    }
}

impl Requests for Session {
    fn answer(&self, request: Request) -> Result<Told, Fault> {
        let stored = |key: &StateKey| self.state.read(key);
        self.with(|recorder| {
            let answer = match request {
                Request::Lookup(lookup) => return recorder.look_up(lookup),
                Request::Table { name, key } => {
                    recorder.table_row(&name, &key, || self.tables.row(&name, &key))
                }
                Request::Get(key) => recorder.get(key, stored),
                Request::Write(write) => recorder.write(write, stored),
                Request::Reply { destination } => {
                    recorder.reply(&destination, self.replies.get(&destination).cloned())
                }
                Request::Reject(rejection) => answer_sender(recorder, Entry::Rejection(rejection)),
                Request::Respond(response) => answer_sender(recorder, Entry::Response(response)),
            };
            answer.map(Told::Answer)
        })
    }

    fn has_room_for_logs(&self) -> bool {
        self.with(|recorder| recorder.has_room_for_logs())
    }

    fn log(&self, level: LogLevel, text: &str) {
        self.with(|recorder| recorder.log(level, text));
    }

    fn note_time(&self, time: Duration) {
        self.with(|recorder| recorder.note_time(time));
    }
}

fn answer_sender(recorder: &mut Recorder, answer: Entry) -> Result<Option<Json>, Fault> {
    if *recorder.caller() != Caller::Channel {
        return Err(invalid_output(
            "only the channel's own transform can use reject() and respond(); to fail one \
             delivery, throw an error",
        ));
    }
    recorder.add(answer).map(|()| None)
}
