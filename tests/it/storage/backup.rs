//! `pathways backup`, and restoring as docs/storage.md describes.

use std::fs;
use std::os::unix::fs::MetadataExt;

use super::site::*;
use crate::harness::*;

fn restore(site: &Site, backup: &str) {
    fs::rename(site.path("data"), site.path("data.old")).unwrap();
    fs::create_dir(site.path("data")).unwrap();
    fs::copy(site.path(backup), site.path(DATABASE)).unwrap();
}

#[test]
fn backup_beside_an_engine_restores_its_backlog_fences_and_audit_chain() {
    let port = free_port();
    let site = Site::on_sqlite("", &(second_destination(port) + FENCED));
    let mut engine = site.start();
    site.send(&["A", "B"]);
    eventually_eq(|| site.count("deliveries WHERE state = 'delivered'"), 2);
    fs::create_dir(site.path("backups")).unwrap();
    let run = site.run(&["backup", "backups/night.db"]).succeeds();
    run.says("encrypted").says(KEY_FILE);
    assert_eq!(site.outcomes("backup"), ["written"]);
    site.send(&["LATER"]);
    site.lab.wait_for(3);
    engine.kill();

    let file = site.path("backups/night.db");
    assert_eq!(fs::read_dir(site.path("backups")).unwrap().count(), 1);
    assert_eq!(fs::metadata(&file).unwrap().mode() & 0o777, 0o600);
    assert!(memchr::memmem::find(&fs::read(file).unwrap(), b"Sample").is_none());

    restore(&site, "backups/night.db");
    site.run(&["doctor"]).succeeds();
    site.run(&["audit", "verify"]).succeeds();
    let modes =
        "pragma_journal_mode, pragma_auto_vacuum WHERE journal_mode = 'wal' AND auto_vacuum = 2";
    assert_eq!(site.count(modes), 1);
    let archive = MllpReceiver::accepting_at(Endpoint::port(port));
    let _engine = site.start();
    site.send(&["A", "C"]);
    assert_eq!(archive.wait_for(3), [adt("A"), adt("B"), adt("C")]);
    assert_eq!(site.lab.wait_for(4)[3], adt("C"));
}

#[test]
fn backup_amid_intake_is_one_snapshot() {
    let site = Site::on_sqlite("", "");
    let mut engine = site.start();
    site.send_all((0..20).map(|n| padded(&format!("BIG{n}"), 100_000)));
    let mut backup = site.command(&["backup", "copy.db"]).spawn().unwrap();
    eventually("the backup ends", || {
        site.send(&["A", "B", "C"]);
        backup.try_wait().unwrap().is_some()
    });
    assert!(backup.wait().unwrap().success());
    engine.stop();
    restore(&site, "copy.db");
    assert!(site.count("messages") >= 20);
    site.run(&["doctor"])
        .succeeds()
        .says("its counts are right");
}

#[test]
fn backup_never_overwrites_and_leaves_nothing_when_it_fails() {
    let site = Site::on_sqlite("", "");
    site.run(&["backup", "copy.db"])
        .exits(4)
        .says("no database");
    let site = site.holding(&[("A", "delivered")]);
    site.write("out/copy.db", "precious");
    site.run(&["backup", "out/copy.db"])
        .exits(1)
        .says("already exists");
    assert_eq!(site.read("out/copy.db"), "precious");
    site.run(&["backup", DATABASE])
        .exits(1)
        .says("already exists");
    site.run(&["backup", "nowhere/copy.db"])
        .exits(1)
        .says("no folder");

    site.session().obstruct("INSERT", "audit", "true");
    site.run(&["backup", "out/second.db"]).exits(1);
    assert_eq!(fs::read_dir(site.path("out")).unwrap().count(), 1);
}

#[test]
fn file_is_found_from_where_the_user_is() {
    let site = Site::on_sqlite("", "").holding(&[("A", "delivered")]);
    let elsewhere = tempfile::tempdir().unwrap();
    let name = "it's a copy?.db";
    let mut command = site.command(&["backup", name, "--json", "--project"]);
    let run = finish(command.arg(site.root()).current_dir(&elsewhere)).succeeds();
    let written = fs::metadata(elsewhere.path().join(name)).unwrap();
    assert_eq!(run.json()["bytes"], written.len());
}

#[test]
fn older_backup_needs_the_key_that_was_rotated_away() {
    let site = Site::on_sqlite("", "").holding(&[("A", "delivered")]);
    let old_keys = site.read(KEY_FILE);
    let needed = site.json(&["backup", "copy.db"])["keys"].clone();
    assert_eq!(site.json(&["keys", "rotate"])["retiredKeys"], needed);
    let new_key = site.read(KEY_FILE).replace(&old_keys, "");
    site.write(KEY_FILE, &new_key);

    restore(&site, "copy.db");
    site.run(&["messages"])
        .exits(3)
        .says(needed[0].as_str().unwrap());
    site.write(KEY_FILE, old_keys + &new_key);
    assert_eq!(site.show_content(1)["content"]["received"], adt("A"));
}

#[test]
fn sanitized_copy_holds_nothing_of_any_message_and_gives_no_id_again() {
    let more = format!(
        "{}{FENCED}\ncatalog: {{ key: PID-3.1 }}",
        second_destination(free_port())
    );
    let site = Site::on_sqlite("", &more).holding(&[("A", "retrying"), ("BAD", "failed")]);
    site.run(&["destination", "pause", "adt/archive"])
        .succeeds();
    let mut traces = site.envelopes();
    traces.extend(site.blobs(
        "SELECT digest FROM messages UNION ALL SELECT key FROM duplicate_keys
         UNION ALL SELECT key FROM catalog UNION ALL SELECT CAST(event_id AS BLOB) FROM deliveries",
    ));
    site.run(&["backup", "whole.db"]).succeeds();
    let run = site.run(&["backup", "clean.db", "--sanitized"]).succeeds();
    run.says("no continuation of the queues");
    let found_in = |file: &str| traces_in(&fs::read(site.path(file)).unwrap(), &traces);
    assert_eq!(found_in("whole.db"), traces.len());
    assert_eq!(found_in("clean.db"), 0);
    assert_eq!(site.states(), ["retrying", "failed"]);

    restore(&site, "clean.db");
    site.run(&["doctor"]).succeeds();
    site.run(&["audit", "verify"]).succeeds();
    assert_eq!(site.count("search_terms") + site.count("attempts"), 0);
    let engine = site.start();
    site.send(&["A"]);
    assert_eq!(site.lab.wait_for(3)[2], adt("A"));
    assert_eq!(site.messages()[0]["id"], 3);
    assert_eq!(site.count("deliveries WHERE id <= 4"), 0);
    assert_eq!(engine.destination("adt", "archive")["state"], "paused");
}

#[test]
fn a_restored_backup_refuses_the_log_of_the_database_that_it_replaced() {
    let site = Site::on_sqlite("", "").holding(&[("A", "delivered")]);
    site.run(&["backup", "copy.db"]).succeeds();
    let mut engine = site.start();
    site.send(&["B"]);
    engine.kill();
    fs::copy(site.path("copy.db"), site.path(DATABASE)).unwrap();
    for command in ["messages", "doctor"] {
        site.run(&[command]).exits(1).says("-wal is left over");
    }
    fs::rename(site.path("data/pathways.db-wal"), site.path("old-wal")).unwrap();
    assert_eq!(site.states(), ["delivered"]);
}
