//! HL7 version 2 in its delimited form.

pub mod ack;
mod batch;
mod declaration;
mod delimiters;
mod fields;
mod format;
mod groups;
mod header;
mod japanese;
mod join;
mod lines;
mod message;
mod names;
mod order;
mod path;
mod segments;
pub mod standard;
pub mod time;
mod validation;
mod xml_encoding;

pub(crate) use delimiters::escaped;
pub use header::Header;
pub use lines::with_cr_endings;
pub(crate) use message::Element;
pub use message::Message;
pub use path::Path;
pub use validation::{INVALID, Profile, Survey};

pub(super) struct Hl7;

/// Why a path or a change was refused. It quotes nothing of the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("not an HL7 path; write it like PID-5.1, OBX[2]-5 or PID-3[2].4.1, counting from 1")]
    BadPath,
    #[error("the path must name a field, like PID-3")]
    NeedsField,
    #[error("the path must name a segment, like OBX[2]")]
    NeedsSegment,
    #[error("a segment starts with three capitals or digits, and then the field separator")]
    BadSegment,
    #[error("the message has no such segment; add the ones before it first")]
    NoSuchSegment,
    #[error("the first MSH segment must stay first")]
    HeaderStays,
    #[error("MSH-1 and MSH-2 hold the delimiters and cannot be changed; build a new message")]
    DelimitersStay,
    #[error(
        "the raw text holds a delimiter that would break out of the path; use set to escape it"
    )]
    BreaksOut,
    #[error(
        "the segment ends before this field, and the next line may be the rest of it, so the \
         value may still be there; remove that line, or have the sender escape its line breaks"
    )]
    FieldInDoubt,
    #[error("MSH-2 lacks a delimiter or the escape character that this change needs")]
    MissingDelimiter,
    #[error("the path lies more than {} places past the end", fields::MAX_PADDING)]
    TooFar,
    #[error("a message holds at most {} segments", segments::MAX_SEGMENTS)]
    TooManySegments,
    #[error("a line of the message has no segment name, so it cannot be written as XML")]
    UnnamedLine,
}
