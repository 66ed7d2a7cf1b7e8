use std::sync::{Arc, Barrier};

use super::*;

fn counting() -> HttpReceiver {
    HttpReceiver::scripted(|_, before| Response::status(200).json(&json!(before)))
}

#[test]
fn answer_is_reused_until_the_settings_change_and_survives_other_reloads() {
    let server = counting();
    let site = Site::new(&by_key(&server, "cache: 1h"));
    let engine = site.project.start();
    let ask = |key: &str| site.answer_to(json!({ "key": key }))["body"].clone();
    assert_eq!([ask("a"), ask("b"), ask("a")], [0, 1, 0]);
    let cached = ["lookup=\"peer\"", "outcome=\"cached\""];
    assert_eq!(engine.metric("pathways_lookups_total", &cached), 1.0);

    let reload = |count, lookups: String| {
        site.configure(&format!("lookups: {{ {lookups} }}"));
        engine.reload();
        eventually_eq(
            || engine.channel("feed")["lookups"].as_array().unwrap().len(),
            count,
        );
    };
    let same = by_key(&server, "cache: 1h");
    reload(2, format!("peer: {{ {same} }}, other: {{ {same} }}"));
    assert_eq!(ask("a"), 0);
    reload(1, format!("peer: {{ {} }}", by_key(&server, "cache: 2h")));
    assert_eq!(ask("a"), 2);
}

#[test]
fn nothing_is_reused_without_a_cache() {
    let server = counting();
    let site = Site::new(&by_key(&server, ""));
    let _engine = site.project.start();
    let ask = || site.answer_to(json!({ "key": "a" }))["body"].clone();
    assert_eq!([ask(), ask()], [0, 1]);
}

#[test]
fn questions_go_side_by_side_on_bounded_connections_and_equal_ones_share_a_request() {
    // Nothing is answered until four questions are under way.
    let four = Arc::new(Barrier::new(4));
    let server = HttpReceiver::scripted(move |_, _| {
        four.wait();
        Response::status(200)
    });
    let site = Site::new(&by_key(&server, "concurrency: 4, timeout: 1m"));
    let script = r#"export default (_, context) =>
      Promise.all([...Array(24).keys()].map((n) => context.lookup("peer", { key: n % 12, n })))
        .then((answers) => ({ count: answers.length }))"#;
    site.project.write("ask.js", script);
    let _engine = site.project.start();
    assert_eq!(site.output_for("{}"), r#"{"count":24}"#);
    assert_eq!(server.requests().len(), 12);
    // The client may open a spare one while another is on its way back to the pool.
    assert!(server.server.connections() < 12);
}

#[test]
fn fresh_resubmission_is_not_given_the_cached_answer() {
    let server = counting();
    let site = Site::new(&by_key(&server, "cache: 1h"));
    let script = r#"export default async (question, context) => {
      const { body } = await context.lookup("peer", question);
      if (body === 0) throw new Error("not registered yet");
      return { body };
    }"#;
    site.project.write("ask.js", script);
    let _engine = site.project.start();
    site.failure_of(json!({ "key": "a" }));
    let resubmit = ["failures", "resubmit", "1", "--fresh"];
    site.project.run(&resubmit).succeeds();
    assert_eq!(site.lab.wait_for(1)[0].json()["body"], 1);
}
