//! A busy engine acknowledges from its intake journal, and every promise holds all the same.

mod files;

use std::fs;
use std::ops::Range;

use nix::sys::signal::Signal;

use super::strace::{Call, Strace, start_traceable};
use crate::harness::*;

const JOURNAL: &str = "data/pathways.db-intake";

struct Busy {
    engine: Engine,
    project: Project,
    port: u16,
    lab: MllpReceiver,
    client: MllpClient,
    /// In the order in which they were acknowledged.
    control_ids: Vec<String>,
}

impl Busy {
    fn start(more: &str) -> Self {
        let (port, lab) = (free_port(), MllpReceiver::accepting());
        let project = Project::on_sqlite()
            .file("same.js", "export default (message) => message;")
            .channel("adt", &(forwarding(port, lab.port()) + more));
        let mut busy = Self {
            engine: start_traceable(&project),
            client: MllpClient::connect(port),
            control_ids: Vec::new(),
            project,
            port,
            lab,
        };
        busy.burst();
        assert!(busy.project.path(JOURNAL).exists());
        busy
    }

    fn restart(&mut self) {
        self.engine = self.project.start();
        self.client = MllpClient::connect(self.port);
        self.burst();
    }

    /// Sends so many at once that the next ones go to the journal.
    fn burst(&mut self) {
        let first = self.control_ids.len();
        let control_ids = Vec::from_iter((first..first + 70).map(|number| format!("B{number}")));
        let frames = control_ids.iter().flat_map(|id| frame(adt(id)));
        self.client.write(Vec::from_iter(frames));
        (control_ids.iter()).for_each(|_| assert_eq!(self.client.read().code, "AA"));
        self.control_ids.extend(control_ids);
    }

    fn send(&mut self, control_id: &str) {
        assert_eq!(self.client.send(adt(control_id)).code, "AA");
        self.control_ids.push(control_id.to_owned());
    }

    /// Leaves the engine busy, and its journal empty.
    fn wait_until_filed(&mut self) {
        let session = self.project.session();
        let finished = || session.count("messages WHERE state IN ('delivered', 'filtered')");
        eventually_eq(finished, self.control_ids.len() as i64);
        self.burst();
        eventually_eq(|| self.journal_bytes().len(), 0);
    }

    /// Leaves these in the journal alone, by keeping the engine from the database until `end`.
    fn strand(&mut self, control_ids: &[&str], end: impl FnOnce(&mut Engine)) {
        self.wait_until_filed();
        let (session, filed) = (self.project.session(), self.control_ids.len() as i64);
        session.execute("BEGIN IMMEDIATE");
        control_ids.iter().for_each(|id| self.send(id));
        end(&mut self.engine);
        assert_eq!(session.count("messages"), filed);
        session.execute("ROLLBACK");
    }

    /// All but the zeros.
    fn journal_bytes(&self) -> Vec<u8> {
        let bytes = fs::read(self.project.path(JOURNAL)).unwrap_or_default();
        let written = bytes.chunks(4096).filter(|block| **block != [0; 4096]);
        Vec::from_iter(written).concat()
    }

    fn found(&self, control_id: &str) -> Vec<i64> {
        let term = format!("controlId={control_id}");
        let page = self.project.json(&["messages", "--where", &term]);
        let messages = page["messages"].as_array().unwrap().iter();
        messages.map(|it| it["id"].as_i64().unwrap()).collect()
    }

    /// A kill may repeat the delivery that was under way.
    fn delivers_all_in_order(&self) {
        let delivered = || {
            let mut control_ids = self.lab.control_ids();
            control_ids.dedup();
            control_ids
        };
        eventually_eq(delivered, self.control_ids.clone());
    }
}

/// Where each frame of the journal is, oldest first.
fn frames_in(journal: &[u8]) -> Vec<Range<usize>> {
    let mut frames = Vec::new();
    for mut start in [0, journal.len() / 2] {
        while let length @ 1.. = u32::from_be_bytes(*journal[start..].first_chunk().unwrap()) {
            frames.push(start..start + 20 + length as usize);
            start += 20 + length as usize;
        }
    }
    frames.sort_by_key(|frame| &journal[frame.start..][12..20]);
    frames
}

#[test]
fn no_acknowledgement_leaves_before_the_journal_is_synced() {
    let mut busy = Busy::start("");
    let watch = [
        "trace=/^(p?write.*|send.*|fdatasync)$",
        "inject=fdatasync:delay_enter=30000",
    ];
    let strace = Strace::attach(&busy.engine, &watch);
    eventually_eq(|| busy.journal_bytes().len(), 0);
    busy.burst();
    busy.send("LAST");

    let calls = strace.finish();
    let answer = calls.iter().find(|call| call.mentions("MSA|AA|B139"));
    let answered = answer.unwrap().began;
    let of_journal = calls.iter().filter(|it| it.mentions("pathways.db-intake"));
    let earlier = Vec::from_iter(of_journal.filter(|call| call.began < answered));
    let appends =
        |call: &&&Call| call.name == "pwrite64" && call.strings[1].iter().any(|byte| *byte != 0);
    let appended = earlier.iter().rfind(appends).unwrap().ended;
    let mut syncs = earlier.iter().filter(|it| it.name == "fdatasync");
    assert!(syncs.any(|sync| sync.began > appended && sync.ended < answered));
}

