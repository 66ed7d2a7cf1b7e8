//! The questions that the engine asks of any message, whatever its format.

use std::ops::Deref;

use bytes::Bytes;

use crate::formats::{Parsed, syntax_of};
use crate::part::Parts;
use crate::{Body, Part, Path, Reading};
use pathways_model::{Content, Fault, Format, Payload};

/// A payload that was read in its format. It has the methods of [`Parsed`].
pub struct Document(Box<dyn Parsed>);

impl Document {
    /// Reads the payload in its own format, or says what stands in the way.
    pub fn read(payload: &Payload, reading: &Reading) -> Result<Self, Fault> {
        let input = reading.input(payload)?;
        syntax_of(payload.format).read(&input).map(Self)
    }

    /// As `read`, for a caller that will take one value at a path.
    pub fn read_unambiguous(payload: &Payload, reading: &Reading) -> Result<Self, Fault> {
        let document = Self::read(payload, reading)?;
        document.unambiguous()?;
        Ok(document)
    }

    pub fn into_body(self) -> Body {
        self.0.into_body()
    }
}

impl Deref for Document {
    type Target = dyn Parsed;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

impl Path {
    /// Whether it can name a value in this format and, if not, what such a path looks like.
    pub fn check(&self, format: Format) -> Result<(), String> {
        let checked = syntax_of(format).check_path(self.as_str());
        checked.unwrap_or_else(|| Err(format!("the format {format} has no paths")))
    }

    /// Whether a search in this format can compare what it names with a value.
    pub fn names_value(&self, format: Format) -> bool {
        syntax_of(format).names_value(self.as_str())
    }
}

/// The messages in a file, an HTTP body or a module's output; none if it is empty. A fault refuses
/// the whole. Whether a part can be read as its format is left to [`Document::read`].
pub fn split(bytes: Bytes, reading: &Reading) -> Result<Vec<Part>, Fault> {
    let whole = Payload::new(Content::new(bytes), reading.format);
    let mut parts = Parts::default();
    if !whole.content.is_empty() {
        syntax_of(reading.format).split(&whole, reading, &mut parts)?;
    }
    Ok(parts.list)
}

/// Refuses a message that the channel's `validate` does not allow.
pub fn validate(payload: &Payload, reading: &Reading) -> Result<(), Fault> {
    match reading.profile {
        Some(_) => syntax_of(payload.format).validate(&reading.input(payload)?),
        None => Ok(()),
    }
}

/// What a standard calls the field at a path, in whichever format has such paths.
pub fn field_name(path: &str) -> Option<&'static str> {
    crate::all().find_map(|format| syntax_of(format).field_name(path))
}

/// Whether an output may be several messages, as a batch that a script has put together is.
pub fn may_hold_several(payload: &Payload) -> bool {
    syntax_of(payload.format).may_hold_several(payload)
}

/// Whether the message answers another.
pub fn is_acknowledgement(payload: &Payload) -> bool {
    let own = syntax_of(payload.format).acknowledgements();
    own.is_some_and(|own| own.is_acknowledgement(&payload.content))
}

/// The bytes before and after the time of sending, which a sender may renew when it sends again.
pub fn comparable(payload: &Payload) -> [&[u8]; 2] {
    let bytes: &[u8] = &payload.content;
    match syntax_of(payload.format).time_sent(bytes) {
        Some(time) => [&bytes[..time.start], &bytes[time.end..]],
        None => [bytes, &[]],
    }
}

/// The text with a line for each segment or value, if the format has such a layout and it loses
/// nothing.
pub fn in_lines(text: &str, format: Format) -> Option<String> {
    syntax_of(format).in_lines(text)
}
