use super::*;

#[test]
fn check_says_what_is_wrong_with_a_look_up_and_where() {
    let http = "type: http, url: 'http://127.0.0.1:1/'";
    let postgres = "type: postgres, url: 'postgres://127.0.0.1:1/a'";
    let mllp = "type: mllp, address: '127.0.0.1:1'";
    let site = Site::new(http);
    for (keys, more, words) in [
        ("type: ldap", "", "lookups.peer.type"),
        (http, "cach: 1m", "did you mean \"cache\"?"),
        (
            http,
            "timeout: 0s",
            "lookups.peer.timeout: expected from 1ms",
        ),
        (
            http,
            "headers: { A: '{PID-3}' }",
            "{PID-3} is no argument's name",
        ),
        (http, "body: { a: {mrn} }", "a placeholder needs quotes"),
        (
            http,
            "body: 'id={mrn}'",
            "lookups.peer.body: it is not JSON",
        ),
        (http, "body: { a: 1 }, method: GET", "send no `body`"),
        ("type: http", "url: 'http://{host}/'", "host or port"),
        (
            postgres,
            "query: select 1, parameters: ['{a}']",
            "has no $1",
        ),
        (mllp, "message: 'QPD|{a}'", "must start with an MSH segment"),
    ] {
        site.configure(&format!("lookups: {{ peer: {{ {keys}, {more} }} }}"));
        let checked = site.project.run(&["check"]).exits(3);
        checked.says("channels/feed.yaml:5: ").says(words);
    }
}

#[test]
fn projects_look_up_is_tested_by_its_name_and_a_channels_own_overrides_it() {
    let (server, nobody) = (HttpReceiver::accepting(), free_port());
    let shared = format!("lookups: {{ peer: {{ {} }} }}", by_key(&server, ""));
    let own = format!("type: http, url: 'http://127.0.0.1:{nobody}/'");
    let site = Site::in_project(Project::new().settings(&shared), &own);
    let test = |name| site.project.run(&["lookup", "test", name]);
    test("peer").succeeds().says("passed");
    test("feed/peer").exits(1).says("nothing listens");
    test("feed/pier").exits(4).says("did you mean \"peer\"?");
    site.configure("");
    test("feed/peer").succeeds();
    assert!(server.requests().iter().all(|it| it.target == "/test"));
    let audit = site.project.json(&["audit", "--action", "lookup-test"]);
    assert_eq!(audit["entries"].as_array().unwrap().len(), 3);
}

#[test]
fn secret_that_one_look_up_lacks_holds_up_only_the_messages_that_ask_it() {
    let server = HttpReceiver::accepting();
    let settings = |peer: &str, other: &str| {
        let (peer, other) = (by_key(&server, peer), by_key(&server, other));
        format!("lookups: {{ peer: {{ {peer} }}, other: {{ {other} }} }}")
    };
    let unset = "auth: { bearer: '${UNSET_TOKEN}' }";
    let site = Site::in_project(Project::new().settings(&settings("", unset)), "");
    site.configure("");
    let checked = site.project.run(&["check"]).exits(3);
    checked.says("UNSET_TOKEN").says("1 fault");
    let engine = site.project.start();
    assert_eq!(site.answer_to(json!({ "key": 1 }))["status"], 200);

    site.project.write_settings(&settings(unset, ""));
    engine.reload();
    eventually("the change is loaded", || {
        engine.health()["warnings"]
            .to_string()
            .contains("lookups.peer")
    });
    engine.wait_for_log("reloaded");
    site.send(json!({ "key": 2 }));
    wait_for_outage(&engine, "UNSET_TOKEN is not set");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn connection_test_finds_a_wrong_password_and_posts_nothing() {
    let server = HttpReceiver::scripted(|_, _| Response::status(401));
    let tested = |more| {
        let site = Site::new(&by_key(&server, more));
        site.project.run(&["lookup", "test", "feed/peer"])
    };
    tested("auth: { bearer: wrong }").exits(1).says("401");
    tested("body: { a: 1 }").succeeds();
    let requests = server.requests();
    assert_eq!(requests.len(), 1);
    assert_eq!(requests[0].header("authorization"), Some("Bearer wrong"));
}
