//! HL7 version 2 in its XML encoding, `urn:hl7-org:v2xml`.

mod read;
mod write;

/// The element that stands for an escape with no character of its own, such as `\.br\`.
const ESCAPE: &str = "escape";
