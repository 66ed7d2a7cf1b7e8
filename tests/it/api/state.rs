//! State, and `fresh`, through the API.

use super::*;

#[test]
fn state_is_set_listed_read_and_deleted_in_the_callers_name() {
    let site = Site::new();
    let _engine = site.start();
    let set = |body| site.api.post("/state/set", body);
    set(json!({ "channel": "adt", "key": "none", "value": null })).ok();
    set(json!({ "shared": true, "key": "dose", "json": "1.10", "keep": "1d" })).ok();
    set(json!({ "shared": true, "key": "dose" })).refused(400, "invalid_request");
    set(json!({ "key": "dose", "value": 1 })).refused(400, "invalid_request");

    let page = site.api.post("/state/search", json!({})).ok();
    assert_eq!(each(&page["entries"], "json"), json!(["1.10", "null"]));
    let name = json!({ "shared": true, "key": "dose" });
    assert_eq!(site.api.post("/state/get", name.clone()).ok()["value"], 1.1);
    site.api.post("/state/delete", name.clone()).ok();
    site.api.post("/state/get", name).refused(404, "not_found");
    assert_eq!(site.audited("state-delete")[0]["user"], "token:all");
}

#[test]
fn replay_reads_state_anew_only_if_it_is_fresh() {
    let site = Site::new();
    let script = "export default async (_, context) => ({ ward: await context.state.get('ward') })";
    site.write("ward.js", script);
    site.configure("transform: ward.js");
    let _engine = site.start();
    let set = |value| json!({ "channel": "adt", "key": "ward", "value": value });
    site.api.post("/state/set", set("north")).ok();
    site.send([adt("A")]);
    site.api.deliveries("delivered", 1);
    site.api.post("/state/set", set("south")).ok();

    for (fresh, count, ward) in [(false, 2, "north"), (true, 3, "south")] {
        let request = json!({ "ids": [1], "fresh": fresh, "reason": "ticket 7" });
        site.api.post("/messages/replay", request).ok();
        assert!(site.crm.wait_for(count)[count - 1].text().contains(ward));
        site.wait_for_states(&["delivered"]);
    }
    let both = json!({ "ids": [1], "fresh": true, "resend": true, "reason": "ticket 7" });
    site.api
        .post("/messages/replay", both)
        .refused(400, "invalid_request");
}
