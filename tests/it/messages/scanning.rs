//! `--contains`, `--where` on a path, `--type` and `--control-id`.

use serde_json::json;

use super::*;

fn result(control_id: &str, accession: &str, note: &str) -> String {
    let (order, note) = (format!("OBR|1||{accession}^RIS"), format!("NTE|1||{note}"));
    hl7(
        "ORU^R01",
        control_id,
        &["PID|1||P1||Sample^Pat", &order, &note],
    )
}

/// A project whose channels each have read one file, in their own format.
fn with_files(files: &[(&str, &str)]) -> Project {
    let project = Project::new();
    for (format, content) in files {
        let yaml = format!(
            "format: {format}
source: {{ type: file, directory: in/{format}, poll: 50ms, settle: 10ms }}
destinations: [{{ name: out, type: discard }}]"
        );
        project.write_channel(format, &yaml);
        project.write(&format!("in/{format}/message.txt"), content);
    }
    let _engine = project.start();
    project.wait_for_states(&vec!["delivered"; files.len()]);
    project
}

#[test]
fn value_that_nobody_indexed_is_found_by_its_text_or_its_path() {
    let mut feed = Feed::start("index: { mrn: PID-3.1 }");
    feed.send([
        result("A", "ACC-4471", "first"),
        result("B", "ACC-44710", "second"),
        admission("C", "P2"),
        result("D", "X", "see acc-4471"),
    ]);
    assert_eq!(feed.found("--contains Acc-4471"), [4, 2, 1]);
    for path in ["OBR-3=ACC-4471", "OBR-3.1=ACC-4471", "OBR-3=ACC-4471^RIS"] {
        assert_eq!(feed.found(&format!("--where {path}")), [1]);
    }
    assert_eq!(feed.found("--where OBR-3=acc-4471"), [0; 0]);
    assert_eq!(
        feed.found("--contains 4471 --where NTE-3=second --where mrn=P1"),
        [2]
    );
    assert_eq!(feed.found("--contains sample --type ADT"), [3]);
    assert_eq!(feed.found("--type ORU^R01^ORU_R01 --control-id B"), [2]);
    feed.run("messages --where OBR=1")
        .exits(2)
        .says("--contains");
    feed.run("messages --contains=").exits(2).says("empty");

    let searches = &feed.json("audit --where contains=Acc-4471")["entries"];
    assert_eq!(column(searches, "action"), json!(["search"]));
    feed.run("audit").succeeds().never_says("Acc-4471");
    feed.engine.stop();
    for text in ["ACC-4471", "Acc-4471", "ORU^R01"] {
        assert!(!stored_in_the_clear(&feed.project, text));
    }
}

#[test]
fn text_is_found_through_character_sets_escapes_and_case() {
    let feed = Feed::start("");
    let latin = result("A", "1", "M#LLER").replace("|2.5", "|2.5||||||8859/1");
    let in_latin = |byte| if byte == b'#' { 0xDC } else { byte };
    feed.send([Vec::from_iter(latin.bytes().map(in_latin))]);
    feed.send([
        result("B", "2", "Müller"),
        result("C", "3", "M\\XC3BC\\ller R\\T\\D"),
    ]);
    let large = result("D", "4", &format!("{}Straße", "x".repeat(100_000)));
    feed.send([large]);
    assert_eq!(feed.found("--contains müller"), [3, 2, 1]);
    assert_eq!(feed.found("--contains r&d"), [3]);
    assert_eq!(feed.found("--contains R\\T\\D"), [3]);
    assert_eq!(feed.found("--contains STRASSE"), [4]);
    assert_eq!(feed.found("--where NTE-3=MÜLLER"), [1]);
}

