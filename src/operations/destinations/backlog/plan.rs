//! Planning to hand one message's unsent deliveries to another destination.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::report::MoveRequest;
use crate::config::Channel;
use crate::operations::replay::{
    Change, Obstacle, Plan, Planner, Purpose, Recall, check_sendable, partly_replayed,
};
use pathways_model::{DeliveryId, DeliveryState, MessageId, SkipReason, Skipped};
use pathways_store::deliveries::{Delivery, Withdrawal};
use pathways_store::replay::{AffectedDestinations, CurrentDelivery, MessageSnapshot, Requeue};

pub struct MovePlanner {
    pub planner: Planner,
    pub channel: Arc<Channel>,
    pub request: MoveRequest,
}

impl MovePlanner {
    /// A plan is for all of a message's deliveries, and is made at the first. For any other, and
    /// for one that has been sent meanwhile, the obstacle is [`Obstacle::Missing`].
    pub fn plan(&self, delivery: DeliveryId, id: MessageId) -> Result<Plan> {
        let (from, to) = (&self.request.from, &self.request.to);
        let store = &self.planner.operator.store;
        let (message, details) =
            store.read(|t| Ok((t.snapshot(id)?, t.deliveries_of_message(id)?)))?;
        let message = message.ok_or(Obstacle::Missing)?;
        let moving = message.deliveries.iter().filter(|it| self.moves(it));
        let moving = Vec::from_iter(moving.map(|it| it.id));
        ensure!(moving.first() == Some(&delivery), Obstacle::Missing);
        // A correction stands in for what has failed. What still waits would have gone as it is.
        let has_failed = |it: &Delivery| moving.contains(&it.id) && !it.state.is_waiting();
        check_sendable(&MessageSnapshot {
            corrected_by: (message.corrected_by).filter(|_| details.iter().any(has_failed)),
            ..message.clone()
        })?;
        self.check_for_cycle(&details)?;

        let own = (message.deliveries.iter()).filter(|it| it.destination == *to);
        let (dry_runs, real): (Vec<_>, Vec<_>) =
            own.partition(|it| it.state == DeliveryState::DryRun);
        let mut plan = match real.is_empty() {
            true => self.transform(&message)?,
            false => self.without_outputs(&message),
        };
        if let Change::Requeue(requeue) = &mut plan.change {
            requeue.replaced = dry_runs.iter().map(|it| it.id).collect();
            requeue.skipped = Some(vec![Skipped {
                destination: from.clone(),
                reason: SkipReason::Moved,
            }]);
        }
        let is_in_doubt = |it: &Delivery| moving.contains(&it.id) && it.possible_duplicate;
        let doubt = format!("{from} gave no clear answer to message {id}, and may have it too");
        Ok(Plan {
            notes: Vec::from_iter(details.iter().any(is_in_doubt).then_some(doubt)),
            message,
            affected: AffectedDestinations::Only(BTreeSet::from([from.clone(), to.clone()])),
            withdrawal: Withdrawal {
                deliveries: moving,
                new_parent: Some((from.clone(), to.clone())),
                ..Withdrawal::default()
            },
            ..plan
        })
    }

    fn moves(&self, delivery: &CurrentDelivery) -> bool {
        let has_failed = delivery.state == DeliveryState::Failed;
        delivery.destination == self.request.from
            && (delivery.state.is_waiting() || (has_failed && self.request.with_failed))
    }

    /// What waits for the old destination will wait for the new, which must not wait for it in turn.
    fn check_for_cycle(&self, deliveries: &[Delivery]) -> Result<(), Obstacle> {
        let children = (deliveries.iter())
            .filter(|it| it.state.is_waiting() && it.after.0.contains(&self.request.from));
        for child in children {
            let behind = self.channel.descendants_of(&child.destination);
            if behind.contains(self.request.to.as_str()) {
                return Err(Obstacle::ParentMissing(child.destination.clone()));
            }
        }
        Ok(())
    }

    /// For a message that the new destination was given already.
    fn without_outputs(&self, message: &MessageSnapshot) -> Plan {
        let change = Change::Requeue(Requeue {
            replaced: Vec::new(),
            deliveries: Vec::new(),
            skipped: None,
            own_fault: message.own_error.is_some().then(partly_replayed),
            is_rejected: false,
            content: self.channel.storage.content,
        });
        let affected = AffectedDestinations::one(&self.request.to);
        Plan::new(message.clone(), &self.channel, affected, change)
    }

    /// Makes the new destination's own outputs, under its own grant. Those that the old destination
    /// has taken are left out.
    fn transform(&self, message: &MessageSnapshot) -> Result<Plan> {
        let (from, to) = (&self.request.from, &self.request.to);
        let recall = Recall {
            fresh: false,
            renamed: [(from.clone(), to.clone())].into(),
        };
        let (seen, affected) = (self.as_if_failed(message), AffectedDestinations::one(to));
        let plan = (self.planner).retransform(
            seen,
            &self.channel,
            affected,
            Purpose::OnlyFailed,
            recall,
        )?;
        if let Some(fault) = plan.fault() {
            bail!(Obstacle::TransformFails(fault.to_string()));
        }
        let Some(first) = plan.planned().next() else {
            bail!(why_nothing(&plan, to));
        };
        let is_given = |name: &&String| {
            message.deliveries.iter().any(|it| {
                it.destination == **name
                    && !matches!(it.state, DeliveryState::DryRun | DeliveryState::Cleared)
            })
        };
        let mut parents = first.waits_for.iter().flat_map(|it| &it.after);
        if let Some(parent) = parents.find(|name| !is_given(name)) {
            bail!(Obstacle::ParentMissing(parent.clone()));
        }
        Ok(plan)
    }

    /// The message as it would be if the new destination had failed just what is to move.
    fn as_if_failed(&self, message: &MessageSnapshot) -> MessageSnapshot {
        let mut seen = message.clone();
        (seen.deliveries).retain(|it| it.destination != self.request.to);
        for delivery in &mut seen.deliveries {
            if delivery.destination == self.request.from {
                delivery.state = match self.moves(delivery) {
                    true => DeliveryState::Failed,
                    false => DeliveryState::Delivered,
                };
                delivery.destination.clone_from(&self.request.to);
            }
        }
        seen
    }
}

fn why_nothing(plan: &Plan, destination: &str) -> Obstacle {
    let Change::Requeue(requeue) = &plan.change else {
        return Obstacle::NoOutput(destination.to_owned());
    };
    match (requeue.skipped.iter().flatten()).any(|it| it.reason == SkipReason::NotGranted) {
        true => Obstacle::EventNotGranted(destination.to_owned()),
        false => Obstacle::NoOutput(destination.to_owned()),
    }
}
