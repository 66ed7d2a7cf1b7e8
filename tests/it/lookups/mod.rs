//! What is special to each kind of look-up, and the rules that they share. The conformance suite has
//! the cases that every kind must pass.

mod cache;
mod database;
mod http;
mod mllp;
mod outages;
mod record;
mod settings;

use serde_json::{Value, json};

use crate::harness::*;

/// Each message is the arguments of one question, and its output is the answer.
const ASK: &str = r#"
export default async (question, context) => ({ answer: await context.lookup("peer", question) })"#;

/// A project whose channel `feed` asks the look-up `peer`.
struct Site {
    project: Project,
    lab: HttpReceiver,
    port: u16,
}

impl Site {
    /// `lookup` holds its keys, as in a one-line map.
    fn new(lookup: &str) -> Self {
        Self::in_project(Project::new(), lookup)
    }

    fn in_project(project: Project, lookup: &str) -> Self {
        let site = Self {
            project: project.file("ask.js", ASK),
            lab: HttpReceiver::accepting(),
            port: free_port(),
        };
        site.configure(&format!("lookups: {{ peer: {{ {lookup} }} }}"));
        site
    }

    fn configure(&self, lookups: &str) {
        let (port, url) = (self.port, self.lab.url("/"));
        let channel = format!(
            "format: json
source: {{ type: http, listen: '${{PORT:-{port}}}' }}
transform: ask.js
destinations: [{{ name: lab, type: http, url: '{url}' }}]
{lookups}"
        );
        self.project.write_channel("feed", &channel);
    }

    #[track_caller]
    fn send(&self, question: impl ToString) {
        let request = http_client().post(format!("http://127.0.0.1:{}/", self.port));
        let response = request.body(question.to_string()).send().unwrap();
        assert_eq!(response.status(), 202);
    }

    /// Sends a question, and waits for the text of its output.
    #[track_caller]
    fn output_for(&self, question: impl ToString) -> String {
        let before = self.lab.requests().len();
        self.send(question);
        self.lab.wait_for(before + 1)[before].text()
    }

    #[track_caller]
    fn answer_to(&self, question: Value) -> Value {
        let mut output: Value = serde_json::from_str(&self.output_for(question)).unwrap();
        output["answer"].take()
    }

    /// Sends a question, and waits for the error with which its message fails.
    #[track_caller]
    fn failure_of(&self, question: Value) -> String {
        self.send(question);
        eventually_some("the message fails", || {
            let message = self.project.messages().pop()?;
            let id = message["id"].as_i64()?;
            (message["state"] == "failed").then(|| self.project.show(id)["error"].to_string())
        })
    }
}

#[track_caller]
fn wait_for_outage(engine: &Engine, words: &str) {
    eventually(&format!("health says {words:?}"), || {
        let lookups = engine.channel("feed")["lookups"].to_string();
        lookups.contains(words)
    });
}

#[track_caller]
fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "expected {words:?} in: {text}");
}

fn by_key(server: &HttpReceiver, more: &str) -> String {
    format!("type: http, url: '{}', {more}", server.url("/{key}"))
}
