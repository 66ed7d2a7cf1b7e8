//! How the channels are doing: `pathways status`, and the body of `/health`.

pub mod engines;
mod lookups;
mod stored;

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::operator::open_store;
use crate::config::{self, Channels, Faults, ProjectSettings};
use pathways_model::{
    ChannelReport, ErrorSummary, MessageId, MessageState, NodeReport, QueueState, SourceState,
};
use pathways_store::{Millis, Store};
use stored::Stored;

pub use lookups::LookupStatus;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Health {
    Ok,
    /// Messages are taken, but something needs an operator.
    Degraded,
    /// The engine, its store, a source or a worker does not do its work.
    Down,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    pub status: Health,
    /// The environment that the engine was started in, if it was in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
    pub channels: Vec<ChannelStatus>,
    /// The engines that are running.
    pub nodes: Vec<NodeStatus>,
    /// Why the database cannot be read or written.
    pub store_error: Option<String>,
    /// What else makes it `down`, such as a worker that has stopped.
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NodeStatus {
    pub name: String,
    /// On PostgreSQL, the work that is this node's: `transform/CHANNEL`, `queue/CHANNEL/NAME`,
    /// `source/CHANNEL` and `housekeeping`.
    pub leases: Vec<String>,
    /// The channels of which another node has brought a later version.
    pub outdated: Vec<String>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChannelStatus {
    pub name: String,
    pub status: Health,
    pub source: SourceState,
    pub source_error: Option<String>,
    /// Why the channel's files, as they are on disk, do not run.
    pub config_error: Option<String>,
    pub messages: BTreeMap<MessageState, u64>,
    /// The newest of the failures that nobody has dealt with.
    pub last_failure: Option<LastFailure>,
    pub destinations: Vec<DestinationStatus>,
    pub lookups: Vec<LookupStatus>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct LastFailure {
    pub message_id: MessageId,
    /// Null if the message failed before it had any delivery.
    pub destination: Option<String>,
    pub error: ErrorSummary,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DestinationStatus {
    /// Its place in the channel's list, from 0. It has none if it is removed, or if its
    /// channel has not loaded.
    pub index: Option<usize>,
    pub name: String,
    pub state: QueueState,
    /// Why the engine stopped it.
    pub reason: Option<String>,
    /// Deliveries that wait for those of another destination.
    pub blocked: u64,
    /// The destinations that the first of those waits for.
    pub waits_for: Vec<String>,
    /// Deliveries that wait for their first try.
    pub pending: u64,
    pub retrying: u64,
    pub failed: u64,
    pub delivered: u64,
    pub oldest_pending_seconds: Option<u64>,
    /// Why the delivery at the head is still there.
    pub last_error: Option<ErrorSummary>,
    /// Left out unless the destination sends batches.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<NextBatch>,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NextBatch {
    /// How many of the pending deliveries only wait for their batch, and so are no backlog.
    pub gathered: u64,
    /// When it goes at the latest. Null if that depends on an output that has yet to come.
    pub due_at: Option<Millis>,
}

/// The status as a command sees it. Without an engine, the files say which channels there are.
pub fn of_project(project: &ProjectSettings) -> Result<Status> {
    let (stored, nodes) = read_store(project)?;
    let nodes = engines::ask(&project.storage, nodes);
    if !nodes.is_empty() {
        let channels = stored.channels(worst_reports(&nodes), &removed());
        return Ok(Status::new(stored.environment, channels, &nodes));
    }
    let found = config::load_channels(project);
    let other = found.unreadable_folder().map_or_else(removed, broken);
    let channels = stored.channels(stopped_channels(&found), &other);
    let mut status = Status::new(stored.environment, channels, &[]);
    (status.warnings).extend(project.faults().map(|faults| faults.to_string()));
    Ok(status)
}

/// A database file that is missing is not made, since an empty one would hide that it was removed.
fn read_store(project: &ProjectSettings) -> Result<(Stored, Vec<NodeReport>)> {
    let storage = &project.storage;
    let store = if storage.url.is_some() {
        open_store(project)?
    } else {
        Store::check_choice(&storage.path, false)?;
        if matches!(storage.path.try_exists(), Ok(false)) {
            return Ok(Default::default());
        }
        Store::open_for_status(&storage.path, &project.encryption)?
    };
    Ok((store.read(Stored::read)?, store.live_nodes()?))
}

/// For a command that cannot read the store. `None` unless an engine on this machine has failed
/// too.
pub fn of_failed_engines(project: &ProjectSettings, why: String) -> Option<Status> {
    let nodes = engines::ask_all(&project.storage);
    (nodes.iter().any(NodeReport::has_failed)).then(|| without_store(&nodes, why))
}

/// The status as an engine sees it, with its own sources, even when it cannot read its store.
pub fn of_engine(store: &Store, own: NodeReport) -> Status {
    let read = || -> Result<_> {
        let stored = store.read(Stored::read)?;
        let channels = stored.channels(own.channels.clone(), &removed());
        let nodes = match store.is_shared() {
            true => store.live_nodes()?,
            false => Vec::new(),
        };
        Ok((stored.environment, channels, nodes))
    };
    match read() {
        Ok((environment, channels, nodes)) => {
            Status::new(environment, channels, &with_own_report(own, nodes))
        }
        Err(error) => without_store(&[own], format!("{error:#}")),
    }
}

/// What the engines say of themselves, when the store cannot be read.
pub fn without_store(nodes: &[NodeReport], why: String) -> Status {
    let uncounted = |(name, report): (String, ChannelReport)| {
        ChannelStatus::new(&name, &report, BTreeMap::new(), Vec::new())
    };
    let channels = worst_reports(nodes).into_iter().map(uncounted).collect();
    let mut status = Status::new(None, channels, nodes);
    status.store_error.get_or_insert(why);
    status.status = Health::Down;
    status
}

/// Another node's failure is only a warning here, since this one takes messages all the same.
fn with_own_report(own: NodeReport, mut nodes: Vec<NodeReport>) -> Vec<NodeReport> {
    for node in &mut nodes {
        node.warnings.append(&mut node.errors);
        let store_error = node.store_error.take();
        (node.warnings).extend(store_error.map(|error| ("store".to_owned(), error)));
    }
    match nodes.iter_mut().find(|node| node.name == own.name) {
        Some(stored) => engines::replace(stored, own),
        None => nodes.push(own),
    }
    nodes
}

/// Each channel as it is on the node where its state is worst.
fn worst_reports(nodes: &[NodeReport]) -> BTreeMap<String, ChannelReport> {
    let mut ranked = Vec::new();
    for node in nodes {
        for (name, report) in &node.channels {
            let has_trouble = report.problem.is_some() || report.config_error.is_some();
            let rank = (report.source, has_trouble, !node.outdated.contains(name));
            ranked.push((rank, (name.clone(), report.clone())));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, entry)| entry).collect()
}

fn warnings_of(node: &NodeReport) -> Vec<String> {
    let outdated = node.outdated.iter().map(|channel| {
        format!(
            "its version of {channel} is outdated, so it only takes messages in; give it the \
             current files, or make its own current by changing them in any way"
        )
    });
    node.warnings.values().cloned().chain(outdated).collect()
}

/// The lines that `texts` finds on each node, with the node's name where that is not obvious.
fn lines_of(nodes: &[NodeReport], texts: impl Fn(&NodeReport) -> Vec<String>) -> Vec<String> {
    let mut lines = Vec::new();
    for node in nodes {
        let name = match nodes.len() > 1 || !node.outdated.is_empty() {
            true => format!("node {}: ", node.name),
            false => String::new(),
        };
        for text in texts(node) {
            lines.extend(text.lines().map(|line| format!("{name}{line}")));
        }
    }
    lines
}

fn removed() -> ChannelReport {
    ChannelReport {
        source: SourceState::Removed,
        ..ChannelReport::default()
    }
}

fn broken(faults: &Faults) -> ChannelReport {
    ChannelReport {
        config_error: Some(faults.to_string()),
        is_broken: true,
        ..ChannelReport::default()
    }
}

fn stopped_channels(found: &Channels) -> BTreeMap<String, ChannelReport> {
    let valid = found.valid.iter().map(|(name, channel)| {
        let report = ChannelReport {
            source: match channel.enabled {
                true => SourceState::Stopped,
                false => SourceState::Disabled,
            },
            destinations: channel.destination_names(),
            lookups: channel.lookups.keys().cloned().collect(),
            ..ChannelReport::default()
        };
        (name.clone(), report)
    });
    let others = (found.broken.iter()).map(|(name, faults)| (name.clone(), broken(faults)));
    valid.chain(others).collect()
}

impl Status {
    fn new(
        environment: Option<String>,
        mut channels: Vec<ChannelStatus>,
        nodes: &[NodeReport],
    ) -> Self {
        channels.iter_mut().for_each(|it| it.find_outages(nodes));
        let mut warnings = lines_of(nodes, warnings_of);
        let same_names = nodes.windows(2).filter(|pair| pair[0].name == pair[1].name);
        warnings.extend(same_names.map(|pair| {
            let name = &pair[0].name;
            format!("two nodes are called {name}; give each a name of its own with --node")
        }));
        let own = if nodes.is_empty() || nodes.iter().any(NodeReport::has_failed) {
            Health::Down
        } else if warnings.is_empty() {
            Health::Ok
        } else {
            Health::Degraded
        };
        let node = |report: &NodeReport| NodeStatus {
            name: report.name.clone(),
            leases: report.leases.clone(),
            outdated: report.outdated.iter().cloned().collect(),
        };
        let store_errors = lines_of(nodes, |node| Vec::from_iter(node.store_error.clone()));
        Self {
            status: channels.iter().map(|it| it.status).fold(own, Health::max),
            environment,
            channels,
            nodes: nodes.iter().map(node).collect(),
            store_error: (!store_errors.is_empty()).then(|| store_errors.join("\n")),
            errors: lines_of(nodes, |node| node.errors.values().cloned().collect()),
            warnings,
        }
    }
}

impl ChannelStatus {
    fn new(
        name: &str,
        report: &ChannelReport,
        messages: BTreeMap<MessageState, u64>,
        destinations: Vec<DestinationStatus>,
    ) -> Self {
        let is_idle = matches!(report.source, SourceState::Disabled | SourceState::Removed);
        let needs_operator = report.source == SourceState::Paused
            || report.problem.is_some()
            || report.config_error.is_some()
            || messages.contains_key(&MessageState::Failed)
            || (is_idle && has_unfinished(&messages))
            || destinations.iter().any(DestinationStatus::needs_operator);
        Self {
            name: name.to_owned(),
            status: match report.source {
                SourceState::Down => Health::Down,
                _ if needs_operator => Health::Degraded,
                _ => Health::Ok,
            },
            source: report.source,
            source_error: report.problem.clone(),
            config_error: report.config_error.clone(),
            messages,
            last_failure: None,
            destinations,
            lookups: Vec::from_iter(report.lookups.iter().cloned().map(LookupStatus::named)),
        }
    }

    fn find_outages(&mut self, nodes: &[NodeReport]) {
        for lookup in &mut self.lookups {
            lookup.find_outage(&self.name, nodes);
            if lookup.outage.is_some() {
                self.status = self.status.max(Health::Degraded);
            }
        }
    }
}

impl DestinationStatus {
    fn needs_operator(&self) -> bool {
        self.state != QueueState::Active || self.retrying + self.failed > 0
    }
}

fn has_unfinished(messages: &BTreeMap<MessageState, u64>) -> bool {
    use MessageState::{Failed, Queued, Received, Retrying};
    (messages.keys()).any(|state| matches!(state, Received | Queued | Retrying | Failed))
}
