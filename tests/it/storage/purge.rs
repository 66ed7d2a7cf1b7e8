//! `pathways failures purge`

use serde_json::Value;

use super::site::*;
use crate::harness::*;

const PURGE: [&str; 2] = ["failures", "purge"];

/// How many failures a purge with these flags deletes and compacts.
#[track_caller]
fn purge(site: &Site, flags: &[&str]) -> (i64, i64) {
    let report = site.json(&[&PURGE, flags].concat());
    let number = |name: &str| report[name].as_i64().unwrap();
    (number("deleted"), number("compacted"))
}

#[track_caller]
fn apply(site: &Site, flags: &[&str]) -> (i64, i64) {
    let previewed = purge(site, flags);
    assert_eq!(
        purge(site, &[flags, &["--apply", "--yes"]].concat()),
        previewed
    );
    site.run(&["doctor"]).says("its counts are right");
    previewed
}

#[track_caller]
fn failures(site: &Site) -> Vec<Value> {
    let list = site.json(&["failures", "list", "--exact-ids"]);
    list["failures"].as_array().unwrap().clone()
}

/// An outbound and an inbound failure, both expired.
fn expired(more: &str) -> Site {
    let site = Site::new("", &format!("{TRANSFORMED}\n{more}"));
    let site = site.holding(&[("BAD", "failed"), ("THROW", "failed")]);
    site.age();
    site
}

#[test]
fn purge_is_a_dry_run_unless_applied_and_then_leaves_no_byte() {
    let site = expired("");
    let ciphertext = site.envelopes();
    let idle = site.session();
    let dry = site.run(&PURGE).succeeds();
    dry.says("Would delete 2 failures").says("dry run");
    purge(&site, &["--yes"]);
    assert_eq!(idle.count("messages"), 2);

    assert_eq!(purge(&site, &["--apply", "--yes"]), (2, 0));
    assert_eq!(site.traces_of(&ciphertext), 0);
    assert!(failures(&site).is_empty());
    site.run(&["messages", "show", "1"]).exits(4);
    let outcomes = ["previewed", "previewed", "deleted", "deleted", "applied"];
    assert_eq!(site.outcomes("purge"), outcomes);
}

#[test]
fn apply_needs_yes_where_nobody_can_be_asked() {
    let site = expired("");
    site.run(&["failures", "purge", "--apply"])
        .exits(2)
        .says("--yes");
    site.run(&["failures", "purge", "--apply", "--json"])
        .exits(2);
    assert_eq!(failures(&site).len(), 2);
}

#[test]
fn only_failures_past_their_channels_failure_retention_are_taken() {
    let site = expired("storage: { failureRetention: 41d }");
    assert_eq!(apply(&site, &[]), (0, 0));
    site.configure("storage: { failureRetention: 39d }");
    let _engine = site.start();
    site.send(&["BAD2"]);
    site.wait_for_states(&["failed"; 3]);
    assert_eq!(apply(&site, &[]), (2, 0));
    assert_eq!(site.show(3)["state"], "failed");
}

#[test]
fn queue_and_limit_scope_both_modes_alike() {
    let site = Site::new("", TRANSFORMED);
    let site = site.holding(&["BAD1", "THROW2", "BAD3", "BAD4"].map(|id| (id, "failed")));
    site.age();
    assert_eq!(apply(&site, &["--queue", "outbound/ad"]), (0, 0));
    let scope = ["--queue", "outbound/adt/lab", "--limit", "2"];
    assert_eq!(site.json(&[&PURGE[..], &scope].concat())["more"], true);
    assert_eq!(apply(&site, &scope), (2, 0));
    assert_eq!(site.count("messages WHERE id IN (2, 4)"), 2);
    assert_eq!(apply(&site, &["--queue", "inbound"]), (1, 0));
    assert_eq!(site.count("messages WHERE id = 4"), 1);
    site.run(&["failures", "purge", "--limit", "0"]).exits(2);
    site.run(&["failures", "purge", "--queue", "adt"]).exits(2);
}

