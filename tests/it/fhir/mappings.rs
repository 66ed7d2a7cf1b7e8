//! A site's options, and its own mappings of fields and segments.

use serde_json::json;

use super::*;

fn with_mappings(mappings: &str) -> String {
    format!("{{ timeZone: 'UTC', mappings: {{ {mappings} }} }}")
}

#[test]
fn field_can_be_mapped_otherwise_added_or_left_out() {
    let options = with_mappings(
        "'PID-8': { to: 'Patient.gender', as: (value) => ({ 1: 'male' })[value.get()] },
         'PID-19': null,
         'PV1-18': { to: 'Encounter.type[]', as: types.codeableConcept },
         'ZPI-1': { to: 'Patient.extension[]', as: types.extension('urn:x:pet', 'valueString', types.string) }",
    );
    let pid = segment(
        "PID",
        &[(3, "P1"), (5, "Sample"), (8, "1"), (19, "000-12-3456")],
    );
    let pv1 = segment("PV1", &[(4, "E"), (18, "OBS"), (19, "V1")]);
    let messages = [
        message("ADT^A01", &[&pid, &pv1, "ZPI|Cat~Dog"]),
        message("ADT^A08", &[PID]),
    ];
    let store = loaded_with(&options, &messages);

    let patient = store.one("Patient");
    assert_eq!(patient["gender"], "male");
    assert_eq!(
        patient["extension"][1],
        json!({ "url": "urn:x:pet", "valueString": "Dog" })
    );
    assert_eq!(
        store.one("Encounter")["type"][1]["coding"][0]["code"],
        "OBS"
    );
    let everything = Value::from(tried(&options, &messages)).to_string();
    assert!(!everything.contains("000-12-3456"), "{everything}");
}

#[test]
fn segment_can_become_a_resource_of_the_sites_own_or_be_left_out() {
    let options = with_mappings(
        "NK1: null,
         ZAL: (zal, bundle) => bundle.add({
           resourceType: 'Flag', status: 'active',
           code: zal.first(1, types.codeableConcept), subject: bundle.reference('Patient'),
         })",
    );
    let messages = [message(
        "ADT^A08",
        &[PID, "NK1|1|Sample^Kim", "ZAL|FALL^Fall risk|x"],
    )];
    let store = loaded_with(&options, &messages);
    assert_eq!(
        store.follow(&store.one("Flag")["subject"]),
        store.one("Patient")
    );
    assert!(store.all("RelatedPerson").is_empty());

    let log = &tried(&options, &messages)[0]["console"];
    assert_says(&log[0], "NK1-2, ZAL-2");
    assert_says(&log[1], "ZAL-1 → ");
}

#[test]
fn systems_follow_the_options() {
    let options = "{ timeZone: 'UTC', provenance: false, systemBase: 'https://example.org/ids',
        systems: { SOUTH: { patient: 'urn:x:south' } }, patientSystem: 'urn:x:south',
        codeSystems: { L: 'urn:x:codes' }, update: { Patient: true } }";
    let segments = ["PID|1||P1^^^NORTH^MR~S1^^^SOUTH^MR", "OBR|1||F1|X^^L"];
    let bundle = bundles(options, &[message("ORU^R01", &segments)]).remove(0);

    let request = json!({ "method": "PUT", "url": "Patient?identifier=urn%3Ax%3Asouth%7CS1" });
    assert_eq!(bundle["entry"][0]["request"], request);
    let report = &bundle["entry"][1]["resource"];
    assert_eq!(
        report["identifier"][0]["system"],
        "https://example.org/ids/NORTH/filler"
    );
    assert_eq!(report["code"]["coding"][0]["system"], "urn:x:codes");
    assert_eq!(bundle["entry"].as_array().unwrap().len(), 2);
}

#[test]
fn mistake_in_the_options_fails_the_message_and_says_what_is_expected() {
    let cases = [
        ("{ timezone: 'UTC' }", "toFhir has no such option"),
        ("{ timeZone: 'America/Chigaco' }", "zone"),
        ("{ mappings: { 'PID.8': null } }", "like ZPI or PID-8"),
        (
            "{ mappings: { 'PID-8': { to: 'gender' } } }",
            "Patient.name[]",
        ),
    ];
    for (options, advice) in cases {
        let trial = &tried(options, &[message("ADT^A08", &[PID])])[0];
        assert!(reason(trial).contains(advice), "{trial}");
    }
}
