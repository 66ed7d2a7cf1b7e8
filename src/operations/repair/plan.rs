//! Running one message through today's transforms, and planning to send only what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::outputs::{self, Fresh, Mending, Stored};
use super::scope::Scope;
use super::stored::StoredOutputs;
use crate::config::{Channel, Destination, Responder};
use crate::operations::messages::diff::{ChangeKind, Difference};
use crate::operations::replay::{Change, Obstacle, Plan, Planner, Purpose, Recall, check_sendable};
use pathways_model::{DeliveryState, MessageId, MessageState};
use pathways_store::replay::{AffectedDestinations, MessageSnapshot};
use pathways_store::revisions::Extent;

pub struct Comparison {
    pub differences: Vec<Difference>,
    /// `None` if there is nothing to send or to withdraw.
    pub plan: Option<Plan>,
    /// Whether a destination differs that an operator has given up on.
    pub is_partly_cleared: bool,
}

/// One message, on its way to a [`Comparison`].
struct Subject<'a> {
    planner: &'a Planner,
    scope: &'a Scope,
    channel: Arc<Channel>,
    message: MessageSnapshot,
    affected: AffectedDestinations,
}

pub fn compare(planner: &Planner, scope: &Scope, id: MessageId) -> Result<Comparison> {
    let message = planner.operator.store.read(|t| t.snapshot(id))?;
    let message = message.ok_or(Obstacle::Missing)?;
    check_sendable(&message)?;
    let is_cleared = message.state == MessageState::Cleared && message.own_error.is_some();
    ensure!(!is_cleared, Obstacle::Cleared);
    ensure!(!message.is_in_conflict(), Obstacle::NeedsJudging);
    let channel = planner.channel(&message.channel)?;
    let affected = match scope.to.iter().find(|it| channel.destination(it).is_none()) {
        Some(unknown) => bail!(Obstacle::UnknownDestination(unknown.clone())),
        None if scope.to.is_empty() => AffectedDestinations::All,
        None => AffectedDestinations::Only(scope.to.iter().cloned().collect()),
    };
    let subject = Subject {
        planner,
        scope,
        channel,
        message,
        affected,
    };
    let comparison = subject.compare()?;
    if comparison.plan.is_some() && scope.ids.is_empty() {
        ensure!(!subject.was_refused_to_sender()?, Obstacle::OwnerManaged);
    }
    Ok(comparison)
}

/// The outputs that a plan has for one destination.
pub fn outputs_for(plan: &Plan, destination: &str) -> Vec<Fresh> {
    let Change::Requeue(requeue) = &plan.change else {
        return Vec::new();
    };
    let own = (requeue.deliveries.iter()).filter(|(it, _)| it.destination == destination);
    own.cloned().collect()
}

