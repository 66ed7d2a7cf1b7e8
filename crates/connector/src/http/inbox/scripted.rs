//! A transform's own reply to a request. The sandbox has refused any header that would frame it.

use axum::body::Body;
use axum::http::header::CONTENT_TYPE;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};

use crate::Scripted;
use crate::http::media;
use pathways_model::record::Rejection;

/// `None` unless the script called `context.respond`.
pub fn response(said: &Scripted) -> Option<Response> {
    let reply = said.response.as_ref()?;
    let usual = said.rejection.as_ref().map_or(StatusCode::OK, status_of);
    let status = chosen(reply.status).unwrap_or(usual);
    let mut headers = HeaderMap::new();
    let mut body = reply.body.content.0.clone();
    if matches!(status.as_u16(), 204 | 205 | 304) {
        body.clear();
    }
    if !body.is_empty() {
        set(
            &mut headers,
            CONTENT_TYPE.as_str(),
            &media::content_type(&reply.body),
        );
    }
    for (name, value) in reply.headers.iter() {
        set(&mut headers, name, value);
    }
    Some((status, headers, Body::from(body)).into_response())
}

pub fn status_of(rejection: &Rejection) -> StatusCode {
    chosen(rejection.status).unwrap_or(StatusCode::UNPROCESSABLE_ENTITY)
}

fn chosen(status: Option<u16>) -> Option<StatusCode> {
    StatusCode::from_u16(status?).ok()
}

fn set(headers: &mut HeaderMap, name: &str, value: &str) {
    if let (Ok(name), Ok(value)) = (HeaderName::try_from(name), HeaderValue::try_from(value)) {
        // It fails only beyond 32,768 names, which no client would read.
        let _ = headers.try_insert(name, value);
    }
}
