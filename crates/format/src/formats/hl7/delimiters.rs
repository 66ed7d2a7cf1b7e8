//! A message's delimiters, and the escapes that let a value hold them.

use std::borrow::Cow;

use super::Error;
use crate::Charset;

/// MSH-1 and MSH-2. A short MSH-2 leaves the later ones out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Delimiters {
    pub field: char,
    pub component: char,
    pub repetition: Option<char>,
    pub escape: Option<char>,
    pub subcomponent: Option<char>,
    pub truncation: Option<char>,
}

impl Delimiters {
    /// Reads them from the text that follows a header segment's name.
    pub fn read(text: &str) -> Option<Self> {
        let usable = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, ' ' | '\r' | '\n');
        let mut chars = text.chars();
        let field = chars.next().filter(|&c| usable(c) && c.is_ascii())?;
        let mut found = [None; 5];
        let mut count = 0;
        for c in chars.take_while(|&c| !matches!(c, '\r' | '\n') && c != field) {
            // A backslash that was doubled on its way through a string literal is still one.
            if !found.contains(&Some(c)) {
                *found.get_mut(count)? = Some(usable(c).then_some(c)?);
                count += 1;
            }
        }
        // In `^~&` it is the escape character that was left out.
        if count == 3 && found[2] == Some('&') {
            found.swap(2, 3);
        }
        let [component, repetition, escape, subcomponent, truncation] = found;
        Some(Self {
            field,
            component: component?,
            repetition,
            escape,
            subcomponent,
            truncation,
        })
    }

    /// The separators from the outermost in.
    pub fn levels(&self) -> [Option<char>; 4] {
        let (field, component) = (Some(self.field), Some(self.component));
        [field, self.repetition, component, self.subcomponent]
    }

    fn escapes(&self) -> [(&'static str, Option<char>); 6] {
        [
            ("F", Some(self.field)),
            ("S", Some(self.component)),
            ("R", self.repetition),
            ("E", self.escape),
            ("T", self.subcomponent),
            ("P", self.truncation),
        ]
    }

    /// Text as it must be written to stay one value.
    pub fn escape<'a>(&self, value: &'a str) -> Result<Cow<'a, str>, Error> {
        let escapes = self.escapes();
        let mut written = String::new();
        let mut copied = 0;
        for (at, c) in value
            .char_indices()
            .filter(|(_, c)| !c.is_ascii_alphanumeric())
        {
            let end = at + c.len_utf8();
            let code = match escapes.iter().find(|(_, meaning)| *meaning == Some(c)) {
                // The truncation character means something only at the end of a value.
                Some(("P", _)) if end < value.len() => continue,
                Some((code, _)) => Cow::Borrowed(*code),
                None if c.is_ascii_control() && c != '\t' => format!("X{:02X}", c as u8).into(),
                None => continue,
            };
            let escape = self.escape.ok_or(Error::MissingDelimiter)?;
            written.push_str(&value[copied..at]);
            written.push(escape);
            written.push_str(&code);
            written.push(escape);
            copied = end;
        }
        Ok(match copied {
            0 => Cow::Borrowed(value),
            _ => Cow::Owned(written + &value[copied..]),
        })
    }

    /// A value's text, in one pass from the left. What is not a known escape stays as it is.
    pub fn unescape<'a>(&self, raw: &'a str, charset: Charset) -> Cow<'a, str> {
        self.replace_sequences(raw, charset, Some)
    }

    /// A value as text and, as `Err`, the codes of the escapes that are not a delimiter.
    pub fn pieces<'a>(&self, mut raw: &'a str) -> Vec<Result<Cow<'a, str>, &'a str>> {
        let mut pieces = Vec::new();
        while let Some((escape, at)) = self.escape.and_then(|it| Some((it, raw.find(it)?))) {
            let sequence =
                enclosed(&raw[at..], escape).filter(|(code, _)| self.is_escape_code(code));
            let Some((code, after)) = sequence else {
                let (text, rest) = raw.split_at(at + escape.len_utf8());
                pieces.push(Ok(text.into()));
                raw = rest;
                continue;
            };
            let delimiter = self.escapes().into_iter().find(|(known, _)| *known == code);
            let delimiter = delimiter.and_then(|(_, meaning)| meaning);
            pieces.extend([
                Ok(raw[..at].into()),
                delimiter.map(|it| it.to_string().into()).ok_or(code),
            ]);
            raw = after;
        }
        pieces.push(Ok(raw.into()));
        pieces
    }

    /// Whether it has the form of one of HL7's escapes, and can stand between two escape characters.
    pub fn is_escape_code(&self, code: &str) -> bool {
        let is_delimiter = |c: char| {
            self.escapes()
                .iter()
                .any(|(_, meaning)| *meaning == Some(c))
        };
        let has_form = match code.as_bytes() {
            [b'F' | b'S' | b'R' | b'E' | b'T' | b'P' | b'H' | b'N'] | [b'.' | b'Z', _, ..] => true,
            [b'X' | b'C' | b'M', digits @ ..] => {
                !digits.is_empty() && digits.iter().all(u8::is_ascii_hexdigit)
            }
            _ => false,
        };
        has_form && !code.contains(|c: char| c.is_control() || is_delimiter(c))
    }

    /// Raw text in which no hex escape depends on the character set any more.
    pub fn without_high_hex<'a>(&self, raw: &'a str, charset: Charset) -> Cow<'a, str> {
        self.replace_sequences(raw, charset, |meaning| {
            let plain = self.escape(&meaning).ok().filter(|_| !meaning.is_ascii());
            plain.map(Cow::into_owned)
        })
    }

    fn replace_sequences<'a>(
        &self,
        raw: &'a str,
        charset: Charset,
        replacement: impl Fn(String) -> Option<String>,
    ) -> Cow<'a, str> {
        let Some(escape) = self.escape.filter(|&escape| raw.contains(escape)) else {
            return Cow::Borrowed(raw);
        };
        let mut text = String::with_capacity(raw.len());
        let mut rest = raw;
        while let Some(at) = rest.find(escape) {
            text.push_str(&rest[..at]);
            rest = &rest[at..];
            let (meaning, length) = self.sequence(rest, escape, charset);
            let replaced = meaning.and_then(&replacement);
            text.push_str(replaced.as_deref().unwrap_or(&rest[..length]));
            rest = &rest[length..];
        }
        Cow::Owned(text + rest)
    }

    /// The meaning, if it has one as text, and the length of the sequence that `raw` starts with.
    fn sequence(&self, raw: &str, escape: char, charset: Charset) -> (Option<String>, usize) {
        let Some((code, after)) = enclosed(raw, escape) else {
            return (None, escape.len_utf8());
        };
        let length = raw.len() - after.len();
        if let Some((_, meaning)) = self.escapes().iter().find(|(known, _)| *known == code) {
            return (meaning.map(String::from), length);
        }
        match code {
            ".br" => (Some("\n".to_owned()), length),
            "H" | "N" => (None, length),
            _ if code.starts_with('.') => (None, length),
            _ => hex_run(raw, escape, charset).unwrap_or((None, escape.len_utf8())),
        }
    }
}

