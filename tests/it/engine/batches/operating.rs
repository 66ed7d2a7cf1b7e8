//! What operators do to a destination that sends batches, and to the outputs that wait in it.

use super::*;

const ONE_NAME: &str = "type: file, directory: out, fileName: charges.hl7";

/// The messages A, B and C in a batch that cannot be written, since a file is in its folder's way.
fn stuck() -> (Billing, Engine) {
    let billing = Billing::new("type: file, directory: out/in, batch: { size: 3 }");
    let engine = billing.start();
    billing.write("out", "");
    billing.send_messages(["A", "B", "C"].map(|id| admission(id, "P1")));
    billing.wait_for_states(&["retrying", "queued", "queued"]);
    (billing, engine)
}

fn unblock(billing: &Billing) {
    fs::remove_file(billing.path("out")).unwrap();
}

#[test]
fn resume_sends_what_is_gathered_but_not_when_it_ends_a_pause() {
    let billing = Billing::new(&format!("{ONE_NAME}, {ON_LEAP_DAYS}"));
    let engine = billing.start();
    billing.send(&["A"]);
    billing.wait_until_gathered(&engine, 1);
    billing.control("pause");
    billing.control("resume").never_says("goes now");
    billing.send(&["B"]);
    billing.wait_until_gathered(&engine, 2);
    billing.control("resume").says("what is gathered goes now");
    billing.wait_for_states(&["delivered"; 2]);

    billing.send(&["C"]);
    billing.wait_until_gathered(&engine, 1);
    billing.control("resume");
    billing.wait_for_states(&["delivered"; 3]);
    assert_eq!(billing.file_names("out"), ["charges-2.hl7", "charges.hl7"]);
    assert_eq!(billing.batches("out"), [vec!["C"], vec!["A", "B"]]);
}

#[test]
fn a_batch_that_is_retried_keeps_its_members_and_is_a_backlog() {
    let (billing, engine) = stuck();
    let batch = billing.delivery(3)["batch"]["id"].clone();
    billing.send(&["D"]);
    billing.wait_for_states(&["retrying", "queued", "queued", "queued"]);
    billing.control("resume").never_says("goes now");
    let queue = engine.destination("adt", "billing");
    assert!(queue["oldestPendingSeconds"].is_u64() && queue["batch"]["gathered"] == 0);
    assert_eq!(engine.health()["status"], "degraded");
    unblock(&billing);
    billing.wait_for_states(&["delivered", "delivered", "delivered", "queued"]);
    assert_eq!(billing.batches("out/in"), [["A", "B", "C"]]);
    assert_eq!(billing.delivery(3)["batch"]["id"], batch);
}

#[test]
fn a_member_that_is_skipped_is_left_out_and_its_replay_joins_the_next_batch() {
    let (billing, engine) = stuck();
    let id = billing.delivery(2)["id"].to_string();
    (billing.run(&["destination", "skip", "adt/billing", "--delivery", &id])).succeeds();
    unblock(&billing);
    billing.wait_for_states(&["delivered", "failed", "delivered"]);
    assert!(billing.delivery(2)["batch"].is_null());

    billing.run(&["replay", "2"]).succeeds();
    billing.wait_until_gathered(&engine, 1);
    billing.control("resume");
    billing.wait_for_states(&["delivered"; 3]);
    assert_eq!(billing.batches("out/in"), [vec!["A", "C"], vec!["B"]]);
}

#[test]
fn a_narrower_grant_and_another_folder_apply_to_a_batch_that_is_already_closed() {
    let (billing, engine) = stuck();
    let keys = "type: file, directory: other, batch: { size: 3 }, grant: { redact: [PID-19] }";
    billing.configure(keys, "");
    engine.reload();
    billing.wait_for_states(&["delivered"; 3]);
    assert_eq!(billing.batches("other"), [["A", "B", "C"]]);
    assert!(!billing.files("other")[0].contains("000-12-3456"));
}

