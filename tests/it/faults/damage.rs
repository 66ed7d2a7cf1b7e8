//! One bad message fails alone: a damaged or swapped ciphertext, or one that crashes the engine.

use std::collections::HashMap;
use std::fs;

use nix::libc;
use nix::sys::signal::Signal;

use crate::harness::*;

/// Never returns from a message called POISON.
const TRANSFORM: &str = r#"export default function (message) {
  while (message.get("MSH-10") === "POISON");
  return message;
}"#;

struct Site {
    project: Project,
    port: u16,
    lab: MllpReceiver,
}

impl Site {
    fn new() -> Self {
        let (port, lab) = (free_port(), MllpReceiver::accepting());
        let more = "transform: transforms/adt.js\nlimits: { time: 1h }";
        let project = Project::new()
            .file("transforms/adt.js", TRANSFORM)
            .channel("adt", &(forwarding(port, lab.port()) + more));
        Self { project, port, lab }
    }

    fn send(&self, control_ids: &[&str]) {
        let mut client = MllpClient::connect(self.port);
        for control_id in control_ids {
            assert_eq!(client.send(adt(control_id)).code, "AA");
        }
    }

    /// Sends three messages, and ends three engines while they transform the second.
    fn end_three_times_in_a_transform(&self, end: impl Fn(&Engine)) {
        for life in 1..=3 {
            let mut engine = self.project.start();
            if life == 1 {
                self.send(&["BEFORE", "POISON", "AFTER"]);
            }
            spinning_thread(&engine);
            end(&engine);
            assert_eq!(engine.exit_code(), None);
            assert_eq!(self.project.states()[1..], ["received"; 2]);
        }
    }

    /// Of nine rows, leaves only 1, 5 and 9 sound.
    fn damage(&self, table: &str) {
        let store = self.project.session();
        let mut sealed = store.blobs(&format!("SELECT sealed FROM {table} ORDER BY id"));
        sealed[1][60] ^= 1;
        sealed.swap(2, 3);
        // Where the envelope names its key.
        sealed[5][2] ^= 1;
        sealed[6].truncate(10);
        sealed[7] = store
            .blobs("SELECT digest FROM messages WHERE id = 8")
            .remove(0);
        for (id, bytes) in (1..).zip(sealed) {
            let bytes = store.literal(&bytes);
            store.execute(&format!(
                "UPDATE {table} SET sealed = {bytes} WHERE id = {id}"
            ));
        }
    }

    /// Starts an engine, and expects the damaged messages to fail with their code at `pointer`.
    fn only_the_damaged_fail(&self, first: &str, pointer: &str) {
        let engine = self.project.start();
        let is_sound = |id: i64| id % 4 == 1;
        let state = |id| if is_sound(id) { "delivered" } else { "failed" };
        let states = Vec::from_iter((1..=9).map(state));
        self.project.wait_for_states(&states);
        assert_eq!(self.lab.control_ids(), [first, "5", "9"]);
        for id in (1..=9).filter(|&id| !is_sound(id)) {
            let shown = self.project.show(id);
            assert_eq!(shown.pointer(pointer).unwrap(), "unreadable", "{shown}");
        }
        assert_eq!(engine.get("/health").0, 200);
        self.project.run(&["doctor"]).exits(1);
    }
}

#[test]
fn a_damaged_or_swapped_message_fails_alone() {
    let site = Site::new();
    let mut engine = site.project.start();
    site.send(&["POISON", "2", "3", "4", "5", "6", "7", "8", "9"]);
    engine.kill();
    let harmless = "export default (message) => message;";
    site.project.write("transforms/adt.js", harmless);

    site.damage("contents");
    site.only_the_damaged_fail("POISON", "/error/code");
}

