//! Content is encrypted with no set-up, and shows nowhere else.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::Feed;
use crate::harness::*;

const KEYS: &str = "secrets/storage.keys";

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()) {
        match path.is_dir() {
            true => files.extend(files_in(&path)),
            false => drop(files.insert(path.clone(), fs::read(path).unwrap())),
        }
    }
    files
}

#[test]
fn content_is_in_no_file_log_or_page() {
    const SECRET: &str = "Zyxwvut";
    let lab = MllpReceiver::scripted(|message, _| {
        let id = field(message, "MSH-10");
        let code = if id.ends_with('1') { "AA" } else { "AE" };
        Reply::Message(hl7("ACK", "A", &[&format!("MSA|{code}|{id}|{SECRET}")]))
    });
    let more = "    orderBy: PID-3.1\ntransform: t.js\nindex: { mrn: PID-3.1 }\n";
    let project = Project::new().settings("log: { level: debug }");
    let feed = Feed::within(project, lab.port(), more);
    feed.write(
        "t.js",
        "export default (m) => {
            console.log(m.get('PID-3'));
            if (!m.get('MSH-10').endsWith('3')) return m;
            throw Object.assign(new Error(m.get('PID-3')), { name: m.get('PID-3') });
        }",
    );
    let mut engine = feed.start();
    let mut sender = MllpClient::connect(feed.port);
    for number in 1..=3 {
        sender.send(admission(&format!("{SECRET}{number}"), SECRET));
    }
    assert_ne!(sender.send(SECRET).code, "AA");
    feed.wait_for_states(&["delivered", "failed", "failed", "failed"]);

    let mut shown = vec![engine.get("/health").1, engine.metrics(), engine.log()];
    shown.extend((1..=4).map(|id| feed.show(id).to_string()));
    shown.extend(["status", "audit"].map(|it| feed.run(&[it]).succeeds().text()));
    // A list shows the control ids, and nothing else of the content.
    let list = feed.run(&["messages"]).succeeds().text();
    shown.push((1..=3).fold(list, |list, id| {
        list.replacen(&format!("{SECRET}{id} "), "", 1)
    }));
    engine.kill();
    let stored = files_in(feed.root())
        .into_values()
        .chain([feed.stored_bytes()]);
    shown.extend(stored.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()));
    assert_eq!(shown.iter().find(|text| text.contains(SECRET)), None);
    assert!(feed.show_content(3).to_string().contains(SECRET));
}

#[test]
fn missing_or_wrong_key_stops_the_start_and_changes_nothing() {
    let lab = free_port();
    let feed = Feed::to(lab, "");
    let mut engine = feed.start();
    feed.send(&["ID1"]);
    engine.stop();
    let mode = fs::metadata(feed.path(KEYS)).unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    let right = feed.read(KEYS);
    fs::remove_file(feed.path(KEYS)).unwrap();

    let other = Project::new();
    other.start().stop();
    for wrong in [None, Some(other.read(KEYS)), Some("not a key".to_owned())] {
        wrong.inspect(|text| feed.write(KEYS, text));
        let stored = || {
            let mut files = files_in(feed.root());
            // SQLite makes these, empty of data, even to read.
            files.retain(|path, bytes| !bytes.is_empty() && !path.ends_with("pathways.db-shm"));
            files
        };
        let before = stored();
        feed.run(&["start"]).exits(3).says(KEYS);
        assert!(before == stored(), "a file has changed");
    }

    feed.write(KEYS, right);
    let _engine = feed.start();
    let lab = MllpReceiver::accepting_at(Endpoint::port(lab));
    assert_eq!(lab.wait_for(1), [adt("ID1")]);
}

#[test]
fn keys_may_come_from_the_environment_and_then_no_file_is_made() {
    let key = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8=";
    let project = Project::new()
        .settings("encryption:\n  keys: ${PATHWAYS_KEYS}")
        .env("PATHWAYS_KEYS", key);
    let lab = MllpReceiver::accepting();
    let feed = Feed::within(project, lab.port(), "");
    let engine = feed.start();
    feed.send(&["ID1"]);

    feed.wait_for_states(&["delivered"]);
    assert!(!feed.path("secrets").exists());
    assert!(!engine.log().contains(key));
}
