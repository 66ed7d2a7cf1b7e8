//! Tells an HTTP answer from an outage, and writes it as the script is given it.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::value::RawValue;

use crate::http::client::{Reply, Unread};
use crate::{Answered, Unanswered};
use pathways_format::Reading;
use pathways_model::{Format, Payload, Private, Sent, Size};

/// The body comes early, since those who read a record look for it.
#[derive(Serialize)]
struct Answer<'a> {
    status: u16,
    body: Option<Body<'a>>,
    headers: BTreeMap<String, String>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Body<'a> {
    Json(&'a RawValue),
    Text(&'a str),
}

/// `answers` lists the statuses that the settings take for answers too.
pub fn read(reply: Reply, answers: &[u16], max_size: Size) -> Answered {
    let (status, is_success) = (reply.status.as_u16(), reply.status.is_success());
    check_status(status, answers)?;
    let unread = reply.body.as_ref().err().copied();
    let sent = Sent::from(reply);
    let payload = sent.reply.ok_or_else(|| match unread {
        Some(Unread::TooLarge) => Unanswered::too_large(max_size),
        _ => Unanswered::outage(
            "the answer was cut off or could not be unpacked; check the server, or raise `timeout`",
        ),
    })?;
    let text = text_of(&payload, is_success)?;
    let body = body_of(text.trim_start_matches('\u{feff}'), payload.format);
    // A script would take what is left of it for an answer that names nobody.
    if is_success && payload.format == Format::Json && matches!(body, Some(Body::Text(_))) {
        return Err(Unanswered::unreadable(
            "the answer's Content-Type says JSON, but it is not; have the server mended",
        ));
    }
    let answer = Answer {
        status,
        body,
        headers: joined(sent.headers.0),
    };
    let json = serde_json::to_string(&answer).expect("its keys are strings");
    Ok(Private(json))
}

pub fn check_status(status: u16, answers: &[u16]) -> Result<(), Unanswered> {
    let Some(advice) = outage_advice(status).filter(|_| !answers.contains(&status)) else {
        return Ok(());
    };
    let hint = format!("the server answered {status}; {advice}");
    Err(Unanswered::outage(hint))
}

/// `None` for a status that is an answer.
fn outage_advice(status: u16) -> Option<&'static str> {
    Some(match status {
        401 => "check the credentials in `auth`",
        403 => "it does not let these credentials do this",
        408 | 502..=504 => "check that it is running, and see its log",
        429 => "it asks for fewer requests; lower `concurrency`, or set `cache`",
        200..=299 | 400..=499 => return None,
        300..=399 => "redirects are never followed; set `url` to the final address",
        _ => {
            "see its log. If that is its answer to one question, list the status under `answers`, \
             and the script is given it"
        }
    })
}

/// The words of an error page are not worth failing a message for.
fn text_of(payload: &Payload, must_be_exact: bool) -> Result<String, Unanswered> {
    match Reading::of(payload.format).decode(payload) {
        Ok((text, _)) => Ok(text.into_owned()),
        Err(_) if must_be_exact => Err(Unanswered::unreadable(
            "the answer is not text in UTF-8, or in the character set that its Content-Type names",
        )),
        Err(_) => Ok(String::from_utf8_lossy(&payload.content).into_owned()),
    }
}

/// Servers label JSON too loosely to go by Content-Type alone.
fn body_of(text: &str, format: Format) -> Option<Body<'_>> {
    let may_be_json = format == Format::Json || text.trim_start().starts_with(['{', '[']);
    match may_be_json.then(|| serde_json::from_str(text)) {
        _ if text.trim().is_empty() => None,
        Some(Ok(json)) => Some(Body::Json(json)),
        _ => Some(Body::Text(text)),
    }
}

/// A cookie is left out: it would put a session's secret into the message's record.
fn joined(headers: Vec<(String, String)>) -> BTreeMap<String, String> {
    let mut joined: BTreeMap<String, String> = BTreeMap::new();
    for (name, value) in headers.into_iter().filter(|(name, _)| name != "set-cookie") {
        let append = |earlier: &mut String| earlier.extend([", ", &value]);
        joined.entry(name).and_modify(append).or_insert(value);
    }
    joined
}
