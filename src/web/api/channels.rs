//! Pausing, resuming, testing and otherwise controlling channels and destinations.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Answer;
use super::extract::{Body, Path, Reason, ReasonBody};
use super::guard::Authorized;
use super::operations::{self, Accepted};
use super::selection::{Selecting, WithSelection};
use crate::operations::background::{BackgroundJob, LongOperation};
use crate::operations::catalog::{self, SyncCount, SyncRun};
use crate::operations::channels::{self, ChannelChange, ChannelSkip};
use crate::operations::destinations::{
    self, DestinationAction, DestinationChange, MoveRequest, Skip, TestResult,
};
use crate::operations::operator::Operator;
use crate::operations::revisions::{self, RevisionList};
use pathways_model::{DeliveryId, MessageId, QueueName, QueueState};
use pathways_store::audit::RecordedTest;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
pub struct DestinationPath {
    channel: String,
    /// The destination's name.
    name: String,
}

impl DestinationPath {
    fn queue(&self) -> QueueName {
        QueueName::new(&self.channel, &self.name)
    }
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct DestinationRequest {
    /// The state in which you saw the destination. In another, the answer is 409 `state_changed`.
    if_state: Option<QueueState>,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct SkipRequest {
    /// The state in which you saw the destination. In another, the answer is 409 `state_changed`.
    if_state: Option<QueueState>,
    /// Skip only this delivery, and only if it is still at the head.
    delivery: Option<DeliveryId>,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChannelSkipRequest {
    /// Skip only this message, and only if it is still the oldest that waits.
    message: Option<MessageId>,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SyncRequest {
    /// Go on with a run that was stopped.
    resume: Option<i64>,
    /// Have scripts ask anew, in place of their recorded answers.
    #[serde(default)]
    fresh: bool,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MoveBody {
    /// The destination of the same channel that is to send the backlog.
    to: String,
    /// Also move the deliveries that have failed.
    #[serde(default)]
    with_failed: bool,
    /// Only count what would happen.
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    reason: Reason,
}

#[derive(Serialize, ToSchema)]
pub struct LatestTest {
    /// Null if it was never tested.
    test: Option<RecordedTest>,
}

/// Stop taking messages; what is stored is still delivered
#[utoipa::path(post, path = "/channels/{name}/pause", tag = "channels",
    params(("name" = String, Path)), request_body = ReasonBody,
    responses((status = OK, description = "The channel", body = ChannelChange)))]
pub async fn pause_channel(
    authorized: Authorized,
    Path(name): Path<String>,
    Body(ReasonBody { reason }): Body<ReasonBody>,
) -> Answer<ChannelChange> {
    let pause = move |operator: &Operator| channels::set_paused(operator, &name, true);
    authorized.run(reason, pause).await
}

/// Take messages again
#[utoipa::path(post, path = "/channels/{name}/resume", tag = "channels",
    params(("name" = String, Path)), request_body = ReasonBody,
    responses((status = OK, description = "The channel", body = ChannelChange)))]
pub async fn resume_channel(
    authorized: Authorized,
    Path(name): Path<String>,
    Body(ReasonBody { reason }): Body<ReasonBody>,
) -> Answer<ChannelChange> {
    let resume = move |operator: &Operator| channels::set_paused(operator, &name, false);
    authorized.run(reason, resume).await
}

/// Fail the oldest message that waits to be transformed
#[utoipa::path(post, path = "/channels/{name}/skip", tag = "channels",
    params(("name" = String, Path)), request_body = ChannelSkipRequest,
    responses((status = OK, description = "What was skipped", body = ChannelSkip)))]
pub async fn skip_message(
    authorized: Authorized,
    Path(name): Path<String>,
    Body(body): Body<ChannelSkipRequest>,
) -> Answer<ChannelSkip> {
    let skip = move |operator: &Operator| channels::skip(operator, &name, body.message);
    authorized.run(body.reason, skip).await
}

/// Makes the handler of a route that applies a [`DestinationAction`].
macro_rules! destination_actions {
    ($(#[doc = $summary:tt] $handler:ident: $path:tt => $action:ident;)*) => {$(
        #[doc = $summary]
        #[utoipa::path(post, path = $path, tag = "destinations", params(DestinationPath), request_body = DestinationRequest,
            responses((status = OK, description = "The destination", body = DestinationChange)))]
        pub async fn $handler(
            authorized: Authorized,
            Path(target): Path<DestinationPath>,
            Body(DestinationRequest { if_state, reason }): Body<DestinationRequest>,
        ) -> Answer<DestinationChange> {
            let queue = target.queue();
            let apply = move |it: &Operator| destinations::change_state(it, &queue, DestinationAction::$action, if_state);
            authorized.run(reason, apply).await
        }
    )*};
}

