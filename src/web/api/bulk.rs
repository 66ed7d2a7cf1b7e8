//! Replaying every failed message in a scope: first the count, then the run.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::extract::{Body, Moment, Reason, within};
use super::guard::Authorized;
use super::operations::{self, Accepted};
use super::{Answer, Problem};
use crate::operations::background::{BackgroundJob, LongOperation};
use crate::operations::operator::{Operator, RefusalKind};
use crate::operations::replay::{DEFAULT_BATCH, Filters, MAX_BATCH_SIZE, Request, Run, Targets};
use pathways_store::Millis;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BulkReplay {
    channel: Option<String>,
    /// Only messages whose delivery to this destination of `channel` failed.
    destination: Option<String>,
    since: Option<Moment>,
    until: Option<Moment>,
    /// Queue the stored outputs, and run no transform.
    #[serde(default)]
    resend: bool,
    /// Have scripts ask anew, in place of their recorded answers.
    #[serde(default)]
    fresh: bool,
    /// Only to these destinations.
    #[serde(default)]
    to: Vec<String>,
    /// Only to the destinations that failed them.
    #[serde(default)]
    only_failed: bool,
    /// In place of all the above: a run that was stopped, under its own scope.
    resume: Option<i64>,
    /// How many messages make a batch.
    batch: Option<u16>,
    /// The number that the count gave. The run needs it.
    total: Option<usize>,
    /// The time that the count gave. Messages that have failed since are left out.
    counted_at: Option<Moment>,
    #[serde(default)]
    reason: Reason,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Count {
    total: usize,
    counted_at: Millis,
    /// The times of the scope. An age would mean another time when the run starts.
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Millis>,
    #[serde(skip_serializing_if = "Option::is_none")]
    until: Option<Millis>,
}

impl BulkReplay {
    fn check(&self) -> Result<(), Problem> {
        within("`batch`", self.batch.unwrap_or(1), 1..=MAX_BATCH_SIZE)?;
        let is_narrowed = self.channel.is_some()
            || self.destination.is_some()
            || self.since.or(self.until).is_some()
            || self.resend
            || self.fresh
            || self.only_failed
            || !self.to.is_empty();
        match self.resume.is_some() && is_narrowed {
            true => Err(Problem::invalid("a run is resumed under its own scope")),
            false => Ok(()),
        }
    }

    fn count(self, operator: &Operator) -> Result<Run> {
        if let Some(run) = self.resume {
            return Run::resume(operator, run, self.batch);
        }
        let filters = Filters {
            channel: self.channel,
            destination: self.destination,
            since: self.since.map(|moment| moment.0),
            until: self.until.map(|moment| moment.0),
            counted_at: self.counted_at.map(|moment| moment.0),
        };
        let request = Request {
            resend: self.resend,
            fresh: self.fresh,
            targets: Targets {
                to: self.to,
                only_failed: self.only_failed,
            },
        };
        let batch = self.batch.unwrap_or(DEFAULT_BATCH);
        Run::count(operator, filters, request, batch)
    }
}

/// Count the failed messages in a scope; nothing is changed
#[utoipa::path(post, path = "/replays/count", tag = "replays", request_body = BulkReplay,
    responses((status = OK, description = "The count", body = Count)))]
pub async fn count_bulk_replay(
    authorized: Authorized,
    Body(body): Body<BulkReplay>,
) -> Answer<Count> {
    body.check()?;
    let count = move |operator: &Operator| {
        let [since, until] = [body.since, body.until].map(|it| it.map(|moment| Millis(moment.0)));
        let run = body.count(operator)?;
        Ok(Count {
            since,
            until,
            total: run.total(),
            counted_at: Millis(run.selection().unchanged_since),
        })
    };
    authorized.run_with_settings(Reason::NONE, count).await
}

/// Replay the failed messages that were counted, oldest first
#[utoipa::path(post, path = "/replays", tag = "replays", request_body = BulkReplay,
    responses((status = ACCEPTED, description = "The operation to follow", body = LongOperation)))]
pub async fn start_bulk_replay(
    authorized: Authorized,
    Body(mut body): Body<BulkReplay>,
) -> Accepted<LongOperation> {
    body.check()?;
    let reason = std::mem::take(&mut body.reason).required()?;
    let unconfirmed = || Problem::invalid("confirm it with the `total` from /replays/count");
    let expected = body.total.ok_or_else(unconfirmed)?;
    operations::start(&authorized, reason, move |operator, holder| {
        let run = body.count(operator)?;
        let total = run.total();
        let text = format!("the count is {total}, not {expected}; nothing was replayed");
        ensure!(
            total == expected,
            RefusalKind::Conflict.because("count_changed", text)
        );
        BackgroundJob::bulk_replay(operator, holder, run)
    })
    .await
}
