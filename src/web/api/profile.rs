//! Writing a profile from a channel's stored messages.

use serde::Deserialize;
use utoipa::ToSchema;

use super::Answer;
use super::extract::{Path, Reason, within};
use super::guard::Authorized;
use super::selection::{Selecting, WithSelection};
use crate::operations::messages::profile::{DEFAULT_SAMPLE, WrittenProfile, write_profile};
use crate::operations::operator::Operator;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ProfileRequest {
    /// How many of the newest messages to read. The default is 10,000, and the most 100,000.
    limit: Option<usize>,
    #[serde(default)]
    reason: Reason,
}

/// Write a profile for `validate` from a channel's messages
#[utoipa::path(post, path = "/channels/{name}/profile", tag = "channels",
    params(("name" = String, Path)), request_body = WithSelection<ProfileRequest>,
    responses((status = OK, description = "The profile", body = WrittenProfile)))]
pub async fn profile_channel(
    authorized: Authorized,
    Path(channel): Path<String>,
    Selecting(mut selection, body): Selecting<ProfileRequest>,
) -> Answer<WrittenProfile> {
    let limit = body.limit.unwrap_or(DEFAULT_SAMPLE as usize);
    within("`limit`", limit, 1..=100_000)?;
    selection.channel = Some(channel);
    let write =
        move |operator: &Operator| write_profile(operator, &selection, limit as u64, |_, _| ());
    authorized.run_with_settings(body.reason, write).await
}
