//! Recording what the transforms made of received messages: their deliveries, or their failure.

use anyhow::Result;

use super::enqueue::NewDelivery;
use crate::Transaction;
use crate::messages::{Locked, Transformed};
use crate::sql::{Json, params, update};
use pathways_model::{ConfigRevision, DeliveryId, EventId, MessageState, Routed};

impl Transaction<'_> {
    /// Queues the outputs of those messages that are still received, and returns the new
    /// deliveries in the order planned. The batch is in order of id.
    pub fn record_transforms(
        &mut self,
        batch: &[Transformed],
    ) -> Result<Vec<(DeliveryId, EventId)>> {
        let mut queued = Vec::new();
        for alike in batch.chunk_by(|one, next| one.revision == next.revision) {
            let revision = self.revision_of(&alike[0].revision);
            queued.extend(self.record_under(&revision, alike)?);
        }
        Ok(queued)
    }

    fn record_under(
        &mut self,
        revision: &ConfigRevision,
        batch: &[Transformed],
    ) -> Result<Vec<(DeliveryId, EventId)>> {
        let mut locked = self.lock_messages(batch.iter().map(|done| done.id))?;
        locked.retain(|message| message.state == MessageState::Received);
        let (mut additions, mut states, mut skipped) = (Vec::new(), Vec::new(), Vec::new());
        let (mut in_sequence, mut failed) = (Vec::new(), Vec::new());
        for done in batch {
            let Ok(found) = locked.binary_search_by_key(&done.id, |message| message.id) else {
                continue;
            };
            let message = &locked[found];
            match &done.result {
                Err(fault) => {
                    self.fail_message(message, fault)?;
                    failed.push(message);
                }
                Ok(routed) if routed.rejection.is_some() => {
                    states.push((message, MessageState::Rejected));
                }
                Ok(routed) => {
                    let own = self.additions(message, done, routed);
                    if routed.deliveries.iter().any(|it| it.waits_for.is_some()) {
                        in_sequence.push(message.clone());
                    } else {
                        let own_states = own.iter().map(NewDelivery::state);
                        states.push((message, MessageState::of_deliveries(own_states)));
                    }
                    additions.extend(own);
                    if !routed.skipped.is_empty() {
                        skipped.push(params![message.id, Json(&routed.skipped)]);
                    }
                }
            }
        }
        let ids = self.enqueue(&additions)?;
        self.execute_each(
            update!("messages", [skipped], "skipped = {skipped}"),
            skipped,
        )?;
        self.set_transformed(&states, revision)?;
        self.execute_each(
            update!("messages", [revision], "revisions = {revision}"),
            (in_sequence.iter().chain(failed)).map(|message| params![message.id, &revision.0]),
        )?;
        self.settle(&in_sequence)?;
        let event_ids = additions.into_iter().map(|addition| addition.event_id);
        Ok(ids.into_iter().zip(event_ids).collect())
    }

    fn additions<'a>(
        &mut self,
        message: &'a Locked,
        done: &'a Transformed,
        routed: &'a Routed,
    ) -> Vec<NewDelivery<'a>> {
        Vec::from_iter(
            routed
                .deliveries
                .iter()
                .enumerate()
                .map(|(position, planned)| {
                    let output = planned.output.as_ref().ok();
                    let awaited = done.awaited.as_ref();
                    let awaited = awaited.filter(|(name, _)| *name == planned.destination);
                    NewDelivery {
                        message,
                        planned,
                        compressed: output
                            .and_then(|it| done.compressed.of(position, &it.payload.content)),
                        event_id: self.event_id(message.id, &done.seed, planned),
                        awaited_until: awaited.map(|(_, until)| *until),
                        admitted_since: None,
                    }
                }),
        )
    }
}
