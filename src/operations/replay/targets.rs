//! Which of a message's destinations a replay is for.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::obstacle::Obstacle;
use crate::config::Channel;
use pathways_model::{DeliveryState, MessageState, Origin};
use pathways_store::replay::{AffectedDestinations, MessageSnapshot};

/// By default, every destination.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Targets {
    pub to: Vec<String>,
    pub only_failed: bool,
}

impl Targets {
    /// Refuses while one of the chosen destinations still has the message in its queue.
    pub(super) fn resolve(
        &self,
        message: &MessageSnapshot,
        channel: &Channel,
    ) -> Result<AffectedDestinations, Obstacle> {
        let affected = self.choose(message, channel)?;
        let waiting = (message.deliveries.iter())
            .filter(|delivery| delivery.state.is_on_its_way())
            .map(|delivery| delivery.destination.as_str())
            .filter(|destination| affected.includes(destination));
        let waiting = Vec::from_iter(BTreeSet::from_iter(waiting));
        if !waiting.is_empty() {
            return Err(Obstacle::DeliveriesPending(waiting.join(", ")));
        }
        Ok(affected)
    }

    fn choose(
        &self,
        message: &MessageSnapshot,
        channel: &Channel,
    ) -> Result<AffectedDestinations, Obstacle> {
        if self.to.is_empty() && !self.only_failed {
            return Ok(AffectedDestinations::All);
        }
        let mut names = BTreeSet::from_iter(channel.destination_names());
        if let Some(unknown) = self.to.iter().find(|name| !names.contains(*name)) {
            return Err(Obstacle::UnknownDestination(unknown.clone()));
        }
        names.retain(|name| self.to.is_empty() || self.to.contains(name));
        if self.only_failed {
            let failed = names.iter().filter(|name| has_failed(message, name));
            let failed = Vec::from_iter(failed.cloned());
            // What is blocked behind a failure has been sent nothing, and gets today's outputs too.
            let behind =
                BTreeSet::from_iter(failed.iter().flat_map(|it| channel.descendants_of(it)));
            let is_behind = |name: &str| behind.contains(name) && is_blocked(message, name);
            names.retain(|name| failed.contains(name) || is_behind(name));
        }
        if names.is_empty() {
            return Err(Obstacle::NothingFailed);
        }
        Ok(AffectedDestinations::Only(names))
    }
}

/// The only destinations of a corrected copy, if it is not for all: those that it was made for, and
/// those that a replay or a move has given it since.
pub(super) fn only_to(origin: &Origin, message: &MessageSnapshot) -> Option<Vec<String>> {
    let made_for = origin.only_to.as_ref()?;
    let given = message.deliveries.iter().map(|it| &it.destination);
    let names = BTreeSet::from_iter(made_for.iter().chain(given));
    Some(names.into_iter().cloned().collect())
}

/// The destinations that will not get a message unless it is sent again, apart from the `chosen`.
pub(super) fn still_lacking(
    message: &MessageSnapshot,
    channel: &Channel,
    chosen: &[String],
) -> Vec<String> {
    let behind = BTreeSet::from_iter(chosen.iter().flat_map(|it| channel.descendants_of(it)));
    let is_stuck = |name: &str| behind.contains(name) && is_blocked(message, name);
    let mut names = channel.destination_names();
    names.retain(|name| !chosen.contains(name) && (has_failed(message, name) || is_stuck(name)));
    names
}

fn has_failed(message: &MessageSnapshot, destination: &str) -> bool {
    let mut own = (message.deliveries.iter()).filter(|d| d.destination == destination);
    own.any(|delivery| delivery.state == DeliveryState::Failed)
        || is_still_due_to(message, destination)
}

fn is_blocked(message: &MessageSnapshot, destination: &str) -> bool {
    let mut own = (message.deliveries.iter()).filter(|d| d.destination == destination);
    own.any(|delivery| delivery.state == DeliveryState::Blocked)
}

/// Whether the message failed before this destination was given any output.
pub(super) fn is_still_due_to(message: &MessageSnapshot, destination: &str) -> bool {
    let mut deliveries = message.deliveries.iter();
    message.state == MessageState::Failed
        && message.own_error.is_some()
        && !deliveries.any(|delivery| delivery.destination == destination)
}
