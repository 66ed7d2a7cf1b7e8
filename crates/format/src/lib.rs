//! Bytes to values and back: HL7, JSON, XML, CSV, text and binary, and paths into them. No I/O.
//!
//! Each format is a module in `formats`. Everything else here works on any of them.

mod charset;
mod deidentify;
mod differences;
mod document;
mod editing;
mod file;
mod formats;
mod joiner;
mod part;
mod path;
mod patients;
mod rewrite;
mod search;
mod template;
#[cfg(test)]
mod tests;
mod text;

pub use charset::Charset;
pub use deidentify::Deidentifier;
pub use differences::{Difference, differences};
pub use document::{
    Document, comparable, field_name, in_lines, is_acknowledgement, may_hold_several, split,
    validate,
};
pub use editing::{as_edited, for_editing};
pub use file::as_file;
pub use formats::csv::CsvSettings;
pub use formats::json::{check_json_keys, explain_json};
pub use formats::*;
pub use joiner::{Joiner, can_be_joined};
pub use part::Part;
pub use path::Path;
pub use patients::{Issuer, Patient, PatientId, names_a_patient};
pub use rewrite::{redact, transcode, with_true_declaration};
pub use search::{Label, SearchText};
pub use template::{Piece, Template, Values};
pub use text::{edited_text, is_blank};

use pathways_model::{Fault, Stage};

/// Why received bytes cannot be read. The hint must quote nothing of them.
fn refusal(code: &str, hint: impl Into<String>) -> Fault {
    Fault::new(Stage::Source, code).with_hint(hint)
}
