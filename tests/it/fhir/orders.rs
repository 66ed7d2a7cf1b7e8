//! Orders, appointments, documents, vaccinations and charges, and their cancellations.

use serde_json::json;

use super::*;

#[test]
fn cancellation_with_only_the_number_cancels_the_order_and_keeps_the_rest() {
    let messages = [
        message("ORM^O01", &[PID, "ORC|NW|O1", "OBR|1|O1||CBC^Count^L|S"]),
        message("ORM^O01", &[PID, "ORC|CA|O1|||IP"]),
    ];
    for options in [IN_CHICAGO, "{ timeZone: 'UTC', remember: false }"] {
        let request = loaded_with(options, &messages).one("ServiceRequest");
        assert_eq!(request["status"], "revoked");
        assert_eq!(request["code"]["coding"][0]["code"], "CBC");
        assert_eq!(request["priority"], "stat");
    }
}

#[test]
fn orders_that_share_a_number_stay_apart() {
    let both = [
        PID,
        "ORC|NW|O1",
        "OBR|1|O1||CBC",
        "ORC|NW|O1",
        "OBR|2|O1||BMP",
    ];
    let store = loaded(&[message("ORM^O01", &both)]);
    let request = store.one("ServiceRequest?code=BMP");
    assert_eq!(request["requisition"]["value"], "O1");
    assert_eq!(store.all("ServiceRequest").len(), 2);
}

#[test]
fn orders_that_share_a_number_are_cancelled_one_by_one_or_together() {
    let mut messages = vec![
        message(
            "ORM^O01",
            &[PID, "ORC|NW|O1", "OBR|1|||CBC", "ORC|NW|O1", "OBR|2|||BMP"],
        ),
        message("ORM^O01", &[PID, "ORC|CA|O1", "OBR|1|||BMP"]),
    ];
    let statuses = |messages: &[String]| {
        let requests = loaded(messages).all("ServiceRequest");
        Value::from_iter(requests.iter().map(|it| it["status"].clone()))
    };
    assert_eq!(statuses(&messages), json!(["active", "revoked"]));
    messages.push(message("ORM^O01", &[PID, "ORC|CA|O1"]));
    assert_eq!(statuses(&messages), json!(["revoked", "revoked"]));
}

#[test]
fn number_that_is_used_again_brings_nothing_from_the_other_patient() {
    let messages = [
        message(
            "ORM^O01",
            &[PID, "ORC|NW|O1", "OBR|1|||CBC", "NTE|1||Private"],
        ),
        message("ORM^O01", &["PID|1||P2", "ORC|NW|O1", "OBR|1|||BMP"]),
    ];
    assert!(
        !bundles(IN_CHICAGO, &messages)[1]
            .to_string()
            .contains("Private")
    );
}

#[test]
fn prescription_has_its_dose_and_can_be_stopped() {
    let rxe = "RXE||197361^Amlodipine^RXNORM|5||mg^^UCUM";
    let store = loaded(&[
        message("RDE^O11", &[PID, "ORC|NW|R1", rxe, "TQ1|1||Q12H", "RXR|PO"]),
        message("RDE^O11", &[PID, "ORC|DC|R1"]),
    ]);
    let request = store.one("MedicationRequest");
    assert_eq!(request["status"], "stopped");
    assert_eq!(
        request["medicationCodeableConcept"]["coding"][0]["code"],
        "197361"
    );
    let dosage = &request["dosageInstruction"][0];
    assert_eq!(dosage["doseAndRate"][0]["doseQuantity"]["value"], 5);
    assert_eq!(dosage["timing"]["repeat"]["period"], 12);
    assert_eq!(dosage["route"]["coding"][0]["code"], "PO");
}

#[test]
fn appointment_is_booked_moved_and_cancelled() {
    let at = |start: &str| {
        let timing = format!("^^^{start}");
        segment("SCH", &[(2, "A1"), (9, "30"), (10, "min"), (11, &timing)])
    };
    let store = loaded(&[
        message(
            "SIU^S12",
            &[&at("202503031000"), PID, "RGS|1", "AIP|1||D1^Doe"],
        ),
        message("SIU^S13", &[&at("202503101400"), PID]),
        message("SIU^S15", &["SCH||A1"]),
    ]);
    let appointment = store.one("Appointment");
    assert_eq!(appointment["status"], "cancelled");
    assert_eq!(appointment["end"], "2025-03-10T14:30:00-05:00");
    let actors = [0, 1].map(|place| store.follow(&appointment["participant"][place]["actor"]));
    assert_eq!(actors, [store.one("Patient"), store.one("Practitioner")]);
}

#[test]
fn document_keeps_its_text_through_changes_of_status_until_it_is_replaced() {
    let txa =
        |id, parent, status| segment("TXA", &[(2, "DS"), (12, id), (13, parent), (17, status)]);
    let text = ["OBX|1|TX|||One", "OBX|2|TX|||Two"];
    let store = loaded(&[
        message("MDM^T02", &[PID, &txa("D1", "", "DI"), text[0], text[1]]),
        message("MDM^T03", &[PID, &txa("D1", "", "AU")]),
        message("MDM^T10", &[PID, &txa("D2", "D1", "AU"), text[0]]),
        message("MDM^T11", &[PID, &txa("D2", "", "")]),
    ]);
    let [first, second] =
        ["D1", "D2"].map(|id| store.one(&format!("DocumentReference?identifier={id}")));
    assert_eq!(first["content"][0]["attachment"]["data"], "T25lClR3bw==");
    assert_eq!(
        json!([first["docStatus"], first["status"]]),
        json!(["final", "superseded"])
    );
    assert_eq!(
        second["relatesTo"][0]["target"]["identifier"]["value"],
        "D1"
    );
    assert_eq!(second["status"], "entered-in-error");
}

#[test]
fn vaccination_is_recorded_and_deleted() {
    let dose = |action| {
        let rxa = segment(
            "RXA",
            &[
                (3, "20250102"),
                (5, "08^HepB^CVX"),
                (6, "999"),
                (21, action),
            ],
        );
        message("VXU^V04", &[PID, "ORC|RE||I1", &rxa, "RXR|IM"])
    };
    let immunization = loaded(&[dose("A"), dose("D")]).one("Immunization");
    assert_eq!(immunization["status"], "entered-in-error");
    assert_eq!(
        immunization["vaccineCode"]["coding"][0]["system"],
        "http://hl7.org/fhir/sid/cvx"
    );
    assert_eq!(immunization["doseQuantity"], Value::Null);
}

#[test]
fn charge_is_billable_and_a_credit_is_not() {
    let charges = [
        PID,
        "FT1|1|T1||20250102||CG|71045^^C4|||2|80.5&USD",
        "FT1|2|T1||20250102||CD|71045^^C4",
    ];
    let all = loaded(&[message("DFT^P03", &charges)]).all("ChargeItem");
    assert_eq!(
        all[0]["priceOverride"],
        json!({ "value": 80.5, "currency": "USD" })
    );
    assert_eq!(
        json!([all[0]["status"], all[1]["status"]]),
        json!(["billable", "unknown"])
    );
}
