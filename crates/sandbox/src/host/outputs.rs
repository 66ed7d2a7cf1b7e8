//! Takes a script's outputs and turns each into bytes of its format.

use serde::Deserialize;

use super::{Host, UNKNOWN, unreadable};
use crate::abi::{Answer, Arguments, Reply};
use crate::budget::Budget;
use crate::errors::MAX_DETAIL_LENGTH;
use crate::{Produced, cost, invalid_output};
use pathways_format::{ScriptClass, properties, recognised};
use pathways_model::{Content, Fault, Format, Meta, Payload};

const UNUSABLE: &str = "a transform returns a message, a string, bytes, an XML element, a plain \
    object, output(…), or an array of those; null filters the message";

/// The options of `output()`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    to: Option<Vec<String>>,
    format: Option<Format>,
    meta: Meta,
}

impl Host {
    pub(super) fn answer_output(&mut self, kind: &str, mut arguments: Arguments) -> Answer {
        let written = arguments.optional(Arguments::text)?;
        let labels = self.input.label_bytes + written.map_or(0, cost::of_json_tree);
        self.budget.hold(labels + cost::OUTPUT)?;
        let options = written.map(read_options).transpose()?.unwrap_or_default();
        let payload = match kind {
            "error" => Err(self.thrown(&mut arguments)?),
            _ => Ok(self.payload(kind, options.format, &mut arguments)?),
        };
        self.count(&payload)?;
        self.outputs.push(Produced {
            payload,
            to: options.to,
            meta: options.meta,
        });
        Ok(Reply::Nothing)
    }

    fn count(&mut self, output: &Result<Payload, Fault>) -> Result<(), Fault> {
        let Ok(payload) = output else {
            return self.budget.hold(MAX_DETAIL_LENGTH);
        };
        self.budget.hold(payload.content.len())?;
        // The pipeline reads each output again, to check that it is what its format says.
        self.budget
            .afford(cost::of_reading(&payload.content, payload.format))
    }

    pub(super) fn payload(
        &mut self,
        kind: &str,
        format: Option<Format>,
        body: &mut Arguments,
    ) -> Answer<Payload> {
        let mut payload = match (kind, format) {
            ("message", _) => self.messages.get(body)?.to_payload()?,
            ("text", _) => {
                let text = body.text()?;
                pathways_format::from_text(
                    text.to_owned(),
                    format.unwrap_or_else(|| recognised(text)),
                )?
            }
            ("bytes", _) => Payload::new(Content::new(body.bytes()?.to_vec()), Format::Binary),
            ("xml", _) => self.structured(body.text()?, Format::Xml)?,
            ("json", _) => self.structured(body.text()?, format.unwrap_or(Format::Json))?,
            ("unusable", _) => Err(invalid_output(UNUSABLE))?,
            _ => Err(UNKNOWN)?,
        };
        payload.format = format.unwrap_or(payload.format);
        Ok(payload)
    }

    /// Writes an object, given as JSON, in a format.
    fn structured(&mut self, json: &str, format: Format) -> Result<Payload, Fault> {
        let unwritable = |fault: Fault| invalid_output(fault.reason());
        let json = self.long_strings.restore(json, &mut self.budget);
        match properties(format).script_class {
            ScriptClass::XmlElement => {
                self.budget.afford(cost::of_writing_xml(&json))?;
                pathways_format::xml::write(&json).map_err(unwritable)
            }
            ScriptClass::CsvRows => {
                let tree = cost::of_json_tree(&json);
                self.budget.afford(tree)?;
                self.budget.afford(tree + cost::of_writing_csv(&json))?;
                let rows = serde_json::from_str(&json);
                let rows = rows.map_err(|_| invalid_output("CSV rows must be flat objects"))?;
                pathways_format::csv::write(&rows).map_err(unwritable)
            }
            ScriptClass::Hl7Message | ScriptClass::Plain => {
                pathways_format::from_text(json, Format::Json)
            }
        }
    }
}

fn read_options(json: &str) -> Result<Options, Fault> {
    serde_json::from_str(json).map_err(|_| {
        let formats = Vec::from_iter(pathways_format::all().map(|format| format.to_string()));
        let (last, others) = formats.split_last().expect("there are formats");
        invalid_output(format!(
            "in output(), `to` takes destinations' names, and `format` is {} or {last}",
            others.join(", ")
        ))
    })
}

pub fn xml_text(mut arguments: Arguments, budget: &Budget) -> Answer {
    let json = arguments.text()?;
    budget.afford(cost::of_writing_xml(json))?;
    let payload = pathways_format::xml::write(json).map_err(unreadable)?;
    Ok(Reply::Text(
        String::from_utf8_lossy(&payload.content).into_owned(),
    ))
}
