//! The links from one channel to another, which Channel Writers and `router` make.

use std::collections::{BTreeMap, BTreeSet};

use super::destination::in_dry_run;
use super::{Draft, Keys, source};
use crate::export::ExportedChannel;
use crate::finding::Place;
use crate::js::Object;
use crate::names::slug;
use crate::project::Target;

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
            let Some(wanted) = call.argument(0) else {
                self.findings.needs_work(
                    &call.place,
                    "The script works out which channel to route to.",
                    "Add a `channel` destination for each that it may choose, and list those under `routes` in channel.js.",
                );
                continue;
            };
            if !seen.insert(wanted.to_owned()) {
                continue;
            }
            let Link { keys, is_answered } = self.link(wanted, &call.place);
            let target = keys
                .get("channel")
                .and_then(|it| it.as_str())
                .unwrap_or(wanted);
            let to = self
                .destination_names
                .claim(&slug(&format!("route {target}"), "route"));
            if is_answered {
                self.findings.note(
                    &call.place,
                    "`router` queues the message, so the other channel's response is not there to be read.",
                    "A script that reads its message fails. Ask through a look-up in that case.",
                );
            }
            let mut route = Object::default();
            route.set("to", to.as_str());
            route.flag("isAnswered", is_answered);
            routes.set(wanted, route);
            destinations.push(in_dry_run(&to, keys));
        }
        routes
    }
}

fn link_to(channel: String, is_answered: bool) -> Link {
    let keys = [("type", "channel".into()), ("channel", channel.into())];
    let keys = Keys::from_iter(keys.map(|(key, value)| (key.to_owned(), value)));
    Link { keys, is_answered }
}
