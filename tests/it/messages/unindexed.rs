//! A search by value finds what the index lacks, or says what it has left out.

use serde_json::json;

use super::*;

const BY_MRN: &str = "index: { mrn: PID-3.1 }";

/// What a search left out, each as `CHANNEL CODE MESSAGES UP-TO`.
fn not_searched(feed: &Feed, flags: &str) -> Vec<String> {
    let page = feed.json(&format!("messages {flags}"));
    let describe = |it: &Value| {
        let parts = ["channel", "code", "messages", "upTo"].map(|key| it[key].to_string());
        parts.join(" ").replace('"', "")
    };
    let all = page["notSearched"].as_array().into_iter().flatten();
    all.map(describe).collect()
}

#[test]
fn channel_without_the_name_in_its_index_is_reported_as_not_searched() {
    let (lab, port) = (MllpReceiver::accepting(), free_port());
    let oru = forwarding(port, lab.port());
    let feed = Feed::in_project(Project::new().channel("oru", &oru), lab, BY_MRN);
    feed.send([admission("A", "P1")]);
    MllpClient::connect(port).send(admission("B", "P1"));

    assert_eq!(not_searched(&feed, "--where mrn=P1"), ["oru no_index 1 2"]);
    let found = feed.run("messages --where mrn=P1").succeeds();
    found.says("Not searched: 1 message of channel oru");
    let nothing = feed.run("messages --where mrn=P2").succeeds();
    nothing.says("No messages among those that were searched");
    for whole in ["mrn=P1 --channel adt", "mrn=P1 --until 1h", "controlId=B"] {
        assert_eq!(not_searched(&feed, &format!("--where {whole}")), [""; 0]);
    }

    feed.project.write_channel("oru", "source: [");
    let expected = ["oru channel_not_loaded 1 2"];
    assert_eq!(not_searched(&feed, "--where mrn=P1"), expected);
    assert_eq!(not_searched(&feed, "--where controlId=B"), [""; 0]);

    feed.project.write_channel("oru", &(oru + BY_MRN));
    assert_eq!(feed.found("--where mrn=P1"), [2, 1]);
    assert_eq!(not_searched(&feed, "--where mrn=P1"), [""; 0]);
}

#[test]
fn messages_from_before_an_index_and_from_a_time_without_it_are_found_in_order() {
    let mut feed = Feed::start("");
    for (id, index) in [("A", BY_MRN), ("B", ""), ("C", BY_MRN), ("D", BY_MRN)] {
        feed.send([admission(id, "P1")]);
        feed.rewrite(index);
        feed.restart();
    }
    assert_eq!(feed.found("--where mrn=P1"), [4, 3, 2, 1]);
    let page = feed.json("messages --where mrn=P1 --limit 2 --before 4");
    assert_eq!(ids(&page["messages"]), [3, 2]);
    assert_eq!(page["nextBefore"], json!(2));
}

#[test]
fn messages_dropped_before_they_were_indexed_are_reported_also_after_an_index_run() {
    let dropping = "storage: { content: dropAfterDelivery }\n";
    let mut feed = Feed::start(dropping);
    feed.send([admission("A", "P1")]);
    feed.wait_for(&["delivered"]);
    feed.rewrite(&format!("{dropping}{BY_MRN}"));
    feed.restart();
    feed.send([admission("B", "P1")]);
    feed.wait_for(&["delivered"; 2]);

    for _ in 0..2 {
        assert_eq!(feed.found("--where mrn=P1"), [2]);
        let left_out = not_searched(&feed, "--where mrn=P1");
        assert_eq!(left_out, ["adt unreadable 1 1"]);
        assert_eq!(not_searched(&feed, "--where controlId=A"), [""; 0]);
        feed.run("index").succeeds();
    }
}

#[test]
fn message_that_its_source_could_not_read_is_reported_as_not_searched() {
    let feed = Feed::start(BY_MRN);
    MllpClient::connect(feed.port).send("PID|1||P1");
    let left_out = not_searched(&feed, "--where mrn=P1");
    assert_eq!(left_out, ["adt unreadable 1 1"]);
}

#[test]
fn thousands_of_messages_older_than_the_index_are_all_gone_through() {
    let feed = Feed::start("");
    feed.send([admission("A", "P1")]);
    feed.wait_for(&["delivered"]);
    let without_content = "
        WITH RECURSIVE ids (id) AS (SELECT 2 UNION ALL SELECT id + 1 FROM ids WHERE id < 5003)
        INSERT INTO messages (id, channel, state, received_at, changed_at, bytes)
        SELECT ids.id, channel, state, received_at, changed_at, bytes FROM ids, messages";
    alter(&feed.project, without_content);
    feed.rewrite(BY_MRN);
    assert_eq!(feed.found("--where mrn=P1"), [1]);
    let expected = ["adt unreadable 5002 5003"];
    assert_eq!(not_searched(&feed, "--where mrn=P1 --since 1h"), expected);

    feed.run("index").succeeds();
    assert_eq!(feed.found("--where mrn=P1"), [1]);
    let left_out = not_searched(&feed, "--where mrn=P1");
    assert_eq!(left_out, ["adt unreadable 5002 5003"]);
}

#[test]
fn message_with_too_many_values_to_index_is_found_by_each_of_them() {
    let feed = Feed::start("index: { mrn: PID-3 }");
    let values = Vec::from_iter((0..=100_000).map(|number| format!("P{number:06}")));
    let message = adt("A").replace("|P1|", &format!("|{}|", values.join("~")));
    assert_eq!(MllpClient::connect(feed.port).send(message).code, "AE");

    for search in ["--where mrn=P000000", "--where mrn=P100000"] {
        assert_eq!(feed.found(search), [1]);
        assert_eq!(not_searched(&feed, search), [""; 0]);
    }
    assert_eq!(feed.found("--where mrn=P100001"), [0; 0]);
}
