//! One channel on an empty store: its rates, its ACK times and its memory.

use std::thread;
use std::time::Duration;

use crate::Result;
use crate::options::Options;
use crate::report::Report;
use crate::rig::engine::{Feed, Project, Variant};
use crate::rig::floor;
use crate::rig::load::{Load, Measured};
use crate::rig::postgres::Cluster;
use crate::table::{
    AGAINST_LATENCY, AGAINST_SINGLE, AGAINST_SUSTAINED, DROP, LANES, LATENCY, MEMORY_IDLE,
    MEMORY_LOAD, POSTGRES, POSTGRES_TWO, Row, SINGLE, STORE_BYTES, SUSTAINED,
};

fn default_feed(options: &Options, settings: &str) -> Result<Feed> {
    Project::new(options, settings)?.feed(Variant::default(), Duration::ZERO)
}

/// What the executable of `--against` does with the load, if one of these rows is wanted.
fn of_the_other(options: &Options, rows: &[Row], load: Load) -> Result<Option<Measured>> {
    let Some(binary) = options.against.as_ref().filter(|_| options.wants(rows)) else {
        return Ok(None);
    };
    let project = Project::new(options, "")?.with_binary(binary);
    let feed = project.feed(Variant::default(), Duration::ZERO)?;
    load.run(feed.port, &feed.sink).map(Some)
}

/// With two nodes, each has half of the connections.
fn rate_on_postgres(options: &Options, load: Load, has_two_nodes: bool) -> Result<f64> {
    let cluster = Cluster::start(options)?;
    let feed = default_feed(options, &format!("storage: {{ url: '{}' }}", cluster.url))?;
    if !has_two_nodes {
        return feed.rate(load);
    }
    let (_second, port) = feed.project.start_second_node()?;
    Ok(load.run_on(&[feed.port, port], &feed.sink)?.per_second)
}

/// A first start, which compiles the sandbox, and one message.
pub fn idle(options: &Options, report: &mut Report) -> Result<()> {
    if !options.wants(&[MEMORY_IDLE]) {
        return Ok(());
    }
    for _ in 0..options.rounds {
        let feed = default_feed(options, "")?;
        Load::new(1, 1).run(feed.port, &feed.sink)?;
        thread::sleep(Duration::from_secs(1));
        report.add(MEMORY_IDLE, feed.engine.rss_mb()?);
    }
    Ok(())
}

pub fn one_connection(options: &Options, report: &mut Report) -> Result<()> {
    if !options.wants(&[SINGLE, AGAINST_SINGLE]) {
        return Ok(());
    }
    let load = Load::new(1, options.scaled(10_000));
    for _ in 0..options.rounds {
        let floor = floor::measure(options, load)?.per_second;
        let rate = default_feed(options, "")?.rate(load)?;
        report.compare(SINGLE, rate, floor);
        if let Some(other) = of_the_other(options, &[AGAINST_SINGLE], load)? {
            report.compare(AGAINST_SINGLE, rate, other.per_second);
        }
    }
    Ok(())
}

pub fn sixteen_connections(options: &Options, report: &mut Report) -> Result<()> {
    let compared = [
        AGAINST_SUSTAINED,
        AGAINST_LATENCY,
        DROP,
        POSTGRES,
        POSTGRES_TWO,
    ];
    if !options.wants(&[SUSTAINED, LATENCY, MEMORY_LOAD, STORE_BYTES]) && !options.wants(&compared)
    {
        return Ok(());
    }
    let load = Load::new(16, options.scaled(200_000));
    for _ in 0..options.rounds {
        let default = against_the_floor(options, report, load)?;
        if options.wants(&[DROP]) {
            let dropping = Variant {
                channel: "storage: { content: dropAfterDelivery }\nindex: { mrn: PID-3.1 }",
                ..Variant::default()
            };
            let feed = Project::new(options, "")?.feed(dropping, Duration::ZERO)?;
            report.compare(DROP, feed.rate(load)?, default);
        }
        for (row, has_two_nodes) in [(POSTGRES, false), (POSTGRES_TWO, true)] {
            if options.wants(&[row]) {
                report.compare(
                    row,
                    rate_on_postgres(options, load, has_two_nodes)?,
                    default,
                );
            }
        }
    }
    Ok(())
}

/// Returns the engine's rate.
fn against_the_floor(options: &Options, report: &mut Report, load: Load) -> Result<f64> {
    let floor = options.wants(&[SUSTAINED, LATENCY]);
    let floor = floor.then(|| floor::measure(options, load)).transpose()?;
    let feed = default_feed(options, "")?;
    let engine = load.run(feed.port, &feed.sink)?;
    if let Some(floor) = floor {
        report.compare(SUSTAINED, engine.per_second, floor.per_second);
        report.compare(LATENCY, engine.ack_p99_ms, floor.ack_p99_ms);
    }
    report.add(MEMORY_LOAD, feed.engine.peak_rss_mb()?);
    drop(feed.engine);
    if options.wants(&[STORE_BYTES]) {
        let bytes = feed.project.store_bytes()?;
        report.add(STORE_BYTES, bytes as f64 / load.total() as f64);
    }
    if let Some(other) = of_the_other(options, &[AGAINST_SUSTAINED, AGAINST_LATENCY], load)? {
        report.compare(AGAINST_SUSTAINED, engine.per_second, other.per_second);
        report.compare(AGAINST_LATENCY, engine.ack_p99_ms, other.ack_p99_ms);
    }
    Ok(engine.per_second)
}

/// The messages are drawn at random from 1,024 patients.
pub fn lanes(options: &Options, report: &mut Report) -> Result<()> {
    if !options.wants(&[LANES]) {
        return Ok(());
    }
    let slow_rate = |destination, messages| {
        let variant = Variant {
            destination,
            ..Variant::default()
        };
        let load = Load {
            patients: Some(64),
            ..Load::new(16, options.scaled(messages))
        };
        let feed = Project::new(options, "")?.feed(variant, Duration::from_millis(20))?;
        feed.rate(load)
    };
    for _ in 0..options.rounds {
        let one = slow_rate("", 96)?;
        let many = slow_rate("orderBy: PID-3.1, concurrency: 64", 12_800)?;
        report.compare(LANES, many, one);
    }
    Ok(())
}
