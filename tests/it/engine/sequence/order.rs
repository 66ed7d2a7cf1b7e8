//! A later destination gets its parents' replies, and keeps its order.

use serde_json::json;

use super::{Site, destination, referral};
use crate::harness::*;

#[test]
fn later_destination_is_given_the_status_headers_and_body_of_the_reply() {
    let site = Site::new();
    site.write(
        "lab.js",
        "export default (_, { replies: { registry } }) =>
          ({ status: registry.status, at: registry.headers.location, id: registry.body.id });",
    );
    let engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["delivered"]);
    let expected = json!({ "status": 201, "at": "Patient/1", "id": "A" });
    assert_eq!(site.lab_bodies(), [expected]);
    let reply = &site.show_content(1)["content"]["outputs"][0];
    assert_eq!(reply["replyStatus"], 201);
    assert_eq!(reply["replyHeaders"]["location"], "Patient/1");
    assert!(!engine.log().contains("Patient/1"));
    assert!(!String::from_utf8_lossy(&site.stored_bytes()).contains("Patient/1"));
}

#[test]
fn blocked_deliveries_are_shown_and_then_go_in_order_under_their_ids() {
    let site = Site::new();
    let engine = site.start();
    site.command_line("destination pause adt/registry");
    site.send(&["A", "B", "C"]);
    let blocked = site.wait_for(3, "lab", "blocked");
    assert_eq!(blocked["after"], json!(["registry"]));
    site.wait_for_states(&["queued"; 3]);
    let lab = engine.destination("adt", "lab");
    assert_eq!(lab["blocked"], 3);
    assert_eq!(lab["waitsFor"], json!(["registry"]));
    let labels = ["destination=\"lab\"", "state=\"blocked\""];
    assert_eq!(engine.metric("pathways_deliveries", &labels), 3.0);
    (site.command_line("status")).says("adt/lab: 3 blocked, waiting for registry");
    let listed = site.json(&["deliveries", "--state", "blocked"]);
    assert_eq!(listed["deliveries"].as_array().unwrap().len(), 3);
    // What it holds is its transform's input, which its receiver was never meant to see.
    let event = site.run(&["deliveries", "event", blocked["eventId"].as_str().unwrap()]);
    assert_ne!(event.never_says("Sample").code, 0);

    site.command_line("destination resume adt/registry");
    site.wait_for_states(&["delivered"; 3]);
    let expected = [referral("A", 1), referral("B", 2), referral("C", 3)];
    assert_eq!(site.lab_bodies(), expected);
    assert_eq!(site.deliveries(3, "lab")[0]["id"], blocked["id"]);
    site.counts_are_true();
}

#[test]
fn order_holds_when_the_later_transform_gives_several_outputs_or_none() {
    let site = Site::new();
    site.write(
        "lab.js",
        r#"export default function (message) {
          const id = message.get("MSH-10");
          return Array.from({ length: Number(id[1]) }, (_, place) => ({ id: `${id}.${place}` }));
        }"#,
    );
    let _engine = site.start();
    site.command_line("destination pause adt/registry");
    site.command_line("destination pause adt/lab");
    site.send(&["A1", "B3", "C0", "D1", "E2"]);
    site.wait_for(5, "lab", "blocked");
    site.command_line("destination resume adt/registry");
    eventually_eq(|| site.deliveries(5, "lab").len(), 2);
    site.command_line("destination resume adt/lab");
    site.wait_for_states(&["delivered"; 5]);
    let expected = ["A1.0", "B3.0", "B3.1", "B3.2", "D1.0", "E2.0", "E2.1"];
    assert_eq!(site.lab_ids(), expected);
    let skipped = json!([{ "destination": "lab", "reason": "no-output" }]);
    assert_eq!(site.show(3)["skipped"], skipped);
    site.counts_are_true();
}

