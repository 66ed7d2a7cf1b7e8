//! Values that real senders write loosely, and that would mislead a clinician if read wrongly.

use serde_json::json;

use super::*;

/// The resources of one type that a message makes for the usual patient.
fn made(kind: &str, message_type: &str, segments: &[&str]) -> Vec<Value> {
    let message = message(message_type, &[&[PID], segments].concat());
    let bundle = &bundles(IN_CHICAGO, &[message])[0];
    resources(bundle, kind).into_iter().cloned().collect()
}

#[test]
fn unit_with_an_unescaped_power_stays_whole() {
    let units = [
        "10^3/uL",
        "x10^9/L",
        "kg/m^2",
        "/min^1/min^UCUM",
        "10*3/uL^10^3/uL^UCUM",
    ];
    let lines = units.map(|unit| format!("OBX|1|NM|A||7.5|{unit}"));
    let results = made("Observation", "ORU^R01", &lines.each_ref().map(|it| &**it));
    let found = results.iter().map(|it| it["valueQuantity"]["unit"].clone());
    assert_eq!(
        Value::from_iter(found),
        json!(["10^3/uL", "x10^9/L", "kg/m^2", "1/min", "10*3/uL"])
    );
}

#[test]
fn two_numbers_without_a_separator_do_not_become_one() {
    let results = made("Observation", "ORU^R01", &["OBX|1|SN|A||^10^^20"]);
    assert_eq!(results[0]["valueString"], "10 20");
}

#[test]
fn time_in_a_change_of_the_clocks_is_reported() {
    let notes = |time: &str| {
        let result = message("ORU^R01", &[PID, &format!("OBX|1|TS|A||{time}")]);
        let body = format!("return {{ notes: toFhir(message, {IN_CHICAGO}).report.notes }};");
        json_of(&tried_with(&body, &[result])[0])["notes"].take()
    };
    assert_says(&notes("202503090230"), "skipped");
    assert_says(&notes("202511020130"), "repeated");
    assert_eq!(notes("202511020230"), json!([]));
}

#[test]
fn each_step_of_a_taper_has_its_dose_its_route_and_its_end() {
    let order = [
        "ORC|NW|R1",
        "RXE||D1|10||mg",
        "TQ1|1|1|Q8H|||5^d|202501020800",
        "TQ1|2|1|Q12H||||||PRN",
        "TQ1|3|5^mg|Q24H",
        "RXR|PO",
    ];
    let request = &made("MedicationRequest", "RDE^O11", &order)[0];
    let steps = request["dosageInstruction"].as_array().unwrap().iter();
    let steps = steps.map(|it| {
        json!([
            it["doseAndRate"][0]["doseQuantity"]["value"],
            it["route"]["coding"][0]["code"],
            it["asNeededBoolean"],
            it["timing"]["repeat"]["boundsPeriod"]["end"],
        ])
    });
    let expected = json!([
        [10, "PO", null, "2025-01-07T08:00:00-06:00"],
        [10, "PO", true, null],
        [5, "PO", null, null],
    ]);
    assert_eq!(Value::from_iter(steps), expected);
}

#[test]
fn allergens_that_share_a_placeholder_code_stay_apart() {
    let store = loaded(&[
        message("ADT^A08", &[PID, "AL1|1|DA|0^Penicillin"]),
        message("ADT^A08", &[PID, "AL1|1|DA|0^Sulfa"]),
    ]);
    assert_eq!(store.all("AllergyIntolerance").len(), 2);
}

#[test]
fn update_corrects_the_vaccine_of_a_dose() {
    let dose = |vaccine, action| {
        let rxa = segment("RXA", &[(3, "20250101"), (5, vaccine), (21, action)]);
        message("VXU^V04", &[PID, "ORC|RE||I1", &rxa])
    };
    let store = loaded(&[dose("08^^CVX", "A"), dose("43^^CVX", "U")]);
    let vaccine = &store.one("Immunization")["vaccineCode"];
    assert_eq!(vaccine["coding"][0]["code"], "43");
}

#[test]
fn every_patient_of_an_appointment_takes_part() {
    let booking = ["SCH||A1", PID, "PID|2||P2^^^NORTH^MR"];
    let store = loaded(&[message("SIU^S12", &booking)]);
    let appointment = store.one("Appointment");
    assert_eq!(appointment["participant"].as_array().unwrap().len(), 2);
}

#[test]
fn cleared_death_takes_its_time_along() {
    let update = |time, is_dead| {
        let fields = [(3, "P1^^^NORTH^MR"), (29, time), (30, is_dead)];
        message("ADT^A08", &[&segment("PID", &fields)])
    };
    let store = loaded(&[update("20250101", "Y"), update("", "\"\"")]);
    assert_eq!(store.one("Patient")["deceasedDateTime"], Value::Null);
}
