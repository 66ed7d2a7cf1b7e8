//! Where segments start and end.
//!
//! Senders let line breaks into fields, so a line break ends a segment only if the next line opens
//! one. After a CR, or the line end that the header has, any segment name does that. After another
//! kind of break only a known name does, since an address may well go on with `USA|`.
//!
//! A whole header starts a segment wherever it stands, even with no line end before it.

use std::ops::Range;

use bytes::Bytes;
use memchr::memchr3_iter;

use super::delimiters::delimiters_after;
use super::names::{Name, has_irregular_name, is_header, is_known, leading_name, name_of};

/// An MSH with so many field separators has reached its version, the last field that it must have.
const SEPARATORS_OF_WHOLE_HEADER: usize = 11;

/// How far to look for the end of a header that starts within a line.
const MAX_HEADER_IN_LINE: usize = 1024;

/// A segment, and what parts it from the next.
pub(super) struct Line {
    /// `None` for a segment with an irregular name, or for stray text after a header.
    pub name: Option<Name>,
    pub text: Range<usize>,
    pub ending: Range<usize>,
}

/// The segments of a message, or of several.
pub(super) struct Lines<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Where the line ends and the padding after the last segment begin.
    end: usize,
    separator: u8,
    /// The header's line end, once the header has ended.
    usual_end: Option<&'static str>,
}

impl<'a> Lines<'a> {
    pub fn new(bytes: &'a [u8], start: usize) -> Self {
        let separator = match bytes[start..] {
            [a, b, c, separator, ..] if is_header([a, b, c]) => separator,
            _ => b'|',
        };
        Self {
            bytes,
            at: start,
            end: without_padding(bytes).len().max(start),
            separator,
            usual_end: None,
        }
    }

    /// Where the text of the current segment ends, and where the next segment starts.
    fn end_of_segment(&self, name: Option<Name>) -> (usize, usize) {
        let mut separators = 0;
        let mut from = self.at;
        while let Some(end) = line_end_or_header(&self.bytes[..self.end], from) {
            let next = end + self.filler_at(end);
            if next == end || next >= self.end || self.opens_segment(end, next) {
                return (end, next);
            }
            if let Some(header) = name.filter(|&name| is_header(name)) {
                let line = self.bytes[from..end].iter();
                separators += line.filter(|&&byte| byte == self.separator).count();
                if &header != b"MSH" || separators >= SEPARATORS_OF_WHOLE_HEADER {
                    return (end, next);
                }
            }
            from = next;
        }
        (self.end, self.bytes.len())
    }

    fn filler_at(&self, at: usize) -> usize {
        let rest = self.bytes[at..].iter();
        rest.take_while(|&&byte| is_filler(byte)).count()
    }

    /// Whether the line at `next`, which follows the line break at `end`, opens a segment.
    fn opens_segment(&self, end: usize, next: usize) -> bool {
        let line = &self.bytes[next..self.end];
        if opens_header(line, self.separator) {
            return true;
        }
        let kind = line_end(&self.bytes[end..]);
        let is_usual = kind == "\r" || self.usual_end.is_none_or(|usual| usual == kind);
        let Some(name) = name_of(line, self.separator) else {
            return is_usual && has_irregular_name(line, self.separator);
        };
        if line.get(name.len()) == Some(&self.separator) {
            return is_usual || is_known(name);
        }
        // A name alone on its line is more often a word of a report, such as NEG.
        (is_usual || kind == "\r\n") && is_known(name) && !is_header(name)
    }
}

impl Iterator for Lines<'_> {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let start = self.at;
        let line = self.bytes.get(start..self.end)?;
        if line.is_empty() {
            return None;
        }
        if opens_header(line, self.separator) {
            self.separator = line[3];
            self.usual_end = None;
        }
        let name = name_of(line, self.separator);
        let (end, next) = self.end_of_segment(name);
        self.usual_end.get_or_insert(line_end(&self.bytes[end..]));
        self.at = next;
        Some(Line {
            name,
            text: start..end,
            ending: end..next,
        })
    }
}

/// What may stand between segments: line ends, blanks, the edges of an MLLP frame, NUL, and the
/// end-of-file mark of DOS.
pub(super) fn is_filler(byte: u8) -> bool {
    matches!(
        byte,
        b'\r' | b'\n' | b' ' | b'\t' | 0x0B | 0x1C | 0x0C | 0 | 0x1A
    )
}

/// The bytes up to the end of the last value, which keeps its blanks.
pub(super) fn without_padding(bytes: &[u8]) -> &[u8] {
    let filler = bytes.iter().rev().take_while(|&&byte| is_filler(byte));
    let end = bytes.len() - filler.count();
    let blanks = bytes[end..].iter().take_while(|it| b" \t".contains(it));
    &bytes[..end + blanks.count()]
}

/// The kind of line end that the bytes start with; CR if they start with none.
pub(super) fn line_end(bytes: &[u8]) -> &'static str {
    match bytes {
        [b'\r', b'\n', ..] => "\r\n",
        [b'\n', ..] => "\n",
        _ => "\r",
    }
}

/// Whether a line starts with MSH, BHS or FHS, in the delimiters so far or in its own.
pub(super) fn opens_header(line: &[u8], separator: u8) -> bool {
    let Some(name) = leading_name(line).filter(|&name| is_header(name)) else {
        return false;
    };
    let after = &line[name.len()..];
    after.first() == Some(&separator)
        || delimiters_after(after).is_some_and(|it| it.repetition.is_some())
}