impl Subject<'_> {
    fn transform(&self, purpose: Purpose) -> Result<Plan> {
        let recall = Recall {
            fresh: self.scope.fresh,
            ..Recall::default()
        };
        let (message, affected) = (self.message.clone(), self.affected.clone());
        (self.planner).retransform(message, &self.channel, affected, purpose, recall)
    }

    fn compare(&self) -> Result<Comparison> {
        let mut comparison = Comparison {
            differences: Vec::new(),
            plan: None,
            is_partly_cleared: false,
        };
        let (plan, had_failed) = (
            self.transform(Purpose::Comparison)?,
            self.message.own_error.is_some(),
        );
        if let Change::Fail(fault) = &plan.change {
            (comparison.differences)
                .extend((!had_failed).then(|| Difference::failure(Some(fault))));
            return Ok(comparison);
        }
        let store = &self.planner.operator.store;
        let stored = store.read(|t| StoredOutputs::load(t, &self.message, &self.channel))?;
        let (mut mendings, mut is_whole) = (BTreeMap::new(), self.scope.to.is_empty());
        for destination in self.parents_first() {
            let Some(old) = stored.of(destination, self.scope.to.contains(&destination.name))
            else {
                continue;
            };
            let is_cleared = old
                .iter()
                .any(|it| it.delivery.state == DeliveryState::Cleared);
            let has_new_parent = destination.after.iter().any(|it| mendings.contains_key(it));
            let mut mending = self.mend(destination, old, &plan, has_new_parent)?;
            stored.leave_out_moved(&mut mending);
            if is_cleared {
                comparison.is_partly_cleared |= mending.has_work();
                continue;
            }
            is_whole &= mending
                .differences
                .iter()
                .all(|it| it.kind != ChangeKind::Fails);
            for mut difference in std::mem::take(&mut mending.differences) {
                if had_failed && difference.kind == ChangeKind::MoreOutputs {
                    difference.kind = ChangeKind::NoLongerFails;
                }
                difference.destination = Some(destination.name.clone());
                comparison.differences.push(difference);
            }
            if mending.has_work() {
                mendings.insert(destination.name.clone(), mending);
            }
        }
        if had_failed && comparison.differences.is_empty() {
            (comparison.differences).push(Difference::of(ChangeKind::NoLongerFails));
        }
        if had_failed || !mendings.is_empty() {
            comparison.plan = Some(self.narrowed(plan, mendings, is_whole));
        }
        Ok(comparison)
    }

    fn parents_first(&self) -> impl Iterator<Item = &Destination> {
        let all = self.channel.destinations.iter().map(|it| &**it);
        let ordered = (all.filter(|it| it.after.is_empty())).chain(self.channel.sequence());
        ordered.filter(|it| self.affected.includes(&it.name))
    }

    /// A transform that reads a parent's reply is compared on the stored reply. But if that parent is
    /// sent the message again, or has yet to reply, the transform must run later, on its input.
    fn mend(
        &self,
        destination: &Destination,
        old: Vec<Stored>,
        plan: &Plan,
        has_new_parent: bool,
    ) -> Result<Mending> {
        let (name, grant) = (&destination.name, &destination.grant);
        let fresh = outputs_for(plan, name);
        let inputs = || anyhow::Ok(outputs_for(&self.transform(Purpose::Replay)?, name));
        if fresh.iter().any(|(it, _)| it.is_deferred()) {
            let is_made = old.iter().any(|it| it.output.is_some() && !it.is_input);
            return Ok(match is_made {
                true => Mending::default(),
                false => outputs::compare(old, fresh, grant),
            });
        }
        if old.iter().any(|it| it.is_input) && !fresh.is_empty() {
            return Ok(outputs::compare(old, inputs()?, grant));
        }
        let all_old = Vec::from_iter(old.iter().map(|it| it.delivery.clone()));
        let mut mending = outputs::compare(old, fresh, grant);
        if has_new_parent && destination.transform.is_some() && !mending.outputs.is_empty() {
            (mending.outdated, mending.outputs) = (all_old, inputs()?);
        }
        Ok(mending)
    }

    /// Leaves in the plan only the destinations that have something to mend.
    fn narrowed(
        &self,
        mut plan: Plan,
        mendings: BTreeMap<String, Mending>,
        is_whole: bool,
    ) -> Plan {
        let mut names = BTreeSet::from_iter(mendings.keys().cloned());
        let (mut replaced, mut deliveries) = (Vec::new(), Vec::new());
        for mending in mendings.into_values() {
            deliveries.extend(mending.outputs);
            for old in mending.outdated {
                names.insert(old.destination);
                match old.state.is_waiting() {
                    true => plan.withdrawal.deliveries.push(old.id),
                    false => replaced.push(old.id),
                }
            }
        }
        if self.message.own_error.is_none() {
            plan.affected = AffectedDestinations::Only(names);
        }
        if let Change::Requeue(requeue) = &mut plan.change {
            (requeue.replaced, requeue.deliveries) = (replaced, deliveries);
            if let Some(skipped) = &mut requeue.skipped {
                skipped.retain(|it| plan.affected.includes(&it.destination));
            }
        }
        if let Some((_, extent)) = plan.revision.as_mut().filter(|_| !is_whole) {
            *extent = Extent::Part;
        }
        plan
    }

    /// Its sender heard that it was not taken, and may have sent it again or entered it by hand.
    fn was_refused_to_sender(&self) -> Result<bool> {
        let (store, state) = (&self.planner.operator.store, self.message.state);
        match self.channel.responder() {
            None => Ok(false),
            Some(Responder::Destination(name)) => {
                let mut own = (self.message.deliveries.iter()).filter(|it| it.destination == name);
                let has_failed = own.any(|it| it.state == DeliveryState::Failed);
                Ok(has_failed || store.read(|t| t.is_left_to_sender(self.message.id))?)
            }
            Some(Responder::Transform { .. }) if state == MessageState::Rejected => Ok(true),
            Some(Responder::Transform { .. }) => {
                store.read(|t| t.is_left_to_sender(self.message.id))
            }
        }
    }
}
