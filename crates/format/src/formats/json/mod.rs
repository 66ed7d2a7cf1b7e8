//! JSON, read one level at a time from its text, so that numbers and order stay as they were.

mod bundle;
mod format;
mod join;
mod keys;
mod split;
mod tree;

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;

pub(super) use format::Json;
pub use keys::check_json_keys;
pub(crate) use tree::Node;

use crate::{Body, Parsed, Path, refusal};
use pathways_model::Fault;

const MAX_DEPTH: usize = 100;

const RESOURCE_TYPE: &str = "resourceType";

/// The text, if it is one JSON document within the depth limit.
fn checked(text: &str) -> Result<&str, Fault> {
    if is_too_deep(text) {
        let hint = format!("the JSON is nested more than {MAX_DEPTH} levels deep");
        return Err(refusal("too-deep", hint));
    }
    let Err(error) = serde_json::from_str::<&RawValue>(text) else {
        return Ok(text);
    };
    // Among several documents, the first error is only that a second one follows.
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<&RawValue>();
    let error = stream.find_map(Result::err).unwrap_or(error);
    Err(refusal("not-json", explain_json(text, &error)))
}

/// Why the text is not JSON. It quotes none of it: a syntax error is fixed words and a position.
pub fn explain_json(text: &str, error: &serde_json::Error) -> String {
    match (error.classify(), likely_cause(text, error)) {
        (Category::Eof, _) => "the JSON is empty or cut off".to_owned(),
        (_, Some(cause)) => format!("not valid JSON: {error}; {cause}"),
        (_, None) => format!("not valid JSON: {error}"),
    }
}

fn likely_cause(text: &str, error: &serde_json::Error) -> Option<&'static str> {
    let above = text
        .split_inclusive('\n')
        .take(error.line().checked_sub(1)?);
    let offset = above.map(str::len).sum::<usize>() + error.column().checked_sub(1)?;
    let (before, rest) = text.split_at_checked(offset)?;
    Some(match rest.chars().next()? {
        '}' | ']' if before.trim_end().ends_with(',') => "remove the comma after the last value",
        '/' | '#' => "JSON has no comments",
        '\'' | '“' => "JSON takes only straight double quotes",
        '`' => "remove the Markdown fence",
        _ if rest.starts_with("NaN") || rest.starts_with("Infinity") => {
            "JSON has no NaN or Infinity"
        }
        _ => return None,
    })
}

fn is_too_deep(text: &str) -> bool {
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, in_string) {
            (b'"', _) => in_string = !in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) if depth == MAX_DEPTH => return true,
            (b'[' | b'{', false) => depth += 1,
            (b']' | b'}', false) => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    false
}

/// One level of a value, with what it holds still as text.
enum Level<'a> {
    /// In order, and with any repeated key.
    Object(Vec<(String, &'a str)>),
    Array(Vec<&'a str>),
    Scalar,
}

impl<'a> Level<'a> {
    /// `None` if a key is not valid Unicode.
    fn of(text: &'a str) -> Option<Self> {
        match text.trim_start().as_bytes().first() {
            Some(b'{') => {
                let mut reader = serde_json::Deserializer::from_str(text);
                reader.deserialize_map(Members).ok().map(Self::Object)
            }
            Some(b'[') => {
                let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
                Some(Self::Array(items.into_iter().map(RawValue::get).collect()))
            }
            _ => Some(Self::Scalar),
        }
    }
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de str)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((key, value)) = map.next_entry::<String, &RawValue>()? {
            members.push((key, value.get()));
        }
        Ok(members)
    }
}

/// A JSON pointer (RFC 6901). At an array, `*` or a missing index stands for every element.
struct Pointer(Vec<String>);

/// What is left of a pointer on the way down.
type Tokens<'a> = &'a [String];

impl Pointer {
    pub fn parse(text: &str) -> Option<Self> {
        // An XML path with `//` or a condition would match nothing here, and so redact nothing.
        if text.contains("//") || text.contains("[@") || text.ends_with('/') {
            return None;
        }
        let tokens = text.strip_prefix('/')?.split('/');
        let unescaped = tokens.map(|token| token.replace("~1", "/").replace("~0", "~"));
        Some(Self(unescaped.collect()))
    }
}

fn into_member<'a>(tokens: Tokens<'a>, key: &str) -> Option<Tokens<'a>> {
    let (token, rest) = tokens.split_first()?;
    (token == key || token == "*").then_some(rest)
}

