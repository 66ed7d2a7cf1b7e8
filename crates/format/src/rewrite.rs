//! What is done to an output on its way out: redaction, and a change of character set.

use crate::formats::{encoded, syntax_of, unencodable_in};
use crate::text::without_bom;
use crate::{Charset, Path, Reading, properties};
use pathways_model::{Fault, Payload, Stage};

/// The payload without what the paths name, in every message that it holds. It fails unless every
/// path could be applied.
pub fn redact(payload: &Payload, reading: &Reading, paths: &[Path]) -> Result<Payload, Fault> {
    if paths.is_empty() {
        return Ok(payload.clone());
    }
    let input = reading.input(payload);
    let redacted = input.and_then(|input| syntax_of(payload.format).redact(&input, paths));
    let (text, charset) = redacted.map_err(|fault| unredactable(fault.reason()))?;
    let written = encoded(text, payload.format, charset)
        .ok_or_else(|| unredactable("it cannot be written in its character set again"))?;
    Ok(with_true_declaration(&written))
}

fn unredactable(why: &str) -> Fault {
    Fault::new(Stage::Delivery, "cannot-redact").with_hint(format!(
        "not sent, because `grant.redact` cannot be applied: {why}"
    ))
}

/// The payload in another character set, which its declaration then names.
pub fn transcode(payload: &Payload, charset: Charset) -> Result<Payload, Fault> {
    let format = payload.format;
    if !properties(format).is_text {
        return Ok(payload.clone());
    }
    let (text, from) = Reading::of(format).decode(payload).map_err(at_delivery)?;
    let declaration = syntax_of(format).declaration();
    let text = declaration.converted(without_bom(&text), from, charset);
    encoded(text.map_err(at_delivery)?, format, charset).ok_or_else(|| unencodable_in(charset))
}

/// The payload with any declaration corrected that names another set than its bytes are in.
///
/// One that cannot be read stays as it is: whatever needs its text reports that.
pub fn with_true_declaration(payload: &Payload) -> Payload {
    corrected(payload).unwrap_or_else(|| payload.clone())
}

fn corrected(payload: &Payload) -> Option<Payload> {
    let format = payload.format;
    let declaration = syntax_of(format).declaration();
    let (text, charset) = Reading::of(format).decode(payload).ok()?;
    encoded(declaration.corrected(&text, charset)?, format, charset)
}

pub(crate) fn at_delivery(mut fault: Fault) -> Fault {
    fault.summary.stage = Stage::Delivery;
    fault
}
