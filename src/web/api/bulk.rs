//! Replaying a selection: first the count, then the run.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::extract::{Moment, Reason, within};
use super::guard::Authorized;
use super::operations::{self, Accepted};
use super::selection::{Selecting, WithSelection};
use super::{Answer, Problem};
use crate::operations::background::{BackgroundJob, LongOperation};
use crate::operations::operator::{Operator, RefusalKind};
use crate::operations::replay::{DEFAULT_BATCH, Filters, MAX_BATCH_SIZE, Request, Run, Targets};
use crate::operations::selection::{NotSearched, Selection};
use pathways_model::MessageState;
use pathways_store::Millis;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct BulkReplay {
    /// Only messages whose delivery to this destination of `channel` failed.
    destination: Option<String>,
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
    /// The time that the count gave. Messages that have changed since are left out.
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    not_searched: Vec<NotSearched>,
}

impl BulkReplay {
    fn check(&self, selection: &Selection) -> Result<(), Problem> {
        within("`batch`", self.batch.unwrap_or(1), 1..=MAX_BATCH_SIZE)?;
        let is_narrowed = !selection.is_everything()
            || self.destination.is_some()
            || self.resend
            || self.fresh
            || self.only_failed
            || !self.to.is_empty();
        match self.resume.is_some() && is_narrowed {
            true => Err(Problem::invalid("a run is resumed under its own scope")),
            false => Ok(()),
        }
    }

    fn count(self, operator: &Operator, mut selection: Selection) -> Result<Run> {
        if let Some(run) = self.resume {
            return Run::resume(operator, run, self.batch);
        }
        if selection.is_only_channel_and_time() {
            selection.status = Some(MessageState::Failed);
        }
        let filters = Filters {
            selection,
            destination: self.destination,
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
        Run::count(operator, filters, request, batch, |_, _| ())
    }
}

/// Count the messages that a replay would take; nothing is changed
#[utoipa::path(post, path = "/replays/count", tag = "replays",
    request_body = WithSelection<BulkReplay>,
    responses((status = OK, description = "The count", body = Count)))]
pub async fn count_bulk_replay(
    authorized: Authorized,
    Selecting(selection, body): Selecting<BulkReplay>,
) -> Answer<Count> {
    body.check(&selection)?;
    let count = move |operator: &Operator| {
        let [since, until] = [selection.since, selection.until].map(|time| time.map(Millis));
        let run = body.count(operator, selection)?;
        Ok(Count {
            since,
            until,
            total: run.total(),
            counted_at: Millis(run.scope().unchanged_since),
            not_searched: run.not_searched().to_vec(),
        })
    };
    authorized.run_with_settings(Reason::NONE, count).await
}

/// Replay the messages that were counted, oldest first
#[utoipa::path(post, path = "/replays", tag = "replays",
    request_body = WithSelection<BulkReplay>,
    responses((status = ACCEPTED, description = "The operation to follow", body = LongOperation)))]
pub async fn start_bulk_replay(
    authorized: Authorized,
    Selecting(selection, mut body): Selecting<BulkReplay>,
) -> Accepted<LongOperation> {
    body.check(&selection)?;
    let reason = std::mem::take(&mut body.reason).required()?;
    let unconfirmed = || Problem::invalid("confirm it with the `total` from /replays/count");
    let expected = body.total.ok_or_else(unconfirmed)?;
    operations::start(&authorized, reason, move |operator, holder| {
        let run = body.count(operator, selection)?;
        check_count(run.total(), expected, "replayed")?;
        BackgroundJob::bulk_replay(operator, holder, run)
    })
    .await
}

pub fn check_count(total: usize, expected: usize, done: &str) -> Result<()> {
    let text = format!("the count is {total}, not {expected}; nothing was {done}");
    ensure!(
        total == expected,
        RefusalKind::Conflict.because("count_changed", text)
    );
    Ok(())
}