#[test]
fn without_lanes_a_message_waits_for_an_earlier_one_whose_parent_is_retrying() {
    let site = Site::new();
    site.configure("concurrency: 4,", "");
    let _engine = site.start();
    site.send(&["SLOW1", "B2"]);
    site.wait_for(2, "lab", "pending");
    site.mend();
    site.wait_for_states(&["delivered"; 2]);
    assert_eq!(site.lab_ids(), ["SLOW1", "B2"]);
}

#[test]
fn with_lanes_only_the_same_patient_waits() {
    let site = Site::new();
    site.configure("concurrency: 4, orderBy: MSH-10,", "concurrency: 4,");
    let _engine = site.start();
    site.send(&["SLOW1", "B1", "C2"]);
    site.wait_for(3, "lab", "delivered");
    site.wait_for(2, "lab", "pending");
    site.mend();
    site.wait_for_states(&["delivered"; 3]);
    assert_eq!(site.lab_ids(), ["C2", "SLOW1", "B1"]);
}

#[test]
fn end_of_a_diamond_waits_for_both_sides_and_gets_both_replies() {
    let site = Site::new();
    let side = HttpReceiver::scripted(|request, _| Response::status(200).json(&request.json()));
    let keys = "after: [registry], transform: lab.js,";
    site.write(
        "end.js",
        "export default (_, { replies }) => ({ left: replies.left.body, right: replies.right.body });",
    );
    let end = destination("end", &site.lab, "after: [left, right], transform: end.js,");
    let (left, right) = (
        destination("left", &side, keys),
        destination("right", &side, keys),
    );
    site.write_destinations("", &[end, left, right, site.registry("")]);
    let _engine = site.start();
    site.command_line("destination pause adt/right");
    site.send(&["A"]);
    site.wait_for(1, "left", "delivered");
    site.wait_for(1, "end", "blocked");
    site.command_line("destination resume adt/right");
    site.wait_for_states(&["delivered"]);
    let both = json!({ "left": referral("A", 1), "right": referral("A", 1) });
    assert_eq!(site.lab_bodies(), [both]);
}

#[test]
fn parent_with_several_outputs_gives_its_last_reply_and_all_of_them() {
    let site = Site::new();
    site.write(
        "twice.js",
        "export default (message) => [message, message];",
    );
    site.write(
        "lab.js",
        "export default (_, { replies: { registry } }) =>
          ({ last: registry.headers.location, all: registry.all.map((it) => it.headers.location) });",
    );
    site.configure("transform: twice.js,", "");
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["delivered"]);
    let expected = json!({ "last": "Patient/2", "all": ["Patient/1", "Patient/2"] });
    assert_eq!(site.lab_bodies(), [expected]);
}

#[test]
fn removing_after_lets_no_new_message_overtake_a_blocked_one() {
    let site = Site::new();
    site.write(
        "lab.js",
        r#"export default (it) => ({ id: it.get("MSH-10") });"#,
    );
    let mut engine = site.start();
    site.send(&["SLOW"]);
    site.wait_for(1, "lab", "blocked");
    engine.stop();
    let lab = destination("lab", &site.lab, "transform: lab.js,");
    site.write_destinations("", &[site.registry(""), lab]);
    let _engine = site.start();
    site.send(&["B"]);
    site.wait_for(2, "lab", "pending");
    site.mend();
    site.wait_for_states(&["delivered"; 2]);
    assert_eq!(site.lab_ids(), ["SLOW", "B"]);
}

#[test]
fn alert_on_a_blocked_backlog_names_what_it_waits_for() {
    let hook = HttpReceiver::accepting();
    let site = Site::within(Project::new().settings(&format!(
        "alerts:
  recipients: [{{ name: hook, type: webhook, url: '{}' }}]
  rules: [{{ queueDepth: 2, destinations: adt/lab }}]",
        hook.url("/")
    )));
    let _engine = site.start();
    site.send(&["SLOW", "B"]);
    let notice = hook.wait_for(1)[0].text();
    assert!(notice.contains("blocked until registry"), "{notice}");
}
