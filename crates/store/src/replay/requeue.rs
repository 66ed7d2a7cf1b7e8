//! The changes that recovery makes to a locked message. Whether it may is decided elsewhere.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::Transaction;
use crate::deliveries::{NewDelivery, Withdrawal};
use crate::messages::{IdentityMatch, Locked, NewMessage, conflict_with};
use crate::sql::{Json, each_id, params, update};
use pathways_model::{
    ContentPolicy, DeliveryId, DeliveryState, EventId, Fault, MessageId, MessageState, Planned,
    Seed, Skipped,
};

/// The destinations that a change is about.
#[derive(Clone, Debug)]
pub enum AffectedDestinations {
    All,
    Only(BTreeSet<String>),
}

impl AffectedDestinations {
    pub fn one(destination: &str) -> Self {
        Self::Only([destination.to_owned()].into())
    }

    pub fn includes(&self, destination: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only(names) => names.contains(destination),
        }
    }
}

/// Fresh deliveries, which take the place of earlier ones.
#[derive(Clone, Debug)]
pub struct Requeue {
    /// None of these may be in its queue. Those that had failed or are blocked are cleared.
    pub replaced: Vec<DeliveryId>,
    pub deliveries: Vec<(Planned, EventId)>,
    /// Which of the destinations concerned were given nothing, if the transforms ran again.
    pub skipped: Option<Vec<Skipped>>,
    /// The message's own failure afterwards. Without one, its deliveries decide its state.
    pub own_fault: Option<Fault>,
    /// Whether the transform refused it this time.
    pub is_rejected: bool,
    pub content: ContentPolicy,
}

/// What a fence says of a message that can now be read.
pub enum DuplicateCheck {
    Yes,
    Repeats(MessageId),
    ConflictsWith(MessageId),
}

