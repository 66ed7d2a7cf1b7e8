//! `patient report` and `patient erase`: whom they take a message to be about, and what is left.

use serde_json::{Value, json};

use super::site::*;
use crate::harness::*;

pub(super) const MRN: &str = "7300451";
pub(super) const ERASE: [&str; 4] = ["patient", "erase", MRN, "--yes"];

pub(super) fn about(control_id: &str, identifiers: &str) -> String {
    hl7("ADT^A08", control_id, &[&format!("PID|1||{identifiers}")])
}

pub(super) fn holding(site: Site, messages: &[String]) -> Site {
    let mut engine = site.start();
    site.send_all(messages.to_vec());
    site.wait_for_states(&vec!["delivered"; messages.len()]);
    engine.stop();
    site
}

pub(super) fn ids(messages: &Value) -> Vec<i64> {
    let messages = messages.as_array().unwrap().iter();
    messages.map(|it| it["id"].as_i64().unwrap()).collect()
}

pub(super) fn erase_with(site: &Site, more: &[&str]) -> Value {
    site.json(&[&ERASE, more].concat())
}

#[test]
fn report_follows_repeats_and_merges_and_sets_mere_mentions_apart() {
    let site = holding(
        Site::new("", ""),
        &[
            about("1", "OLD1^^^NORTH^MR"),
            about("2", "999^^^STATE^PI~7300451^^^NORTH^MR"),
            hl7(
                "ADT^A40",
                "3",
                &["PID|1||7300451^^^NORTH^MR", "MRG|OLD1^^^NORTH^MR"],
            ),
            hl7("ADT^A17", "4", &["PID|1||P2", "PID|2||7300451^^^NORTH"]),
            hl7("ORM^O01", "5", &["PID|1||P2", "ORC|NW|7300451"]),
            about("6", "73004510"),
        ],
    );
    let report = site.json(&["patient", "report", MRN]);
    assert_eq!(ids(&report["messages"]), [1, 2, 3, 4]);
    assert_eq!(ids(&report["related"]), [5]);
    assert_eq!(report["messages"][3]["otherPatients"], 1);
    assert_eq!(report["otherIdentifiers"], json!(["999 (STATE)"]));
    let delivery = &report["messages"][0]["deliveries"][0];
    assert!(delivery["destination"] == "lab" && delivery["deliveredAt"].is_string());
    let exact = site.json(&["patient", "report", MRN, "--exact"]);
    assert_eq!(ids(&exact["messages"]), [2, 3, 4]);

    assert_eq!(erase_with(&site, &[])["messages"], json!([1, 2, 3, 4]));
    assert_eq!(site.count("contents"), 2);
    assert_eq!(erase_with(&site, &["--related"])["messages"], json!([5]));
}

#[test]
fn number_of_two_authorities_is_erased_only_for_the_one_that_is_named() {
    let messages = [about("1", "7300451^^^NORTH"), about("2", "7300451^^^SOUTH")];
    let site = holding(Site::new("", ""), &messages);
    site.run(&ERASE).exits(1).says("NORTH, SOUTH");
    let erased = erase_with(&site, &["--authority", "south", "--related"]);
    assert_eq!(erased["messages"], json!([2]));
    assert_eq!(site.show_content(1)["content"]["received"], messages[0]);
}

#[test]
fn fhir_references_lead_to_the_patient_unless_another_has_the_same_id() {
    let (site, port) = (Site::new("", ""), free_port());
    let source = format!("format: json\nsource: {{ type: http, listen: {port} }}");
    site.write_channel(
        "fhir",
        &format!("{source}\ndestinations: [{{ name: out, type: discard }}]"),
    );
    let _engine = site.start();
    let post = |body: Value| {
        let request = http_client().post(format!("http://127.0.0.1:{port}/"));
        assert!(request.json(&body).send().unwrap().status().is_success());
    };
    let patient =
        |mrn| json!({ "resourceType": "Patient", "id": "a", "identifier": [{ "value": mrn }] });
    post(json!({ "resourceType": "Observation", "subject": { "reference": "Patient/a" } }));
    post(patient(MRN));
    post(json!({ "resourceType": "Observation", "subject": { "reference": "Patient/ab" } }));
    post(json!({ "mrn": MRN }));
    post(json!({ "mrn": "P2", "order": MRN }));
    post(json!({ "note": format!("about {MRN}") }));
    let report = || site.json(&["patient", "report", MRN]);
    assert_eq!(ids(&report()["messages"]), [1, 2, 4, 6]);
    post(patient("P2"));
    assert_eq!(ids(&report()["messages"]), [2, 4, 6]);
    assert_eq!(ids(&report()["related"]), [1, 5, 7]);
}

