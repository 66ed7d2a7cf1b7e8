//! The FHIR server of `server.mjs`. All tests share one process, in which each has its own store.

use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use crate::harness::*;

/// It ends when its stdin does, which is when the tests have ended.
static SERVER: LazyLock<(Child, u16)> = LazyLock::new(|| {
    let port = free_port();
    let process = Command::new("node")
        .arg(repository("tests/it/fhir/server.mjs"))
        .arg(port.to_string())
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .spawn()
        .expect("node is missing; run `make test`, which installs it");
    let url = format!("http://127.0.0.1:{port}/ready/$counts");
    eventually(
        "the FHIR server, which `make test` installs, listens",
        || http_client().get(&url).send().is_ok(),
    );
    (process, port)
});

pub struct Store {
    pub url: String,
}

impl Store {
    pub fn new() -> Self {
        static MADE: AtomicUsize = AtomicUsize::new(0);
        let number = MADE.fetch_add(1, Ordering::Relaxed);
        let url = format!("http://127.0.0.1:{}/store{number}", SERVER.1);
        Self { url }
    }

    /// Fails unless the bundle is valid, and the server takes each of its entries.
    pub fn load(&self, bundle: &Value) -> Result<(), String> {
        let response = http_client().post(&self.url).body(bundle.to_string());
        let reply: Value = response.send().unwrap().json().unwrap();
        let entries = reply["entry"].as_array().ok_or_else(|| reply.to_string())?;
        let is_taken = |status: &Value| status.as_str().is_some_and(|it| it.starts_with('2'));
        let mut responses = entries.iter().map(|entry| &entry["response"]);
        match responses.find(|response| !is_taken(&response["status"])) {
            Some(refusal) => Err(refusal.to_string()),
            None => Ok(()),
        }
    }

    pub fn load_twice(&self, bundle: &Value) -> Result<(), String> {
        self.load(bundle)?;
        let first = self.get("$counts");
        self.load(bundle)?;
        let second = self.get("$counts");
        match first == second {
            true => Ok(()),
            false => Err(format!("the counts went from {first} to {second}")),
        }
    }

    fn get(&self, path: &str) -> Value {
        let response = http_client().get(format!("{}/{path}", self.url)).send();
        response.unwrap().json().unwrap()
    }

    /// What a search such as `Patient?identifier=P1` finds, oldest first.
    pub fn all(&self, search: &str) -> Vec<Value> {
        let found = self.get(search);
        let entries = found["entry"].as_array().into_iter().flatten();
        entries.map(|entry| entry["resource"].clone()).collect()
    }

    #[track_caller]
    pub fn one(&self, search: &str) -> Value {
        let mut found = self.all(search);
        assert_eq!(found.len(), 1, "{search} found {found:?}");
        found.remove(0)
    }

    #[track_caller]
    pub fn follow(&self, reference: &Value) -> Value {
        self.get(reference["reference"].as_str().unwrap())
    }
}
