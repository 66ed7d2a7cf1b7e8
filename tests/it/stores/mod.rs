//! What an earlier version stored opens, whole, and what a later one stored is left alone.

mod upgrading;
mod writing;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::harness::*;

const DATABASE: &str = "data/pathways.db";
const KEY: &str = "c3RvcmVzLW9mLWV2ZXJ5LWZvcm1hdC10ZXN0LWtleSE=";
const PASSWORD: &str = "a test password";

/// Sends each message where its control id says.
const TRANSFORM: &str = "export default (message) => {
    const id = message.get('MSH-10');
    if (id.startsWith('throws')) throw new TypeError(`no ward for ${message.get('PID-3.1')}`);
    return id === 'filtered' ? null : output(message, { to: id.split('-')[0], meta: { id } });
}";

/// Leaves a record and an entry of state.
const NUMBERING: &str = "export default async (message, context) => {
    message.set('MSH-13', String(await context.state.increment('sent')));
    console.log(context.table('wards').get('4E').name);
    return message;
}";

/// The project that wrote the stores, and that opens them.
struct Site {
    project: Project,
    port: u16,
    dropping_port: u16,
    numbering_port: u16,
    admin_port: u16,
}

impl Site {
    /// The destination `down` sends to the port `down`, and the others to `lab`.
    fn new(project: Project, lab: u16, down: u16) -> Self {
        let [port, dropping_port, numbering_port, admin_port] = [(); 4].map(|()| free_port());
        let settings = format!(
            "storage: {{ retention: 36500d, failureRetention: 36500d }}
admin: {{ listen: {admin_port} }}
{}",
            key_settings()
        );
        let adt = format!(
            "source: {{ type: mllp, listen: {port} }}
transform: route.js
index: {{ mrn: PID-3.1 }}
catalog: {{ key: PID-3.1 }}
duplicates: {{ key: MSH-10, action: skip, keep: permanent }}
destinations:
  - {{ name: lab, type: mllp, address: '127.0.0.1:{lab}' }}
  - {{ name: dry, type: mllp, address: '127.0.0.1:{lab}', dryRun: true }}
  - {{ name: down, type: mllp, address: '127.0.0.1:{down}', orderBy: PID-3.1, retry: {{ delay: 1h }} }}
  - {{ name: hop, type: channel, channel: paused }}"
        );
        let paused = format!(
            "source: {{ type: channel }}
destinations: [{{ name: lab, type: mllp, address: '127.0.0.1:{lab}' }}]"
        );
        let dropping = forwarding(dropping_port, lab) + "storage: { content: dropAfterDelivery }";
        let numbering = format!(
            "source: {{ type: mllp, listen: {numbering_port} }}
transform: number.js
destinations:
  - {{ name: first, type: discard }}
  - {{ name: second, type: discard, after: [first] }}"
        );
        let project = (project.settings(&settings).file("route.js", TRANSFORM))
            .file("number.js", NUMBERING)
            .file("tables/wards.csv", "code,name\n4E,Cardiology\n")
            .channel("numbering", &numbering)
            .channel("adt", &adt)
            .channel("paused", &paused)
            .channel("dropping", &dropping);
        Self {
            project,
            port,
            dropping_port,
            numbering_port,
            admin_port,
        }
    }

    fn send(&self, control_id: &str) {
        let reply = MllpClient::connect(self.port).send(admission(control_id, "P100"));
        assert_eq!(reply.code, "AA");
    }

    /// Every message with all that is known of it, oldest first.
    fn everything(&self) -> Value {
        let messages = self.project.messages().into_iter();
        let ids = messages.map(|message| message["id"].as_i64().unwrap());
        ids.map(|id| self.project.show_content(id)).collect()
    }
}

fn formats() -> Vec<PathBuf> {
    let pattern = repository("tests/stores/format-*");
    let folders = Vec::from_iter(glob::glob(pattern.to_str().unwrap()).unwrap().flatten());
    assert!(!folders.is_empty());
    folders
}

/// Later versions may show more fields, but no other values.
#[track_caller]
fn assert_covers(shown: &Value, recorded: &Value) {
    match (shown, recorded) {
        (Value::Object(_), Value::Object(fields)) => {
            (fields.iter()).for_each(|(name, value)| assert_covers(&shown[name], value));
        }
        (Value::Array(shown), Value::Array(recorded)) if shown.len() == recorded.len() => {
            (shown.iter().zip(recorded)).for_each(|(shown, value)| assert_covers(shown, value));
        }
        _ => assert_eq!(shown, recorded),
    }
}

