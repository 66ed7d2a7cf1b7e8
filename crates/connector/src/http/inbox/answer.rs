//! What a sender is told.

use std::cmp::Reverse;

use axum::Json;
use axum::body::Body;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{AppendHeaders, IntoResponse, Response};
use serde_json::{Value, json};

use super::scripted;
use crate::http::media;
use crate::{Disposition, Receipt, Relayed, Unavailable};
use pathways_format::Sent;
use pathways_model::{AckCode, Answer, Fault, MessageId};

const MESSAGE_ID: &str = "pathways-message-id";
const RETRY_AFTER: (&str, &str) = ("retry-after", "5");

/// The headers that describe a reply or say what to do next. Others, such as cookies and
/// challenges, belong to the engine's own session with the destination.
const RELAYED_HEADERS: [&str; 20] = [
    "accept-patch",
    "allow",
    "cache-control",
    "content-disposition",
    "content-language",
    "content-location",
    "content-range",
    "content-type",
    "etag",
    "expires",
    "last-modified",
    "link",
    "location",
    "preference-applied",
    "retry-after",
    "vary",
    "warning",
    "x-correlation-id",
    "x-progress",
    "x-request-id",
];

/// Why a request left no message behind. The reason quotes nothing of the request.
pub struct Refusal {
    status: StatusCode,
    pub(super) code: &'static str,
    pub(super) reason: String,
    header: Option<(&'static str, String)>,
}

impl Refusal {
    pub fn new(status: StatusCode, code: &'static str, reason: impl Into<String>) -> Self {
        Self {
            status,
            code,
            reason: reason.into(),
            header: None,
        }
    }

    pub fn with_header(mut self, name: &'static str, value: &str) -> Self {
        self.header = Some((name, value.to_owned()));
        self
    }

    pub(super) fn unavailable() -> Self {
        let reason = Unavailable.to_string();
        Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", reason)
            .with_header(RETRY_AFTER.0, RETRY_AFTER.1)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let problem = problem(self.status, self.code, &self.reason, json!({}));
        (AppendHeaders(self.header), problem).into_response()
    }
}

/// The answer to a request whose messages are stored.
pub fn to_receipts(receipts: &[Receipt]) -> Response {
    let Some(first) = receipts.first() else {
        return StatusCode::NO_CONTENT.into_response();
    };
    if let Some(response) = from_script(receipts) {
        return response;
    }
    match &first.disposition {
        Disposition::Replied(relayed) => replied(first.id, relayed),
        Disposition::Unanswered(fault) => unanswered(first.id, fault),
        _ => stored(first.id, receipts),
    }
}

/// The reply that a transform gave to a request of one message.
pub fn from_script(receipts: &[Receipt]) -> Option<Response> {
    let [
        Receipt {
            id,
            disposition: Disposition::Scripted(said),
        },
    ] = receipts
    else {
        return None;
    };
    let id = [(MESSAGE_ID, id.to_string())];
    Some((id, scripted::response(said)?).into_response())
}

/// An acknowledgement as the answer. As in HL7 over HTTP, its status is 200 even if it is negative.
pub fn to_ack(ack: Option<Vec<u8>>, media_type: &str, first: Option<Sent>) -> Response {
    let id = first.and_then(|(_, outcome)| outcome.id);
    let id = AppendHeaders(id.map(|id| (MESSAGE_ID, id.to_string())));
    let Some(ack) = ack else {
        return (StatusCode::NO_CONTENT, id).into_response();
    };
    // Our own acknowledgement echoes the bytes of the header, so it is in their character set.
    let own = first.filter(|(_, outcome)| outcome.reply.is_none());
    let content_type = match own.and_then(|(message, _)| message.charset.as_deref()) {
        Some(charset) => format!("{media_type}; charset={charset}"),
        None => media_type.to_owned(),
    };
    (id, [(CONTENT_TYPE, content_type)], ack).into_response()
}

/// A message of the request that goes nowhere.
struct Refused<'a> {
    id: MessageId,
    status: StatusCode,
    code: &'a str,
    detail: &'a str,
}

