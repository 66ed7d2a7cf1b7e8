//! The report on one patient, and their erasure. The identifier is never in a URL.

use serde::Deserialize;
use utoipa::ToSchema;

use super::Answer;
use super::extract::{Body, Reason};
use super::guard::Authorized;
use crate::operations::operator::Operator;
use crate::operations::patient::{
    self, EraseOptions, Erasure, ErasurePlan, PatientQuery, PatientReport,
};
use pathways_model::Private;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PatientRequest {
    /// The patient's identifier.
    value: String,
    /// Only where one of these assigning authorities or FHIR systems gave it out.
    #[serde(default)]
    authorities: Vec<String>,
    /// Do not follow merges.
    #[serde(default)]
    exact: bool,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct EraseRequest {
    value: String,
    #[serde(default)]
    authorities: Vec<String>,
    #[serde(default)]
    exact: bool,
    /// Also erase messages that have not been delivered. They are never sent.
    #[serde(default)]
    undelivered: bool,
    /// Also erase what has the value, but may be about somebody else.
    #[serde(default)]
    related: bool,
    #[serde(default)]
    dry_run: bool,
    /// How many `messages` the dry run listed. With another count, the answer is 409 `count_changed`.
    total: Option<usize>,
    /// Required, except in a dry run.
    #[serde(default)]
    reason: Reason,
}

/// List what was received and sent about a patient; this is audited first
#[utoipa::path(post, path = "/patients/report", tag = "patients", request_body = PatientRequest,
    responses((status = OK, description = "The report", body = PatientReport)))]
pub async fn report_patient(
    authorized: Authorized,
    Body(body): Body<PatientRequest>,
) -> Answer<PatientReport> {
    let query = PatientQuery {
        value: Private(body.value),
        authorities: body.authorities,
        exact: body.exact,
    };
    let report = move |operator: &Operator| patient::report(operator, &query, &|_, _| ());
    authorized.run_with_settings(body.reason, report).await
}

/// Erase a patient's content, state and recorded answers, or show what that would take
#[utoipa::path(post, path = "/patients/erase", tag = "patients", request_body = EraseRequest,
    responses((status = OK, description = "What was or would be erased", body = Erasure)))]
pub async fn erase_patient(
    authorized: Authorized,
    Body(body): Body<EraseRequest>,
) -> Answer<Erasure> {
    let query = PatientQuery {
        value: Private(body.value),
        authorities: body.authorities,
        exact: body.exact,
    };
    let options = EraseOptions {
        undelivered: body.undelivered,
        related: body.related,
    };
    let reason = body.reason.required_unless(body.dry_run)?;
    let erase = move |operator: &Operator| {
        let plan = ErasurePlan::new(operator, &query, options, &|_, _| ())?;
        match body.dry_run {
            true => plan.preview().map(|()| plan.erasure),
            false => plan.apply(body.total, &|_, _| ()),
        }
    };
    authorized.run_with_settings(reason, erase).await
}
