//! A project with one channel, `adt`, and ways to look into its database and its files.

use std::collections::HashSet;
use std::fs;
use std::ops::Deref;

use serde_json::Value;

use crate::harness::*;

pub const DATABASE: &str = "data/pathways.db";
pub const KEY_FILE: &str = "secrets/storage.keys";
pub const FENCED: &str = "duplicates: { key: [MSH-10], action: skip, keep: permanent }";

/// Fails a message whose control id begins with THROW, and filters one that begins with DROP.
const TRANSFORM: &str = r#"export default function (message) {
  const id = message.get("MSH-10");
  if (id.startsWith("THROW")) throw new Error(`cannot take ${id}`);
  return id.startsWith("DROP") ? null : message;
}"#;
pub const TRANSFORMED: &str = "transform: transforms/adt.js";

const ENVELOPES: &str = "SELECT sealed FROM contents UNION ALL SELECT sealed FROM outputs
    UNION ALL SELECT sealed FROM replies";

pub struct Site {
    project: Project,
    /// Rejects a message whose control id begins with BAD.
    pub lab: MllpReceiver,
    pub port: u16,
}

impl Deref for Site {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Site {
    /// `more` follows the channel's one destination, `lab`.
    pub fn new(settings: &str, more: &str) -> Self {
        Self::within(Project::new(), settings, more)
    }

    /// For a test of the SQLite file itself.
    pub fn on_sqlite(settings: &str, more: &str) -> Self {
        Self::within(Project::on_sqlite(), settings, more)
    }

    fn within(project: Project, settings: &str, more: &str) -> Self {
        let lab = MllpReceiver::scripted(|message, _| {
            let is_bad = field(message, "MSH-10").starts_with("BAD");
            Reply::Code(if is_bad { "AE" } else { "AA" })
        });
        let site = Self {
            project: project
                .settings(settings)
                .file("transforms/adt.js", TRANSFORM),
            lab,
            port: free_port(),
        };
        site.configure(more);
        site
    }

    pub fn configure(&self, more: &str) {
        let channel = forwarding(self.port, self.lab.port());
        self.write_channel("adt", &format!("{channel}{more}\n"));
    }

    #[track_caller]
    pub fn send(&self, control_ids: &[&str]) {
        self.send_all(control_ids.iter().map(|id| adt(id)));
    }

    #[track_caller]
    pub fn send_all(&self, messages: impl IntoIterator<Item = String>) {
        let mut client = MllpClient::connect(self.port);
        for message in messages {
            assert_eq!(client.send(message).code, "AA");
        }
    }

    /// Runs an engine until it has brought these messages to these states.
    #[track_caller]
    pub fn holding(self, messages: &[(&str, &str)]) -> Self {
        let (control_ids, states): (Vec<_>, Vec<_>) = messages.iter().copied().unzip();
        let mut engine = self.start();
        self.send(&control_ids);
        self.wait_for_states(&states);
        engine.stop();
        self
    }

    #[track_caller]
    pub fn execute(&self, sql: &str) {
        self.session().execute(sql);
    }

    /// `SELECT COUNT(*) FROM` this.
    #[track_caller]
    pub fn count(&self, rows: &str) -> i64 {
        self.session().count(rows)
    }

    #[track_caller]
    pub fn blobs(&self, sql: &str) -> Vec<Vec<u8>> {
        self.session().blobs(sql)
    }

    /// Every sealed message, output and reply.
    pub fn envelopes(&self) -> Vec<Vec<u8>> {
        self.blobs(ENVELOPES)
    }

    /// How many of the values have left a piece in the store.
    pub fn traces_of(&self, values: &[Vec<u8>]) -> usize {
        traces_in(&self.stored_bytes(), values)
    }

    pub fn file_size(&self) -> u64 {
        fs::metadata(self.path(DATABASE)).unwrap().len()
    }

    /// Makes everything that is stored 40 days older.
    pub fn age(&self) {
        let days = 40 * 86_400_000_i64;
        self.execute(&format!(
            "BEGIN;
             UPDATE messages SET received_at = received_at - {days}, changed_at = changed_at - {days};
             UPDATE deliveries SET finished_at = finished_at - {days};
             UPDATE identities SET seen_at = seen_at - {days};
             UPDATE duplicate_keys SET seen_at = seen_at - {days};
             UPDATE jobs SET finished_at = finished_at - {days};
             COMMIT"
        ));
    }

    /// The audit entries of one action, newest first.
    #[track_caller]
    pub fn audited(&self, action: &str) -> Vec<Value> {
        let log = self.json(&["audit", "--limit", "1000"]);
        let entries = log["entries"].as_array().unwrap().iter();
        let own = entries.filter(|entry| entry["action"] == action);
        own.cloned().collect()
    }

    /// The outcomes of [`Site::audited`], oldest first.
    #[track_caller]
    pub fn outcomes(&self, action: &str) -> Vec<String> {
        let outcome = |entry: &Value| entry["outcome"].as_str().unwrap().to_owned();
        self.audited(action).iter().rev().map(outcome).collect()
    }
}

/// A destination that follows `lab`, and never gets through until something listens on the port.
pub fn second_destination(port: u16) -> String {
    format!(
        "  - {{ name: archive, type: mllp, address: '127.0.0.1:{port}', \
         retry: {{ delay: 50ms, maxDelay: 200ms }} }}\n"
    )
}

/// How many of the values have 16 of their bytes in a row in the file.
pub fn traces_in(file: &[u8], values: &[Vec<u8>]) -> usize {
    assert!(!values.is_empty(), "there is nothing to look for");
    let pieces: HashSet<&[u8]> = values.iter().flat_map(|v| v.chunks_exact(16)).collect();
    let mut first_bytes = vec![false; 1 << 16];
    let start = |piece: &[u8]| usize::from(u16::from_be_bytes([piece[0], piece[1]]));
    for piece in &pieces {
        first_bytes[start(piece)] = true;
    }
    let candidates = file
        .windows(16)
        .filter(|w| w[..4] != [0; 4] && first_bytes[start(w)]);
    let found: HashSet<&[u8]> = candidates.filter(|w| pieces.contains(w)).collect();
    let is_found = |value: &&Vec<u8>| value.chunks_exact(16).any(|piece| found.contains(piece));
    values.iter().filter(is_found).count()
}

/// A message with so many bytes of notes.
pub fn padded(control_id: &str, bytes: usize) -> String {
    format!("{}NTE|1||{}\r", adt(control_id), "x".repeat(bytes))
}
