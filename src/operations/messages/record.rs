//! A message's record as an operator is shown it: what its scripts asked, were told, wrote, answered
//! and logged. It is content.
//!
//! JSON values are given as their text, as bodies are, so that no reader rounds a number.

use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::encoding::{Encoding, for_display};
use pathways_model::record::{
    CallRecord, Entry, Json, LogLevel, Question, Record, Rejection, Response, Scope, StateKey,
    StateWrite, WriteKind,
};
use pathways_store::Millis;
use pathways_store::records::{RecordedRun, RunCause};

#[derive(Serialize, ToSchema)]
pub struct ShownRun {
    /// When its outputs were queued.
    pub at: Millis,
    pub cause: RunCause,
    /// Whether earlier answers were set aside.
    pub fresh: bool,
    /// The destinations that it was for. Null for all.
    pub destinations: Option<Vec<String>>,
    /// All of that but the time, in words.
    pub title: String,
    pub calls: Vec<ShownCall>,
}

#[derive(Serialize, ToSchema)]
pub struct ShownCall {
    /// Such as `transform` or `onReply of lab`.
    pub script: String,
    /// A call that failed has sent nothing and written nothing.
    pub failed: bool,
    /// In the order in which they happened.
    pub entries: Vec<ShownEntry>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum EntryKind {
    Lookup,
    Table,
    State,
    Reply,
    Write,
    Log,
    Response,
    Rejection,
}

#[derive(Serialize, ToSchema)]
pub struct ShownEntry {
    pub kind: EntryKind,
    /// Such as `look-up patient`, `state.set` or `log warn`.
    pub title: String,
    /// A look-up's arguments, or the key in a table or in state, as JSON.
    pub question: Option<String>,
    /// The answer or the written value, as JSON; or the text that was logged or told to the sender.
    pub value: Option<String>,
    /// Such as `kept for 30d`.
    pub note: Option<String>,
    /// Those of a response.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
}

#[derive(Serialize, ToSchema)]
pub struct ShownLog {
    /// That of its run.
    pub at: Millis,
    pub script: String,
    pub level: LogLevel,
    pub text: String,
}

impl ShownRun {
    pub fn of(run: &RecordedRun) -> Self {
        let occasion = &run.occasion;
        let mut title = String::from(match occasion.cause {
            RunCause::Received => "when received",
            RunCause::Replay => "in a replay",
            RunCause::Sync => "in a sync",
            RunCause::Resubmit => "when resubmitted",
            RunCause::After => "after earlier deliveries",
            RunCause::OnReply => "on a reply",
        });
        if let Some(names) = &occasion.destinations {
            title += &format!(", for {}", names.join(" and "));
        }
        // `onReply` always asks anew.
        if occasion.fresh && occasion.cause != RunCause::OnReply {
            title += ", asking anew";
        }
        Self {
            at: Millis(run.at),
            cause: occasion.cause,
            fresh: occasion.fresh,
            destinations: occasion.destinations.clone(),
            title,
            calls: ShownCall::all_in(&run.record),
        }
    }
}

impl ShownLog {
    pub fn all_in(run: &RecordedRun) -> impl Iterator<Item = Self> {
        run.record.logs().map(|(caller, line)| Self {
            at: Millis(run.at),
            script: caller.to_string(),
            level: line.level,
            text: line.text.0.clone(),
        })
    }
}

impl ShownCall {
    pub fn all_in(record: &Record) -> Vec<Self> {
        let shown = |call: &CallRecord| Self {
            script: call.caller.to_string(),
            failed: call.failed,
            entries: call.entries.iter().map(ShownEntry::of).collect(),
        };
        record.calls.iter().map(shown).collect()
    }
}

impl ShownEntry {
    fn of(entry: &Entry) -> Self {
        match entry {
            Entry::Answer { question, answer } => Self {
                value: answer.as_ref().map(text),
                note: answer.is_none().then(|| "not found".to_owned()),
                ..Self::of_question(question)
            },
            Entry::Write(write) => Self::of_write(write),
            Entry::RepeatedWrite(write) => Self {
                note: Some("done in an earlier run, and not again".to_owned()),
                ..Self::of_write(write)
            },
            Entry::Log(line) => Self {
                value: Some(line.text.0.clone()),
                ..Self::new(EntryKind::Log, format!("log {}", line.level))
            },
            Entry::Response(response) => Self::of_response(response),
            Entry::Rejection(rejection) => Self::of_rejection(rejection),
        }
    }

    fn new(kind: EntryKind, title: String) -> Self {
        Self {
            kind,
            title,
            question: None,
            value: None,
            note: None,
            headers: BTreeMap::new(),
        }
    }

    fn of_question(question: &Question) -> Self {
        match question {
            Question::Lookup(lookup) => Self {
                question: Some(text(&lookup.arguments)),
                ..Self::new(EntryKind::Lookup, format!("look-up {}", lookup.name))
            },
            Question::Table { name, key } => Self {
                question: Some(text(&Json::of(key))),
                ..Self::new(EntryKind::Table, format!("table {name}"))
            },
            Question::State(key) => Self::on_state(EntryKind::State, key, "get"),
            Question::Reply { destination, .. } => {
                Self::new(EntryKind::Reply, format!("reply of {destination}"))
            }
        }
    }

    /// It is titled as the script wrote it.
    fn on_state(kind: EntryKind, key: &StateKey, method: &str) -> Self {
        let object = match key.scope {
            Scope::Channel => "state",
            Scope::Shared => "sharedState",
        };
        Self {
            question: Some(text(&Json::of(&key.key))),
            ..Self::new(kind, format!("{object}.{method}"))
        }
    }

    fn of_write(write: &StateWrite) -> Self {
        let method = <&str>::from(write.kind);
        let keep = write.keep.filter(|_| write.kind != WriteKind::Delete);
        Self {
            value: write.value.as_ref().map(text),
            note: keep.map(|keep| format!("kept for {keep}")),
            ..Self::on_state(EntryKind::Write, &write.key, method)
        }
    }

    fn of_response(response: &Response) -> Self {
        let (body, encoding) = for_display(&response.body, None);
        let title = with_codes("response", [response.status.map(|it| it.to_string())]);
        Self {
            value: Some(body),
            note: (encoding == Encoding::Base64).then(|| "in base64".to_owned()),
            headers: response.headers.0.clone(),
            ..Self::new(EntryKind::Response, title)
        }
    }

    fn of_rejection(rejection: &Rejection) -> Self {
        let code = rejection.code.map(|it| it.to_string());
        let status = rejection.status.map(|it| it.to_string());
        Self {
            value: Some(rejection.reason.0.clone()),
            ..Self::new(
                EntryKind::Rejection,
                with_codes("rejection", [code, status]),
            )
        }
    }
}

fn text(json: &Json) -> String {
    json.text().to_owned()
}

fn with_codes(title: &str, codes: impl IntoIterator<Item = Option<String>>) -> String {
    let codes = codes.into_iter().flatten();
    codes.fold(title.to_owned(), |title, code| format!("{title} {code}"))
}