fn into_element(tokens: Tokens<'_>, index: usize) -> Option<Tokens<'_>> {
    let Some((token, rest)) = tokens.split_first() else {
        return Some(tokens);
    };
    match token.parse::<usize>() {
        Ok(wanted) => (wanted == index).then_some(rest),
        Err(_) if token == "*" => Some(rest),
        Err(_) => Some(tokens),
    }
}

/// The values that a pointer names: a string's text, or else JSON. An array gives its elements.
fn collect(text: &str, tokens: Tokens<'_>, found: &mut Vec<String>) {
    match Level::of(text) {
        Some(Level::Array(items)) => {
            for (index, item) in items.into_iter().enumerate() {
                if let Some(rest) = into_element(tokens, index) {
                    collect(item, rest, found);
                }
            }
        }
        _ if tokens.is_empty() && text == "null" => found.push(String::new()),
        _ if tokens.is_empty() => {
            found.push(serde_json::from_str(text).unwrap_or_else(|_| text.to_owned()));
        }
        Some(Level::Object(members)) => {
            for (key, value) in members {
                if let Some(rest) = into_member(tokens, &key) {
                    collect(value, rest, found);
                }
            }
        }
        _ => {}
    }
}

/// One valid document, as it was written.
struct Valid(String);

impl Parsed for Valid {
    fn into_body(self: Box<Self>) -> Body {
        Body::Json(self.0)
    }

    /// Every scalar and every empty object or array, as JSON, under its pointer.
    fn fields(&self) -> Option<Vec<(String, String)>> {
        let mut found = Vec::new();
        let mut waiting = vec![(String::new(), self.0.trim())];
        while let Some((path, text)) = waiting.pop() {
            let children: Vec<(String, &str)> = match Level::of(text)? {
                Level::Object(members) => members,
                Level::Array(items) => (0_usize..).map(|n| n.to_string()).zip(items).collect(),
                Level::Scalar => Vec::new(),
            };
            if children.is_empty() && !path.is_empty() {
                found.push((path.clone(), text.to_owned()));
            }
            for (key, child) in children.into_iter().rev() {
                let token = key.replace('~', "~0").replace('/', "~1");
                waiting.push((format!("{path}/{token}"), child));
            }
        }
        Some(found)
    }

    fn fits(&self, path: &Path) -> bool {
        Pointer::parse(path.as_str()).is_some()
    }

    fn all(&self, path: &Path) -> Vec<String> {
        let mut found = Vec::new();
        if let Some(pointer) = Pointer::parse(path.as_str()) {
            collect(&self.0, &pointer.0, &mut found);
        }
        found
    }

    /// The name of a FHIR resource, or else the document's `type`. Many resources have a `type` too,
    /// which means something else. A key with two values names no event.
    fn event(&self) -> Option<String> {
        let Level::Object(members) = Level::of(&self.0)? else {
            return None;
        };
        let values = |name: &str| -> Vec<&str> {
            let named = members.iter().filter(|(key, _)| key == name);
            named.map(|(_, value)| *value).collect()
        };
        let (resources, kinds) = (values(RESOURCE_TYPE), values("type"));
        let is_fhir = resources.iter().any(|value| is_resource_name(value));
        let has_kind = kinds.iter().any(|value| value.starts_with('"'));
        let values = match has_kind && !is_fhir {
            true => kinds,
            false => resources,
        };
        let (value, others) = values.split_first()?;
        if others.iter().any(|other| other != value) {
            return None;
        }
        serde_json::from_str(value).ok()
    }

    fn unambiguous(&self) -> Result<(), Fault> {
        check_json_keys(&self.0)
    }
}

/// Whether a value, given as JSON, is a name such as `AllergyIntolerance`.
fn is_resource_name(value: &str) -> bool {
    serde_json::from_str::<String>(value).is_ok_and(|name| {
        name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric())
    })
}

/// The document without the members and elements that the pointers name.
fn redact(text: &str, pointers: &[Pointer]) -> Option<String> {
    let pointers: Vec<Tokens> = pointers.iter().map(|pointer| &pointer.0[..]).collect();
    without(text, &pointers, false)
}

fn without(text: &str, pointers: &[Tokens<'_>], in_resource: bool) -> Option<String> {
    if pointers.is_empty() {
        return Some(text.to_owned());
    }
    let is_kept = |below: &[Tokens]| below.iter().all(|rest| !rest.is_empty());
    let mut kept = Vec::new();
    match Level::of(text)? {
        Level::Scalar => Some(text.to_owned()),
        Level::Object(members) => {
            let in_resource = in_resource || members.iter().any(|(key, _)| key == RESOURCE_TYPE);
            for (key, value) in members {
                // In FHIR, `_birthDate` is the rest of `birthDate`, and may hold the time of birth.
                let element = key.strip_prefix('_').filter(|_| in_resource);
                let into = |it| into_member(it, &key).or_else(|| into_member(it, element?));
                let below: Vec<Tokens> = pointers.iter().copied().filter_map(into).collect();
                if is_kept(&below) {
                    let key = serde_json::to_string(&key).ok()?;
                    kept.push(key + ":" + &without(value, &below, in_resource)?);
                }
            }
            Some(format!("{{{}}}", kept.join(",")))
        }
        Level::Array(items) => {
            for (index, item) in items.into_iter().enumerate() {
                let below = pointers.iter().filter_map(|it| into_element(it, index));
                let below: Vec<Tokens> = below.collect();
                if is_kept(&below) {
                    kept.push(without(item, &below, in_resource)?);
                }
            }
            Some(format!("[{}]", kept.join(",")))
        }
    }
}
