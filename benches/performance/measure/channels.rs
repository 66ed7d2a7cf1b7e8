//! 300 channels, each with a script, a listener and a destination of its own.

use std::thread;
use std::time::Duration;

use crate::Result;
use crate::options::Options;
use crate::report::Report;
use crate::rig::engine::{Project, Variant};
use crate::rig::load::Load;
use crate::rig::process::{Process, free_port};
use crate::rig::sink::Sink;
use crate::table::{CHANNELS_CPU, CHANNELS_FILES, CHANNELS_RESTART, CHANNELS_RSS, CHANNELS_START};

pub fn measure(options: &Options, report: &mut Report) -> Result<()> {
    if !options.wants(&[
        CHANNELS_START,
        CHANNELS_RESTART,
        CHANNELS_RSS,
        CHANNELS_FILES,
        CHANNELS_CPU,
    ]) {
        return Ok(());
    }
    for _ in 0..options.rounds {
        let project = Project::new(options, "")?;
        let sink = Sink::open(free_port()?, Duration::ZERO)?;
        let add =
            |number| project.add_channel(&format!("feed{number}"), sink.port, Variant::default());
        let ports: Vec<u16> = (0..options.scaled(300)).map(add).collect::<Result<_>>()?;

        let engine = project.start()?;
        report.add(CHANNELS_START, engine.started.elapsed().as_secs_f64());
        for port in ports {
            Load::new(1, 1).run(port, &sink)?;
        }
        if options.wants(&[CHANNELS_CPU]) {
            report.add(CHANNELS_CPU, idle_cpu_percent(options, &engine)?);
        }
        report.add(CHANNELS_RSS, engine.rss_mb()?);
        report.add(CHANNELS_FILES, engine.descriptors()? as f64);
        drop(engine);

        let engine = project.start()?;
        report.add(CHANNELS_RESTART, engine.started.elapsed().as_secs_f64());
    }
    Ok(())
}

fn idle_cpu_percent(options: &Options, engine: &Process) -> Result<f64> {
    let watch = Duration::from_secs(options.scaled(8) as u64);
    thread::sleep(Duration::from_secs(1));
    let before = engine.cpu_seconds()?;
    thread::sleep(watch);
    Ok((engine.cpu_seconds()? - before) / watch.as_secs_f64() * 100.0)
}
