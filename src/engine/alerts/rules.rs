//! The alert rules, expanded for each channel and destination that they cover.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;

use crate::config::{AlertRule, AlertSettings};
use crate::engine::state::EngineState;
use pathways_model::{AlertKind, ChannelReport, SourceState, Watch};

/// The channels that are not disabled.
type Subjects = BTreeMap<String, Subject>;

#[derive(PartialEq)]
struct Subject {
    destinations: BTreeSet<String>,
    has_lookups: bool,
}

/// Who is told of an alert. Rules that set the same limit on the same thing share one.
#[derive(Default)]
pub struct Recipients {
    pub notify: BTreeSet<String>,
    pub note: Option<String>,
}

/// Worked out again only when the rules or the channels have changed.
#[derive(Default)]
pub struct ExpandedRules {
    settings: Arc<AlertSettings>,
    subjects: Subjects,
    all: BTreeMap<Watch, Recipients>,
}

impl ExpandedRules {
    /// The watches on channels and destinations.
    pub fn current(&mut self, engine: &EngineState) -> Result<&BTreeMap<Watch, Recipients>> {
        let (settings, subjects) = (engine.alerts.read().clone(), subjects(engine)?);
        if !Arc::ptr_eq(&settings, &self.settings) || subjects != self.subjects {
            self.all = expand(&settings, |rule| on_channels(rule, &subjects));
            (self.settings, self.subjects) = (settings, subjects);
        }
        Ok(&self.all)
    }
}

/// A channel that has not loaded is watched too, with the queues that it has in the store.
fn subjects(engine: &EngineState) -> Result<Subjects> {
    let mut channels = engine.report.borrow().channels.clone();
    channels.retain(|_, channel| channel.source != SourceState::Disabled);
    if channels.values().any(|channel| channel.is_broken) {
        for queue in engine.store().read(|t| t.counts())?.deliveries.into_keys() {
            if let Some(channel) = channels.get_mut(&queue.channel).filter(|it| it.is_broken) {
                channel.destinations.push(queue.destination);
            }
        }
    }
    let subject = |report: ChannelReport| Subject {
        destinations: BTreeSet::from_iter(report.destinations),
        has_lookups: !report.lookups.is_empty(),
    };
    let channels = channels.into_iter();
    Ok(channels.map(|(name, it)| (name, subject(it))).collect())
}

pub fn database_down(limit: u64) -> Watch {
    Watch {
        kind: AlertKind::DatabaseDown,
        channel: None,
        destination: None,
        limit,
    }
}

pub fn on_database(settings: &AlertSettings) -> BTreeMap<Watch, Recipients> {
    expand(settings, |rule| {
        let limit = rule.database_down.map(|limit| limit.0.as_secs());
        Vec::from_iter(limit.map(database_down))
    })
}

fn expand(
    settings: &AlertSettings,
    watches_of: impl Fn(&AlertRule) -> Vec<Watch>,
) -> BTreeMap<Watch, Recipients> {
    let everyone = Vec::from_iter(settings.names().map(str::to_owned));
    let mut all: BTreeMap<Watch, Recipients> = BTreeMap::new();
    for rule in &settings.rules {
        for watch in watches_of(rule) {
            let recipients = all.entry(watch).or_default();
            let names = rule.notify.as_ref().unwrap_or(&everyone);
            recipients.notify.extend(names.iter().cloned());
            recipients.note = recipients.note.take().or_else(|| rule.note.clone());
        }
    }
    all
}

fn on_channels(rule: &AlertRule, subjects: &Subjects) -> Vec<Watch> {
    let lists =
        |list: &Option<Vec<String>>, name| list.as_ref().is_none_or(|it| it.contains(&name));
    let mut watches = Vec::new();
    for (channel, subject) in subjects {
        if !lists(&rule.channels, channel.clone()) {
            continue;
        }
        let covers = |name| lists(&rule.destinations, format!("{channel}/{name}"));
        let destinations = Vec::from_iter(subject.destinations.iter().filter(|it| covers(*it)));
        // A look-up that is down holds up every destination of its channel.
        let watches_lookups =
            subject.has_lookups && (rule.destinations.is_none() || !destinations.is_empty());
        for (kind, limit) in rule.limits() {
            let watch = |destination| Watch {
                kind,
                channel: Some(channel.clone()),
                destination,
                limit,
            };
            if watches_lookups && matches!(kind, AlertKind::LookupDown | AlertKind::QueueDepth) {
                watches.push(watch(None));
            }
            match kind {
                AlertKind::DatabaseDown | AlertKind::LookupDown => {}
                AlertKind::SourceDown | AlertKind::Silence => watches.push(watch(None)),
                AlertKind::Failures if rule.destinations.is_none() => watches.push(watch(None)),
                AlertKind::Failures | AlertKind::QueueDepth | AlertKind::QueueAge => {
                    watches.extend(destinations.iter().map(|&it| watch(Some(it.clone()))));
                }
            }
        }
    }
    watches
}
