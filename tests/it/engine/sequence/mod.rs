//! Destinations in sequence: `after`, `context.replies` and `onReply`.

mod developing;
mod judging;
mod order;
mod parents;
mod recovery;
mod restarts;

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Value, json};

use crate::harness::*;

/// Refers to the patient that the registry made.
const REFER: &str = r#"export default (message, { replies }) =>
  ({ id: message.get("MSH-10"), patient: replies.registry.headers.location });"#;

/// The channel `adt`, which sends each message to `registry` and then to `lab`.
struct Site {
    project: Project,
    port: u16,
    /// Makes a patient of each request, numbered from 1. Until it is mended, it refuses a control id
    /// that begins with BAD, and is unavailable for one that begins with SLOW.
    registry: HttpReceiver,
    lab: HttpReceiver,
    is_mended: Arc<AtomicBool>,
}

impl Site {
    fn new() -> Self {
        Self::within(Project::new())
    }

    fn within(project: Project) -> Self {
        let is_mended = Arc::new(AtomicBool::new(false));
        let mended = is_mended.clone();
        let registry = HttpReceiver::scripted(move |request, before| {
            let (id, is_broken) = (control_id(request), !mended.load(Ordering::SeqCst));
            match is_broken {
                true if id.starts_with("BAD") => Response::status(422).body("Sample is unknown"),
                true if id.starts_with("SLOW") => Response::status(503),
                _ => Response::status(201)
                    .header("Location", &format!("Patient/{}", before + 1))
                    .json(&json!({ "id": id })),
            }
        });
        let site = Self {
            project: project.file("lab.js", REFER),
            port: free_port(),
            registry,
            lab: HttpReceiver::accepting(),
            is_mended,
        };
        site.configure("", "");
        site
    }

    /// Adds keys, each followed by a comma, to the two destinations.
    fn configure(&self, registry: &str, lab: &str) {
        self.write_destinations("", &[self.registry(registry), self.lab(lab)]);
    }

    fn registry(&self, keys: &str) -> String {
        destination("registry", &self.registry, keys)
    }

    fn lab(&self, keys: &str) -> String {
        let keys = format!("after: [registry], transform: lab.js, {keys}");
        destination("lab", &self.lab, &keys)
    }

    fn write_destinations(&self, channel_keys: &str, destinations: &[String]) {
        let (port, list) = (self.port, destinations.join(", "));
        let source = format!("source: {{ type: mllp, listen: {port} }}");
        let yaml = format!("{source}\n{channel_keys}\ndestinations: [{list}]\n");
        self.write_channel("adt", &yaml);
    }

    fn mend(&self) {
        self.is_mended.store(true, Ordering::SeqCst);
    }

    /// Sends a message with each control id. Its last character is the patient.
    #[track_caller]
    fn send(&self, control_ids: &[&str]) {
        let mut sender = MllpClient::connect(self.port);
        for id in control_ids {
            let message = admission(id, &format!("P{}", &id[id.len() - 1..]));
            assert_eq!(sender.send(message).code, "AA");
        }
    }

    #[track_caller]
    fn command_line(&self, line: &str) -> Finished {
        self.run(&Vec::from_iter(line.split(' '))).succeeds()
    }

    /// The message's current deliveries to a destination.
    fn deliveries(&self, message: i64, destination: &str) -> Vec<Value> {
        let mut all = self.show(message)["deliveries"].as_array().unwrap().clone();
        all.retain(|it| it["destination"] == destination && it["superseded"] == false);
        all
    }

    /// Waits until the message has one delivery there, in this state, and returns it.
    #[track_caller]
    fn wait_for(&self, message: i64, destination: &str, state: &str) -> Value {
        let state_of = |delivery: &Value| delivery["state"].clone();
        let states = || Vec::from_iter(self.deliveries(message, destination).iter().map(state_of));
        eventually_eq(states, [state]);
        self.deliveries(message, destination).remove(0)
    }

    fn lab_bodies(&self) -> Vec<Value> {
        self.lab.requests().iter().map(Request::json).collect()
    }

    fn lab_ids(&self) -> Vec<Value> {
        Vec::from_iter(self.lab_bodies().iter().map(|body| body["id"].clone()))
    }

    #[track_caller]
    fn counts_are_true(&self) {
        self.run(&["doctor"]).says("counts are right");
    }
}

impl Deref for Site {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

fn destination(name: &str, receiver: &HttpReceiver, keys: &str) -> String {
    let (url, retry) = (receiver.url("/"), "retry: { delay: 20ms, maxDelay: 50ms }");
    format!("{{ name: {name}, type: http, {keys} url: '{url}', {retry} }}")
}

fn control_id(request: &Request) -> String {
    field(&request.body, "MSH-10")
}

fn referral(id: &str, patient: usize) -> Value {
    json!({ "id": id, "patient": format!("Patient/{patient}") })
}
