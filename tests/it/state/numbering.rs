//! Numbering outputs without a gap or a repeat, while engines are killed.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::*;

/// Two channels draw on one counter, so that they race for it, on one node or on two.
const CHANNELS: [&str; 2] = ["ADT", "ORU"];
const NUMBER: &str = "await context.sharedState.increment('n') + '-' + context.messageId";

struct Node {
    name: &'static str,
    /// One for each channel.
    ports: [u16; 2],
}

impl Node {
    fn named(name: &'static str) -> Self {
        let ports = [free_port(), free_port()];
        Self { name, ports }
    }

    #[track_caller]
    fn start(&self, project: &Project) -> Engine {
        let ports = self.ports.map(|port| port.to_string());
        let environment = [0, 1].map(|place| (CHANNELS[place], ports[place].as_str()));
        project.start_node(self.name, &environment)
    }
}

/// Stops the senders even if the test fails.
struct Ends<'a>(&'a AtomicBool);

impl Drop for Ends<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::SeqCst);
    }
}

fn keep_sending(port: u16, accepted: &AtomicUsize, is_over: &AtomicBool) {
    for number in (0..).take_while(|_| !is_over.load(Ordering::SeqCst)) {
        let message = adt(&format!("M{port}-{number}"));
        let ack = MllpClient::try_connect(port).and_then(|mut client| client.try_send(message));
        accepted.fetch_add(
            usize::from(ack.is_ok_and(|it| it.code == "AA")),
            Ordering::SeqCst,
        );
        thread::sleep(Duration::from_millis(10));
    }
}

fn number_across_kills(project: Project, nodes: &[Node], kills: usize) {
    let labs = CHANNELS.map(|_| MllpReceiver::accepting());
    project.write("number.js", script("", NUMBER));
    for (name, lab) in CHANNELS.iter().zip(&labs) {
        let listen = format!("listen: '${{{name}}}'");
        let channel = forwarding(0, lab.port()).replace("listen: 0", &listen);
        project.write_channel(
            &name.to_lowercase(),
            &format!("{channel}transform: number.js"),
        );
    }
    let mut engines = Vec::from_iter(nodes.iter().map(|node| node.start(&project)));
    let (accepted, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
    thread::scope(|scope| {
        let _ends = Ends(&is_over);
        for port in nodes.iter().flat_map(|node| node.ports) {
            let (accepted, is_over) = (&accepted, &is_over);
            scope.spawn(move || keep_sending(port, accepted, is_over));
        }
        for kill in 0..kills {
            let enough = accepted.load(Ordering::SeqCst) + 5 + kill * 7 % 20;
            eventually("more are accepted", || {
                accepted.load(Ordering::SeqCst) >= enough
            });
            let victim = kill % nodes.len();
            engines[victim].kill();
            engines[victim] = nodes[victim].start(&project);
        }
    });
    let session = project.session();
    eventually_eq(|| session.count("messages WHERE state <> 'delivered'"), 0);
    // No killed engine has left a place in the line for state.
    assert_eq!(session.count("state_turns"), 0);
    let stored = session.count("messages") as usize;
    assert!(stored >= accepted.into_inner());
    assert_numbered(&labs, stored);
}

/// A kill may have an output sent twice, but never one number on two messages.
#[track_caller]
fn assert_numbered(labs: &[MllpReceiver], stored: usize) {
    let mut numbers = Vec::new();
    for lab in labs {
        let (mut values, mut seen) = (values_at(lab), BTreeSet::new());
        values.retain(|value| seen.insert(value.clone()));
        let number = |value: &String| value.split_once('-').unwrap().0.parse::<usize>().unwrap();
        let own = Vec::from_iter(values.iter().map(number));
        assert!(own.is_sorted(), "out of order: {own:?}");
        numbers.extend(own);
    }
    numbers.sort_unstable();
    assert_eq!(numbers, Vec::from_iter(1..=stored));
}

fn on_sqlite(kills: usize) {
    number_across_kills(Project::on_sqlite(), &[Node::named("a")], kills);
}

fn on_two_nodes(kills: usize) {
    let project = Project::on_postgres(&Cluster::shared());
    number_across_kills(project, &[Node::named("a"), Node::named("b")], kills);
}

#[test]
fn numbers_have_no_gap_or_repeat_across_kills_on_sqlite() {
    on_sqlite(4);
}

#[test]
fn numbers_have_no_gap_or_repeat_across_kills_on_two_nodes() {
    on_two_nodes(4);
}

#[test]
#[ignore = "takes minutes; run `make soak`"]
fn soak_on_sqlite() {
    on_sqlite(200);
}

#[test]
#[ignore = "takes minutes; run `make soak`"]
fn soak_on_two_nodes() {
    on_two_nodes(200);
}
