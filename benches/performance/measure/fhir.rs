//! The time that `toFhir` takes, with its report, its state and the writing of its JSON.

use std::time::Instant;

use crate::Result;
use crate::options::Options;
use crate::report::Report;
use crate::rig::engine::Project;
use crate::rig::workload::{admission, results};
use crate::table::{FHIR_ADT, FHIR_ORU};

const CHANNEL: &str = "source: { type: channel }
transform: transforms/fhir.js
destinations: [{ name: fhir, type: discard }]
";
const SCRIPT: &str = r#"import { toFhir } from "pathways:fhir";
export default (message) => toFhir(message, { timeZone: "America/Chicago" });
"#;

pub fn measure(options: &Options, report: &mut Report) -> Result<()> {
    let messages: [fn(&str, usize) -> String; 2] = [admission, results];
    for (row, message) in [FHIR_ADT, FHIR_ORU].into_iter().zip(messages) {
        if !options.wants(&[row]) {
            continue;
        }
        let project = Project::new(options, "")?;
        project.write("channels", "fhir.yaml", CHANNEL)?;
        project.write("transforms", "fhir.js", SCRIPT)?;
        let seconds_for = |count: usize| -> Result<f64> {
            let file = String::from_iter((0..count).map(|n| message(&format!("M{n}"), n)));
            project.write("", "messages.hl7", &file)?;
            let start = Instant::now();
            project.run("try fhir messages.hl7")?;
            Ok(start.elapsed().as_secs_f64())
        };
        // The first run may have to compile the interpreter.
        seconds_for(1)?;
        let count = options.scaled(1_000);
        for _ in 0..options.rounds {
            let added = seconds_for(count + 1)? - seconds_for(1)?;
            report.add(row, added * 1000.0 / count as f64);
        }
    }
    Ok(())
}
