//! Sending a corrected copy of a message.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use utoipa::ToSchema;

use super::Answer;
use super::extract::{Body, Path, Reason};
use super::guard::Authorized;
use crate::operations::messages::Encoding;
use crate::operations::operator::{Operator, Refusal};
use crate::operations::replay::{CorrectionReport, Original, Targets};
use pathways_model::{MessageId, Scope};

/// It holds a message of the default `limits.messageSize`, in base64.
const MAX_BODY_SIZE: usize = 48 << 20;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MessageEdit {
    /// The whole corrected message. It is given the line ends and the character set of the original.
    content: String,
    /// How `content` is written. The default is `text`.
    encoding: Option<Encoding>,
    /// The `revision` in which you saw the original. If it has changed since, this is refused.
    if_revision: Option<String>,
    /// Only to these destinations.
    #[serde(default)]
    to: Vec<String>,
    /// Only to the destinations that failed the original.
    #[serde(default)]
    only_failed: bool,
    /// Say what would change, and send nothing.
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    reason: Reason,
}

/// Send a corrected copy as a new message; this also needs `content:read`
#[utoipa::path(post, path = "/messages/{id}/edit", tag = "messages",
    params(("id" = MessageId, Path)), request_body = MessageEdit,
    responses((status = OK, description = "The copy, and what differs", body = CorrectionReport)))]
pub async fn edit_message(
    authorized: Authorized,
    Path(id): Path<i64>,
    Body(body): Body<MessageEdit, MAX_BODY_SIZE>,
) -> Answer<CorrectionReport> {
    authorized.require(Scope::ContentRead)?;
    let reason = body.reason.required_unless(body.dry_run)?;
    let edited = match body.encoding {
        Some(Encoding::Base64) => (BASE64_STANDARD.decode(body.content))
            .map_err(|_| Refusal::invalid("`content` is not base64"))?,
        Some(Encoding::Text) | None => body.content.into_bytes(),
    };
    let targets = Targets {
        to: body.to,
        only_failed: body.only_failed,
    };
    let edit = move |operator: &Operator| {
        let seen = body.if_revision.as_deref();
        let original = Original::open(operator, MessageId(id), seen, &targets)?;
        let correction = original.corrected_to(edited)?;
        match body.dry_run {
            true => Ok(correction.report),
            false => correction.send(),
        }
    };
    authorized.run_with_settings(reason, edit).await
}
