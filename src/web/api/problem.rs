//! The API's errors: `application/problem+json`, with a fixed word as `code`.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{AppendHeaders, IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::config::Faults;
use crate::operations::operator::{Refusal, RefusalKind};
use crate::pipeline::LoadError;

pub const MEDIA_TYPE: &str = "application/problem+json";

#[derive(Debug, Serialize, ToSchema)]
pub struct Problem {
    #[serde(rename = "type")]
    kind: &'static str,
    title: &'static str,
    status: u16,
    /// A fixed word for programs, such as `event_expired`.
    code: &'static str,
    /// What is wrong and what to do, for people.
    detail: String,
    #[serde(skip)]
    retry_after: Option<u64>,
    /// What broke. Only a caller who has signed in is told.
    #[serde(skip)]
    cause: Option<String>,
}

impl Problem {
    pub fn new(status: StatusCode, code: &'static str, detail: impl Into<String>) -> Self {
        Self {
            kind: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            code,
            detail: detail.into(),
            retry_after: None,
            cause: None,
        }
    }

    pub fn invalid(detail: impl Into<String>) -> Self {
        Refusal::invalid(detail).into()
    }

    pub fn unavailable(cause: String) -> Self {
        let text = "the database cannot be read or written; see /health and the engine's log";
        Self {
            retry_after: Some(5),
            cause: Some(cause),
            ..Self::new(StatusCode::SERVICE_UNAVAILABLE, "unavailable", text)
        }
    }

    /// Shows the cause, for a caller who has signed in.
    pub fn with_cause(mut self) -> Self {
        self.detail = self.cause.take().unwrap_or(self.detail);
        self
    }

    /// None if the operation was not turned down, but broke.
    pub fn of_refusal(error: &anyhow::Error) -> Option<Self> {
        if let Some(refusal) = error.downcast_ref::<Refusal>() {
            return Some(refusal.clone().into());
        }
        let in_files = error.is::<Faults>() || error.is::<LoadError>();
        let text = format!("{error:#}");
        in_files.then(|| Self::new(StatusCode::CONFLICT, "bad_configuration", text))
    }
}

impl From<Refusal> for Problem {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal.kind {
            RefusalKind::Invalid => StatusCode::BAD_REQUEST,
            RefusalKind::NotFound => StatusCode::NOT_FOUND,
            RefusalKind::Gone => StatusCode::GONE,
            RefusalKind::Forbidden => StatusCode::FORBIDDEN,
            RefusalKind::Conflict => StatusCode::CONFLICT,
            RefusalKind::Unauthenticated => StatusCode::UNAUTHORIZED,
            RefusalKind::TooManyAttempts(_) => StatusCode::TOO_MANY_REQUESTS,
        };
        let mut problem = Self::new(status, refusal.code, refusal.text);
        if let RefusalKind::TooManyAttempts(seconds) = refusal.kind {
            problem.retry_after = Some(seconds);
        }
        problem
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).expect("it was made from a status");
        // Never `Basic`: a browser would then ask for a password, and send it with every later request.
        let challenge = (header::WWW_AUTHENTICATE, "Bearer");
        let challenge = AppendHeaders((status == StatusCode::UNAUTHORIZED).then_some(challenge));
        let retry = AppendHeaders(self.retry_after.map(|wait| (header::RETRY_AFTER, wait)));
        let media_type = [(header::CONTENT_TYPE, MEDIA_TYPE)];
        (status, media_type, challenge, retry, Json(self)).into_response()
    }
}
