//! What a format must provide. Most methods have a default, for a format that lacks the feature.

use std::borrow::Cow;
use std::ops::Range;

use super::acknowledgements::Acknowledgements;
use super::join::{Join, JoinSettings};
use super::{Body, Reading};
use crate::charset::Declared;
use crate::part::Parts;
use crate::{Charset, Path, refusal};
use pathways_model::{Fault, Payload};

/// The index names of a message's type and control id.
pub const TYPE: &str = "type";
pub const CONTROL_ID: &str = "controlId";

/// The fixed facts about a format.
pub struct Properties {
    /// For the names of files, without the dot.
    pub extension: &'static str,
    /// The Content-Type that it is sent under.
    pub media_type: &'static str,
    /// The character set that the media type implies, so that a Content-Type leaves it out.
    pub implied_charset: Option<Charset>,
    /// Whether the bytes are in a character set at all.
    pub is_text: bool,
    pub script_class: ScriptClass,
    /// Whether its paths name columns, so that a channel's `csv` settings apply.
    pub has_columns: bool,
    /// Whether a JSON object, such as a database row or a test event, is a message in it.
    pub takes_json: bool,
    /// Whether a message names its event. Each output is then read, and must be well formed.
    pub has_events: bool,
    /// The names and paths that every channel can be searched by.
    pub index: &'static [(&'static str, &'static str)],
    /// The one of those names under which a message is also found by its event.
    pub event_index: Option<&'static str>,
    /// The paths of a patient's identifiers, the main one first. They keep deliveries in order.
    pub patient: &'static [&'static str],
    /// The value that stands for null.
    pub null: Option<&'static str>,
    /// Whether content in this format could turn out to be FHIR.
    pub may_be_fhir: bool,
    /// Text that every FHIR resource in this format holds.
    pub fhir_mark: Option<&'static str>,
    /// Whether HTTP receivers refuse it in the body of a reply whose status is a success.
    pub is_refused_in_body: bool,
    /// Whether a channel can `validate` it.
    pub has_profiles: bool,
}

impl Properties {
    /// Plain text, which the other formats state their differences from.
    pub(super) const TEXT: Self = Self {
        extension: "txt",
        media_type: "text/plain",
        implied_charset: None,
        is_text: true,
        script_class: ScriptClass::Plain,
        has_columns: false,
        takes_json: false,
        has_events: false,
        index: &[],
        event_index: None,
        patient: &[],
        null: None,
        may_be_fhir: true,
        fhir_mark: None,
        is_refused_in_body: false,
        has_profiles: false,
    };
}

/// The kind of object that stands for a message in a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScriptClass {
    Hl7Message,
    XmlElement,
    CsvRows,
    /// A string, bytes or a value of JSON. An object is written as JSON.
    Plain,
}

/// A payload and its text, with any byte order mark.
pub(crate) struct Input<'a> {
    pub payload: &'a Payload,
    pub reading: &'a Reading,
    pub text: Cow<'a, str>,
    pub charset: Charset,
}

impl Input<'_> {
    /// The paths in a format's own notation. One that `parse` refuses fails the redaction.
    pub fn own_paths<'p, P>(
        &self,
        paths: &'p [Path],
        parse: impl Fn(&'p str) -> Option<P>,
    ) -> Result<Vec<P>, Fault> {
        let own = |path: &'p Path| parse(path.as_str()).ok_or_else(|| self.no_such_path(path));
        paths.iter().map(own).collect()
    }

    pub fn no_such_path(&self, path: &Path) -> Fault {
        let format = self.payload.format;
        cannot_redact(format!("{path} is no path in this {format} content"))
    }
}

pub(super) fn cannot_redact(why: impl Into<String>) -> Fault {
    refusal("cannot-redact", why)
}

/// A format.
pub(crate) trait Syntax {
    fn properties(&self) -> &'static Properties;

    /// Reads one message, or says what stands in the way.
    fn read(&self, input: &Input) -> Result<Box<dyn Parsed>, Fault>;

    /// Parts a file or a body into its messages. A fault refuses the whole.
    fn split(&self, whole: &Payload, _: &Reading, parts: &mut Parts) -> Result<(), Fault> {
        parts.push(whole.clone().into())
    }

    /// An empty batch. `None` if one file cannot hold several of its messages.
    fn join(&self, _: &JoinSettings) -> Option<Box<dyn Join>> {
        None
    }

    /// Whether a path is in this format's notation and, if not, what such a path looks like.
    /// `None` if the format has no paths.
    fn check_path(&self, _path: &str) -> Option<Result<(), String>> {
        None
    }

    /// Whether a path is in this format's notation, and names a value that a search can compare.
    fn names_value(&self, path: &str) -> bool {
        self.check_path(path) == Some(Ok(()))
    }

