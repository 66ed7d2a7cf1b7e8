//! Each reason for which a replay or a resend is refused. None changes anything.

use std::fs;

use super::*;

const BOTH_WAYS: [&str; 2] = ["replay 1", "replay 1 --resend"];

#[test]
fn message_that_the_engine_is_transforming_is_refused() {
    let feed = Feed::transforming("for (;;) {}", "limits: { time: 10m }");
    feed.send_adt(&["A"]);
    for line in BOTH_WAYS {
        let run = feed.run(line).exits(1);
        run.says("message 1: refused: it is still received; the engine will transform it");
    }
    assert_eq!(feed.project.states(), ["received"]);
}

#[test]
fn message_with_a_pending_or_retrying_delivery_is_refused() {
    let mut feed = Feed::answering(|_, _| Reply::Close, "");
    feed.send_adt(&["A", "B"]);
    feed.wait_for(&["retrying", "queued"]);
    feed.engine.stop();
    for line in ["replay 1 2 --json", "replay 1 2 --resend --json"] {
        let run = feed.run(line).exits(1).says("deliveries still pending");
        let outcomes = column(&run.json()["results"], "outcome");
        assert_eq!(outcomes, json!(["refused", "refused"]));
    }
    assert_eq!(ids(&feed.json("deliveries")["deliveries"]), [2, 1]);
    let entry = &feed.audited("replay")[0];
    assert_eq!([&entry["outcome"], &entry["channel"]], ["refused", "adt"]);
    assert_eq!(entry["details"]["code"], "deliveries_pending");
}

#[test]
fn message_of_a_channel_that_is_broken_or_gone_is_refused() {
    let ward = Ward::start("").failing(&["AE"]);
    ward.project.write(TRANSFORM, "export default function ( {");
    ward.run("replay 1").exits(3).says(TRANSFORM);
    ward.run("replay --status failed --yes")
        .exits(3)
        .says(TRANSFORM);
    ward.project.write_channel("adt", "sourse: {}");
    ward.run("replay 1 --resend").exits(3).says("adt.yaml:1");

    fs::remove_file(ward.project.path("channels/adt.yaml")).unwrap();
    for line in BOTH_WAYS {
        ward.refuses(line, 1, "its channel \"adt\" is no longer configured");
    }
    ward.run("clear 1").succeeds();
}

#[test]
fn message_whose_content_was_dropped_is_refused() {
    let ward = Ward::start("storage: { content: dropAfterDelivery }");
    ward.send_adt(&["A"]);
    ward.wait_for(&["delivered"]);
    for line in BOTH_WAYS {
        assert_eq!(
            ward.refuses(line, 1, "dropped").stdout,
            "message 1: refused: its content was dropped after delivery (storage.content: \
             dropAfterDelivery), so there is nothing to send again\n"
        );
    }
}

#[test]
fn resend_needs_a_stored_output_and_its_destination() {
    let ward = Ward::start("").failing(&["THROW", "AE"]);
    ward.refuses("replay 1 --resend", 1, "replay it without --resend");
    let renamed = forwarding(ward.port, ward.lab.port()).replace("name: lab", "name: new");
    ward.project.write_channel("adt", &renamed);
    ward.refuses("replay 2 --resend", 2, "no destination \"lab\"");
}

#[test]
fn part_of_a_message_is_never_sent() {
    let ward = Ward::start("limits: { messageSize: 1KiB }");
    let long = hl7("ADT^A08", "A", &[&format!("NTE|1||{}", "x".repeat(5000))]);
    assert_ne!(MllpClient::connect(ward.port).send(long).code, "AA");
    ward.wait_for(&["failed"]);
    ward.rewrite("");
    ward.refuses("replay 1", 1, "not a whole message");
    ward.refuses("failures resubmit 1", 1, "pathways clear 1");
}

#[test]
fn damaged_content_is_refused() {
    let ward = Ward::with_fixed_failures(1);
    ward.project
        .session()
        .execute("UPDATE contents SET sealed = substr(sealed, 1, 60)");
    ward.refuses("replay 1", 1, "unreadable");
}

#[test]
fn revoked_destination_is_refused_and_a_paused_one_is_noted() {
    let ward = Ward::start("").failing(&["CR"]);
    ward.run("destination revoke adt/lab").succeeds();
    for line in ["replay 1", "replay 1 --resend", "failures resubmit 1"] {
        ward.refuses(line, 1, "pathways destination approve adt/lab");
    }
    ward.run("destination approve adt/lab --reason ok")
        .succeeds();
    ward.run("destination pause adt/lab").succeeds();
    ward.run("replay 1").succeeds().says("adt/lab is paused");
}

#[test]
fn nothing_changes_if_it_cannot_be_audited() {
    let ward = Ward::start("").failing(&["CR"]);
    break_audit_log(&ward.project);
    for line in [
        "replay 1",
        "replay 1 --resend",
        "replay --status failed --yes",
        "clear 1",
        "failures resubmit 1",
    ] {
        ward.run(line).exits(1).says("audit log");
    }
    assert_eq!(ward.engine.channel("adt")["messages"]["failed"], 1);
    assert_eq!(ward.lab.control_ids(), ["CR"]);
}

#[test]
fn flags_that_do_not_go_together_are_wrong_usage() {
    let project = Project::new();
    for flags in [
        "",
        "one",
        "1 --status failed",
        "1 --channel adt",
        "1 --batch 5",
        "--channel adt",
        "--status failed --destination 0",
        "--status failed --batch 0",
        "--status failed --batch 1001",
        "--resume 1 --since 24h",
        "--resume 1 --resend",
    ] {
        let line = format!("replay {flags}");
        project
            .run(&Vec::from_iter(line.split_whitespace()))
            .exits(2);
    }
}
