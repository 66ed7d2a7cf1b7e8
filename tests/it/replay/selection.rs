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
    ward.send((0..80).map(|number| admission(&format!("M{number}"), mrn(number))));
    ward.wait_for(&["delivered"; 80]);
    let terminal = asking(&ward, "--contains wanted-7 --batch 10", 40);
    terminal.press(&format!("{CTRL_S}40\n"));
    ward.lab.wait_for(90);
    drop(terminal);

    let stored = ward.project.stored_bytes();
    assert!(memchr::memmem::find(&stored, b"wanted-7").is_none());
    let run = ward.audited("bulk-replay").pop().unwrap()["id"].clone();
    let resume = format!("replay --resume {run} --yes");
    ward.run(&resume).succeeds().says("containing \"wanted-7\"");
    ward.wait_until_idle();
    let wanted = Vec::from_iter((0..40).map(|number| format!("M{}", number * 2)));
    assert_eq!(ward.lab.control_ids()[80..], wanted);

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
    let ward = Ward::start("").failing(&["AR1", "AE2", "AR3"]);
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
    assert_eq!(ward.lab.control_ids()[3..], ["AR1", "AR3"]);
}
