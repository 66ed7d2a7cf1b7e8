//! `toFhir`, against an independent validator and a real FHIR server.

mod clinical;
mod corpus;
mod later_messages;
mod mappings;
mod microsoft;
mod orders;
mod patients;
mod report;
mod results;
mod server;
mod values;

use serde_json::Value;

use crate::harness::*;
use crate::transforms::trial::{json_of, transformed_by, trials};
use server::Store;

const IN_CHICAGO: &str = "{ timeZone: 'America/Chicago' }";
const PID: &str = "PID|1||P1^^^NORTH^MR||Sample^Pat";

/// A segment with these fields, by their numbers.
fn segment(name: &str, fields: &[(usize, &str)]) -> String {
    let last = fields.iter().map(|(number, _)| *number).max();
    let mut all = vec![""; last.unwrap_or(0) + 1];
    all[0] = name;
    for (number, value) in fields {
        all[*number] = value;
    }
    all.join("|")
}

fn message(message_type: &str, segments: &[&str]) -> String {
    hl7(message_type, "ID1", segments)
}

/// What a transform with this body makes of each message. Each sees the state of those before it.
fn tried_with(body: &str, messages: &[String]) -> Vec<Value> {
    let imports = "import { toFhir, types } from 'pathways:fhir';";
    let script = format!("{imports}\nexport default (message) => {{ {body} }};");
    trials(&transformed_by("main.js", script, ""), messages.concat())
}

fn tried(options: &str, messages: &[String]) -> Vec<Value> {
    tried_with(&format!("return toFhir(message, {options});"), messages)
}

#[track_caller]
fn bundles(options: &str, messages: &[String]) -> Vec<Value> {
    tried(options, messages).iter().map(json_of).collect()
}

/// A server that has been sent each message's bundle twice, which must have made nothing twice.
#[track_caller]
fn loaded_with(options: &str, messages: &[String]) -> Store {
    let store = Store::new();
    for bundle in bundles(options, messages) {
        store.load_twice(&bundle).unwrap();
    }
    store
}

#[track_caller]
fn loaded(messages: &[String]) -> Store {
    loaded_with(IN_CHICAGO, messages)
}

/// A bundle's resources of one type.
fn resources<'a>(bundle: &'a Value, kind: &str) -> Vec<&'a Value> {
    let entries = bundle["entry"].as_array().unwrap().iter();
    let all = entries.map(|entry| &entry["resource"]);
    all.filter(|it| it["resourceType"] == kind).collect()
}

/// The reason for a failure, as an operator who may not read content is shown it.
fn reason(trial: &Value) -> &str {
    trial["errors"][0]["hint"].as_str().unwrap_or_default()
}

#[track_caller]
fn assert_says(text: &Value, words: &str) {
    assert!(
        text.to_string().contains(words),
        "{words:?} is not in {text}"
    );
}
