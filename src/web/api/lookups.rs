//! Testing the connection of a look-up.

use serde::Deserialize;
use utoipa::IntoParams;

use super::Answer;
use super::extract::{Body, Path, ReasonBody};
use super::guard::Authorized;
use crate::operations::lookups::{self, LookupTest};
use crate::operations::operator::Operator;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct LookupPath {
    channel: String,
    /// The name of one of its look-ups, or of the project's.
    name: String,
}

/// Check a look-up's connection; nothing is asked about a patient
#[utoipa::path(post, path = "/lookups/{channel}/{name}/test", tag = "channels",
    params(LookupPath), request_body = ReasonBody,
    responses((status = OK, description = "The result, good or bad", body = LookupTest)))]
pub async fn test_lookup(
    authorized: Authorized,
    Path(LookupPath { channel, name }): Path<LookupPath>,
    Body(ReasonBody { reason }): Body<ReasonBody>,
) -> Answer<LookupTest> {
    let test = move |operator: &Operator| lookups::test(operator, Some(&channel), &name);
    authorized.run_with_settings(reason, test).await
}
