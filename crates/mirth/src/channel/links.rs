//! The links from one channel to another, which Channel Writers and `router` make.

use std::collections::{BTreeMap, BTreeSet};

use super::destination::in_dry_run;
use super::{Draft, Keys, source};
use crate::export::ExportedChannel;
use crate::finding::Place;
use crate::js::Object;
use crate::names::slug;
use crate::project::Target;
use crate::usage::Use;

pub fn target_of(channel: &ExportedChannel) -> Target {
    let source = channel.element.child("sourceConnector");
    Target {
        id: channel.id().to_owned(),
        mirth_name: channel.name().to_owned(),
        has_channel_source: source
            .is_some_and(|it| it.text_of("transportName") == "Channel Reader"),
        responds: source::responds(&channel.element),
        ..Target::default()
    }
}

#[derive(Default)]
pub struct Links {
    /// By their names in Pathways, those of earlier imports too.
    pub targets: BTreeMap<String, Target>,
    /// The channels of this import.
    pub imported: BTreeSet<String>,
    /// The disabled channels that stand in for those that the import lacks.
    pub missing: BTreeSet<String>,
}

pub fn twin_of(name: &str) -> String {
    format!("{name}.routed")
}

impl Links {
    fn leads_to(&self, from: &str, to: &str) -> bool {
        let (mut seen, mut open) = (BTreeSet::from([from]), vec![from]);
        while let Some(name) = open.pop() {
            let next = self
                .targets
                .get(name)
                .into_iter()
                .flat_map(|it| &it.sends_to);
            open.extend(next.map(String::as_str).filter(|it| seen.insert(*it)));
        }
        seen.contains(to)
    }
}

pub struct Link {
    pub keys: Keys,
    /// Whether Mirth's channel may have given a response.
    pub is_answered: bool,
}

impl Draft<'_> {
    /// A destination's keys for sending to the channel with this id or name in Mirth.
    pub fn link(&mut self, wanted: &str, place: &Place) -> Link {
        let mut targets = self.links.targets.iter();
        let found = targets.find(|(_, it)| it.id == wanted || it.mirth_name == wanted);
        let found = found.map(|(name, it)| (name.clone(), it.clone()));
        let can_take = |(name, it): &(String, Target)| {
            it.has_channel_source || it.has_twin || self.links.imported.contains(name)
        };
        let Some((name, target)) = found.filter(can_take) else {
            return self.link_to_missing(wanted, place);
        };
        if self.links.leads_to(&name, self.name) {
            self.findings.needs_work(
                place,
                format!("This sends to {name:?}, from where messages can come back. Channels may not form a cycle, so it is discarded."),
                "Move the work that is repeated into one script.",
            );
            let keys = Keys::from_iter([("type".to_owned(), "discard".into())]);
            return Link {
                keys,
                is_answered: false,
            };
        }
        let own = self.links.targets.entry(self.name.to_owned()).or_default();
        own.sends_to.insert(name.clone());
        if target.has_channel_source {
            return link_to(name, target.responds);
        }
        self.links.targets.entry(name.clone()).or_default().has_twin = true;
        link_to(twin_of(&name), target.responds)
    }

    fn link_to_missing(&mut self, wanted: &str, place: &Place) -> Link {
        let name = format!("{}.missing", slug(wanted, "channel"));
        self.findings.note(
            place,
            format!("This sends to the channel {wanted:?}, which is not among the imported files."),
            "Import both channels together before you remove `dryRun`.",
        );
        self.links.missing.insert(name.clone());
        link_to(name, true)
    }

    /// Adds a destination for each channel that `router` is given, and gives their names for the library.
    pub(super) fn routes(&mut self, destinations: &mut Vec<Keys>) -> Object {
        let (mut routes, mut seen) = (Object::default(), BTreeSet::new());
        for call in self.usage.routes.clone() {
            for wanted in self.channels_of(&call) {
                if seen.insert(wanted.clone()) {
                    routes.set(&wanted, self.route(&wanted, &call.place, destinations));
                }
            }
        }
        routes
    }

    /// Where a script works the channel out, it may be any that the scripts or the configuration map name.
    fn channels_of(&mut self, call: &Use) -> Vec<String> {
        if let Some(wanted) = call.argument(0) {
            return vec![wanted.to_owned()];
        }
        let others = self
            .links
            .targets
            .iter()
            .filter(|(name, _)| *name != self.name);
        let mut named =
            Vec::from_iter(others.flat_map(|(_, it)| [it.id.clone(), it.mirth_name.clone()]));
        let reads = self.usage.reads.iter().filter_map(|it| it.key.as_ref());
        let configured =
            BTreeSet::from_iter(reads.filter_map(|key| self.server.configuration_map.get(key)));
        named.retain(|it| self.usage.strings.contains(it) || configured.contains(it));
        let remedy = "Add a `channel` destination for each other one that it may choose, and list those under `routes` in channel.js.";
        match named.is_empty() {
            true => {
                let problem = "The script works out which channel to route to, and names none that is imported.";
                self.findings.needs_work(&call.place, problem, remedy);
            }
            false => {
                let problem = format!(
                    "The script works out which channel to route to. Any but {named:?} fails the message."
                );
                self.findings.note(&call.place, problem, remedy);
            }
        }
        named
    }

    fn route(&mut self, wanted: &str, place: &Place, destinations: &mut Vec<Keys>) -> Object {
        let Link { keys, is_answered } = self.link(wanted, place);
        let target = keys.get("channel").and_then(|it| it.as_str());
        let name = slug(&format!("route {}", target.unwrap_or(wanted)), "route");
        let to = self.destination_names.claim(&name);
        if is_answered {
            self.findings.note(
                place,
                "`router` queues the message, so the other channel's response is not there to be read.",
                "A script that reads its message fails. Ask through a look-up in that case.",
            );
        }
        destinations.push(in_dry_run(&to, keys));
        let mut route = Object::default();
        route.set("to", to.as_str());
        route.flag("isAnswered", is_answered);
        route
    }
}

fn link_to(channel: String, is_answered: bool) -> Link {
    let keys = [("type", "channel".into()), ("channel", channel.into())];
    let keys = Keys::from_iter(keys.map(|(key, value)| (key.to_owned(), value)));
    Link { keys, is_answered }
}
