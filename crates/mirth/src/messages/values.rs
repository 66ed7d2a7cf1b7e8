//! The maps of an exported message, whose values are serialized Java objects.

use serde_json::{Value, json};

use super::{Fields, Source};
use crate::xml::Element;

/// The keys and values of a stored map, such as `sourceMapContent`.
pub fn entries(stored: Option<&Element>) -> impl Iterator<Item = (&str, &Element)> {
    let content = stored.and_then(|it| it.child("content"));
    // A map that cannot be changed wraps the real one.
    let map = content.map(|it| it.child("m").unwrap_or(it));
    let entries = map.into_iter().flat_map(|it| it.all("entry"));
    entries.filter_map(|entry| match entry.children.as_slice() {
        [key, value] => Some((key.text.as_str(), value)),
        _ => None,
    })
}

pub fn source_map(stored: Option<&Element>) -> Source {
    let mut source = Source::default();
    for (key, value) in entries(stored) {
        if value.name.ends_with(".MessageHeaders") {
            source.headers = Some(fields(value));
        } else if value.name.ends_with(".MessageParameters") {
            source.parameters = Some(fields(value));
        } else if key != "destinationSet" {
            source
                .values
                .extend(as_stored(value).map(|it| (key.to_owned(), it)));
        }
    }
    source
}

/// In the form that `toStored` of `pathways:mirth` gives.
fn as_stored(value: &Element) -> Option<Value> {
    let typed = |class: &str, value: Value| Some(json!({ "type": class, "value": value }));
    match value.name.as_str() {
        "string" => Some(json!(value.text)),
        "boolean" => Some(json!(value.text == "true")),
        "int" => typed("java.lang.Integer", json!(value.text)),
        "long" => typed("java.lang.Long", json!(value.text)),
        "double" => typed("java.lang.Double", json!(value.text)),
        "list" | "linked-list" => {
            let items = value.children.iter().map(as_stored);
            typed("java.util.ArrayList", items.collect::<Option<Value>>()?)
        }
        _ => None,
    }
}

/// Headers and parameters. However their map was serialized, each name has a list right after it.
pub fn fields(element: &Element) -> Fields {
    let mut found = Vec::new();
    for (name, values) in element.children.iter().zip(element.children.iter().skip(1)) {
        if name.name == "string" && values.name.ends_with("list") {
            found.extend(
                values
                    .all("string")
                    .map(|it| (name.text.clone(), it.text.clone())),
            );
        }
    }
    found.extend(element.children.iter().flat_map(fields));
    found
}
