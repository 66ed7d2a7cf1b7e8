//! Looking through the API.

use super::*;

#[test]
fn answers_are_the_documents_of_the_commands_and_each_look_is_audited() {
    let site = Site::new();
    let engine = site.start();
    let api = &site.api;
    site.send([("A1", "MRN-771"), ("A2", "P2"), ("A3", "MRN-771")].map(|(a, b)| admission(a, b)));
    site.wait_for_states(&["delivered"; 3]);

    let page = api
        .get("/messages?channel=adt&status=delivered&since=1h&limit=2")
        .ok();
    assert_eq!(page, site.json(&["messages", "--limit", "2"]));
    let rest = api
        .get(&format!("/messages?before={}", page["nextBefore"]))
        .ok();
    assert_eq!(each(&rest["messages"], "id"), json!([1]));
    assert_eq!(api.get("/messages?until=1h").ok()["messages"], json!([]));
    let search = json!({ "where": { "mrn": "MRN-771" } });
    let found = api.post("/messages/search", search.clone()).ok();
    assert_eq!(each(&found["messages"], "id"), json!([3, 1]));
    let searches = api.post("/audit/search", search).ok();
    assert_eq!(each(&searches["entries"], "user"), json!(["token:all"]));

    assert_eq!(api.get("/deliveries").ok(), site.json(&["deliveries"]));
    let shown = api.get("/messages/1").ok();
    assert_eq!(shown, site.show(1));
    assert!(!shown.to_string().contains("Sample"));
    api.get("/messages/9").refused(404, "not_found");
    api.get("/deliveries/9").refused(404, "not_found");
    let content = api.ask("/messages/1/content").ok();
    let views = api.get("/audit?action=view-content&message=1").ok();
    assert_eq!(each(&views["entries"], "reason"), json!(["ticket 7"]));
    assert_eq!(content["content"]["received"], admission("A1", "MRN-771"));
    assert_eq!(content, site.show_content(1));

    let verified = api.get("/audit/verify").ok();
    assert_eq!(verified, site.json(&["audit", "verify"]));
    let again = api.get(&format!("/audit/verify?head={}", text(&verified["head"])));
    assert_eq!(again.ok()["ok"], true);
    assert!(!engine.log().contains("MRN-771") && !site.stores("MRN-771"));
}

#[test]
fn overview_outlines_each_channel_with_counters_and_no_secret() {
    let site = Site::new();
    let _engine = site.start();
    site.fail(1);
    site.send([adt("A1"), adt("A2")]);
    site.api.deliveries("delivered", 2);
    let overview = site.api.get("/overview").ok();
    let expected = json!([{
        "name": "adt", "format": "hl7v2", "transform": null, "catalog": false, "received": 3,
        "source": { "type": "mllp", "address": format!("127.0.0.1:{}", site.source) },
        "index": ["controlId", "mrn", "type"], "lookups": [],
        "destinations": [{
            "name": "crm", "type": "webhook", "address": site.crm.url(""), "transform": null,
            "after": [], "onReply": null,
            "dryRun": false, "grant": { "events": null, "redact": [] },
            "attempts": { "delivered": 2, "retried": 0, "failed": 1 },
        }],
    }]);
    assert_eq!(overview["channels"], expected);
    assert_eq!(overview["status"], site.api.get("/status").ok());
    assert_eq!(overview["status"]["status"], "degraded");
}

#[test]
fn a_call_finds_what_a_busy_engine_has_just_acknowledged() {
    let site = Site::new();
    let _engine = site.start();
    let mut client = MllpClient::connect(site.source);
    let burst = (1..=70).flat_map(|number| frame(adt(&format!("B{number}"))));
    client.write(Vec::from_iter(burst));
    (1..=70).for_each(|_| assert_eq!(client.read().code, "AA"));
    for id in 71..80 {
        assert_eq!(client.send(adt("NEXT")).code, "AA");
        assert_eq!(site.api.get(&format!("/messages/{id}")).ok()["id"], id);
    }
}
