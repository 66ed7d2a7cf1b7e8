//! Revisions, replaying what has changed, and moving a backlog.

use super::*;

#[test]
fn what_a_fix_changes_is_counted_and_then_replayed() {
    let site = Site::new();
    let _engine = site.start_with(&["--no-watch"]);
    site.send([adt("M1"), adt("M2")]);
    site.wait_for_states(&["delivered"; 2]);
    let fix = "export default (m) => m.get('MSH-10') === 'M1' ? m.set('PID-5.1', 'Mended') : m";
    site.write("fix.js", fix);
    site.configure("transform: fix.js");
    let viewer = site.token("viewer", &["messages:read"]);
    let revision = eventually_some("the revision is listed", || {
        let list = viewer.get("/channels/adt/revisions").ok();
        list["revisions"][0]["hash"].as_str().map(str::to_owned)
    });

    let blind = site.token("blind", &["deliveries:write"]);
    let count = |client: &Client, content| {
        let body = json!({ "revision": revision, "content": content });
        client.post("/replays/changed/count", body)
    };
    count(&blind, true).refused(403, "insufficient_scope");
    let preview = count(&blind, false).ok();
    assert_eq!(preview["total"], 1);
    assert_eq!(preview["warnings"][0]["laterMessageId"], 2);
    assert!(!preview.to_string().contains("Mended"));
    assert!(count(&site.api, true).ok().to_string().contains("Mended"));

    let run = |total| {
        let body = json!({ "revision": revision, "total": total, "reason": "mended" });
        site.api.post("/replays/changed", body)
    };
    run(2).refused(409, "count_changed");
    let ended = site.api.follow(&run(1).is(202));
    let told = ["kind", "state", "replayed"].map(|key| ended[key].clone());
    assert_eq!(json!(told), json!(["changed-replay", "succeeded", 1]));
    assert_eq!(count(&blind, false).ok()["total"], 0);
}

#[test]
fn a_move_goes_on_after_the_engine_is_killed() {
    let site = Site::new();
    let mut engine = site.start_with(&["--no-watch"]);
    site.api.order("pause").ok();
    site.send([adt("M1"), adt("M2")]);
    site.wait_for_states(&["queued"; 2]);
    let successor = "  - { name: new, type: discard, transform: new.js }\nlimits: { time: 1h }";
    site.write("new.js", "export default (m) => m");
    site.configure(successor);
    let start = |body| site.api.post(&format!("{CRM}/move"), body);

    let counted = site
        .api
        .follow(&start(json!({ "to": "new", "dryRun": true })).is(202));
    assert_eq!(counted["moved"], 2);
    start(json!({ "to": "new" })).refused(400, "reason_required");
    site.write("new.js", "export default () => { while (true); }");
    let started = start(json!({ "to": "new", "reason": "replaced" })).is(202);
    engine.kill();

    site.write("new.js", "export default (m) => m");
    let _engine = site.start();
    let ended = site.api.follow(&started);
    assert_eq!(
        (text(&ended["state"]), &ended["moved"]),
        ("succeeded", &json!(2))
    );
    site.wait_for_states(&["delivered"; 2]);
}
