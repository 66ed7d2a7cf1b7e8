//! For `--only-failed`: which destination has replaced one that failed a message and has since left
//! the channel's file.
//!
//! What the old destination took stays stored under its old name. So a replay writes the renames
//! into its audit entry, and the next replay of the message starts from there.

#[cfg(test)]
mod tests;

use anyhow::Result;

use super::obstacle::Obstacle;
use super::plan::{Change, NewNames, Plan};
use super::targets::Targets;
use crate::config::Channel;
use pathways_model::{DeliveryState, MessageState};
use pathways_store::Transaction;
use pathways_store::audit::AuditFilter;
use pathways_store::replay::{AffectedDestinations, MessageSnapshot};

/// The detail of an audit entry that holds the [`NewNames`].
pub const AUDIT_DETAIL: &str = "renamed";

#[derive(Default)]
pub struct Renames {
    pub new_names: NewNames,
    /// The destinations that failed the message and have no known successor.
    removed: Vec<String>,
}

impl Renames {
    /// The renames that earlier replays of this message found.
    pub fn recorded(
        transaction: &mut Transaction,
        message: &MessageSnapshot,
        channel: &Channel,
    ) -> Result<Self> {
        let is_gone = |name: &str| channel.destination(name).is_none();
        if !message.deliveries.iter().any(|it| is_gone(&it.destination)) {
            return Ok(Self::default());
        }
        let filter = AuditFilter {
            message: Some(message.id),
            ..AuditFilter::default()
        };
        let key = format!("\"{AUDIT_DETAIL}\":");
        let entry = transaction.audit_entries(&filter, Some(key), 1)?.pop();
        let detail = entry.and_then(|mut entry| entry.details.remove(AUDIT_DETAIL));
        let mut new_names = detail.map_or(Ok(NewNames::new()), serde_json::from_value)?;
        new_names.retain(|old, _| is_gone(old));
        Ok(Self {
            new_names,
            removed: Vec::new(),
        })
    }

    /// Adds the renames since then. A destination that is new to the message counts as a successor
    /// only if no receiver could be sent again what it took under another name.
    pub fn detect(
        mut self,
        message: &MessageSnapshot,
        configured: &[String],
        targets: &Targets,
        is_resend: bool,
    ) -> Result<Self, Obstacle> {
        let (message, to) = (&self.applied_to(message), &targets.to);
        let known = known_names(message);
        let mut gone = known.clone();
        gone.retain(|name| !configured.contains(name));
        let mut added = configured.to_vec();
        added.retain(|name| !known.contains(name) && (to.is_empty() || to.contains(name)));
        let has = |name: &String, state| {
            (message.deliveries.iter()).any(|it| it.destination == *name && it.state == state)
        };

        // A message with an error of its own would go to every new name, and one of those
        // receivers may have it already.
        let goes_to_all = message.state == MessageState::Failed && message.own_error.is_some();
        let delivered = gone.iter().find(|it| has(it, DeliveryState::Delivered));
        if let Some(name) = delivered.filter(|_| goes_to_all && to.is_empty() && !added.is_empty())
        {
            return Err(Obstacle::DestinationRemoved(name.clone()));
        }

        let mut failed = gone.clone();
        failed.retain(|name| has(name, DeliveryState::Failed));
        let is_unambiguous = match (&failed[..], to.is_empty()) {
            ([_], false) => true,
            // A stored output was made for one receiver, so only the operator gives it to another.
            _ if is_resend => false,
            ([_], true) => gone == failed,
            _ => gone == failed && delivered.is_none(),
        };
        if is_unambiguous && failed.len() == added.len() {
            for (old, new) in failed.into_iter().zip(added) {
                self.add(old, new);
            }
        } else {
            self.removed = failed;
        }
        Ok(self)
    }

    fn add(&mut self, old: String, new: String) {
        for name in self.new_names.values_mut().filter(|name| **name == old) {
            name.clone_from(&new);
        }
        self.new_names.insert(old, new);
    }

    /// The message as it would be if its destinations had always had their present names.
    pub fn applied_to(&self, message: &MessageSnapshot) -> MessageSnapshot {
        let mut renamed = message.clone();
        for delivery in &mut renamed.deliveries {
            if let Some(new) = self.new_names.get(&delivery.destination) {
                delivery.destination.clone_from(new);
            }
        }
        renamed
    }

    /// Names the true cause when the only failures are those of removed destinations.
    pub fn explain(&self, obstacle: Obstacle) -> Obstacle {
        match (obstacle, self.removed.first()) {
            (Obstacle::NothingFailed, Some(name)) => Obstacle::DestinationRemoved(name.clone()),
            (obstacle, _) => obstacle,
        }
    }

    /// Turns a plan for the renamed message into one for the message as it is stored.
    pub fn restore(self, mut plan: Plan, message: MessageSnapshot) -> Plan {
        for (old, new) in &self.new_names {
            if let AffectedDestinations::Only(names) = &mut plan.affected
                && names.contains(new)
            {
                names.insert(old.clone());
                let note = format!("{new} takes the place of {old}, which is not in the file");
                plan.notes.push(note);
            }
        }
        let stays = |name| format!("it stays failed: {}", Obstacle::DestinationRemoved(name));
        plan.notes.extend(self.removed.into_iter().map(stays));
        if matches!(plan.change, Change::Requeue(_)) {
            plan.new_names = self.new_names;
        }
        Plan { message, ..plan }
    }
}

/// The destination that is new to the message, if there is exactly one.
pub fn sole_newcomer(message: &MessageSnapshot, channel: &Channel) -> Option<String> {
    let (known, mut added) = (known_names(message), channel.destination_names());
    added.retain(|name| !known.contains(name));
    added.pop().filter(|_| added.is_empty())
}

/// The destinations that the channel had for this message, each once.
fn known_names(message: &MessageSnapshot) -> Vec<String> {
    let served = message.deliveries.iter().map(|it| &it.destination);
    let given_nothing = message.skipped.iter().map(|it| &it.destination);
    let mut names = Vec::new();
    for name in served.chain(given_nothing) {
        if !names.contains(name) {
            names.push(name.clone());
        }
    }
    names
}
