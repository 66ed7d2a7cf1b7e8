//! What a script is given for one message. Its first argument depends on the format.

use std::sync::Arc;

use bytes::Bytes;
use jiff::Timestamp;

use super::hl7::Messages;
use super::unreadable;
use crate::abi::{Answer, Arguments, Reply};
use crate::budget::Budget;
use crate::{Call, Random, Requests, cost};
use pathways_format::{Body, Charset, Document, Reading, xml};
use pathways_model::{Fault, Format, Payload, Stage};

/// The default is what a script has while it is loaded.
#[derive(Default)]
pub struct Input {
    pub format: Format,
    /// Until the script takes it.
    pub value: Option<Reply>,
    received: Option<(Payload, Reading)>,
    pub context: String,
    pub label_bytes: usize,
    pub now: Timestamp,
    pub random: Random,
    pub requests: Option<Arc<dyn Requests>>,
}

impl Input {
    pub fn read(call: Call<'_>, messages: &mut Messages, budget: &Budget) -> Result<Self, Fault> {
        let payload = call.payload;
        let structure = cost::of_reading(&payload.content, payload.format);
        budget.afford(structure)?;
        messages.profile = call.reading.profile.clone();
        let value = match Document::read(payload, call.reading)?.into_body() {
            Body::Hl7(message) => messages.add(message),
            Body::Json(text) => {
                pathways_format::check_json_keys(&text).map_err(in_transform)?;
                Reply::Json(text)
            }
            Body::Xml(tree) => Reply::Json(cost::json_within(budget, structure, &tree)?),
            Body::Csv(table) => {
                budget.afford(structure + cost::of_csv_objects(&payload.content))?;
                Reply::Json(cost::json_within(budget, structure, &table.to_json())?)
            }
            Body::Text(text) => Reply::Text(text),
            Body::Binary => Reply::Bytes(Bytes::clone(&payload.content)),
        };
        Ok(Self {
            format: payload.format,
            value: Some(value),
            received: Some((payload.clone(), call.reading.clone())),
            context: call.context,
            label_bytes: call.label_bytes,
            now: call.now,
            random: call.random,
            requests: Some(call.requests),
        })
    }

    /// The message's text as it came, with its own line ends and any byte order mark. A source's
    /// `charset` is taken at its word, so ISO-8859-1 is never read as the Windows set.
    pub fn text(&self, budget: &Budget) -> Answer {
        let (payload, reading) = self
            .received
            .as_ref()
            .ok_or("top-level code has no message")?;
        budget.afford(payload.content.len() * 3)?;
        let labelled = payload.charset.as_deref().and_then(Charset::named);
        let forced = reading
            .charset
            .filter(|it| labelled.is_none_or(|labelled| labelled == *it));
        let text = match forced.and_then(|charset| charset.decode(&payload.content)) {
            Some(text) => text,
            None => reading.decode(payload)?.0,
        };
        Ok(Reply::Text(text.into_owned()))
    }
}

/// The source took the message whole, so it can be replayed.
fn in_transform(mut fault: Fault) -> Fault {
    fault.summary.stage = Stage::Transform;
    fault
}

pub fn parse_xml(mut arguments: Arguments, budget: &Budget) -> Answer {
    let text = arguments.text()?;
    let tree_size = text.len() + cost::of_reading(text.as_bytes(), Format::Xml);
    budget.afford(tree_size)?;
    let tree = xml::Tree::parse(text).map_err(unreadable)?;
    Ok(Reply::Json(cost::json_within(budget, tree_size, &tree)?))
}
