//! What a sender hears over HTTP.

use reqwest::blocking::Response;
use serde_json::{Value, json};

use super::*;

/// Does as each message says.
const OBEDIENT: &str = r#"export default async (order, context) => {
    if (order.asks) await context.lookup("index", {});
    if (order.reply) context.respond(...order.reply);
    return order.reject ? reject(...order.reject) : order;
}"#;

struct Counter {
    _engine: Engine,
    project: Project,
    port: u16,
}

impl Counter {
    fn start(format: &str, script: &str) -> Self {
        let (port, closed) = (free_port(), free_port());
        let channel = format!(
            "format: {format}\ntransform: t.js\ndestinations: [{{ name: lab, type: discard }}]\n\
             source: {{ type: http, listen: {port}, respond: transform, respondTimeout: 2s }}\n\
             lookups: {{ index: {{ type: http, url: 'http://127.0.0.1:{closed}/' }} }}"
        );
        let project = Project::new().file("t.js", script).channel("in", &channel);
        Self {
            _engine: project.start(),
            project,
            port,
        }
    }

    fn post_as(&self, content_type: &str, body: String) -> Response {
        let request = http_client().post(format!("http://127.0.0.1:{}/", self.port));
        let request = request.header("content-type", content_type);
        request.body(body).send().unwrap()
    }

    fn post(&self, body: impl ToString) -> Response {
        self.post_as("application/json", body.to_string())
    }
}

fn read(response: Response) -> (u16, Value) {
    let status = response.status().as_u16();
    (
        status,
        serde_json::from_str(&response.text().unwrap()).unwrap(),
    )
}

#[test]
fn a_rejection_is_422_or_the_chosen_status_and_silence_is_202() {
    let counter = Counter::start("json", OBEDIENT);
    assert_eq!(read(counter.post("{}")), (202, json!({ "id": 1 })));
    let problem = json!({ "id": 2, "status": 422, "code": "rejected", "detail": "Kein Müller" });
    assert_eq!(
        read(counter.post(json!({ "reject": ["Kein Müller"] }))),
        (422, problem)
    );
    let chosen = counter.post(json!({ "reject": ["Known", { "status": 409 }] }));
    assert_eq!(chosen.status(), 409);
    let own = counter.post(json!({ "reject": ["No"], "reply": [{ "why": "no" }] }));
    assert_eq!(read(own), (422, json!({ "why": "no" })));
    (counter.project).wait_for_states(&["delivered", "rejected", "rejected", "rejected"]);
}

#[test]
fn a_reply_has_its_status_and_headers_but_none_that_frame_it() {
    let counter = Counter::start("json", OBEDIENT);
    let headers = json!({
        "Location": "/orders/7",
        "Pathways-Message-Id": "99",
    });
    let reply = json!([{ "order": 7 }, { "status": 201, "headers": headers }]);
    let created = counter.post(json!({ "reply": reply }));
    assert_eq!(created.headers()["location"], "/orders/7");
    assert_eq!(created.headers()["content-type"], "application/json");
    assert_eq!(created.headers()["pathways-message-id"], "1");
    assert_eq!(read(created), (201, json!({ "order": 7 })));

    let empty = counter.post(json!({ "reply": ["text", { "status": 204 }] }));
    assert_eq!(empty.status(), 204);
    for (name, value) in [
        ("X-Note", "a\r\nX-Other: b"),
        ("Content-Length", "2"),
        ("Upgrade", "h2c"),
    ] {
        let refused = counter.post(json!({ "reply": ["text", { "headers": { name: value } }] }));
        assert_eq!(read(refused).0, 400);
    }
    (counter.project).wait_for_states(&["delivered", "delivered", "failed", "failed", "failed"]);
}

#[test]
fn a_request_of_several_messages_lists_those_that_were_refused() {
    let counter = Counter::start("json", OBEDIENT);
    let (status, body) = read(counter.post("{\"reject\":[\"No\"]}\n{}\n"));
    let refused = json!([{ "id": 1, "status": 422, "code": "rejected", "detail": "No" }]);
    assert_eq!((status, &body["refused"]), (207, &refused));
    counter.project.wait_for_states(&["rejected", "delivered"]);
}

#[test]
fn an_outage_is_503_with_a_time_to_try_again() {
    let counter = Counter::start("json", OBEDIENT);
    let answer = counter.post(json!({ "asks": true }));
    assert!(answer.headers().contains_key("retry-after"));
    let (status, body) = read(answer);
    assert_eq!((status, &body["code"]), (503, &json!("not-answered")));
    assert_eq!(counter.project.states(), ["failed"]);
}

#[test]
fn hl7_over_http_gets_the_negative_ack_or_the_reply() {
    let counter = Counter::start("hl7v2", SCRIPT);
    for (id, msa_3) in [("BAD1", "No provider for Quillfeather"), ("COUNT2", "1")] {
        let answer = counter.post_as("application/hl7-v2", order(id));
        assert_eq!(answer.status(), 200);
        let text = answer.text().unwrap();
        assert_eq!([field(&text, "MSA-2"), field(&text, "MSA-3")], [id, msa_3]);
    }
}
