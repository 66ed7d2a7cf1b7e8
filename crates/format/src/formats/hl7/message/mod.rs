//! An HL7 message that can be read and changed by path, and keeps every byte that was not touched.

mod charset;
mod edit;
mod element;
mod query;
mod redact;
mod structure;

use std::borrow::Cow;

use super::delimiters::Delimiters;
use super::header::declared_in;
use super::lines::first_segment;
use super::names::{is_header, leading_name};
use super::segments::Segments;
use super::{Path, fields};
use crate::charset::Declared;
use crate::formats::syntax::Input;
use crate::{Charset, refusal};
use charset::CHARSET;
pub(crate) use element::Element;
use pathways_model::{Content, Fault};
pub(super) use structure::Level;

#[derive(Clone)]
pub struct Message {
    segments: Segments,
    delimiters: Delimiters,
    charset: Charset,
    /// MSH-18 as it was when `charset` was settled.
    declared: Box<str>,
    /// The bytes received, until the first change.
    untouched: Option<Content>,
}

impl Message {
    pub(super) fn read(input: &Input) -> Result<Self, Fault> {
        let mut message = Self::in_charset(&input.text, input.charset)?;
        message.untouched = Some(input.payload.content.clone());
        Ok(message)
    }

    /// Reads text. It will be written in the set that its MSH-18 names, or else in UTF-8.
    pub fn parse(text: &str) -> Result<Self, Fault> {
        let charset = match declared_in(text.as_bytes()) {
            Declared::Known(charset) if !charset.is_wide() => charset,
            _ => Charset::UTF_8,
        };
        Self::in_charset(text, charset)
    }

    fn in_charset(text: &str, charset: Charset) -> Result<Self, Fault> {
        let start = &text[first_segment(text.as_bytes())..];
        if !start.starts_with("MSH") {
            return Err(no_header(start));
        }
        Self::piece(text, charset)
    }

    /// A message or, in a batch, an envelope's header with what follows it.
    pub(crate) fn piece(text: &str, charset: Charset) -> Result<Self, Fault> {
        let start = &text[first_segment(text.as_bytes())..];
        let header = leading_name(start.as_bytes()).filter(|&name| is_header(name));
        let delimiters = header.and_then(|name| Delimiters::read(&start[name.len()..]));
        let delimiters = delimiters.ok_or_else(|| no_header(start))?;
        let segments = Segments::read(text, delimiters.field as u8)
            .map_err(|error| refusal("too-many-segments", error.to_string()))?;
        let declared = fields::find(segments.text(0), &CHARSET, &delimiters);
        Ok(Self {
            declared: declared.unwrap_or_default().into(),
            segments,
            delimiters,
            charset,
            untouched: None,
        })
    }

    /// The bytes of memory that it holds, for a caller that has a limit to keep.
    pub fn size(&self) -> usize {
        self.segments.size()
    }

    /// The first leaf at the path, unescaped; empty if there is none.
    pub fn get(&self, path: &Path) -> Cow<'_, str> {
        let field = path.field.or(Some(1));
        let path = Path { field, ..*path };
        match self.raw(&path) {
            raw if path.is_delimiters() => Cow::Borrowed(raw),
            raw => self.value(raw),
        }
    }

    /// Everything at the path, as it is encoded.
    pub fn raw(&self, path: &Path) -> &str {
        let place = self.position(path);
        place.map_or("", |place| self.raw_at(place, path))
    }

    /// How many segments have the path's name or, for a field, how many repetitions it has.
    pub fn count(&self, path: &Path) -> usize {
        match path.field {
            None => self.segments.count(path.segment),
            Some(_) => self.repetitions(path).len(),
        }
    }

    /// The repetitions of the path's field, as they are encoded.
    pub fn repetitions(&self, path: &Path) -> Vec<&str> {
        let place = self.position(path);
        place.map_or_else(Vec::new, |place| self.repetitions_at(place, path))
    }

    /// The number of segments, counting lines that have no usable name.
    pub fn segment_count(&self) -> usize {
        self.segments.len()
    }

    /// Where the path's segment stands among all segments, from 0.
    pub fn position(&self, path: &Path) -> Option<usize> {
        self.segments
            .place(path.segment, path.occurrence.unwrap_or(1))
    }

    /// Every segment's name and occurrence, in order. A line with no usable name has an empty one.
    pub fn segments(&self) -> impl Iterator<Item = (&str, usize)> {
        self.segments.names()
    }

    /// Which of the segments with its name stands at this position, from 1; 0 past the last.
    pub fn occurrence_at(&self, position: usize) -> usize {
        match position < self.segments.len() {
            true => self.segments.occurrence(position),
            false => 0,
        }
    }

    /// The segments with their line ends.
    pub fn to_text(&self) -> String {
        self.segments.join("")
    }

    /// The text of an encoded value, with its separators.
    pub(super) fn text_of<'a>(&self, raw: &'a str) -> Cow<'a, str> {
        self.delimiters.unescape(raw, self.charset)
    }

    /// An encoded value as text and, as `Err`, the codes of the escapes that are not a delimiter.
    pub(super) fn pieces_of<'a>(&self, raw: &'a str) -> Vec<Result<Cow<'a, str>, &'a str>> {
        self.delimiters.pieces(raw)
    }

    /// The first leaf of an encoded value, as text.
    pub(super) fn value<'a>(&self, raw: &'a str) -> Cow<'a, str> {
        let leaf = fields::first_leaf(raw, &self.delimiters);
        self.delimiters.unescape(leaf, self.charset)
    }

    fn raw_at(&self, place: usize, path: &Path) -> &str {
        fields::find(self.segments.text(place), path, &self.delimiters).unwrap_or_default()
    }

    fn repetitions_at(&self, place: usize, path: &Path) -> Vec<&str> {
        let field = self.raw_at(place, &path.whole_field());
        match self.delimiters.repetition {
            _ if path.is_delimiters() => vec![field],
            _ if field.is_empty() => Vec::new(),
            Some(separator) => field.split(separator).collect(),
            None => vec![field],
        }
    }
}

fn no_header(start: &str) -> Fault {
    let hint = match start.as_bytes() {
        [] => "the message is empty",
        [b'M', b'S', b'H', ..] => "MSH-1 and MSH-2 do not hold usable delimiters",
        [b'F' | b'B', b'H', b'S', ..] => {
            "this is a batch; send its messages one by one, or use a file or HTTP source"
        }
        [b'M', 0, ..] | [0, b'M', ..] => {
            "the message does not start with an MSH segment; if it is UTF-16, set `charset` on \
             the source"
        }
        _ => "the message does not start with an MSH segment; check the channel's `format`",
    };
    refusal("not-hl7", hint)
}
