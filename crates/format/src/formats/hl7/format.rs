//! HL7 as the engine sees any format.

use std::borrow::Cow;
use std::ops::Range;

use super::declaration::Msh18;
use super::delimiters::Delimiters;
use super::join::Hl7Join;
use super::lines::{count_messages, cut_at_headers, first_segment, starts_with_header};
use super::{Header, Hl7, Message, Path, batch};
use crate::formats::join::{Join, JoinSettings};
use crate::formats::syntax::{
    Declaration, Input, Parsed, Properties, ScriptClass, Syntax, cannot_redact,
};
use crate::part::Parts;
use crate::{Acknowledgements, CONTROL_ID, Charset, Reading, TYPE};
use pathways_model::{Fault, Payload};

impl Syntax for Hl7 {
    fn properties(&self) -> &'static Properties {
        &Properties {
            extension: "hl7",
            media_type: "application/hl7-v2+er7",
            script_class: ScriptClass::Hl7Message,
            has_events: true,
            index: &[(CONTROL_ID, "MSH-10"), (TYPE, "MSH-9")],
            // MSH-9 reads as `ADT`, and people also search for `ADT^A01`.
            event_index: Some(TYPE),
            // The list of identifiers, and the two fields that it replaced.
            patient: &["PID-3.1", "PID-2.1", "PID-4.1"],
            null: Some("\"\""),
            may_be_fhir: false,
            is_refused_in_body: true,
            has_profiles: true,
            ..Properties::TEXT
        }
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Parsed>, Fault> {
        Ok(Box::new(Message::read(input)?))
    }

    fn split(&self, whole: &Payload, reading: &Reading, parts: &mut Parts) -> Result<(), Fault> {
        batch::split(whole, reading, parts)
    }

    fn join(&self, settings: &JoinSettings) -> Option<Box<dyn Join>> {
        Some(Box::new(Hl7Join::new(settings)))
    }

    fn check_path(&self, path: &str) -> Option<Result<(), String>> {
        let parsed = path.parse::<Path>();
        Some(parsed.map(drop).map_err(|error| error.to_string()))
    }

    fn names_value(&self, path: &str) -> bool {
        path.parse::<Path>().is_ok_and(|path| !path.is_segment())
    }

    fn unescaped(&self, input: &Input) -> Result<Option<String>, Fault> {
        let unescaped = || {
            let header = input.text[first_segment(input.text.as_bytes())..].strip_prefix("MSH")?;
            let delimiters = Delimiters::read(header)?;
            // MSH-2 holds the escape character itself.
            let rest = header.splitn(3, delimiters.field).nth(2)?;
            match delimiters.unescape(rest, input.charset) {
                Cow::Owned(text) => Some(text),
                Cow::Borrowed(_) => None,
            }
        };
        Ok(unescaped())
    }

    /// Each message of several has its own delimiters, and counts its own occurrences.
    fn redact(&self, input: &Input, paths: &[crate::Path]) -> Result<(String, Charset), Fault> {
        let paths = input.own_paths(paths, |path| path.parse::<Path>().ok())?;
        let mut written = String::with_capacity(input.text.len());
        for piece in cut_at_headers(&input.text) {
            let mut message = Message::piece(piece, input.charset)?;
            let redacted = message.redact(&paths);
            redacted.map_err(|why| cannot_redact(why.to_string()))?;
            written += &message.text_for(input.charset);
        }
        Ok((written, input.charset))
    }

    fn validate(&self, input: &Input) -> Result<(), Fault> {
        let profile = input.reading.profile.as_ref();
        profile.map_or(Ok(()), |profile| {
            Message::read(input)?.check_against(profile)
        })
    }

    fn field_name(&self, path: &str) -> Option<&'static str> {
        super::standard::field_name(path)
    }

    fn declaration(&self) -> &dyn Declaration {
        &Msh18
    }

    /// HL7 also has encodings in XML and JSON, which are not this format.
    fn has_media_type(&self, media_type: &str) -> bool {
        media_type.contains("hl7") && !media_type.ends_with("xml") && !media_type.ends_with("json")
    }

    fn is_message(&self, text: &str) -> bool {
        Header::read(text.as_bytes()).is_some()
    }

    fn starts(&self, text: &str) -> bool {
        starts_with_header(text)
    }

    fn may_hold_several(&self, payload: &Payload) -> bool {
        let decoded = Reading::of(payload.format).decode(payload);
        !decoded.is_ok_and(|(text, _)| count_messages(&text) < 2)
    }

    fn acknowledgements(&self) -> Option<&'static dyn Acknowledgements> {
        Some(&Hl7)
    }

    fn time_sent(&self, bytes: &[u8]) -> Option<Range<usize>> {
        Header::read(bytes)?.span(7)
    }

    fn in_lines(&self, text: &str) -> Option<String> {
        let segments = text.replace("\r\n", "\r");
        (!segments.contains('\n')).then(|| segments.replace('\r', "\n"))
    }
}
