//! The API, access to it, and the recovery of webhooks through it.

mod access;
mod corrections;
mod grants;
mod messages;
mod nodes;
mod operations;
mod patients;
mod remote;
mod repair;
mod replay;
mod routes;
mod runbook;
mod selection;
mod sessions;
mod state;

use std::io::{Seek, Write};
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, Ordering};

use reqwest::Method;
use reqwest::blocking::RequestBuilder;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};

use crate::harness::*;

const SCOPES: [&str; 14] = [
    "status:read",
    "messages:read",
    "deliveries:read",
    "operations:read",
    "content:read",
    "events:read",
    "audit:read",
    "deliveries:write",
    "messages:write",
    "channels:write",
    "state:write",
    "grants:write",
    "failures:purge",
    "patients:erase",
];
const SECRET: &str = "whsec_bmV3LW5ldy1uZXctbmV3LW5ldy1uZXctbmV3LW5ldw==";
const PASSWORD: &str = "a long pass:word, ünd more";
const CRM: &str = "/destinations/adt/crm";

/// A project with the API on, whose channel `adt` sends webhooks to the destination `crm`.
struct Site {
    project: Project,
    port: u16,
    source: u16,
    crm: HttpReceiver,
    status: Arc<AtomicU16>,
    /// It has every scope.
    api: Client,
}

impl Deref for Site {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Site {
    fn new() -> Self {
        Self::of(Project::new())
    }

    fn of(project: Project) -> Self {
        let (port, status) = (free_port(), Arc::new(AtomicU16::new(200)));
        let answer = status.clone();
        let crm =
            HttpReceiver::scripted(move |_, _| Response::status(answer.load(Ordering::SeqCst)));
        let project = project.settings(&format!("admin: {{ listen: {port} }}"));
        let site = Self {
            api: Client::with_token(&project, port, "all", &SCOPES),
            project,
            port,
            source: free_port(),
            crm,
            status,
        };
        site.configure("");
        site
    }

    /// Lines indented by four spaces are more keys of `crm`, and others of the channel.
    fn configure(&self, more: &str) {
        let (source, url) = (self.source, self.crm.url("/hooks/s3cret"));
        let yaml = format!(
            "source: {{ type: mllp, listen: {source} }}
index: {{ mrn: PID-3.1 }}
destinations:
  - name: crm
    type: webhook
    url: {url}
    secret: {SECRET}
    retry: {{ delay: 1h, maxDelay: 1h }}
{more}"
        );
        // An engine that watches the file must not see half of it.
        self.write("adt.new", yaml);
        std::fs::create_dir_all(self.path("channels")).unwrap();
        std::fs::rename(self.path("adt.new"), self.path("channels/adt.yaml")).unwrap();
    }

    /// From now on a replay hangs at this message, until the engine is killed.
    fn hang_at(&self, message: Option<i64>) {
        let id = json!(message);
        let script =
            format!("export default (m, c) => {{ while (c.messageId === {id}); return m; }}");
        self.write("hang.js", script);
        self.configure("catalog: { key: PID-3.1 }\ntransform: hang.js\nlimits: { time: 1h }");
    }

    /// More keys of `admin`.
    fn with_admin(self, keys: &str) -> Self {
        self.write_settings(&format!("admin: {{ listen: {}, {keys} }}", self.port));
        self
    }

    fn answer(&self, status: u16) {
        self.status.store(status, Ordering::SeqCst);
    }

    fn send(&self, messages: impl IntoIterator<Item = String>) {
        let mut sender = MllpClient::connect(self.source);
        for message in messages {
            assert_eq!(sender.send(message).code, "AA");
        }
    }

    /// Leaves so many more messages failed, and the receiver well again.
    fn fail(&self, count: usize) {
        let failed = || self.api.get("/status").ok()["channels"][0]["messages"]["failed"].as_u64();
        let expected = failed().unwrap_or(0) + count as u64;
        self.answer(422);
        self.send((0..count).map(|n| admission(&format!("F{expected}-{n}"), "P1")));
        eventually_eq(failed, Some(expected));
        self.answer(200);
    }

    fn token(&self, name: &str, scopes: &[&str]) -> Client {
        Client::with_token(self, self.port, name, scopes)
    }

    fn stranger(&self) -> Client {
        Client::at(self.port)
    }

    fn add_user(&self, name: &str, role: &str) {
        self.piped(&["user", "add", name, "--role", role], PASSWORD)
            .succeeds();
    }

    fn piped(&self, arguments: &[&str], input: &str) -> Finished {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input.as_bytes()).unwrap();
        file.rewind().unwrap();
        finish(self.command(arguments).stdin(file))
    }

    fn sign_in(&self, user: &str, password: &str) -> Answer {
        let login = json!({ "user": user, "password": password });
        self.stranger().post("/session", login)
    }