#[test]
fn each_format_is_searched_by_its_own_escapes_paths_and_type() {
    let project = with_files(&[
        (
            "json",
            r#"{"resourceType":"Patient","name":"M\u00fcller \"R&D\"","id":7}"#,
        ),
        (
            "xml",
            "<order><id root='1' n='7'/><name>M&#252;ller &quot;R&amp;D&quot;</name></order>",
        ),
        ("csv", "id,name\n7,\"Müller \"\"R&D\"\"\"\n"),
        ("text", "müller \"r&d\""),
    ]);
    let found = |flags: &[&str]| {
        let page = project.json(&[&["messages"], flags].concat());
        assert_eq!(page["notSearched"], Value::Null);
        column(&page["messages"], "channel")
    };
    let everywhere = found(&["--contains", "Müller \"R&D\""]);
    assert_eq!(everywhere.as_array().unwrap().len(), 4);
    assert_eq!(found(&["--where", "/id=7"]), json!(["json"]));
    assert_eq!(found(&["--where", "//id[@root='1']/@n=7"]), json!(["xml"]));
    let by_column = project.json(&["messages", "--where", "id=7"]);
    assert_eq!(column(&by_column["messages"], "channel"), json!(["csv"]));
    let others = column(&by_column["notSearched"], "channel");
    assert_eq!(others, json!(["json", "text", "xml"]));
    let foreign = ["messages", "--channel", "json", "--where", "PID-3=7"];
    project.run(&foreign).exits(2).says("no path in json");
    assert_eq!(found(&["--type", "Patient"]), json!(["json"]));
    assert_eq!(found(&["--control-id", "7"]), json!([]));
    let mistyped = project.run(&["messages", "--where", "di=7"]).succeeds();
    mistyped.says("no column \"di\"");
}

#[test]
fn scan_says_what_was_dropped_damaged_or_not_readable() {
    let mut feed = Feed::start("storage: { content: dropAfterDelivery }");
    feed.send([result("A", "ACC-1", "")]);
    feed.wait_for(&["delivered"]);
    feed.rewrite("");
    feed.restart();
    feed.send([result("B", "ACC-1", ""), result("C", "ACC-1", "")]);
    MllpClient::connect(feed.port).send("OBR|1||ACC-1");
    feed.wait_for(&["delivered", "delivered", "delivered", "failed"]);
    let damage = feed.project.session().literal(&[0; 64]);
    let damage = format!("UPDATE contents SET sealed = {damage} WHERE id = 2");
    alter(&feed.project, &damage);

    let page = feed.json("messages --where OBR-3=ACC-1");
    assert_eq!(ids(&page["messages"]), [3]);
    let codes = json!(["unreadable", "unreadable", "content_dropped"]);
    assert_eq!(column(&page["notSearched"], "code"), codes);
    assert_eq!(column(&page["notSearched"], "upTo"), json!([4, 2, 1]));
    assert_eq!(feed.found("--contains acc-1"), [4, 3]);
    let text = feed.run("messages --contains nothing").succeeds();
    text.says("among those that were searched").says("doctor");

    std::fs::remove_file(feed.project.path("channels/adt.yaml")).unwrap();
    assert_eq!(feed.found("--where OBR-3=ACC-1"), [3]);
}

#[test]
fn pages_of_a_scan_join_up_across_channels() {
    let (lab, other) = (MllpReceiver::accepting(), free_port());
    let project = Project::new().channel("oru", &forwarding(other, lab.port()));
    let feed = Feed::in_project(project, lab, "");
    let mut senders = [feed.port, other].map(MllpClient::connect);
    for number in 1..=300 {
        let note = if number % 3 == 0 { "wanted" } else { "other" };
        senders[number % 2].send(result(&format!("M{number}"), "1", note));
    }
    let (mut found, mut before) = (Vec::new(), json!(1000));
    while !before.is_null() {
        let page = feed.json(&format!(
            "messages --contains wanted --limit 25 --before {before}"
        ));
        assert_eq!(ids(&page["messages"]).len(), 25);
        found.extend(ids(&page["messages"]));
        before = page["nextBefore"].clone();
    }
    assert_eq!(
        found,
        Vec::from_iter((1..=100).rev().map(|number| number * 3))
    );
    for flags in ["--contains wanted", "--type ORU --where NTE-3=wanted"] {
        let compared = feed.json(&format!("diff --channel adt {flags}"));
        let count = |key: &str| compared[key].as_u64().unwrap();
        assert_eq!(count("compared") + count("notCompared"), 50);
    }
}

#[test]
fn message_that_failed_for_its_character_set_is_found_and_named() {
    let feed = Feed::start("");
    let message = [result("A", "ACC-1", "").as_bytes(), b"NTE|2||M\xFCller\r"].concat();
    MllpClient::connect(feed.port).send(message);
    let page = feed.json("messages --contains acc-1 --status failed");
    assert_eq!(column(&page["messages"], "type"), json!(["ORU^R01"]));
    assert_eq!(column(&page["messages"], "controlId"), json!(["A"]));
    let nothing = feed.run("messages --contains müller").succeeds();
    nothing.says("Not searched: 1 message");
}
