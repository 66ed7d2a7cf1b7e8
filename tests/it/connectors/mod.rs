//! MLLP, files and SFTP, in and out.

mod discard;
mod file_destination;
mod file_keeping;
pub mod file_schedule;
mod file_source;
mod mllp_destination;
mod mllp_replies;
mod mllp_source;
mod mllp_tls;
mod python_hl7;
mod respond;
mod sftp;
mod sftp_habits;
mod sftp_known_hosts;
pub mod sftp_mailbox;
pub mod ssh_servers;
mod timer;

use crate::harness::*;

/// A channel with this source and this destination, each given as the keys of a one-line map.
fn channel(source: &str, destination: &str) -> String {
    format!(
        "source: {{ {source} }}
destinations:
  - {{ name: lab, retry: {{ delay: 50ms, maxDelay: 200ms }}, {destination} }}
"
    )
}

/// The keys of an MLLP destination.
fn to(receiver: &MllpReceiver) -> String {
    format!("type: mllp, address: '{}'", receiver.address())
}

/// A running channel, `adt`, that listens for MLLP.
struct Relay {
    engine: Engine,
    project: Project,
    port: u16,
}

impl Relay {
    /// `source` holds more keys for the listener.
    fn start(source: &str, destination: &str) -> Self {
        Self::start_in(Project::new(), "", source, destination)
    }

    /// `more` holds further lines of the channel's file.
    fn start_in(project: Project, more: &str, source: &str, destination: &str) -> Self {
        let port = free_port();
        let source = format!("type: mllp, listen: {port}, {source}");
        project.write_channel("adt", &(channel(&source, destination) + more));
        Self {
            engine: project.start(),
            project,
            port,
        }
    }

    fn connect(&self) -> MllpClient {
        MllpClient::connect(self.port)
    }

    /// Sends messages that must be accepted.
    #[track_caller]
    fn send_all<M: AsRef<[u8]>>(&self, messages: impl IntoIterator<Item = M>) {
        let mut sender = self.connect();
        for message in messages {
            assert_eq!(sender.send(message).code, "AA");
        }
    }

    /// A message's first delivery.
    fn delivery(&self, id: i64) -> serde_json::Value {
        self.project.show(id)["deliveries"][0].clone()
    }

    /// Waits until a message's first delivery has this error, and returns its hint.
    #[track_caller]
    fn wait_for_error(&self, id: i64, code: &str) -> String {
        eventually_eq(|| self.delivery(id)["lastError"]["code"].clone(), code);
        self.delivery(id)["lastError"]["hint"].to_string()
    }
}

/// An ADT^A08 with MSH-15 and MSH-16.
fn enhanced(control_id: &str, accept: &str, application: &str) -> String {
    adt(control_id).replace("|2.5\r", &format!("|2.5|||{accept}|{application}\r"))
}

/// An ORU^R01 with an embedded document of 30 MB.
fn with_document() -> String {
    let document = format!("OBX|1|ED|PDF||^AP^PDF^Base64^{}", "QUJD".repeat(7_500_000));
    hl7("ORU^R01", "ID1", &[&document])
}

fn numbered(count: usize) -> Vec<String> {
    (1..=count).map(|n| adt(&format!("ID{n}"))).collect()
}

/// An ADT^A08 for `Åström`, with this MSH-18.
fn astrom(charset: &str) -> String {
    let header = format!("|2.5||||||{charset}\r");
    adt("ID1")
        .replace("Sample", "Åström")
        .replace("|2.5\r", &header)
}

fn latin_1(text: &str) -> Vec<u8> {
    text.chars().map(|c| u8::try_from(c).unwrap()).collect()
}

#[track_caller]
fn wait_for_health(engine: &Engine, text: &str) {
    eventually(&format!("/health says {text:?}"), || {
        engine.get("/health").1.contains(text)
    });
}
