//! The MSH segment, read from bytes that may not decode, so that even those can be answered.

use std::ops::Range;
use std::sync::LazyLock;

use super::delimiters::{Delimiters, delimiters_after};
use super::japanese;
use super::lines::{Lines, first_segment};
use crate::charset::Declared;
use crate::{Charset, is_blank};

/// A longer first line is no header, and is not worth copying.
const MAX_HEADER: usize = 64 * 1024;

const CHARSET_FIELD: usize = 18;

/// Version 2.5 is `[2, 5, 0]`.
pub(super) type Version = [u8; 3];

/// A message's first segment, as it was encoded.
#[derive(Clone)]
pub struct Header {
    line: Vec<u8>,
    /// Where in the line each field ends.
    ends: Vec<usize>,
    /// Where the line starts in the message.
    offset: usize,
    pub(super) delimiters: Delimiters,
}

impl Header {
    /// `None` unless the bytes start with `MSH` and usable delimiters.
    pub fn read(message: &[u8]) -> Option<Self> {
        let (offset, line) = first_line(message)?;
        let delimiters = delimiters_after(line.strip_prefix(b"MSH")?)?;
        // A line break in a field must not be echoed into an acknowledgement.
        let on_one_line = |&byte: &u8| match byte {
            b'\r' | b'\n' => b' ',
            _ => byte,
        };
        let header = Self {
            line: line.iter().map(on_one_line).collect(),
            ends: field_ends(line, delimiters.field, Charset::ASCII),
            offset,
            delimiters,
        };
        Some(header.in_double_byte_set().unwrap_or(header))
    }

    /// In some sets the second byte of a character can be the field separator, and MSH-18 can only
    /// be found by splitting in the set that it names. So each such set is tried. Where MSH-18 is
    /// empty, the right split is the one that has the version in its place.
    fn in_double_byte_set(&self) -> Option<Self> {
        if self.line.is_ascii() {
            return None;
        }
        let has_version = |header: &Self| matches!(header.version(), Some([2, ..]));
        Charset::DOUBLE_BYTE.into_iter().find_map(|charset| {
            let mut header = self.clone();
            header.ends = field_ends(&self.line, self.delimiters.field, charset);
            let is_named = header.declared() == Declared::Known(charset);
            let is_better = has_version(&header) && !has_version(self);
            ((is_named || is_better) && charset.decode(&self.line).is_some()).then_some(header)
        })
    }

    /// What is assumed of a sender that gave no header.
    pub(super) fn standard() -> &'static Self {
        static STANDARD: LazyLock<Header> = LazyLock::new(|| {
            Header::read(b"MSH|^~\\&|||||||||P|2.5").expect("the standard delimiters are usable")
        });
        &STANDARD
    }

    /// A field from MSH-2 on, still encoded; empty if it is absent.
    pub fn field(&self, number: usize) -> &[u8] {
        self.in_line(number).map_or(&[], |field| &self.line[field])
    }

    /// A component of a field, counted from 1.
    pub fn component(&self, field: usize, number: usize) -> &[u8] {
        let mut components = split(self.field(field), Some(self.delimiters.component));
        components.nth(number.saturating_sub(1)).unwrap_or_default()
    }

    /// MSH-10.
    pub fn control_id(&self) -> &[u8] {
        self.field(10)
    }

    /// Text as it must be written to stay one value of this message. `None` if that takes an
    /// escape character, and MSH-2 has none.
    pub fn escape(&self, value: &str) -> Option<String> {
        Some(self.delimiters.escape(value).ok()?.into_owned())
    }

    /// MSH-12 as numbers; `None` if it is no version.
    pub(super) fn version(&self) -> Option<Version> {
        let text = str::from_utf8(self.component(12, 1)).ok()?;
        let mut numbers = text.trim().split('.').map(|number| number.parse().ok());
        let (major, minor) = (numbers.next()??, numbers.next()??);
        Some([major, minor, numbers.next().flatten().unwrap_or(0)])
    }

    /// Where a field lies in the message.
    pub(crate) fn span(&self, number: usize) -> Option<Range<usize>> {
        let Range { start, end } = self.in_line(number)?;
        Some(self.offset + start..self.offset + end)
    }

    /// What MSH-18 says. Where it repeats, the set that goes beyond ASCII is the one that counts.
    pub(crate) fn declared(&self) -> Declared {
        let mut declared = Declared::Nothing;
        for name in split(self.field(CHARSET_FIELD), self.delimiters.repetition) {
            let name = String::from_utf8_lossy(name);
            // Most messages name none, and a search of all names is slow.
            if is_blank(&name) {
                continue;
            }
            match Charset::named(&name) {
                Some(Charset::ASCII) if declared == Declared::Unknown => {}
                Some(Charset::ASCII) => declared = Declared::Known(Charset::ASCII),
                Some(charset) => return Declared::Known(charset),
                None => declared = Declared::Unknown,
            }
        }
        declared
    }

    fn in_line(&self, number: usize) -> Option<Range<usize>> {
        let (end, earlier) = self.ends.get(..number.max(1))?.split_last()?;
        Some(earlier.last().map_or(0, |separator| separator + 1)..*end)
    }
}

/// Where the first segment starts, and its text.
fn first_line(message: &[u8]) -> Option<(usize, &[u8])> {
    let offset = first_segment(message);
    let head = &message[..message.len().min(offset + MAX_HEADER)];
    Some((offset, &head[Lines::new(head, offset).next()?.text]))
}

/// What the MSH-18 of a message says.
pub(super) fn declared_in(message: &[u8]) -> Declared {
    // This is asked at each step of a message's way, and most headers end before that field.
    let header = may_reach_field(message, CHARSET_FIELD).then(|| Header::read(message));
    (header.flatten()).map_or(Declared::Nothing, |header| header.declared())
}

fn may_reach_field(message: &[u8], number: usize) -> bool {
    let Some((_, [_, _, _, separator, rest @ ..])) = first_line(message) else {
        return false;
    };
    // MSH-2 comes first, and each separator starts one more field.
    2 + memchr::memchr_iter(*separator, rest).count() >= number
}

/// The places of the separators that are no part of another character, and the end of the line.
fn field_ends(line: &[u8], separator: char, charset: Charset) -> Vec<usize> {
    let mut ends = Vec::with_capacity(24);
    if charset == Charset::ASCII && !japanese::has_switch(line) {
        ends.extend(memchr::memchr_iter(separator as u8, line).chain([line.len()]));
        return ends;
    }
    let (mut at, mut in_ascii) = (0, true);
    while let Some(&byte) = line.get(at) {
        in_ascii = japanese::switch_at(&line[at..]).unwrap_or(in_ascii);
        if in_ascii && char::from(byte) == separator {
            ends.push(at);
        }
        at += 1 + usize::from(charset.starts_pair(byte));
    }
    ends.push(line.len());
    ends
}

pub(super) fn split(bytes: &[u8], separator: Option<char>) -> impl Iterator<Item = &[u8]> {
    bytes.split(move |&byte| byte.is_ascii() && Some(char::from(byte)) == separator)
}
