//! The example project's ADT to FHIR channel.

use std::fs;

use serde_json::json;

use super::*;

/// Runs the example's own files against a receiver, and sends them messages.
fn run_example(messages: &[String]) -> (Project, Engine, HttpReceiver) {
    let (server, port) = (HttpReceiver::accepting(), free_port());
    let read = |path| fs::read_to_string(repository(path)).unwrap();
    let yaml = read("channels/adt-to-fhir.yaml")
        .replace("\nenabled: false", "")
        .replace("127.0.0.1:2577", &port.to_string());
    let project = Project::new()
        .env("FHIR_URL", &server.url("/fhir"))
        .file(
            "transforms/adt-to-fhir.ts",
            read("transforms/adt-to-fhir.ts"),
        )
        .channel("adt-to-fhir", &yaml);
    let engine = project.start();
    let mut client = MllpClient::connect(port);
    for message in messages {
        assert_eq!(client.send(message).code, "AA");
    }
    (project, engine, server)
}

#[test]
fn update_becomes_conditional_updates_of_patient_and_encounter() {
    let pid = "PID|1||X^^^^SS~A,7^^^NORTH^MR||Sample^Pat^Lee||197001020300|F|||1 Main St^\"\"^Town";
    let pv1 = format!(
        "PV1|1|I{}V9{}202501020304|20250705",
        "|".repeat(17),
        "|".repeat(25)
    );
    let (_project, _engine, server) = run_example(&[hl7("ADT^A08", "ID1", &[pid, &pv1])]);

    let request = &server.wait_for(1)[0];
    assert_eq!((&*request.method, &*request.target), ("POST", "/fhir"));
    assert_eq!(
        request.header("content-type"),
        Some("application/fhir+json")
    );
    let bundle = request.json();
    assert_eq!(bundle["type"], "transaction");
    let (patient, encounter) = (&bundle["entry"][0], &bundle["entry"][1]);
    let search = "Patient?identifier=https%3A%2F%2Fexample.org%2Ffhir%2FNORTH%2Fpatient%7CA%5C%2C7";
    assert_eq!(
        patient["request"],
        json!({ "method": "PUT", "url": search })
    );
    let expected = json!({
        "name": [{ "family": "Sample", "given": ["Pat", "Lee"] }],
        "gender": "female",
        "birthDate": "1970-01-02",
        "address": [{ "line": ["1 Main St"], "city": "Town" }],
    });
    assert_has(&patient["resource"], &expected);
    assert_holds(&encounter["request"]["url"], "visit%7CV9");
    let expected = json!({
        "status": "finished",
        "class": { "system": "http://terminology.hl7.org/CodeSystem/v3-ActCode", "code": "IMP" },
        "subject": { "reference": patient["fullUrl"] },
        "period": { "start": "2025-01-02T03:04:00-06:00", "end": "2025-07-05" },
    });
    assert_has(&encounter["resource"], &expected);
}

#[track_caller]
fn assert_has(resource: &Value, elements: &Value) {
    for (name, value) in elements.as_object().unwrap() {
        assert_eq!(&resource[name], value, "{name}");
    }
}

#[test]
fn message_that_names_no_single_patient_is_not_sent() {
    let (project, _engine, server) = run_example(&[
        hl7("ORU^R01", "ID1", &["PID|1||P1"]),
        hl7("ADT^A08", "ID2", &["PID|1||\"\""]),
        hl7("ADT^A40", "ID3", &["PID|1||P1", "MRG|"]),
        adt("ID4"),
    ]);
    project.wait_for_states(&["filtered", "failed", "failed", "delivered"]);
    assert_eq!(server.requests().len(), 1);
}
