//! A sender that repeats itself, to a channel that skips duplicates. Whatever kills come between
//! them, only the first copy of each message may pass, and a search must find every copy. Its
//! bursts have the engine acknowledge all senders from its intake journal for a while.

use std::io::{self, BufReader, Write};
use std::net::TcpStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use rand::prelude::*;

use super::site::{DONE_OR_REFUSED, Site};
use crate::harness::*;

/// Returns how often each message was acknowledged. Only the last may never have been.
pub fn send(site: &Site, mut dice: StdRng, is_over: &AtomicBool) -> Vec<usize> {
    let mut acknowledged = vec![0];
    while !is_over.load(Ordering::Relaxed) {
        thread::sleep(Duration::from_millis(10));
        let newest = acknowledged.len() - 1;
        let number = match dice.random() {
            true => newest,
            false => dice.random_range(0..=newest),
        };
        let port = site.nodes.choose(&mut dice).unwrap().once;
        if site.postgres.is_none() && dice.random_ratio(1, 30) {
            // A kill may cut it short.
            let _ = burst(port);
        }
        let client = MllpClient::try_connect(port).ok();
        let reply = client.and_then(|mut it| it.try_send(adt(&format!("R{number}"))).ok());
        if reply.is_some_and(|reply| reply.code == "AA") {
            acknowledged[number] += 1;
            acknowledged.extend((number == newest).then_some(0));
        }
    }
    acknowledged
}

fn burst(port: u16) -> io::Result<()> {
    const COPIES: usize = 70;
    let mut stream = TcpStream::connect(("127.0.0.1", port))?;
    stream.write_all(&frame(adt("R0")).repeat(COPIES))?;
    let mut answers = BufReader::new(stream);
    (0..COPIES).try_for_each(|_| read_frame(&mut answers).map(drop))
}

pub fn check(site: &Site, acknowledged: &[usize]) {
    let copies = |number: usize| {
        let term = format!("controlId=R{number}");
        let page = site.json(&["messages", "--where", &term, "--limit", "1000"]);
        page["messages"].as_array().unwrap().len()
    };
    let newest = acknowledged.len() - 1;
    for number in [0, newest / 2, newest.saturating_sub(1)] {
        assert!(copies(number) >= acknowledged[number], "R{number}");
    }
    let status = site.operate("status --json", DONE_OR_REFUSED).json();
    let mut channels = status["channels"].as_array().unwrap().iter();
    let once = channels.find(|channel| channel["name"] == "once").unwrap();
    let distinct = newest + copies(newest).min(1);
    assert_eq!(once["messages"]["delivered"], distinct, "{once}");
}
