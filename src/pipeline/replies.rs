//! A receiver's reply as scripts get it, and the verdict that `onReply` gives on it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::session::GivenReplies;
use pathways_format::{Document, Reading};
use pathways_model::record::{DestinationReply, Json, ParentReply, Replies, ReplyVerdict};
use pathways_model::{AckCode, Content, Fault, Format, Payload};
use pathways_sandbox::{Produced, invalid_output};

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<AckCode>,
    headers: &'a BTreeMap<String, String>,
    body: Json,
    /// The reply to each output, if there were several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    all: Vec<Self>,
}

impl<'a> Shown<'a> {
    fn of(reply: &'a DestinationReply) -> Self {
        Self {
            status: reply.status,
            code: reply.code,
            headers: &reply.headers,
            body: structured(&reply.body).unwrap_or_else(|| Json::of(&reply.body)),
            all: Vec::new(),
        }
    }
}

pub fn given(replies: &Replies) -> GivenReplies {
    let of_parent = |(name, ParentReply { events, all }): (&String, &ParentReply)| {
        let mut shown = Shown::of(all.last()?);
        if all.len() > 1 {
            shown.all = all.iter().map(Shown::of).collect();
        }
        Some((name.clone(), (events.clone(), Json::of(&shown))))
    };
    replies.iter().filter_map(of_parent).collect()
}

pub fn as_payload(reply: &DestinationReply) -> Payload {
    json_payload(Json::of(&Shown::of(reply)).text())
}

/// The body, if it is a JSON object or array that a script can be given.
fn structured(body: &str) -> Option<Json> {
    let body = body.trim_start_matches('\u{feff}').trim();
    if !body.starts_with(['{', '[']) {
        return None;
    }
    // It is checked as deep as it will stand in the reply.
    let wrapped = json_payload(&format!("[{body}]"));
    Document::read_unambiguous(&wrapped, &Reading::of(Format::Json)).ok()?;
    Json::parse(body)
}

fn json_payload(text: &str) -> Payload {
    Payload::new(Content::new(text.to_owned()), Format::Json)
}

pub fn verdict(outputs: &[Produced]) -> Result<Option<ReplyVerdict>, Fault> {
    let verdict = match outputs {
        [] => return Ok(None),
        [only] => serde_json::from_slice(&only.payload.clone()?.content).ok(),
        _ => None,
    };
    verdict.map(Some).ok_or_else(|| {
        invalid_output(
            "onReply returns nothing, or { outcome, reason }, where the outcome is \"delivered\", \
             \"retry\" or \"failed\"",
        )
    })
}
