//! Scripts that ask and remember: waiting for look-ups, state, the record, and replaying from it.

mod asking;
mod commands;
mod numbering;
mod remembering;
mod replaying;
mod storing;

use std::ops::Deref;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::harness::*;

/// What the patient index says of the message.
const ASK: &str = "(await context.lookup('index', { id })).body.name";
const COUNT: &str = "await context.state.increment('n')";

/// How the patient index behaves.
#[derive(Clone, Copy)]
enum Index {
    /// With this word and the control id.
    Answers(&'static str),
    Down,
    /// It answers nothing about a control id that begins with SLOW, until it is told otherwise.
    Hesitates,
}

/// A channel, `adt`, whose transform puts a value into PID-2, and which can ask a patient index.
struct Site {
    project: Project,
    port: u16,
    lab: MllpReceiver,
    index: HttpReceiver,
    behaviour: Arc<Mutex<Index>>,
}

impl Deref for Site {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        self.index_is(Index::Down);
    }
}

/// A transform that runs the statements, and then puts the value of the expression into PID-2.
fn script(statements: &str, expression: &str) -> String {
    format!(
        "export default async function (message, context) {{
  const id = message.get('MSH-10');
  {statements}
  return message.set('PID-2', String({expression}));
}}"
    )
}

fn answer(behaviour: &Mutex<Index>, id: &str) -> Response {
    loop {
        let now = *behaviour.lock();
        let word = match now {
            Index::Down => return Response::status(503),
            Index::Hesitates if id.starts_with("SLOW") => {
                thread::sleep(Duration::from_millis(5));
                continue;
            }
            Index::Hesitates => "old",
            Index::Answers(word) => word,
        };
        return Response::status(200).json(&json!({ "name": format!("{word}-{id}") }));
    }
}

impl Site {
    fn new(statements: &str, expression: &str) -> Self {
        Self::within(Project::new(), statements, expression)
    }

    fn within(project: Project, statements: &str, expression: &str) -> Self {
        let behaviour = Arc::new(Mutex::new(Index::Answers("old")));
        let shared = behaviour.clone();
        let site = Self {
            project,
            port: free_port(),
            lab: MllpReceiver::accepting(),
            index: HttpReceiver::scripted(move |request, _| answer(&shared, &request.target[1..])),
            behaviour,
        };
        site.transform(statements, expression);
        site.configure("");
        site
    }

    /// `more` follows the channel's one destination, `lab`.
    fn configure(&self, more: &str) {
        let (channel, url) = (
            forwarding(self.port, self.lab.port()),
            self.index.url("/{id}"),
        );
        let index = format!("lookups:\n  index: {{ type: http, url: '{url}', timeout: 10m }}");
        let yaml = format!("{channel}{more}\ntransform: adt.js\n{index}\n");
        self.write_channel("adt", &yaml);
    }

    fn transform(&self, statements: &str, expression: &str) {
        self.write("adt.js", script(statements, expression));
    }

    fn index_is(&self, behaviour: Index) {
        *self.behaviour.lock() = behaviour;
    }

    /// An engine that reads changed files only when it is told to.
    #[track_caller]
    fn engine(&self) -> Engine {
        self.start_with(&["--no-watch"])
    }

    #[track_caller]
    fn send(&self, control_ids: &[impl AsRef<str>]) {
        let mut client = MllpClient::connect(self.port);
        for id in control_ids {
            assert_eq!(client.send(adt(id.as_ref())).code, "AA");
        }
    }

    /// Waits until the lab has so many messages and no delivery waits, and gives each PID-2.
    #[track_caller]
    fn values(&self, count: usize) -> Vec<String> {
        self.lab.wait_for(count);
        eventually_eq(|| self.count("deliveries WHERE finished_at IS NULL"), 0);
        values_at(&self.lab)
    }

    /// Runs a command whose words are parted by spaces.
    #[track_caller]
    fn line(&self, line: &str) -> Finished {
        self.run(&Vec::from_iter(line.split(' ')))
    }

    /// The value of a key of the channel's state.
    #[track_caller]
    fn state(&self, key: &str) -> Value {
        self.json(&["state", "get", "--channel", "adt", key])["value"].clone()
    }

    #[track_caller]
    fn count(&self, rows: &str) -> i64 {
        self.session().count(rows)
    }

    fn stores(&self, bytes: impl AsRef<[u8]>) -> bool {
        memchr::memmem::find(&self.stored_bytes(), bytes.as_ref()).is_some()
    }
}

fn values_at(receiver: &MllpReceiver) -> Vec<String> {
    Vec::from_iter(receiver.messages().iter().map(|it| field(it, "PID-2")))
}

fn numbered(prefix: &str, count: usize) -> Vec<String> {
    Vec::from_iter((1..=count).map(|number| format!("{prefix}{number}")))
}
