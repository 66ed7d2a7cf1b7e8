//! That a later message finds the very patient, visit, order or result that it speaks of.

use serde_json::json;

use super::*;

const OBR: &str = "OBR|1|O1|F1|CBC";

/// One element of each resource of a type, in order.
fn each(store: &Store, kind: &str, pointer: &str) -> Value {
    let all = store.all(kind);
    let mut found = Vec::from_iter(all.iter().map(|it| json!(it.pointer(pointer))));
    found.sort_by_key(Value::to_string);
    Value::from(found)
}

#[test]
fn visit_number_that_is_used_again_brings_no_diagnosis_along() {
    let pv1 = segment("PV1", &[(2, "I"), (19, "1")]);
    let messages = [
        message("ADT^A01", &[PID, &pv1, "DG1|1||Private"]),
        message("ADT^A04", &["PID|1||P2^^^NORTH^MR", &pv1]),
    ];
    let later = &bundles(IN_CHICAGO, &messages)[1];
    assert!(!later.to_string().contains("Private"), "{later}");
}

#[test]
fn record_number_does_not_find_a_patient_by_another_kind_of_number() {
    let messages = [
        message("ADT^A08", &["PID|1|300|100^^^NORTH^MR~200^^^NORTH^AN"]),
        message("ADT^A08", &["PID|1||200^^^NORTH^MR"]),
        message("ADT^A08", &["PID|1||300^^^NORTH^MR"]),
    ];
    let store = loaded_with(
        "{ timeZone: 'UTC', systems: { NORTH: 'https://example.org/n' } }",
        &messages,
    );
    assert_eq!(store.all("Patient").len(), 3);
}

#[test]
fn discharge_without_a_visit_number_or_admission_ends_the_visit_of_its_account() {
    let pid = segment("PID", &[(3, "P1^^^NORTH^MR"), (18, "A1")]);
    let pv1 = |field, time| segment("PV1", &[(2, "I"), (field, time)]);
    let store = loaded(&[
        message("ADT^A01", &[&pid, &pv1(44, "202501020800")]),
        message("ADT^A03", &[&pid, &pv1(45, "202501030800")]),
    ]);
    assert_eq!(each(&store, "Encounter", "/status"), json!(["finished"]));
}

#[test]
fn results_stay_with_their_order_when_its_orc_comes_late() {
    let first = [PID, OBR, "ORC|RE|O1", "OBX|1|NM|WBC||7"];
    let second = ["OBR|2|O2|F2|BMP", "ORC|RE|O2", "OBX|1|NM|NA||140"];
    let store = loaded(&[message("ORU^R01", &[&first[..], &second].concat())]);
    for (panel, value) in [("CBC", 7), ("BMP", 140)] {
        let report = store.one(&format!("DiagnosticReport?code={panel}"));
        let result = store.follow(&report["result"][0]);
        assert_eq!(result["valueQuantity"]["value"], value);
    }
}

#[test]
fn correction_of_a_repeated_test_finds_it_by_its_time() {
    let glucose = |value, time| segment("OBX", &[(2, "NM"), (3, "GLU"), (5, value), (14, time)]);
    let (early, late) = ("202501020800", "202501020900");
    let store = loaded(&[
        message(
            "ORU^R01",
            &[PID, OBR, &glucose("60", early), &glucose("190", late)],
        ),
        message("ORU^R01", &[PID, OBR, &glucose("180", late)]),
    ]);
    assert_eq!(
        each(&store, "Observation", "/valueQuantity/value"),
        json!([180, 60])
    );
    assert_eq!(
        store.one("DiagnosticReport")["result"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn final_number_for_another_time_is_one_more_of_a_series() {
    let pulse = |value, status, time| {
        let obx = segment(
            "OBX",
            &[(2, "NM"), (3, "HR"), (5, value), (11, status), (14, time)],
        );
        message("ORU^R01", &[PID, OBR, &obx])
    };
    let store = loaded(&[
        pulse("59", "P", "202501020759"),
        pulse("60", "F", "202501020800"),
        pulse("90", "F", "202501020900"),
        pulse("95", "C", "202501020900"),
    ]);
    let values = each(&store, "Observation", "/valueQuantity/value");
    let mut values = Vec::from_iter(
        values
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it.as_i64().unwrap()),
    );
    values.sort();
    assert_eq!(values, [60, 95]);
}

#[test]
fn shorter_text_withdraws_the_lines_that_it_lacks() {
    let line = |text| format!("OBX|1|TX|TEXT||{text}||||||F");
    let store = loaded(&[
        message("ORU^R01", &[PID, OBR, &line("Biopsy:"), &line("malignant")]),
        message("ORU^R01", &[PID, OBR, &line("Biopsy: benign")]),
    ]);
    assert_eq!(
        each(&store, "Observation", "/status"),
        json!(["entered-in-error", "final"])
    );
}

#[test]
fn cancelled_report_cancels_its_earlier_results() {
    let cancelled = segment("OBR", &[(2, "O1"), (3, "F1"), (4, "CBC"), (25, "X")]);
    let store = loaded(&[
        message("ORU^R01", &[PID, OBR, "OBX|1|NM|WBC||7||||||P"]),
        message("ORU^R01", &[PID, &cancelled]),
    ]);
    assert_eq!(each(&store, "Observation", "/status"), json!(["cancelled"]));
}

#[test]
fn order_that_is_added_under_the_same_number_is_one_more() {
    let (count, panel) = ("OBR|1|O1||CBC", "OBR|1|O1||BMP");
    let store = loaded(&[
        message("ORM^O01", &[PID, "ORC|NW|O1", count]),
        message("ORM^O01", &[PID, "ORC|NW|O1", panel]),
        message("ORU^R01", &[PID, "ORC|RE|O1", panel]),
        message("ORU^R01", &[PID, "ORC|RE|O1", count, "ORC|RE|O1", panel]),
        message("ORM^O01", &[PID, "ORC|CA|O1", count]),
    ]);
    assert_eq!(store.all("ServiceRequest").len(), 2);
    assert_eq!(store.one("ServiceRequest?code=CBC")["status"], "revoked");
    assert_eq!(store.one("ServiceRequest?code=BMP")["status"], "active");
}
