//! `pathways destination move`

use std::process::Stdio;
use std::sync::Mutex;
use std::sync::mpsc::channel;

use super::*;

const MOVE: &str = "destination move adt lab lis";

/// A feed whose receiver `lab` takes nothing, and the receiver `lis` that is to replace it.
struct Swap {
    feed: Feed,
    lis: MllpReceiver,
}

impl Deref for Swap {
    type Target = Feed;

    fn deref(&self) -> &Feed {
        &self.feed
    }
}

impl Swap {
    fn start(project: Project, more: &str) -> Self {
        let lab = MllpReceiver::scripted(|message, _| match field(message, "MSH-10").as_str() {
            "REFUSED" => Reply::Code("AE"),
            _ => Reply::Close,
        });
        Self {
            feed: Feed::in_project(project, lab, more),
            lis: MllpReceiver::accepting(),
        }
    }

    fn with_backlog(control_ids: &[&str]) -> Self {
        let swap = Self::start(Project::new(), "");
        swap.queue(control_ids.iter().map(|id| adt(id)));
        swap
    }

    /// Sends messages, and waits until they are transformed.
    fn queue(&self, messages: impl IntoIterator<Item = String>) {
        let messages = Vec::from_iter(messages);
        let listed = || self.json("messages --limit 1000")["messages"].clone();
        let expected = ids(&listed()).len() + messages.len();
        self.send(messages);
        eventually("they are transformed", || {
            let states = column(&listed(), "state");
            let states = states.as_array().unwrap();
            states.len() == expected && !states.iter().any(|it| it == "received")
        });
    }

    /// The destination `lis`, with more keys.
    fn lis(&self, keys: &str) -> String {
        let address = self.lis.address();
        format!("  - {{ name: lis, type: mllp, address: '{address}', {keys} }}\n")
    }

    /// Takes `lab` out of the channel's file, and restarts.
    fn replace(&mut self, keys: &str, more: &str) {
        self.write_successor(keys, more);
        self.feed.restart();
    }

    fn write_successor(&self, keys: &str, more: &str) {
        let (port, lis) = (self.port, self.lis(keys));
        let yaml = format!("source: {{ type: mllp, listen: {port} }}\ndestinations:\n{lis}{more}");
        self.project.write_channel("adt", &yaml);
    }

    /// Adds `lis` beside `lab`, and restarts.
    fn add(&mut self, keys: &str, more: &str) {
        self.rewrite(&(self.lis(keys) + more));
        self.feed.restart();
    }

    #[track_caller]
    fn expect(&self, control_ids: &[&str]) {
        self.lis.wait_for(control_ids.len());
        assert_eq!(self.lis.control_ids(), control_ids);
    }
}

#[test]
fn the_backlog_of_a_removed_destination_goes_ahead_of_the_new_ones_own() {
    let mut swap = Swap::with_backlog(&["M1", "M2", "M3"]);
    swap.lab.wait_for(1);
    swap.replace("", "");
    swap.run("destination pause adt/lis").succeeds();
    swap.queue([adt("M4")]);

    let before = swap.project.show(2);
    let dry_run = swap.run(&format!("{MOVE} --dry-run"));
    dry_run.succeeds().says("Would move 3 deliveries");
    assert_eq!(swap.project.show(2), before);

    let moved = swap.run(&format!("{MOVE} --reason replaced")).succeeds();
    moved
        .says("Moved 3 deliveries")
        .says("adt/lis is paused")
        .says("no clear answer to message 1");
    swap.run(MOVE).succeeds().says("Moved 0 deliveries");
    swap.run("destination resume adt/lis").succeeds();
    swap.expect(&["M1", "M2", "M3", "M4"]);
    swap.wait_for(&["delivered"; 4]);

    let tried = swap.project.show(1);
    let deliveries = &tried["deliveries"];
    assert_eq!(column(deliveries, "destination"), json!(["lis", "lab"]));
    assert_ne!(deliveries[1]["history"], json!([]));
    swap.run("messages show 2").says("lab: moved");
    let audited = swap.audited("destination-move");
    assert_eq!(
        audited.iter().filter(|it| it["outcome"] == "moved").count(),
        3
    );
    swap.run("doctor").succeeds();
}

