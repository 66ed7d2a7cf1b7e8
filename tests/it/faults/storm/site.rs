//! The project under test, with its database and its receivers.

use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use rand::prelude::*;
use serde_json::Value;

use super::ledger::{Ledger, QUEUES};
use super::receivers::Receiver;
use crate::harness::*;

/// Small, so that the bound on repeats means something.
pub const WINDOW: usize = 16;

pub const LEASE: Duration = Duration::from_secs(3);

/// The exit codes of a command that works.
pub const DONE: &[i32] = &[0];
/// There may be nothing to skip, a replay may fail again, and `status` tells of trouble.
pub const DONE_OR_REFUSED: &[i32] = &[0, 1];

const TRANSFORM: &str = r#"export default function (message, context) {
  if (message.get("PV1-2") === "THROW") throw new Error("as asked");
  message.set("MSH-13", String(context.messageId));
  return message;
}"#;

const FILES: &str = "
source: { type: file, directory: in, poll: 20ms, settle: 20ms, after: delete }
destinations: [{ name: next, type: channel, channel: hopped, retry: { delay: 5ms } }]
";

pub struct Site {
    project: Project,
    pub seed: u64,
    pub ledger: Arc<Mutex<Ledger>>,
    /// One for each of [`QUEUES`].
    pub receivers: Vec<Receiver>,
    pub nodes: Vec<Ports>,
}

/// Where one node listens.
pub struct Ports {
    pub kept: u16,
    pub brief: u16,
    pub once: u16,
    pub health: u16,
}

impl Deref for Site {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Site {
    pub fn alone(seed: u64) -> Self {
        Self::new(seed, 1, Project::on_sqlite())
    }

    /// The server would lose the latest commits in a crash, if the engine did not insist.
    pub fn three_nodes(seed: u64) -> Self {
        let cluster = Cluster::private("synchronous_commit = off");
        Self::new(seed, 3, Project::on_postgres(&cluster))
    }

    fn new(seed: u64, nodes: usize, project: Project) -> Self {
        let settings = format!("storage: {{ window: {WINDOW}, lease: {LEASE:?} }}");
        let ledger = Arc::<Mutex<Ledger>>::default();
        let receiver = |queue: usize| {
            let dice = StdRng::seed_from_u64(seed ^ (queue as u64 + 1) << 32);
            Receiver::flaky(queue, ledger.clone(), dice)
        };
        let ports = |_| Ports {
            kept: free_port(),
            brief: free_port(),
            once: free_port(),
            health: free_port(),
        };
        let site = Self {
            project: project.settings(&settings).channel("files", FILES),
            receivers: (0..QUEUES.len()).map(receiver).collect(),
            nodes: (0..nodes).map(ports).collect(),
            seed,
            ledger,
        };
        site.write_version(0);
        site
    }

    /// Each version has another script and other destinations, which behave the same. Every other
    /// one has other sources too.
    pub fn write_version(&self, version: usize) {
        self.write("transforms/stamp.js", format!("{TRANSFORM} // {version}"));
        let mllp = |variable: &str, port: u16| {
            let most = 100 + version / 2;
            format!(
                "source:\n  type: mllp\n  listen: ${{{variable}:-{port}}}\n  maxConnections: {most}"
            )
        };
        let skipping = "\nduplicates: { key: [MSH-10], action: skip }\n\
                        destinations: [{ name: nowhere, type: discard }]";
        self.write_channel("once", &(mllp("ONCE", self.nodes[0].once) + skipping));
        let brief = "\nstorage: { content: dropAfterDelivery, retention: 1s }";
        let channels = [
            ("kept", mllp("KEPT", self.nodes[0].kept)),
            ("brief", mllp("BRIEF", self.nodes[0].brief) + brief),
            ("hopped", "source: { type: channel }".to_owned()),
        ];
        for (name, start) in channels {
            let rest = self.destinations(name, 100 + version);
            let yaml = format!("{start}\ntransform: transforms/stamp.js\ndestinations:\n{rest}");
            self.write_channel(name, &yaml);
        }
    }

    fn destinations(&self, channel: &str, timeout: usize) -> String {
        let mut yaml = String::new();
        for (queue, receiver) in QUEUES.iter().zip(&self.receivers) {
            if queue.channel != channel {
                continue;
            }
            let (name, port) = (queue.name, receiver.port());
            let lanes = match queue.lanes {
                1 => String::new(),
                lanes => format!("orderBy: PID-3.1, concurrency: {lanes}"),
            };
            yaml += &format!(
                "  - {{ name: {name}, type: mllp, address: '127.0.0.1:{port}', \
                 timeout: {timeout}s, retry: {{ delay: 5ms, maxDelay: 50ms }}, {lanes} }}\n"
            );
        }
        yaml
    }

    /// Runs a command. On SQLite it must work at once; a database server may be restarting, or may
    /// end a transaction that a busy machine held up.
    #[track_caller]
    pub fn operate(&self, line: &str, codes: &[i32]) -> Finished {
        let arguments = Vec::from_iter(line.split(' '));
        eventually_some(&format!("`{line}` works"), || {
            let finished = self.run(&arguments);
            let worked = codes.contains(&finished.code);
            let may_retry = finished.text().contains("PostgreSQL");
            assert!(worked || may_retry, "`{line}`: {finished:?}");
            worked.then_some(finished)
        })
    }

    /// The files and messages that are still on their way.
    pub fn unfinished(&self) -> u64 {
        let files = self.path("in").read_dir().unwrap().count() as u64;
        let count = |of: &Value, states: &[&str]| -> u64 {
            states.iter().filter_map(|state| of[state].as_u64()).sum()
        };
        let status = self.operate("status --json", DONE_OR_REFUSED).json();
        let waiting = status["channels"]
            .as_array()
            .unwrap()
            .iter()
            .map(|channel| {
                let queues = channel["destinations"].as_array().unwrap().iter();
                let queued: u64 = queues.map(|it| count(it, &["pending", "retrying"])).sum();
                queued + count(&channel["messages"], &["received"])
            });
        files + waiting.sum::<u64>()
    }
}
