//! Patients and their visits, from one ADT message to the next.

use serde_json::json;

use super::*;

const FULL_PID: &str =
    "PID|1||P1^^^NORTH^MR||Sample^Pat||19700214|F|||1 Main St^^Town||555-0100|555-0101";

fn visit(more: &[(usize, &str)]) -> String {
    segment("PV1", &[&[(2, "I"), (19, "V1^^^NORTH")][..], more].concat())
}

fn admit() -> String {
    let pv1 = visit(&[(3, "4W^401^A"), (7, "D1^Doe^Dana"), (44, "202501020830")]);
    let others = ["NK1|1|Sample^Kim|SPO", &pv1, "DG1|1||J18.9^^I10C|||A"];
    message("ADT^A01", &[&[FULL_PID][..], &others].concat())
}

#[test]
fn admission_gives_a_patient_a_visit_and_what_they_refer_to() {
    let store = loaded(&[admit()]);
    let (patient, encounter) = (store.one("Patient"), store.one("Encounter"));
    assert_eq!(
        patient["name"],
        json!([{ "family": "Sample", "given": ["Pat"] }])
    );
    assert_eq!(patient["contact"][0]["name"]["given"][0], "Kim");
    assert_eq!(encounter["status"], "in-progress");
    assert_eq!(encounter["class"]["code"], "IMP");
    assert_eq!(store.follow(&encounter["subject"]), patient);

    let bed = store.follow(&encounter["location"][0]["location"]);
    assert_eq!(store.follow(&bed["partOf"])["name"], "401");
    let doctor = store.follow(&encounter["participant"][0]["individual"]);
    assert_eq!(doctor["name"][0]["family"], "Doe");
    let condition = store.follow(&encounter["diagnosis"][0]["condition"]);
    assert_eq!(condition["code"]["coding"][0]["code"], "J18.9");
}

#[test]
fn same_message_gives_the_same_bundle_again() {
    let both = bundles(IN_CHICAGO, &[admit(), admit()]);
    assert_eq!(both[0].to_string(), both[1].to_string());
}

#[test]
fn one_number_under_two_authorities_is_two_patients() {
    let ids = ["P1^^^NORTH^MR", "P1^^^SOUTH^MR", "P1", "P1,P2^^^NORTH^MR"];
    let update = |id| message("ADT^A08", &[&format!("PID|1||{id}")]);
    // An id that names no authority is the sender's, which is NORTH.
    assert_eq!(loaded(&ids.map(update)).all("Patient").len(), 3);
}

#[test]
fn later_messages_with_fewer_fields_wipe_nothing() {
    let short = "PID|1||P1^^^NORTH^MR";
    let store = loaded(&[
        admit(),
        message(
            "ORU^R01",
            &[
                "PID|1||P1^^^NORTH^MR||Other^Name",
                &visit(&[]),
                "OBR|1||F1|X",
            ],
        ),
        message(
            "ADT^A08",
            &[&format!("{short}||Sample^Patricia"), &visit(&[])],
        ),
        message("ADT^A03", &[short, &visit(&[(45, "202501050900")])]),
    ]);
    let (patient, encounter) = (store.one("Patient"), store.one("Encounter"));
    assert_eq!(patient["name"][0]["given"], json!(["Patricia"]));
    assert_eq!(patient["address"][0]["city"], "Town");
    assert_eq!(patient["contact"][0]["name"]["given"][0], "Kim");
    let period =
        json!({ "start": "2025-01-02T08:30:00-06:00", "end": "2025-01-05T09:00:00-06:00" });
    assert_eq!(encounter["period"], period);
    assert_eq!(encounter["status"], "finished");
    assert_eq!(
        store.follow(&encounter["location"][0]["location"])["name"],
        "A"
    );
    assert_eq!(
        store.follow(&encounter["diagnosis"][0]["condition"]),
        store.one("Condition")
    );
}

#[test]
fn without_memory_only_an_update_of_the_person_replaces_the_patient() {
    let messages = [
        admit(),
        message("ORU^R01", &[PID]),
        message("ADT^A02", &[PID, &visit(&[])]),
    ];
    let store = loaded_with("{ timeZone: 'UTC', remember: false }", &messages);
    assert_eq!(store.one("Patient")["birthDate"], "1970-02-14");
}

