//! `export`: its files, what de-identification leaves of them, and going on after a kill.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use super::site::*;
use crate::harness::*;

fn files(site: &Site, folder: &str) -> Vec<String> {
    let read = |name: &String| site.read(&format!("{folder}/{name}"));
    site.file_names(folder).iter().map(read).collect()
}

/// Stores the bodies in a channel `other` of this format.
fn post_all(site: &Site, format: &str, bodies: &[String]) {
    let port = free_port();
    let source = format!("source: {{ type: http, listen: {port} }}");
    let rest = "destinations: [{ name: nowhere, type: discard }]";
    site.write_channel("other", &format!("format: {format}\n{source}\n{rest}\n"));
    let mut engine = site.start();
    for body in bodies {
        let request = http_client().post(format!("http://127.0.0.1:{port}/"));
        assert!(
            request
                .body(body.clone())
                .send()
                .unwrap()
                .status()
                .is_success()
        );
    }
    engine.stop();
}

#[test]
fn exported_files_are_private_and_send_and_test_read_them_in_order() {
    let site = Site::new("", "");
    let _engine = site.start();
    let messages = Vec::from_iter((1..=11).map(|n| admission(&format!("M{n}"), "P1")));
    site.send_all(messages.clone());
    site.lab.wait_for(11);

    let export = ["export", "--channel", "adt", "--to", "fixtures/adt"];
    site.run(&[&export[..], &["--dry-run"]].concat())
        .says("Would export 11 messages");
    assert!(!site.path("fixtures").exists());
    site.run(&export).succeeds().says("Exported 11 messages");
    assert_eq!(files(&site, "fixtures/adt"), messages);
    let mode = |path| fs::metadata(site.path(path)).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        (mode("fixtures/adt"), mode("fixtures/adt/00000001-adt.hl7")),
        (0o700, 0o600)
    );
    site.run(&export).exits(1).says("already holds an export");
    assert_eq!(
        site.outcomes("export"),
        ["previewed", "started", "finished"]
    );

    site.run(&["test", "--update"])
        .succeeds()
        .says("11 updated");
    let receiver = MllpReceiver::accepting();
    site.run(&["send", "fixtures/adt", "--to", &receiver.address()])
        .succeeds();
    assert_eq!(receiver.messages(), messages);
}

#[test]
fn export_names_the_messages_whose_content_was_dropped() {
    let site = Site::new("storage: { content: dropAfterDelivery }", "");
    let site = site.holding(&[("A", "delivered"), ("BAD", "failed")]);
    let export = site.run(&["export", "--to", "out"]).exits(1);
    export.says("Not exported: 1 message of channel adt (1): the content was dropped");
    assert_eq!(files(&site, "out"), [adt("BAD")]);
}

#[test]
fn interrupted_export_goes_on_and_gives_the_same_files() {
    let site = Site::new("", "");
    let mut engine = site.start();
    site.send_all((0..300).map(|n| admission(&format!("M{n}"), &format!("P{}", n % 7))));
    engine.stop();
    let export = |to| site.run(&["export", "--deidentify", "--to", to]);
    export("whole").succeeds();

    // The second batch's files are written, and its checkpoint is lost, as at a kill.
    let session = site.session();
    session.obstruct("UPDATE", "jobs", "NEW.work LIKE '%\"exported\":300%'");
    export("parts").exits(1);
    session.remove_obstacle();
    let other = site.run(&["export", "--to", "parts"]).exits(1);
    other.says("pathways export --resume");
    export("parts")
        .succeeds()
        .says("300 de-identified messages");
    assert_eq!(files(&site, "parts"), files(&site, "whole"));
    let run = site.audited("export")[0]["details"]["run"].to_string();
    site.run(&["export", "--resume", &run])
        .exits(1)
        .says("has ended");
}

#[test]
fn patient_has_one_pseudonym_and_one_shift_in_hl7_and_fhir() {
    let site = Site::new("", "");
    let pid = "PID|1||7300451^^^NORTH^MR||Quill^Marisol||19700315|F|||9 Elm Row^^Peoria^IL^61602";
    let result = "OBX|1|NM|2345-7^Glucose of Quill^LN||5.40|mmol/L|3.9-5.5|N|||F|||19700325";
    let rest = [
        pid,
        result,
        "NTE|1||Ring Marisol",
        "OBX|2|TX|N||Quill",
        "ZPI|7300451",
    ];
    let mut engine = site.start();
    site.send_all([hl7("ORU^R01", "C1", &rest)]);
    engine.stop();
    let patient = json!({
        "resourceType": "Patient", "id": "quill-1", "birthDate": "1970-03-15",
        "text": { "div": "<div>Quill</div>" }, "extension": [{ "valueString": "Peoria" }],
        "identifier": [{ "value": "7300451" }], "name": [{ "family": "QUILL", "text": "Marisol" }],
    });
    let observation = json!({
        "resourceType": "Observation", "status": "final", "effectiveDateTime": "1970-03-15",
        "subject": { "reference": "Patient/quill-1", "display": "Marisol Quill" },
    });
    post_all(
        &site,
        "json",
        &[patient.to_string(), observation.to_string()],
    );

    site.run(&["export", "--deidentify", "--keep", "MSH-4", "--to", "out"])
        .succeeds();
    let written = files(&site, "out");
    for secret in [
        "7300451",
        "quill",
        "marisol",
        "peoria",
        "elm row",
        "61602",
        "19700315",
        "1970-03-15",
    ] {
        assert!(
            !written.concat().to_lowercase().contains(secret),
            "{secret}"
        );
    }
    let at = |path| field(&written[0], path);
    let first = |path| at(path).split('^').next().unwrap().to_owned();
    let kept = [
        "MSH-4", "MSH-9", "PID-8", "OBX-3", "OBX-5", "OBX-6", "OBX-7",
    ]
    .map(at);
    assert_eq!(
        kept,
        [
            "NORTH",
            "ORU^R01",
            "F",
            "2345-7^^LN",
            "5.40",
            "mmol/L",
            "3.9-5.5"
        ]
    );
    let [patient, observation] =
        [1, 2].map(|n| serde_json::from_str::<Value>(&written[n]).unwrap());
    assert_eq!(patient["identifier"][0]["value"], first("PID-3"));
    assert_eq!(patient["name"][0]["family"], first("PID-5"));
    assert_eq!(
        patient["birthDate"].as_str().unwrap().replace('-', ""),
        at("PID-7")
    );
    assert_eq!(observation["effectiveDateTime"], patient["birthDate"]);
    let reference = format!("Patient/{}", patient["id"].as_str().unwrap());
    assert_eq!(observation["subject"], json!({ "reference": reference }));
    let day = |path| at(path).parse::<jiff::civil::Date>().unwrap();
    assert_eq!((day("OBX-14") - day("PID-7")).get_days(), 10);
}

