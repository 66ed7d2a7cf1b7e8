//! Imported channels give the bytes that the real engine gave.
//!
//! `engine/NAME.xml` is a synthetic channel as Open Integration Engine 4.5.2 exported it, on Java 17
//! in New York's time zone. `engine/NAME.messages.xml` is its export of the messages that it then
//! processed, less the parts that an import does not read.

use std::fs;

use serde_json::Value;

use crate::harness::*;

pub fn fixture(name: &str) -> String {
    let path = repository(&format!("tests/it/mirth/engine/{name}"));
    path.display().to_string()
}

/// A project with the channel of that name, and no cases yet.
pub fn imported(name: &str) -> Project {
    let (project, export) = (Project::empty(), fixture(&format!("{name}.xml")));
    let zone = "--time-zone=America/New_York";
    let report = project.json(&["import", "mirth", &export, zone]);
    assert_ne!(report["channels"][0]["grade"], "needs-work", "{report:#}");
    project
}

pub fn with_cases(name: &str) -> Project {
    let (project, messages) = (imported(name), fixture(&format!("{name}.messages.xml")));
    let import = project.run(&["import", "mirth", "--messages", &messages]);
    import.succeeds().never_says("Left out");
    project
}

fn assert_as_in_mirth(name: &str) {
    with_cases(name)
        .run(&["test"])
        .succeeds()
        .says("as in Mirth");
}

#[test]
fn rules_mappers_builders_iterators_and_templates_give_the_same_bytes() {
    assert_as_in_mirth("steps");
}

#[test]
fn e4x_gives_the_same_bytes_and_leaves_escapes_alone() {
    assert_as_in_mirth("e4x");
}

#[test]
fn serializer_settings_change_the_bytes_as_in_mirth() {
    assert_as_in_mirth("serializer");
}

#[test]
fn maps_chains_code_templates_and_channel_scripts_work_as_in_mirth() {
    assert_as_in_mirth("maps");
}

#[test]
fn dates_and_velocity_give_the_same_bytes_apart_from_the_time_and_random_ids() {
    assert_as_in_mirth("dates");
}

#[test]
fn java_classes_give_what_they_give_in_mirth() {
    assert_as_in_mirth("java");
}

#[test]
fn json_gives_the_same_bytes() {
    assert_as_in_mirth("json");
}

#[test]
fn xml_gives_the_same_bytes() {
    assert_as_in_mirth("xml");
}

#[test]
fn delimited_and_raw_text_give_the_same_bytes() {
    assert_as_in_mirth("delimited");
}

#[test]
fn acknowledgements_and_response_transformers_give_the_same_bytes() {
    assert_as_in_mirth("mllp");
}

#[test]
fn export_from_before_version_3_2_acknowledges_in_whole_seconds() {
    let export = fs::read_to_string(fixture("mllp.xml")).unwrap();
    let old = export.replace("<dateFormat>yyyyMMddHHmmss.SSS</dateFormat>", "");
    let project = Project::empty().file("old.xml", old);

    project.run(&["import", "mirth", "old.xml"]).succeeds();

    let described = project.read("transforms/mllp/channel.js");
    assert!(
        described.contains(r#"dateFormat: "yyyyMMddHHmmss""#),
        "{described}"
    );
}

fn case(project: &Project, id: u32) -> Value {
    serde_json::from_str(&project.read(&format!("fixtures/mllp/mirth/{id}.json"))).unwrap()
}

#[test]
fn running_channel_sends_over_mllp_what_mirth_sent() {
    let project = with_cases("mllp");
    let cases = [1, 2, 3].map(|id| case(&project, id));
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let replies = [0, 1].map(|at| text(&cases[at]["destinations"]["lab"]["reply"]["body"]));
    let lab = MllpReceiver::scripted(move |_, count| Reply::Message(replies[count].clone()));
    let (archive, port) = (MllpReceiver::accepting(), free_port());
    let channel = (project.read("channels/mllp.yaml"))
        .replace("38092", &port.to_string())
        .replace("38093", &lab.port().to_string())
        .replace("38094", &archive.port().to_string())
        .replace("dryRun: true", "dryRun: false");
    project.write("channels/mllp.yaml", channel);
    project.write_settings("");
    let _engine = project.start();

    let mut sender = MllpClient::connect(port);
    let codes = cases
        .each_ref()
        .map(|case| sender.send(text(&case["raw"])).code);

    assert_eq!(codes, ["AA", "AA", "AR"]);
    for (name, receiver) in [("lab", &lab), ("archive", &archive)] {
        let sent = [0, 1].map(|at| text(&cases[at]["destinations"][name]["body"]));
        assert_eq!(receiver.wait_for(2), sent);
    }
}

#[test]
fn what_the_library_cannot_do_exactly_fails_the_message_even_if_the_script_catches_it() {
    let project = with_cases("json");
    let script = project.path("transforms/json/source.js");
    let attempt = "try { new java.lang.String('a').matches('a*+'); } catch (e) {} $c('id'";
    let changed = fs::read_to_string(&script)
        .unwrap()
        .replacen("$c('id'", attempt, 1);
    fs::write(script, changed).unwrap();

    project
        .run(&["test"])
        .exits(1)
        .says("Java regular expression");
}