#[test]
fn without_batch_what_was_gathered_goes_one_by_one() {
    let (billing, engine) = stuck();
    billing.configure("type: file, directory: other", "");
    engine.reload();
    billing.wait_for_states(&["delivered"; 3]);
    assert_eq!(billing.file_names("other").len(), 3);
    assert!(billing.delivery(3)["batch"].is_null());
    assert!(engine.destination("adt", "billing")["batch"].is_null());
}

#[test]
fn a_batch_whose_name_is_taken_fails_whole_if_it_may_have_no_other() {
    let billing = Billing::new(&format!("{ONE_NAME}, onExists: fail, batch: {{ size: 2 }}"));
    billing.write("out/charges.hl7", "another");
    let _engine = billing.start();
    billing.send(&["A", "B"]);
    billing.wait_for_states(&["failed"; 2]);
    assert_eq!(billing.delivery(2)["lastError"]["code"], "file-exists");
    assert_eq!(billing.files("out"), ["another"]);
}

#[test]
fn a_later_destination_waits_for_the_batch_and_is_no_backlog_meanwhile() {
    let billing = Billing::new(TO_FOLDER);
    let later = "  - { name: later, type: file, directory: later, after: [billing], \
                 batch: { size: 2 } }";
    billing.configure(&format!("{TO_FOLDER}, {ON_LEAP_DAYS}"), later);
    let engine = billing.start();
    billing.send(&["A", "B"]);
    billing.wait_until_gathered(&engine, 2);
    let later = engine.destination("adt", "later");
    assert!(later["blocked"] == 2 && later["oldestPendingSeconds"].is_null());
    billing.control("resume");
    billing.wait_for_states(&["delivered"; 2]);
    assert_eq!(billing.batches("later"), [["A", "B"]]);
}

#[test]
fn a_dry_run_gathers_nothing() {
    let billing = Billing::new(&format!("{TO_FOLDER}, dryRun: true, batch: {{ size: 1 }}"));
    let _engine = billing.start();
    billing.send(&["A"]);
    billing.wait_for_states(&["dry-run"]);
    assert!(billing.file_names("out").is_empty());
}

#[test]
fn a_batch_keeps_no_content_and_goes_with_its_last_message() {
    let billing = Billing::new(TO_FOLDER);
    let keys = format!("{TO_FOLDER}, batch: {{ size: 2 }}");
    billing.configure(&keys, "storage: { content: dropAfterDelivery }");
    let mut engine = billing.start();
    billing.send(&["A", "B"]);
    billing.wait_for_states(&["delivered"; 2]);
    let session = billing.session();
    eventually_eq(|| session.count("batches WHERE digest IS NULL"), 1);
    engine.stop();
    assert_eq!(session.count("outputs"), 0);
    assert_eq!(billing.delivery(1)["batch"]["outputs"], 2);

    session.execute("UPDATE messages SET received_at = 1000, changed_at = 1000");
    let _engine = billing.start();
    eventually_eq(|| session.count("batches"), 0);
}

const SUCCESSOR: &str = "  - { name: new, type: file, directory: new, batch: { size: 3 } }";

#[test]
fn the_members_of_a_batch_that_cannot_go_are_moved_in_order() {
    let (billing, engine) = stuck();
    billing.configure(
        "type: file, directory: out/in, batch: { size: 3 }",
        SUCCESSOR,
    );
    engine.reload();
    eventually("the new destination runs", || {
        !engine.destination("adt", "new").is_null()
    });
    (billing.run(&["destination", "move", "adt", "billing", "new"])).succeeds();
    billing.wait_for_states(&["delivered"; 3]);
    assert_eq!(billing.batches("new"), [["A", "B", "C"]]);
}

#[test]
fn a_move_says_which_messages_were_in_a_batch_that_may_have_arrived() {
    let billing = Billing::new(&format!("{TO_FOLDER}, batch: {{ size: 2 }}"));
    billing.kill_before("UPDATE", "batches", "NEW.state = 'delivered'");
    billing.configure(&format!("{TO_FOLDER}, batch: {{ size: 2 }}"), SUCCESSOR);
    let moved = billing.run(&["destination", "move", "adt", "billing", "new"]);
    moved.says("billing gave no clear answer to message 2, and may have it too");
}
