//! Finding, showing, replaying and clearing messages.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::Answer;
use super::extract::{Body, Moment, Path, Query, Reason, ReasonBody, within};
use super::guard::Authorized;
use crate::operations::messages::{self, MessagePage, ShownMessage};
use crate::operations::operator::Operator;
use crate::operations::page::DEFAULT_PAGE;
use crate::operations::replay::{self, MessageResult, Request, Revisions, Targets};
use pathways_model::{MessageId, MessageState, Private};
use pathways_store::messages::MessageFilter;

const MAX_IDS: usize = 1000;
const MAX_TERMS: usize = 20;

#[derive(Deserialize, ToSchema, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct MessageSearch {
    channel: Option<String>,
    #[serde(alias = "state")]
    status: Option<MessageState>,
    since: Option<Moment>,
    until: Option<Moment>,
    limit: Option<usize>,
    /// The `nextBefore` of the page before.
    before: Option<MessageId>,
    /// Names in the channel's `index`, each with the exact value to find.
    #[serde(default, rename = "where")]
    #[param(ignore)]
    terms: BTreeMap<String, String>,
    #[serde(default)]
    #[param(ignore)]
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
    #[serde(default)]
    reason: Reason,
}

#[derive(Serialize, ToSchema)]
pub struct Results {
    results: Vec<MessageResult>,
}

/// List messages, newest first
#[utoipa::path(get, path = "/messages", tag = "messages", params(MessageSearch),
    responses((status = OK, description = "A page", body = MessagePage)))]
pub async fn list_messages(
    authorized: Authorized,
    Query(search): Query<MessageSearch>,
) -> Answer<MessagePage> {
    search_messages(authorized, Body(search)).await
}

/// Find messages by indexed values
#[utoipa::path(post, path = "/messages/search", tag = "messages", request_body = MessageSearch,
    responses((status = OK, description = "A page", body = MessagePage)))]
pub async fn search_messages(
    authorized: Authorized,
    Body(search): Body<MessageSearch>,
) -> Answer<MessagePage> {
    within("the names in `where`", search.terms.len(), 0..=MAX_TERMS)?;
    let filter = MessageFilter {
        channel: search.channel,
        state: search.status,
        since: search.since.map(|moment| moment.0),
        until: search.until.map(|moment| moment.0),
        terms: Private(search.terms.into_iter().collect()),
        before: search.before,
    };
    let limit = search.limit.unwrap_or(DEFAULT_PAGE);
    let find = move |operator: &Operator| messages::search(operator, &filter, limit);
    authorized.run(search.reason, find).await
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
        let results = replay::replay(operator, &body.ids, &body.if_revisions, &request, |_| ())?;
        Ok(Results { results })
    };
    let reason = body.reason.required()?;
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
        let results = replay::clear(operator, &body.ids, &body.if_revisions, |_| ())?;
        Ok(Results { results })
    };
    authorized.run(body.reason, clear).await
}