#[test]
fn fenced_failures_become_tombstones_that_still_turn_repeats_away() {
    let site = expired(&format!("{FENCED}\nindex: {{ mrn: PID-3.1 }}"));
    let mut sensitive = site.envelopes();
    sensitive.extend(site.blobs("SELECT error_detail FROM messages WHERE id = 2"));
    let reasons = || Vec::from_iter(failures(&site).iter().map(|row| row["reason"].clone()));
    let before = reasons();

    assert_eq!(apply(&site, &[]), (0, 2));
    assert_eq!(site.traces_of(&sensitive), 0);
    assert_eq!(site.count("search_terms") + site.count("attempts"), 0);
    assert_eq!(site.count("messages WHERE error LIKE '%adt.js%'"), 0);
    assert_eq!(reasons(), before);
    for row in failures(&site) {
        assert_eq!([&row["detail"], &row["fence"]], ["compacted", "permanent"]);
    }
    assert_eq!(apply(&site, &[]), (0, 0));
    site.run(&["replay", "2"]).exits(1);
    site.run(&["failures", "purge", "--force"]).exits(2);

    let _engine = site.start();
    site.send(&["BAD", "THROW"]);
    site.wait_for_states(&["failed", "failed", "filtered", "filtered"]);
}

#[test]
fn tombstone_and_fence_go_once_the_fence_is_past_its_age() {
    let site = expired("duplicates: { action: skip, keep: 60d }");
    assert_eq!(apply(&site, &[]), (0, 2));
    site.age();
    assert_eq!(site.json(&PURGE)["fencesDeleted"], 2);
    assert_eq!(apply(&site, &[]), (2, 0));
    assert_eq!(site.count("messages") + site.count("duplicate_keys"), 0);
}

#[test]
fn fence_that_later_keys_have_pushed_out_protects_nothing() {
    let site = expired("duplicates: { action: skip, keep: { count: 1 } }");
    assert_eq!(apply(&site, &[]), (1, 1));
    assert_eq!(site.count("messages"), 1);
    assert_eq!(site.count("duplicate_keys WHERE message_id = 2"), 1);
}

#[test]
fn failure_that_a_sender_waited_for_is_compacted_and_not_deleted() {
    let site = Site::new("", "");
    let channel = forwarding(site.port, site.lab.port());
    site.write_channel("adt", &channel.replace("listen:", "respond: lab, listen:"));
    let _engine = site.start();
    assert_eq!(MllpClient::connect(site.port).send(adt("BAD")).code, "AE");
    site.wait_for_states(&["failed"]);
    site.age();
    assert_eq!(apply(&site, &[]), (0, 1));
    assert_eq!(failures(&site)[0]["detail"], "compacted");
    assert!(site.envelopes().is_empty());
}

/// A message that has failed for `lab`, long ago, and still waits for `archive`.
fn half_failed(more: &str) -> (Site, Engine, u16) {
    let port = free_port();
    let site = Site::new("", &(second_destination(port) + more));
    let engine = site.start();
    site.send(&["BAD"]);
    site.wait_for_states(&["failed"]);
    site.age();
    (site, engine, port)
}

#[test]
fn content_that_a_pending_delivery_needs_is_not_touched() {
    let (site, _engine, port) = half_failed("");
    assert_eq!(apply(&site, &[]), (1, 0));
    assert!(failures(&site).is_empty());
    assert_eq!(site.show_content(1)["content"]["received"], adt("BAD"));

    let archive = MllpReceiver::accepting_at(Endpoint::port(port));
    assert_eq!(archive.wait_for(1), [adt("BAD")]);
    site.wait_for_states(&["cleared"]);
}

#[test]
fn later_purge_finishes_a_compaction_that_a_pending_delivery_held_up() {
    let (site, _engine, port) = half_failed(FENCED);
    assert_eq!(apply(&site, &[]), (0, 1));
    assert_eq!(apply(&site, &[]), (0, 0));
    let archive = MllpReceiver::accepting_at(Endpoint::port(port));
    assert_eq!(archive.wait_for(1), [adt("BAD")]);
    eventually_eq(|| site.count("deliveries WHERE finished_at IS NULL"), 0);

    assert_eq!(apply(&site, &[]), (0, 1));
    assert!(site.envelopes().is_empty());
    assert_eq!(site.states(), ["failed"]);
}

#[test]
fn latest_message_of_a_catalog_is_spared() {
    let site = expired("catalog: { key: PID-3.1 }");
    assert_eq!(site.json(&PURGE)["spared"], 1);
    assert_eq!(apply(&site, &[]), (1, 0));
    assert_eq!(site.show_content(2)["content"]["received"], adt("THROW"));
}

#[test]
fn nothing_is_purged_if_it_cannot_be_audited() {
    let site = expired("");
    site.session().obstruct("INSERT", "audit", "true");
    site.run(&["failures", "purge", "--apply", "--yes"])
        .exits(1);
    assert_eq!(site.count("contents"), 2);
}
