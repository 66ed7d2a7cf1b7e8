//! Measuring what the rules watch. An idle channel costs no query of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use anyhow::Result;
use jiff::Timestamp;

use super::elapsed::Elapsed;
use super::rules::Recipients;
use crate::engine::state::EngineState;
use pathways_model::{
    Alert, AlertKind, DeliveryState, MessageId, MessageState, NodeReport, QueueName, QueueState,
    SourceState, Watch,
};
use pathways_store::{Counts, Transaction};

/// A source that has just started counts as up until its first try fails, which may take this long.
const MAX_RECOVERY_SECONDS: u64 = 60;
const MIN_RECOVERY_SECONDS: u64 = 4;

/// The current state of one thing that a rule watches.
#[derive(Default)]
pub struct Measurement {
    /// A count, or seconds, to compare with the limit.
    pub value: u64,
    /// What the engine knows of the cause. It quotes no content.
    pub cause: Option<String>,
    /// An operator or the engine has stopped it.
    pub stopped: Option<QueueState>,
    /// The look-up for which the channel's messages wait.
    pub lookup: Option<String>,
    /// The destinations that the queue waits for, if it has only blocked deliveries.
    pub waits_for: Vec<String>,
    /// For a source, a look-up or the database, the seconds for which it has worked.
    pub up_for: Option<u64>,
    /// A message has come since the last reading.
    pub has_new_message: bool,
    /// The clock was set back, so more time may have passed than `value` says.
    pub may_be_more: bool,
}

impl Measurement {
    fn of(elapsed: &Elapsed, now: Timestamp) -> Self {
        Self {
            value: elapsed.seconds(now),
            may_be_more: elapsed.is_ahead_of(now),
            ..Self::default()
        }
    }

    /// Whether this ends the alert. A queue must fall well below its limit, or one that hovers
    /// there would alert again and again.
    pub fn ends(&self, alert: &Alert) -> bool {
        let limit = alert.watch.limit;
        match alert.watch.kind {
            AlertKind::QueueDepth | AlertKind::QueueAge => {
                self.value <= limit / 2 && !self.may_be_more
            }
            AlertKind::Failures => self.value < limit,
            AlertKind::SourceDown | AlertKind::LookupDown | AlertKind::DatabaseDown => {
                self.up_for >= Some(limit.clamp(MIN_RECOVERY_SECONDS, MAX_RECOVERY_SECONDS))
            }
            AlertKind::Silence => self.has_new_message || (self.value < limit && !self.may_be_more),
        }
    }
}

/// Whether something is up or down, and since when.
pub struct StateSince {
    since: Instant,
    problem: Option<String>,
}

impl Default for StateSince {
    fn default() -> Self {
        Self {
            since: Instant::now(),
            problem: None,
        }
    }
}

impl StateSince {
    pub fn note(&mut self, problem: Option<String>) {
        if problem.is_some() != self.problem.is_some() {
            self.since = Instant::now();
        }
        self.problem = problem;
    }

    pub fn measurement(&self) -> Measurement {
        let lasted = self.since.elapsed().as_secs();
        Measurement {
            value: self.problem.as_ref().map_or(0, |_| lasted),
            up_for: self.problem.is_none().then_some(lasted),
            cause: self.problem.clone(),
            ..Measurement::default()
        }
    }
}

/// The times to save for channels that are watched for silence. `None` for one that no longer is.
pub type LastReceived = Vec<(String, Option<Timestamp>)>;

/// When a channel last had a message.
struct LastMessage {
    /// Tells a new message from an old one, which their times cannot if the clock is set back.
    message: Option<MessageId>,
    elapsed: Elapsed,
    is_new: bool,
}

#[derive(Default)]
pub struct Measurements {
    counts: Counts,
    sources: BTreeMap<String, StateSince>,
    /// For each channel, how its look-ups are doing, and the name of the one that is down.
    lookups: BTreeMap<String, (StateSince, Option<String>)>,
    latest: BTreeMap<String, LastMessage>,
    /// How long the head of each queue has waited.
    heads: BTreeMap<QueueName, Elapsed>,
    /// What the store has of `latest`, once that has been read.
    saved: Option<BTreeMap<String, Timestamp>>,
}

