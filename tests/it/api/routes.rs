//! What holds for every route. They are taken from the OpenAPI document, so that none is missed.

use std::io::Read;
use std::net::TcpStream;

use super::*;

const OPEN: [&str; 2] = ["/session", "/session/link"];

struct Route {
    method: Method,
    /// As the document writes it.
    pattern: String,
    scope: Option<String>,
}

impl Route {
    /// The body is not JSON, so only a caller who was let in can be told so.
    fn call(&self, client: &Client) -> Answer {
        let filled = |part: &str| if part.starts_with('{') { "9" } else { part }.to_owned();
        let path = Vec::from_iter(self.pattern.split('/').map(filled)).join("/");
        Answer::to(client.request(self.method.clone(), &path).body("{not json"))
    }
}

fn guarded_routes(site: &Site) -> Vec<Route> {
    let document = site.stranger().get("/openapi.json").ok();
    let mut routes = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let scope = &operation["security"][0]["token"][0];
            routes.push(Route {
                method: method.to_uppercase().parse().unwrap(),
                pattern: path.strip_prefix("/api/v1").unwrap().to_owned(),
                scope: scope.as_str().map(str::to_owned),
            });
        }
    }
    routes.retain(|route| route.method != Method::POST || !OPEN.contains(&&*route.pattern));
    assert!(routes.len() > 30);
    routes
}

#[test]
fn every_route_needs_a_token_with_its_own_scope() {
    let site = Site::new();
    let _engine = site.start();
    let routes = guarded_routes(&site);
    let unknown = site.stranger().with("authorization", "Bearer pwt_unknown");
    for route in &routes {
        assert!(route.scope.is_some() || route.pattern == "/session");
        for stranger in [&site.stranger(), &unknown] {
            let answer = route.call(stranger);
            answer.refused(401, "unauthenticated");
            assert_eq!(answer.header("www-authenticate"), "Bearer");
        }
    }
    for (number, scope) in SCOPES.into_iter().enumerate() {
        let others = Vec::from_iter(SCOPES.into_iter().filter(|other| *other != scope));
        let without = site.token(&format!("without{number}"), &others);
        let with = site.token(&format!("with{number}"), &[scope]);
        let own = Vec::from_iter(
            routes
                .iter()
                .filter(|it| it.scope.as_deref() == Some(scope)),
        );
        assert!(!own.is_empty(), "no route needs {scope}");
        for route in own {
            let detail = route.call(&without).refused(403, "insufficient_scope");
            assert!(detail.contains(scope));
            let answer = route.call(&with);
            assert!(matches!(answer.status, 200 | 400 | 404), "{answer:?}");
            assert_eq!(answer.header("cache-control"), "no-store");
        }
    }
}

#[test]
fn fixed_routes_have_their_scopes_and_the_manual_names_every_route() {
    let site = Site::new();
    let _engine = site.start();
    let routes = guarded_routes(&site);
    for (method, pattern, scope) in [
        ("GET", "/deliveries", "deliveries:read"),
        ("POST", "/deliveries/{id}/replay", "deliveries:write"),
        ("GET", "/operations/{id}", "operations:read"),
        ("GET", "/events/{eventId}", "events:read"),
    ] {
        let route = routes.iter().find(|it| it.pattern == pattern).unwrap();
        assert_eq!(route.method, method);
        assert_eq!(route.scope.as_deref(), Some(scope));
    }
    let manual = std::fs::read_to_string(repository("docs/api.md")).unwrap();
    for route in routes {
        let short = route.pattern.replace("/destinations/{channel}/{name}", "…");
        assert!(manual.contains(&format!("{short}`")), "{short}");
    }
}

#[test]
fn openapi_document_defines_every_schema_that_it_refers_to() {
    let site = Site::new();
    let _engine = site.start();
    let document = site.stranger().get("/openapi.json").ok();
    let whole = document.to_string();
    let references = whole.split("#/components/schemas/").skip(1);
    let names = Vec::from_iter(references.map(|rest| rest.split('"').next().unwrap()));
    assert!(names.contains(&"Problem") && names.contains(&"Delivery"));
    for name in names {
        assert!(
            document["components"]["schemas"][name].is_object(),
            "{name}"
        );
    }
    let parameters = &document["paths"]["/api/v1/messages"]["get"]["parameters"];
    let expected = json!([
        "channel", "status", "since", "until", "revision", "inBatch", "type", "limit", "before"
    ]);
    assert_eq!(each(parameters, "name"), expected);
}

#[test]
fn stranger_is_refused_before_sending_a_body() {
    let site = Site::new();
    let _engine = site.start();
    let mut stream = TcpStream::connect(("127.0.0.1", site.port)).unwrap();
    stream.set_read_timeout(Some(DEADLINE)).unwrap();
    let head = "POST /api/v1/messages/replay HTTP/1.1\r\nhost: x\r\ncontent-length: 999999\r\n\r\n";
    stream.write_all(head.as_bytes()).unwrap();
    let mut status = [0; 12];
    stream.read_exact(&mut status).unwrap();
    assert_eq!(&status, b"HTTP/1.1 401");
}

#[test]
fn bad_requests_get_a_problem_that_names_the_fault() {
    let site = Site::new();
    let _engine = site.start();
    let api = &site.api;
    let search = |body| api.post("/messages/search", body);
    for (answer, names) in [
        (api.get("/messages?chanel=adt"), "chanel"),
        (api.get("/messages?status=lost"), "delivered"),
        (api.get("/messages?since=yesterday"), "24h"),
        (api.get("/messages?limit=1001"), "1000"),
        (api.get("/messages?where=mrn%3D1"), "/messages/search"),
        (api.get("/messages/first"), "first"),
        (api.get("/operations/a%00"), "NUL"),
        (api.get("/failures?queue=sideways"), "inbound/CHANNEL"),
        (search(json!([1])), "JSON object"),
        (search(json!({ "limit": "ten" })), "limit"),
        (search(json!({ "where": { "ssn": "1" } })), "mrn"),
        (api.post("/messages/clear", json!({ "ids": [] })), "ids"),
        (api.post("/replays/count", json!({ "batch": 0 })), "batch"),
        (api.ask("/failures/purge?apply=true"), "no query"),
    ] {
        let detail = answer.refused(400, "invalid_request");
        assert!(detail.contains(names), "{detail}");
    }
    search(json!({ "reason": "x".repeat(70_000) })).refused(413, "too_large");
    api.get("/nothing").refused(404, "not_found");
    let answer = api.get("/channels/adt/pause");
    answer.refused(405, "method_not_allowed");
    assert_eq!(answer.header("allow"), "POST");
    let detail = api.ask("/channels/atd/pause").refused(404, "not_found");
    assert!(detail.contains("adt"));
    api.get("/deliveries?channel=&destination=&state=").ok();
    Answer::to(api.request(Method::POST, "/channels/adt/pause")).ok();
}
