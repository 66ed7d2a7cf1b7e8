//! The report of which fields went into which elements, and which went nowhere.

use serde_json::json;

use super::*;

fn update() -> String {
    let pid = "PID|1||P1^^^NORTH^MR~P9^^^SOUTH^MR^EAST||Sample^Pat||19701345|F~M|||\"\"";
    message(
        "ADT^A08",
        &[pid, "ZPI||x", "AL1||DA|PEN", "AL1|||EGG||||late"],
    )
}

fn paths(list: &Value) -> Vec<&str> {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item["path"].as_str().unwrap()).collect()
}

#[test]
fn result_names_each_field_repetition_and_component_that_went_nowhere() {
    let body = format!("return toFhir(message, {IN_CHICAGO}).report;");
    let report = json_of(&tried_with(&body, &[update()])[0]);

    let nowhere = [
        "MSH-5",
        "MSH-6",
        "MSH-11",
        "MSH-12",
        "PID-1",
        "PID-3[2].6",
        "PID-7",
        "PID-8[2]",
        "ZPI-2",
        "AL1[2]-7",
    ];
    assert_eq!(paths(&report["unmapped"]), nowhere);
    assert_eq!(report["unmapped"][6]["reason"], "it is not a valid date");
    assert_eq!(
        report["cleared"],
        json!([{ "path": "PID-11", "elements": ["Patient.address"] }])
    );
    let name = json!({ "path": "PID-5", "elements": ["Patient.name"] });
    assert!(
        report["mapped"].as_array().unwrap().contains(&name),
        "{report}"
    );
    assert!(paths(&report["mapped"]).contains(&"AL1[2]-3"));
}

#[test]
fn try_and_the_stored_message_show_the_report_and_the_receiver_gets_none() {
    let (store, port) = (Store::new(), free_port());
    let yaml = format!(
        "source: {{ type: mllp, listen: {port} }}\ntransform: main.js\n\
         destinations: [{{ name: fhir, type: http, url: '{}', fhir: true }}]\n",
        store.url
    );
    let script = format!(
        "import {{ toFhir }} from 'pathways:fhir';\nexport default (it) => toFhir(it, {IN_CHICAGO});"
    );
    let project = Project::new().channel("adt", &yaml).file("main.js", script);
    project.write("update.hl7", update());
    let lines = [
        "PID-5 → Patient.name",
        "PID-3[2].6",
        "left out PID-7: it is not a valid date",
    ];
    let shown = project.run(&["try", "adt", "update.hl7"]).succeeds().text();
    assert!(lines.iter().all(|line| shown.contains(line)), "{shown}");

    let _engine = project.start();
    assert_eq!(MllpClient::connect(port).send(update()).code, "AA");
    project.wait_for_states(&["delivered"]);
    assert_eq!(store.one("Patient")["gender"], "female");
    let logs = project.show_content(1)["content"]["logs"].to_string();
    assert!(lines.iter().all(|line| logs.contains(line)), "{logs}");
}