    /// The text of the values with their escapes resolved, for a search. `None` if it has no escape.
    fn unescaped(&self, _input: &Input) -> Result<Option<String>, Fault> {
        Ok(None)
    }

    /// The text without what the paths name, and the set to write it in. The input may hold several
    /// messages or a batch: redact every one, or fail. There is at least one path.
    fn redact(&self, input: &Input, paths: &[Path]) -> Result<(String, Charset), Fault> {
        Err(input.no_such_path(&paths[0]))
    }

    /// Refuses a message that breaks the channel's profile.
    fn validate(&self, _input: &Input) -> Result<(), Fault> {
        Ok(())
    }

    /// What its standard calls the field at a path.
    fn field_name(&self, _path: &str) -> Option<&'static str> {
        None
    }

    /// How a message names its own character set.
    fn declaration(&self) -> &dyn Declaration {
        &Undeclared
    }

    /// Whether a reply with this media type is in this format. No two formats may claim one type.
    fn has_media_type(&self, media_type: &str) -> bool {
        media_type == self.properties().media_type
    }

    /// Whether a string of no stated format is taken for a message in this one.
    fn is_message(&self, _text: &str) -> bool {
        false
    }

    /// Whether plain text starts as a message or a batch in this format does.
    fn starts(&self, _text: &str) -> bool {
        false
    }

    /// Whether the payload, which may also be plain text, holds several of this format's messages,
    /// or cannot be shown not to.
    fn may_hold_several(&self, _payload: &Payload) -> bool {
        false
    }

    /// How its senders are answered, if the format has a way of its own.
    fn acknowledgements(&self) -> Option<&'static dyn Acknowledgements> {
        None
    }

    /// Where the time of sending lies, which a sender may renew when it sends a message again.
    fn time_sent(&self, _bytes: &[u8]) -> Option<Range<usize>> {
        None
    }

    /// The text laid out in lines for a person, if that loses nothing.
    fn in_lines(&self, _text: &str) -> Option<String> {
        None
    }
}

/// A message that was read. A path may be in another format's notation.
pub trait Parsed: Send {
    fn into_body(self: Box<Self>) -> Body;

    /// Every value under its path, to compare two messages by. `None` if it has no fields.
    fn fields(&self) -> Option<Vec<(String, String)>> {
        None
    }

    /// Whether the path could name a value here: it is in this format's notation, and names a
    /// column of this table or starts at this tree's root.
    fn fits(&self, _path: &Path) -> bool {
        false
    }

    /// The value in every occurrence and repetition that the path does not fix by an index.
    fn all(&self, _path: &Path) -> Vec<String> {
        Vec::new()
    }

    /// Whether a search for exactly this value at the path finds the message.
    fn has(&self, path: &Path, value: &str) -> bool {
        self.all(path).iter().any(|found| found == value)
    }

    /// The first value at the path; empty if there is none.
    fn first(&self, path: &Path) -> String {
        self.all(path).into_iter().next().unwrap_or_default()
    }

    /// What a grant's `events` are compared with, such as `ADT^A01` or the name of a FHIR resource.
    fn event(&self) -> Option<String> {
        None
    }

    /// Fails if a path that names one value could find two, so that the first is only a guess.
    fn unambiguous(&self) -> Result<(), Fault> {
        Ok(())
    }

    /// Whether it turned out to be several messages, of which paths would see only the first.
    fn is_several(&self) -> bool {
        false
    }

    /// Whether it names two patients, so that no one ordering key covers it.
    fn is_merge(&self) -> bool {
        false
    }
}

/// How a format names its character set within a message, as MSH-18 does. By default it does not.
pub(crate) trait Declaration {
    /// What bytes with no byte order mark say.
    fn declared(&self, _bytes: &[u8]) -> Declared {
        Declared::Nothing
    }

    /// Text that was read in one set, as it is to be written in another, which it then names.
    fn converted(&self, text: &str, _from: Charset, _to: Charset) -> Result<String, Fault> {
        Ok(text.to_owned())
    }

    /// The text with each false declaration naming this set; `None` if none is false.
    fn corrected(&self, _text: &str, _charset: Charset) -> Option<String> {
        None
    }

    /// What a transform must do for its output to be written in UTF-8.
    fn advice(&self) -> &'static str {
        "declare the encoding UTF-8"
    }

    fn decode<'a>(&self, bytes: &'a [u8], charset: Charset) -> Option<Cow<'a, str>> {
        charset.decode(bytes)
    }

    fn encode(&self, text: String, charset: Charset) -> Option<Vec<u8>> {
        charset.encode(text)
    }
}

struct Undeclared;

impl Declaration for Undeclared {}
