//! The state `rejected`, as an operator meets it.

use serde_json::json;

use super::*;

const REASON: &str = "No provider for Quillfeather";

#[test]
fn a_rejection_is_counted_and_listed_and_its_reason_is_content() {
    let desk = Desk::start("storage: { content: dropAfterDelivery }");
    assert_eq!(desk.codes(&["BAD1", "ID2"]), ["AE", "AA"]);
    desk.wait_for_states(&["rejected", "delivered"]);
    let counts = json!({ "rejected": 1, "delivered": 1 });
    eventually_eq(|| desk.engine.channel("adt")["messages"].clone(), counts);
    assert_eq!(desk.engine.health()["status"], "ok");
    let listed = desk.json(&["messages", "--status", "rejected"]);
    assert_eq!(listed["messages"].as_array().unwrap().len(), 1);

    desk.run(&["status"]).says("1 rejected").never_says(REASON);
    desk.run(&["messages", "show", "1"]).never_says(REASON);
    desk.run(&["messages", "show", "1", "--content"])
        .says(REASON);
    assert!(!desk.engine.log().contains(REASON));
    assert!(!String::from_utf8_lossy(&desk.stored_bytes()).contains(REASON));
}

#[test]
fn retention_removes_a_rejected_message_and_its_repeat_is_then_judged_again() {
    let desk = Desk::start(&format!("{SKIP}\nstorage: {{ retention: 1s }}"));
    assert_eq!(desk.codes(&["BAD1"]), ["AE"]);
    eventually("retention removes it", || {
        desk.run(&["retention", "--apply"]).succeeds();
        desk.messages().is_empty()
    });
    assert_eq!(desk.codes(&["BAD1"]), ["AE"]);
}

#[test]
fn without_respond_the_sender_is_acknowledged_and_the_message_goes_nowhere() {
    let desk = Desk::within(Project::new(), SCRIPT, "", "");
    assert_eq!(desk.codes(&["BAD1", "ID2"]), ["AA", "AA"]);
    desk.wait_for_states(&["rejected", "delivered"]);
    assert_eq!(desk.lab.control_ids(), ["ID2"]);
}

#[test]
fn reject_in_a_destinations_transform_fails_only_that_delivery() {
    let port = free_port();
    let channel = format!(
        "source: {{ type: mllp, listen: {port}, respond: transform }}\ntransform: t.js\n\
         destinations: [{{ name: a, type: discard, transform: a.js }}, {{ name: b, type: discard }}]"
    );
    let project = Project::new().file("a.js", "export default () => reject('No')");
    let project = project.file("t.js", SCRIPT).channel("adt", &channel);
    let _engine = project.start();
    assert_eq!(MllpClient::connect(port).send(order("ID1")).code, "AA");
    let states = || [0, 1].map(|at| project.show(1)["deliveries"][at]["state"].clone());
    eventually_eq(states, ["failed", "delivered"]);
}

#[test]
fn diff_and_replay_follow_a_message_into_and_out_of_rejected() {
    let desk = Desk::start(SKIP);
    assert_eq!(desk.codes(&["BAD1", "ID2"]), ["AE", "AA"]);
    desk.wait_for_states(&["rejected", "delivered"]);
    desk.run(&["replay", "1"])
        .succeeds()
        .says("rejected, so no");
    assert_eq!(desk.states(), ["rejected", "delivered"]);

    let reversed = "export default (it) => it.get('MSH-10') === 'ID2' ? reject('No') : it";
    desk.write("t.js", reversed);
    let diff = desk
        .run(&["diff", "--channel", "adt"])
        .says("1 would now be rejected");
    diff.says("1 would no longer be rejected");
    desk.run(&["replay", "1", "2"]).succeeds();
    desk.wait_for_states(&["delivered", "rejected"]);
    assert_eq!(desk.codes(&["BAD1", "ID2"]), ["AA", "AA"]);
    assert_eq!(desk.lab.control_ids(), ["ID2", "BAD1"]);
}

#[test]
fn a_rejected_update_enters_the_catalog_only_once_a_replay_accepts_it() {
    let desk = Desk::start("catalog: { key: PID-3.1 }");
    assert_eq!(desk.codes(&["ID1", "BAD2"]), ["AA", "AE"]);
    desk.wait_for_states(&["delivered", "rejected"]);
    desk.run(&["destination", "sync", "adt/lab"]).succeeds();
    desk.lab.wait_for(2);
    assert_eq!(desk.lab.control_ids(), ["ID1", "ID1"]);

    desk.write("t.js", "export default (message) => message");
    desk.run(&["replay", "2"]).succeeds();
    desk.wait_for_states(&["delivered", "delivered"]);
    desk.run(&["destination", "sync", "adt/lab"]).succeeds();
    desk.lab.wait_for(4);
    assert_eq!(desk.lab.control_ids()[2..], ["BAD2", "BAD2"]);
}
