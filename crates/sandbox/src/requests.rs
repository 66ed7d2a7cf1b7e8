//! What a transform can ask of the engine, and the JSON in which it asks.
//!
//! Scripts and WASI modules write the same JSON, so they have the same abilities and errors.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use pathways_model::record::{
    Json, LogLevel, Lookup, Rejection, Response, Scope, StateKey, StateWrite, Told, WriteKind,
};
use pathways_model::{AckCode, Fault, Format, Payload, Private, Span};

/// These say where a response ends or what becomes of the connection, so only the engine sets them.
const FRAMING_HEADERS: [&str; 7] = [
    "connection",
    "content-length",
    "keep-alive",
    "te",
    "trailer",
    "transfer-encoding",
    "upgrade",
];

const LOOKUP: &str = "lookup() takes the name of a look-up, and an object of arguments";
const TABLE: &str = "table() takes the name of a table, and a key is a string or a number";
const KEY: &str = "a key of the state is a string that is not empty";
const VALUE: &str = "set() takes a value that JSON can hold; to remove a key, use delete()";
const KEEP: &str =
    "the options of set() and increment() are { keep }, with a duration such as \"30d\"";
const REPLY: &str = "a reply is asked for by the name of its destination";
const REJECT: &str = "reject() takes a reason, and the options { code, status }: AE, AR, CE or CR, \
    and a status from 400 to 599";
const RESPOND: &str = "the options of respond() are { status, headers, format }, with a status from \
    200 to 599";
const HEADERS: &str = "a header of respond() needs a plain name, and a value of printable ASCII on \
    one line; Connection, Content-Length, Transfer-Encoding and the like are set by the engine";
const BODY: &str = "a module's response has a `body` of text, in the `format` that it names";
const UNKNOWN: &str = "a request is a JSON object with one key: lookup, table, get, set, delete, \
    increment, reply, reject or respond";

pub enum Request {
    Lookup(Lookup),
    Table {
        name: String,
        key: String,
    },
    Get(StateKey),
    /// An increment has no value yet.
    Write(StateWrite),
    Reply {
        destination: String,
    },
    Reject(Rejection),
    Respond(Response),
}

/// The engine's side of a call.
pub trait Requests: Send + Sync {
    /// A fault ends the call, and the transform cannot catch it.
    fn answer(&self, request: Request) -> Result<Told, Fault>;

    fn has_room_for_logs(&self) -> bool;

    fn log(&self, level: LogLevel, text: &str);

    /// How much processor time a run used that was told [`Told::Later`].
    fn note_time(&self, time: Duration);
}

/// What is wrong with a request, in words that quote nothing of it.
pub type Misuse = &'static str;

impl Request {
    pub(crate) fn read(json: &str) -> Result<Self, Misuse> {
        let request: BTreeMap<&str, &RawValue> = serde_json::from_str(json).or(Err(UNKNOWN))?;
        let [(kind, fields)] = Vec::from_iter(request)[..] else {
            return Err(UNKNOWN);
        };
        let fields = fields.get();
        match kind {
            "lookup" => parse::<WrittenLookup>(fields, LOOKUP).map(WrittenLookup::checked),
            "table" => {
                parse(fields, TABLE).map(|WrittenRow { name, key }| Self::Table { name, key })
            }
            "get" => parse::<WrittenState>(fields, KEY)?.key().map(Self::Get),
            "set" => parse::<WrittenState>(fields, KEY)?.write(WriteKind::Set),
            "delete" => parse::<WrittenState>(fields, KEY)?.write(WriteKind::Delete),
            "increment" => parse::<WrittenState>(fields, KEY)?.write(WriteKind::Increment),
            "reply" => {
                parse(fields, REPLY).map(|WrittenReply { name }| Self::Reply { destination: name })
            }
            "reject" => parse::<WrittenRejection>(fields, REJECT)?.checked(),
            "respond" => ResponseOptions::read(fields)?.with_own_body(),
            _ => Err(UNKNOWN),
        }
    }
}

