//! The command: what it reads, what it writes, how it grades, and importing again.

use std::path::Path;

use serde_json::{Value, json};

use super::export::*;
use crate::harness::*;

fn simple(name: &str, step: &str) -> String {
    let writer = Connector::channel_writer("Out", "none");
    channel(name, Connector::reader().step(step), &[writer], "")
}

/// The line of the project that a note points to.
fn line_of(project: &Project, note: &Value) -> String {
    let text = project.read(note["file"].as_str().unwrap());
    let line = note["line"].as_u64().unwrap() as usize;
    text.lines().nth(line - 1).unwrap().to_owned()
}

fn written_text(folder: &Path) -> String {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let text = |path: std::path::PathBuf| match path.is_dir() {
        true => written_text(&path),
        false => std::fs::read_to_string(path).unwrap(),
    };
    paths
        .filter(|path| !path.ends_with("export.xml"))
        .map(text)
        .collect()
}

#[test]
fn a_channel_becomes_a_project_that_passes_check_and_sends_nothing() {
    let project = Project::empty().file(
        "adt.xml",
        simple(
            "ADT to Lab",
            "// keep me\nmsg.MSH['MSH.5']['MSH.5.1'] = 'LAB';",
        ),
    );
    let report = project.json(&["import", "mirth", "adt.xml", "--to", "new"]);
    let channel = &report["channels"][0];
    let summary = json!([
        channel["name"],
        channel["file"],
        channel["grade"],
        channel["notes"]
    ]);
    assert_eq!(
        summary,
        json!(["adt-to-lab", "channels/adt-to-lab.yaml", "ready", []])
    );
    assert!(
        project
            .read("new/channels/adt-to-lab.yaml")
            .contains("dryRun: true")
    );
    assert!(
        project
            .read("new/transforms/adt-to-lab/source.js")
            .contains("// keep me\n")
    );
    project.run(&["--project", "new", "check"]).succeeds();
    project.write("a.hl7", adt("1"));
    let tried = project.run(&["--project", "new", "try", "adt-to-lab", "a.hl7"]);
    tried.succeeds().says("|NORTH|LAB|SOUTH|");
}

#[test]
fn what_cannot_be_carried_over_is_named_by_its_line_and_disables_the_channel() {
    let project = Project::new();
    let mailer = Connector::new("SMTP Sender", "Mail", &[]);
    let odd = Connector::reader().with("<compressTwice>true</compressTwice>");
    let report = import(
        &project,
        &[
            &simple("a", "var x = 1;\nlookUpWard(x);"),
            &simple("b", "var x = 1;\nvar file = new java.io.File('a');"),
            &simple("c", "var x = 1;\nvar = broken;"),
            &channel("d", Connector::reader(), &[mailer], ""),
            &channel("e", odd, &[], ""),
        ],
    );
    let culprits = [
        "lookUpWard",
        "java.io.File",
        "broken",
        "SMTP Sender",
        "compressTwice",
    ];
    for (channel, culprit) in report["channels"].as_array().unwrap().iter().zip(culprits) {
        assert_eq!(channel["grade"], "needs-work", "{channel:#}");
        assert!(
            line_of(&project, &channel["notes"][0]).contains(culprit),
            "{channel:#}"
        );
        assert!(
            project
                .read(channel["file"].as_str().unwrap())
                .contains("\nenabled: false\n")
        );
    }
    assert!(project.read("mirth-import.md").contains("lookUpWard"));
    project.run(&["check"]).succeeds();
}

#[test]
fn only_the_functions_that_a_channel_reaches_count_against_it() {
    let code = "function good(s) { return inner(s); }\nfunction inner(s) { return s + '!'; }\n\
                function bad() { return new java.io.File('a'); }";
    let project = Project::new().file("a.hl7", adt("1"));
    let exports = [
        &library("tools", code),
        &simple("a", "msg.PID['PID.1']['PID.1.1'] = good('hi');"),
        &simple("b", "bad();"),
    ];
    let report = import(&project, &exports.map(String::as_str));
    assert_eq!(report["channels"][0]["grade"], "ready");
    assert!(line_of(&project, &report["channels"][1]["notes"][0]).contains("function bad"));
    project
        .run(&["try", "a", "a.hl7"])
        .succeeds()
        .says("PID|hi!|");
}

