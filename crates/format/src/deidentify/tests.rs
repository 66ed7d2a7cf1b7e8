//! No identifier survives, wherever it is put, and what is left is still a message.

use std::hash::{DefaultHasher, Hash, Hasher};

use jiff::civil::date;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::{Deidentifier, codes, fhir_rules, hl7_rules, numbers};
use crate::tests::{payload, seeded};
use crate::{Document, Reading};
use pathways_model::Format;

const HEADER: &str = "MSH|^~\\&|LAB|MAIN|||20250310081500||ORU^R01|1|P|2.5.1\r";

fn deidentified(text: &str, format: Format) -> String {
    let hash = |purpose: &str, value: &str| {
        std::array::from_fn(|place| {
            let mut hasher = DefaultHasher::new();
            (place, purpose, value).hash(&mut hasher);
            hasher.finish().to_le_bytes()[0]
        })
    };
    let mut deidentifier = Deidentifier::new(hash, date(2026, 6, 1), &[]).unwrap();
    let reading = Reading::of(format);
    let result = deidentifier
        .apply(&payload(text, format), &reading)
        .unwrap();
    assert!(Document::read(&result, &reading).is_ok());
    String::from_utf8(result.content.to_vec()).unwrap()
}

/// Names, numbers of records, telephones and social security, dates and addresses.
fn marker() -> impl Strategy<Value = String> {
    prop_oneof![
        "Q[a-z]{4,9}",
        "Q[A-Z]{4,9}",
        "q[a-z]{4,9}",
        "[1-9]{6,10}",
        "[A-Z]{1,3}[0-9]{5,8}",
        "[1-9]{3}-[1-9]{2}-[1-9]{4}",
        "[1-46-9]{3}-[1-9]{4}",
        "19[4-9][0-9]0[1-9][12][1-8]",
        "19[4-9][0-9]-0[1-9]-[12][1-8]",
        "q[a-z]{4}@[a-z]{5}\\.org",
        "10\\.[1-9]{2}\\.[1-9]{2}\\.[1-9]",
        "https://q[a-z]{5}\\.org/[1-9]{6}",
    ]
}

/// The marker in every subcomponent of every component, in two repetitions.
fn full_field(marker: &str) -> String {
    let repetition = vec![[marker; 4].join("&"); 14].join("^");
    format!("{repetition}~{repetition}")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3, ..seeded() })]

    #[test]
    fn marker_in_every_position_of_every_segment_is_gone(marker in marker()) {
        let fields = vec![full_field(&marker); 56].join("|");
        // Each goes alone, so that no other segment gives the marker away as a name.
        for name in hl7_rules::segment_names().chain(["ZPI", "UB2", "QQQ"]) {
            let message = match name {
                "MSH" => format!("MSH|^~\\&|{fields}\r"),
                _ => format!("{HEADER}{name}|{fields}\r{marker}\r"),
            };
            prop_assert!(!deidentified(&message, Format::Hl7v2).contains(&marker), "{name}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn marker_alone_in_any_hl7_position_is_gone(
        marker in marker(),
        name in select(Vec::from_iter(hl7_rules::segment_names().filter(|it| *it != "MSH"))),
        (field, component, subcomponent) in (1..30_usize, 0..7_usize, 0..3_usize),
    ) {
        let before = ["|".repeat(field), "^".repeat(component), "&".repeat(subcomponent)].concat();
        let message = format!("{HEADER}{name}{before}{marker}\r");
        prop_assert!(!deidentified(&message, Format::Hl7v2).contains(&marker));
    }

    #[test]
    fn marker_as_a_result_of_any_type_is_gone(
        marker in marker(),
        kind in select(&["NM", "SN", "ST", "TX", "CWE", "DT", "TS", "ED", "ID", "XAD", ""][..]),
        component in 0..4_usize,
    ) {
        let value = "^".repeat(component) + &marker;
        let message = format!("{HEADER}OBX|1|{kind}|GLU||{value}|{marker}|{marker}\r");
        prop_assert!(!deidentified(&message, Format::Hl7v2).contains(&marker));
    }

    #[test]
    fn marker_as_any_fhir_element_or_its_name_is_gone(
        marker in marker(),
        outer in select(fhir_rules::element_names()),
        inner in select(&["code", "value", "system", "reference", "unit", "type", "id"][..]),
    ) {
        let number = marker.parse::<u64>().map_or(Value::Null, Value::from);
        let values = json!([marker, number, { inner: marker }, { inner: number }, { &marker: true }]);
        let resource = json!({ "resourceType": "Bundle", "entry": { outer: values } });
        prop_assert!(!deidentified(&resource.to_string(), Format::Json).contains(&marker));
    }
}

#[test]
fn short_name_or_number_of_the_patient_is_gone_where_it_passes_for_a_code() {
    let message = format!("{HEADER}PID|1||4711||DOE^ANN\rPV1|1|DOE\rOBX|1|NM|ANN||4711\r");
    let result = deidentified(&message, Format::Hl7v2);
    for identifier in ["DOE", "ANN", "|4711"] {
        assert!(!result.contains(identifier), "{result}");
    }
}

#[test]
fn ages_over_89_read_as_90() {
    let segments = "PID|1||7||||19290412\rOBX|1|NM|30525-0^^LN||97\rOBX|2|SN|X||^1164|mo\r";
    let result = deidentified(&format!("{HEADER}{segments}"), Format::Hl7v2);
    for expected in ["|19360101\r", "|30525-0^^LN||90\r", "|^1080|mo\r"] {
        assert!(result.contains(expected), "{result}");
    }
    let condition = json!({ "resourceType": "Condition", "onsetAge": { "value": 97 } });
    assert!(deidentified(&condition.to_string(), Format::Json).contains(":90}"));
}

#[test]
fn standard_codes_are_known_by_their_check_digits() {
    for (code, system) in [
        ("2345-7", ""),
        ("422504002", "SCT"),
        ("76164006", "SCT"),
        ("E11.9", ""),
    ] {
        assert!(codes::is_code(code, system), "{code}");
    }
    for (code, system) in [("2345-8", "LN"), ("422504003", "SCT"), ("422504002", "")] {
        assert!(!codes::is_code(code, system), "{code}");
    }
}

#[test]
fn zip_code_keeps_three_digits_unless_few_people_share_them() {
    assert_eq!(numbers::zip_area("62704-1234", "").unwrap(), "62700");
    assert_eq!(numbers::zip_area("03601", "USA").unwrap(), "00000");
    assert_eq!(numbers::zip_area("80331", "DEU"), None);
}
