//! What Pathways knows of HL7's standard: groups, the XML encoding, validation and profiles.

mod groups;
mod profile;
mod validation;
mod xml_encoding;

use serde_json::Value;

use crate::harness::*;

const EVN: &str = "EVN|A01|20250102030405";
const PID: &str = "PID|1||P1^^^NORTH^MR||Sample^Pat||19700101|F";
const PV1: &str = "PV1|1|I";

fn admit(control_id: &str, segments: &[&str]) -> String {
    hl7("ADT^A01", control_id, segments)
}

/// What a function of `message` returns, as `pathways try` runs it.
#[track_caller]
fn evaluated(body: &str, message: &str) -> Value {
    let script = format!("export default (message) => ({{ value: (() => {{ {body} }})() }})");
    let channel =
        "source: { type: channel }\ntransform: t.js\ndestinations: { name: out, type: discard }";
    let project = Project::new()
        .channel("in", channel)
        .file("t.js", script)
        .file("m.hl7", message);
    let text = project.run(&["try", "in", "m.hl7"]).succeeds().stdout;
    let json = &text[text.find('{').unwrap()..=text.rfind('}').unwrap()];
    serde_json::from_str::<Value>(json).unwrap()["value"].take()
}
