//! Reads a script's text into JavaScript, and into what is needed to explain its errors.
//!
//! The parser recurses without a bound and runs outside the sandbox. So it runs in a child process
//! of our own binary, where a file that overflows its stack cannot take the engine with it.

mod resources;
mod tree;
mod typescript;
mod wording;

use std::io::{self, Write};
use std::os::unix::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::{Command, ExitCode, Output, Stdio};

use nix::sys::resource::Resource::RLIMIT_CPU;
use nix::sys::resource::{getrlimit, setrlimit};
use nix::sys::signal::Signal;
use serde::{Deserialize, Serialize};

pub use resources::{Resource, Resources};
use tree::Tree;
pub use wording::{Pieces, Text, Usage, Wording, Wordings};

/// The hidden first argument that makes the binary run [`read_script_main`].
pub const READ_SCRIPT: &str = "--read-script";

const MAX_PROCESSOR_SECONDS: u64 = 20;

/// One file of a script, as the interpreter gets it.
#[derive(Default, Serialize, Deserialize)]
pub struct Module {
    pub code: String,
    /// From `code` back to the TypeScript, as JSON.
    pub source_map: Option<String>,
    pub wordings: Wordings,
    pub resources: Resources,
}

/// The module in `source`, or what is wrong with it, starting with the file's `name`.
pub fn read(name: &str, source: &str) -> Result<Module, String> {
    let cannot_run = |cause: &dyn std::fmt::Display| {
        format!(
            "{name}: cannot run the process that reads scripts ({cause}); check the machine's \
             free memory, and the limits on processes and open files"
        )
    };
    let child = run_child(name, source).map_err(|error| cannot_run(&error))?;
    match child.status.signal().map(Signal::try_from) {
        Some(Ok(Signal::SIGABRT | Signal::SIGSEGV | Signal::SIGXCPU)) => {
            return Err(format!(
                "{name}: the script is nested too deeply to be read; simplify its expressions"
            ));
        }
        _ if !child.status.success() => return Err(cannot_run(&child.status)),
        _ => {}
    }
    serde_json::from_slice(&child.stdout).map_err(|error| cannot_run(&error))?
}

fn run_child(name: &str, source: &str) -> io::Result<Output> {
    let request = serde_json::to_vec(&(name, source))?;
    let mut child = Command::new(own_binary()?)
        .arg(READ_SCRIPT)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;
    let mut stdin = child.stdin.take().expect("stdin is piped");
    let written = stdin.write_all(&request);
    drop(stdin);
    let output = child.wait_with_output()?;
    written.map(|()| output)
}

/// On Linux this still works after an upgrade has replaced the file of a running engine.
fn own_binary() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") {
        return Ok("/proc/self/exe".into());
    }
    std::env::current_exe()
}

/// The child process: a script on stdin, and its module on stdout, both as JSON.
pub fn read_script_main() -> ExitCode {
    match answer_parent() {
        Ok(()) => ExitCode::SUCCESS,
        Err(_) => ExitCode::FAILURE,
    }
}

fn answer_parent() -> io::Result<()> {
    let (_, hard) = getrlimit(RLIMIT_CPU)?;
    setrlimit(RLIMIT_CPU, hard.min(MAX_PROCESSOR_SECONDS), hard)?;
    let (name, source) = serde_json::from_reader(io::stdin().lock())?;
    io::stdout().write_all(&serde_json::to_vec(&read_here(name, source))?)
}

fn read_here(name: String, source: String) -> Result<Module, String> {
    let (code, source_map) = if name.ends_with(".ts") || name.ends_with(".mts") {
        let output = typescript::to_javascript(&name, source)?;
        (output.code, output.map)
    } else {
        (source, None)
    };
    let tree = Tree::parse(&code);
    Ok(Module {
        wordings: Wordings::find(&tree),
        resources: Resources::find(&tree),
        code,
        source_map,
    })
}
