//! Reports and their observations, and what later messages do to them.

use serde_json::json;

use super::*;

const GLUCOSE: &str = "OBX|1|NM|2345-7^Glucose^LN||190|mg/dL^^UCUM|70-99|H|||P";
const SODIUM: &str = "OBX|2|NM|2951-2^Sodium^LN||140|mmol/L^^UCUM|||||P";

fn result(status: &str, observations: &[&str]) -> String {
    let fields = [
        (2, "O1"),
        (3, "F1"),
        (4, "BMP^Panel^L"),
        (7, "202501020700"),
        (25, status),
    ];
    let obr = segment("OBR", &fields);
    message("ORU^R01", &[&[PID, &obr][..], observations].concat())
}

#[test]
fn correction_updates_its_result_and_the_report_keeps_the_others() {
    let corrected = "OBX|1|NM|2951-2^Sodium^LN||141|mmol/L^^UCUM|||||C";
    let store = loaded(&[result("P", &[GLUCOSE, SODIUM]), result("C", &[corrected])]);

    let report = store.one("DiagnosticReport");
    assert_eq!(report["status"], "corrected");
    let results = report["result"].as_array().unwrap().iter();
    let results = results.map(|reference| store.follow(reference));
    let values = results.map(|it| json!([it["valueQuantity"]["value"], it["status"]]));
    assert_eq!(
        Value::from_iter(values),
        json!([[190, "preliminary"], [141, "corrected"]])
    );
    assert_eq!(store.all("Observation").len(), 2);
}

#[test]
fn statuses_withdraw_a_result_or_make_it_final_without_its_value() {
    let later = [
        "OBX|1||2345-7^^LN||||||||U",
        "OBX|2|NM|2951-2^^LN||\"\"||||||W",
    ];
    let store = loaded(&[result("P", &[GLUCOSE, SODIUM]), result("F", &later)]);

    let glucose = store.one("Observation?code=2345-7");
    assert_eq!(glucose["status"], "final");
    assert_eq!(glucose["valueQuantity"]["value"], 190);
    let sodium = store.one("Observation?code=2951-2");
    assert_eq!(sodium["status"], "entered-in-error");
    assert_eq!(sodium["valueQuantity"], Value::Null);
}

#[test]
fn panels_of_one_accession_and_repeats_of_one_code_stay_apart() {
    let more = [
        GLUCOSE,
        GLUCOSE,
        "OBR|2|O1|F1|CBC^Count^L",
        GLUCOSE,
        "NTE|1||Hemolyzed",
    ];
    let store = loaded(&[result("F", &more)]);
    assert_eq!(store.all("DiagnosticReport").len(), 2);
    assert_eq!(store.all("Observation").len(), 3);
    let count = store.one("DiagnosticReport?code=CBC");
    assert_eq!(
        store.follow(&count["result"][0])["note"][0]["text"],
        "Hemolyzed"
    );
}

#[test]
fn each_patient_of_a_message_gets_only_their_own_results() {
    let other = [
        GLUCOSE,
        "PID|2||P2^^^NORTH^MR",
        "OBR|1|O2|F1|BMP^Panel^L",
        SODIUM,
    ];
    let store = loaded(&[result("F", &other)]);
    for (code, id) in [("2345-7", "P1"), ("2951-2", "P2")] {
        let observation = store.one(&format!("Observation?code={code}"));
        assert_eq!(
            store.follow(&observation["subject"])["identifier"][0]["value"],
            id
        );
    }
    assert_eq!(store.all("DiagnosticReport").len(), 2);
}

#[test]
fn result_refers_to_its_specimen_and_to_the_order_that_was_placed() {
    let order = ["ORC|NW|O1", "OBR|1|O1||BMP^Panel^L", "NTE|1||Fasting"];
    let answer = [
        "ORC|RE|O1|F1",
        "OBR|1|O1|F1|BMP^Panel^L",
        GLUCOSE,
        "SPM|1|S1||BLD",
    ];
    let store = loaded(&[
        message("OML^O21", &[&[PID][..], &order].concat()),
        message("ORU^R01", &[&[PID][..], &answer].concat()),
    ]);
    let request = store.one("ServiceRequest");
    assert_eq!(request["note"][0]["text"], "Fasting");
    assert_eq!(
        store.follow(&store.one("DiagnosticReport")["basedOn"][0]),
        request
    );
    assert_eq!(
        store.follow(&store.one("Observation")["specimen"]),
        store.one("Specimen")
    );
}

#[test]
fn result_that_says_its_order_is_cancelled_cancels_both() {
    let obr = segment("OBR", &[(3, "F1"), (4, "BMP"), (25, "X")]);
    let store = loaded(&[
        message("ORM^O01", &[PID, "ORC|NW|O1", "OBR|1|||BMP|S"]),
        message("ORU^R01", &[PID, "ORC|OC|O1", &obr]),
    ]);
    let request = store.one("ServiceRequest");
    assert_eq!(request["status"], "revoked");
    assert_eq!(request["priority"], "stat");
    assert_eq!(store.one("DiagnosticReport")["status"], "cancelled");
}
