//! The states of messages, deliveries and queues, and how a message's follows from its deliveries'.

named_enum! {
    MessageState {
        /// Stored, and waiting for its transform.
        Received,
        /// A delivery waits for its first try.
        Queued,
        /// A delivery waits to be tried again.
        Retrying,
        Delivered,
        /// Every delivery is done, and at least one was only recorded.
        DryRun,
        /// There was nothing to deliver.
        Filtered,
        /// Its transform refused it, so it goes nowhere.
        Rejected,
        Failed,
        /// It failed, and an operator has dealt with it.
        Cleared,
    }
}

named_enum! {
    DeliveryState {
        /// It waits for the message's deliveries to the destinations in `after`.
        Blocked,
        Pending,
        Retrying,
        Delivered,
        DryRun,
        Failed,
        Cleared,
    }
}

named_enum! {
    /// Only an active queue sends. The others keep taking deliveries.
    QueueState {
        Active,
        /// Stopped by an operator.
        Paused,
        /// Stopped at its head by `holdAfter`.
        Held,
        /// Stopped by the receiver, with a 410.
        Disabled,
        /// Stopped until an operator approves it again.
        Revoked,
        /// No longer in the channel's file. Reported, never stored.
        Removed,
    }
}

impl DeliveryState {
    /// Whether it is yet to be sent.
    pub fn is_waiting(self) -> bool {
        matches!(self, Self::Blocked | Self::Pending | Self::Retrying)
    }

    /// Whether the engine may be working on it, so that no replay can take its place.
    pub fn is_on_its_way(self) -> bool {
        matches!(self, Self::Pending | Self::Retrying)
    }
}

impl MessageState {
    /// The state of a transformed message, from its current deliveries: the most pressing wins.
    pub fn of_deliveries(deliveries: impl IntoIterator<Item = DeliveryState>) -> Self {
        let ranked = deliveries.into_iter().map(|state| match state {
            DeliveryState::Failed => (0, Self::Failed),
            DeliveryState::Retrying => (1, Self::Retrying),
            DeliveryState::Blocked | DeliveryState::Pending => (2, Self::Queued),
            DeliveryState::Cleared => (3, Self::Cleared),
            DeliveryState::DryRun => (4, Self::DryRun),
            DeliveryState::Delivered => (5, Self::Delivered),
        });
        ranked.min().map_or(Self::Filtered, |(_, state)| state)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn message_takes_the_most_pressing_state_of_its_deliveries() {
        let mut deliveries = Vec::new();
        assert_eq!(MessageState::of_deliveries([]), MessageState::Filtered);
        for (delivery, message) in [
            (DeliveryState::Delivered, MessageState::Delivered),
            (DeliveryState::DryRun, MessageState::DryRun),
            (DeliveryState::Cleared, MessageState::Cleared),
            (DeliveryState::Blocked, MessageState::Queued),
            (DeliveryState::Pending, MessageState::Queued),
            (DeliveryState::Retrying, MessageState::Retrying),
            (DeliveryState::Failed, MessageState::Failed),
        ] {
            deliveries.push(delivery);
            let all = deliveries.iter().copied();
            assert_eq!(MessageState::of_deliveries(all.clone()), message);
            assert_eq!(MessageState::of_deliveries(all.rev()), message);
        }
    }
}
