//! Scripts that ask for something, and scripts that never end.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

use crate::Result;
use crate::options::Options;
use crate::report::Report;
use crate::rig::engine::{Project, Variant};
use crate::rig::load::Load;
use crate::rig::process::free_port;
use crate::table::{LOOKUP, LOOPING, TABLE};

const TABLE_ROWS: usize = 100_000;
const LOOKUP_TIME: Duration = Duration::from_millis(20);

fn rate(project: Project, variant: Variant, load: Load) -> Result<f64> {
    project.feed(variant, Duration::ZERO)?.rate(load)
}

fn usual_rate(options: &Options, load: Load) -> Result<f64> {
    rate(Project::new(options, "")?, Variant::default(), load)
}

pub fn beside_loops(options: &Options, report: &mut Report) -> Result<()> {
    if !options.wants(&[LOOPING]) {
        return Ok(());
    }
    let load = Load::new(1, options.scaled(10_000));
    let looping = Variant {
        script: "for (;;) {}",
        ..Variant::default()
    };
    for _ in 0..options.rounds {
        let project = Project::new(options, "")?;
        let add = |number| project.add_channel(&format!("loop{number}"), free_port()?, looping);
        let ports: Vec<u16> = (0..10).map(add).collect::<Result<_>>()?;
        let feed = project.feed(Variant::default(), Duration::ZERO)?;
        for port in ports {
            // Each runs until its time limit, so these outlast the measurement.
            Load::new(1, 500).fill(port)?;
        }
        let beside = feed.rate(load)?;
        drop(feed);
        report.compare(LOOPING, beside, usual_rate(options, load)?);
    }
    Ok(())
}

/// Each message reads another row.
pub fn table(options: &Options, report: &mut Report) -> Result<()> {
    if !options.wants(&[TABLE]) {
        return Ok(());
    }
    let rows = options.scaled(TABLE_ROWS);
    let lines = (0..rows).map(|number| format!("{number:08},Ward {number}\n"));
    let csv = format!("mrn,ward\n{}", String::from_iter(lines));
    let reading = Variant {
        script: r#"message.set("PV1-3.1", context.table("wards").get(message.get("PID-3.1")).ward);"#,
        ..Variant::default()
    };
    let load = Load::new(16, rows - rows % 16);
    for _ in 0..options.rounds {
        let project = Project::new(options, "")?;
        project.write("tables", "wards.csv", &csv)?;
        let with_table = rate(project, reading, load)?;
        report.compare(TABLE, with_table, usual_rate(options, load)?);
    }
    Ok(())
}

/// Each message asks about another patient.
pub fn lookup(options: &Options, report: &mut Report) -> Result<()> {
    if !options.wants(&[LOOKUP]) {
        return Ok(());
    }
    let url = format!("http://127.0.0.1:{}/?mrn={{mrn}}", open_slow_server()?);
    let asking = Variant {
        channel: &format!("lookups: {{ patient: {{ type: http, url: '{url}' }} }}"),
        script: r#"const answer = await context.lookup("patient", { mrn: message.get("PID-3.1") });
                   message.set("PV1-3.1", answer.body.ward);"#,
        ..Variant::default()
    };
    let load = Load::new(16, options.scaled(8_000));
    for _ in 0..options.rounds {
        let rate = rate(Project::new(options, "")?, asking, load)?;
        report.compare(LOOKUP, rate, 1.0 / LOOKUP_TIME.as_secs_f64());
    }
    Ok(())
}

/// It listens until the benchmark ends. Returns its port.
fn open_slow_server() -> Result<u16> {
    let port = free_port()?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            thread::spawn(move || answer_slowly(&stream));
        }
    });
    Ok(port)
}

fn answer_slowly(mut stream: &TcpStream) -> Result<()> {
    let body = r#"{"ward":"4W"}"#;
    let response = format!(
        "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    for line in BufReader::new(stream).lines() {
        if line?.is_empty() {
            thread::sleep(LOOKUP_TIME);
            stream.write_all(response.as_bytes())?;
        }
    }
    Ok(())
}
