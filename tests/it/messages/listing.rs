//! `pathways messages`: its lines, states, filters and pages.

use std::process::Stdio;

use serde_json::json;

use super::*;

#[test]
fn messages_are_listed_newest_first_without_content() {
    let feed = Feed::transforming("return message.get('MSH-10') == 'B' ? null : message;", "");
    feed.send_adt(&["A", "B"]);
    feed.wait_for(&["delivered", "filtered"]);

    let page = feed.json("messages");
    let at = |place: usize| page["messages"][place]["receivedAt"].as_str().unwrap();
    let revision = |place: usize| page["messages"][place]["revision"].as_str().unwrap();
    let bytes = adt("A").len();
    let expected = json!({ "nextBefore": null, "messages": [
        { "id": 2, "channel": "adt", "state": "filtered", "receivedAt": at(0), "bytes": bytes,
          "duplicateOf": null, "error": null, "deliveries": {}, "revision": revision(0),
          "type": "ADT^A08", "controlId": "B" },
        { "id": 1, "channel": "adt", "state": "delivered", "receivedAt": at(1), "bytes": bytes,
          "duplicateOf": null, "error": null, "deliveries": { "delivered": 1 },
          "revision": revision(1), "type": "ADT^A08", "controlId": "A" },
    ]});
    assert_eq!(page, expected);
    assert_eq!(at(0).len(), "2026-11-10T07:40:35.685Z".len());

    let text = feed.run("messages").succeeds().never_says("Sample").stdout;
    let expected = [
        "ID CHANNEL STATE RECEIVED TYPE CONTROL ID BYTES DUPLICATE OF DELIVERIES".to_owned(),
        format!("2 adt filtered {} ADT^A08 B {bytes} - -", at(0)),
        format!("1 adt delivered {} ADT^A08 A {bytes} - 1 delivered", at(1)),
    ];
    assert_eq!(Vec::from_iter(text.lines().map(squeezed)), expected);
}

#[test]
fn waiting_failed_and_cleared_messages_are_found_by_status() {
    let answer = |_: &str, before| match before {
        0 | 1 => Reply::Code("AE"),
        _ => Reply::Close,
    };
    let feed = Feed::answering(answer, "");
    feed.send_adt(&["A", "B", "C", "D"]);
    feed.wait_for(&["failed", "failed", "retrying", "queued"]);
    feed.run("clear 1").succeeds();

    for (id, status) in (1..).zip(["cleared", "failed", "retrying", "queued"]) {
        assert_eq!(feed.found(&format!("--status {status}")), [id]);
    }
    assert!(feed.found("--status delivered").is_empty());
    feed.run("messages --status broken")
        .exits(2)
        .says("dry-run");
}

#[test]
fn message_is_received_until_its_transform_ends() {
    let feed = Feed::transforming("for (;;) {}", "limits: { time: 10m }");
    feed.send_adt(&["A"]);
    assert_eq!(feed.found("--status received"), [1]);
}

#[test]
fn dry_run_is_a_state_of_its_own() {
    let feed = Feed::start("    dryRun: true");
    feed.send_adt(&["A"]);
    feed.wait_for(&["dry-run"]);
    feed.run("messages --status dry-run").says("1 dry-run");
}

#[test]
fn filters_by_channel_and_time_combine_without_an_engine() {
    let (lab, other) = (MllpReceiver::accepting(), free_port());
    let project = Project::new().channel("oru", &forwarding(other, lab.port()));
    let mut feed = Feed::in_project(project, lab, "");
    for (port, id) in [(feed.port, "A"), (other, "B"), (feed.port, "C")] {
        MllpClient::connect(port).send(adt(id));
    }
    feed.wait_for(&["delivered"; 3]);
    feed.engine.stop();
    let new_year_2020 = "UPDATE messages SET received_at = 1577836800000 WHERE id = 1";
    alter(&feed.project, new_year_2020);

    assert_eq!(feed.found("--channel adt"), [3, 1]);
    assert_eq!(feed.found("--since 24h"), [3, 2]);
    assert_eq!(feed.found("--until 24h"), [1]);
    assert_eq!(
        feed.found("--channel adt --status delivered --since 24h"),
        [3]
    );
    assert_eq!(feed.found("--since 2020-01-01 --until 2020-01-02"), [1]);
    assert_eq!(feed.found("--since 2020-01-01T00:00:00.001Z"), [3, 2]);
    assert_eq!(feed.found("--until 2020-01-01T00:30:00+01:00"), [0; 0]);
    feed.run("messages --since yesterday").exits(2).says("24h");
    let misspelt = feed.run("messages --channel atd");
    misspelt.succeeds().says("did you mean \"adt\"?");
}

#[test]
fn pages_hold_fifty_and_the_last_line_leads_to_the_next() {
    let feed = Feed::start("");
    feed.send((1..=52).map(|number| adt(&format!("M{number}"))));

    let text = feed.run("messages").stdout;
    assert_eq!(text.lines().count(), 52);
    assert!(text.ends_with("--before 3\n"), "{text}");
    assert_eq!(feed.json("messages")["nextBefore"], 3);
    feed.run("messages --before 3").never_says("--before");
    assert_eq!(feed.found("--before 3"), [2, 1]);
    assert_eq!(feed.found("--channel adt --limit 2 --before 40"), [39, 38]);
    assert_eq!(feed.json("messages --limit 52")["nextBefore"], Value::Null);
    assert_eq!(feed.found("--limit 1000").len(), 52);
    feed.run("messages --limit 1001").exits(2).says("1000");
    feed.run("messages --limit 0").exits(2);
}

#[test]
fn closed_pipe_is_no_error() {
    let project = Project::new();
    for arguments in [&["messages"][..], &["audit"], &["audit", "--json"]] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = project.command(arguments);
        let output = command.stdout(writer).stderr(Stdio::piped()).output();
        let output = output.unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &[][..]));
    }
}

#[test]
fn commands_need_the_key_of_the_database() {
    let project = Project::new();
    project.run(&["messages"]).succeeds().says("No messages.");
    project.write("secrets/storage.keys", format!("{}=\n", "A".repeat(43)));
    project.run(&["messages"]).exits(3).says("storage.keys");
}
