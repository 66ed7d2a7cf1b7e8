//! Retention, by the engine and by `pathways retention`.

use std::time::{Duration, Instant};
use std::{fs, thread};

use super::site::*;
use crate::harness::*;

const SHORT: &str = "storage: { retention: 1s }";

fn ids(site: &Site) -> Vec<i64> {
    let id = |message: &serde_json::Value| message["id"].as_i64().unwrap();
    site.messages().iter().map(id).collect()
}

#[test]
fn preview_changes_nothing_and_apply_removes_every_row_and_byte() {
    let site = Site::new("", "index: { mrn: PID-3.1 }");
    let site = site.holding(&[("A", "delivered"), ("B", "delivered")]);
    assert_eq!(site.json(&["retention"])["messages"], 0);
    site.age();
    let ciphertext = site.envelopes();
    let idle = site.session();

    let preview = site.run(&["retention"]).succeeds();
    preview.says("Would remove 2 messages").says("--apply");
    assert_eq!(idle.count("messages"), 2);

    let report = site.json(&["retention", "--apply", "--reason", "disk is filling"]);
    assert_eq!(report["messages"], 2);
    assert_eq!(report["duplicateKeys"], 2);
    assert_eq!(report["erasurePending"], false);
    let tables = "messages contents deliveries outputs replies attempts search_terms \
                  duplicate_keys duplicate_index";
    for table in tables.split(' ') {
        assert_eq!(idle.count(table), 0, "{table}");
    }
    assert_eq!(site.traces_of(&ciphertext), 0);
    let sums = "SELECT state FROM counts GROUP BY destination, state HAVING SUM(count) <> 0";
    assert_eq!(idle.texts(sums), [""; 0]);
    let outcomes = ["previewed", "previewed", "started", "applied"];
    assert_eq!(site.outcomes("retention"), outcomes);
    assert_eq!(site.audited("retention")[0]["reason"], "disk is filling");
}

#[test]
fn apply_says_when_a_reader_keeps_the_bytes_in_the_files() {
    let site = Site::on_sqlite("", "").holding(&[("A", "delivered")]);
    site.age();
    let reader = site.session();
    reader.execute("BEGIN");
    assert_eq!(reader.count("contents"), 1);
    let run = site.run(&["retention", "--apply"]).succeeds();
    run.says("Removed 1 message")
        .says("still in the database's files");
}

#[test]
fn engine_removes_finished_messages_and_a_failed_one_only_once_cleared() {
    let site = Site::new(SHORT, TRANSFORMED);
    let _engine = site.start();
    site.send(&["BAD", "THROW", "DROP", "A"]);
    eventually_eq(|| ids(&site), [1, 2]);
    assert_eq!(site.states(), ["failed", "failed"]);

    site.run(&["clear", "1"]).succeeds();
    eventually_eq(|| ids(&site), [2]);
    site.send(&["BAD2"]);
    assert_eq!(ids(&site), [2, 5], "no id is used again");
}

#[test]
fn large_prune_spares_what_is_live_and_goes_on_beside_intake() {
    let port = free_port();
    let site = Site::on_sqlite("", &second_destination(port));
    let site = site.holding(&[("M1", "retrying"), ("BAD", "failed")]);
    site.execute(
        "WITH RECURSIVE n(id) AS (SELECT 3 UNION ALL SELECT id + 1 FROM n WHERE id < 4002)
         INSERT INTO messages (id, channel, state, received_at, changed_at, bytes)
         SELECT id, 'adt', 'filtered', 0, 0, 300 FROM n;
         INSERT INTO contents SELECT id, randomblob(3000) FROM messages WHERE id > 2;
         INSERT INTO counts VALUES ('test', 'adt', '', 'filtered', 4000);
         UPDATE facts SET value = 4002 WHERE name = 'message_ids';
         PRAGMA wal_checkpoint(TRUNCATE);",
    );
    site.age();
    let full = site.file_size();
    site.configure(&(second_destination(port) + "storage: { retention: 36500d }"));
    let _engine = site.start();
    site.configure(&second_destination(port));

    let session = site.session();
    let left = || session.count("messages WHERE state = 'filtered'");
    let (mut acknowledged_midway, began) = (0, Instant::now());
    while let before @ 1.. = left() {
        assert!(began.elapsed() < DEADLINE, "{before} old messages are left");
        if before < 4000 {
            site.send(&["LIVE"]);
            acknowledged_midway += i32::from(left() > 0);
        }
        thread::sleep(Duration::from_millis(5));
    }
    assert!(acknowledged_midway > 0);
    eventually("the file shrinks", || site.file_size() < full / 2);
    assert_eq!(site.show(2)["state"], "failed");
    let archive = MllpReceiver::accepting_at(Endpoint::port(port));
    assert_eq!(archive.wait_for(2)[..2], [adt("M1"), adt("BAD")]);
}

