//! De-identification of HL7 and FHIR, by an allow-list.
//!
//! A new message is built from the places that `hl7_rules` and `fhir_rules` list. Each value is
//! replaced, shifted, or kept only if it is plainly what belongs there. All else is left out.

mod codes;
mod dates;
mod fhir;
mod fhir_rules;
mod hl7;
mod hl7_rules;
mod numbers;
mod pseudonyms;
mod replacer;
#[cfg(test)]
mod tests;

use jiff::civil::Date;

use crate::formats::json::Node;
use crate::{Body, Document, Reading, from_text, refusal};
use dates::Shifts;
use pathways_model::{Fault, Format, Payload};
use pseudonyms::Pseudonyms;
use replacer::Replacer;

/// De-identifies the messages of one export, in order.
pub struct Deidentifier {
    pseudonyms: Pseudonyms,
    shifts: Shifts,
    today: Date,
    keep: Vec<String>,
}

impl Deidentifier {
    /// `hash` takes a purpose and a value. Its key must be secret, or trying every number would undo
    /// the replacements. `keep` has the paths that the operator knows to be safe.
    pub fn new(
        hash: impl Fn(&str, &str) -> [u8; 32] + Send + 'static,
        today: Date,
        keep: &[String],
    ) -> Result<Self, String> {
        let is_path = |path: &&String| hl7::can_keep(path) || fhir::can_keep(path);
        if let Some(wrong) = keep.iter().find(|path| !is_path(path)) {
            return Err(format!(
                "cannot keep \"{wrong}\"; name an HL7 field or component, such as MSH-4 or \
                 OBX-3.1, or FHIR elements, such as /identifier/system"
            ));
        }
        Ok(Self {
            pseudonyms: Pseudonyms(Box::new(hash)),
            shifts: Shifts::default(),
            today,
            keep: keep.to_vec(),
        })
    }

    /// Fails unless messages in this format can be HL7 or FHIR JSON.
    pub fn check(format: Format) -> Result<(), Fault> {
        match format {
            Format::Hl7v2 | Format::Json => Ok(()),
            _ => Err(cannot(&format!("the format is {format}"))),
        }
    }

    /// A fault quotes nothing of the message.
    pub fn apply(&mut self, payload: &Payload, reading: &Reading) -> Result<Payload, Fault> {
        Self::check(payload.format)?;
        let document = Document::read(payload, reading)?;
        if document.is_several() {
            let hint = "it holds several messages, which cannot be de-identified as one";
            return Err(refusal("cannot-deidentify", hint));
        }
        let mut replacer = Replacer::new(&self.pseudonyms, &mut self.shifts, self.today);
        let text = match document.into_body() {
            Body::Hl7(message) => Some(replacer.twice(|it| hl7::rewrite(&message, it, &self.keep))),
            Body::Json(text) => {
                let root = Node::read(&text);
                replacer.twice(|it| fhir::rewrite(&root, it, &self.keep))
            }
            _ => None,
        };
        let text = text.ok_or_else(|| cannot("this JSON is not a FHIR resource"))?;
        from_text(text, payload.format)
    }
}

fn cannot(why: &str) -> Fault {
    let hint = format!("{why}, and only HL7 v2 and FHIR JSON can be de-identified");
    refusal("cannot-deidentify", hint)
}
