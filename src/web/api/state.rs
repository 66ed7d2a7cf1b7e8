//! Reading and changing what scripts remember. A key may name a patient, so it is never in a URL.

use serde::{Deserialize, Deserializer};
use serde_json::Value;
use utoipa::ToSchema;

use super::extract::{Body, Reason};
use super::guard::Authorized;
use super::{Answer, Problem};
use crate::operations::operator::Operator;
use crate::operations::page::DEFAULT_PAGE;
use crate::operations::state::{self, Owner, ShownEntry, StateDeleted, StateFilter, StatePage};
use pathways_model::{Private, Span};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StateSearch {
    /// Only this channel's state.
    channel: Option<String>,
    /// Only shared state.
    #[serde(default)]
    shared: bool,
    /// Only keys that begin with this.
    #[serde(default)]
    prefix: String,
    limit: Option<usize>,
    /// The `nextBefore` of the page before.
    before: Option<i64>,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StateKeyRequest {
    /// The channel whose state it is. Give this or `shared`.
    channel: Option<String>,
    #[serde(default)]
    shared: bool,
    key: String,
    #[serde(default)]
    reason: Reason,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct StateSetRequest {
    /// The channel whose state it is. Give this or `shared`.
    channel: Option<String>,
    #[serde(default)]
    shared: bool,
    key: String,
    /// Any JSON value. Give this or `json`.
    #[serde(default, deserialize_with = "even_null")]
    value: Option<Value>,
    /// The value as text, in which a number keeps every digit.
    json: Option<String>,
    /// For how long, such as `30d`. Without it, an entry expires when it would have.
    #[schema(value_type = Option<String>)]
    keep: Option<Span>,
    #[serde(default)]
    reason: Reason,
}

fn even_null<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Value>, D::Error> {
    Value::deserialize(field).map(Some)
}

/// List entries of state, newest first; this is audited first
#[utoipa::path(post, path = "/state/search", tag = "state", request_body = StateSearch,
    responses((status = OK, description = "A page", body = StatePage)))]
pub async fn list_state(
    authorized: Authorized,
    Body(body): Body<StateSearch>,
) -> Answer<StatePage> {
    let filter = StateFilter {
        owner: Owner::of(body.channel, body.shared)?,
        prefix: Private(body.prefix),
        before: body.before,
    };
    let limit = body.limit.unwrap_or(DEFAULT_PAGE);
    let list = move |operator: &Operator| state::list(operator, &filter, limit);
    authorized.run(body.reason, list).await
}

/// Show one entry of state; this is audited first
#[utoipa::path(post, path = "/state/get", tag = "state", request_body = StateKeyRequest,
    responses((status = OK, description = "The entry", body = ShownEntry)))]
pub async fn get_state(
    authorized: Authorized,
    Body(body): Body<StateKeyRequest>,
) -> Answer<ShownEntry> {
    let name = state::name(body.channel, body.shared, body.key)?;
    let get = move |operator: &Operator| state::get(operator, &name);
    authorized.run(body.reason, get).await
}

/// Set one entry of state
#[utoipa::path(post, path = "/state/set", tag = "state", request_body = StateSetRequest,
    responses((status = OK, description = "The entry", body = ShownEntry)))]
pub async fn set_state(
    authorized: Authorized,
    Body(body): Body<StateSetRequest>,
) -> Answer<ShownEntry> {
    let name = state::name(body.channel, body.shared, body.key)?;
    let json = match (body.value, body.json) {
        (Some(value), None) => value.to_string(),
        (None, Some(json)) => json,
        _ => return Err(Problem::invalid("give either `value` or `json`")),
    };
    let set = move |operator: &Operator| state::set(operator, &name, json, body.keep);
    authorized.run_with_settings(body.reason, set).await
}

/// Delete one entry of state
#[utoipa::path(post, path = "/state/delete", tag = "state", request_body = StateKeyRequest,
    responses((status = OK, description = "It is gone", body = StateDeleted)))]
pub async fn delete_state(
    authorized: Authorized,
    Body(body): Body<StateKeyRequest>,
) -> Answer<StateDeleted> {
    let name = state::name(body.channel, body.shared, body.key)?;
    let delete = move |operator: &Operator| state::delete(operator, &name);
    authorized.run(body.reason, delete).await
}