fn stored(first: MessageId, receipts: &[Receipt]) -> Response {
    let refused = Vec::from_iter(receipts.iter().filter_map(refusal_in));
    let mut body = json!({ "id": first });
    if receipts.len() > 1 {
        body["ids"] = receipts.iter().map(|receipt| receipt.id.0).collect();
    }
    // If any must be sent again, that is what the sender has to hear.
    let Some(gravest) = refused.iter().min_by_key(|it| Reverse(it.status)) else {
        return (StatusCode::ACCEPTED, Json(body)).into_response();
    };
    let (status, code, detail) = (gravest.status, gravest.code, gravest.detail);
    if receipts.len() > 1 {
        body["refused"] = refused.iter().map(Refused::entry).collect();
    }
    if refused.len() == receipts.len() {
        let retry = (status == StatusCode::SERVICE_UNAVAILABLE).then_some(RETRY_AFTER);
        return (AppendHeaders(retry), problem(status, code, detail, body)).into_response();
    }
    // The other messages go ahead, so the status must not say that the request was refused.
    let status = StatusCode::MULTI_STATUS;
    (status, Json(explained(status, code, detail, body))).into_response()
}

impl Refused<'_> {
    fn entry(&self) -> Value {
        let entry = json!({ "id": self.id });
        explained(self.status, self.code, self.detail, entry)
    }
}

fn refusal_in(receipt: &Receipt) -> Option<Refused<'_>> {
    let (status, code, detail) = match &receipt.disposition {
        Disposition::Refused(fault) => (
            StatusCode::BAD_REQUEST,
            &*fault.summary.code,
            fault.reason(),
        ),
        Disposition::GivenUp(fault) => (
            StatusCode::SERVICE_UNAVAILABLE,
            &*fault.summary.code,
            fault.reason(),
        ),
        Disposition::Scripted(said) => {
            let rejection = said.rejection.as_ref()?;
            (
                scripted::status_of(rejection),
                "rejected",
                rejection.reason.as_str(),
            )
        }
        Disposition::Accepted | Disposition::Replied(_) | Disposition::Unanswered(_) => {
            return None;
        }
    };
    Some(Refused {
        id: receipt.id,
        status,
        code,
        detail,
    })
}

fn replied(id: MessageId, relayed: &Relayed) -> Response {
    let Some(body) = &relayed.body else {
        let (status, id) = (StatusCode::BAD_GATEWAY, json!({ "id": id }));
        return problem(status, "unreadable-reply", Relayed::BODY_LOST, id);
    };
    let passed_on = relayed.headers.iter().cloned();
    let mut headers =
        Vec::from_iter(passed_on.filter(|(name, _)| RELAYED_HEADERS.contains(&name.as_str())));
    if !headers.iter().any(|(name, _)| name == "content-type") {
        headers.push(("content-type".to_owned(), media::content_type(body)));
    }
    headers.push((MESSAGE_ID.to_owned(), id.to_string()));
    let body = Body::from(body.content.0.clone());
    (status_of(relayed), AppendHeaders(headers), body).into_response()
}

/// A caller that reads only the status must not take a negative acknowledgement for a success.
fn status_of(relayed: &Relayed) -> StatusCode {
    match (relayed.is_delivered, relayed.answer, relayed.status) {
        (false, Some(Answer::Ack(AckCode::AR | AckCode::CE)), _) => StatusCode::SERVICE_UNAVAILABLE,
        (false, Some(Answer::Ack(_)), _) => StatusCode::UNPROCESSABLE_ENTITY,
        (.., Some(status)) => StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_GATEWAY),
        (.., None) => StatusCode::OK,
    }
}

fn unanswered(id: MessageId, fault: &Fault) -> Response {
    let code = &fault.summary.code;
    let status = if code.ends_with("timeout") {
        StatusCode::GATEWAY_TIMEOUT
    } else {
        StatusCode::BAD_GATEWAY
    };
    problem(status, code, fault.reason(), json!({ "id": id }))
}

fn problem(status: StatusCode, code: &str, detail: &str, body: Value) -> Response {
    let content_type = [(CONTENT_TYPE, "application/problem+json")];
    let body = Json(explained(status, code, detail, body));
    (status, content_type, body).into_response()
}

fn explained(status: StatusCode, code: &str, detail: &str, mut body: Value) -> Value {
    body["status"] = status.as_u16().into();
    body["code"] = code.into();
    body["detail"] = detail.into();
    body
}