impl Measurements {
    pub fn follow_sources(
        &mut self,
        engine: &EngineState,
        watches: &BTreeMap<Watch, Recipients>,
    ) -> Result<()> {
        let watched = channels_of(watches, AlertKind::SourceDown);
        self.sources.retain(|name, _| watched.contains(name));
        if watched.is_empty() {
            return Ok(());
        }
        let nodes = reports(engine)?;
        for channel in watched {
            let state = self.sources.entry(channel.clone()).or_default();
            let mut reports = nodes.iter().filter_map(|node| node.channels.get(channel));
            if reports.any(|report| report.source == SourceState::Paused) {
                // Nobody knows whether it would work, so no alert starts and none ends.
                *state = StateSince::default();
            } else {
                state.note(source_problem(&nodes, channel));
            }
        }
        Ok(())
    }

    pub fn follow_lookups(
        &mut self,
        engine: &EngineState,
        watches: &BTreeMap<Watch, Recipients>,
    ) -> Result<()> {
        let on_lookups = watches.keys().filter(|watch| watch.is_on_lookups());
        let watched = BTreeSet::from_iter(on_lookups.filter_map(|it| it.channel.as_ref()));
        self.lookups.retain(|name, _| watched.contains(name));
        if watched.is_empty() {
            return Ok(());
        }
        let nodes = reports(engine)?;
        for channel in watched {
            let (state, lookup) = self.lookups.entry(channel.clone()).or_default();
            let (name, problem) = lookup_problem(&nodes, channel).unzip();
            state.note(problem);
            *lookup = name;
        }
        Ok(())
    }

    /// Reads the counts, and the latest arrival of each watched channel whose counts have changed.
    pub fn refresh(
        &mut self,
        transaction: &mut Transaction,
        watches: &BTreeMap<Watch, Recipients>,
    ) -> Result<LastReceived> {
        let saved = match &mut self.saved {
            Some(saved) => saved,
            unread => unread.insert(transaction.last_heard()?),
        };
        let counts = match watches.is_empty() {
            true => Counts::default(),
            false => transaction.counts()?,
        };
        let watched = channels_of(watches, AlertKind::Silence);
        self.latest.retain(|name, _| watched.contains(name));
        self.latest.values_mut().for_each(|it| it.is_new = false);
        for &channel in &watched {
            let (states, known) = (counts.messages.get(channel), self.latest.get(channel));
            if known.is_some() && states == self.counts.messages.get(channel) {
                continue;
            }
            let states = states.into_iter().flat_map(BTreeMap::keys).copied();
            let (message, at) = transaction.latest_arrival(channel, states)?.unzip();
            let at = match known {
                None => at.max(saved.get(channel).copied()),
                Some(known) if message > known.message => at,
                Some(_) => continue,
            };
            let latest = LastMessage {
                message,
                elapsed: Elapsed::new(at.unwrap_or(transaction.now()), transaction.now()),
                is_new: known.is_some(),
            };
            self.latest.insert(channel.clone(), latest);
        }
        self.counts = counts;

        let mut to_save = Vec::new();
        for (name, latest) in &self.latest {
            if saved.get(name) != Some(&latest.elapsed.since) {
                to_save.push((name.clone(), Some(latest.elapsed.since)));
            }
        }
        let gone = saved.keys().filter(|name| !watched.contains(name));
        to_save.extend(gone.map(|name| (name.clone(), None)));
        Ok(to_save)
    }

    pub fn note_saved(&mut self) {
        let times = (self.latest.iter()).map(|(name, it)| (name.clone(), it.elapsed.since));
        self.saved = Some(times.collect());
    }

    pub fn read(&mut self, transaction: &mut Transaction, watch: &Watch) -> Result<Measurement> {
        let channel = watch.channel.as_deref().unwrap_or_default();
        if let Some(destination) = &watch.destination {
            return self.read_queue(transaction, watch, &QueueName::new(channel, destination));
        }
        let measurement = match watch.kind {
            _ if watch.is_on_lookups() => self.read_lookups(watch.kind, channel),
            AlertKind::Silence => self.latest.get(channel).map(|latest| Measurement {
                has_new_message: latest.is_new,
                ..Measurement::of(&latest.elapsed, transaction.now())
            }),
            AlertKind::Failures => Some(Measurement {
                value: count(self.counts.messages.get(channel), MessageState::Failed),
                ..Measurement::default()
            }),
            _ => self.sources.get(channel).map(StateSince::measurement),
        };
        Ok(measurement.unwrap_or_default())
    }