#[test]
fn a_command_finds_what_was_just_acknowledged() {
    let mut busy = Busy::start("");
    for (control_id, id) in [("A", 71), ("B", 72), ("C", 73)] {
        busy.send(control_id);
        assert_eq!(busy.found(control_id), [id]);
    }
    busy.burst();
    busy.engine.stop();
    assert!(!busy.project.path(JOURNAL).exists());
    assert_eq!(busy.found("B142"), [143]);
}

#[test]
fn a_command_files_what_a_suspended_engine_has_acknowledged_and_that_is_stored_once() {
    let mut busy = Busy::start("");
    busy.strand(&["A"], |engine| engine.suspend());
    assert_eq!(busy.found("A"), [141]);
    busy.project.run(&["keys", "rotate"]).succeeds();

    busy.engine.signal(Signal::SIGCONT);
    eventually("the engine is ready", || busy.engine.is_ready());
    busy.send("B");
    busy.delivers_all_in_order();
    assert_eq!([busy.found("A"), busy.found("B")], [[141], [142]]);
}

#[test]
fn what_a_killed_engine_left_is_sealed_and_reaches_a_backup_with_its_duplicate_keys() {
    let mut busy = Busy::start("duplicates: { key: [MSH-10], action: skip }");
    busy.strand(&["STRANDED", "STRANDED", "B0"], Engine::kill);
    let left = busy.journal_bytes();
    assert!(!left.is_empty() && !String::from_utf8_lossy(&left).contains("STRANDED"));

    busy.project.run(&["backup", "copy.db"]).succeeds();
    assert!(!busy.project.path(JOURNAL).exists());
    let copy = Session::sqlite(&busy.project.path("copy.db"));
    let originals = "SELECT COALESCE(duplicate_of, 0) FROM messages WHERE id > 140 ORDER BY id";
    assert_eq!(copy.integers(originals), [0, 141, 1]);

    busy.engine = busy.project.start();
    busy.control_ids.truncate(141);
    busy.delivers_all_in_order();
    assert_eq!(busy.lab.messages().pop(), Some(adt("STRANDED")));
    busy.project.run(&["doctor"]).succeeds();
}

#[test]
fn a_torn_last_frame_is_passed_over() {
    let mut busy = Busy::start("");
    busy.strand(&["A"], Engine::kill);
    let mut journal = fs::read(busy.project.path(JOURNAL)).unwrap();
    let Range { start, end } = frames_in(&journal)[0].clone();
    // The start of a second frame, which names the next id.
    journal.copy_within(start..start.midpoint(end), end);
    journal[end + 19] += 1;
    busy.project.write(JOURNAL, journal);

    busy.engine = busy.project.start();
    busy.delivers_all_in_order();
    busy.project.run(&["doctor"]).succeeds();
}

#[test]
fn a_journal_that_was_removed_after_a_kill_is_reported() {
    let mut busy = Busy::start("");
    busy.strand(&["A", "B"], Engine::kill);
    fs::remove_file(busy.project.path(JOURNAL)).unwrap();
    let doctor = busy.project.run(&["doctor"]).exits(1);
    doctor.says("acknowledged messages are missing");
}

#[test]
fn a_journal_that_is_removed_beside_its_engine_costs_nothing() {
    let mut busy = Busy::start("");
    fs::remove_file(busy.project.path(JOURNAL)).unwrap();
    busy.burst();
    busy.send("A");
    busy.delivers_all_in_order();
}

#[test]
fn large_and_refused_messages_keep_their_place_among_those_of_the_journal() {
    let mut busy = Busy::start("");
    busy.send("BEFORE");
    let large = format!("{}NTE|1||{}\r", adt("LARGE"), "x".repeat(400_000));
    assert_eq!(busy.client.send(large).code, "AA");
    busy.control_ids.push("LARGE".to_owned());
    busy.send("BETWEEN");
    assert_ne!(busy.client.send("not HL7").code, "AA");
    busy.send("AFTER");
    busy.delivers_all_in_order();
    assert_eq!([busy.found("LARGE"), busy.found("AFTER")], [[72], [75]]);
}

#[test]
fn a_disk_that_fails_or_fills_refuses_messages_and_loses_none() {
    for fault in ["fdatasync:error=EIO", "pwrite64:error=ENOSPC"] {
        let mut busy = Busy::start("");
        let inject = format!("inject={fault}");
        let strace = Strace::attach(&busy.engine, &["trace=fdatasync,pwrite64", &inject]);
        assert_eq!(busy.client.send(adt("REFUSED")).code, "AR");
        eventually_eq(|| busy.engine.get("/health").0, 503);

        drop(strace);
        eventually_eq(|| busy.engine.get("/health").0, 200);
        busy.burst();
        busy.delivers_all_in_order();
    }
}
