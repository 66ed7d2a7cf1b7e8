//! `pathways import mirth --messages`, and how `pathways test` judges the cases that it writes.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use super::engine::{fixture, imported, with_cases};
use crate::harness::*;

fn import(project: &Project, file: &str) -> Finished {
    project.run(&["import", "mirth", "--messages", file])
}

fn exported(name: &str) -> String {
    fs::read_to_string(fixture(&format!("{name}.messages.xml"))).unwrap()
}

fn replace_in(project: &Project, path: &str, old: &str, new: &str) {
    let text = project.read(path);
    assert!(text.contains(old), "{text}");
    project.write(path, text.replace(old, new));
}

#[test]
fn channel_and_its_messages_are_imported_together_and_kept_private() {
    let project = Project::empty();
    let [channel, messages] = ["xml.xml", "xml.messages.xml"].map(fixture);

    let report = project.json(&["import", "mirth", &channel, "--messages", &messages]);

    assert_eq!(report["messages"]["cases"], json!({ "xml": 2 }));
    assert_eq!(
        project.file_names("fixtures/xml/mirth"),
        ["1.json", "2.json"]
    );
    assert!(
        project
            .read("fixtures/xml/mirth/.gitignore")
            .ends_with("\n*\n")
    );
    let case = project
        .path("fixtures/xml/mirth/1.json")
        .metadata()
        .unwrap();
    assert_eq!(case.permissions().mode() & 0o777, 0o600);
    assert_eq!(project.json(&["test"])["passed"], 2);
}

#[test]
fn archives_are_read_as_mirth_writes_them() {
    let project = imported("delimited");
    for archive in ["delimited.zip", "delimited.tar.gz", "delimited.tar.bz2"] {
        import(&project, &fixture(archive))
            .succeeds()
            .says("Wrote 2 test cases");
    }
    project.run(&["test"]).succeeds();
}

#[test]
fn changed_output_fails_with_its_field_and_update_does_not_hide_it() {
    let project = with_cases("e4x");
    replace_in(
        &project,
        "transforms/e4x/source.js",
        "toUpperCase",
        "toLowerCase",
    );

    for arguments in [&["test"][..], &["test", "--update"], &["test"]] {
        let test = project.run(arguments).exits(1);
        test.says(r#"same PID-5: expected "ROE", got "roe""#);
    }
}

#[test]
fn time_in_another_zone_is_a_difference() {
    let project = with_cases("dates");
    replace_in(
        &project,
        "channels/dates.yaml",
        "America/New_York",
        "America/Chicago",
    );

    project.run(&["test"]).exits(1).says("stamped ");
}

#[test]
fn global_map_starts_unset_until_the_answers_give_its_value() {
    let project = with_cases("maps");
    fs::remove_file(project.path("fixtures/maps/mirth/1.json")).unwrap();
    project
        .run(&["test"])
        .exits(1)
        .says(r#""count""#)
        .says("started unset");

    let before = json!({ "state": { "count": 1 }, "sharedState": { "last": "100001" } });
    project.write("fixtures/maps/mirth/answers.json", before.to_string());
    project.run(&["test"]).succeeds();
}

#[test]
fn export_from_a_windows_server_needs_its_character_set() {
    let project = imported("xml");
    let latin = Vec::from_iter(exported("xml").chars().map(|it| it as u8));
    project.write("latin.xml", latin);

    import(&project, "latin.xml")
        .exits(1)
        .says("--charset windows-1252");
    let arguments = [
        "import",
        "mirth",
        "--charset=windows-1252",
        "--messages",
        "latin.xml",
    ];
    project.run(&arguments).succeeds();
    project.run(&["test"]).succeeds();
}

#[test]
fn export_that_gives_no_case_says_why_and_quotes_nothing() {
    let project = imported("xml");
    let encrypted = exported("xml").replace("<raw>", "<raw><encrypted>true</encrypted>");
    let cut_off = &exported("xml")[..900];
    for (content, reason) in [
        (encrypted.as_str(), "without Encrypt"),
        (&exported("json"), "not in this project"),
        (cut_off, "cut off"),
        ("MSH|^~\\&|Doe", "XML serialized message"),
        ("PK\x03\x04\0\0\0Doe", "damaged archive"),
    ] {
        project.write("export", content);
        import(&project, "export")
            .exits(1)
            .says(reason)
            .never_says("Doe");
    }
    import(&project, &fixture("password.zip"))
        .exits(1)
        .says("has a password");
}
