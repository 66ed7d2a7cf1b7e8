//! JSON as the engine sees any format.

use serde_json::Value;

use super::join::JsonJoin;
use super::{Pointer, Valid, checked, redact, split};
use crate::formats::join::{Join, JoinSettings};
use crate::formats::syntax::{Input, Parsed, Properties, Syntax, cannot_redact};
use crate::part::Parts;
use crate::text::without_marks;
use crate::{Charset, Path, Reading, refusal};
use pathways_model::{Fault, Payload};

pub(crate) struct Json;

static PROPERTIES: Properties = Properties {
    extension: "json",
    media_type: "application/json",
    implied_charset: Some(Charset::UTF_8),
    takes_json: true,
    has_events: true,
    fhir_mark: Some("\"resourceType\""),
    ..Properties::TEXT
};

impl Syntax for Json {
    fn properties(&self) -> &'static Properties {
        &PROPERTIES
    }

    fn read(&self, input: &Input) -> Result<Box<dyn Parsed>, Fault> {
        let text = checked(without_marks(&input.text))?;
        Ok(Box::new(Valid(text.to_owned())))
    }

    fn split(&self, whole: &Payload, reading: &Reading, parts: &mut Parts) -> Result<(), Fault> {
        split::split(whole, reading, parts)
    }

    fn join(&self, settings: &JoinSettings) -> Option<Box<dyn Join>> {
        Some(Box::new(JsonJoin::new(settings)))
    }

    fn check_path(&self, path: &str) -> Option<Result<(), String>> {
        let advice = "not a JSON pointer; write it like /patient/id or /name/*/family";
        Some(Pointer::parse(path).map(drop).ok_or_else(|| advice.into()))
    }

    fn unescaped(&self, input: &Input) -> Result<Option<String>, Fault> {
        if !input.text.contains('\\') {
            return Ok(None);
        }
        let value = serde_json::from_str(without_marks(&input.text));
        let value = value.map_err(|_| refusal("not-json", "its escapes cannot be read"))?;
        let mut text = String::new();
        add_strings(&value, &mut text);
        Ok(Some(text))
    }

    fn redact(&self, input: &Input, paths: &[Path]) -> Result<(String, Charset), Fault> {
        let text = checked(without_marks(&input.text))?;
        let pointers = input.own_paths(paths, Pointer::parse)?;
        let text = redact(text, &pointers);
        let text = text.ok_or_else(|| cannot_redact("the paths cannot be applied to it"))?;
        Ok((text, input.charset))
    }

    fn has_media_type(&self, media_type: &str) -> bool {
        media_type.ends_with("json")
    }

    fn in_lines(&self, text: &str) -> Option<String> {
        let value: Value = serde_json::from_str(text).ok()?;
        let compact = value.to_string();
        (compact == text).then(|| format!("{value:#}\n"))
    }
}

/// Adds every key and string, each on a line. The parser has bounded the depth.
fn add_strings(value: &Value, text: &mut String) {
    match value {
        Value::String(string) => text.extend([string.as_str(), "\n"]),
        Value::Array(items) => items.iter().for_each(|item| add_strings(item, text)),
        Value::Object(members) => {
            for (key, member) in members {
                text.extend([key.as_str(), "\n"]);
                add_strings(member, text);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
