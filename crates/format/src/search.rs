//! What an operator knows a message by: a piece of its text, its type and its control id.

use memchr::memmem::Finder;

use crate::formats::syntax_of;
use crate::text::utf8;
use crate::{CONTROL_ID, Document, Path, Reading, is_blank, properties};
use pathways_model::{Fault, Payload, Private};

/// The longest control id that HL7 allows. A label is cut off there.
const MAX_LABEL_LENGTH: usize = 199;

/// Text to look for, whatever its case, character set and escapes.
pub struct SearchText(Finder<'static>);

impl SearchText {
    pub fn new(text: &str) -> Self {
        Self(Finder::new(&without_case(text)).into_owned())
    }

    /// Fails if the text was not found, but could lie in a part that cannot be read.
    pub fn is_in(&self, payload: &Payload, reading: &Reading) -> Result<bool, Fault> {
        let is_in_bytes = || self.is_in_text(&String::from_utf8_lossy(&payload.content));
        if !properties(payload.format).is_text {
            return Ok(is_in_bytes());
        }
        let input = match reading.input(payload) {
            Ok(input) => input,
            Err(fault) => return is_in_bytes().then_some(true).ok_or(fault),
        };
        if self.is_in_text(&input.text) {
            return Ok(true);
        }
        let unescaped = syntax_of(payload.format).unescaped(&input)?;
        Ok(unescaped.is_some_and(|text| self.is_in_text(&text)))
    }

    fn is_in_text(&self, text: &str) -> bool {
        self.0.find(without_case(text).as_bytes()).is_some()
    }
}

/// Upper case, since lower case has two sigmas, and keeps `ß` apart from `ss`.
fn without_case(text: &str) -> String {
    text.to_uppercase()
}

/// What a list shows of a message's content.
#[derive(Debug, Default)]
pub struct Label {
    pub kind: Option<Private<String>>,
    pub control_id: Option<Private<String>>,
}

impl Label {
    pub fn of(payload: &Payload, reading: &Reading) -> Self {
        let format = payload.format;
        if !properties(format).has_events {
            return Self::default();
        }
        // A message that failed for its character set is among those most looked for.
        let leniently = |_| {
            let text = String::from_utf8_lossy(&payload.content).into_owned();
            Document::read(&utf8(text, format), reading)
        };
        let Ok(document) = Document::read(payload, reading).or_else(leniently) else {
            return Self::default();
        };
        let mut index = properties(format).index.iter();
        let place = index.find(|(name, _)| *name == CONTROL_ID);
        let path = place.and_then(|(_, path)| path.parse::<Path>().ok());
        Self {
            kind: document.event().and_then(shortened),
            control_id: path.and_then(|path| shortened(document.first(&path))),
        }
    }
}

fn shortened(value: String) -> Option<Private<String>> {
    (!is_blank(&value)).then(|| Private(value.chars().take(MAX_LABEL_LENGTH).collect()))
}
