//! `after` and `onReply`: which destinations follow which, and the checks on that.

use std::collections::BTreeSet;

use super::yaml::SettingsFile;
use super::{Channel, Destination, suggestion};
use pathways_connector::Replies;

impl Channel {
    /// The destinations that name this one in `after`.
    pub fn children_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Destination> {
        let all = self.destinations.iter().map(|it| &**it);
        all.filter(move |it| it.after.iter().any(|parent| parent == name))
    }

    /// The destinations that follow this one, directly or through others.
    pub fn descendants_of<'a>(&'a self, name: &'a str) -> BTreeSet<&'a str> {
        let (mut found, mut unvisited) = (BTreeSet::new(), vec![name]);
        while let Some(parent) = unvisited.pop() {
            let children = self.children_of(parent).map(|child| child.name.as_str());
            unvisited.extend(children.filter(|child| found.insert(*child)));
        }
        found
    }

    /// The destinations with `after`, each behind its parents.
    pub fn sequence(&self) -> Vec<&Destination> {
        let all = self.destinations.iter().map(|it| &**it);
        let mut children = Vec::from_iter(all.filter(|it| !it.after.is_empty()));
        // A parent has every descendant of its child, and that child too.
        children.sort_by_cached_key(|it| std::cmp::Reverse(self.descendants_of(&it.name).len()));
        children
    }
}

pub(super) fn check(
    channel: &Channel,
    destination: &Destination,
    place: &str,
    file: &mut SettingsFile,
) {
    for (at, parent) in destination.after.iter().enumerate() {
        let keys = format!("{place}.after.{at}");
        if destination.after[..at].contains(parent) {
            file.fault(&keys, format!("{parent:?} is listed twice"));
        } else {
            check_parent(channel, destination, parent, &keys, file);
        }
    }
    let name = &destination.name;
    if !destination.after.is_empty() && channel.source.respond() == Some(name) {
        let text = format!(
            "the source answers with the reply of {name:?}, which is therefore sent at once and \
             cannot wait for another destination; remove `after` or `respond`"
        );
        file.fault(&format!("{place}.after"), text);
    }
    if destination.on_reply.is_some() && destination.connector.replies() == Replies::None {
        let kind = destination.connector.kind();
        let text = format!("a destination of type {kind} gets no reply to judge");
        file.fault(&format!("{place}.onReply"), text);
    }
}

fn check_parent(
    channel: &Channel,
    child: &Destination,
    name: &str,
    keys: &str,
    file: &mut SettingsFile,
) {
    let child_name = &child.name;
    match channel.destination(name) {
        None => {
            let others = channel.destinations.iter().map(|each| each.name.as_str());
            let advice = suggestion(name, others.filter(|other| other != child_name));
            file.fault(
                keys,
                format!("this channel has no destination {name:?}; {advice}"),
            );
        }
        Some(_) if name == child_name => {
            file.fault(
                keys,
                "this is a cycle: a destination cannot wait for itself",
            );
        }
        Some(_) if channel.descendants_of(child_name).contains(name) => {
            let text = format!(
                "this is a cycle: {child_name:?} waits for {name:?}, which in turn waits for \
                 {child_name:?}, so neither would ever be sent anything; remove one `after`"
            );
            file.fault(keys, text);
        }
        Some(parent) if parent.dry_run && !child.dry_run => {
            let text = format!("{name:?} has `dryRun`, so {child_name:?} is sent nothing either");
            file.warn(keys, text);
        }
        Some(_) => {}
    }
}
