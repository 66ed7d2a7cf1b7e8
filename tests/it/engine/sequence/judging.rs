//! `onReply`: a script that decides what a reply means.

use serde_json::json;

use super::{Site, referral};
use crate::harness::*;

fn judged_by(script: &str) -> Site {
    let site = Site::new();
    site.write("judge.js", script);
    site.configure("onReply: judge.js,", "");
    site
}

#[test]
fn script_that_says_nothing_leaves_the_usual_outcome() {
    let site = judged_by("export default (reply) => { console.log(`got ${reply.status}`); };");
    let engine = site.start();
    site.send(&["A", "BAD"]);
    site.wait_for_states(&["delivered", "failed"]);
    site.command_line("messages show 2 --content")
        .says("got 422");
    assert!(!engine.log().contains("got 422"));
}

#[test]
fn script_may_count_a_refusal_as_delivered_and_so_release_the_later_destination() {
    let site = judged_by(r#"export default () => ({ outcome: "delivered" });"#);
    site.write(
        "lab.js",
        "export default (_, { replies }) => ({ id: replies.registry.body });",
    );
    let _engine = site.start();
    site.send(&["BAD"]);
    site.wait_for_states(&["delivered"]);
    assert_eq!(site.lab_ids(), ["Sample is unknown"]);
}

#[test]
fn reason_for_a_failure_is_kept_as_content() {
    let site = judged_by(
        r#"export default (reply) => ({ outcome: "failed", reason: `no ${reply.headers.location}` });"#,
    );
    let engine = site.start();
    site.send(&["A"]);
    let failed = site.wait_for(1, "registry", "failed");
    assert_eq!(failed["lastError"]["code"], "on-reply");
    assert_eq!(failed["lastError"]["reply"], "201");
    site.command_line("messages show 1").never_says("Patient/1");
    let content = site.show_content(1);
    assert_eq!(content["content"]["outputs"][0]["error"], "no Patient/1");
    assert!(!engine.log().contains("Patient/1"));
    assert!(!String::from_utf8_lossy(&site.stored_bytes()).contains("Patient/1"));
    let resubmit = site.run(&["failures", "resubmit", "1", "--queue", "outbound"]);
    resubmit.says("ambiguous");
}

#[test]
fn retry_of_what_the_receiver_accepted_is_marked_as_a_possible_duplicate() {
    let site = judged_by(
        r#"export default ({ headers }) =>
          headers.location === "Patient/1" ? { outcome: "retry", reason: "too early" } : undefined;"#,
    );
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["delivered"]);
    let delivery = site.wait_for(1, "registry", "delivered");
    assert_eq!(delivery["possibleDuplicate"], true);
    assert_eq!(site.lab_bodies(), [referral("A", 2)]);
}

#[test]
fn script_that_throws_or_never_ends_fails_the_delivery_and_sends_nothing_again() {
    for (script, code) in [
        (
            "export default () => { throw new Error('oops'); };",
            "thrown",
        ),
        ("export default () => { for (;;); };", "time-limit"),
        (
            "export default () => ({ outcome: 'maybe' });",
            "invalid-output",
        ),
    ] {
        let site = judged_by(script);
        let destinations = [site.registry("onReply: judge.js,"), site.lab("")];
        site.write_destinations("limits: { time: 200ms }", &destinations);
        let _engine = site.start();
        site.send(&["A"]);
        let failed = site.wait_for(1, "registry", "failed");
        assert_eq!(failed["lastError"]["code"], code);
        assert_eq!(failed["history"][0]["mayHaveActed"], true);
        assert_eq!(site.registry.requests().len(), 1);
        site.wait_for(1, "lab", "blocked");
    }
}

#[test]
fn script_waits_for_its_look_up_without_sending_again_and_keeps_state() {
    let site = judged_by(
        r#"export default async function (reply, context) {
          const { body } = await context.lookup("rules");
          await context.state.set(body.key, reply.headers.location);
        }"#,
    );
    site.write(
        "lab.js",
        r#"export default async (_, { state }) => ({ id: await state.get("last") });"#,
    );
    let rules = HttpReceiver::scripted(|_, before| match before {
        0 => Response::status(503),
        _ => Response::status(200).json(&json!({ "key": "last" })),
    });
    let lookups = format!(
        "lookups: {{ rules: {{ type: http, url: '{}' }} }}",
        rules.url("/")
    );
    site.write_destinations(
        &lookups,
        &[site.registry("onReply: judge.js,"), site.lab("")],
    );
    let _engine = site.start();
    site.send(&["A"]);
    site.wait_for_states(&["delivered"]);
    assert_eq!(site.registry.requests().len(), 1);
    assert_eq!(site.lab_ids(), ["Patient/1"]);
}

#[test]
fn script_is_given_the_code_and_text_of_an_acknowledgement() {
    let site = Site::new();
    let registry = MllpReceiver::scripted(|_, _| Reply::Code("AE"));
    site.write(
        "judge.js",
        r#"export default ({ code, body }) =>
          code === "AE" && Hl7Message.parse(body).get("MSA-2") === "KNOWN" ? { outcome: "delivered" } : null;"#,
    );
    let address = registry.address();
    let only = format!("{{ name: registry, type: mllp, address: '{address}', onReply: judge.js }}");
    site.write_destinations("", &[only]);
    let _engine = site.start();
    site.send(&["KNOWN", "OTHER"]);
    site.wait_for_states(&["delivered", "failed"]);
}

#[test]
fn state_holds_what_the_latest_reply_said_and_counts_once() {
    let site = judged_by(
        r#"export default async function ({ headers }, { state }) {
          await state.set("patient", headers.location ?? "unknown");
          await state.increment("sent");
          await state.set("total", (await state.get("total") ?? 0) + 10);
        }"#,
    );
    let _engine = site.start();
    let state = || {
        let get = |key| site.json(&["state", "get", "--channel", "adt", key])["value"].clone();
        ["patient", "sent", "total"].map(get)
    };
    site.send(&["SLOW"]);
    site.registry.wait_for(2);
    site.mend();
    for replay in ["replay 1", "replay 1 --resend", "status"] {
        site.wait_for_states(&["delivered"]);
        let patient = format!("Patient/{}", site.registry.requests().len());
        assert_eq!(state(), [json!(patient), json!(1), json!(10)]);
        site.command_line(replay);
    }
}
