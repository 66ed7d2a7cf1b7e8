//! Replaying, resending and comparing messages that went through a sequence.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering;

use serde_json::json;

use super::{REFER, Site, destination, referral};
use crate::harness::*;

#[test]
fn every_way_to_send_a_failed_parent_again_also_sends_what_waits_for_it() {
    for cure in [
        "replay 1",
        "replay 1 --only-failed",
        "replay 1 --to registry",
        "replay 1 --resend --only-failed",
        "replay --delivery 1 --reason mended",
        "failures resubmit 1 --queue outbound",
    ] {
        let site = Site::new();
        let _engine = site.start();
        site.send(&["BAD"]);
        site.wait_for_states(&["failed"]);
        site.mend();
        site.command_line(cure);
        site.wait_for_states(&["delivered"]);
        assert_eq!(site.lab_bodies(), [referral("BAD", 2)], "{cure}");
        site.counts_are_true();
    }
}

#[test]
fn replay_gives_the_same_event_although_the_parent_answers_otherwise() {
    let site = Site::new();
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["delivered"]);
    site.command_line("destination pause adt/registry");
    site.command_line("replay 1");
    site.wait_for(1, "lab", "blocked");
    site.command_line("destination resume adt/registry");
    site.wait_for_states(&["delivered"]);
    site.command_line("replay 1 --to lab");
    let requests = site.lab.wait_for(3);
    assert_eq!(site.lab_bodies(), vec![referral("A", 1); 3]);
    let events = Vec::from_iter(requests.iter().map(|it| it.header("idempotency-key")));
    assert_eq!(events, [events[0]; 3]);

    site.wait_for_states(&["delivered"]);
    site.command_line("replay 1 --fresh");
    assert_eq!(site.lab.wait_for(4)[3].json(), referral("A", 3));
}

#[test]
fn replay_uses_the_new_reply_when_the_parent_is_sent_something_else() {
    let site = Site::new();
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["delivered"]);
    site.write("edit.js", r#"export default (it) => it.set("PID-8", "U");"#);
    site.configure("transform: edit.js,", "");
    site.command_line("replay 1");
    assert_eq!(site.lab.wait_for(2)[1].json(), referral("A", 2));
}

#[test]
fn later_transform_that_throws_is_cured_without_sending_the_parent_again() {
    let site = Site::new();
    site.write(
        "lab.js",
        r#"export default () => { throw new Error("not yet"); };"#,
    );
    let _engine = site.start();
    site.send(&["A"]);
    let failed = site.wait_for(1, "lab", "failed");
    assert_eq!(failed["lastError"]["stage"], "transform");
    site.write("lab.js", REFER);
    site.command_line("replay 1 --only-failed");
    site.wait_for_states(&["delivered"]);
    assert_eq!(site.lab_bodies(), [referral("A", 1)]);
    assert_eq!(site.registry.requests().len(), 1);
}

#[test]
fn replay_to_only_the_later_destination_still_waits_for_a_failed_parent() {
    let site = Site::new();
    let _engine = site.start();
    site.send(&["BAD"]);
    site.wait_for_states(&["failed"]);
    site.command_line("replay 1 --to lab");
    site.send(&["B"]);
    site.wait_for_states(&["failed", "delivered"]);
    site.wait_for(1, "lab", "blocked");
    assert_eq!(site.lab_ids(), ["B"]);
}

#[test]
fn state_of_a_later_transform_is_counted_once_through_replays() {
    let site = Site::new();
    site.write(
        "lab.js",
        r#"export default async (_, { state }) => ({ id: await state.increment("sent") });"#,
    );
    let _engine = site.start();
    site.send(&["A", "B"]);
    site.wait_for_states(&["delivered"; 2]);
    site.command_line("replay 1 --fresh");
    site.lab.wait_for(3);
    site.send(&["C"]);
    site.lab.wait_for(4);
    assert_eq!(site.lab_ids(), [1, 2, 1, 3]);
}

#[test]
fn diff_runs_a_later_transform_on_the_recorded_replies() {
    let site = Site::new();
    let _engine = site.start();
    site.send(&["A", "BAD"]);
    site.wait_for_states(&["delivered", "failed"]);
    let diff = || site.run(&["diff", "--channel", "adt", "--json"]).json();
    assert_eq!(
        (&diff()["compared"], &diff()["different"]),
        (&json!(2), &json!(0))
    );
    site.write("lab.js", REFER.replace("headers.location", "body.id"));
    assert_eq!(diff()["different"], 1);
}