impl Transaction<'_> {
    /// Returns the new deliveries' ids, in order.
    pub fn requeue(
        &mut self,
        message: &Locked,
        concerned: &AffectedDestinations,
        requeue: &Requeue,
        withdrawal: &Withdrawal,
    ) -> Result<Vec<DeliveryId>> {
        let times = self.times_of_places(withdrawal)?;
        self.withdraw(message, withdrawal)?;
        self.clear_deliveries(message, |id| requeue.replaced.contains(&id))?;
        self.give_up_blocked(&message.channel, &requeue.replaced)?;
        self.execute_each(
            update!("deliveries", [], "superseded = 1"),
            each_id(&requeue.replaced),
        )?;
        let additions = requeue
            .deliveries
            .iter()
            .map(|(planned, event_id)| NewDelivery {
                compressed: None,
                message,
                planned,
                event_id: event_id.clone(),
                awaited_until: None,
                admitted_since: None,
            });
        let ids = self.enqueue_in_places(&Vec::from_iter(additions), &withdrawal.places, &times)?;
        if let Some(skipped) = &requeue.skipped {
            self.replace_skipped(message.id, concerned, skipped)?;
        }
        match &requeue.own_fault {
            Some(fault) => {
                self.follow_parents(&[message])?;
                self.fail_message(message, fault)?;
            }
            None => self.settle_without_own_error(message, requeue)?,
        }
        self.announce()?;
        Ok(ids)
    }

    /// Hands a message that failed before any delivery back to the engine's transform stage.
    pub fn receive_again(&mut self, message: &Locked) -> Result<()> {
        self.forget_own_error(message.id)?;
        self.set_states(&[(message, MessageState::Received)])?;
        self.announce()
    }

    /// Marks a message's failures as dealt with.
    pub fn clear_failures(&mut self, message: &Locked) -> Result<()> {
        self.clear_deliveries(message, |_| true)?;
        if message.has_own_error {
            self.follow_parents(&[message])?;
            return self.set_states(&[(message, MessageState::Cleared)]);
        }
        self.settle(std::slice::from_ref(message))?;
        Ok(())
    }

    /// Gives a message that its source refused the duplicate key, search terms and catalog entry
    /// that it had no claim to then. A conflict with another message passes only if it `is_known`;
    /// a new one becomes the message's error.
    pub fn readmit(
        &mut self,
        message: &Locked,
        arrival: &NewMessage,
        is_known: bool,
    ) -> Result<DuplicateCheck> {
        let id = message.id;
        let matched = self.claim_identities(&[(id, arrival)])?.pop();
        let matched = matched.unwrap_or(IdentityMatch::New);
        if let IdentityMatch::Skipped(original) = matched {
            return Ok(DuplicateCheck::Repeats(original));
        }
        self.execute(
            "UPDATE messages SET fence = $2, duplicate_of = COALESCE(duplicate_of, $3)
             WHERE id = $1",
            params![id, matched.fence(), matched.original()],
        )?;
        if let (IdentityMatch::Conflict(original), false) = (matched, is_known) {
            self.fail_message(message, &conflict_with(original))?;
            return Ok(DuplicateCheck::ConflictsWith(original));
        }
        self.add_terms(&[(id, arrival.terms.clone())])?;
        if let Some(key) = &arrival.catalog_key {
            self.enter_in_catalog(&arrival.channel, key, id)?;
        }
        Ok(DuplicateCheck::Yes)
    }

    /// Pairs each output with the event id that follows from `seed`.
    pub fn name_events(
        &mut self,
        message: MessageId,
        seed: &Seed,
        outputs: Vec<Planned>,
    ) -> Vec<(Planned, EventId)> {
        let named = |planned| {
            let event_id = self.event_id(message, seed, &planned);
            (planned, event_id)
        };
        outputs.into_iter().map(named).collect()
    }

    pub(crate) fn clear_deliveries(
        &mut self,
        message: &Locked,
        chosen: impl Fn(DeliveryId) -> bool,
    ) -> Result<()> {
        let mut failed: Vec<(DeliveryId, String)> = self.query(
            "SELECT id, destination FROM deliveries WHERE message_id = $1 AND state = 'failed'",
            params![message.id],
        )?;
        failed.retain(|(id, _)| chosen(*id));
        let (from, to) = (Some(DeliveryState::Failed), Some(DeliveryState::Cleared));
        for (_, destination) in &failed {
            self.count_changes
                .delivery(&message.channel, destination, from, to);
        }
        self.execute_each(
            update!("deliveries", [], "state = 'cleared'"),
            failed.iter().map(|(id, _)| params![*id]),
        )
    }

    fn replace_skipped(
        &mut self,
        id: MessageId,
        concerned: &AffectedDestinations,
        skipped: &[Skipped],
    ) -> Result<()> {
        let before = "SELECT skipped FROM messages WHERE id = $1 AND skipped IS NOT NULL";
        let before: Option<Vec<Skipped>> = self.query_one(before, params![id])?;
        let mut all = before.unwrap_or_default();
        all.retain(|other| !concerned.includes(&other.destination));
        all.extend_from_slice(skipped);
        self.execute(
            "UPDATE messages SET skipped = $2 WHERE id = $1",
            params![id, (!all.is_empty()).then_some(Json(all))],
        )
    }

    fn settle_without_own_error(&mut self, message: &Locked, requeue: &Requeue) -> Result<()> {
        self.forget_own_error(message.id)?;
        let mended = Locked {
            has_own_error: false,
            ..message.clone()
        };
        match self.settle(&[mended])?[..] {
            // It is delivered at once when its one failed destination now gets nothing.
            [MessageState::Delivered] if requeue.content == ContentPolicy::DropAfterDelivery => {
                self.drop_content(&[message.id])
            }
            [state @ MessageState::Filtered] if requeue.is_rejected => {
                let settled = Locked {
                    state,
                    ..message.clone()
                };
                self.set_states(&[(&settled, MessageState::Rejected)])
            }
            _ => Ok(()),
        }
    }

    fn forget_own_error(&mut self, id: MessageId) -> Result<()> {
        self.execute(
            "UPDATE messages SET error = NULL, error_detail = NULL, deaths = 0 WHERE id = $1",
            params![id],
        )
    }
}
