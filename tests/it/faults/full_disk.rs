//! On a disk that is full, the commands that make room work.

use std::fs::{self, File};
use std::process::Command;

use crate::harness::*;

const DISK_BYTES: u64 = 12 << 20;

struct SmallDisk {
    project: Project,
    port: u16,
    _lab: MllpReceiver,
}

impl SmallDisk {
    /// The receiver answers every message with this code.
    fn new(answer: &'static str) -> Self {
        Self::of(DISK_BYTES, answer)
    }

    fn of(bytes: u64, answer: &'static str) -> Self {
        let lab = MllpReceiver::scripted(move |_, _| Reply::Code(answer));
        let port = free_port();
        let project = Project::on_sqlite().channel("adt", &forwarding(port, lab.port()));
        let library = project.path("small_disk.so");
        let mut clang = Command::new(std::env::var("CLANG").unwrap_or("clang".to_owned()));
        clang.args(["-shared", "-fPIC", "-o"]).arg(&library);
        finish(clang.arg(repository("tests/it/faults/small_disk.c"))).succeeds();
        let folder = project.root().canonicalize().unwrap().join("data");
        let project = project
            .env("LD_PRELOAD", library.to_str().unwrap())
            .env("DISK_FOLDER", folder.to_str().unwrap())
            .env("DISK_BYTES", &bytes.to_string());
        Self {
            project,
            port,
            _lab: lab,
        }
    }

    fn send(&self) -> String {
        let message = format!("{}NTE|1||{}\r", adt("ID"), "x".repeat(150_000));
        MllpClient::connect(self.port).send(message).code
    }

    fn send_and_wait(&self, state: &str) {
        (0..8).for_each(|_| assert_eq!(self.send(), "AA"));
        self.project.wait_for_states(&[state; 8]);
    }

    /// Another program takes every byte that is left.
    fn fill(&self) {
        let length = |name: &String| fs::metadata(self.project.path("data").join(name)).unwrap();
        let names = self.project.file_names("data");
        let used: u64 = names.iter().map(|name| length(name).len()).sum();
        let filler = File::create(self.project.path("data/filler")).unwrap();
        filler.set_len(DISK_BYTES - used).unwrap();
    }

    fn keep_nothing(&self) {
        let storage = "storage: { retention: 1s, failureRetention: 1s }";
        self.project.write_settings(storage);
        eventually("all have expired", || {
            let young = "messages WHERE changed_at > unixepoch('subsec') * 1000 - 1000";
            self.project.session().count(young) == 0
        });
    }
}

#[test]
fn retention_makes_room_on_a_disk_that_the_engine_has_filled() {
    let disk = SmallDisk::new("AA");
    let engine = disk.project.start_with(&["--no-watch"]);
    let accepted = (0..200).take_while(|_| disk.send() == "AA").count();
    assert!((8..200).contains(&accepted), "{accepted}");
    engine.wait_for_log("disk is full");

    disk.keep_nothing();
    let report = disk.project.json(&["retention", "--apply"]);
    assert!(report["messages"].as_u64().unwrap() > 0, "{report}");
    eventually("messages are taken", || disk.send() == "AA");
}

#[test]
fn a_busy_engine_that_fills_its_disk_stores_just_what_it_has_acknowledged() {
    let disk = SmallDisk::of(2 * DISK_BYTES, "AA");
    let mut engine = disk.project.start_with(&["--no-watch"]);
    let mut client = MllpClient::connect(disk.port);
    client.write(Vec::from_iter((0..70).flat_map(|_| frame(adt("ID")))));
    (0..70).for_each(|_| assert_eq!(client.read().code, "AA"));
    let accepted = (0..400).take_while(|_| disk.send() == "AA").count();
    assert!(disk.project.path("data/pathways.db-intake").exists());
    engine.wait_for_log("disk is full");
    engine.kill();

    let newest = disk.project.json(&["messages", "--limit", "1"]);
    assert_eq!(newest["messages"][0]["id"], 70 + accepted);
    assert_eq!(
        disk.project.session().count("contents"),
        70 + accepted as i64
    );
}

#[test]
fn retention_makes_room_on_a_disk_that_another_program_has_filled() {
    let disk = SmallDisk::new("AA");
    let engine = disk.project.start_with(&["--no-watch"]);
    disk.send_and_wait("delivered");
    disk.fill();
    eventually("messages are refused", || disk.send() == "AR");

    disk.keep_nothing();
    let report = disk.project.json(&["retention", "--apply"]);
    assert!(report["messages"].as_u64().unwrap() >= 8, "{report}");
    eventually("the engine is ready", || engine.is_ready());
    assert_eq!(disk.send(), "AA");
}

#[test]
fn backup_clear_purge_and_compact_work_on_a_full_disk_without_an_engine() {
    let disk = SmallDisk::new("AE");
    let mut engine = disk.project.start();
    disk.send_and_wait("failed");
    engine.stop();
    disk.keep_nothing();
    disk.fill();

    disk.project.run(&["backup", "copy.db"]).succeeds();
    disk.project.run(&["clear", "1"]).succeeds();
    let purge = ["failures", "purge", "--apply", "--yes"];
    assert_eq!(disk.project.json(&purge)["deleted"], 7);
    let compacted = disk.project.json(&["doctor", "--compact"]);
    assert!(compacted["bytesAfter"].as_u64() < compacted["bytesBefore"].as_u64());
}

#[test]
fn an_older_store_on_a_full_disk_asks_for_room_and_upgrades_once_it_has_some() {
    // The first has no room for the log's index, and the second none for the upgrade.
    for room in [0, 40 << 10] {
        let disk = SmallDisk::new("AA");
        let project = &disk.project;
        let stored = fs::read(repository("tests/stores/format-1/sqlite.db")).unwrap();
        project.write("data/pathways.db", stored);
        project.write_settings(&crate::stores::key_settings());
        project.session().execute("PRAGMA journal_mode = WAL");
        disk.fill();
        let filler = project.path("data/filler");
        let file = File::options().write(true).open(&filler).unwrap();
        file.set_len(file.metadata().unwrap().len() - room).unwrap();

        for command in [&["retention", "--apply"][..], &["doctor"]] {
            let refused = project.run(command).exits(1).says("takes free room");
            refused
                .never_says("retention --apply")
                .never_says("restore");
        }
        fs::remove_file(filler).unwrap();
        project.run(&["messages"]).succeeds();
    }
}