#[test]
fn look_up_of_a_later_transform_outlasts_an_outage_and_is_asked_anew_only_when_fresh() {
    let site = Site::new();
    site.write(
        "lab.js",
        r#"export default async (_, context) => (await context.lookup("index")).body;"#,
    );
    let index = HttpReceiver::scripted(|_, before| match before {
        0 => Response::status(503),
        _ => Response::status(200).json(&json!({ "id": before })),
    });
    let url = index.url("/");
    let lookups = format!("lookups: {{ index: {{ type: http, url: '{url}', cache: 1h }} }}");
    site.write_destinations(&lookups, &[site.registry(""), site.lab("")]);
    let _engine = site.start();
    site.send(&["A"]);
    for replay in ["replay 1", "replay 1 --fresh"] {
        site.wait_for_states(&["delivered"]);
        site.command_line(replay);
    }
    site.wait_for_states(&["delivered"]);
    assert_eq!(site.lab_ids(), [1, 1, 2]);
}

#[test]
fn only_failed_never_repeats_what_the_later_destination_took() {
    let mut site = Site::new();
    site.write("lab.js", "export default () => [{ id: 1 }, { id: 2 }];");
    site.lab = HttpReceiver::scripted(|_, before| match before {
        1 => Response::status(422),
        _ => Response::status(200),
    });
    site.configure("", "");
    site.mend();
    let _engine = site.start();
    site.send(&["BAD"]);
    site.wait_for_states(&["failed"]);
    site.is_mended.store(false, Ordering::SeqCst);
    site.command_line("replay 1 --to registry");
    site.wait_for(1, "registry", "failed");

    site.mend();
    (site.command_line("replay 1 --only-failed")).says("lab has part of the message");
    site.wait_for(1, "registry", "delivered");
    site.command_line("replay 1 --only-failed");
    site.wait_for_states(&["delivered"]);
    assert_eq!(site.lab_ids(), [1, 2, 2]);
}

#[test]
fn renamed_later_destination_keeps_its_number() {
    let site = Site::new();
    site.write(
        "lab.js",
        r#"export default async (_, { state }) => ({ id: await state.increment("sent") });"#,
    );
    let mut engine = site.start();
    site.send(&["A"]);
    for name in ["lis", "lims"] {
        site.wait_for_states(&["delivered"]);
        engine.stop();
        let renamed = destination(name, &site.lab, "after: [registry], transform: lab.js,");
        site.write_destinations("", &[site.registry(""), renamed]);
        site.command_line("replay 1");
        engine = site.start();
    }
    site.wait_for_states(&["delivered"]);
    assert_eq!(site.lab_ids(), [1, 1, 1]);
}

#[test]
fn sync_gives_new_events_whether_or_not_it_must_wait_for_the_parent() {
    let site = Site::new();
    site.write("lab.js", REFER.replace("headers.location", "body.id"));
    let destinations = [site.registry(""), site.lab("")];
    site.write_destinations("catalog: { key: PID-3.1 }", &destinations);
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["delivered"]);
    site.command_line("destination sync adt/lab");
    site.wait_for_states(&["delivered"]);
    site.command_line("destination pause adt/registry");
    site.command_line("destination sync adt/registry");
    site.command_line("destination sync adt/lab");
    site.wait_for(1, "lab", "blocked");
    site.command_line("destination resume adt/registry");

    let requests = site.lab.wait_for(3);
    let events = BTreeSet::from_iter(requests.iter().map(|it| it.header("idempotency-key")));
    assert_eq!(events.len(), 3);
    assert!(requests.iter().all(|it| it.body == requests[0].body));
}

#[test]
fn retention_keeps_a_message_and_its_parents_reply_while_a_delivery_waits() {
    let site = Site::new();
    let destinations = [site.registry("concurrency: 2,"), site.lab("")];
    site.write_destinations("storage: { retention: 1ms }", &destinations);
    let _engine = site.start();
    site.send(&["SLOW1", "B2"]);
    site.wait_for(2, "registry", "delivered");
    site.command_line("retention --apply");
    site.wait_for(1, "lab", "blocked");
    site.mend();
    assert!(site.lab.wait_for(2)[1].text().contains("Patient/"));
    eventually("nothing is left of either message", || {
        site.command_line("retention --apply");
        let tables = ["messages", "deliveries", "outputs", "replies", "records"];
        tables.iter().all(|it| site.session().count(it) == 0)
    });
    site.counts_are_true();
}