#[test]
fn engine_audits_its_first_removal_at_once_and_adds_up_the_rest() {
    let site = Site::new(SHORT, "");
    let mut engine = site.start();
    for control_id in ["A", "B", "C"] {
        site.send(&[control_id]);
        eventually_eq(|| site.count("messages"), 0);
    }
    assert_eq!(site.outcomes("retention"), ["applied"]);
    engine.stop();
    assert_eq!(site.count("audit WHERE action = 'retention'"), 2);
    assert_eq!(
        site.count("audit WHERE details LIKE '%\"messages\":2,%'"),
        1
    );
}

#[test]
fn a_channels_longer_retention_holds_while_its_file_is_broken_or_gone() {
    let site = Site::new("", "storage: { retention: 365d }").holding(&[("A", "delivered")]);
    site.age();
    assert_eq!(site.json(&["retention", "--apply"])["messages"], 0);

    site.configure("storage: { retenshun: 365d }");
    let run = site.run(&["retention", "--apply"]).exits(3);
    run.says("Removed 0 messages").says("adt is left alone");

    fs::remove_file(site.path("channels/adt.yaml")).unwrap();
    site.write_channel("other", &forwarding(site.port, site.lab.port()));
    assert_eq!(site.json(&["retention", "--apply"])["messages"], 0);

    // Ten times 40 days.
    (1..10).for_each(|_| site.age());
    let _engine = site.start();
    eventually_eq(|| site.count("messages"), 0);
}

#[test]
fn retention_counts_from_when_a_message_finished() {
    let site = Site::new("", "").holding(&[("BAD", "failed"), ("A", "delivered")]);
    site.age();
    site.run(&["clear", "1"]).succeeds();
    site.run(&["retention", "--apply"]).succeeds();
    assert_eq!(site.states(), ["cleared"]);
}

#[test]
fn message_dated_in_the_future_holds_up_no_other() {
    let site = Site::new("", "").holding(&[("A", "delivered"), ("B", "delivered")]);
    site.age();
    site.execute("UPDATE messages SET received_at = 9e12, changed_at = 9e12 WHERE id = 1");
    site.run(&["retention", "--apply"]).succeeds();
    assert_eq!(ids(&site), [1]);
}

#[test]
fn catalog_keeps_the_latest_message_of_each_key_until_it_is_replaced() {
    let site = Site::new(SHORT, "catalog: { key: PID-3.1 }");
    let _engine = site.start();
    site.send_all([("A", "P1"), ("B", "P2"), ("C", "P1")].map(|(id, mrn)| admission(id, mrn)));
    eventually_eq(|| ids(&site), [2, 3]);
    let spared = || site.json(&["retention"])["channels"][0]["keptForCatalog"].clone();
    eventually_eq(spared, 2);

    site.send_all([admission("D", "P2")]);
    eventually_eq(|| ids(&site), [3, 4]);
    site.configure("");
    eventually_eq(|| site.count("messages") + site.count("catalog"), 0);
}

#[test]
fn fence_outlives_its_message() {
    let site = Site::new(SHORT, FENCED);
    let _engine = site.start();
    site.send(&["A"]);
    eventually_eq(|| site.count("messages"), 0);
    site.send(&["A", "B"]);
    assert_eq!(site.lab.wait_for(2), [adt("A"), adt("B")]);
}

#[test]
fn keys_past_their_age_or_count_go_and_checkpoints_stay() {
    let site = Site::new("", "duplicates: { action: skip, keep: { count: 2 } }");
    let site = site.holding(&[("A", "delivered"), ("B", "delivered"), ("C", "delivered")]);
    site.execute("INSERT INTO identities VALUES ('key', 'adt', 'checkpoint', 1, NULL, 0)");
    site.run(&["retention", "--apply"]).succeeds();
    assert_eq!(site.count("duplicate_keys"), 2);
    assert_eq!(site.count("duplicate_keys WHERE message_id IN (2, 3)"), 2);

    site.configure("duplicates: { action: skip, keep: 1s }");
    let _engine = site.start();
    eventually_eq(|| site.count("duplicate_keys"), 0);
    assert_eq!(site.count("identities"), 1);
}

#[test]
fn old_finished_jobs_go_and_unfinished_ones_stay() {
    let site = Site::new(SHORT, "");
    site.run(&["keys", "rotate"]).succeeds();
    site.execute("INSERT INTO jobs VALUES (99, 'bulk-replay', '7', 0, NULL, '{}', NULL)");
    assert_eq!(site.json(&["retention", "--apply"])["jobs"], 0);
    site.age();
    assert_eq!(site.json(&["retention", "--apply"])["jobs"], 1);
    assert_eq!(site.count("jobs"), 1);
    assert_eq!(site.count("jobs WHERE id = 99"), 1);
}