fn assert_opens_whole(project: Project, record: &Path) {
    let record: Value = serde_json::from_slice(&fs::read(record).unwrap()).unwrap();
    let (lab, was_down) = (MllpReceiver::accepting(), MllpReceiver::accepting());
    let site = Site::new(project, lab.port(), was_down.port());
    let project = &site.project;

    assert_covers(&site.everything(), &record["messages"]);
    let head = record["auditHead"].as_str().unwrap();
    project.run(&["audit", "verify", "--head", head]).succeeds();
    project.run(&["doctor"]).succeeds();
    assert_covers(
        &project.json(&["messages", "--where", "mrn=P100"]),
        &record["found"],
    );

    let _engine = project.start();
    was_down.wait_for(2);
    assert_eq!(was_down.control_ids(), ["down-1", "down-2"]);
    project.run(&["channel", "resume", "paused"]).succeeds();
    assert_eq!(lab.wait_for(1), [admission("hop", "P100")]);

    site.send("lab-1");
    let repeat = project.messages().pop().unwrap();
    assert_eq!(
        (&repeat["state"], &repeat["duplicateOf"]),
        (&"filtered".into(), &1.into())
    );
    project.run(&["replay", "1"]).succeeds();
    let deliveries = project.show(1)["deliveries"].clone();
    assert_eq!(deliveries[1]["eventId"], deliveries[0]["eventId"]);

    if let Some(id) = record["blocked"].as_i64() {
        assert_numbering_goes_on(&site, id);
    }

    let status = || {
        http_client().get(format!(
            "http://127.0.0.1:{}/api/v1/status",
            site.admin_port
        ))
    };
    let token = record["token"].as_str().unwrap();
    for request in [
        status().bearer_auth(token),
        status().basic_auth("viewer", Some(PASSWORD)),
    ] {
        assert_eq!(request.send().unwrap().status(), 200);
    }
}

/// From format 3 on, a store holds a numbered message with a blocked delivery.
fn assert_numbering_goes_on(site: &Site, blocked: i64) {
    let project = &site.project;
    let resume = ["destination", "resume", "numbering/first"];
    project.run(&resume).succeeds();
    MllpClient::connect(site.numbering_port).send(adt("numbered-2"));
    let next = project.messages().pop().unwrap()["id"].as_i64().unwrap();
    for (id, number) in [(blocked, "1"), (next, "2")] {
        eventually_eq(|| project.show(id)["state"].clone(), "delivered");
        let shown = project.show_content(id).to_string();
        assert!(shown.contains(&format!("|2.5|{number}")), "{shown}");
    }
}

/// A project with the SQLite store of a folder, and the record of what it holds.
fn restored_on_sqlite(folder: &Path) -> (Project, PathBuf) {
    let stored = fs::read(folder.join("sqlite.db")).unwrap();
    let project = Project::on_sqlite().file(DATABASE, stored);
    fs::set_permissions(project.path(DATABASE), fs::Permissions::from_mode(0o600)).unwrap();
    (
        project.settings(&key_settings()),
        folder.join("sqlite.json"),
    )
}

fn restored_on_postgres(folder: &Path) -> (Project, PathBuf) {
    let project = Project::on_postgres(&Cluster::shared());
    let mut restore = Command::new(postgres_program("psql"));
    restore.args(["--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file"]);
    restore.arg(folder.join("postgres.sql"));
    finish(restore.arg(project.postgres.as_ref().unwrap().url())).succeeds();
    (
        project.settings(&key_settings()),
        folder.join("postgres.json"),
    )
}

pub fn key_settings() -> String {
    format!("encryption: {{ keys: '{KEY}' }}")
}

#[test]
fn sqlite_store_of_every_format_opens_whole() {
    for folder in formats() {
        let (project, record) = restored_on_sqlite(&folder);
        assert_opens_whole(project, &record);
    }
}

#[test]
fn postgres_dump_of_every_format_opens_whole() {
    for folder in formats() {
        let (project, record) = restored_on_postgres(&folder);
        assert_opens_whole(project, &record);
    }
}

#[test]
fn store_of_a_newer_format_is_refused_untouched() {
    for project in [
        Project::on_sqlite(),
        Project::on_postgres(&Cluster::shared()),
    ] {
        project.start().stop();
        let newer = "UPDATE facts SET value = value + 1 WHERE name = 'format'";
        project.session().execute(newer);
        let stored = || {
            let tables = ["facts", "audit", "nodes"];
            let rows =
                tables.map(|table| project.session().rows(&format!("SELECT * FROM {table}")));
            (rows, fs::read(project.path(DATABASE)).ok())
        };

        let before = stored();
        for command in [&["start"][..], &["messages"], &["doctor", "--compact"]] {
            project.run(command).exits(1).says("from a newer Pathways");
        }
        assert!(before == stored());
    }
}
