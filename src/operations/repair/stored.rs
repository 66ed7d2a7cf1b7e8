//! Which of a message's stored outputs stand for each of today's destinations.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};

use super::outputs::{Mending, Stored};
use crate::config::{Channel, Destination};
use crate::operations::replay::{Obstacle, sole_newcomer};
use pathways_model::{DeliveryState, SkipReason, Skipped, Stage};
use pathways_store::Transaction;
use pathways_store::replay::MessageSnapshot;

pub struct StoredOutputs {
    all: Vec<Stored>,
    skipped: Vec<Skipped>,
    /// The destinations that have outputs, and have left the channel's file.
    departed: BTreeSet<String>,
    newcomer: Option<String>,
}

impl StoredOutputs {
    pub fn load(
        transaction: &mut Transaction,
        message: &MessageSnapshot,
        channel: &Channel,
    ) -> Result<Self> {
        let mut all = Vec::new();
        for delivery in &message.deliveries {
            let ids = [delivery.id];
            let made = transaction.load_outputs(&ids)?.pop().and_then(Result::ok);
            let is_made = made.is_some();
            let output = match made {
                None => (transaction.load_outputs_or_inputs(&ids)?.pop()).and_then(Result::ok),
                made => made,
            };
            if output.is_none() {
                let error =
                    (transaction.deliveries_by_id(&ids)?.pop()).and_then(|it| it.last_error);
                let has_failed = error.is_some_and(|error| error.stage == Stage::Transform);
                ensure!(has_failed, Obstacle::Unreadable);
            }
            all.push(Stored {
                delivery: delivery.clone(),
                is_input: !is_made && output.is_some(),
                output,
            });
        }
        let names = message.deliveries.iter().map(|it| it.destination.clone());
        Ok(Self {
            all,
            skipped: message.skipped.clone(),
            departed: (names.filter(|name| channel.destination(name).is_none())).collect(),
            newcomer: sole_newcomer(message, channel),
        })
    }

    /// `None` if the destination is not to be compared: it sends nothing, its deliveries were moved
    /// away, or it may be a receiver that has the message under another name.
    pub fn of(&self, destination: &Destination, is_named: bool) -> Option<Vec<Stored>> {
        let name = &destination.name;
        let skip = self.skipped.iter().find(|it| it.destination == *name);
        let mut own = self.under(name);
        if own.is_empty() && skip.is_none() && !self.departed.is_empty() {
            own = self.under_old_name(name).or(is_named.then(Vec::new))?;
        }
        let was_dry_run = own
            .iter()
            .any(|it| it.delivery.state == DeliveryState::DryRun);
        let was_moved = skip.is_some_and(|it| it.reason == SkipReason::Moved);
        (!destination.dry_run && !was_dry_run && !was_moved).then_some(own)
    }

    fn under(&self, name: &str) -> Vec<Stored> {
        let own = self.all.iter().filter(|it| it.delivery.destination == name);
        own.cloned().collect()
    }

    /// What still waits under an old name is for `destination move`.
    fn under_old_name(&self, name: &String) -> Option<Vec<Stored>> {
        let is_rename = self.departed.len() == 1 && self.newcomer.as_ref() == Some(name);
        let old = self.under(self.departed.first().filter(|_| is_rename)?);
        (old.iter().all(|it| !it.delivery.state.is_waiting())).then_some(old)
    }

    /// After a move or a rename, what looks like a change in the number of outputs may be none: the
    /// old destination took some, or scripts address all of them to it.
    pub fn leave_out_moved(&self, mending: &mut Mending) {
        let moved = Vec::from_iter(
            self.skipped
                .iter()
                .filter(|it| it.reason == SkipReason::Moved),
        );
        let is_former = |name: &String| {
            self.departed.contains(name) || moved.iter().any(|it| it.destination == *name)
        };
        let mut outputs = mending.outputs.iter().flat_map(|(it, _)| &it.output);
        let is_illusion = match (mending.outdated.is_empty(), mending.outputs.is_empty()) {
            (_, true) => !moved.is_empty(),
            (true, false) => outputs.all(|output| {
                let mut former = self
                    .all
                    .iter()
                    .filter(|it| is_former(&it.delivery.destination));
                former.any(|it| it.delivery.state == DeliveryState::Delivered && it.holds(output))
            }),
            (false, false) => false,
        };
        if is_illusion {
            mending.differences.retain(|it| it.error.is_some());
            (mending.outdated, mending.outputs) = Default::default();
        }
    }
}