#[test]
fn another_store_gives_other_pseudonyms() {
    let pseudonym = || {
        let site = Site::new("", "").holding(&[("A", "delivered")]);
        site.run(&["export", "--deidentify", "--to", "out"])
            .succeeds();
        field(&files(&site, "out")[0], "PID-3")
    };
    assert_ne!(pseudonym(), pseudonym());
}

#[test]
fn other_formats_and_other_json_are_never_written_as_deidentified() {
    let site = Site::new("", "");
    post_all(&site, "json", &[json!({ "name": "Quill" }).to_string()]);
    post_all(&site, "xml", &["<name>Quill</name>".to_owned()]);
    let export = ["export", "--deidentify", "--to", "out"];
    let one_channel = site.run(&[&export[..], &["--channel", "other"]].concat());
    one_channel.exits(1).says("the format is xml");
    assert!(!site.path("out").exists());
    site.run(&export)
        .exits(1)
        .says("not a FHIR resource")
        .says("(1, 2)");
    assert!(site.file_names("out").is_empty());
}

#[test]
fn result_that_identifies_is_left_out_however_short_it_is() {
    let site = Site::new("", "");
    let mut engine = site.start();
    let segments = [
        "OBX|1|NM|L1^Year of birth||1929",
        "OBX|2|NM|L2^Latitude||41.8781",
        "OBX|3|ST|L3^Last four of SSN||6789",
        "OBX|4|NM|L4^^L^30525-0^^LN||97",
        "OBX|5|NM|L5^Birth weight||1929|g",
        "NTE|1||Ask for\rZOE",
    ];
    site.send_all([hl7("ORU^R01", "C1", &segments)]);
    engine.stop();
    let item = |text, value: u32| json!({ "linkId": "q", "text": text, "answer": [{ "valueInteger": value }] });
    let items = [item("Age", 97), item("Room number", 412), item("Pulse", 97)];
    let answers = json!({ "resourceType": "QuestionnaireResponse", "item": items });
    post_all(&site, "json", &[answers.to_string()]);

    site.run(&["export", "--deidentify", "--to", "out"])
        .succeeds();
    let written = files(&site, "out");
    let results = written[0].split('\r').filter(|it| it.starts_with("OBX"));
    let values = Vec::from_iter(results.map(|it| it.split('|').nth(5).unwrap_or_default()));
    assert_eq!(values, ["", "", "", "90", "1929"]);
    assert!(!written[0].contains("\rZOE"));
    let answers: Value = serde_json::from_str(&written[1]).unwrap();
    let answers = [0, 1, 2].map(|at| &answers["item"][at]["answer"][0]["valueInteger"]);
    assert_eq!(json!(answers), json!([90, null, 97]));
}

#[test]
fn message_that_is_stored_in_part_is_neither_exported_nor_taken_for_searched() {
    let site = Site::new("", "limits: { messageSize: 1KiB }\nindex: { order: OBR-3 }");
    let _engine = site.start();
    MllpClient::connect(site.port).send(padded("A", 4000) + "OBR|1||ACC-1\r");
    site.wait_for_states(&["failed"]);
    let gaps = |flags: &[&str]| site.json(&[&["messages"], flags].concat())["notSearched"].clone();
    for flags in [
        ["--contains", "ACC-1"],
        ["--where", "OBR-3=ACC-1"],
        ["--where", "order=ACC-1"],
    ] {
        assert_eq!(gaps(&flags)[0]["code"], "stored_in_part");
    }
    assert_eq!(gaps(&["--contains", "xxx"]), Value::Null);
    assert_eq!(gaps(&["--control-id", "B"]), Value::Null);
    site.run(&["patient", "report", "7300451"])
        .says("only their beginning");

    // A file that begins with a date is not taken for part of an export.
    site.write("out/20250102-notes.txt", "mine");
    site.run(&["export", "--to", "out"])
        .exits(1)
        .says("only the beginning");
    assert_eq!(files(&site, "out"), ["mine"]);
}