#[test]
fn erasure_leaves_no_ciphertext_term_or_identifier_and_names_the_backups() {
    let site = Site::on_sqlite("", "index: { mrn: PID-3.1 }").holding(&[("A", "delivered")]);
    site.run(&["backup", "before.db"]).succeeds();
    let others = site.envelopes();
    let _engine = site.start();
    site.send_all([about("B", MRN)]);
    site.wait_for_states(&["delivered"; 2]);
    site.run(&["backup", "during.db"]).succeeds();
    let mut own = site.envelopes();
    own.retain(|envelope| !others.contains(envelope));

    site.run(&ERASE[..3]).exits(2).says("--yes");
    site.run(&["patient", "erase", MRN, "--dry-run"])
        .succeeds()
        .says("Would erase 1 message");
    assert_eq!(site.traces_of(&own), own.len());
    let erased = erase_with(&site, &["--reason", "request of 7300451"]);
    assert_eq!(
        (&erased["verified"], &erased["erasurePending"]),
        (&json!(true), &json!(false))
    );
    assert_eq!(site.traces_of(&own), 0);
    assert_eq!(site.envelopes(), others);
    assert_eq!(erased["receivers"], json!(["adt/lab"]));
    assert_eq!(
        site.json(&["messages", "--where", "mrn=7300451"])["messages"],
        json!([])
    );
    site.run(&ERASE)
        .succeeds()
        .says("during.db")
        .never_says("before.db");

    site.run(&["audit", "verify"]).succeeds();
    site.run(&["audit", "--json"])
        .says("request of")
        .never_says(MRN);
    site.run(&["audit", "--where", "patient=7300451"])
        .says("patient-erase");
    site.run(&["doctor"]).says("every sealed value opens");
}

#[test]
fn erasure_takes_the_patients_state_and_leaves_counters_and_lists() {
    let script = r#"export default async function (message, { state }) {
      const mrn = message.get("PID-3");
      await state.increment("number");
      await state.set(`seen:${mrn}`, true);
      await state.set(`visit:${message.get("MSH-10")}`, { ward: "north" });
      await state.set("census", [...((await state.get("census")) ?? []), mrn]);
      console.log(mrn);
      return message;
    }"#;
    let site = Site::new("", "transform: remember.js");
    site.write("remember.js", script);
    let site = holding(site, &[about("A", "P2"), about("B", MRN)]);
    site.run(&ERASE)
        .succeeds()
        .says("2 state entries")
        .says("census");
    let left = site.json(&["state", "list"]);
    let keys = left["entries"].as_array().unwrap().iter();
    let mut keys = Vec::from_iter(keys.map(|it| it["key"].as_str().unwrap()));
    keys.sort_unstable();
    assert_eq!(keys, ["census", "number", "seen:P2", "visit:A"]);
    assert_eq!(site.count("records"), 1);
}

#[test]
fn undelivered_message_is_erased_only_on_request_and_its_queue_goes_on() {
    let site = Site::new("", "");
    let _engine = site.start();
    site.send_all([about("BAD", MRN)]);
    site.wait_for_states(&["failed"]);
    site.run(&["destination", "pause", "adt/lab"]).succeeds();
    site.send_all([about("A", MRN), about("B", "P2")]);
    site.wait_for_states(&["failed", "queued", "queued"]);

    site.run(&ERASE).exits(1).says("not been delivered");
    assert_eq!(site.count("contents"), 3);
    assert_eq!(
        erase_with(&site, &["--undelivered"])["undelivered"],
        json!([1, 2])
    );
    site.run(&["destination", "resume", "adt/lab"]).succeeds();
    site.wait_for_states(&["cleared", "cleared", "delivered"]);
    assert_eq!(site.lab.control_ids(), ["BAD", "B"]);
    site.run(&["replay", "2"]).exits(1);
}

#[test]
fn reply_to_a_send_that_was_under_way_at_the_erasure_is_not_stored() {
    let (release, held) = std::sync::mpsc::channel::<()>();
    let held = parking_lot::Mutex::new(held);
    let slow = MllpReceiver::scripted(move |_, _| {
        let _ = held.lock().recv();
        Reply::Code("AA")
    });
    let site = Site::new("", "");
    site.write_channel("adt", &forwarding(site.port, slow.port()));
    let _engine = site.start();
    site.send_all([about("A", MRN), about("B", "P2")]);
    slow.wait_for(1);
    erase_with(&site, &["--undelivered"]);
    drop(release);
    eventually_eq(|| site.show(2)["state"].clone(), json!("delivered"));
    assert_eq!(site.count("replies"), 1);
}

#[test]
fn dropped_message_is_found_by_its_index_or_said_to_be_unsearched() {
    let dropping = "storage: { content: dropAfterDelivery }";
    let site = holding(
        Site::new(dropping, "index: { mrn: PID-3.1 }"),
        &[about("A", MRN)],
    );
    assert_eq!(
        site.json(&["patient", "report", MRN])["messages"][0]["match"],
        "index"
    );
    site.configure("");
    site.run(&["patient", "report", MRN])
        .says("Not searched: 1 message");
}

#[test]
fn original_of_a_corrected_copy_is_erased_with_it() {
    let site = Site::new("", "");
    let _engine = site.start();
    site.send_all([about("BAD", "7300541")]);
    site.wait_for_states(&["failed"]);
    site.write("fixed.hl7", about("OK", MRN));
    let edit = [
        "messages",
        "edit",
        "1",
        "--file",
        "fixed.hl7",
        "--reason",
        "is 7300451",
    ];
    site.run(&edit).succeeds();
    eventually_eq(|| site.states().pop(), Some("delivered".to_owned()));
    site.run(&["clear", "1"]).succeeds();
    let erased = erase_with(&site, &[]);
    assert_eq!(erased["messages"], json!([1, 2]));
    assert_ne!(erased["auditEntries"], json!([]));
}
