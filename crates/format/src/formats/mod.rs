//! The list of formats. Each is a module here that implements [`Syntax`], and a line in [`syntax_of`].

mod acknowledgements;
mod binary;
pub mod csv;
mod encoding;
pub mod hl7;
mod join;
pub(crate) mod json;
mod plain_text;
mod syntax;
pub mod xml;

use strum::VariantArray;

pub use acknowledgements::{Acknowledge, Acknowledgements, Outcome, Sent, Verdict};
pub(crate) use encoding::encoded;
pub use encoding::from_text;
pub use join::{Fit, JoinSettings};
pub(crate) use join::{Join, cannot_batch, unencodable_in};
pub(crate) use syntax::Syntax;
pub use syntax::{CONTROL_ID, Parsed, Properties, ScriptClass, TYPE};

use crate::Charset;
use pathways_model::Format;

pub(crate) fn syntax_of(format: Format) -> &'static dyn Syntax {
    match format {
        Format::Hl7v2 => &hl7::Hl7,
        Format::Json => &json::Json,
        Format::Xml => &xml::Xml,
        Format::Csv => &csv::Csv,
        Format::Text => &plain_text::PlainText,
        Format::Binary => &binary::Binary,
    }
}

/// What a channel's settings say about the bytes that it receives.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reading {
    pub format: Format,
    /// Overrides what a message declares.
    pub charset: Option<Charset>,
    /// Applies when a message declares nothing.
    pub default_charset: Option<Charset>,
    pub csv: csv::CsvSettings,
    /// What `validate` asks of each message.
    pub profile: Option<std::sync::Arc<hl7::Profile>>,
}

impl Reading {
    /// For a payload that no channel's settings apply to, such as an output.
    pub fn of(format: Format) -> Self {
        let csv = csv::CsvSettings {
            trust_quotes: true,
            ..Default::default()
        };
        Self {
            format,
            csv,
            ..Self::default()
        }
    }
}

/// What a script is given of a message. Text has no byte order mark.
pub enum Body {
    Hl7(hl7::Message),
    /// Valid JSON, as it was written.
    Json(String),
    Xml(xml::Tree),
    Csv(csv::Table),
    Text(String),
    /// The payload's own bytes.
    Binary,
}

pub fn properties(format: Format) -> &'static Properties {
    syntax_of(format).properties()
}

pub fn own_acknowledgements(format: Format) -> Option<&'static dyn Acknowledgements> {
    syntax_of(format).acknowledgements()
}

/// Where a sender must be acknowledged, a format that has no way of its own borrows that of HL7.
pub fn acknowledgements(format: Format) -> &'static dyn Acknowledgements {
    own_acknowledgements(format).unwrap_or(&hl7::Hl7)
}

/// The format of a media type that is in lower case and has no parameters.
pub fn of_media_type(media_type: &str) -> Format {
    let found = all().find(|&format| syntax_of(format).has_media_type(media_type));
    found.unwrap_or(Format::Binary)
}

/// The format of a string that a script returns: text, unless it is plainly a message of another.
pub fn recognised(text: &str) -> Format {
    let found = all().find(|&format| syntax_of(format).is_message(text));
    found.unwrap_or(Format::Text)
}

/// Every format.
pub fn all() -> impl Iterator<Item = Format> {
    Format::VARIANTS.iter().copied()
}
