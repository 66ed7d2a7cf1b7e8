//! Turns what a script threw into a fault.
//!
//! A script decides every part of its errors, and may put message content in any of them. So the
//! summary gets only a built-in name, a place that exists in the script's files, and words that
//! stand in the script's source or in ours. The text as it was thrown is sealed.

mod files;
mod reason;

pub use files::{Files, Place};

use crate::budget::stack_limit;
use crate::prelude;
use pathways_model::{Fault, Stage};

const BUILT_IN_NAMES: [&str; 9] = [
    "AggregateError",
    "Error",
    "EvalError",
    "InternalError",
    "RangeError",
    "ReferenceError",
    "SyntaxError",
    "TypeError",
    "URIError",
];

/// How a message of the interpreter starts, and what the operator should hear.
const ADVICE: [(&str, &str); 4] = [
    (
        "Could not find export",
        "check the name, and import a type with `import type`",
    ),
    (
        "require is not defined",
        "a script is an ES module: use import",
    ),
    (
        "module is not defined",
        "a script is an ES module: use export default",
    ),
    (
        "msg is not defined",
        "the message is the first argument of the exported function",
    ),
];

const SEALED_REASON: &str = "the error's text may quote the message, so only \
    `pathways messages show ID --content` shows it";

pub const MAX_DETAIL_LENGTH: usize = 16 * 1024;

/// The parts of an error. A value that is no error has only a message.
pub struct Thrown<'a> {
    pub name: &'a str,
    pub message: &'a str,
    pub stack: &'a str,
    /// The `printf` format of the last error that the interpreter itself made.
    pub interpreter_format: &'a str,
    /// The last thing that a host function refused, in words that quote nothing.
    pub refusal: Option<&'a str>,
}

impl Thrown<'_> {
    /// For an error in top-level code, which has seen no message and so can be shown whole.
    pub fn into_load_fault(self, files: &Files) -> Fault {
        self.fault(files, None)
    }

    pub fn into_fault(self, files: &Files) -> Fault {
        let Some(reason) = reason::of(&self, files) else {
            return self.fault(files, Some(SEALED_REASON));
        };
        let mut fault = self.fault(files, Some(&reason.text));
        fault.summary.location = fault.summary.location.take().or(reason.location);
        fault
    }

    /// `reason` is the hint unless we have better advice.
    fn fault(&self, files: &Files, reason: Option<&str>) -> Fault {
        let mut fault = match self.message {
            "Maximum call stack size exceeded" | "stack overflow" => stack_limit(),
            _ => {
                let mut fault = Fault::new(Stage::Transform, "thrown");
                fault.summary.hint = self.advice().or(reason).map(str::to_owned);
                fault
            }
        };
        let name = BUILT_IN_NAMES.contains(&self.name).then_some(self.name);
        fault.summary.name = name.map(str::to_owned);
        let mut places = self.stack.lines().filter_map(|frame| files.place_in(frame));
        fault.summary.location = places.next().map(|place| place.as_written());
        fault.with_detail(self.detail(files))
    }

    fn advice(&self) -> Option<&str> {
        let mut known = ADVICE.iter();
        let known = known.find(|(start, _)| self.message.starts_with(start));
        let refusal = self.refusal.filter(|refusal| *refusal == self.message);
        refusal.or(known.map(|(_, advice)| *advice))
    }

    fn detail(&self, files: &Files) -> String {
        let mut detail = match self.name {
            "" => clipped(self.message).to_owned(),
            name => format!("{}: {}", clipped(name), clipped(self.message)),
        };
        let is_ours = |frame: &&str| frame.contains(prelude::PREFIX) || frame.ends_with("(native)");
        for frame in clipped(self.stack).lines().filter(|frame| !is_ours(frame)) {
            detail.push('\n');
            detail.push_str(&files.frame_as_written(frame));
        }
        detail
    }
}

/// Whether a fault's hint tells nothing to someone who also sees its detail.
pub fn hint_is_redundant(hint: &str, detail: &str) -> bool {
    let mut pieces = hint.split(reason::HIDDEN);
    hint == SEALED_REASON || pieces.all(|piece| detail.contains(piece))
}

fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_DETAIL_LENGTH)]
}
