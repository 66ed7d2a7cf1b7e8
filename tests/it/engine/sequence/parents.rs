//! What becomes of a later destination's delivery when its parent does not simply succeed.

use serde_json::json;

use super::{Site, destination, referral};
use crate::harness::*;

#[test]
fn failed_parent_holds_back_its_own_chain_and_no_other_message() {
    let site = Site::new();
    let archive = HttpReceiver::accepting();
    let last = destination("archive", &archive, "after: [lab],");
    site.write_destinations("", &[site.registry(""), site.lab(""), last]);
    let _engine = site.start();
    site.send(&["BAD", "B"]);
    site.wait_for_states(&["failed", "delivered"]);
    for name in ["lab", "archive"] {
        let blocked = site.wait_for(1, name, "blocked");
        assert_eq!(blocked["lastError"]["code"], "parent-failed");
    }
    (site.command_line("messages show 1")).says("pathways replay 1 --only-failed");
    assert_eq!(site.lab_bodies(), [referral("B", 2)]);
    assert_eq!(archive.requests().len(), 1);

    site.command_line("clear 1");
    site.wait_for_states(&["cleared", "delivered"]);
    site.wait_for(1, "lab", "cleared");
    site.wait_for(1, "archive", "cleared");
    site.counts_are_true();
}

#[test]
fn parent_that_is_given_nothing_skips_the_later_destination() {
    let site = Site::new();
    site.write("nothing.js", "export default () => null;");
    site.configure("transform: nothing.js,", "");
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["filtered"]);
    let skipped = json!({ "destination": "lab", "reason": "parent-skipped" });
    assert_eq!(site.show(1)["skipped"][1], skipped);
    site.counts_are_true();
}

#[test]
fn middle_of_a_chain_that_gives_nothing_skips_its_end() {
    let site = Site::new();
    site.write("lab.js", "export default () => null;");
    let last = destination("archive", &site.lab, "after: [lab],");
    site.write_destinations("", &[site.registry(""), site.lab(""), last]);
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["delivered"]);
    let skipped = json!({ "destination": "archive", "reason": "parent-skipped" });
    assert_eq!(site.show(1)["skipped"][1], skipped);
    assert!(site.lab.requests().is_empty());
}

#[test]
fn output_for_only_the_later_destination_fails_and_is_not_dropped() {
    let site = Site::new();
    site.write(
        "route.js",
        r#"export default (message) => output(message, { to: "lab" });"#,
    );
    site.write_destinations("transform: route.js", &[site.registry(""), site.lab("")]);
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["failed"]);
    let failed = site.wait_for(1, "lab", "failed");
    assert_eq!(failed["lastError"]["code"], "parent-missing");
}

#[test]
fn parent_with_dry_run_sends_nothing_to_the_later_destination_either() {
    let site = Site::new();
    site.configure("dryRun: true,", "");
    site.run(&["check"]).says("is sent nothing either");
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["dry-run"]);
    site.wait_for(1, "lab", "dry-run");
    assert!(site.lab.requests().is_empty());
}

#[test]
fn skipped_parent_lets_the_later_destination_move_on() {
    let site = Site::new();
    let _engine = site.start();
    site.send(&["SLOW", "B"]);
    site.wait_for(1, "registry", "retrying");
    site.command_line("destination skip adt/registry");
    site.wait_for_states(&["failed", "delivered"]);
    site.wait_for(1, "lab", "blocked");
    assert_eq!(site.lab_ids(), ["B"]);
}

#[test]
fn blocked_delivery_that_is_skipped_fails_and_can_be_replayed() {
    let site = Site::new();
    let _engine = site.start();
    site.command_line("destination pause adt/registry");
    site.send(&["A", "B"]);
    let event = site.wait_for(2, "lab", "blocked")["eventId"].clone();
    (site.run(&["deliveries", "event", event.as_str().unwrap()])).says("not made yet");
    site.command_line("destination skip adt/lab");
    site.command_line("destination resume adt/registry");
    site.wait_for_states(&["failed", "delivered"]);
    let resend = site.run(&["replay", "1", "--resend", "--to", "lab"]);
    resend.says("no stored output");
    site.command_line("replay 1 --only-failed");
    site.wait_for_states(&["delivered"; 2]);
    assert_eq!(site.lab_bodies(), [referral("B", 2), referral("A", 1)]);
    site.counts_are_true();
}

