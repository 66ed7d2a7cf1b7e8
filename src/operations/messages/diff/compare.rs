//! How two results for one message differ.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use utoipa::ToSchema;

use crate::config::Channel;
use pathways_format::differences;
use pathways_model::{Fault, Output, Private, Routed};

/// An output, or the failure of a destination's transform. A stored failure is `Err(None)`.
type OutputResult = Result<Output, Option<Fault>>;

/// The stored or the fresh result of transforming a message.
pub enum Outcome {
    Failed(Option<Fault>),
    Rejected,
    Routed {
        /// Each destination's outputs in order. With none at all, it is filtered.
        outputs: BTreeMap<String, Vec<OutputResult>>,
        /// The destinations whose transforms lack the replies that they wait for.
        unmade: BTreeSet<String>,
    },
}

impl Outcome {
    pub fn of(result: Result<Routed, Fault>, channel: &Channel) -> Self {
        let mut routed = match result {
            Ok(routed) if routed.rejection.is_some() => return Self::Rejected,
            Ok(routed) => routed,
            Err(fault) => return Self::Failed(Some(fault)),
        };
        for child in channel.sequence() {
            routed.follow_parents(&child.name);
        }
        let deferred = routed.deliveries.iter().filter(|it| it.is_deferred());
        let unmade = deferred.map(|it| it.destination.clone()).collect();
        let planned = routed.deliveries.into_iter();
        let outputs = planned.map(|it| (it.destination, it.output.map_err(Some)));
        Self::routed(outputs, unmade)
    }

    pub fn routed(
        each: impl Iterator<Item = (String, OutputResult)>,
        unmade: BTreeSet<String>,
    ) -> Self {
        let mut outputs: BTreeMap<String, Vec<OutputResult>> = BTreeMap::new();
        for (destination, output) in each {
            outputs.entry(destination).or_default().push(output);
        }
        Self::Routed { outputs, unmade }
    }
}

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ChangeKind {
    Fails,
    Rejected,
    Filtered,
    FewerOutputs,
    MoreOutputs,
    NoLongerFiltered,
    NoLongerRejected,
    NoLongerFails,
    Field,
}

/// One way in which one message would come out differently.
pub struct Difference {
    pub kind: ChangeKind,
    pub path: Option<String>,
    pub error: Option<String>,
    pub destination: Option<String>,
    pub before: Option<Private<String>>,
    /// For a failure, its text.
    pub after: Option<Private<String>>,
}

impl Difference {
    pub fn of(kind: ChangeKind) -> Self {
        Self {
            kind,
            path: None,
            error: None,
            destination: None,
            before: None,
            after: None,
        }
    }

    pub fn failure(fault: Option<&Fault>) -> Self {
        Self {
            error: fault.map(Fault::to_string),
            after: fault.and_then(|fault| fault.detail.clone()),
            ..Self::of(ChangeKind::Fails)
        }
    }

    fn field(path: String, before: Private<String>, after: Private<String>) -> Self {
        Self {
            path: Some(path),
            before: Some(before),
            after: Some(after),
            ..Self::of(ChangeKind::Field)
        }
    }
}

pub fn changes(before: &Outcome, after: &Outcome) -> Vec<Difference> {
    use Outcome::{Failed, Rejected, Routed};
    match (before, after) {
        (Failed(_), Failed(_)) | (Rejected, Rejected) => Vec::new(),
        (_, Rejected) => vec![Difference::of(ChangeKind::Rejected)],
        (Rejected, Routed { .. }) => vec![Difference::of(ChangeKind::NoLongerRejected)],
        (_, Failed(fault)) => vec![Difference::failure(fault.as_ref())],
        (Failed(_), Routed { .. }) => vec![Difference::of(ChangeKind::NoLongerFails)],
        (
            Routed {
                outputs: old,
                unmade,
            },
            Routed {
                outputs: new,
                unmade: unmade_now,
            },
        ) => match (old.is_empty(), new.is_empty()) {
            (false, true) => vec![Difference::of(ChangeKind::Filtered)],
            (true, false) => vec![Difference::of(ChangeKind::NoLongerFiltered)],
            _ => by_destination(old, new, &(unmade | unmade_now)),
        },
    }
}

fn by_destination(
    old: &BTreeMap<String, Vec<OutputResult>>,
    new: &BTreeMap<String, Vec<OutputResult>>,
    unmade: &BTreeSet<String>,
) -> Vec<Difference> {
    let mut all = Vec::new();
    let destinations = old.keys().chain(new.keys());
    for destination in BTreeSet::from_iter(destinations.filter(|it| !unmade.contains(*it))) {
        let [old, new] =
            [old, new].map(|side| side.get(destination).map_or(&[][..], Vec::as_slice));
        for mut found in of_destination(old, new) {
            found.destination = Some(destination.clone());
            all.push(found);
        }
    }
    all
}

pub fn of_destination(old: &[OutputResult], new: &[OutputResult]) -> Vec<Difference> {
    let [old_failure, new_failure] = [old, new].map(|it| it.iter().find_map(|m| m.as_ref().err()));
    match (old_failure, new_failure) {
        (None, Some(fault)) => return vec![Difference::failure(fault.as_ref())],
        (Some(_), None) => return vec![Difference::of(ChangeKind::NoLongerFails)],
        _ => {}
    }
    let mut found = Vec::new();
    if new.len() < old.len() {
        found.push(Difference::of(ChangeKind::FewerOutputs));
    } else if new.len() > old.len() {
        found.push(Difference::of(ChangeKind::MoreOutputs));
    }
    for (old, new) in old.iter().flatten().zip(new.iter().flatten()) {
        let fields = differences(&old.payload, &new.payload).into_iter();
        found.extend(fields.map(|field| Difference::field(field.path, field.before, field.after)));
        found.extend(labels(old, new));
    }
    found
}

/// Labels fill file names and URLs, so they are part of what is sent.
fn labels<'a>(old: &'a Output, new: &'a Output) -> impl Iterator<Item = Difference> {
    let names = BTreeSet::from_iter(old.meta.keys().chain(new.meta.keys()));
    names.into_iter().filter_map(move |name| {
        let [before, after] = [old, new].map(|side| side.meta.get(name).cloned());
        let value = |label: Option<String>| Private(label.unwrap_or_default());
        (before != after)
            .then(|| Difference::field(format!("meta.{name}"), value(before), value(after)))
    })
}
