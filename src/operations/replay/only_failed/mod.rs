//! For `--only-failed`: which of a message's fresh outputs a destination already has.
//!
//! A fresh output matches a stored one that has the same bytes. One that the transform has changed
//! matches by its position, as long as the destination's outputs have kept their number and order.

#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use pathways_model::{DeliveryId, DeliveryState, Output, Planned};
use pathways_store::replay::{CurrentDelivery, MessageSnapshot, Requeue};

struct Earlier<'a> {
    delivery: &'a CurrentDelivery,
    output: Option<Output>,
    /// The index of the fresh output that matches it.
    successor: Option<usize>,
}

/// Takes out of `requeue` the outputs that match a stored delivery that is neither failed nor blocked.
pub fn leave_out_delivered<'a>(
    stored: impl Iterator<Item = (&'a CurrentDelivery, Option<Output>)>,
    requeue: &mut Requeue,
) {
    let unmatched = |(delivery, output)| Earlier {
        delivery,
        output,
        successor: None,
    };
    let mut earlier = Vec::from_iter(stored.map(unmatched));
    let fresh = Vec::from_iter(requeue.deliveries.iter().map(|(planned, _)| planned));
    pair(&mut earlier, &fresh, |old, new| {
        old.has_same_place(new) && old.has_same_bytes(new)
    });
    pair(&mut earlier, &fresh, Earlier::has_same_bytes);
    let mut unmoved = Vec::from_iter(fresh.iter().map(|new| &new.destination));
    unmoved.dedup();
    unmoved.retain(|destination| kept_their_places(destination, &earlier, &fresh));
    pair(&mut earlier, &fresh, |old, new| {
        old.has_same_place(new) && unmoved.contains(&&new.destination)
    });

    earlier.retain(|old| !is_unsent(old.delivery));
    let matched = earlier
        .iter()
        .filter_map(|old| Some((old.delivery.id, old.successor?)));
    let (kept, left_out): (Vec<DeliveryId>, Vec<usize>) = matched.unzip();
    requeue.replaced.retain(|id| !kept.contains(id));
    let mut indexes = 0..;
    (requeue.deliveries).retain(|_| indexes.next().is_some_and(|it| !left_out.contains(&it)));
}

/// Takes out of `requeue` each destination that has part of the message, and whose transform must
/// wait for a parent: until its outputs are made, nothing tells which of them it has. Returns a note
/// on each.
pub fn postpone_partly_delivered(message: &MessageSnapshot, requeue: &mut Requeue) -> Vec<String> {
    let own = |name: &str| {
        Vec::from_iter(
            message
                .deliveries
                .iter()
                .filter(|it| it.destination == name),
        )
    };
    let deferred = (requeue.deliveries.iter()).filter(|(planned, _)| planned.is_deferred());
    let names = BTreeSet::from_iter(deferred.map(|(planned, _)| planned.destination.clone()));
    let mut notes = Vec::new();
    for name in names {
        let own = own(&name);
        if !own.iter().any(|it| it.state == DeliveryState::Delivered) {
            continue;
        }
        (requeue.replaced).retain(|id| own.iter().all(|it| it.id != *id));
        (requeue.deliveries).retain(|(planned, _)| planned.destination != name);
        notes.push(format!(
            "{name} has part of the message, and stays failed for now; replay it with --only-failed \
             again once the destinations that it goes after have the message"
        ));
    }
    notes
}

fn is_unsent(delivery: &CurrentDelivery) -> bool {
    matches!(
        delivery.state,
        DeliveryState::Failed | DeliveryState::Blocked
    )
}

impl Earlier<'_> {
    fn has_same_place(&self, fresh: &Planned) -> bool {
        self.delivery.place == fresh.place
    }

    fn has_same_bytes(&self, fresh: &Planned) -> bool {
        let both = self.output.as_ref().zip(fresh.output.as_ref().ok());
        both.is_some_and(|(old, new)| old.payload.content.0 == new.payload.content.0)
    }
}

/// Matches each unmatched delivery with the first free output for its destination that `fits`.
fn pair<'a>(
    earlier: &mut [Earlier<'a>],
    fresh: &[&Planned],
    fits: impl Fn(&Earlier<'a>, &Planned) -> bool,
) {
    let mut is_free = vec![true; fresh.len()];
    for taken in earlier.iter().filter_map(|old| old.successor) {
        is_free[taken] = false;
    }
    for old in earlier.iter_mut().filter(|old| old.successor.is_none()) {
        let found = (0..fresh.len()).find(|&at| {
            is_free[at] && fresh[at].destination == old.delivery.destination && fits(old, fresh[at])
        });
        old.successor = found.inspect(|&at| is_free[at] = false);
    }
}

fn kept_their_places(destination: &str, earlier: &[Earlier], fresh: &[&Planned]) -> bool {
    let own = || (earlier.iter()).filter(|old| old.delivery.destination == destination);
    let now = fresh.iter().filter(|new| new.destination == destination);
    own().count() == now.count()
        && own().all(|old| old.successor.is_none_or(|at| old.has_same_place(fresh[at])))
}
