//! A search that must open every message: its rate, and what it costs a busy engine.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::Result;
use crate::options::Options;
use crate::report::Report;
use crate::rig::engine::{Feed, Project, Variant};
use crate::rig::load::Load;
use crate::table::{SCAN_BESIDE_ONE, SCAN_BESIDE_SIXTEEN, SCAN_CONTAINS, SCAN_WHERE};

/// No message has these values, so each search reads them all.
const CONTAINS: &str = "--contains ACC-4471";
const WHERE: &str = "--where PV1-19.1=ACC-4471";

pub fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let rows = [
        SCAN_CONTAINS,
        SCAN_WHERE,
        SCAN_BESIDE_ONE,
        SCAN_BESIDE_SIXTEEN,
    ];
    if !options.wants(&rows) {
        return Ok(());
    }
    let feed = Project::new(options, "")?.feed(Variant::default(), Duration::ZERO)?;
    let stored = Load::new(16, options.scaled(200_000));
    feed.rate(stored)?;
    // A scan holds back for a second after the last burst.
    thread::sleep(Duration::from_secs(2));
    for _ in 0..options.rounds {
        for (row, flags) in [(SCAN_CONTAINS, CONTAINS), (SCAN_WHERE, WHERE)] {
            let start = Instant::now();
            scan(&feed.project, flags)?;
            report.add(row, stored.total() as f64 / start.elapsed().as_secs_f64());
        }
    }
    for (row, connections, messages) in [
        (SCAN_BESIDE_ONE, 1, 10_000),
        (SCAN_BESIDE_SIXTEEN, 16, 32_000),
    ] {
        let load = Load::new(connections, options.scaled(messages));
        for _ in (0..options.rounds).filter(|_| options.wants(&[row])) {
            let alone = feed.rate(load)?;
            report.compare(row, rate_beside_scans(&feed, load)?, alone);
        }
    }
    Ok(())
}

fn scan(project: &Project, flags: &str) -> Result<()> {
    let page = project.run(&format!("messages --json {flags}"))?;
    match page.contains("\"receivedAt\"") || page.contains("\"notSearched\"") {
        true => Err(format!("`messages {flags}` gave {page}").into()),
        false => Ok(()),
    }
}

/// One scan follows another for as long as the load lasts.
fn rate_beside_scans(feed: &Feed, load: Load) -> Result<f64> {
    let (project, is_over) = (&feed.project, AtomicBool::new(false));
    thread::scope(|scope| {
        let scans = scope.spawn(|| -> Result<()> {
            while !is_over.load(Ordering::Relaxed) {
                scan(project, CONTAINS)?;
            }
            Ok(())
        });
        let rate = feed.rate(load);
        is_over.store(true, Ordering::Relaxed);
        scans.join().map_err(|_| "a scan panicked")??;
        rate
    })
}
