//! A project's files, and the commands that make, check and try them.

mod answers;
mod command_line;
mod cross_checks;
mod environments;
mod example;
mod fixtures;
mod saved_files;
mod send;
mod shape;
mod trying;
mod variables;

use crate::harness::{Finished, Project};

/// A channel that needs no port, with one destination, `lab`, whose last key is on line 5.
const PLAIN: &str = "source: { type: channel }
destinations:
  - name: lab
    type: file
    directory: out
";

/// `check` on a project whose only channel, `adt`, must be refused.
#[track_caller]
fn refused(yaml: &str) -> Finished {
    Project::new().channel("adt", yaml).run(&["check"]).exits(3)
}

/// What `context.vars` holds for a destination's transform in the channel `adt`.
#[track_caller]
fn vars_seen(project: &Project) -> serde_json::Value {
    project.write("vars.js", "export default (_, context) => context.vars;");
    project.write("message.hl7", crate::harness::adt("ID1"));
    let tried = project.json(&["try", "adt", "message.hl7"]);
    serde_json::from_str(tried["messages"][0]["outputs"][0]["body"].as_str().unwrap()).unwrap()
}