#[test]
fn no_secret_is_written_and_each_is_listed_in_the_example_environment() {
    let step = "var password = 'hush-1';\n// var oldPassword = 'hush-2';\n\
                $c('link', 'https://ann:hush-3@host.test/a');";
    let login = texts(&[
        ("useAuthentication", "true"),
        ("username", "ann"),
        ("password", "hush-4"),
    ]);
    let headers = [
        entry("X-Api-Key", "hush-5"),
        entry("Authorization", "Bearer hush-6"),
    ];
    let url = "https://host.test/a?token=hush-7";
    let senders = [
        Connector::http_sender("One", url, r#"{"client_secret": "hush-8"}"#).with(&login),
        Connector::http_sender("Two", "https://host.test", "")
            .with(&format!("<headers>{}</headers>", headers.concat())),
    ];
    let mut project = Project::empty();
    let report = import(
        &project,
        &[&channel("a", Connector::reader().step(step), &senders, "")],
    );
    assert!(!(written_text(project.root()) + &report.to_string()).contains("hush-"));

    project.run(&["check"]).exits(3).says("A__");
    let example = project.read(".env.example");
    let variables = example.lines().filter(|it| !it.starts_with('#'));
    let variables = Vec::from_iter(variables.filter_map(|it| it.split_once('=')));
    assert_eq!(variables.len(), 7, "{example}");
    for (name, value) in variables {
        project = project.env(name, value);
    }
    project.run(&["check"]).succeeds();
}

#[test]
fn importing_again_updates_untouched_channels_and_keeps_edited_ones() {
    let project = Project::new();
    import(
        &project,
        &[&simple("a", "var v = 1;"), &simple("b", "var v = 1;")],
    );
    let edited = project.read("channels/a.yaml") + "# mine\n";
    project.write("channels/a.yaml", &edited);

    let report = import(
        &project,
        &[&simple("a", "var v = 2;"), &simple("b", "var v = 2;")],
    );
    assert_eq!(report["kept"], json!(["channels/a.yaml"]));
    assert_eq!(project.read("channels/a.yaml"), edited);
    assert!(project.read("transforms/a/source.js").contains("v = 1"));
    assert!(
        project
            .read(".pathways/mirth-import/transforms/a/source.js")
            .contains("v = 2")
    );
    assert!(project.read("transforms/b/source.js").contains("v = 2"));
}

#[test]
fn a_channel_of_the_users_own_is_never_replaced() {
    let own = "source: { type: channel }\ndestinations: []\n";
    let project = Project::new().file("channels/a.yaml", own);
    import(&project, &[&simple("a", "")]);
    assert_eq!(project.read("channels/a.yaml"), own);
}

#[test]
fn an_export_reads_the_same_however_it_was_saved() {
    let export = simple("a", "var ward = 'Süd';\nvar next = 1;");
    let utf16 = format!("\u{feff}{export}");
    let saved = [
        export.clone().into_bytes(),
        export.replace("4.5.2", "26.3.0").into_bytes(),
        format!("\u{feff}{}", export.replace('\n', "\r\n")).into_bytes(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        format!("<channelGroup><name>g</name><channels>{export}</channels></channelGroup>")
            .into_bytes(),
        format!("<serverConfiguration><channels>{export}</channels></serverConfiguration>")
            .into_bytes(),
    ];
    for bytes in saved {
        let project = Project::empty().file("in/export.xml", bytes);
        project.run(&["import", "mirth", "in"]).succeeds();
        assert!(
            project
                .read("transforms/a/source.js")
                .contains("'Süd';\n    var next")
        );
    }
}

#[test]
fn a_file_that_is_no_export_is_refused_with_its_cause() {
    let whole = simple("a", "");
    let entity =
        "<!DOCTYPE c [<!ENTITY e SYSTEM \"private.txt\">]><channel><name>&e;</name></channel>";
    for (content, cause) in [
        (&whole[..whole.len() / 2], "cut off"),
        (entity, "XML entity"),
        ("MSH|^~\\&|", "bad.xml cannot be read"),
        ("<html/>", "is not an export"),
        ("<channel><version>2.2.1</version></channel>", "before 3.0"),
        (&"<list>".repeat(100_000), "nested"),
    ] {
        let project = Project::empty()
            .file("bad.xml", content)
            .file("private.txt", "hush");
        project
            .run(&["import", "mirth", "bad.xml"])
            .exits(1)
            .says(cause)
            .never_says("hush");
        assert!(!project.path("pathways.yaml").exists());
    }
}

#[test]
fn channels_that_share_a_port_send_in_a_circle_or_to_a_missing_one_still_pass_check() {
    let listener = || Connector::listener("TCP Listener", 8080, "None");
    let to = |id| [Connector::channel_writer("Next", id)];
    let project = Project::empty();
    let exports = [
        channel("a", listener(), &to("id-gone"), ""),
        channel("b", listener(), &to("id-a"), ""),
        channel("c", Connector::reader(), &to("id-d"), ""),
        channel("d", Connector::reader(), &to("id-c"), ""),
    ];
    let report = import(&project, &exports.each_ref().map(String::as_str));
    let channels = report["channels"].as_array().unwrap().iter();
    let seen = Vec::from_iter(channels.map(|it| json!([it["grade"], it["enabled"]])));
    assert_eq!(
        json!(seen),
        json!([
            ["notes", true],
            ["notes", false],
            ["ready", true],
            ["needs-work", false]
        ])
    );
    project.run(&["check"]).succeeds();

    project.write(
        "channels/a.yaml",
        project.read("channels/a.yaml").replace("dryRun: true", ""),
    );
    project.run(&["check"]).exits(3).says("is disabled");
}
