//! The selection in the API, and who may use which part of it.

use super::*;

#[test]
fn scanning_and_control_ids_need_the_right_to_read_content() {
    let site = Site::new();
    let _engine = site.start();
    site.send([admission("A1", "P1"), adt("A2")]);
    let viewer = site.token("viewer", &["messages:read", "deliveries:write"]);
    for scan in [
        json!({ "contains": "kim" }),
        json!({ "where": { "NK1-2.2": "Kim" } }),
    ] {
        let page = site.api.post("/messages/search", scan.clone()).ok();
        assert_eq!(each(&page["messages"], "controlId"), json!(["A1"]));
        for route in ["/messages/search", "/replays/count", "/failures/clear"] {
            let refusal = viewer
                .post(route, scan.clone())
                .refused(403, "insufficient_scope");
            assert!(refusal.contains("content:read"));
        }
    }
    let indexed = json!({ "type": "ADT^A01", "controlId": "A1", "where": { "mrn": "P1" } });
    let page = viewer.post("/messages/search", indexed).ok();
    assert_eq!(each(&page["messages"], "type"), json!(["ADT^A01"]));
    assert_eq!(each(&page["messages"], "controlId"), json!([null]));
    let page = site.api.get("/messages?type=ADT%5EA08").ok();
    assert_eq!(each(&page["messages"], "id"), json!([2]));

    site.api
        .get("/messages?contains=kim")
        .refused(400, "invalid_request");
    for (body, key) in [
        (json!({ "since": 1 }), "since"),
        (json!({ "contain": "x" }), "contain"),
    ] {
        let answer = site.api.post("/messages/search", body);
        assert!(answer.refused(400, "invalid_request").contains(key));
    }
}

#[test]
fn selection_is_resubmitted_or_cleared_only_with_the_total_of_its_dry_run() {
    let site = Site::new();
    let _engine = site.start();
    site.fail(3);
    for (route, selection, total) in [
        ("/failures/resubmit", json!({ "contains": "F3-0" }), 1),
        ("/failures/clear", json!({ "channel": "adt" }), 2),
    ] {
        let post = |more: Value| {
            let mut body = selection.as_object().unwrap().clone();
            body.extend(more.as_object().unwrap().clone());
            site.api.post(route, body.into())
        };
        assert_eq!(post(json!({ "dryRun": true })).ok()["done"], total);
        post(json!({ "reason": "r" })).refused(400, "invalid_request");
        post(json!({ "reason": "r", "total": 9 })).refused(409, "count_changed");
        let started = post(json!({ "reason": "r", "total": total })).is(202);
        assert_eq!(site.api.follow(&started)["done"], total);
    }
    site.wait_for_states(&["delivered", "cleared", "cleared"]);

    let replay = json!({ "controlId": "F3-0", "total": 1, "reason": "r" });
    let started = site.api.post("/replays", replay).is(202);
    assert_eq!(site.api.follow(&started)["replayed"], 1);
}