#[test]
fn renamed_parent_is_waited_for_until_its_backlog_is_replayed_under_the_new_name() {
    let site = Site::new();
    site.write(
        "lab.js",
        r#"export default (it) => ({ id: it.get("MSH-10") });"#,
    );
    let mut engine = site.start();
    site.command_line("destination pause adt/registry");
    site.send(&["A"]);
    site.wait_for(1, "lab", "blocked");
    engine.stop();
    let lab = destination("lab", &site.lab, "after: [index], transform: lab.js,");
    site.write_destinations("", &[destination("index", &site.registry, ""), lab]);
    let _engine = site.start();
    let status = site.command_line("status");
    (status.says("adt/registry is removed")).says("1 blocked, waiting for registry");
    site.command_line("destination skip adt/registry");
    site.command_line("replay 1 --only-failed");
    site.wait_for_states(&["delivered"]);
    assert_eq!(site.lab_ids(), ["A"]);
}

#[test]
fn parent_may_be_a_hop_or_the_destination_that_answers_the_sender() {
    let site = Site::new();
    let inner = "source: { type: channel }\ndestinations: [{ name: none, type: discard }]";
    site.write_channel("inner", inner);
    let hop = "{ name: hop, type: channel, channel: inner }";
    let lab = destination(
        "lab",
        &site.lab,
        "after: [hop, registry], transform: lab.js,",
    );
    let (port, registry) = (site.port, site.registry(""));
    let source = format!("source: {{ type: mllp, listen: {port}, respond: registry }}");
    let yaml = format!("{source}\ndestinations: [{hop}, {registry}, {lab}]");
    site.write_channel("adt", &yaml);
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for(1, "lab", "delivered");
    assert_eq!(site.lab_bodies(), [referral("A", 1)]);
}

#[test]
fn late_refusal_calls_back_what_the_later_destination_has_not_sent() {
    let site = Site::new();
    // It commits to each message, and refuses the first only when the second comes.
    let registry = MllpReceiver::scripted(|_, before| match before {
        0 => Reply::Code("CA"),
        _ => Reply::Pieces(vec![frame(ack("AE", "A")), frame(ack("CA", "B"))]),
    });
    site.write(
        "lab.js",
        r#"export default (it) => ({ id: it.get("MSH-10") });"#,
    );
    let address = registry.address();
    let parent = format!("{{ name: registry, type: mllp, address: '{address}' }}");
    site.write_destinations("", &[parent, site.lab("")]);
    let _engine = site.start();
    site.command_line("destination pause adt/lab");
    let mut sender = MllpClient::connect(site.port);
    let enhanced = |id| adt(id).replacen("|2.5\r", "|2.5|||AL|ER\r", 1);
    sender.send(enhanced("A"));
    eventually("the output is made", || {
        site.show_content(1)["content"]["outputs"][1]["body"].is_string()
    });
    sender.send(enhanced("B"));
    site.wait_for(1, "registry", "failed");
    site.wait_for(1, "lab", "blocked");
    site.command_line("destination resume adt/lab");
    site.wait_for_states(&["failed", "delivered"]);
    assert_eq!(site.lab_ids(), ["B"]);
    site.counts_are_true();
}

#[test]
fn content_is_dropped_only_once_the_later_destination_has_it() {
    let site = Site::new();
    let keys = "storage: { content: dropAfterDelivery }";
    site.write_destinations(keys, &[site.registry("concurrency: 2,"), site.lab("")]);
    let _engine = site.start();
    site.send(&["SLOW1", "B2"]);
    site.wait_for(2, "registry", "delivered");
    assert!(site.show(2)["contentDroppedAt"].is_null());
    site.mend();
    site.wait_for_states(&["delivered"; 2]);
    assert_eq!(site.lab_ids(), ["SLOW1", "B2"]);
    assert!(site.show(2)["contentDroppedAt"].is_string());
}

#[test]
fn purging_a_failed_parent_gives_up_what_waits_for_it() {
    let site = Site::new();
    let keys = "storage: { failureRetention: 1ms }";
    site.write_destinations(keys, &[site.registry(""), site.lab("")]);
    let _engine = site.start();
    site.send(&["BAD"]);
    site.wait_for_states(&["failed"]);
    site.command_line("failures purge --apply --yes");
    site.wait_for(1, "lab", "cleared");
    site.counts_are_true();
}
