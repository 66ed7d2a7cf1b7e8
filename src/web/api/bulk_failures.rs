//! Resubmitting or clearing the failed messages of a selection: first a dry run, then the run.

use anyhow::Result;
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use utoipa::ToSchema;

use super::bulk::check_count;
use super::extract::{Moment, Reason};
use super::guard::Authorized;
use super::selection::{Selecting, WithSelection};
use super::{Problem, operations};
use crate::operations::background::{BackgroundJob, LongOperation};
use crate::operations::failures::{BulkReport, BulkRun, Verb};
use crate::operations::operator::Operator;
use crate::operations::replay::Filters;
use crate::operations::selection::Selection;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BulkFailures {
    /// Say what would happen, and change nothing.
    #[serde(default)]
    dry_run: bool,
    /// The number that the dry run gave. The run needs it.
    total: Option<usize>,
    /// The time that the dry run gave. Messages that have failed since are left out.
    counted_at: Option<Moment>,
    /// In place of a selection: a run that was stopped.
    resume: Option<i64>,
    #[serde(default)]
    reason: Reason,
}

async fn run(
    authorized: Authorized,
    selection: Selection,
    body: BulkFailures,
    verb: Verb,
) -> Result<Response, Problem> {
    if body.resume.is_some() && !selection.is_everything() {
        return Err(Problem::invalid("a run is resumed under its own selection"));
    }
    let filters = Filters {
        selection,
        destination: None,
        counted_at: body.counted_at.map(|moment| moment.0),
    };
    let count = move |operator: &Operator| match body.resume {
        Some(run) => BulkRun::resume(operator, verb.name(), run),
        None => BulkRun::count(operator, filters, verb, |_, _| ()),
    };
    if body.dry_run {
        let preview = |operator: &Operator| preview(count(operator)?);
        let report = authorized.run_with_settings(body.reason, preview).await?;
        return Ok(report.into_response());
    }
    let unconfirmed = || Problem::invalid("confirm it with the `total` from a `dryRun`");
    let (reason, expected) = (body.reason.required()?, body.total.ok_or_else(unconfirmed)?);
    let started = operations::start(&authorized, reason, move |operator, holder| {
        let run = count(operator)?;
        check_count(run.report().total, expected, verb.done())?;
        BackgroundJob::bulk_failures(operator, holder, run)
    });
    Ok(started.await?.into_response())
}

fn preview(mut run: BulkRun) -> Result<BulkReport> {
    run.begin_dry_run();
    while run.report().left > 0 {
        run.step()?;
    }
    run.end()
}

/// Queue again those failures of the selected messages for which that cannot double an effect
#[utoipa::path(post, path = "/failures/resubmit", tag = "failures",
    request_body = WithSelection<BulkFailures>,
    responses((status = OK, description = "What a dry run found", body = BulkReport),
        (status = ACCEPTED, description = "The operation to follow", body = LongOperation)))]
pub async fn resubmit_failures(
    authorized: Authorized,
    Selecting(selection, body): Selecting<BulkFailures>,
) -> Result<Response, Problem> {
    run(authorized, selection, body, Verb::Resubmit { fresh: false }).await
}

/// Mark the selected messages that have failed as dealt with; nothing is sent
#[utoipa::path(post, path = "/failures/clear", tag = "failures",
    request_body = WithSelection<BulkFailures>,
    responses((status = OK, description = "What a dry run found", body = BulkReport),
        (status = ACCEPTED, description = "The operation to follow", body = LongOperation)))]
pub async fn clear_failures(
    authorized: Authorized,
    Selecting(selection, body): Selecting<BulkFailures>,
) -> Result<Response, Problem> {
    run(authorized, selection, body, Verb::Clear).await
}
