//! The example project's transforms, on the identifiers that real feeds send.

use serde_json::{Value, json};

use super::trial::*;
use crate::harness::*;

const VARS: &str = "vars:
  systemBase: https://example.org/
  systems: { WEST: https://west.example.org/mrn }
  timeZone: America/Chicago";

/// What an example makes of an admission with each list of segments.
fn through(example: &str, messages: &[&[&str]]) -> Vec<Value> {
    let script = std::fs::read(repository(&format!("transforms/{example}"))).unwrap();
    let admit = |segments: &&[&str]| hl7("ADT^A01", "ID1", segments);
    let file: String = messages.iter().map(admit).collect();
    trials(&transformed_by(example, script, VARS), file)
}

fn resource(trial: &Value, place: usize) -> Value {
    json_of(trial)["entry"][place]["resource"].clone()
}

#[test]
fn fhir_example_takes_the_record_number_under_its_authoritys_system() {
    let cases = [
        (
            "000112222^^^SSA^SS~P1^^^NORTH^MR",
            "https://example.org/NORTH/patient",
        ),
        ("P1^^^SOUTH^MR", "https://example.org/SOUTH/patient"),
        ("P1^^^WEST^MR", "https://west.example.org/mrn"),
        ("P1^^^EAST&1.2.3&ISO^MR", "urn:oid:1.2.3"),
        (
            "^^^NORTH^MR~000112222^^^^SS~P1",
            "https://example.org/NORTH/patient",
        ),
    ];
    let pids = cases.map(|(ids, _)| format!("PID|1||{ids}"));
    let messages = Vec::from_iter(pids.iter().map(|pid| [pid.as_str()]));
    let messages = Vec::from_iter(messages.iter().map(|segments| &segments[..]));
    for ((ids, system), trial) in cases.iter().zip(through("adt-to-fhir.ts", &messages)) {
        let encoded = system.replace(':', "%3A").replace('/', "%2F");
        let search = format!("Patient?identifier={encoded}%7CP1");
        assert_eq!(
            json_of(&trial)["entry"][0]["request"]["url"],
            search,
            "{ids}"
        );
    }
}

#[test]
fn fhir_example_guesses_no_record_number() {
    let messages = [&["PID|1||000112222^^^SSA^SS"][..], &["PID|1||A1~B2"]];
    for trial in through("adt-to-fhir.ts", &messages) {
        let reason = trial["errors"][0]["hint"].to_string();
        assert!(reason.contains("PID-3: "), "{trial}");
    }
}

#[test]
fn fhir_example_tells_visits_names_and_contacts_apart() {
    let pid = "PID|1||P1||Old^Pat^^^^^M~Sample^Pat^^^^^L||||||||^NET^Internet^pat@example.org~^PRN^CP^^^555^0100";
    let pv1 = format!("PV1|1|I{}V9^^^SOUTH", "|".repeat(17));
    let trials = through("adt-to-fhir.ts", &[&[pid, &pv1, "PID|2||P2"]]);

    let [patient, encounter, other] = [0, 1, 2].map(|place| resource(&trials[0], place));
    assert_eq!(patient["name"][0]["use"], "maiden");
    let contacts =
        [0, 1].map(|place| ["system", "value", "use"].map(|key| &patient["telecom"][place][key]));
    let expected = [
        ["email", "pat@example.org", "home"],
        ["phone", "555 0100", "mobile"],
    ];
    assert_eq!(json!(contacts), json!(expected));
    let system = &encounter["identifier"][0]["system"];
    assert_eq!(system, "https://example.org/SOUTH/visit");
    assert_eq!(other["identifier"][0]["value"], "P2");
}

#[test]
fn lab_example_passes_on_no_social_security_number() {
    let guarantor = format!("GT1|1{}000112222", "|".repeat(11));
    let pid = "PID|1||000112222^^^SSA^SS~P1^^^NORTH^MR||Berg&van^Pat";
    let trials = through("adt-to-lab.ts", &[&[pid, &guarantor, "IN2|1|000112222"]]);

    let sent = sent_to("lab", &trials[0])[0];
    assert!(!sent.contains("000112222"), "{sent}");
    assert!(
        sent.contains("PID|1||P1^^^NORTH^MR||BERG&van^Pat"),
        "{sent}"
    );
}
