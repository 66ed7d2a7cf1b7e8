//! Finding, showing, replaying and clearing messages.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Answer;
use super::extract::{Body, Moment, Path, Query, Reason, ReasonBody, within};
use super::guard::Authorized;
use super::selection::{Selecting, SelectionBody, WithSelection};
use crate::operations::messages::{self, MessagePage, Search, ShownMessage};
use crate::operations::operator::Operator;
use crate::operations::page::DEFAULT_PAGE;
use crate::operations::replay::{self, MessageResult, Request, Revisions, Targets};
use pathways_model::{BatchId, MessageId, MessageState, Scope};

const MAX_IDS: usize = 1000;
/// A scan answers after so long with what it has, so that its caller can show progress, or stop.
const SCAN_TIME: Duration = Duration::from_secs(1);

/// The part of a search that may stand in a URL.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct MessageQuery {
    channel: Option<String>,
    #[serde(alias = "state")]
    status: Option<MessageState>,
    since: Option<Moment>,
    until: Option<Moment>,
    /// The revision of their channel that processed them.
    revision: Option<String>,
    /// The id of the batch that carries them.
    #[serde(rename = "inBatch")]
    in_batch: Option<BatchId>,
    /// Such as `ADT` or `ADT^A08`.
    #[serde(rename = "type")]
    kind: Option<String>,
    limit: Option<usize>,
    /// The `nextBefore` of the page before.
    before: Option<MessageId>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct MessageSearch {
    limit: Option<usize>,
    /// The `nextBefore` of the page before.
    before: Option<MessageId>,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct MessageReplay {
    ids: Vec<MessageId>,
    /// Each id with the `revision` in which you saw it. One that has changed since is refused.
    #[serde(default)]
    if_revisions: Revisions,
    /// Queue the stored outputs, and run no transform.
    #[serde(default)]
    resend: bool,
    /// Have scripts ask anew, in place of their recorded answers.
    #[serde(default)]
    fresh: bool,
    /// Only to these destinations.
    #[serde(default)]
    to: Vec<String>,
    /// Only to the destinations that failed it.
    #[serde(default)]
    only_failed: bool,
    /// Say what would happen, and change nothing.
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ClearRequest {
    ids: Vec<MessageId>,
    /// Each id with the `revision` in which you saw it. One that has changed since is refused.
    #[serde(default)]
    if_revisions: Revisions,
    /// Say what would happen, and change nothing.
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    reason: Reason,
}

#[derive(Serialize, ToSchema)]
pub struct Results {
    results: Vec<MessageResult>,
}

/// List messages, newest first
#[utoipa::path(get, path = "/messages", tag = "messages", params(MessageQuery),
    responses((status = OK, description = "A page", body = MessagePage)))]
pub async fn list_messages(
    authorized: Authorized,
    Query(query): Query<MessageQuery>,
) -> Answer<MessagePage> {
    let selection = SelectionBody {
        channel: query.channel,
        status: query.status,
        since: query.since,
        until: query.until,
        revision: query.revision,
        in_batch: query.in_batch,
        kind: query.kind,
        ..SelectionBody::default()
    };
    let selection = selection.for_caller(&authorized).await?;
    let page = MessageSearch {
        limit: query.limit,
        before: query.before,
        reason: Reason::NONE,
    };
    search_messages(authorized, Selecting(selection, page)).await
}

/// Find messages by indexed values, or by scanning their content
#[utoipa::path(post, path = "/messages/search", tag = "messages",
    request_body = WithSelection<MessageSearch>,
    responses((status = OK, description = "A page", body = MessagePage)))]
pub async fn search_messages(
    authorized: Authorized,
    Selecting(selection, body): Selecting<MessageSearch>,
) -> Answer<MessagePage> {
    let search = Search {
        selection,
        before: body.before,
        limit: body.limit.unwrap_or(DEFAULT_PAGE),
        may_read_content: authorized.require(Scope::ContentRead).is_ok(),
    };
    let find = move |operator: &Operator| {
        let started = Instant::now();
        messages::search(operator, &search, |_| started.elapsed() < SCAN_TIME)
    };
    authorized.run(body.reason, find).await
}

/// Show a message, with its deliveries and their attempts
#[utoipa::path(get, path = "/messages/{id}", tag = "messages", params(("id" = MessageId, Path)),
    responses((status = OK, description = "The message, without content", body = ShownMessage)))]
pub async fn show_message(authorized: Authorized, Path(id): Path<i64>) -> Answer<ShownMessage> {
    let show = move |operator: &Operator| messages::show(operator, MessageId(id));
    authorized.run(Reason::NONE, show).await
}

/// Show a message with its content; this is audited first
#[utoipa::path(post, path = "/messages/{id}/content", tag = "messages",
    params(("id" = MessageId, Path)), request_body = ReasonBody,
    responses((status = OK, description = "The message", body = ShownMessage)))]
pub async fn show_content(
    authorized: Authorized,
    Path(id): Path<i64>,
    Body(ReasonBody { reason }): Body<ReasonBody>,
) -> Answer<ShownMessage> {
    let show = move |operator: &Operator| messages::show_with_content(operator, MessageId(id));
    authorized.run(reason, show).await
}

/// Send stored messages again, through today's transforms or as they were
#[utoipa::path(post, path = "/messages/replay", tag = "messages", request_body = MessageReplay,
    responses((status = OK, description = "What became of each", body = Results)))]
pub async fn replay_messages(
    authorized: Authorized,
    Body(body): Body<MessageReplay>,
) -> Answer<Results> {
    within("the number of `ids`", body.ids.len(), 1..=MAX_IDS)?;
    let request = Request {
        resend: body.resend,
        fresh: body.fresh,
        targets: Targets {
            to: body.to,
            only_failed: body.only_failed,
        },
    };
    let replay = move |operator: &Operator| {
        let (ids, seen) = (&body.ids, &body.if_revisions);
        let results = match body.dry_run {
            true => replay::preview_replay(operator, ids, seen, &request, |_| ())?,
            false => replay::replay(operator, ids, seen, &request, |_| ())?,
        };
        Ok(Results { results })
    };
    let reason = body.reason.required_unless(body.dry_run)?;
    authorized.run_with_settings(reason, replay).await
}

/// Mark failed messages as dealt with; nothing is sent
#[utoipa::path(post, path = "/messages/clear", tag = "messages", request_body = ClearRequest,
    responses((status = OK, description = "What became of each", body = Results)))]
pub async fn clear_messages(
    authorized: Authorized,
    Body(body): Body<ClearRequest>,
) -> Answer<Results> {
    within("the number of `ids`", body.ids.len(), 1..=MAX_IDS)?;
    let clear = move |operator: &Operator| {
        let results = match body.dry_run {
            true => replay::preview_clear(operator, &body.ids, &body.if_revisions, |_| ())?,
            false => replay::clear(operator, &body.ids, &body.if_revisions, |_| ())?,
        };
        Ok(Results { results })
    };
    authorized.run(body.reason, clear).await
}