fn line_end_or_header(bytes: &[u8], from: usize) -> Option<usize> {
    let line = &bytes[from..];
    let found = memchr3_iter(b'\r', b'\n', b'H', line).find_map(|at| match line[at] {
        b'H' => header_around(line, at),
        _ => Some(at),
    });
    found.map(|at| from + at)
}

/// Where a header starts within the line, if the H of its name is at `at`.
pub(super) fn header_around(line: &[u8], at: usize) -> Option<usize> {
    let start = match &line[..=at] {
        [_, .., b'M', b'S', b'H'] => at - 2,
        [_, .., b'B' | b'F', b'H'] if line.get(at + 1) == Some(&b'S') => at - 1,
        _ => return None,
    };
    let header = &line[start..line.len().min(start + MAX_HEADER_IN_LINE)];
    (has_all_delimiters(&header[3..]) && is_whole_header(header)).then_some(start)
}

/// A report may quote the start of a header. A real MSH has its type and version, and a real FHS
/// or BHS has another header after it.
fn is_whole_header(text: &[u8]) -> bool {
    let separator = text[3];
    let end = memchr::memchr2(b'\r', b'\n', text).unwrap_or(text.len());
    if !text.starts_with(b"MSH") {
        let next_line = text.len() - text[end..].trim_ascii_start().len();
        return (4..=next_line).any(|at| opens_header(&text[at..], separator));
    }
    // From MSH-9 on. A character of two bytes may hold the separator, and so shift the fields.
    let fields = text[..end].split(|&byte| byte == separator).skip(8);
    let fields = Vec::from_iter(fields.take(12));
    let is_version = |field: &[u8]| matches!(field.trim_ascii(), [b'2', b'.', b'0'..=b'9', ..]);
    let mut type_to_version = fields.windows(4);
    type_to_version.any(|four| !four[0].is_empty() && is_version(four[3]))
}

/// A value may end in the letters MSH, so within a line it takes a full set of delimiters.
fn has_all_delimiters(bytes: &[u8]) -> bool {
    let Some(found) = delimiters_after(bytes) else {
        return false;
    };
    let marks = [found.repetition, found.escape, found.subcomponent].into_iter();
    let marks = marks.flatten().filter(char::is_ascii_punctuation).count();
    marks == 3 || marks == 2 && bytes[1..].starts_with(b"^~")
}

/// Whether the text would be read as one whole segment in a message with these line ends.
pub(super) fn is_one_segment(text: &str, separator: u8, usual_end: &'static str) -> bool {
    let mut lines = Lines {
        bytes: text.as_bytes(),
        at: 0,
        end: text.len(),
        separator,
        usual_end: Some(usual_end),
    };
    lines.next().is_some_and(|line| line.text.end == text.len())
}

/// Where the first segment starts, past a byte order mark and white space.
pub(super) fn first_segment(bytes: &[u8]) -> usize {
    let rest = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    bytes.len() - rest.trim_ascii_start().len()
}

pub(super) fn lines(bytes: &[u8]) -> Lines<'_> {
    Lines::new(bytes, first_segment(bytes))
}

/// Whether the text starts as a message or a batch does.
pub(super) fn starts_with_header(text: &str) -> bool {
    let line = &text.as_bytes()[first_segment(text.as_bytes())..];
    leading_name(line).is_some_and(is_header) && has_all_delimiters(&line[3..])
}

/// How many MSH segments there are in any text.
pub(super) fn count_messages(text: &str) -> usize {
    let lines = lines(text.as_bytes());
    lines.filter(|line| line.name == Some(*b"MSH")).count()
}

/// All of the text, cut before each header but the first.
pub(super) fn cut_at_headers(text: &str) -> Vec<&str> {
    if !names_a_later_header(text.as_bytes()) {
        return vec![text];
    }
    let later = lines(text.as_bytes()).skip(1);
    let headers = later.filter(|line| line.name.is_some_and(is_header));
    let ends = headers.map(|line| line.text.start).chain([text.len()]);
    let mut start = 0;
    ends.map(|end| &text[std::mem::replace(&mut start, end)..end])
        .collect()
}

/// Whether the letters MSH, BHS or FHS stand anywhere past the start. That is soon found out, and
/// seldom so.
fn names_a_later_header(bytes: &[u8]) -> bool {
    let later = bytes.get(first_segment(bytes) + 1..).unwrap_or_default();
    let is_in_name = |at: usize| {
        let starts = at.saturating_sub(2)..at;
        (starts.filter_map(|start| leading_name(&later[start..]))).any(is_header)
    };
    memchr::memchr_iter(b'H', later).any(is_in_name)
}

/// The message with every segment ending in one CR. One that ends none in a line feed is unchanged.
pub fn with_cr_endings(message: &Bytes) -> Bytes {
    let has_line_feed = |bytes: &[u8]| memchr::memchr(b'\n', bytes).is_some();
    if !has_line_feed(message) || !lines(message).any(|line| has_line_feed(&message[line.ending])) {
        return message.clone();
    }
    let mut bytes = Vec::with_capacity(message.len() + 1);
    for line in lines(message) {
        bytes.extend_from_slice(&message[line.text]);
        bytes.push(b'\r');
    }
    bytes.into()
}
