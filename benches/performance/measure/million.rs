//! A store of a million messages, filled once, which all wait for a destination that is down.
//!
//! They belong to the channel `backlog`. Rates are those of a second channel, `adt`, in that store
//! and in a copy from when it held a tenth. Copies of delivered messages then bring it to ten million.

use std::thread;
use std::time::{Duration, Instant};

use crate::Result;
use crate::options::Options;
use crate::report::Report;
use crate::rig::copies;
use crate::rig::engine::{Project, Variant};
use crate::rig::load::Load;
use crate::rig::process::{free_port, wait_for};
use crate::rig::sink::Sink;
use crate::table::{
    MEMORY_BACKLOG, MILLION_HEALTH, MILLION_PAGE, MILLION_RATE, MILLION_STATUS, MILLION_WHERE, Row,
    TEN_MILLION_RATE, TEN_MILLION_RSS,
};

const TEN_MILLION_ROWS: [Row; 2] = [TEN_MILLION_RATE, TEN_MILLION_RSS];
const QUERY_ROWS: [Row; 4] = [MILLION_STATUS, MILLION_HEALTH, MILLION_PAGE, MILLION_WHERE];

/// Flags of `messages`, and whether they find any. Some match all, some only the oldest, some none.
const FILTERS: &[(&str, bool)] = &[
    ("", true),
    ("--before 10", true),
    ("--channel backlog", true),
    ("--channel backlog --status delivered", false),
    ("--status queued", true),
    ("--status retrying", true),
    ("--status failed", false),
    ("--since 24h", true),
    ("--since 24h --status failed", false),
    ("--until 24h", false),
    ("--channel backlog --since 24h --until 1s", true),
];

const SEARCHES: &[(&str, bool)] = &[
    ("--where mrn=00000000", true),
    ("--where mrn=unknown", false),
    ("--where type=ADT", true),
    ("--where type=ADT --where mrn=00000000", true),
    ("--where type=ADT --status failed", false),
    (
        "--where type=ADT --channel backlog --status delivered",
        false,
    ),
    ("--where mrn=00000000 --channel backlog --since 24h", true),
];

/// A project with both channels.
struct Site {
    project: Project,
    backlog_port: u16,
    /// Where the destination that is down would listen.
    down_port: u16,
    adt_port: u16,
    sink: Sink,
}

pub fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let rows = [
        &[MEMORY_BACKLOG, MILLION_RATE][..],
        &QUERY_ROWS,
        &TEN_MILLION_ROWS,
    ];
    if !options.wants(&rows.concat()) {
        return Ok(());
    }
    let (site, tenth) = (Site::new(options)?, Project::new(options, "")?);
    let first = Load::new(16, options.scaled(100_000));
    let rest = Load::new(16, 9 * first.total());
    let engine = site.project.start()?;
    site.fill(first, first.total())?;
    drop(engine);
    tenth.copy_store_of(&site.project)?;
    let engine = site.project.start()?;
    site.fill(rest, first.total() + rest.total())?;

    if options.wants(&[MILLION_RATE]) {
        let load = Load::new(16, options.scaled(32_000));
        for _ in 0..options.rounds {
            let small = Site::new(options)?;
            small.project.copy_store_of(&tenth)?;
            let small_engine = small.project.start()?;
            let baseline = small.rate(load)?;
            drop(small_engine);
            report.compare(MILLION_RATE, site.rate(load)?, baseline);
        }
    }
    if options.wants(&QUERY_ROWS) {
        // One filter asks for what is older than this.
        thread::sleep(Duration::from_secs(1));
        for _ in 0..options.rounds {
            queries(&site.project, report)?;
        }
    }

    // The peak covers filling the queue, and the start of emptying it.
    let receiver = Sink::open(site.down_port, Duration::ZERO)?;
    site.project.run("destination resume backlog/lab")?;
    receiver.wait_for_arrivals(options.scaled(20_000))?;
    report.add(MEMORY_BACKLOG, engine.peak_rss_mb()?);

    if options.wants(&TEN_MILLION_ROWS) {
        site.project.run("destination pause backlog/lab")?;
        site.rate(first)?;
        // The last deliveries are yet to be recorded.
        thread::sleep(Duration::from_secs(1));
        drop(engine);
        ten_million(options, &site, report)?;
    }
    Ok(())
}

