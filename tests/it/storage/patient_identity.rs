//! `patient erase` takes all that is the patient's, and nothing of people who only share a number.

use serde_json::{Value, json};

use super::patient::{ERASE, MRN, about, erase_with, holding, ids};
use super::site::*;
use crate::harness::*;

const DISCARD: &str = "destinations: [{ name: out, type: discard }]";

/// A site whose channel `json` has been sent these.
fn holding_json(site: Site, bodies: &[Value]) -> Site {
    let port = free_port();
    let source = format!("format: json\nsource: {{ type: http, listen: {port} }}");
    site.write_channel("json", &format!("{source}\n{DISCARD}"));
    let mut engine = site.start();
    for body in bodies {
        let request = http_client().post(format!("http://127.0.0.1:{port}/"));
        assert!(request.json(body).send().unwrap().status().is_success());
    }
    let is_delivered = |state: &String| state == "delivered";
    eventually("all are delivered", || {
        site.states().iter().all(is_delivered)
    });
    engine.stop();
    site
}

/// The ids of the patient's messages, and of the related ones.
fn found(site: &Site, value: &str) -> (Vec<i64>, Vec<i64>) {
    let report = site.json(&["patient", "report", value]);
    (ids(&report["messages"]), ids(&report["related"]))
}

#[test]
fn further_identifier_of_somebody_with_another_record_number_is_only_related() {
    let messages = [
        about("1", "7300451^^^NORTH^MR~999999999^^^SSA^SS"),
        hl7("ADT^A08", "2", &["PID|1|7300451|P2^^^NORTH"]),
        about("3", "P3^^^NORTH^MR~7300451^^^NORTH^AN~999999999^^^SSA^SS"),
        about("4", "P4^^^CLINIC^MR~7300451^^^NORTH^PI"),
    ];
    let site = holding(Site::new("", ""), &messages);
    assert_eq!(found(&site, "999999999"), (vec![], vec![1, 3]));
    assert_eq!(erase_with(&site, &[])["messages"], json!([1, 4]));
    assert_eq!(erase_with(&site, &[])["messages"], json!([]));
}

#[test]
fn repeated_erasure_spares_whom_the_first_spared() {
    let other = hl7("ADT^A08", "2", &["PID|1|7300451|P2^^^NORTH"]);
    let site = holding(Site::new("", ""), &[about("1", "7300451^^^NORTH"), other]);
    assert_eq!(erase_with(&site, &[])["messages"], json!([1]));
    assert_eq!(erase_with(&site, &[])["messages"], json!([]));
    assert_eq!(erase_with(&site, &["--related"])["messages"], json!([2]));
}

#[test]
fn temporary_number_that_was_merged_into_two_patients_joins_neither_to_the_other() {
    let merge = |id, into: &str| hl7("ADT^A40", id, &[&format!("PID|1||{into}"), "MRG|TRAUMA1"]);
    let messages = [merge("1", MRN), merge("2", "P2"), about("3", "P2")];
    let site = holding(Site::new("", ""), &messages);
    site.run(&ERASE).exits(1).says("--exact");
    assert_eq!(erase_with(&site, &["--exact"])["messages"], json!([1]));
}

#[test]
fn number_and_equal_id_of_a_resource_are_not_taken_for_each_other() {
    let site = holding(Site::new("", ""), &[about("1", MRN)]);
    let other = json!({ "resourceType": "Patient", "id": MRN, "identifier": [{ "value": "P2" }] });
    let site = holding_json(site, &[other]);
    assert_eq!(found(&site, "Patient/7300451").0, [2]);
    assert_eq!(erase_with(&site, &[])["messages"], json!([1]));
    assert_eq!(erase_with(&site, &[])["messages"], json!([]));
}

#[test]
fn other_rows_of_a_list_are_other_patients() {
    let list = json!({ "rows": [{ "mrn": MRN, "patientId": "E1" }, { "mrn": "P2" }] });
    let flagged = json!({ "inpatient": true, "number": MRN });
    let site = holding_json(Site::new("", ""), &[list, flagged]);
    let report = site.json(&["patient", "report", MRN]);
    assert_eq!(ids(&report["messages"]), [1, 2]);
    assert_eq!(report["messages"][0]["otherPatients"], 1);
    assert_eq!(report["otherIdentifiers"], json!(["E1"]));
}

