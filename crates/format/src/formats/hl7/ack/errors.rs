//! The ERR segments that point a sender to the fields that are not valid.

use super::as_value;
use crate::formats::hl7::Header;
use crate::formats::hl7::header::Version;
use pathways_model::{Check, Violation};

/// Some senders have little room for an acknowledgement.
const MAX_ERRORS: usize = 10;

/// From HL7's table 0357.
fn code_of(check: Check) -> (u16, &'static str) {
    match check {
        Check::Structure => (100, "Segment sequence error"),
        Check::Required => (101, "Required field missing"),
        Check::Type | Check::Repetition => (102, "Data type error"),
        Check::Table => (103, "Table value not found"),
        Check::Length => (104, "Value too long"),
        Check::Event => (200, "Unsupported message type"),
        Check::Version => (203, "Unsupported version id"),
    }
}

/// Since version 2.5 each has a segment, with its place in ERR-2. Before, each is a repetition of
/// ERR-1, whose place ends at the field.
pub fn pointing_to(violations: &[Violation], header: &Header, version: Version) -> Vec<u8> {
    let delimiters = &header.delimiters;
    let (f, c) = (delimiters.field, delimiters.component);
    let violations = violations.iter().take(MAX_ERRORS);
    let text = |violation: &Violation| as_value(&violation.to_string(), header);
    if version >= [2, 5, 0] {
        let segment = |it: &Violation| {
            let place: String = it
                .numbers
                .iter()
                .map(|number| format!("{c}{number}"))
                .collect();
            let ((code, name), segment, text) = (code_of(it.check), &it.segment, text(it));
            format!("ERR{f}{f}{segment}{place}{f}{code}{c}{name}{c}HL70357{f}E{f}{f}{f}{f}{text}\r")
        };
        return violations.map(segment).collect::<String>().into();
    }
    let repetition = |it: &Violation| {
        let [occurrence, field] = [0, 1].map(|at| {
            it.numbers
                .get(at)
                .map_or_else(String::new, usize::to_string)
        });
        let (code, _) = code_of(it.check);
        let rest = (delimiters.subcomponent)
            .map_or_else(String::new, |s| format!("{s}{}{s}HL70357", text(it)));
        format!("{}{c}{occurrence}{c}{field}{c}{code}{rest}", it.segment)
    };
    let count = if delimiters.repetition.is_some() {
        MAX_ERRORS
    } else {
        1
    };
    let between = String::from_iter(delimiters.repetition);
    let all = Vec::from_iter(violations.take(count).map(repetition));
    format!("ERR{f}{}\r", all.join(&between)).into()
}
