//! The recovery commands take the selection of `messages`, and `--dry-run`.

use super::terminal::asking;
use super::*;

#[test]
fn replay_takes_the_messages_that_a_search_finds_in_any_state() {
    let ward = Ward::start("");
    ward.send([
        admission("A", "P1"),
        admission("B", "P2"),
        admission("C", "P1"),
    ]);
    ward.wait_for(&["delivered"; 3]);
    let line = "replay --where PID-3.1=P1 --type ADT^A01";

    let dry = ward.run(&format!("{line} --dry-run")).succeeds();
    dry.says("where PID-3.1=P1")
        .says("of 2, 2 would be replayed");
    ward.run("replay 1 --dry-run")
        .succeeds()
        .says("would be replayed");
    assert_eq!(ward.deliveries(1), ["lab delivered"]);
    assert!(ward.audited("replay").is_empty());
    assert_eq!(
        ward.outcomes("search").as_array().unwrap().last().unwrap(),
        "counted"
    );

    ward.run(&format!("{line} --yes")).succeeds();
    ward.wait_until_idle();
    assert_eq!(ward.lab.control_ids(), ["A", "B", "C", "A", "C"]);
    ward.run("replay --channel adt --yes")
        .exits(2)
        .says("--status");
}

#[test]
fn killed_replay_of_a_search_is_resumed_without_its_text_being_stored_in_the_clear() {
    let ward = Ward::start("");
    let mrn = |number: usize| ["WANTED-7", "OTHER"][number % 2];
    ward.send((0..40).map(|number| admission(&format!("M{number}"), mrn(number))));
    ward.wait_for(&["delivered"; 40]);
    let terminal = asking(&ward, "--contains wanted-7 --batch 5", 20);
    terminal.press(&format!("{CTRL_S}20\n"));
    ward.lab.wait_for(45);
    drop(terminal);

    let stored = ward.project.stored_bytes();
    assert!(memchr::memmem::find(&stored, b"wanted-7").is_none());
    let run = ward.audited("bulk-replay").pop().unwrap()["id"].clone();
    let resume = format!("replay --resume {run} --yes");
    ward.run(&resume).succeeds().says("containing \"wanted-7\"");
    ward.wait_until_idle();
    let wanted = Vec::from_iter((0..20).map(|number| format!("M{}", number * 2)));
    assert_eq!(ward.lab.control_ids()[40..], wanted);

    let kept = ward
        .project
        .session()
        .count("jobs WHERE sealed IS NOT NULL");
    assert_eq!(kept, 0);
    ward.run(&resume).exits(1).says("has finished");
}

#[test]
fn clear_takes_the_failed_messages_of_a_selection() {
    let ward = Ward::start("").failing(&["THROW1", "AE2", "THROW3"]);
    ward.run("clear").exits(2);
    ward.run("clear --status delivered --yes").exits(2);
    ward.run("clear --contains throw")
        .exits(2)
        .says("add --yes");
    let dry = ward.run("clear --contains throw --dry-run").succeeds();
    dry.says("2 would be cleared");
    ward.run("clear 1 --dry-run")
        .succeeds()
        .says("would be cleared");
    assert_eq!(ward.failed(), [3, 2, 1]);

    let terminal = Terminal::run(ward.command("clear --contains throw"));
    terminal.wait_for("Type 2 to clear 2 messages: ");
    ward.run("replay 3").exits(1).says("failed again");
    terminal.press("2\n");
    let run = terminal.finish().succeeds();
    run.says("1 cleared, 0 refused, 1 skipped of 2.");
    assert_eq!(ward.failed(), [3, 2]);
    assert_eq!(ward.outcomes("bulk-clear"), json!(["started", "finished"]));
    assert_eq!(ward.outcomes("clear"), json!(["cleared"]));

    std::fs::remove_file(ward.project.path("channels/adt.yaml")).unwrap();
    ward.run("clear --channel adt --yes").succeeds();
    assert_eq!(ward.failed(), [0; 0]);
}

#[test]
fn resubmit_of_a_selection_sends_only_what_no_receiver_can_have_acted_on() {
    let ward = Ward::start("").failing(&["CR1", "AE2", "CR3"]);
    let before = ward.lab.messages().len();
    ward.fix_lab();
    let dry = ward
        .run("failures resubmit --channel adt --dry-run")
        .exits(1);
    dry.says("2 would be resubmitted and 1 would be refused");
    let one = ward.run("failures resubmit 1 --dry-run").succeeds();
    one.says("would be queued");
    assert_eq!(ward.failed(), [3, 2, 1]);

    let run = ward.run("failures resubmit --channel adt --yes").exits(1);
    run.says("2 resubmitted, 1 refused").says("it is ambiguous");
    ward.wait_for(&["delivered", "failed", "delivered"]);
    assert_eq!(ward.lab.control_ids()[before..], ["CR1", "CR3"]);
}

#[test]
fn clear_that_broke_off_is_resumed_without_what_has_failed_since() {
    let ward = Ward::start("").failing(&thrown(102));
    let session = ward.project.session();
    session.obstruct("INSERT", "audit", "new.message_id = 102");
    let broken = ward.run("clear --contains throw --yes").exits(1);
    session.remove_obstacle();
    ward.send_adt(&["THROW103"]);
    eventually_eq(|| ward.failed(), vec![103, 102, 101]);

    let (_, resume) = broken.stderr.split_once("go on with: pathways ").unwrap();
    let resume = resume.split(':').next().unwrap();
    ward.run(&format!("{resume} --yes"))
        .succeeds()
        .says("2 cleared");
    assert_eq!(ward.failed(), [103]);
}

#[test]
fn sync_takes_only_the_catalogs_entries_that_are_selected() {
    let ward = Ward::start("catalog: { key: PID-3.1 }");
    ward.send([
        admission("A", "P1"),
        admission("B", "P2"),
        admission("C", "P1"),
    ]);
    ward.wait_for(&["delivered"; 3]);
    let line = "destination sync adt/lab --where PID-3.1=P1";
    assert_eq!(ward.json(&format!("{line} --dry-run"))["total"], 1);
    assert_eq!(ward.json("destination sync adt/lab --dry-run")["total"], 2);
    ward.run(&format!("{line} --channel oru")).exits(2);
    ward.run(line)
        .succeeds()
        .says("1 queued, 0 skipped, 0 failed of 1");
    ward.wait_until_idle();
    assert_eq!(ward.lab.control_ids(), ["A", "B", "C", "C"]);
}

#[test]
fn purge_takes_only_the_expired_failures_that_are_selected() {
    let ward = Ward::start("storage: { failureRetention: 1ms }").failing(&["THROW1", "THROW2"]);
    let line = "failures purge --control-id THROW2";
    assert_eq!(ward.json(&format!("{line} --dry-run"))["deleted"], 1);
    ward.run(&format!("{line} --apply --yes")).succeeds();
    assert_eq!(ward.failed(), [1]);
}
