//! What a script can ask of the host, and the state behind it for one call.
//!
//! The prelude calls these functions by name, as `host("hl7.get", handle, path)`.

mod encoding;
mod hl7;
mod imports;
mod input;
mod long_strings;
mod modules;
mod outputs;
mod requests;
mod time;

use std::sync::Arc;

use bytes::Bytes;

use crate::abi::{Answer, Arguments, Refusal, Reply};
use crate::budget::Budget;
use crate::errors::{Files, Thrown};
use crate::snapshot::STACK_SIZE;
use crate::{Call, Produced, Sources};
pub use imports::define_imports;
use input::Input;
use long_strings::LongStrings;
use modules::Modules;
use pathways_model::{Fault, Limits, Span, Stage};

const UNKNOWN: &str = "there is no such host function";

pub struct Host {
    budget: Budget,
    pub modules: Modules,
    pub outputs: Vec<Produced>,
    /// Whether the script has used anything that belongs to one message and not to a snapshot.
    pub used_message: bool,
    pub memory: Option<wasmtime::Memory>,
    /// The bytes of the last reply, until the guest has made room for them.
    pending_reply: Bytes,
    input: Input,
    messages: hl7::Messages,
    long_strings: LongStrings,
    last_refusal: Option<String>,
    finished: bool,
    /// Whether a look-up has been left unanswered.
    is_waiting: bool,
}

impl AsMut<Budget> for Host {
    fn as_mut(&mut self) -> &mut Budget {
        &mut self.budget
    }
}

impl Host {
    fn new(mut budget: Budget, modules: Modules) -> Self {
        budget.stack = STACK_SIZE;
        Self {
            budget,
            modules,
            outputs: Vec::new(),
            used_message: false,
            memory: None,
            pending_reply: Bytes::new(),
            input: Input::default(),
            messages: hl7::Messages::default(),
            long_strings: LongStrings::default(),
            last_refusal: None,
            finished: false,
            is_waiting: false,
        }
    }

    pub fn for_prelude() -> Self {
        let limits = Limits {
            time: Span::days(1),
            ..Limits::default()
        };
        Self::new(Budget::start(limits, 0), Modules::default())
    }

    pub fn for_loading(entry: &str, limits: Limits, sources: Sources) -> Self {
        let modules = Modules {
            files: Arc::new(Files::new(entry)),
            sources: Some(sources),
        };
        Self::new(Budget::start(limits, 0), modules)
    }

    pub fn for_message(call: Call<'_>, limits: Limits, files: Arc<Files>) -> Result<Self, Fault> {
        let mut messages = hl7::Messages::default();
        let mut budget = Budget::start(limits, call.payload.content.len());
        budget.spent = call.spent;
        let input = budget.untimed(|budget| Input::read(call, &mut messages, budget))?;
        let sources = None;
        Ok(Self {
            input,
            messages,
            ..Self::new(budget, Modules { files, sources })
        })
    }

    /// Fails unless the step that has just returned ran to its end.
    pub fn check_finished(&mut self) -> Result<(), Fault> {
        self.note_time_if_waiting();
        if std::mem::take(&mut self.finished) {
            return Ok(());
        }
        Err(Fault::new(Stage::Transform, "never-settled")
            .with_hint("the transform awaits a promise that nothing resolves"))
    }

    fn answer(&mut self, arguments: Arguments<'_>) -> Answer {
        let answer = self.dispatch(arguments);
        if let Err(Refusal::Misuse(reason)) = &answer {
            self.last_refusal = Some(reason.clone());
        }
        answer
    }

    fn dispatch(&mut self, mut arguments: Arguments<'_>) -> Answer {
        let (area, name) = arguments.text()?.split_once('.').ok_or(UNKNOWN)?;
        self.used_message |= matches!(area, "hl7" | "random" | "console");
        match area {
            "hl7" => self.messages.answer(name, arguments, &mut self.budget),
            "call" => self.answer_call(name, arguments),
            "output" if name == "keep" => self.long_strings.keep(arguments, &mut self.budget),
            "output" => self.answer_output(name, arguments),
            "request" => self.answer_request(name, arguments),
            "response" => self.answer_response(name, arguments),
            "random" => self.answer_random(name, arguments),
            "console" => self.answer_console(name, arguments),
            "module" => self.modules.answer(name, arguments, &mut self.budget),
            "encoding" => encoding::answer(name, arguments, &self.budget),
            "time" => time::answer(name, arguments),
            "xml" if name == "parse" => input::parse_xml(arguments, &self.budget),
            "xml" => outputs::xml_text(arguments, &self.budget),
            _ => Err(UNKNOWN.into()),
        }
    }

    fn answer_call(&mut self, name: &str, mut arguments: Arguments<'_>) -> Answer {
        match name {
            "format" => Ok(Reply::Text(self.input.format.to_string())),
            "input" => Ok(self.input.value.take().unwrap_or(Reply::Nothing)),
            "text" => self.input.text(&self.budget),
            "context" => Ok(Reply::Json(std::mem::take(&mut self.input.context))),
            "memory" => Ok(Reply::Number(self.budget.guest_size() as f64)),
            "finish" => {
                self.finished = true;
                Ok(Reply::Nothing)
            }
            "fail" => {
                self.note_time_if_waiting();
                Err(Refusal::Fault(self.thrown(&mut arguments)?))
            }
            _ => Err(UNKNOWN.into()),
        }
    }

    /// The fault for an error of the script, which is given in its parts.
    fn thrown(&self, arguments: &mut Arguments<'_>) -> Answer<Fault> {
        let thrown = Thrown {
            name: arguments.text()?,
            message: arguments.text()?,
            stack: arguments.text()?,
            interpreter_format: arguments.text()?,
            refusal: self.last_refusal.as_deref(),
        };
        let files = &self.modules.files;
        Ok(match self.modules.sources {
            Some(_) => thrown.into_load_fault(files),
            None => thrown.into_fault(files),
        })
    }

    fn answer_random(&mut self, name: &str, mut arguments: Arguments<'_>) -> Answer {
        match name {
            "fraction" => Ok(Reply::Number(self.input.random.fraction())),
            "uuid" => {
                let uuid = uuid::Builder::from_random_bytes(self.input.random.bytes());
                Ok(Reply::Text(uuid.into_uuid().to_string()))
            }
            "bytes" => {
                let length = arguments.index()?;
                if length > 65_536 {
                    return Err("getRandomValues fills at most 65,536 bytes at a time".into());
                }
                let mut bytes = vec![0; length];
                self.input.random.fill(&mut bytes);
                Ok(Reply::Bytes(bytes.into()))
            }
            _ => Err(UNKNOWN.into()),
        }
    }
}

/// A script's own value could not be read, which the script may catch.
fn unreadable(fault: Fault) -> Refusal {
    fault.reason().into()
}
