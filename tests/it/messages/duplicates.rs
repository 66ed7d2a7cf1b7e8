//! Repeats: flagged by default, and skipped by key.

use std::thread;

use serde_json::json;

use super::*;

fn skipping(keep: &str) -> Feed {
    Feed::start(&format!(
        "duplicates: {{ key: [MSH-3, MSH-10], action: skip, keep: {keep} }}"
    ))
}

fn originals(feed: &Feed) -> Value {
    column(&feed.project.messages().into(), "duplicateOf")
}

fn age_keys(feed: &Feed, hours: i64) {
    let millis = hours * 3_600_000;
    let sql = format!("UPDATE duplicate_keys SET seen_at = seen_at - {millis}");
    alter(&feed.project, &sql);
}

#[test]
fn same_content_within_a_day_is_flagged_and_still_delivered() {
    let feed = Feed::start("");
    feed.send_adt(&["A", "B", "A"]);
    age_keys(&feed, 23);
    feed.send_adt(&["A"]);
    age_keys(&feed, 2);
    feed.send_adt(&["A"]);
    feed.wait_for(&["delivered"; 5]);

    assert_eq!(originals(&feed), json!([null, null, 1, 1, null]));
    let line = squeezed(
        feed.run("messages --before 4")
            .stdout
            .lines()
            .nth(1)
            .unwrap(),
    );
    assert!(line.ends_with(" 1 1 delivered"), "{line}");
    assert_eq!(feed.project.show(3)["duplicateOf"], 1);
}

#[test]
fn skipped_duplicate_is_stored_acknowledged_and_filtered_even_with_a_new_time() {
    let mut feed = skipping("24h");
    feed.send_adt(&["A"]);
    feed.wait_for(&["delivered"]);
    feed.restart();
    feed.send([adt("A"), adt("A").replace("20250102030405", "202501020309")]);
    feed.wait_for(&["delivered", "filtered", "filtered"]);
    assert_eq!(originals(&feed), json!([null, 1, 1]));
    assert_eq!(feed.lab.control_ids(), ["A"]);
    feed.run("messages show 2").says("1 (skipped)");
}

#[test]
fn same_key_with_other_content_fails_visibly() {
    let feed = skipping("24h");
    feed.send([admission("A", "P1")]);
    MllpClient::connect(feed.port).send(admission("A", "P2"));
    feed.wait_for(&["delivered", "failed"]);
    assert_eq!(feed.project.show(2)["error"]["code"], "duplicate-conflict");
    assert_eq!(originals(&feed), json!([null, 1]));
}

#[test]
fn empty_key_claims_nothing() {
    let feed = Feed::start("duplicates: { key: [PV1-19], action: skip }");
    feed.send_adt(&["A", "A", "B"]);
    feed.wait_for(&["delivered"; 3]);
}

#[test]
fn key_is_kept_for_a_count_of_later_ones() {
    let feed = skipping("{ count: 2 }");
    feed.send_adt(&["A", "B", "A", "C", "A", "C"]);
    assert_eq!(originals(&feed), json!([null, null, 1, null, null, 4]));
}

#[test]
fn key_is_kept_for_an_age_or_for_good() {
    for (keep, original) in [("2h", Value::Null), ("permanent", json!(1))] {
        let feed = skipping(keep);
        feed.send_adt(&["A"]);
        age_keys(&feed, 100_000);
        feed.send_adt(&["A"]);
        assert_eq!(originals(&feed), json!([null, original]));
    }
}

#[test]
fn copies_that_arrive_at_once_yield_one_original() {
    let feed = skipping("24h");
    thread::scope(|scope| {
        for _ in 0..8 {
            let port = feed.port;
            scope.spawn(move || assert_eq!(MllpClient::connect(port).send(adt("A")).code, "AA"));
        }
    });
    feed.wait_for(&[&["delivered"][..], &["filtered"; 7]].concat());
    assert_eq!(feed.lab.control_ids(), ["A"]);
}

#[test]
fn key_outlives_a_kill_and_a_refused_commit_claims_none() {
    let mut feed = skipping("24h");
    feed.send_adt(&["A"]);
    let session = feed.project.session();
    session.obstruct("INSERT", "contents", "true");
    assert_eq!(MllpClient::connect(feed.port).send(adt("B")).code, "AR");
    session.remove_obstacle();
    feed.send_adt(&["C", "B"]);
    feed.engine.kill();
    feed.engine = feed.project.start();
    feed.send_adt(&["A", "B"]);
    let states = [
        "delivered",
        "delivered",
        "delivered",
        "filtered",
        "filtered",
    ];
    feed.wait_for(&states);
}

#[test]
fn keys_are_found_before_and_after_they_have_gone_to_the_index() {
    let mut feed = Feed::in_project(Project::on_sqlite(), MllpReceiver::accepting(), "");
    let control_ids = Vec::from_iter((1..=60).map(|number| format!("M{number}")));
    let messages = Vec::from_iter(control_ids.iter().map(|id| adt(id)));
    feed.send(&messages);
    feed.engine.stop();
    // More than gather in memory. They sort last, so the real ones go to the index first.
    let others = "
        WITH RECURSIVE ids (id) AS (SELECT 61 UNION ALL SELECT id + 1 FROM ids WHERE id < 160000)
        INSERT INTO duplicate_keys SELECT 'other', id, unhex(printf('FFFF%012X', id)), 0, 0 FROM ids";
    let session = feed.project.session();
    session.execute(others);
    session.set_last_message_id(160_000);

    for _life in 1..=2 {
        feed.engine = feed.project.start();
        feed.send(&messages);
        assert!(session.count("duplicate_index WHERE message_id <= 60") >= 59);
        feed.engine.kill();
    }
    let repeats = session.integers("SELECT duplicate_of FROM messages WHERE id > 60 ORDER BY id");
    assert_eq!(repeats, Vec::from_iter((1..=60).chain(1..=60)));
}