destination_actions! {
    /// Stop sending; deliveries keep queueing
    pause_destination: "/destinations/{channel}/{name}/pause" => Pause;
    /// Send again after a pause, a hold or a 410, and retry at once
    resume_destination: "/destinations/{channel}/{name}/resume" => Resume;
    /// Stop every send and replay until the destination is approved again
    revoke_destination: "/destinations/{channel}/{name}/revoke" => Revoke;
    /// End a revocation; it needs a reason
    approve_destination: "/destinations/{channel}/{name}/approve" => Approve;
}

/// Fail the delivery at the head of the queue, or a removed destination's whole backlog
#[utoipa::path(post, path = "/destinations/{channel}/{name}/skip", tag = "destinations",
    params(DestinationPath), request_body = SkipRequest,
    responses((status = OK, description = "What was skipped", body = Skip)))]
pub async fn skip_delivery(
    authorized: Authorized,
    Path(target): Path<DestinationPath>,
    Body(body): Body<SkipRequest>,
) -> Answer<Skip> {
    let skip = move |operator: &Operator| {
        let queue = target.queue();
        destinations::skip(operator, &queue, body.delivery, body.if_state, |_, _| ())
    };
    authorized.run(body.reason, skip).await
}

/// Check the connection; a webhook is sent a marked test event
#[utoipa::path(post, path = "/destinations/{channel}/{name}/test", tag = "destinations",
    params(DestinationPath), request_body = ReasonBody,
    responses((status = OK, description = "The result, good or bad", body = TestResult)))]
pub async fn test_destination(
    authorized: Authorized,
    Path(target): Path<DestinationPath>,
    Body(ReasonBody { reason }): Body<ReasonBody>,
) -> Answer<TestResult> {
    let test = move |operator: &Operator| destinations::test(operator, &target.queue());
    authorized.run(reason, test).await
}

/// Show the result of the latest test
#[utoipa::path(get, path = "/destinations/{channel}/{name}/test", tag = "destinations", params(DestinationPath),
    responses((status = OK, description = "The result", body = LatestTest)))]
pub async fn show_latest_test(
    authorized: Authorized,
    Path(target): Path<DestinationPath>,
) -> Answer<LatestTest> {
    let find = move |operator: &Operator| {
        let test = destinations::latest_test(operator, &target.queue())?;
        Ok(LatestTest { test })
    };
    authorized.run(Reason::NONE, find).await
}

/// Count the entries of the catalog that a sync would take; nothing is changed
#[utoipa::path(post, path = "/destinations/{channel}/{name}/sync/count", tag = "destinations",
    params(DestinationPath), request_body = WithSelection<ReasonBody>,
    responses((status = OK, description = "The count", body = SyncCount)))]
pub async fn count_sync(
    authorized: Authorized,
    Path(target): Path<DestinationPath>,
    Selecting(selection, ReasonBody { reason }): Selecting<ReasonBody>,
) -> Answer<SyncCount> {
    let count =
        move |it: &Operator| catalog::count_sync(it, &target.queue(), &selection, |_, _| ());
    authorized.run_with_settings(reason, count).await
}

/// Send the channel's catalog through today's transforms and grant, under new event ids
#[utoipa::path(post, path = "/destinations/{channel}/{name}/sync", tag = "destinations",
    params(DestinationPath), request_body = WithSelection<SyncRequest>,
    responses((status = ACCEPTED, description = "The operation to follow", body = LongOperation)))]
pub async fn sync_destination(
    authorized: Authorized,
    Path(target): Path<DestinationPath>,
    Selecting(selection, body): Selecting<SyncRequest>,
) -> Accepted<LongOperation> {
    let (resume, fresh) = (body.resume, body.fresh);
    operations::start(&authorized, body.reason, move |operator, holder| {
        BackgroundJob::sync(
            operator,
            holder,
            &target.queue(),
            SyncRun::of(resume, fresh, selection)?,
        )
    })
    .await
}

/// Move the backlog to another destination, in order, through that one's transform and grant
#[utoipa::path(post, path = "/destinations/{channel}/{name}/move", tag = "destinations",
    params(DestinationPath), request_body = MoveBody,
    responses((status = ACCEPTED, description = "The operation to follow", body = LongOperation)))]
pub async fn move_backlog(
    authorized: Authorized,
    Path(target): Path<DestinationPath>,
    Body(body): Body<MoveBody>,
) -> Accepted<LongOperation> {
    let reason = body.reason.required_unless(body.dry_run)?;
    let request = MoveRequest {
        channel: target.channel,
        from: target.name,
        to: body.to,
        with_failed: body.with_failed,
        dry_run: body.dry_run,
    };
    operations::start(&authorized, reason, move |operator, holder| {
        BackgroundJob::move_backlog(operator, holder, request)
    })
    .await
}

/// List each version of the channel's config, scripts and tables that has run
#[utoipa::path(get, path = "/channels/{name}/revisions", tag = "channels",
    params(("name" = String, Path)),
    responses((status = OK, description = "The revisions", body = RevisionList)))]
pub async fn list_revisions(
    authorized: Authorized,
    Path(name): Path<String>,
) -> Answer<RevisionList> {
    let list = move |operator: &Operator| revisions::list(operator, &name);
    authorized.run(Reason::NONE, list).await
}
