//! How the channels are doing, and what each is made of.

use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::Answer;
use super::extract::Reason;
use super::guard::Authorized;
use crate::config::{Channel, Destination, Lookup};
use crate::engine::metrics::Metrics;
use crate::operations::status::Status;
use pathways_store::Millis;

#[derive(Serialize, ToSchema)]
pub struct Overview {
    at: Millis,
    /// The engine whose settings and counters these are. It counts from its start.
    node: String,
    version: &'static str,
    status: Status,
    channels: Vec<ChannelOutline>,
}

#[derive(Serialize, ToSchema)]
struct ChannelOutline {
    name: String,
    format: String,
    source: Endpoint,
    transform: Option<String>,
    /// The names that its messages can be searched by.
    index: Vec<String>,
    catalog: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    validate: bool,
    received: u64,
    destinations: Vec<DestinationOutline>,
    lookups: Vec<LookupOutline>,
}

#[derive(Serialize, ToSchema)]
struct LookupOutline {
    name: String,
    #[serde(flatten)]
    endpoint: Endpoint,
    /// Whether it is the project's, and so in every channel.
    shared: bool,
    /// How long its answers are kept, such as `10m`.
    cache: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Endpoint {
    #[serde(rename = "type")]
    kind: &'static str,
    address: Option<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct DestinationOutline {
    name: String,
    #[serde(flatten)]
    endpoint: Endpoint,
    transform: Option<String>,
    /// The destinations that must take a message before this one is sent it.
    after: Vec<String>,
    on_reply: Option<String>,
    dry_run: bool,
    grant: GrantOutline,
    attempts: AttemptCounts,
}

#[derive(Serialize, ToSchema)]
struct GrantOutline {
    /// Null for all.
    events: Option<Vec<String>>,
    redact: Vec<String>,
}

#[derive(Serialize, ToSchema)]
struct AttemptCounts {
    delivered: u64,
    retried: u64,
    failed: u64,
}

/// Show how each channel and queue is doing
#[utoipa::path(get, path = "/status", tag = "status",
    responses((status = OK, description = "The status, also when it is `down`", body = Status)))]
pub async fn status(authorized: Authorized) -> Answer<Status> {
    let engine = authorized.api.engine.clone();
    let read = move |_: &_| Ok(engine.status());
    authorized.run(Reason::NONE, read).await
}

/// Show the status, with each channel's outline and counters
#[utoipa::path(get, path = "/overview", tag = "status",
    responses((status = OK, description = "The overview", body = Overview)))]
pub async fn overview(authorized: Authorized) -> Answer<Overview> {
    let engine = authorized.api.engine.clone();
    let gather = move || {
        let (status, channels) = (engine.status(), engine.channel_settings());
        let outline = |channel: &_| ChannelOutline::of(channel, &engine.metrics);
        Overview {
            at: Millis(Timestamp::now()),
            node: engine.node(),
            version: env!("CARGO_PKG_VERSION"),
            status,
            channels: channels.iter().map(AsRef::as_ref).map(outline).collect(),
        }
    };
    authorized.run(Reason::NONE, move |_| Ok(gather())).await
}

impl ChannelOutline {
    fn of(channel: &Channel, metrics: &Metrics) -> Self {
        let destinations = channel.destinations.iter();
        Self {
            name: channel.name.clone(),
            format: channel.reading.format.to_string(),
            source: Endpoint {
                kind: channel.source.kind(),
                address: channel.source.address(),
            },
            transform: channel.transform.as_deref().map(file_name),
            index: channel.index.keys().cloned().collect(),
            validate: channel.reading.profile.is_some(),
            catalog: channel.catalog.is_some(),
            lookups: Vec::from_iter(
                channel
                    .lookups
                    .iter()
                    .map(|(name, it)| LookupOutline::of(name, it)),
            ),
            received: metrics.received_by(&channel.name),
            destinations: destinations
                .map(|destination| DestinationOutline::of(channel, destination, metrics))
                .collect(),
        }
    }
}

impl LookupOutline {
    fn of(name: &str, lookup: &Lookup) -> Self {
        Self {
            name: name.to_owned(),
            endpoint: Endpoint {
                kind: lookup.connector.kind(),
                address: lookup.connector.address(),
            },
            shared: lookup.is_shared,
            cache: lookup.cache.map(|keep| keep.to_string()),
        }
    }
}

impl DestinationOutline {
    fn of(channel: &Channel, destination: &Destination, metrics: &Metrics) -> Self {
        let (name, grant) = (&destination.name, &destination.grant);
        let attempts = |outcome| metrics.attempts_of(&channel.name, name, outcome);
        Self {
            name: name.clone(),
            endpoint: Endpoint {
                kind: destination.connector.kind(),
                address: destination.connector.address(),
            },
            transform: destination.transform.as_deref().map(file_name),
            after: destination.after.clone(),
            on_reply: destination.on_reply.as_deref().map(file_name),
            dry_run: destination.dry_run,
            grant: GrantOutline {
                events: grant.events.clone(),
                redact: grant.redact.iter().map(ToString::to_string).collect(),
            },
            attempts: AttemptCounts {
                delivered: attempts("delivered"),
                retried: attempts("retried"),
                failed: attempts("failed"),
            },
        }
    }
}

fn file_name(path: &Path) -> String {
    path.display().to_string()
}
