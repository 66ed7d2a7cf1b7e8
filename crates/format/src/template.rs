//! Templates for file names, URLs and headers: literal text with values from a message in braces.

use std::cell::OnceCell;
use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::rewrite::at_delivery;
use crate::{Document, Path, Reading};
use pathways_model::{BatchLabel, EventId, Fault, MessageId, Meta, Payload, Stage};

/// Text in which `{messageId}`, `{eventId}`, `{receivedAt}`, `{meta.NAME}` and `{PATH}` are filled
/// in. `{{` and `}}` stand for braces.
#[derive(Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", title = "template")]
pub struct Template(Vec<Piece>);

#[derive(Clone, PartialEq, Eq)]
pub enum Piece {
    Literal(String),
    MessageId,
    EventId,
    ReceivedAt,
    Meta(String),
    Path(Path),
}

/// What a template is filled from.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    pub message_id: MessageId,
    pub event_id: &'a EventId,
    pub received_at: Timestamp,
    pub meta: &'a Meta,
    pub output: &'a Payload,
    pub received: Option<&'a Payload>,
    /// Set when the output is a whole batch.
    pub batch: Option<BatchLabel>,
}

impl Piece {
    /// What stands between its braces, unless it is literal.
    pub fn name(&self) -> Option<String> {
        Some(match self {
            Self::Literal(_) => return None,
            Self::MessageId => "messageId".to_owned(),
            Self::EventId => "eventId".to_owned(),
            Self::ReceivedAt => "receivedAt".to_owned(),
            Self::Meta(label) => format!("meta.{label}"),
            Self::Path(path) => path.to_string(),
        })
    }
}

impl Template {
    /// Its pieces in order. No two literals are neighbours.
    pub fn pieces(&self) -> &[Piece] {
        &self.0
    }

    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Literal(text) => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.iter().filter_map(|piece| match piece {
            Piece::Path(path) => Some(path),
            _ => None,
        })
    }

    /// What stands between each pair of braces.
    pub fn names(&self) -> impl Iterator<Item = String> {
        self.0.iter().filter_map(Piece::name)
    }

    pub fn has_paths(&self) -> bool {
        self.paths().next().is_some()
    }

    /// The text, with each value passed through `escape`. Literal text is left as it is.
    pub fn fill(
        &self,
        values: &Values<'_>,
        mut escape: impl FnMut(&str) -> String,
    ) -> Result<String, Fault> {
        let output = Lazy::new(values.output);
        // In the output's own format a path reads only the output: a transform may have emptied it.
        let received = values
            .received
            .filter(|it| it.format != values.output.format);
        let received = received.map(Lazy::new);
        let mut text = String::new();
        for piece in &self.0 {
            let value = match piece {
                Piece::Literal(literal) => {
                    text.push_str(literal);
                    continue;
                }
                Piece::MessageId => values.message_id.to_string(),
                Piece::EventId => values.event_id.to_string(),
                Piece::ReceivedAt => values.received_at.strftime("%Y%m%d%H%M%S").to_string(),
                Piece::Meta(name) => values.meta.get(name).cloned().unwrap_or_default(),
                Piece::Path(path) => match values.batch.and_then(|it| it.value_of(path.as_str())) {
                    Some(value) => value,
                    None => look_up(path, &output, received.as_ref())?,
                },
            };
            text.push_str(&escape(&value));
        }
        Ok(text)
    }
}

fn look_up(path: &Path, output: &Lazy, received: Option<&Lazy>) -> Result<String, Fault> {
    let mut value = output.first(path)?;
    // A JSON pointer and an XML path look alike, so only the content tells which was meant.
    if let Some(received) = received.filter(|_| value.as_ref().is_none_or(String::is_empty)) {
        value = received.first(path)?.or(value);
    }
    value.ok_or_else(|| {
        Fault::new(Stage::Delivery, "template").with_hint(format!(
            "{{{path}}} is a path in neither the output nor the message received; \
             correct the destination's template"
        ))
    })
}

/// A payload that is read when a path first needs it.
struct Lazy<'a> {
    payload: &'a Payload,
    document: OnceCell<Result<Document, Fault>>,
}

impl<'a> Lazy<'a> {
    fn new(payload: &'a Payload) -> Self {
        let document = OnceCell::new();
        Self { payload, document }
    }

    /// `None` if the path does not fit.
    fn first(&self, path: &Path) -> Result<Option<String>, Fault> {
        if path.check(self.payload.format).is_err() {
            return Ok(None);
        }
        let read = || Document::read_unambiguous(self.payload, &Reading::of(self.payload.format));
        match self.document.get_or_init(read) {
            Ok(document) => Ok(document.fits(path).then(|| document.first(path))),
            Err(fault) => Err(at_delivery(fault.clone())),
        }
    }
}

impl FromStr for Template {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const UNPAIRED: &str = "a brace has no partner; write {{ or }} for a brace itself";
        let mut pieces = Vec::new();
        let mut rest = text;
        while let Some(c) = rest.chars().next() {
            rest = &rest[c.len_utf8()..];
            match c {
                '{' | '}' if rest.starts_with(c) => rest = &rest[1..],
                '{' => {
                    let (name, after) = rest.split_once('}').ok_or(UNPAIRED)?;
                    pieces.push(placeholder(name.trim())?);
                    rest = after;
                    continue;
                }
                '}' => return Err(UNPAIRED),
                _ => {}
            }
            match pieces.last_mut() {
                Some(Piece::Literal(literal)) => literal.push(c),
                _ => pieces.push(Piece::Literal(c.into())),
            }
        }
        Ok(Self(pieces))
    }
}

fn placeholder(name: &str) -> Result<Piece, &'static str> {
    Ok(match name {
        "messageId" => Piece::MessageId,
        "eventId" => Piece::EventId,
        "receivedAt" => Piece::ReceivedAt,
        "" | "meta." => {
            return Err("braces must hold messageId, eventId, receivedAt, meta.NAME or a path");
        }
        _ => match name.strip_prefix("meta.") {
            Some(label) => Piece::Meta(label.to_owned()),
            None => Piece::Path(name.parse()?),
        },
    })
}

impl TryFrom<String> for Template {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

/// A header's template may hold a secret.
impl fmt::Debug for Template {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[template]")
    }
}
