//! Replaying only what today's transforms make differently: first the comparison, then the run.

use anyhow::{Result, ensure};
use serde::Deserialize;
use utoipa::ToSchema;

use super::extract::Reason;
use super::guard::Authorized;
use super::operations::{self, Accepted};
use super::selection::{Selecting, WithSelection};
use super::{Answer, Problem};
use crate::operations::background::{BackgroundJob, LongOperation};
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use crate::operations::repair::{self, ChangedReplay, Preview, Scope};
use crate::operations::selection::Selection;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ChangedRequest {
    /// Only these destinations.
    #[serde(default)]
    to: Vec<String>,
    /// Have scripts ask look-ups and state anew. Tables are always read as they are today.
    #[serde(default)]
    fresh: bool,
    /// In place of the selection and all the above: a run that was stopped.
    resume: Option<i64>,
    /// Give old and new values of a few messages. It needs the scope content:read.
    #[serde(default)]
    content: bool,
    /// The number that the comparison gave. The run needs it.
    total: Option<usize>,
    #[serde(default)]
    reason: Reason,
}

impl ChangedRequest {
    fn compare(
        self,
        operator: &Operator,
        selection: Selection,
        content: bool,
    ) -> Result<ChangedReplay> {
        let is_narrowed = !selection.is_everything() || !self.to.is_empty() || self.fresh;
        let scope = match self.resume {
            None => Scope {
                selection,
                ids: Vec::new(),
                to: self.to,
                fresh: self.fresh,
            },
            Some(run) => {
                ensure!(
                    !is_narrowed,
                    Refusal::invalid("a run is resumed under its own scope")
                );
                let missing = || Refusal::not_found(format!("there is no such run as {run}"));
                repair::scope_of_run(operator, run)?.ok_or_else(missing)?
            }
        };
        ChangedReplay::compare(operator, scope, content, &|_| ())
    }
}

/// Show which messages and fields today's transforms make differently; nothing is changed
#[utoipa::path(post, path = "/replays/changed/count", tag = "replays",
    request_body = WithSelection<ChangedRequest>,
    responses((status = OK, description = "What differs", body = Preview)))]
pub async fn count_changed(
    authorized: Authorized,
    Selecting(selection, mut body): Selecting<ChangedRequest>,
) -> Answer<Preview> {
    let (reason, content) = (std::mem::take(&mut body.reason), body.content);
    if content {
        authorized.require(pathways_model::Scope::ContentRead)?;
    }
    let compare = move |it: &Operator| Ok(body.compare(it, selection, content)?.into_preview());
    authorized.run_with_settings(reason, compare).await
}

/// Send the outputs that differ, oldest first
#[utoipa::path(post, path = "/replays/changed", tag = "replays",
    request_body = WithSelection<ChangedRequest>,
    responses((status = ACCEPTED, description = "The operation to follow", body = LongOperation)))]
pub async fn replay_changed(
    authorized: Authorized,
    Selecting(selection, mut body): Selecting<ChangedRequest>,
) -> Accepted<LongOperation> {
    let reason = std::mem::take(&mut body.reason).required()?;
    let unconfirmed =
        || Problem::invalid("confirm it with the `total` from /replays/changed/count");
    let (expected, resumed) = (body.total.ok_or_else(unconfirmed)?, body.resume);
    operations::start(&authorized, reason, move |operator, holder| {
        let replay = body.compare(operator, selection, false)?;
        let total = replay.preview().total;
        let text = format!("the count is {total}, not {expected}; nothing was replayed");
        ensure!(
            total == expected,
            RefusalKind::Conflict.because("count_changed", text)
        );
        BackgroundJob::changed_replay(operator, holder, replay, resumed)
    })
    .await
}
