//! A transform that is a WASI preview 1 command: the message on stdin, its outputs on stdout.

mod calls;
mod requests;

use std::path::Path;
use std::sync::Arc;

use bytes::Bytes;
use jiff::Timestamp;
use wasmtime::{ExternType, InstancePre, Module};

use crate::budget::{Budget, fault_of, instance_error, limited_store};
use crate::{Call, Produced, Random, Requests, Sources, cache, cost, invalid_output, sources};
use pathways_format::{CsvSettings, Reading, properties};
use pathways_model::record::LogLevel;
use pathways_model::{Fault, Limits, Meta, Stage};

pub struct Command {
    module: InstancePre<Process>,
    limits: Limits,
}

/// All that a command can see and change.
struct Process {
    budget: Budget,
    arguments: [String; 2],
    now: Timestamp,
    random: Random,
    stdin: Bytes,
    stdout: Vec<u8>,
    stderr: Vec<u8>,
    requests: Arc<dyn Requests>,
    /// The answer to its last request, until it has made room for that.
    answer: Vec<u8>,
}

impl AsMut<Budget> for Process {
    fn as_mut(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

/// Unwinds a command that called `proc_exit`.
#[derive(Debug, thiserror::Error)]
#[error("the module exited with status {0}")]
struct Exit(u32);

impl Command {
    pub fn load(path: &Path, limits: Limits, sources: &mut Sources) -> Result<Self, String> {
        let wasm = match sources::extension(path) {
            "wat" => sources.text(path)?.into_bytes(),
            _ => sources.bytes(path)?,
        };
        let module = cache::compile(&wasm)
            .and_then(|module| link(&module))
            .map_err(|error| {
                let name = path.to_string_lossy();
                let cause = format!("{error:#}").replace("<anon>", &name);
                format!("{name}: not a usable WASI preview 1 command: {cause}")
            })?;
        if requests::are_imported_by(module.module()) {
            sources.expect_any_table();
        }
        Ok(Self { module, limits })
    }

    pub fn run(&self, call: Call<'_>) -> Result<Vec<Produced>, Fault> {
        let mut budget = Budget::start(self.limits, call.payload.content.len());
        budget.spent = call.spent;
        let mut store = limited_store(Process {
            budget,
            arguments: ["transform".to_owned(), call.context],
            now: call.now,
            random: call.random,
            stdin: call.payload.content.0.clone(),
            stdout: Vec::new(),
            stderr: Vec::new(),
            requests: Arc::clone(&call.requests),
            answer: Vec::new(),
        });
        let instance = self.module.instantiate(&mut store).map_err(|error| {
            // A start function may exit.
            match error.is::<Exit>() {
                true => error,
                false => instance_error(error),
            }
        });
        let ending = instance.and_then(|instance| {
            let start = instance.get_typed_func::<(), ()>(&mut store, "_start")?;
            start.call(&mut store, ())
        });

        let Process {
            mut budget,
            stdout,
            stderr,
            ..
        } = store.into_data();
        let stderr = String::from_utf8_lossy(&stderr);
        for line in stderr.lines() {
            call.requests.log(LogLevel::Info, line);
        }
        match ending.err().and_then(failure) {
            Some(fault) if stderr.is_empty() => Err(fault),
            Some(fault) => Err(fault.with_detail(stderr.trim_end())),
            None => {
                let charset = call.reading.charset(call.payload).ok();
                let format = call.reading.format;
                budget.afford(cost::of_reading(&stdout, format))?;
                let outputs = outputs(stdout, call.reading, charset)?;
                budget.hold(outputs.len() * (call.label_bytes + cost::OUTPUT))?;
                Ok(outputs)
            }
        }
    }
}

fn link(module: &Module) -> wasmtime::Result<InstancePre<Process>> {
    let has_start = matches!(module.get_export("_start"), Some(ExternType::Func(_)));
    let has_memory = matches!(module.get_export("memory"), Some(ExternType::Memory(_)));
    wasmtime::ensure!(
        has_start && has_memory,
        "it must export `_start` and `memory`; build it as a program, for wasm32-wasip1"
    );
    let mut linker = calls::linker_for(module)?;
    requests::define(&mut linker)?;
    linker.instantiate_pre(module)
}

fn failure(error: wasmtime::Error) -> Option<Fault> {
    match error.downcast_ref::<Exit>() {
        Some(Exit(0)) => None,
        Some(exit) => Some(Fault::new(Stage::Transform, "exit-status").with_hint(exit.to_string())),
        None => Some(fault_of(error)),
    }
}

/// Stdout is in the format of the message. Unless it declares a character set, it is in the message's.
fn outputs(
    stdout: Vec<u8>,
    reading: &Reading,
    charset: Option<pathways_format::Charset>,
) -> Result<Vec<Produced>, Fault> {
    if stdout.is_empty() {
        return Ok(Vec::new());
    }
    // The settings describe the sender's files. Stdin may have been converted from those since.
    let reading = Reading {
        format: reading.format,
        charset: reading.charset.and(charset),
        default_charset: charset,
        csv: CsvSettings {
            group_by: reading.csv.group_by.clone(),
            ..CsvSettings::default()
        },
        profile: None,
    };
    let unreadable = |fault: Fault| {
        let (format, reason) = (reading.format, fault.reason());
        invalid_output(format!("the module's stdout is not {format}: {reason}"))
    };
    let parts = pathways_format::split(stdout.into(), &reading).map_err(unreadable)?;
    let produce = |part: pathways_format::Part| {
        part.refusal.map_or(Ok(()), Err)?;
        let mut payload = part.payload;
        if properties(payload.format).is_text {
            payload.charset = Some(reading.charset(&payload)?.name().to_owned());
        }
        Ok(Produced {
            payload: Ok(payload),
            to: None,
            meta: Meta::new(),
        })
    };
    parts
        .into_iter()
        .map(produce)
        .collect::<Result<_, _>>()
        .map_err(unreadable)
}
