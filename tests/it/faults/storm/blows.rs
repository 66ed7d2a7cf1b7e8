//! The engines, and the moments at which they are killed.

use std::process::Stdio;
use std::thread;
use std::time::{Duration, Instant};

use rand::prelude::*;

use super::site::{LEASE, Site};
use crate::harness::*;

#[derive(Clone, Copy)]
enum Blow {
    /// A kill in the middle of intake, transforms, deliveries and the engine's own retention.
    UnderLoad,
    /// A second kill, while the engine recovers from the first.
    AtStart,
    InReload,
    /// The command is killed too.
    InCommand(&'static [&'static str]),
    DatabaseRestart,
    DatabaseCrash,
}

const ON_ANY_STORE: [Blow; 5] = [
    Blow::UnderLoad,
    Blow::AtStart,
    Blow::InReload,
    Blow::InCommand(&["keys", "rotate"]),
    Blow::InCommand(&["retention", "--apply"]),
];

pub struct Nodes<'a> {
    site: &'a Site,
    dice: StdRng,
    engines: Vec<Engine>,
    /// Shuffled and dealt to the end, so that even a short run has every kind.
    deck: Vec<Blow>,
    /// How long the latest start took. It scales the delays to the build and the machine.
    start_time: Duration,
    version: usize,
}

impl<'a> Nodes<'a> {
    pub fn start(site: &'a Site, dice: StdRng) -> Self {
        Self {
            engines: (0..site.nodes.len())
                .map(|node| start(site, node))
                .collect(),
            deck: Vec::new(),
            start_time: Duration::from_millis(100),
            version: 0,
            site,
            dice,
        }
    }

    /// Deals one blow to a system that is delivering, and brings back what it took down.
    pub fn strike(&mut self) {
        self.wait_for_deliveries();
        let node = self.dice.random_range(0..self.engines.len());
        match self.draw() {
            Blow::UnderLoad => self.kill(node),
            Blow::AtStart => {
                self.kill(node);
                self.engines[node] = spawn(self.site, node);
                self.dawdle(self.start_time);
                self.kill(node);
            }
            Blow::InReload => {
                self.version += 1;
                self.site.write_version(self.version);
                self.engines.iter().for_each(Engine::reload);
                self.dawdle(self.start_time);
                self.kill(node);
            }
            Blow::InCommand(arguments) => self.kill_with_command(node, arguments),
            Blow::DatabaseRestart => return self.restart_database(Cluster::stop),
            Blow::DatabaseCrash => return self.restart_database(Cluster::crash),
        }
        if self.engines.len() > 1 && self.dice.random_ratio(1, 3) {
            // Past its lease, so that the others take over its work.
            thread::sleep(LEASE.mul_f64(1.2));
        }
        let began = Instant::now();
        self.engines[node] = start(self.site, node);
        self.start_time = began.elapsed();
    }

    pub fn stop(&mut self) {
        self.engines.iter_mut().for_each(Engine::stop);
    }

    fn draw(&mut self) -> Blow {
        if self.deck.is_empty() {
            self.deck.extend(ON_ANY_STORE);
            self.deck.extend(match self.site.postgres {
                Some(_) => [Blow::DatabaseRestart, Blow::DatabaseCrash],
                None => [Blow::UnderLoad; 2],
            });
            self.deck.shuffle(&mut self.dice);
        }
        self.deck.pop().unwrap()
    }

    fn wait_for_deliveries(&mut self) {
        let arrived = || self.site.ledger.lock().arrival_count();
        let goal = arrived() + self.dice.random_range(1..200);
        eventually("deliveries go on", || arrived() >= goal);
        self.dawdle(Duration::from_millis(20));
    }

    fn dawdle(&mut self, at_most: Duration) {
        thread::sleep(at_most.mul_f64(self.dice.random()));
    }

    fn kill(&mut self, node: usize) {
        let engine = &mut self.engines[node];
        assert!(engine.is_running(), "the engine ended by itself");
        engine.kill();
        assert!(!engine.log().contains("panicked"));
        if self.engines.len() == 1 {
            self.site.receivers.iter().for_each(|it| it.drain());
        }
        self.site.ledger.lock().blows += 1;
    }

    fn kill_with_command(&mut self, node: usize, arguments: &[&str]) {
        let mut command = self.site.command(arguments);
        let command = command.stdout(Stdio::null()).stderr(Stdio::null());
        let mut running = command.spawn().unwrap();
        self.dawdle(self.start_time * 3);
        running.kill().unwrap();
        running.wait().unwrap();
        self.kill(node);
    }

    fn restart_database(&mut self, end: fn(&Cluster)) {
        let cluster = &self.site.postgres.as_ref().unwrap().cluster;
        end(cluster);
        self.site.ledger.lock().blows += 1;
        self.dawdle(LEASE.mul_f64(1.5));
        cluster.start();
        for engine in &self.engines {
            eventually("the node is ready again", || engine.is_ready());
        }
    }
}

/// As a service manager would, it tries again if the node ends because its database failed it.
fn start(site: &Site, node: usize) -> Engine {
    let mut engine = spawn(site, node);
    eventually("the node is ready", || {
        if !engine.is_running() {
            assert!(engine.log().contains("PostgreSQL"), "it ended at start");
            engine = spawn(site, node);
        }
        engine.is_ready()
    });
    engine
}

fn spawn(site: &Site, node: usize) -> Engine {
    let ports = &site.nodes[node];
    let mut command = site.command(&["start", "--no-watch", "--node", &format!("node{node}")]);
    command.env("KEPT", ports.kept.to_string());
    command.env("BRIEF", ports.brief.to_string());
    command.env("ONCE", ports.once.to_string());
    Engine::spawn(&mut command, ports.health)
}
