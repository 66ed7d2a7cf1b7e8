//! Content-Type to a format and a character set, and back.

use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use bytes::Bytes;

use pathways_format::{Charset, of_media_type, properties};
use pathways_model::{Content, Payload};

pub fn content_type(payload: &Payload) -> String {
    let format = properties(payload.format);
    let charset = payload.charset.as_deref().and_then(Charset::named);
    match charset.filter(|_| format.is_text && charset != format.implied_charset) {
        Some(charset) => format!("{}; charset={charset}", format.media_type),
        None => format.media_type.to_owned(),
    }
}

/// In lower case, and without its parameters.
pub fn media_type(headers: &HeaderMap) -> String {
    let media_type = declared(headers).split(';').next().unwrap_or_default();
    media_type.trim().to_ascii_lowercase()
}

pub fn charset_name(headers: &HeaderMap) -> Option<&str> {
    parameter(headers, "charset")
}

pub fn parameter<'a>(headers: &'a HeaderMap, wanted: &str) -> Option<&'a str> {
    let parameters = declared(headers).split(';').skip(1);
    parameters
        .filter_map(|parameter| parameter.split_once('='))
        .find(|(name, _)| name.trim().eq_ignore_ascii_case(wanted))
        .map(|(_, value)| value.trim().trim_matches('"'))
}

/// A reply's body, as its headers describe it.
pub fn payload(body: Bytes, headers: &HeaderMap) -> Payload {
    let format = of_media_type(&media_type(headers));
    let charset = charset_name(headers).and_then(Charset::named);
    Payload {
        content: Content::new(body),
        format,
        charset: charset.map(|charset| charset.name().to_owned()),
    }
}

fn declared(headers: &HeaderMap) -> &str {
    // A stray byte in a later parameter must not hide the media type and the character set.
    let value = headers.get(CONTENT_TYPE);
    let text = value.and_then(|value| value.as_bytes().utf8_chunks().next());
    text.map_or("", |text| text.valid())
}
