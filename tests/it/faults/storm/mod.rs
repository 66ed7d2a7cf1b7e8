//! Engines under load are killed at random moments, beside flaky receivers and a busy operator.
//! What senders and receivers saw is then held against the model.
//!
//! The seed fixes every choice, but not how threads and processes interleave.

mod blows;
mod ledger;
mod model;
mod operator;
mod receivers;
mod repeats;
mod senders;
mod site;

use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, thread};

use rand::prelude::*;

use crate::harness::*;
use blows::Nodes;
use ledger::SENDERS;
use site::{DONE, Site};

#[test]
fn kills_lose_nothing_keep_order_and_repeat_at_most_one_delivery_per_lane() {
    storm(Site::alone(seed_or(1)), 15);
}

#[test]
fn three_nodes_lose_nothing_to_kills_and_database_restarts() {
    storm(Site::three_nodes(seed_or(1)), 7);
}

#[test]
#[ignore = "takes minutes; run `make soak`"]
fn soak_one_node() {
    storm(Site::alone(seed_or(rand::random())), soak_kills());
}

#[test]
#[ignore = "takes minutes; run `make soak`"]
fn soak_three_nodes() {
    let site = Site::three_nodes(seed_or(rand::random()));
    storm(site, soak_kills().div_ceil(5));
}

fn seed_or(default: u32) -> u64 {
    number("PATHWAYS_FAULT_SEED").unwrap_or(default.into())
}

fn soak_kills() -> u64 {
    number("PATHWAYS_SOAK_KILLS").unwrap_or(1000)
}

fn number(variable: &str) -> Option<u64> {
    let text = env::var(variable).ok().filter(|text| !text.is_empty())?;
    Some(text.parse().expect(variable))
}

/// Ends the storm for every thread, also when one of them fails.
struct Ending<'a>(&'a AtomicBool);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

fn storm(site: Site, blows: u64) {
    println!("seed {}", site.seed);
    let mut seeds = StdRng::seed_from_u64(site.seed);
    let mut dice = || StdRng::from_rng(&mut seeds);
    let mut nodes = Nodes::start(&site, dice());
    let is_over = AtomicBool::new(false);
    let repeated = thread::scope(|scope| {
        let (site, is_over) = (&site, &is_over);
        for sender in 0..SENDERS.len() {
            let dice = dice();
            scope.spawn(move || senders::send(site, sender, dice, is_over));
        }
        let own_dice = dice();
        let repeating = scope.spawn(move || repeats::send(site, own_dice, is_over));
        let dice = dice();
        scope.spawn(move || {
            let _ending = Ending(is_over);
            operator::work(site, dice, is_over);
        });
        let ending = Ending(is_over);
        for blow in (1..=blows).take_while(|_| !is_over.load(Ordering::Relaxed)) {
            nodes.strike();
            if blow % 100 == 0 {
                println!("{blow} of {blows}");
            }
        }
        drop(ending);
        repeating.join().unwrap()
    });

    site.ledger.lock().is_calm = true;
    wait_until_all_is_finished(&site);
    site.operate("keys rotate", DONE);
    nodes.stop();
    println!("{}", model::check(&site));
    repeats::check(&site, &repeated);
    site.operate("doctor", DONE);
    site.operate("audit verify", DONE);
}

/// A busy machine may take long, so only a standstill fails.
fn wait_until_all_is_finished(site: &Site) {
    let mut left = site.unfinished();
    while left > 0 {
        let changed = || Some(site.unfinished()).filter(|now| *now != left);
        left = eventually_some(&format!("the last {left} move on"), changed);
    }
}