/// Text as one value, in a message with the standard delimiters.
pub(crate) fn escaped(value: &str) -> String {
    let written = Delimiters::read("|^~\\&").and_then(|standard| standard.escape(value).ok());
    written.unwrap_or_default().into_owned()
}

/// The delimiters that follow a header segment's name.
pub(super) fn delimiters_after(bytes: &[u8]) -> Option<Delimiters> {
    Delimiters::read(&String::from_utf8_lossy(&bytes[..bytes.len().min(24)]))
}

/// The code between two escape characters at the start of `raw`, and what follows them.
fn enclosed(raw: &str, escape: char) -> Option<(&str, &str)> {
    raw.strip_prefix(escape)?.split_once(escape)
}

/// Neighbouring hex escapes are decoded together, since one character may span them.
fn hex_run(raw: &str, escape: char, charset: Charset) -> Option<(Option<String>, usize)> {
    let mut bytes = Vec::new();
    let mut rest = raw;
    while let Some((code, after)) = enclosed(rest, escape) {
        match code.strip_prefix('X').map(hex::decode) {
            // Some senders pad a byte to four digits.
            Some(Ok(more)) if more.len() == 2 && more[0] == 0 => bytes.push(more[1]),
            Some(Ok(more)) if !more.is_empty() => bytes.extend(more),
            _ => break,
        }
        rest = after;
    }
    let charset = match charset.is_wide() {
        true => Charset::UTF_8,
        false => charset.as_used_in(&bytes),
    };
    let text = charset.decode(&bytes).map(Cow::into_owned);
    (!bytes.is_empty()).then_some((text, raw.len() - rest.len()))
}