#[test]
fn null_clears_its_own_field_and_stays_cleared() {
    let cleared = segment("PID", &[(3, "P1^^^NORTH^MR"), (11, "\"\""), (13, "\"\"")]);
    let store = loaded(&[
        admit(),
        message("ADT^A08", &[&cleared, &visit(&[(7, "\"\"")])]),
        message("ADT^A08", &[PID, &visit(&[])]),
    ]);
    let patient = store.one("Patient");
    assert_eq!(patient["address"], Value::Null);
    let work = json!([{ "system": "phone", "value": "555-0101", "use": "work" }]);
    assert_eq!(patient["telecom"], work);
    assert_eq!(patient["gender"], "female");
    assert_eq!(store.one("Encounter")["participant"], Value::Null);
}

#[test]
fn events_move_a_visit_through_its_statuses() {
    let steps = [
        ("A05", "planned"),
        ("A08", "planned"),
        ("A01", "in-progress"),
        ("A03", "finished"),
        ("A08", "finished"),
        ("A13", "in-progress"),
        ("A11", "cancelled"),
        ("A08", "cancelled"),
    ];
    let messages = steps.map(|(event, _)| {
        let end = if event == "A03" { "20250105" } else { "" };
        message(&format!("ADT^{event}"), &[PID, &visit(&[(45, end)])])
    });
    let store = Store::new();
    for (bundle, (event, status)) in bundles(IN_CHICAGO, &messages).iter().zip(steps) {
        store.load_twice(bundle).unwrap();
        let encounter = store.one("Encounter");
        assert_eq!(encounter["status"], status, "after {event}");
        assert_eq!(encounter["period"]["end"].is_string(), status == "finished");
    }
}

#[test]
fn merge_links_both_records_and_later_updates_keep_the_links() {
    let survivor = "PID|1||P2^^^NORTH^MR||Sample^Pat";
    let store = loaded(&[
        admit(),
        message("ADT^A40", &[survivor, "MRG|P1^^^NORTH^MR"]),
        message("ADT^A08", &[survivor]),
        message("ADT^A08", &[PID]),
    ]);
    let [old, new] = ["P1", "P2"].map(|id| store.one(&format!("Patient?identifier={id}")));
    assert_eq!(old["active"], false);
    assert_eq!(old["birthDate"], "1970-02-14");
    assert_eq!(old["link"][0]["type"], "replaced-by");
    assert_eq!(store.follow(&old["link"][0]["other"]), new);
    assert_eq!(new["link"][0]["type"], "replaces");
    assert_eq!(store.follow(&new["link"][0]["other"]), old);
}

#[test]
fn message_that_cannot_be_converted_fails_with_a_reason_that_names_the_field() {
    let cases = [
        (
            message("ADT^A08", &["PID|1||999999999^^^SSA^SS"]),
            "PID-3: the patient has no record",
        ),
        (
            message("ADT^A40", &[PID, "MRG|"]),
            "MRG-1: the merge does not say",
        ),
        (message("QBP^Q22", &[]), "MSH-9: toFhir has no mapping"),
    ];
    let messages = Vec::from_iter(cases.iter().map(|(message, _)| message.clone()));
    for (trial, (_, expected)) in tried(IN_CHICAGO, &messages).iter().zip(&cases) {
        assert!(reason(trial).starts_with(*expected), "{trial}");
    }
}

#[test]
fn erasing_a_patient_takes_what_is_remembered_though_their_messages_were_dropped() {
    let script = format!(
        "import {{ toFhir }} from 'pathways:fhir'; export default (m) => toFhir(m, {IN_CHICAGO});"
    );
    let port = free_port();
    let channel = format!(
        "source: {{ type: mllp, listen: {port} }}
transform: t.js
storage: {{ content: dropAfterDelivery }}
destinations: [{{ name: fhir, type: discard }}]"
    );
    let project = Project::new().channel("adt", &channel).file("t.js", script);
    let _engine = project.start();
    let order = message("ORM^O01", &[PID, "ORC|NW|O1", "OBR|1|O1||CBC"]);
    let other = admit().replace("P1^", "P2^").replace("V1^", "V2^");
    let mut client = MllpClient::connect(port);
    for message in [admit(), order, other] {
        assert_eq!(client.send(message).code, "AA");
    }
    project.wait_for_states(&["delivered"; 3]);
    let entries = || project.session().count("state");
    assert_eq!(entries(), 5);

    project
        .run(&["patient", "erase", "P1", "--yes", "--reason", "request"])
        .says("3 state entries");
    assert_eq!(entries(), 2);
    assert_eq!(
        project.json(&["patient", "report", "P1"])["state"],
        json!([])
    );
}
