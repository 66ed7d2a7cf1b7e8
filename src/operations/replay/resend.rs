//! Planning to queue stored outputs again, under their event ids and today's settings.

use anyhow::{Result, bail};

use super::obstacle::Obstacle;
use super::plan::{Change, Plan};
use super::planner::{Planner, destination_of};
use super::retransform::partly_replayed;
use super::targets::is_still_due_to;
use crate::config::Channel;
use crate::pipeline::grant;
use pathways_model::{DeliveryState, Planned, WaitsFor};
use pathways_store::replay::{AffectedDestinations, CurrentDelivery, MessageSnapshot, Requeue};

impl Planner {
    /// A chosen delivery that cannot be resent stays as it is, and gets a note. If none can be
    /// resent, the error is the first one's obstacle.
    pub fn resend(
        &self,
        snapshot: MessageSnapshot,
        channel: &Channel,
        affected: AffectedDestinations,
        chosen: impl Fn(&CurrentDelivery) -> bool,
    ) -> Result<Plan> {
        let (mut replaced, mut deliveries) = (Vec::new(), Vec::new());
        let mut left_out = Vec::new();
        for delivery in &snapshot.deliveries {
            // One that is blocked goes by itself, once its parents have the message.
            let is_blocked = delivery.state == DeliveryState::Blocked;
            if !affected.includes(&delivery.destination) || !chosen(delivery) || is_blocked {
                continue;
            }
            match Obstacle::catch(self.stored_delivery(channel, delivery))? {
                Ok(planned) => {
                    replaced.push(delivery.id);
                    deliveries.push((planned, delivery.event_id.clone()));
                }
                Err(obstacle) => left_out.push((delivery.destination.clone(), obstacle)),
            }
        }
        if deliveries.is_empty() {
            let first = left_out.into_iter().next().map(|(_, obstacle)| obstacle);
            return Err(first.unwrap_or(Obstacle::NoStoredOutput).into());
        }

        let was_skipped = |name: &str| snapshot.skipped.iter().any(|it| it.destination == name);
        let is_due_to_others = (channel.destinations.iter())
            .any(|other| is_still_due_to(&snapshot, &other.name) && !was_skipped(&other.name));
        let requeue = Requeue {
            replaced,
            deliveries,
            skipped: None,
            own_fault: is_due_to_others.then(partly_replayed),
            is_rejected: false,
            content: channel.storage.content,
        };
        let left_out = left_out
            .iter()
            .map(|(name, why)| format!("not resent to {name}: {why}"));
        let mut plan = Plan::new(snapshot, channel, affected, Change::Requeue(requeue));
        plan.notes.extend(left_out);
        Ok(plan)
    }

    /// A delivery as it would be queued today. Redaction is left to each send.
    pub fn stored_delivery(
        &self,
        channel: &Channel,
        delivery: &CurrentDelivery,
    ) -> Result<Planned> {
        let name = &delivery.destination;
        let destination = destination_of(channel, name)?;
        let store = &self.operator.store;
        let opened = store.read(|t| t.load_outputs(&[delivery.id]))?.pop();
        let Some(Ok(output)) = opened else {
            bail!(Obstacle::NoStoredOutput)
        };
        if !grant::allows(&destination.grant, &output) {
            return Err(Obstacle::EventNotGranted(name.clone()).into());
        }
        Ok(Planned {
            destination: name.clone(),
            place: delivery.place,
            output: Ok(output),
            dry_run: destination.dry_run,
            waits_for: WaitsFor::parents(&destination.after).map(|parents| WaitsFor {
                is_named: true,
                ..parents
            }),
        })
    }
}
