//! Records and state in the store: sealed, erased, rotated and moved.

use std::fs;

use super::*;

const KEEP: &str = "await context.state.set('key-' + id, 'value-' + id); console.log('log-' + id);";
const KEY_FILE: &str = "secrets/storage.keys";

/// With the engine stopped, and the index down.
fn with_one_message(project: Project) -> Site {
    let site = Site::within(project, KEEP, ASK);
    let mut engine = site.engine();
    site.send(&["SECRET"]);
    site.values(1);
    engine.stop();
    assert!(!engine.log().contains("SECRET"));
    site.index_is(Index::Down);
    site
}

#[track_caller]
fn assert_is_whole(site: &Site) {
    site.line("doctor").succeeds();
    site.line("diff --channel adt")
        .succeeds()
        .says("in 1 message");
    assert_eq!(site.state("key-SECRET"), "value-SECRET");
}

#[test]
fn record_and_state_are_sealed_and_outlive_the_key_that_first_sealed_them() {
    let site = with_one_message(Project::new());
    site.line("keys rotate").succeeds();
    let keys = site.read(KEY_FILE);
    site.write(KEY_FILE, keys.lines().last().unwrap());
    assert_is_whole(&site);
    assert!(!site.stores("SECRET"));
}

#[test]
fn backup_and_the_move_to_postgres_carry_record_and_state() {
    let mut site = with_one_message(Project::on_sqlite());
    site.line("backup copy.db").succeeds();
    fs::remove_dir_all(site.path("data")).unwrap();
    site.write("data/pathways.db", fs::read(site.path("copy.db")).unwrap());
    site.line("diff --channel adt").succeeds();

    let target = Cluster::shared().database();
    site.run(&["migrate", "--to", &target.url()]).succeeds();
    site.project.postgres = Some(target);
    site.write_settings("");
    fs::remove_dir_all(site.path("data")).unwrap();
    site.line("state set --channel adt another 1").succeeds();
    assert_is_whole(&site);
}

#[test]
fn record_is_dropped_after_delivery_and_state_stays_until_it_is_deleted() {
    let site = Site::new(KEEP, ASK);
    site.configure("storage: { content: dropAfterDelivery }");
    let _engine = site.engine();
    site.line("destination pause adt/lab").succeeds();
    site.send(&["A"]);
    site.wait_for_states(&["queued"]);
    let piece = |table: &str| {
        let sealed = site.session().blobs(&format!("SELECT sealed FROM {table}"));
        sealed[0][24..48].to_vec()
    };
    let [record, entry] = ["records", "state"].map(piece);
    assert!(site.stores(&record));

    site.line("destination resume adt/lab").succeeds();
    eventually("the record has left the files", || !site.stores(&record));
    assert_eq!(site.state("key-A"), "value-A");
    site.line("state delete --channel adt key-A").succeeds();
    eventually("the entry has left the files", || !site.stores(&entry));
}

#[test]
fn retention_takes_the_record_with_its_message_and_state_only_when_it_expires() {
    let site = with_one_message(Project::new());
    site.line("state set --channel adt brief 1 --keep 1d")
        .succeeds();
    site.session()
        .execute("UPDATE state SET expires_at = 1 WHERE expires_at > 0");
    site.line("state get --channel adt brief").exits(4);
    site.session()
        .execute("UPDATE messages SET received_at = 1, changed_at = 1");
    site.line("retention").says("1 expired state entry");
    assert_eq!(site.json(&["retention", "--apply"])["stateEntries"], 1);
    assert_eq!([site.count("records"), site.count("state")], [0, 1]);
}

#[test]
fn purge_erases_the_record_of_a_failed_message() {
    let site = Site::new(&format!("{KEEP} {ASK}; throw new Error('no');"), "0");
    site.configure("storage: { failureRetention: 1ms }");
    let mut engine = site.engine();
    site.send(&["A"]);
    site.wait_for_states(&["failed"]);
    engine.stop();
    assert_eq!(site.count("records"), 1);
    site.line("failures purge --apply --yes").succeeds();
    assert_eq!([site.count("records"), site.count("state")], [0, 0]);
}

#[test]
fn damaged_entry_fails_the_message_that_reads_it_until_it_is_set() {
    let site = Site::new("", COUNT);
    site.line("state set --channel adt n 7").succeeds();
    site.session().execute("UPDATE state SET sealed = key");
    let _engine = site.engine();
    site.send(&["A"]);
    site.wait_for_states(&["failed"]);
    site.line("messages show 1").says("state-unreadable");
    site.line("state list").succeeds().says("1 damaged entry");
    site.line("state set --channel adt n 7").succeeds();
    site.line("replay 1").succeeds();
    assert_eq!(site.values(1), ["8"]);
}
