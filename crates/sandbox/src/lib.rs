//! Runs users' transforms under wasmtime, each call in a fresh instance with its own limits.
//!
//! A transform is a script, run by QuickJS compiled to WebAssembly (`guest/`), or a WASI command.
//! Either has no files, no network, no real clock and no real randomness. It sees the message, and
//! the answers to its [`Request`]s.

mod abi;
mod budget;
mod cache;
mod changes;
mod cost;
mod errors;
mod guest;
mod host;
mod image;
mod library;
mod paths;
mod prelude;
mod random;
mod reader;
mod requests;
mod runtime;
mod script;
mod snapshot;
mod sources;
mod stopwatch;
mod turns;
mod wasi;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;

pub use errors::hint_is_redundant;
pub use random::Random;
pub use reader::{READ_SCRIPT, Resource, read_script_main};
pub use requests::{Request, Requests};
pub use runtime::on_large_stack;
pub use sources::{Mention, Sources};

use pathways_format::Reading;
use pathways_model::{Fault, Limits, Meta, Payload, Stage};
use script::Script;
use wasi::Command;

/// A transform that is ready to be called, from any thread.
pub enum Transform {
    Script(Script),
    Command(Command),
}

/// Everything that one call may depend on.
pub struct Call<'a> {
    pub payload: &'a Payload,
    pub reading: &'a Reading,
    /// What the clock reads throughout.
    pub now: Timestamp,
    pub random: Random,
    /// The transform's `context`, as JSON.
    pub context: String,
    /// The size of the input's labels, which every output inherits.
    pub label_bytes: usize,
    /// Takes what it asks, writes and logs.
    pub requests: Arc<dyn Requests>,
    /// The part of `limits.time` that earlier runs of this call used before they had to wait.
    pub spent: Duration,
}

/// One output, as a transform gave it.
pub struct Produced {
    /// A fault fails the delivery to each of its destinations.
    pub payload: Result<Payload, Fault>,
    /// The destinations that it is for; `None` is all of them.
    pub to: Option<Vec<String>>,
    pub meta: Meta,
}

impl Transform {
    /// Reads and compiles a transform. An error starts with the file, and the line where it has one.
    pub fn load(path: &Path, limits: Limits, sources: &mut Sources) -> Result<Self, String> {
        let path = paths::without_dots(path);
        let name = path.display();
        let load = || match sources::extension(&path) {
            "js" | "mjs" | "ts" | "mts" => Script::load(&path, limits, sources).map(Self::Script),
            "wasm" | "wat" => Command::load(&path, limits, sources).map(Self::Command),
            _ => Err(format!(
                "{name}: a transform's name must end in .js, .ts, .wasm or .wat"
            )),
        };
        on_large_stack(load).map_err(|fault| format!("{name}: {}", fault.reason()))?
    }

    /// Blocks until the transform returns or passes a limit.
    pub fn run(&self, call: Call<'_>) -> Result<Vec<Produced>, Fault> {
        on_large_stack(|| match self {
            Self::Script(script) => script.run(call),
            Self::Command(command) => command.run(call),
        })?
    }
}

/// A transform gave something that cannot be sent.
pub fn invalid_output(hint: impl Into<String>) -> Fault {
    Fault::new(Stage::Transform, "invalid-output").with_hint(hint)
}
