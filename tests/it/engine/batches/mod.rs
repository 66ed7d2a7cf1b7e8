//! Destinations that gather their outputs into batches.

mod formats;
mod kills;
mod operating;
mod repairs;
mod requests;
mod settings;
mod timing;

use std::fs;
use std::ops::Deref;

use serde_json::Value;

use crate::connectors::ssh_servers::PasswordServer;
use crate::harness::*;

const TO_FOLDER: &str = "type: file, directory: out";
/// A schedule whose time does not come during a test.
const ON_LEAP_DAYS: &str = "batch: { schedule: { cron: '0 0 29 2 *' } }";

/// A project whose channel `adt` takes MLLP, and has the destination `billing`.
struct Billing {
    project: Project,
    port: u16,
}

impl Billing {
    /// `keys` are those of the destination.
    fn new(keys: &str) -> Self {
        let billing = Self {
            project: Project::new(),
            port: free_port(),
        };
        billing.configure(keys, "");
        billing
    }

    /// The destination's transform is a function of `message` with this body, in which `id` is MSH-10.
    fn transforming(body: &str, keys: &str) -> Self {
        let billing = Self::new(&format!("transform: billing.js, {keys}"));
        let script =
            format!("export default (message) => {{ const id = message.get('MSH-10'); {body} }};");
        billing.write("billing.js", script);
        billing
    }

    /// `more` holds further lines of the channel's file.
    fn configure(&self, keys: &str, more: &str) {
        let channel = format!(
            "source: {{ type: mllp, listen: {} }}
destinations:
  - {{ name: billing, retry: {{ delay: 50ms, maxDelay: 200ms }}, {keys} }}
{more}",
            self.port
        );
        self.write_channel("adt", &channel);
    }

    #[track_caller]
    fn send(&self, control_ids: &[&str]) {
        self.send_messages(control_ids.iter().map(|id| adt(id)));
    }

    #[track_caller]
    fn send_messages<M: AsRef<[u8]>>(&self, messages: impl IntoIterator<Item = M>) {
        let mut sender = MllpClient::connect(self.port);
        for message in messages {
            assert_eq!(sender.send(message).code, "AA");
        }
    }

    #[track_caller]
    fn wait_until_gathered(&self, engine: &Engine, count: usize) {
        let gathered = || engine.destination("adt", "billing")["batch"]["gathered"].clone();
        eventually_eq(gathered, count);
    }

    /// Runs `pathways destination VERB adt/billing`.
    #[track_caller]
    fn control(&self, verb: &str) -> Finished {
        self.run(&["destination", verb, "adt/billing"]).succeeds()
    }

    /// What each file in a folder holds, in the order of their names.
    fn files(&self, folder: &str) -> Vec<String> {
        let names = self.file_names(folder).into_iter();
        Vec::from_iter(names.map(|name| self.read(&format!("{folder}/{name}"))))
    }

    fn batches(&self, folder: &str) -> Vec<Vec<String>> {
        Vec::from_iter(self.files(folder).iter().map(|file| control_ids(file)))
    }

    fn hidden_files(&self, folder: &str) -> Vec<std::path::PathBuf> {
        let entries = fs::read_dir(self.path(folder)).into_iter().flatten();
        let is_hidden = |it: &fs::DirEntry| it.file_name().to_string_lossy().starts_with('.');
        Vec::from_iter(entries.flatten().filter(is_hidden).map(|it| it.path()))
    }

    /// A message's first delivery.
    fn delivery(&self, message: i64) -> Value {
        self.show(message)["deliveries"][0].clone()
    }
}

impl Deref for Billing {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

/// The keys of a destination on a server that is reached at this port.
fn sftp(server: &PasswordServer, port: u16) -> String {
    let key = &server.host_key;
    format!(
        "type: sftp, address: '127.0.0.1:{port}', user: lab, password: secret, hostKey: '{key}'"
    )
}

/// Those of a batch's messages. It checks the envelope, and the counts in it.
#[track_caller]
fn control_ids(batch: &str) -> Vec<String> {
    let segments = Vec::from_iter(batch.split_terminator('\r'));
    let [file, batch, messages @ .., batch_end, file_end] = &segments[..] else {
        panic!("this is no batch: {segments:?}");
    };
    assert!(file.starts_with("FHS|") && batch.starts_with("BHS|"));
    let headers = messages.iter().filter(|it| it.starts_with("MSH"));
    let ids = Vec::from_iter(headers.map(|header| field(header, "MSH-10")));
    assert_eq!(*batch_end, format!("BTS|{}", ids.len()));
    assert_eq!(*file_end, "FTS|1");
    ids
}