    /// The entries of one action, oldest first.
    fn audited(&self, action: &str) -> Vec<Value> {
        let page = self.json(&["audit", "--action", action, "--limit", "1000"]);
        let entries = page["entries"].as_array().unwrap();
        entries.iter().rev().cloned().collect()
    }

    /// Whether SQLite's files hold this text.
    fn stores(&self, text: &str) -> bool {
        memchr::memmem::find(&self.stored_bytes(), text.as_bytes()).is_some()
    }
}

#[derive(Clone)]
struct Client {
    port: u16,
    headers: Vec<(&'static str, String)>,
}

impl Client {
    fn at(port: u16) -> Self {
        let headers = Vec::new();
        Self { port, headers }
    }

    fn with_token(project: &Project, port: u16, name: &str, scopes: &[&str]) -> Self {
        let made = project.json(&[&["token", "create", name, "--scope"], scopes].concat());
        Self::at(port).with("authorization", &format!("Bearer {}", text(&made["token"])))
    }

    fn with(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.to_owned()));
        self
    }

    fn secret(&self) -> &str {
        self.headers[0].1.trim_start_matches("Bearer ")
    }

    fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let url = format!("http://127.0.0.1:{}/api/v1{path}", self.port);
        let add =
            |request: RequestBuilder, (name, value): &(&str, String)| request.header(*name, value);
        let request = http_client().request(method, url);
        self.headers.iter().fold(request, add)
    }

    fn get(&self, path: &str) -> Answer {
        Answer::to(self.request(Method::GET, path))
    }

    fn post(&self, path: &str, body: Value) -> Answer {
        Answer::to(self.request(Method::POST, path).json(&body))
    }

    /// Posts nothing but a reason.
    fn ask(&self, path: &str) -> Answer {
        self.post(path, json!({ "reason": "ticket 7" }))
    }

    fn order(&self, verb: &str) -> Answer {
        self.ask(&format!("{CRM}/{verb}"))
    }

    fn replay(&self, delivery: &Value) -> Answer {
        self.ask(&format!("/deliveries/{}/replay", delivery["id"]))
    }

    fn event(&self, delivery: &Value) -> Answer {
        self.get(&format!("/events/{}", text(&delivery["eventId"])))
    }

    /// Waits until there are just so many deliveries in a state. Oldest first.
    #[track_caller]
    fn deliveries(&self, state: &str, count: usize) -> Vec<Value> {
        eventually_some(&format!("{count} deliveries are {state}"), || {
            let path = format!("/deliveries?channel=adt&destination=crm&state={state}");
            let page = self.get(&path).ok();
            let found = page["deliveries"].as_array().unwrap();
            (found.len() == count).then(|| found.iter().rev().cloned().collect())
        })
    }

    fn operation(&self, started: &Value) -> Value {
        let path = format!("/operations/{}", text(&started["operation"]));
        self.get(&path).ok()
    }

    /// Waits for an operation's end.
    #[track_caller]
    fn follow(&self, started: &Value) -> Value {
        eventually_some("the operation ends", || {
            Some(self.operation(started)).filter(|now| now["state"] != "running")
        })
    }
}

#[derive(Debug)]
struct Answer {
    status: u16,
    headers: HeaderMap,
    body: Value,
}

impl Answer {
    fn to(request: RequestBuilder) -> Self {
        let response = request.send().unwrap();
        Self {
            status: response.status().as_u16(),
            headers: response.headers().clone(),
            body: response.json().unwrap_or_default(),
        }
    }

    fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |it| it.to_str().unwrap())
    }

    #[track_caller]
    fn is(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.body);
        self.body.clone()
    }

    #[track_caller]
    fn ok(&self) -> Value {
        self.is(200)
    }

    /// Returns the problem's detail.
    #[track_caller]
    fn refused(&self, status: u16, code: &str) -> String {
        assert_eq!(self.is(status)["code"], code, "{}", self.body);
        assert_eq!(self.header("content-type"), "application/problem+json");
        assert_eq!(self.body["status"], status);
        text(&self.body["detail"]).to_owned()
    }
}

/// A client with the cookie of a sign-in, and no CSRF token.
fn browser(site: &Site, signed_in: &Answer) -> Client {
    signed_in.ok();
    let cookie = signed_in.header("set-cookie").split(';').next().unwrap();
    site.stranger()
        .with("cookie", &format!("theme=dark; {cookie}"))
}

#[track_caller]
fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// One key of each item.
#[track_caller]
fn each(list: &Value, key: &str) -> Value {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[key].clone()).collect()
}

fn event_ids(requests: &[Request]) -> Vec<&str> {
    let ids = requests.iter().map(|request| request.header("webhook-id"));
    ids.flatten().collect()
}
