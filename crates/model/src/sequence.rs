//! Destinations in sequence: what a delivery waits for, and what follows from how that stands.
//!
//! A destination that another names in `after` is that one's parent.

use serde::{Deserialize, Serialize};

use crate::{DeliveryState, ErrorSummary, Fault, MessageId, Skipped, Stage};

/// What a delivery waits for before it joins its queue. It holds no content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct WaitsFor {
    /// Its parents, as the channel's file named them when the delivery was made.
    pub after: Vec<String>,
    /// Set while the destination's transform is yet to run. The delivery then holds its input.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<InputKind>,
    /// Whether an output named this destination in `to`, and so must not be dropped in silence.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_named: bool,
    /// Whether its transform is to use no recorded answer, as after `replay --fresh`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub fresh: bool,
    /// Whether its outputs get event ids that no receiver has seen, as in a sync.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_new_event: bool,
}

/// What a destination's transform is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
    /// The message as it was received, since the channel has no transform.
    Received,
    ChannelOutput,
}

/// How one of a message's current deliveries stands.
#[derive(Clone, Copy, Debug)]
pub struct Standing<'a> {
    pub destination: &'a str,
    pub state: DeliveryState,
    /// It is blocked, and has lost its place in the order to a failure before it.
    pub is_set_aside: bool,
}

/// What becomes of a delivery that waits. Of several parents, the one listed last here decides.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gate {
    /// Every parent has been delivered.
    Open,
    Waiting,
    /// It goes on waiting for this parent, which needs an operator, but holds back no other message.
    SetAside(String),
    /// A parent was only recorded, so this is too.
    DryRun,
    /// An operator has given up on a parent.
    Cleared,
    /// A parent was given nothing of the message, so this gets nothing either.
    Skipped,
    /// This parent was never given the message, and nothing says that this should be left out too.
    Unmet(String),
}

impl WaitsFor {
    /// For an output that is already made. `None` without parents.
    pub fn parents(after: &[String]) -> Option<Self> {
        (!after.is_empty()).then(|| Self {
            after: after.to_vec(),
            ..Self::default()
        })
    }

    pub fn gate(&self, deliveries: &[Standing], skipped: &[Skipped]) -> Gate {
        let gate_of = |parent: &String| {
            let own = deliveries.iter().filter(|it| it.destination == parent);
            let was_skipped = skipped.iter().any(|it| it.destination == *parent);
            match own.map(Standing::gate).max() {
                Some(gate) => gate,
                None if was_skipped && !self.is_named => Gate::Skipped,
                None => Gate::Unmet(parent.clone()),
            }
        };
        self.after.iter().map(gate_of).max().unwrap_or(Gate::Open)
    }
}

impl Standing<'_> {
    fn gate(&self) -> Gate {
        use DeliveryState::{Blocked, Cleared, Delivered, DryRun, Failed, Pending, Retrying};
        match self.state {
            Delivered => Gate::Open,
            Blocked if self.is_set_aside => Gate::SetAside(self.destination.to_owned()),
            Blocked | Pending | Retrying => Gate::Waiting,
            Failed => Gate::SetAside(self.destination.to_owned()),
            DryRun => Gate::DryRun,
            Cleared => Gate::Cleared,
        }
    }
}

/// Why a delivery is set aside.
pub fn parent_failed(parent: &str, message: MessageId) -> ErrorSummary {
    let hint = format!(
        "it goes only after {parent}, which the message did not reach; \
         `pathways replay {message} --only-failed` sends both, and `pathways clear {message}` \
         gives both up"
    );
    *Fault::new(Stage::Delivery, "parent-failed")
        .with_hint(hint)
        .summary
}

/// Why a delivery fails at [`Gate::Unmet`].
pub fn parent_missing(parent: &str) -> Fault {
    Fault::new(Stage::Delivery, "parent-missing").with_hint(format!(
        "it goes only after {parent}, which was given nothing of this message; see that {parent} \
         gets an output, and replay the message to both"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SkipReason;
    use DeliveryState::{Blocked, Cleared, Delivered, DryRun, Failed, Pending, Retrying};
    use strum::VariantArray;

    fn after(parents: &[&str]) -> WaitsFor {
        WaitsFor::parents(&Vec::from_iter(parents.iter().map(ToString::to_string))).unwrap()
    }

    fn standing(destination: &str, state: DeliveryState) -> Standing<'_> {
        Standing {
            destination,
            state,
            is_set_aside: false,
        }
    }

    #[test]
    fn only_deliveries_that_are_all_delivered_open_the_gate() {
        for &first in DeliveryState::VARIANTS {
            for &second in DeliveryState::VARIANTS {
                let is_open = first == Delivered && second == Delivered;
                let of_one = [standing("a", first), standing("a", second)];
                let of_two = [standing("a", first), standing("b", second)];
                assert_eq!(after(&["a"]).gate(&of_one, &[]) == Gate::Open, is_open);
                assert_eq!(after(&["a", "b"]).gate(&of_two, &[]) == Gate::Open, is_open);
            }
        }
    }

    #[test]
    fn a_delivery_follows_the_fate_of_its_parent() {
        for (state, gate) in [
            (Blocked, Gate::Waiting),
            (Pending, Gate::Waiting),
            (Retrying, Gate::Waiting),
            (Failed, Gate::SetAside("a".to_owned())),
            (DryRun, Gate::DryRun),
            (Cleared, Gate::Cleared),
        ] {
            let deliveries = [standing("a", state), standing("other", Failed)];
            assert_eq!(after(&["a"]).gate(&deliveries, &[]), gate);
        }
    }

    #[test]
    fn a_parent_without_deliveries_skips_only_what_did_not_name_its_destination() {
        let skipped = [Skipped {
            destination: "a".to_owned(),
            reason: SkipReason::NoOutput,
        }];
        let named = WaitsFor {
            is_named: true,
            ..after(&["a"])
        };
        assert_eq!(after(&["a"]).gate(&[], &skipped), Gate::Skipped);
        assert_eq!(named.gate(&[], &skipped), Gate::Unmet("a".to_owned()));
        assert_eq!(after(&["a"]).gate(&[], &[]), Gate::Unmet("a".to_owned()));
    }
}