#[test]
fn a_message_that_both_destinations_were_given_is_not_doubled() {
    let mut swap = Swap::with_backlog(&["M1"]);
    swap.add("dryRun: true", "");
    swap.queue([adt("M2")]);
    swap.run(MOVE).exits(1).says("dryRun");
    swap.add("", "");
    swap.queue([adt("M3")]);
    swap.expect(&["M3"]);

    let report = swap.json(MOVE);
    assert_eq!(
        (&report["moved"], &report["alreadyThere"]),
        (&json!(2), &json!(1))
    );
    swap.wait_for(&["delivered"; 3]);
    swap.expect(&["M3", "M1", "M2"]);
    eventually_eq(
        || swap.engine.destination("adt", "lab")["state"].clone(),
        "active",
    );
}

#[test]
fn the_new_destination_gets_its_own_transform_and_nothing_that_its_grant_forbids() {
    let mark = |name| script(&format!("message.set('MSH-5', '{name}'); return message;"));
    let project = (Project::new().file("lab.js", mark("LAB"))).file("lis.js", mark("LIS"));
    let mut swap = Swap::start(project, "    transform: lab.js");
    swap.queue([adt("M1"), admission("M2", "P2")]);
    swap.replace(
        "transform: lis.js, grant: { events: [ADT^A01], redact: [NK1] }",
        "",
    );

    let run = swap.run(MOVE).exits(1).says("Moved 1 delivery");
    run.says("message 1: the grant of lis").never_says("Sample");
    let sent = swap.lis.wait_for(1).remove(0);
    assert_eq!(
        [field(&sent, "MSH-5"), field(&sent, "MSH-10")],
        ["LIS", "M2"]
    );
    assert!(!sent.contains("NK1"));
    assert_eq!(swap.project.show(1)["deliveries"][0]["destination"], "lab");
}

#[test]
fn outputs_that_a_script_addressed_to_the_old_destination_move_with_their_numbers() {
    let body = "export default async (message, context) => {
        message.set('MSH-13', String(await context.state.increment('n')));
        return output(message, { to: ['lab'] });
    }";
    let more = format!("transform: {TRANSFORM}");
    let mut swap = Swap::start(Project::new().file(TRANSFORM, body), &more);
    swap.queue([adt("M1"), adt("M2")]);
    swap.add("", &more);
    swap.run(MOVE).succeeds();
    let numbers = swap
        .lis
        .wait_for(2)
        .into_iter()
        .map(|it| field(it, "MSH-13"));
    assert_eq!(Vec::from_iter(numbers), ["1", "2"]);
}

#[test]
fn a_transform_that_splits_messages_keeps_them_in_order() {
    let split = "const id = message.get('MSH-10');
        const part = (end) => String(message).replace(id, id + end);
        return id === 'M2' ? [part('a'), part('b')] : message;";
    let mut swap = Swap::with_backlog(&["M1", "M2", "M3"]);
    swap.project.write("lis.js", script(split));
    swap.replace("transform: lis.js", "");
    swap.run(MOVE).succeeds();
    swap.expect(&["M1", "M2a", "M2b", "M3"]);
}

#[test]
fn failed_deliveries_move_only_on_request_and_then_in_their_places() {
    let mut swap = Swap::with_backlog(&["REFUSED", "M2"]);
    swap.wait_for(&["failed", "retrying"]);
    swap.replace("", "");
    let dry_run = swap.run(&format!("{MOVE} --dry-run"));
    dry_run.says("Would move 1 delivery").says("--with-failed");
    swap.run(&format!("{MOVE} --with-failed")).succeeds();
    swap.expect(&["REFUSED", "M2"]);
    swap.wait_for(&["delivered"; 2]);
}

#[test]
fn what_waited_for_the_old_destination_waits_for_the_new() {
    let ehr = MllpReceiver::accepting();
    let child = |parent| destination("ehr", &ehr).replace(" }", &format!(", after: [{parent}] }}"));
    let mut swap = Swap::start(Project::new(), &child("lab"));
    swap.queue([adt("M1"), adt("M2")]);
    swap.replace("", &child("lis"));
    swap.run("destination pause adt/lis").succeeds();
    swap.run(MOVE).succeeds();
    assert_eq!(swap.engine.destination("adt", "ehr")["blocked"], 2);
    swap.run("destination resume adt/lis").succeeds();
    swap.wait_for(&["delivered"; 2]);
    assert_eq!(ehr.control_ids(), ["M1", "M2"]);
}

#[test]
fn a_blocked_delivery_goes_on_waiting_for_its_parent() {
    let ehr = MllpReceiver::accepting();
    let parent = destination("ehr", &ehr);
    let mut swap = Swap::start(Project::new(), &format!("    after: [ehr]\n{parent}"));
    swap.run("destination pause adt/ehr").succeeds();
    swap.queue([adt("M1"), adt("M2")]);
    swap.replace("after: [ehr]", &parent);
    swap.run(MOVE).succeeds().says("Moved 2 deliveries");
    assert_eq!(swap.engine.destination("adt", "lis")["blocked"], 2);
    swap.run("destination resume adt/ehr").succeeds();
    swap.expect(&["M1", "M2"]);
}