fn ten_million(options: &Options, site: &Site, report: &mut Report) -> Result<()> {
    eprintln!("copying rows");
    copies::multiply(&site.project, options.scaled(9_000_000))?;
    let engine = site.project.start()?;
    // So many that the keys which gather in memory reach the index meanwhile.
    let load = Load::new(16, options.scaled(200_000));
    for _ in 0..options.rounds {
        let empty = Project::new(options, "")?.feed(Variant::default(), Duration::ZERO)?;
        let baseline = empty.rate(load)?;
        drop(empty);
        report.compare(TEN_MILLION_RATE, site.rate(load)?, baseline);
    }
    report.add(TEN_MILLION_RSS, engine.peak_rss_mb()?);
    Ok(())
}

impl Site {
    fn new(options: &Options) -> Result<Self> {
        let (project, down_port) = (Project::new(options, "")?, free_port()?);
        let sink = Sink::open(free_port()?, Duration::ZERO)?;
        let indexed = Variant {
            channel: "index: { mrn: PID-3.1 }",
            ..Variant::default()
        };
        Ok(Self {
            backlog_port: project.add_channel("backlog", down_port, indexed)?,
            adt_port: project.add_channel("adt", sink.port, Variant::default())?,
            project,
            down_port,
            sink,
        })
    }

    /// Sends the load, and waits until `total` deliveries are queued.
    fn fill(&self, load: Load, total: usize) -> Result<()> {
        eprintln!("filling the store to {total} messages");
        load.fill(self.backlog_port)?;
        let mut queued = 0;
        while queued < total {
            queued = wait_for(&format!("more than {queued} of {total} are queued"), || {
                thread::sleep(Duration::from_millis(200));
                let health = self.project.get("/health")?;
                let now = sum_of("pending", &health) + sum_of("retrying", &health);
                Ok((now > queued).then_some(now))
            })?;
        }
        Ok(())
    }

    fn rate(&self, load: Load) -> Result<f64> {
        Ok(load.run(self.adt_port, &self.sink)?.per_second)
    }
}

/// Adds up a count over the destinations in the compact JSON of `/health`.
fn sum_of(key: &str, health: &str) -> usize {
    let lists = health.split("\"destinations\":[").skip(1);
    let lists: String = lists.filter_map(|rest| rest.split("}]").next()).collect();
    let key = format!("\"{key}\":");
    let number = |rest: &str| rest.split([',', '}']).next()?.parse::<usize>().ok();
    lists.split(&key).skip(1).filter_map(number).sum()
}

/// A command's time includes starting it.
fn queries(project: &Project, report: &mut Report) -> Result<()> {
    report.add(MILLION_STATUS, timed(|| project.run("status --json"))?.0);
    report.add(MILLION_HEALTH, timed(|| project.get("/health"))?.0);
    for (row, listings) in [(MILLION_PAGE, FILTERS), (MILLION_WHERE, SEARCHES)] {
        let mut slowest = (0.0, "");
        for &(flags, finds_some) in listings {
            let (ms, page) = timed(|| project.run(&format!("messages --json {flags}")))?;
            if page.contains("\"receivedAt\"") != finds_some {
                return Err(format!("`messages {flags}` gave {page}").into());
            }
            if ms > slowest.0 {
                slowest = (ms, flags);
            }
        }
        eprintln!("the slowest is `messages {}`", slowest.1);
        report.add(row, slowest.0);
    }
    Ok(())
}

/// The milliseconds that it takes, and its answer.
fn timed(ask: impl FnOnce() -> Result<String>) -> Result<(f64, String)> {
    let start = Instant::now();
    let answer = ask()?;
    Ok((start.elapsed().as_secs_f64() * 1e3, answer))
}
