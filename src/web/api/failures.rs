//! Listing, resubmitting and purging failures.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::extract::{Body, Path, Query, Reason, within};
use super::guard::Authorized;
use super::selection::{Selecting, WithSelection};
use super::{Answer, Problem};
use crate::operations::failures::purge::{self, PurgeReport};
use crate::operations::failures::{self, DEFAULT_LISTED, Identifiers, ListedFailure, Resubmitted};
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use pathways_store::failures::QueueFilter;

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct FailureSearch {
    /// Only `inbound/CHANNEL` or `outbound/CHANNEL/NAME`, or the queues under a prefix of one.
    queue: Option<String>,
    limit: Option<u16>,
    /// Show ids themselves, which a resubmit needs, in place of their fingerprints.
    exact_ids: Option<bool>,
}

#[derive(Serialize, ToSchema)]
pub struct Failures {
    /// Newest first.
    failures: Vec<ListedFailure>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Resubmission {
    /// Its queue, or a prefix of that; needed when the id has failed in two.
    queue: Option<String>,
    /// Have scripts ask anew, in place of their recorded answers.
    #[serde(default)]
    fresh: bool,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Purge {
    /// Only this queue, or those under this prefix.
    queue: Option<String>,
    /// Take at most so many failures, oldest first.
    limit: Option<usize>,
    /// Without this it is a dry run.
    #[serde(default)]
    apply: bool,
    /// Say what would happen, and change nothing, even with `apply`.
    #[serde(default)]
    dry_run: bool,
    /// The dry run's `deleted` plus `compacted`. With another sum, the answer is 409 `count_changed`.
    total: Option<u64>,
    #[serde(default)]
    reason: Reason,
}

fn filter(queue: Option<String>) -> Result<QueueFilter, Problem> {
    let parsed = queue.map_or_else(|| Ok(QueueFilter::default()), |text| text.parse());
    parsed.map_err(|fault| Problem::invalid(format!("queue: {fault}")))
}

/// List failures, with how safe each is to send again
#[utoipa::path(get, path = "/failures", tag = "failures", params(FailureSearch),
    responses((status = OK, description = "The latest failures", body = Failures)))]
pub async fn list_failures(
    authorized: Authorized,
    Query(search): Query<FailureSearch>,
) -> Answer<Failures> {
    let filter = filter(search.queue)?;
    let limit = search.limit.unwrap_or(DEFAULT_LISTED);
    let identifiers = match search.exact_ids {
        Some(true) => Identifiers::Exact,
        _ => Identifiers::Fingerprints,
    };
    let list = move |operator: &Operator| {
        let failures = failures::list_failures(operator, &filter, limit, identifiers)?;
        Ok(Failures { failures })
    };
    authorized.run(Reason::NONE, list).await
}

/// Queue one failure again, if that cannot double an effect
#[utoipa::path(post, path = "/failures/{id}/resubmit", tag = "failures",
    params(("id" = i64, Path)), request_body = Resubmission,
    responses((status = OK, description = "It is queued, not yet delivered", body = Resubmitted)))]
pub async fn resubmit_failure(
    authorized: Authorized,
    Path(id): Path<i64>,
    Body(Resubmission {
        queue,
        fresh,
        reason,
    }): Body<Resubmission>,
) -> Answer<Resubmitted> {
    let filter = filter(queue)?;
    let resubmit = move |operator: &Operator| failures::resubmit(operator, id, &filter, fresh);
    authorized.run_with_settings(reason, resubmit).await
}

/// Show which expired failures would be deleted or compacted, or do that
#[utoipa::path(post, path = "/failures/purge", tag = "failures",
    request_body = WithSelection<Purge>,
    responses((status = OK, description = "What was or would be purged", body = PurgeReport)))]
pub async fn purge_failures(
    authorized: Authorized,
    Selecting(selection, body): Selecting<Purge>,
) -> Answer<PurgeReport> {
    let filter = filter(body.queue)?;
    let limit = body.limit.unwrap_or(purge::DEFAULT_LIMIT);
    let limit = within("`limit`", limit, 1..=purge::MAX_LIMIT)?;
    let purge = move |operator: &Operator| {
        let plan = purge::plan(operator, filter, selection, limit, |_, _| ())?;
        if body.dry_run || !body.apply {
            return plan.dry_run(operator);
        }
        check_purge(&plan.report, body.total)?;
        plan.apply(operator, &mut |_, _| ())
    };
    authorized.run_with_settings(body.reason, purge).await
}

/// Refuses a purge that would take other failures than the caller expects.
fn check_purge(planned: &PurgeReport, expected: Option<u64>) -> Result<(), Refusal> {
    if !planned.broken_channels.is_empty() {
        let text = format!(
            "nothing was purged, since the files of {} have faults; mend them, or name another \
             channel's `queue`",
            planned.broken_channels.join(", ")
        );
        return Err(RefusalKind::Conflict.because("bad_configuration", text));
    }
    let total = planned.total.deleted + planned.total.compacted;
    if let Some(expected) = expected.filter(|expected| *expected != total) {
        let text = format!("the count is {total}, not {expected}; nothing was purged");
        return Err(RefusalKind::Conflict.because("count_changed", text));
    }
    Ok(())
}
