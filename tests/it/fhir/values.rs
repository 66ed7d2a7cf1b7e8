//! Times, numbers, codes and text. None of them is guessed.

use serde_json::json;

use super::*;
use crate::transforms::trial::sent_to;

/// A result for each type and value, with the units `mg`.
fn results(values: &[(&str, &str)]) -> String {
    let obx = |(kind, value): &(&str, &str)| format!("OBX|1|{kind}|X||{value}|mg|||||F");
    let observations = Vec::from_iter(values.iter().map(obx));
    let observations = Vec::from_iter(observations.iter().map(String::as_str));
    message(
        "ORU^R01",
        &[&[PID, "OBR|1||F1|X"][..], &observations].concat(),
    )
}

#[test]
fn time_without_an_offset_fails_unless_the_site_names_its_zone() {
    let with = |time: &str| {
        let pid = segment("PID", &[(3, "P1"), (7, "19700214"), (29, time)]);
        message("ADT^A08", &[&pid]).replace("20250102030405", "20250102030405+0100")
    };
    let messages = ["202507011230", "202507011230-0800", "202507"].map(with);
    let died = |bundle: &Value| resources(bundle, "Patient")[0]["deceasedDateTime"].clone();

    let without = tried("{}", &messages);
    assert_says(
        &without[0]["errors"][0]["hint"],
        "PID-29: the time has no offset",
    );
    assert_eq!(died(&json_of(&without[1])), "2025-07-01T12:30:00-08:00");
    assert_eq!(died(&json_of(&without[2])), "2025-07");
    assert_eq!(
        died(&bundles(IN_CHICAGO, &messages)[0]),
        "2025-07-01T12:30:00-05:00"
    );
}

#[test]
fn decimals_keep_their_digits() {
    let values = [
        ("NM", "1.50"),
        ("NM", "+007.000"),
        ("SN", "<^.10"),
        ("NM", "9007199254740993"),
    ];
    let trials = tried(IN_CHICAGO, &[results(&values)]);
    let body = sent_to("lab", &trials[0])[0];
    for digits in ["1.50", "7.000", "0.10", "9007199254740993"] {
        assert!(
            body.contains(&format!("\"value\":{digits},")),
            "{digits}: {body}"
        );
    }
}

#[test]
fn each_type_of_value_goes_into_its_element_and_a_misfit_stays_text() {
    let mg = |value: i32| json!({ "value": value, "unit": "mg" });
    let cases = [
        ("SN", ">=^5", "/valueQuantity/comparator", json!(">=")),
        (
            "SN",
            "^1^-^3",
            "/valueRange",
            json!({ "low": mg(1), "high": mg(3) }),
        ),
        ("SN", "^1^:^128", "/valueRatio/denominator", mg(128)),
        ("SN", "^2^+", "/valueString", json!("2+ mg")),
        ("NM", "<5", "/valueString", json!("<5 mg")),
        ("NM", "1~2", "/component/1/valueQuantity", mg(2)),
        ("NA", "1^2^3", "/valueSampledData/data", json!("1 2 3")),
        (
            "TX",
            r"a\T\b\.br\\H\c\N\~d^e\X41\",
            "/valueString",
            json!("a&b\nc\nd^eA"),
        ),
        ("DT", "20250230", "/valueString", json!("20250230")),
        ("TM", "0830", "/valueTime", json!("08:30:00")),
        (
            "CWE",
            "^Cloudy",
            "/valueCodeableConcept",
            json!({ "text": "Cloudy" }),
        ),
        (
            "ED",
            "^AP^PDF^Hex^4869",
            "/extension/0/valueAttachment/data",
            json!("SGk="),
        ),
    ];
    let values = Vec::from_iter(cases.iter().map(|(kind, value, ..)| (*kind, *value)));
    let bundle = bundles(IN_CHICAGO, &[results(&values)]).remove(0);
    Store::new().load(&bundle).unwrap();
    let observations = resources(&bundle, "Observation");
    for (place, (_, value, pointer, expected)) in cases.iter().enumerate() {
        assert_eq!(
            observations[place].pointer(pointer),
            Some(expected),
            "{value}"
        );
    }
}

#[test]
fn unknown_code_is_kept_as_it_came() {
    let pid = segment(
        "PID",
        &[(3, "P1"), (8, "constructor"), (16, "M^Monk^99LOCAL")],
    );
    let store = loaded(&[message(
        "ORU^R01",
        &[&pid, "OBR|1||F1|X", "OBX|1|ST|X||a|||h|||Q"],
    )]);
    let kept =
        |primitive: &Value| primitive["extension"][0]["valueCodeableConcept"]["coding"].clone();

    let (patient, observation) = (store.one("Patient"), store.one("Observation"));
    assert_eq!(patient["gender"], Value::Null);
    assert_eq!(
        kept(&patient["_gender"]),
        json!([{ "code": "constructor" }])
    );
    let monk =
        json!([{ "system": "urn:pathways:NORTH/codes/99LOCAL", "code": "M", "display": "Monk" }]);
    assert_eq!(patient["maritalStatus"]["coding"], monk);
    assert_eq!(observation["status"], "unknown");
    assert_eq!(kept(&observation["_status"]), json!([{ "code": "Q" }]));
    assert_eq!(
        observation["interpretation"][0]["coding"],
        json!([{ "code": "h" }])
    );
}

#[test]
fn other_delimiters_and_line_ends_give_the_same_patient() {
    let standard = message("ADT^A08", &[r"PID|1||P1^^^NORTH^MR||A\S\B#^Pat~Other"]);
    let other = "MSH#*!?$#LAB#NORTH###20250102##ADT*A08#ID2#P#2.5\nPID#1##P1***NORTH*MR##A^B?F?*Pat!Other\n";
    let [standard, other] =
        [standard, other.to_owned()].map(|it| bundles(IN_CHICAGO, &[it]).remove(0));
    assert_eq!(
        resources(&standard, "Patient"),
        resources(&other, "Patient")
    );
    assert_eq!(resources(&other, "Patient")[0]["name"][0]["family"], "A^B#");
}
