//! `pathways diff`.

use serde_json::json;

use super::*;

const DIFF: &str = "diff --channel adt";

/// Three admissions, A to C, that went through a transform which changes nothing.
fn three_delivered() -> Feed {
    let feed = Feed::transforming("return message;", "");
    feed.send(["A", "B", "C"].map(|id| admission(id, "P1")));
    feed.wait_for(&["delivered"; 3]);
    feed
}

const CHANGES_TWO_AND_FAILS_ONE: &str = "
    if (message.get('MSH-10') == 'C') throw new RangeError(message.get('PID-5.1'));
    message.set('PID-8', 'Unstated');
    return message;";

#[test]
fn unchanged_transform_shows_no_difference_even_with_clock_and_chance() {
    let body = "message.set('MSH-8', crypto.randomUUID() + Date.now()); return message;";
    let feed = Feed::transforming(body, "");
    feed.send_adt(&["A", "B"]);
    feed.wait_for(&["delivered"; 2]);
    feed.run(DIFF)
        .succeeds()
        .says("No differences in 2 messages");
}

#[test]
fn diff_counts_by_path_and_changes_and_sends_nothing() {
    let feed = three_delivered();
    let before = feed.project.show(1);
    feed.project
        .write(TRANSFORM, script(CHANGES_TWO_AND_FAILS_ONE));

    let text = feed.run(DIFF).exits(1).says("PID-8 changes in 2 of 3");
    let text = text.says("1 would now fail").says("RangeError");
    text.never_says("Unstated").never_says("Sample");
    let report = feed.run(&format!("{DIFF} --json")).exits(1).json();
    let totals = json!([report["compared"], report["different"], report["wouldFail"]]);
    assert_eq!(totals, json!([3, 3, 1]));
    let field = json!({ "kind": "field", "path": "PID-8", "error": null, "count": 2,
        "destinations": ["lab"], "examples": [{ "messageId": 2 }, { "messageId": 1 }] });
    assert_eq!(report["changes"][1], field);
    assert_eq!(report["names"], json!({ "PID-8": "Administrative sex" }));

    assert_eq!(feed.project.show(1), before);
    assert_eq!(feed.lab.messages().len(), 3);
    assert_eq!(feed.audited("diff")[0]["outcome"], "different");
    assert!(feed.audited("view-content").is_empty());
}

#[test]
fn values_come_only_with_content_and_only_if_audited() {
    let feed = three_delivered();
    feed.project
        .write(TRANSFORM, script(CHANGES_TWO_AND_FAILS_ONE));
    let line = format!("{DIFF} --content");
    feed.run(&line).says("\"F\" -> \"Unstated\"").says("Sample");
    let views = column(&feed.audited("view-content").into(), "messageId");
    assert_eq!(views, json!([3, 2, 1]));

    break_audit_log(&feed.project);
    feed.run(&line).says("withheld").never_says("Unstated");
}

#[test]
fn filters_and_limit_choose_the_messages() {
    let feed = three_delivered();
    let compared = |flags: &str| feed.json(&format!("{DIFF} {flags}"))["compared"].clone();
    assert_eq!(compared("--since 24h"), 3);
    assert_eq!(compared("--limit 2"), 2);
    assert_eq!(compared("--until 24h"), 0);
    assert_eq!(compared("--status failed"), 0);
    feed.run("diff --channel oru").exits(4);
    feed.project.write(TRANSFORM, "export default function ( {");
    feed.run(DIFF).exits(3).says(TRANSFORM);
}

#[test]
fn changes_of_filtering_failing_and_output_count_are_named() {
    let by_id = |cases: &str| format!("return ({{ {cases} }})[message.get('MSH-10')]();");
    let before = "A: () => message, B: () => null, C: () => x.y, D: () => message, E: () => x.y";
    let feed = Feed::transforming(&by_id(before), "");
    feed.send_adt(&["A", "B", "C", "D", "E"]);
    feed.wait_for(&["delivered", "filtered", "failed", "delivered", "failed"]);
    let after = "A: () => null, B: () => message, C: () => message,
        D: () => [message, message], E: () => x.y";
    feed.project.write(TRANSFORM, script(&by_id(after)));

    feed.run(DIFF)
        .exits(1)
        .says("1 would now be filtered (message 1)")
        .says("1 would no longer be filtered (message 2)")
        .says("1 would no longer fail (message 3)")
        .says("1 would have more outputs for lab (message 4)")
        .says("4 of 5 messages");
}

#[test]
fn message_without_content_is_counted_and_not_compared() {
    let feed = Feed::start("storage: { content: dropAfterDelivery }");
    feed.send_adt(&["A"]);
    feed.wait_for(&["delivered"]);
    feed.run(DIFF).succeeds().says("1 not compared");
}