#[test]
fn a_damaged_or_swapped_output_fails_alone() {
    let site = Site::new();
    let mut engine = site.project.start();
    let destination = |verb| site.project.run(&["destination", verb, "adt/lab"]);
    destination("pause").succeeds();
    site.send(&["1", "2", "3", "4", "5", "6", "7", "8", "9"]);
    site.project.wait_for_states(&["queued"; 9]);
    engine.stop();
    destination("resume").succeeds();

    site.damage("outputs");
    site.only_the_damaged_fail("1", "/deliveries/0/lastError/code");
}

#[test]
fn a_message_that_crashes_the_engine_is_failed_after_three_tries() {
    let site = Site::new();
    site.end_three_times_in_a_transform(abort_the_transform);

    let _engine = site.project.start();
    (site.project).wait_for_states(&["delivered", "failed", "delivered"]);
    assert_eq!(site.project.show(2)["error"]["code"], "ends-the-engine");
    assert_eq!(site.lab.control_ids(), ["BEFORE", "AFTER"]);
}

#[test]
fn a_later_transform_or_on_reply_that_crashes_the_engine_fails_its_delivery_after_three_tries() {
    for key in ["transform: poison.js", "onReply: judge.js"] {
        let site = Site::new();
        let judge = r#"export default ({ body }) => { while (body.includes("POISON")); };"#;
        site.project.write("poison.js", TRANSFORM);
        site.project.write("judge.js", judge);
        let (port, address) = (site.port, site.lab.address());
        let channel = format!(
            "source: {{ type: mllp, listen: {port} }}
limits: {{ time: 1h }}
destinations:
  - {{ name: lab, type: mllp, address: '{address}', after: [first], {key} }}
  - {{ name: first, type: discard }}"
        );
        site.project.write_channel("adt", &channel);
        for life in 1..=3 {
            let mut engine = site.project.start();
            if life == 1 {
                site.send(&["POISON", "AFTER"]);
            }
            abort_the_transform(&engine);
            assert_eq!(engine.exit_code(), None);
        }

        let _engine = site.project.start();
        site.project.wait_for_states(&["failed", "delivered"]);
        let shown = site.project.run(&["messages", "show", "1"]);
        shown.says("ends-the-engine");
    }
}

#[test]
fn kills_from_outside_fail_no_message() {
    // A service's watchdog sends SIGABRT.
    for signal in [Signal::SIGKILL, Signal::SIGABRT] {
        let site = Site::new();
        site.end_three_times_in_a_transform(|engine| engine.signal(signal));

        let harmless = "export default (message) => message;";
        site.project.write("transforms/adt.js", harmless);
        let engine = site.project.start();
        site.project.wait_for_states(&["delivered"; 3]);
        engine.wait_for_log("while it transformed message 2");
    }
}

/// Does what `abort` would do in the transform's own thread.
fn abort_the_transform(engine: &Engine) {
    let id = spinning_thread(engine);
    // SAFETY: it only sends a signal to a thread of the engine that this test started.
    let sent = unsafe { libc::syscall(libc::SYS_tgkill, engine.pid(), id, libc::SIGABRT) };
    assert_eq!(sent, 0);
}

/// Waits until one of the engine's threads has used a fifth of a second more, and gives its id.
fn spinning_thread(engine: &Engine) -> u32 {
    let hundredths = || -> HashMap<u32, u64> {
        let threads = fs::read_dir(format!("/proc/{}/task", engine.pid())).unwrap();
        let read = |thread: fs::DirEntry| {
            let stat = fs::read_to_string(thread.path().join("stat")).ok()?;
            let (id, after_name) = (stat.split_once(' ')?.0, stat.rsplit_once(") ")?.1);
            Some((
                id.parse().ok()?,
                after_name.split(' ').nth(11)?.parse().ok()?,
            ))
        };
        threads.flatten().filter_map(read).collect()
    };
    let before = hundredths();
    eventually_some("the transform spins", || {
        let spins = |(id, now): &(u32, u64)| *now >= before.get(id).unwrap_or(&0) + 20;
        hundredths().into_iter().find(spins).map(|(id, _)| id)
    })
}
