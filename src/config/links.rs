//! The cross-checks between channels: their ports, and the hops from one to the next.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::channel::Draft;
use super::project_file::clash;
use super::{Channel, Faults, ProjectSettings, suggestion};
use pathways_model::Listen;

/// For each address, the channel that last listened there.
pub type PortOwners = BTreeMap<String, String>;

/// A fault, after the keys at which it is.
type Placed = (String, String);

/// `misshapen` are the channels of which nothing is known but their names.
pub fn check(
    drafts: &mut [Draft],
    misshapen: &BTreeMap<String, Faults>,
    project: &ProjectSettings,
    owners: &PortOwners,
) {
    let links = Links {
        channels: drafts
            .iter()
            .map(|draft| (draft.channel.name.as_str(), &draft.channel))
            .collect(),
        misshapen,
        project,
        owners,
    };
    let found: Vec<Vec<Placed>> = drafts
        .iter()
        .map(|draft| links.faults_of(&draft.channel))
        .collect();
    for (draft, faults) in drafts.iter_mut().zip(found) {
        for (keys, fault) in faults {
            draft.file.fault(&keys, fault);
        }
    }
}

struct Links<'a> {
    channels: BTreeMap<&'a str, &'a Channel>,
    misshapen: &'a BTreeMap<String, Faults>,
    project: &'a ProjectSettings,
    owners: &'a PortOwners,
}

impl Links<'_> {
    fn faults_of(&self, channel: &Channel) -> Vec<Placed> {
        let mut faults = Vec::new();
        if let Some(rival) = self.rival_for_port(channel) {
            let text = format!("{rival} listens on this port too; give each its own");
            faults.push(("source.listen".to_owned(), text));
        }
        for (at, destination) in channel.destinations.iter().enumerate() {
            let next = destination.connector.next_channel();
            let fault = next.and_then(|next| self.hop_fault(channel, next, destination.dry_run));
            faults.extend(fault.map(|text| (format!("destinations.{at}.channel"), text)));
        }
        faults
    }

    fn rival_for_port(&self, channel: &Channel) -> Option<String> {
        let listen_of = |channel: &Channel| channel.source.listen().filter(|_| channel.enabled);
        let own = listen_of(channel)?;
        let is_rival = |listen: Option<Listen>| listen.is_some_and(|listen| clash(own, listen));
        if clash(own, self.project.health.listen) {
            return Some("health (`health.listen` in pathways.yaml)".to_owned());
        }
        if is_rival(self.project.admin.as_ref().map(|admin| admin.listen)) {
            return Some("the API (`admin.listen` in pathways.yaml)".to_owned());
        }
        if self.owners.get(&own.to_string()) == Some(&channel.name) {
            return None;
        }
        let mut others = self
            .channels
            .values()
            .filter(|other| other.name != channel.name);
        let rival = others.find(|other| is_rival(listen_of(other)))?;
        Some(format!("channel {:?}", rival.name))
    }

    fn hop_fault(&self, from: &Channel, name: &str, is_dry_run: bool) -> Option<String> {
        let Some(next) = self.channels.get(name) else {
            let advice = suggestion(name, self.channels.keys().copied());
            let fault = format!("there is no channel {name:?}; {advice}");
            return (!self.misshapen.contains_key(name)).then_some(fault);
        };
        if let Some(way_back) = self.way(name, &from.name) {
            let circle = format!("{} -> {}", from.name, way_back.join(" -> "));
            Some(format!("messages would go round in a cycle: {circle}"))
        } else if !next.source.takes_from_channels() {
            Some(format!(
                "{name:?} takes nothing from other channels; it needs `source: {{ type: channel }}`"
            ))
        } else if from.enabled && !next.enabled && !is_dry_run {
            Some(format!(
                "{name:?} is disabled; enable it, or remove this destination"
            ))
        } else {
            None
        }
    }

    /// The shortest series of hops from one channel to another, both included.
    fn way<'s>(&'s self, from: &'s str, to: &str) -> Option<Vec<&'s str>> {
        let mut seen = BTreeSet::from([from]);
        let mut ways = VecDeque::from([vec![from]]);
        while let Some(way) = ways.pop_front() {
            let last = *way.last()?;
            if last == to {
                return Some(way);
            }
            let destinations = self
                .channels
                .get(last)
                .into_iter()
                .flat_map(|channel| &channel.destinations);
            for next in destinations.filter_map(|each| each.connector.next_channel()) {
                if seen.insert(next) {
                    ways.push_back([way.as_slice(), &[next]].concat());
                }
            }
        }
        None
    }
}
