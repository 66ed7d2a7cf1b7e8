//! A transform that fails or cannot finish while its sender waits.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::*;

const ASKING: &str = r#"export default async (message, context) => {
    if (!message.get("MSH-10").startsWith("ID")) await context.lookup("index", {});
    return message;
}"#;

fn asking(project: Project, index: &HttpReceiver, timeout: &str) -> Desk {
    let source = format!("respond: transform, respondTimeout: {timeout}");
    let lookups = format!(
        "lookups: {{ index: {{ type: http, url: '{}', timeout: 1m }} }}",
        index.url("/")
    );
    Desk::within(project, ASKING, &source, &format!("{lookups}\n{SKIP}"))
}

/// An index that answers 503 until the flag is set.
fn index_that_is_down() -> (HttpReceiver, Arc<AtomicBool>) {
    let is_up = Arc::new(AtomicBool::new(false));
    let seen = is_up.clone();
    let status = move || {
        if seen.load(Ordering::Relaxed) {
            200
        } else {
            503
        }
    };
    (
        HttpReceiver::scripted(move |_, _| Response::status(status())),
        is_up,
    )
}

/// An index that answers once the gate is open.
fn slow_index(gate: &Gate) -> HttpReceiver {
    let gate = gate.0.clone();
    HttpReceiver::scripted(move |_, _| {
        gate.wait();
        Response::status(200)
    })
}

#[test]
fn a_script_that_throws_is_answered_with_ae_and_replayed_only_by_its_id() {
    let desk = Desk::start("");
    let answer = desk.connect().send(order("THROWS1"));
    assert_eq!(answer.code, "AE");
    assert!(!answer.text.contains("Quillfeather"), "{}", answer.text);

    desk.write("t.js", "export default (message) => message");
    let bulk = desk.run(&["replay", "--status", "failed", "--yes"]);
    bulk.says("replayed only by its id");
    assert_eq!(desk.states(), ["failed"]);
    desk.run(&["replay", "1"]).succeeds();
    desk.wait_for_states(&["delivered"]);
}

#[test]
fn in_an_outage_the_sender_is_asked_again_and_only_its_second_copy_is_delivered() {
    let (index, is_up) = index_that_is_down();
    let desk = asking(Project::new(), &index, "2s");
    let orders = ["ID1", "ASKS2", "ID3"].map(order).concat();
    let answer = desk.connect().send(&orders).text;
    let msas = answer.split('\r').filter_map(|it| it.strip_prefix("MSA|"));
    assert_eq!(Vec::from_iter(msas.map(|it| &it[..2])), ["AA", "AR", "AR"]);
    desk.wait_for_states(&["delivered", "failed", "failed"]);
    let failure = &desk.json(&["failures", "list"])["failures"][0];
    assert_eq!(failure["reason"], "not-answered");
    assert_eq!(failure["replay"], "owner-managed");

    is_up.store(true, Ordering::Relaxed);
    assert_eq!(desk.codes(&["ID1", "ASKS2", "ID3"]), ["AA"; 3]);
    desk.lab.wait_for(3);
    assert_eq!(desk.lab.control_ids(), ["ID1", "ASKS2", "ID3"]);
}

#[test]
fn a_message_that_asks_for_no_answer_outlasts_an_outage_and_is_not_overtaken() {
    let (index, is_up) = index_that_is_down();
    let desk = asking(Project::new(), &index, "1s");
    let mut sender = desk.connect();
    sender.write(frame(order_with("ASKS1", "2.5|||NE|NE", "X")));
    assert_eq!(sender.send(order("ID2")).code, "AR");
    assert_eq!(desk.states(), ["received", "failed"]);
    is_up.store(true, Ordering::Relaxed);
    desk.wait_for_states(&["delivered", "failed"]);
}

#[test]
fn a_sender_that_finds_every_sandbox_busy_is_asked_again() {
    let spinning = "export default () => { for (;;) {} }";
    let source = "respond: transform, respondTimeout: 100ms";
    let desk = Desk::within(Project::new(), spinning, source, "limits: { time: 500ms }");
    let sandboxes = std::thread::available_parallelism().unwrap().get().max(4);
    let mut senders = Vec::from_iter((0..=sandboxes).map(|_| desk.connect()));
    for sender in &mut senders {
        sender.write(frame(order("SPINS")));
    }
    let codes = Vec::from_iter(senders.iter_mut().map(|sender| sender.read().code));
    assert!(codes.iter().any(|code| code == "AR"), "{codes:?}");
    assert!(codes.iter().all(|code| code != "AA"), "{codes:?}");
    assert!(desk.states().iter().all(|state| state == "failed"));
}

#[test]
fn a_kill_while_the_sender_waits_delivers_nothing_until_it_sends_again() {
    let gate = Gate::default();
    let index = slow_index(&gate);
    // With several nodes, it would count as abandoned only a minute after its timeout.
    let mut desk = asking(Project::on_sqlite(), &index, "1m");
    let mut sender = desk.connect();
    sender.write(frame(order("ASKS1")));
    index.wait_for(1);
    desk.engine.kill();
    sender.wait_for_close();
    gate.open();

    desk.engine = desk.project.start();
    assert_eq!(desk.show(1)["error"]["code"], "interrupted");
    assert_eq!(desk.codes(&["ASKS1"]), ["AA"]);
    desk.wait_for_states(&["failed", "delivered"]);
    assert_eq!(desk.lab.control_ids(), ["ASKS1"]);
}

#[test]
fn a_repeat_waits_for_the_answer_to_the_first_and_holds_up_no_other_sender() {
    let gate = Gate::default();
    let index = slow_index(&gate);
    let desk = asking(Project::new(), &index, "1m");
    let mut senders = [desk.connect(), desk.connect()];
    senders[0].write(frame(order("ASKS1")));
    index.wait_for(1);
    senders[1].write(frame(order("ASKS1")));
    desk.wait_for_states(&["received", "filtered"]);
    assert_eq!(desk.codes(&["ID2"]), ["AA"]);
    gate.open();
    assert_eq!(senders.map(|mut sender| sender.read().code), ["AA", "AA"]);
    desk.wait_for_states(&["delivered", "filtered", "delivered"]);
}