    fn read_lookups(&self, kind: AlertKind, channel: &str) -> Option<Measurement> {
        let (state, lookup) = self.lookups.get(channel)?;
        let mut measurement = state.measurement();
        measurement.lookup.clone_from(lookup);
        if kind == AlertKind::QueueDepth && lookup.is_some() {
            measurement.value = count(self.counts.messages.get(channel), MessageState::Received);
        }
        Some(measurement)
    }

    fn read_queue(
        &mut self,
        transaction: &mut Transaction,
        watch: &Watch,
        queue: &QueueName,
    ) -> Result<Measurement> {
        let states = self.counts.deliveries.get(queue);
        let mut measurement = Measurement::default();
        if watch.kind == AlertKind::Failures {
            measurement.value = count(states, DeliveryState::Failed);
            return Ok(measurement);
        }
        let counts = states.into_iter().flatten();
        let waiting = counts.filter(|(state, _)| state.is_waiting());
        let depth: u64 = waiting.map(|(_, count)| count).sum();
        let Some(states) = states.filter(|_| depth > 0) else {
            return Ok(measurement);
        };
        let backlog = transaction.backlog(queue, states)?;
        if watch.kind != AlertKind::QueueAge {
            measurement.value = if backlog.awaits_batch { 0 } else { depth };
        } else if let Some(queued_at) = backlog.since {
            let fresh = Elapsed::new(queued_at, transaction.now());
            let head = self.heads.entry(queue.clone()).or_insert(fresh);
            if head.since != queued_at {
                *head = fresh;
            }
            measurement = Measurement::of(head, transaction.now());
        }
        if measurement.value >= watch.limit {
            let state = transaction.queue_status(queue)?.state;
            measurement.stopped = (state != QueueState::Active).then_some(state);
            measurement.cause = backlog.error.map(|error| error.to_string());
            if depth == count(Some(states), DeliveryState::Blocked) {
                measurement.waits_for = backlog.waits_for;
            }
        }
        Ok(measurement)
    }
}

fn channels_of(watches: &BTreeMap<Watch, Recipients>, kind: AlertKind) -> BTreeSet<&String> {
    let of_kind = watches.keys().filter(|watch| watch.kind == kind);
    of_kind.filter_map(|watch| watch.channel.as_ref()).collect()
}

fn reports(engine: &EngineState) -> Result<Vec<NodeReport>> {
    match engine.store().is_shared() {
        true => engine.store().live_nodes(),
        false => Ok(vec![engine.report.borrow().clone()]),
    }
}

fn with_node(problem: &str, node: &NodeReport, nodes: &[NodeReport]) -> String {
    match nodes.len() {
        1 => problem.to_owned(),
        _ => format!("on node {}, {problem}", node.name),
    }
}

/// The name of a look-up that keeps the channel waiting on some node, and why it does.
fn lookup_problem(nodes: &[NodeReport], channel: &str) -> Option<(String, String)> {
    nodes.iter().find_map(|node| {
        let outage = node.outages.iter().find(|it| it.channel == channel)?;
        Some((outage.lookup.clone(), with_node(&outage.cause, node, nodes)))
    })
}

/// A listener is down if it is on any node. Of a source that polls, only its holder knows.
fn source_problem(nodes: &[NodeReport], channel: &str) -> Option<String> {
    let problem_on = |node: &NodeReport| {
        let report = node.channels.get(channel)?;
        let fault = report.config_error.as_ref().filter(|_| report.is_broken);
        let problem = fault.or(report.problem.as_ref());
        let problem = problem.filter(|_| report.source == SourceState::Down)?;
        Some(with_node(problem, node, nodes))
    };
    let problem = nodes.iter().find_map(problem_on)?;
    let lease = format!("source/{channel}");
    let holder = nodes.iter().find(|node| node.leases.contains(&lease));
    holder.map_or(Some(problem), problem_on)
}

fn count<S: Ord>(states: Option<&BTreeMap<S, u64>>, state: S) -> u64 {
    states.and_then(|it| it.get(&state)).copied().unwrap_or(0)
}
