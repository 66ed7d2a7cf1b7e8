//! One destination's stored outputs of a message against today's: what differs, and what to do.

use crate::config::Grant;
use crate::operations::messages::diff::{Difference, of_destination};
use crate::pipeline::grant;
use pathways_model::{DeliveryState, EventId, Output, Planned};
use pathways_store::replay::CurrentDelivery;

pub type Fresh = (Planned, EventId);

#[derive(Clone)]
pub struct Stored {
    pub delivery: CurrentDelivery,
    /// `None` if the destination's transform failed.
    pub output: Option<Output>,
    /// Whether `output` is only the input of a transform that waits for a parent's reply.
    pub is_input: bool,
}

#[derive(Default)]
pub struct Mending {
    pub differences: Vec<Difference>,
    /// The deliveries that the new outputs take over from, and unsent ones that are not to go.
    pub outdated: Vec<CurrentDelivery>,
    pub outputs: Vec<Fresh>,
}

impl Mending {
    pub fn has_work(&self) -> bool {
        !self.outdated.is_empty() || !self.outputs.is_empty()
    }
}

/// An output that the destination has, or is about to get, is not sent again. One that it has and
/// that today's transforms leave out stays on record, since nothing can take it back.
pub fn compare(mut stored: Vec<Stored>, mut fresh: Vec<Fresh>, grant: &Grant) -> Mending {
    if let Some(fault) = fresh.iter().find_map(|it| it.0.output.as_ref().err()) {
        let has_failed = (stored.iter()).any(|it| it.delivery.state == DeliveryState::Failed);
        return Mending {
            differences: Vec::from_iter((!has_failed).then(|| Difference::failure(Some(fault)))),
            ..Mending::default()
        };
    }
    for old in stored.iter_mut().filter(|it| !it.is_input) {
        old.output = old.output.take().map(|output| as_sent(output, grant));
    }
    let mut changed = Vec::new();
    fresh.retain(|(planned, _)| {
        let Ok(mut output) = planned.output.clone() else {
            return true;
        };
        if !planned.is_deferred() {
            output = as_sent(output, grant);
        }
        let twin = stored.iter().position(|old| old.holds(&output));
        match twin {
            Some(place) => drop(stored.remove(place)),
            None => changed.push(Ok(output)),
        }
        twin.is_none()
    });
    let before = Vec::from_iter(stored.iter().map(|old| old.output.clone().ok_or(None)));
    let outdated = (stored.into_iter().map(|old| old.delivery).enumerate())
        .filter(|(place, old)| *place < fresh.len() || old.state != DeliveryState::Delivered);
    Mending {
        differences: of_destination(&before, &changed),
        outdated: outdated.map(|(_, old)| old).collect(),
        outputs: fresh,
    }
}

impl Stored {
    pub fn holds(&self, output: &Output) -> bool {
        (self.output.as_ref()).is_some_and(|own| {
            own.payload.content == output.payload.content && own.meta == output.meta
        })
    }
}

/// A change to a field that the grant removes is none for the receiver.
fn as_sent(output: Output, grant: &Grant) -> Output {
    match grant.redact.is_empty() {
        true => output,
        false => match grant::apply(grant, &output) {
            Ok(payload) => Output { payload, ..output },
            Err(_) => output,
        },
    }
}
