//! A payload as an operator is shown it: as text where it is text, and else in base64.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use pathways_format::{Reading, properties};
use pathways_model::Payload;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Encoding {
    Text,
    /// It is binary, or not in the character set that it should be in.
    Base64,
}

/// Decodes a payload, or else gives it in base64. Without a `reading`, the character set is the one
/// that the payload declares.
pub fn for_display(payload: &Payload, reading: Option<&Reading>) -> (String, Encoding) {
    let plain = Reading::of(payload.format);
    match reading.unwrap_or(&plain).decode(payload) {
        Ok((text, _)) if properties(payload.format).is_text => (text.into_owned(), Encoding::Text),
        _ => (BASE64_STANDARD.encode(&*payload.content), Encoding::Base64),
    }
}