#[test]
fn message_that_another_channel_got_without_the_identifier_is_erased_too() {
    let next = "  - { name: next, type: channel, channel: letters, transform: name.js }";
    let site = Site::new("", next);
    site.write(
        "name.js",
        r#"export default (m) => ({ name: m.get("PID-5") });"#,
    );
    let source = "format: json\nsource: { type: channel }";
    site.write_channel("letters", &format!("{source}\n{DISCARD}"));
    let _engine = site.start();
    site.send_all([about("A", "7300451||Quill")]);
    site.wait_for_states(&["delivered"; 2]);
    site.send_all([about("B", "P2||Quill")]);
    site.wait_for_states(&["delivered"; 4]);
    site.send_all([hl7("ADT^A17", "C", &["PID|1||P2||Quill", "PID|2||7300451"])]);
    site.wait_for_states(&["delivered"; 6]);

    let erased = erase_with(&site, &[]);
    assert_eq!(erased["messages"], json!([1, 2, 5]));
    assert_eq!(erased["found"]["messages"][1]["match"], "forwarded");
    assert_eq!(ids(&erased["found"]["related"]), [6]);
    assert_eq!(
        erased["receivers"],
        json!(["adt/lab", "adt/next", "letters/out"])
    );
}

#[test]
fn reply_that_names_the_patient_does_not_make_another_patients_message_theirs() {
    let answer = |message: &str| {
        let accepted = format!("MSA|AA|{}", field(message, "MSH-10"));
        hl7("ACK", "R", &[&accepted, "PID|1||7300451"])
    };
    let registry = MllpReceiver::scripted(move |message, _| Reply::Message(answer(message)));
    let site = Site::new("", "");
    site.write_channel("adt", &forwarding(site.port, registry.port()));
    let site = holding(site, &[about("1", MRN), about("2", "P2")]);
    assert_eq!(found(&site, MRN), (vec![1], vec![2]));
}

#[test]
fn list_in_state_stays_when_nothing_tells_who_has_added_to_it() {
    let script = r#"export default async function (message, { state }) {
      const mrn = message.get("PID-3");
      await state.set("beds", { ...(await state.get("beds")), [mrn]: 1 });
      await state.set(`visit:${message.get("MSH-10")}`, { mrn });
      return message;
    }"#;
    let dropping = "storage: { content: dropAfterDelivery }";
    let site = Site::new(dropping, "transform: remember.js\nindex: { mrn: PID-3.1 }");
    site.write("remember.js", script);
    let site = holding(site, &[about("A", "P2"), about("B", MRN)]);
    site.run(&ERASE)
        .succeeds()
        .says("1 state entry")
        .says("beds");
    site.run(&ERASE).succeeds().says("0 state entries");
    assert_eq!(site.count("state"), 2);
}

#[test]
fn message_that_was_dropped_before_its_channel_had_an_index_is_said_to_be_unsearched() {
    let dropping = "storage: { content: dropAfterDelivery }";
    let site = holding(Site::new(dropping, ""), &[about("A", MRN)]);
    site.configure("index: { mrn: PID-3.1 }");
    let report = || site.run(&["patient", "report", MRN]);
    report().says("Not searched: 1 message");
    site.run(&["index"]);
    report().says("Not searched: 1 message");
}

#[test]
fn deidentified_export_that_kept_a_field_is_named_as_a_copy() {
    let site = holding(Site::new("", ""), &[about("A", MRN)]);
    let export = ["export", "--deidentify", "--to"];
    site.run(&[&export[..], &["without-ids"]].concat())
        .succeeds();
    site.run(&[&export[..], &["with-ids", "--keep", "PID-3"]].concat())
        .succeeds();
    site.run(&ERASE).says("with-ids").never_says("without-ids");
}