#[test]
fn a_send_in_flight_ends_first_and_is_not_sent_again_if_it_arrives() {
    let (answer, wait) = channel::<()>();
    let wait = Mutex::new(wait);
    let feed = Feed::answering(
        move |_, _| {
            let _ = wait.lock().unwrap().recv();
            Reply::Code("AA")
        },
        "",
    );
    let swap = Swap {
        feed,
        lis: MllpReceiver::accepting(),
    };
    swap.queue([adt("M1")]);
    swap.lab.wait_for(1);
    swap.queue([adt("M2"), adt("M3")]);
    swap.rewrite(&swap.lis(""));
    swap.engine.reload();

    let mut command = swap.project.command(&Vec::from_iter(MOVE.split(' ')));
    let mut moving = command.stdout(Stdio::null()).spawn().unwrap();
    eventually_eq(
        || swap.engine.destination("adt", "lab")["state"].clone(),
        "paused",
    );
    drop(answer);
    assert!(moving.wait().unwrap().success());
    swap.wait_for(&["delivered"; 3]);
    let arrived = [swap.lab.control_ids(), swap.lis.control_ids()];
    assert_eq!(arrived.concat(), ["M1", "M2", "M3"]);
}

#[test]
fn a_send_that_a_kill_cut_off_moves_with_a_note() {
    let mut swap = Swap {
        feed: Feed::answering(|_, _| Reply::Silence, ""),
        lis: MllpReceiver::accepting(),
    };
    swap.queue([adt("M1"), adt("M2")]);
    swap.lab.wait_for(1);
    swap.feed.engine.kill();
    swap.write_successor("", "");
    swap.feed.engine = swap.project.start();
    swap.run(MOVE)
        .succeeds()
        .says("no clear answer to message 1");
    swap.expect(&["M1", "M2"]);
}

#[test]
fn a_backlog_moves_from_and_to_a_hop() {
    let mut swap = Swap::with_backlog(&[]);
    let next = "source: { type: channel }\ndestinations: [{ name: out, type: discard }]";
    swap.project.write_channel("next", next);
    swap.add("", "  - { name: hop, type: channel, channel: next }");
    swap.run("destination pause adt/hop").succeeds();
    swap.queue([adt("M1")]);
    swap.run("destination move adt lab hop")
        .succeeds()
        .says("Took 1 more");
    swap.add("", "  - { name: other, type: channel, channel: next }");
    swap.run("destination move adt hop other")
        .succeeds()
        .says("Moved 1");
    swap.wait_for(&["delivered"; 2]);
}

#[test]
fn a_move_that_is_killed_holds_the_order_until_it_is_run_again() {
    let ids = Vec::from_iter((1..=130).map(|number| format!("M{number}")));
    let ids = Vec::from_iter(ids.iter().map(String::as_str));
    let mut swap = Swap::with_backlog(&ids);
    let hang = "export default (m, c) => { while (c.messageId === 120); return m; }";
    swap.project.write("lis.js", hang);
    swap.replace("transform: lis.js", "limits: { time: 1h }");

    let mut command = swap.project.command(&Vec::from_iter(MOVE.split(' ')));
    let mut moving = command.spawn().unwrap();
    eventually_eq(
        || swap.engine.destination("adt", "lis")["pending"].clone(),
        100,
    );
    moving.kill().unwrap();
    moving.wait().unwrap();
    swap.run("status").says(MOVE);
    swap.queue([adt("LIVE")]);

    swap.project.write("lis.js", script("return message;"));
    swap.run(MOVE).succeeds().says("Moved 30 deliveries");
    swap.expect(&[&ids[..], &["LIVE"]].concat());
}

#[test]
fn a_move_that_makes_no_sense_is_refused() {
    let mut swap = Swap::with_backlog(&["M1"]);
    swap.add("after: [lab]", "");
    swap.run(MOVE).exits(1).says("lis goes after lab");
    swap.run("destination move adt lab lab").exits(2);
    swap.run("destination move adt lab list")
        .exits(4)
        .says("did you mean");
    swap.run("destination move adt lob lis").exits(4);
    swap.add("", "");
    swap.run("destination revoke adt/lis").succeeds();
    swap.run(MOVE).exits(1).says("revoked");
    assert_eq!(swap.engine.destination("adt", "lab")["state"], "active");
}
