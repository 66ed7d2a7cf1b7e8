//! Admitting released deliveries to their queue, as the outputs that were made of them.

use std::time::Duration;

use anyhow::Result;

use super::outside::Outside;
use crate::Transaction;
use crate::database::Sequence;
use crate::deliveries::attempts::Attempt;
use crate::deliveries::enqueue::NewDelivery;
use crate::messages::Locked;
use crate::records::{Occasion, RunCause};
use crate::revisions::Extent;
use crate::sql::params;
use crate::state::Turn;
use pathways_model::record::Effects;
use pathways_model::{
    ContentPolicy, DeliveryId, DeliveryState, EventId, MessageId, PlainDigest, Planned, QueueName,
    Seed, SkipReason, Skipped, Verdict,
};

/// What is to take the place of one message's released deliveries to one destination.
pub struct Admission {
    pub message: MessageId,
    pub seed: Seed,
    /// As they were read. If they have changed since, nothing is admitted.
    pub released: Vec<Outside>,
    /// Each with its event id, if it had been made before. Or why there are none.
    pub outputs: Result<Vec<(Planned, Option<EventId>)>, SkipReason>,
    pub effects: Effects,
    /// Of the revision whose transform made the outputs, if one ran.
    pub revision: Option<PlainDigest>,
}

impl Admission {
    pub fn bytes(&self) -> usize {
        let outputs = self.outputs.iter().flatten();
        let outputs = outputs.flat_map(|(planned, _)| &planned.output);
        let bytes: usize = outputs.map(|output| output.payload.content.len()).sum();
        bytes + self.effects.record.bytes()
    }

    fn occasion(&self, destination: &str) -> Occasion {
        Occasion {
            fresh: self.released.iter().any(|it| it.waits_for.fresh),
            destinations: Some(vec![destination.to_owned()]),
            ..Occasion::of(RunCause::After)
        }
    }
}

impl Transaction<'_> {
    /// Admits a batch in order, up to the first that has changed or that read state that has.
    /// Returns whether state was the reason to stop.
    pub fn admit_released(
        &mut self,
        queue: &QueueName,
        turn: Turn,
        batch: &[Admission],
        content: ContentPolicy,
    ) -> Result<bool> {
        let channel = queue.channel.as_str();
        self.lock_state(batch.iter().map(|it| (channel, &it.effects)))?;
        let mut locked = self.lock_messages(batch.iter().map(|it| it.message))?;
        let ids = Vec::from_iter(batch.iter().map(|it| it.message));
        let now = self.outside_queue_of(&queue.destination, &ids)?;
        let unchanged = (batch.iter().zip(now)).take_while(|(it, now)| {
            let mut released = it.released.iter();
            released.all(|delivery| now.contains(delivery))
        });
        let effects = Vec::from_iter(unchanged.map(|(it, _)| &it.effects));
        let batch = &batch[..self.check_state(channel, turn, &effects)?];

        let occasions = Vec::from_iter(batch.iter().map(|it| it.occasion(&queue.destination)));
        let done = batch.iter().zip(&occasions);
        let done = Vec::from_iter(done.map(|(it, occasion)| (it.message, occasion, &it.effects)));
        self.save_effects(channel, &done)?;
        locked.retain(|message| batch.iter().any(|it| it.message == message.id));
        let doubts = self.replace_released(queue, &locked, batch)?;
        self.note_skips(queue, batch)?;
        for admission in batch {
            if let Some(revision) = &admission.revision {
                self.set_revision(admission.message, revision, Extent::Part)?;
            }
        }
        self.settle_and_drop(&locked, content)?;
        self.record_attempts(&doubts, content)?;
        Ok(batch.len() < effects.len())
    }

    /// Returns the attempts that mark the new deliveries as repeats, where the old ones were.
    fn replace_released(
        &mut self,
        queue: &QueueName,
        locked: &[Locked],
        batch: &[Admission],
    ) -> Result<Vec<Attempt>> {
        let released = batch.iter().flat_map(|it| &it.released);
        let released = Vec::from_iter(released.map(|it| it.id));
        self.remove_unsent(&released)?;
        for _ in &released {
            let from = Some(DeliveryState::Pending);
            (self.count_changes).delivery(&queue.channel, &queue.destination, from, None);
        }
        let (mut additions, mut old_ids, mut in_doubt) = (Vec::new(), Vec::new(), Vec::new());
        for admission in batch {
            let message = locked.iter().find(|it| it.id == admission.message);
            let Some((message, first)) = message.zip(admission.released.first()) else {
                continue;
            };
            for (at, (planned, event_id)) in admission.outputs.iter().flatten().enumerate() {
                let named = || self.event_id(message.id, &admission.seed, planned);
                additions.push(NewDelivery {
                    message,
                    planned,
                    compressed: None,
                    event_id: event_id.clone().unwrap_or_else(named),
                    awaited_until: None,
                    admitted_since: Some(first.queued_at),
                });
                old_ids.push(admission.released.get(at).map(|it| it.id));
                let is_in_doubt = admission.released.iter().any(|it| it.is_in_doubt);
                in_doubt.push(is_in_doubt.then_some(message.id));
            }
        }
        let ids = self.ids_at_the_back(queue, &old_ids)?;
        self.insert_deliveries(&ids, &additions)?;
        let (now, again) = (self.now(), Verdict::RetryAfter(Duration::ZERO));
        let doubt =
            |(id, message): (_, Option<_>)| Some(Attempt::interrupted(id, message?, now, again));
        Ok(ids.into_iter().zip(in_doubt).filter_map(doubt).collect())
    }

    /// A delivery keeps its id for as long as that puts it behind all that is in the queue.
    fn ids_at_the_back(
        &mut self,
        queue: &QueueName,
        old_ids: &[Option<DeliveryId>],
    ) -> Result<Vec<DeliveryId>> {
        let mut last: Option<DeliveryId> = self.query_one(
            "SELECT id FROM deliveries WHERE channel = $1 AND destination = $2
             AND finished_at IS NULL AND awaited_until IS NULL AND outside_queue IS NULL
             ORDER BY id DESC LIMIT 1",
            params![&queue.channel, &queue.destination],
        )?;
        let kept = |&id: &Option<DeliveryId>| id.filter(|_| id > std::mem::replace(&mut last, id));
        let mut ids = Vec::from_iter(old_ids.iter().map_while(kept));
        if ids.len() < old_ids.len() {
            let new = self.reserve_ids(Sequence::Delivery, old_ids.len() - ids.len())?;
            ids.extend(new.into_iter().map(DeliveryId));
        }
        Ok(ids)
    }

    fn note_skips(&mut self, queue: &QueueName, batch: &[Admission]) -> Result<()> {
        for admission in batch {
            if let Err(reason) = admission.outputs {
                let mut skipped = self.skipped_destinations(&[admission.message])?.concat();
                skipped.retain(|other| other.destination != queue.destination);
                skipped.push(Skipped {
                    destination: queue.destination.clone(),
                    reason,
                });
                self.set_skipped(admission.message, &skipped)?;
            }
        }
        Ok(())
    }
}
