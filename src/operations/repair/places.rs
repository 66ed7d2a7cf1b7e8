//! Whether a message's new outputs take the places of the old, or go to the back of their queue.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::worklist::{Place, Worklist};
use crate::operations::replay::Plan;
use pathways_model::{DeliveryId, QueueName};
use pathways_store::Transaction;

/// The destinations that a plan sends to or withdraws from.
pub fn destinations(plan: &Plan) -> BTreeSet<String> {
    let withdrawn = (plan.message.deliveries.iter())
        .filter(|it| plan.withdrawal.deliveries.contains(&it.id))
        .map(|it| &it.destination);
    let sent = plan.planned().map(|it| &it.destination);
    sent.chain(withdrawn).cloned().collect()
}

/// The position of each of a destination's new outputs in the plan, with the place that it can
/// take. `None` if there are not enough places.
pub fn own_places(plan: &Plan, destination: &str) -> Option<BTreeMap<usize, DeliveryId>> {
    let mut freed = (plan.message.deliveries.iter())
        .filter(|it| it.destination == destination && plan.withdrawal.deliveries.contains(&it.id));
    let outputs = (plan.planned().enumerate()).filter(|(_, it)| it.destination == destination);
    (outputs.map(|(position, _)| Some((position, freed.next()?.id)))).collect()
}

/// For each queue, whether an earlier message has gone to its back. Later ones must then follow it
/// there, unless that would put them behind a message for their own patient.
#[derive(Clone, Default)]
pub struct Backs(BTreeMap<QueueName, bool>);

impl Backs {
    pub fn place(
        &mut self,
        transaction: &mut Transaction,
        worklist: &Worklist,
        plan: &mut Plan,
    ) -> Result<()> {
        let id = plan.message.id;
        for name in destinations(plan) {
            let queue = QueueName::new(&plan.message.channel, &name);
            let Some(places) = own_places(plan, &name) else {
                self.0.insert(queue, true);
                continue;
            };
            let Some(&first) = places.values().next() else {
                continue;
            };
            // A run that was killed may have put some there.
            let is_behind = match self.0.get(&queue) {
                Some(known) => *known,
                None => transaction.has_earlier_behind(&queue, first, id)?,
            };
            self.0.insert(queue, is_behind);
            if !is_behind || worklist.place(id, &name)? == Some(Place::OwnForPatient) {
                plan.withdrawal.places.extend(places);
            }
        }
        Ok(())
    }
}
