use super::*;

#[test]
fn arguments_cannot_change_the_path_the_search_or_a_header() {
    let server = HttpReceiver::accepting();
    let url = server.url("/{site}/Patient?identifier=urn:mrn|{mrn}");
    let site = Site::new(&format!(
        "type: http, url: '{url}', headers: {{ X-User: '{{user}}' }}"
    ));
    let _engine = site.project.start();
    site.answer_to(json!({ "site": "../a?b", "mrn": "1,2&_count=9", "user": 7 }));
    let request = &server.requests()[0];
    let target = "/..%2Fa%3Fb/Patient?identifier=urn:mrn%7C1%5C%2C2%26_count%3D9";
    assert_eq!((&*request.method, &*request.target), ("GET", target));
    assert_eq!(request.header("x-user"), Some("7"));

    for (name, value, words) in [
        ("site", json!(".."), "only dots"),
        ("mrn", json!(" "), "`mrn` is empty"),
        ("mrn", json!(null), "`mrn` is null"),
        ("mrn", json!(["1"]), "`mrn` is an array"),
        ("user", json!("a\r\nHost: b"), "line break"),
    ] {
        let mut question = json!({ "site": "north", "mrn": "1", "user": "u" });
        question[name] = value;
        assert_says(&site.failure_of(question), words);
    }
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn body_is_json_whatever_its_arguments_hold_and_digits_survive_both_ways() {
    let server = HttpReceiver::scripted(|request, _| Response::status(200).body(&request.body));
    let body = r#"'{"note": "for {name}", "dose": {dose}, "ids": {ids}}'"#;
    let site = Site::new(&format!(
        "type: http, url: '{}', body: {body}",
        server.url("/")
    ));
    let _engine = site.project.start();
    let output = site.output_for(r#"{"name":"\"}","dose":1.50,"ids":[12345678901234567891]}"#);
    let expected = r#"{"note":"for \"}","dose":1.50,"ids":[12345678901234567891]}"#;
    assert_says(&output, expected);
    let request = &server.requests()[0];
    assert_eq!(request.method, "POST");
    assert_eq!(request.header("content-type"), Some("application/json"));
}

#[test]
fn answer_has_its_status_headers_and_decoded_body_but_no_cookie() {
    let server = HttpReceiver::scripted(|request, _| {
        let typed = |status, kind| Response::status(status).header("Content-Type", kind);
        match &*request.target {
            "/missing" => Response::status(404).header("Set-Cookie", "session=1"),
            "/latin" => typed(200, "text/plain; charset=iso-8859-1").body(b"\xc5se"),
            "/marked" => typed(200, "application/fhir+json").body("\u{feff}{\"id\":1}"),
            "/cut" => typed(200, "application/json").body("{\"id\":"),
            _ => typed(200, "image/png").body(b"\x89PNG\xff"),
        }
    });
    let site = Site::new(&by_key(&server, ""));
    let _engine = site.project.start();
    let missing = json!({ "status": 404, "headers": { "content-length": "0" }, "body": null });
    assert_eq!(site.answer_to(json!({ "key": "missing" })), missing);
    assert_eq!(site.answer_to(json!({ "key": "latin" }))["body"], "Åse");
    assert_eq!(site.answer_to(json!({ "key": "marked" }))["body"]["id"], 1);
    assert_says(&site.failure_of(json!({ "key": "cut" })), "says JSON");
    assert_says(&site.failure_of(json!({ "key": "image" })), "not text");
}

#[test]
fn statuses_that_are_no_answer_are_waited_out_and_never_reach_the_script() {
    let statuses = [408, 429, 302, 410];
    let server = HttpReceiver::scripted(move |_, before| Response::status(statuses[before]));
    let site = Site::new(&by_key(&server, "cache: 1h"));
    let _engine = site.project.start();
    assert_eq!(site.answer_to(json!({ "key": 1 }))["status"], 410);
}

#[test]
fn listing_a_status_under_answers_frees_a_channel_that_one_question_holds() {
    let server = HttpReceiver::scripted(|request, _| {
        Response::status(if request.target == "/odd" { 500 } else { 200 })
    });
    let site = Site::new(&by_key(&server, ""));
    let engine = site.project.start();
    site.send(json!({ "key": "odd" }));
    site.send(json!({ "key": "usual" }));
    wait_for_outage(&engine, "list the status under `answers`");
    assert!(site.lab.requests().is_empty());

    let lookup = by_key(&server, "answers: [500]");
    site.configure(&format!("lookups: {{ peer: {{ {lookup} }} }}"));
    engine.reload();
    let outputs = site.lab.wait_for(2);
    let statuses = outputs
        .iter()
        .map(|it| it.json()["answer"]["status"].take());
    assert_eq!(Vec::from_iter(statuses), [500, 200]);
}

#[test]
fn server_that_asks_for_a_pause_gets_no_request_meanwhile() {
    let server = HttpReceiver::scripted(|_, _| Response::status(429).header("Retry-After", "3600"));
    let site = Site::new(&by_key(&server, ""));
    let engine = site.project.start();
    site.send(json!({ "key": 1 }));
    eventually("the message is tried again", || {
        engine.metric("pathways_lookups_total", &["outcome=\"outage\""]) >= 2.0
    });
    assert_eq!(server.requests().len(), 1);
}