/// The parser's own error could quote the message.
fn parse<T: DeserializeOwned>(json: &str, misuse: Misuse) -> Result<T, Misuse> {
    serde_json::from_str(json).or(Err(misuse))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenLookup {
    name: String,
    arguments: Option<BTreeMap<String, Json>>,
}

impl WrittenLookup {
    fn checked(self) -> Request {
        let (name, arguments) = (self.name, Json::of(&self.arguments.unwrap_or_default()));
        Request::Lookup(Lookup { name, arguments })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRow {
    name: String,
    key: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenReply {
    name: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenState {
    key: String,
    #[serde(default)]
    shared: bool,
    #[serde(default, deserialize_with = "Json::present")]
    value: Option<Json>,
    keep: Option<Json>,
}

impl WrittenState {
    /// An empty key is a field that the message lacks, under which patients would be mixed up.
    fn key(&self) -> Result<StateKey, Misuse> {
        if self.key.is_empty() {
            return Err(KEY);
        }
        Ok(StateKey {
            scope: if self.shared {
                Scope::Shared
            } else {
                Scope::Channel
            },
            key: Private(self.key.clone()),
        })
    }

    fn write(self, kind: WriteKind) -> Result<Request, Misuse> {
        let key = self.key()?;
        if self.value.is_some() != (kind == WriteKind::Set) {
            return Err(VALUE);
        }
        let keep = self.keep.map(|keep| parse::<Span>(keep.text(), KEEP));
        let keep = keep.transpose()?;
        if keep.is_some_and(|keep| keep.0 < Duration::from_millis(1)) {
            return Err(KEEP);
        }
        let value = self.value;
        Ok(Request::Write(StateWrite {
            key,
            kind,
            value,
            keep,
        }))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRejection {
    reason: String,
    code: Option<AckCode>,
    status: Option<u16>,
}

impl WrittenRejection {
    fn checked(self) -> Result<Request, Misuse> {
        let is_error = self.status.is_none_or(|it| (400..600).contains(&it));
        if !is_error || self.code.is_some_and(AckCode::is_positive) {
            return Err(REJECT);
        }
        Ok(Request::Reject(Rejection {
            reason: Private(self.reason),
            code: self.code,
            status: self.status,
        }))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct ResponseOptions {
    status: Option<u16>,
    #[serde(default)]
    headers: BTreeMap<String, String>,
    pub format: Option<Format>,
    /// A script hands over its body as it does an output.
    body: Option<String>,
}

impl ResponseOptions {
    pub fn read(json: &str) -> Result<Self, Misuse> {
        parse(json, RESPOND)
    }

    pub fn with_body(self, body: Payload) -> Result<Request, Misuse> {
        if self.status.is_some_and(|it| !(200..600).contains(&it)) {
            return Err(RESPOND);
        }
        let headers = self.headers.into_iter().map(header);
        Ok(Request::Respond(Response {
            body,
            status: self.status,
            headers: Private(headers.collect::<Result<_, _>>()?),
        }))
    }

    fn with_own_body(mut self) -> Result<Request, Misuse> {
        let text = self.body.take().unwrap_or_default();
        let format = self
            .format
            .unwrap_or_else(|| pathways_format::recognised(&text));
        self.with_body(pathways_format::from_text(text, format).or(Err(BODY))?)
    }
}

fn header((name, value): (String, String)) -> Result<(String, String), Misuse> {
    let name = name.to_ascii_lowercase();
    let in_name = |sign: char| sign.is_ascii_alphanumeric() || "-_.".contains(sign);
    let in_value = |sign: char| sign.is_ascii_graphic() || sign == ' ';
    let is_valid = !name.is_empty() && name.chars().all(in_name) && value.chars().all(in_value);
    if !is_valid || FRAMING_HEADERS.contains(&name.as_str()) {
        return Err(HEADERS);
    }
    Ok((name, value))
}
