//! The intake journal and the side files, when they are damaged, removed or left behind.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::Signal;

use super::{Busy, JOURNAL, frames_in};
use crate::harness::*;

const DATABASE: &str = "data/pathways.db";

#[test]
fn damage_costs_only_the_frame_that_it_hits_and_is_reported() {
    // Its length, and its content.
    for place in [0..4, 100..104] {
        let mut busy = Busy::start("");
        busy.strand(&["A", "HIT", "C"], Engine::kill);
        let mut journal = fs::read(busy.project.path(JOURNAL)).unwrap();
        let second = frames_in(&journal)[1].start;
        journal[second..][place].fill(0);
        busy.project.write(JOURNAL, journal);

        let doctor = busy.project.run(&["doctor"]).exits(1);
        doctor.says("after message 141, up to 142");
        busy.engine = busy.project.start();
        busy.control_ids.retain(|control_id| control_id != "HIT");
        busy.delivers_all_in_order();
    }
}

#[test]
fn a_lost_journal_is_reported_although_a_later_message_is_in_the_database() {
    let mut busy = Busy::start("");
    busy.strand(&["A"], Engine::kill);
    // As a message that one channel passes to another does.
    busy.project.session().set_last_message_id(142);
    fs::remove_file(busy.project.path(JOURNAL)).unwrap();
    let doctor = busy.project.run(&["doctor"]).exits(1);
    doctor.says("after message 140, up to 141");
}

#[test]
fn a_restored_database_leaves_the_journal_of_the_old_one_alone() {
    let mut busy = Busy::start("");
    busy.project.run(&["backup", "copy.db"]).succeeds();
    busy.strand(&["A"], Engine::kill);
    let project = &busy.project;
    let rename = |from, to| fs::rename(project.path(from), project.path(to)).unwrap();
    // With its log emptied, this one file is the old database.
    project.session().execute("PRAGMA wal_checkpoint(TRUNCATE)");
    rename(DATABASE, "old.db");
    rename("copy.db", DATABASE);

    let refused = project.run(&["messages"]).exits(1);
    refused.says("pathways.db-intake holds acknowledged messages");
    rename("old.db", DATABASE);
    assert_eq!(busy.found("A"), [141]);
}

#[test]
fn nothing_is_acknowledged_into_a_file_that_no_later_engine_would_find() {
    for file in [JOURNAL, "data/pathways.db-wal"] {
        let mut busy = Busy::start("");
        busy.wait_until_filed();
        let session = busy.project.session();
        session.obstruct("INSERT", "messages", "true");
        fs::remove_file(busy.project.path(file)).unwrap();
        assert_eq!(busy.client.send(adt("REFUSED")).code, "AR", "{file}");
    }
}

#[test]
fn an_engine_that_stops_before_it_can_file_leaves_its_journal_and_the_proof_of_it() {
    for is_removed in [false, true] {
        let mut busy = Busy::start("");
        busy.wait_until_filed();
        let session = busy.project.session();
        session.obstruct("INSERT", "messages", "true");
        busy.send("A");
        busy.engine.signal(Signal::SIGTERM);
        eventually("it has stopped", || !busy.engine.is_running());
        session.remove_obstacle();

        if is_removed {
            fs::remove_file(busy.project.path(JOURNAL)).unwrap();
            let doctor = busy.project.run(&["doctor"]).exits(1);
            doctor.says("acknowledged messages are missing");
        } else {
            busy.engine = busy.project.start();
            busy.delivers_all_in_order();
        }
    }
}

#[test]
fn status_tells_what_keeps_the_journal_from_being_filed() {
    let mut busy = Busy::start("");
    busy.wait_until_filed();
    let session = busy.project.session();
    session.execute("BEGIN IMMEDIATE");
    busy.send("A");
    eventually("it is down", || !busy.engine.is_ready());
    let status = busy.project.run(&["status"]).succeeds();
    status.says("holds the database's write lock");

    session.execute("ROLLBACK");
    busy.delivers_all_in_order();
    busy.project.run(&["doctor"]).succeeds();
}

#[test]
fn whoever_may_open_the_database_may_read_the_journal() {
    let mut busy = Busy::start("");
    let mode = |busy: &Busy| {
        let journal = fs::metadata(busy.project.path(JOURNAL)).unwrap();
        journal.permissions().mode() & 0o777
    };
    assert_eq!(mode(&busy), 0o600);
    busy.engine.stop();
    let shared = Permissions::from_mode(0o660);
    fs::set_permissions(busy.project.path(DATABASE), shared).unwrap();
    busy.restart();
    assert_eq!(mode(&busy), 0o660);
}

#[test]
fn side_files_that_are_truncated_beside_their_engine_are_written_anew() {
    let mut busy = Busy::start("transform: same.js");
    busy.delivers_all_in_order();
    let folder = busy.project.path("data/pathways.db-sends");
    let files = Vec::from_iter(folder.read_dir().unwrap().map(|it| it.unwrap().path()));
    assert_eq!(files.len(), 3);
    for file in &files {
        File::create(file).unwrap();
    }
    busy.burst();
    busy.delivers_all_in_order();
    assert!(files.iter().all(|file| file.metadata().unwrap().len() > 0));
}

#[test]
fn a_message_keeps_its_source_terms_and_catalog_key_through_the_journal() {
    let mut busy = Busy::start("catalog: { key: MSH-10 }\nindex: { again: MSH-10 }");
    busy.strand(&["A"], Engine::kill);
    let found = busy.project.json(&["messages", "--where", "again=A"]);
    assert_eq!(found["messages"][0]["id"], 141);
    let session = busy.project.session();
    assert_eq!(session.count("catalog WHERE message_id = 141"), 1);
    let source = |id| busy.project.show_content(id)["content"]["source"].clone();
    assert!(source(1)["peer"].is_string());
    assert_eq!(source(141), source(1));
}

#[test]
fn content_that_is_dropped_after_delivery_leaves_the_journal_too() {
    let mut busy = Busy::start("storage: { content: dropAfterDelivery }");
    busy.burst();
    busy.delivers_all_in_order();
    let session = busy.project.session();
    eventually_eq(|| session.count("contents") + session.count("outputs"), 0);
    eventually_eq(|| busy.journal_bytes().len(), 0);
}

#[test]
fn what_a_killed_engine_left_moves_to_postgres_with_its_duplicate_keys() {
    let mut busy = Busy::start("duplicates: { key: [MSH-10], action: skip }");
    busy.strand(&["A"], Engine::kill);
    let target = Cluster::shared().database();
    let migrate = ["migrate", "--to", &target.url()];
    busy.project.run(&migrate).succeeds();
    busy.project.postgres = Some(target);
    busy.project.write_settings("");

    busy.engine = busy.project.start();
    busy.client = MllpClient::connect(busy.port);
    assert_eq!(busy.client.send(adt("A")).code, "AA");
    busy.send("B");
    busy.delivers_all_in_order();
    assert_eq!(busy.project.show(142)["duplicateOf"], 141);
    assert_eq!(busy.found("A"), [142, 141]);
}
