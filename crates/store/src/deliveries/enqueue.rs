//! Putting outputs at the back of their queues, each under its event id.

use anyhow::Result;
use bytes::Bytes;
use jiff::Timestamp;

use crate::Transaction;
use crate::database::Sequence;
use crate::messages::{Compressed, Locked};
use crate::sql::{Json, Sql, params};
use crate::vault::Sealed;
use pathways_model::{DeliveryId, DeliveryState, EventId, MessageId, Planned, Seed};

/// The values of `outside_queue`. Those that hold a place in the order sort first.
pub const IN_ORDER: &str = "in-order";
pub const SET_ASIDE: &str = "set-aside";

/// A delivery to add to a locked message.
pub struct NewDelivery<'a> {
    pub message: &'a Locked,
    pub planned: &'a Planned,
    pub compressed: Option<&'a Compressed>,
    pub event_id: EventId,
    /// Set when a waiting sender's node sends it, and not its queue.
    pub awaited_until: Option<Timestamp>,
    /// Set when it has already waited for its parents, since then, and now joins its queue.
    pub admitted_since: Option<Timestamp>,
}

impl NewDelivery<'_> {
    pub fn state(&self) -> DeliveryState {
        match self.planned.output {
            Err(_) => DeliveryState::Failed,
            Ok(_) if self.planned.dry_run && !self.planned.is_deferred() => DeliveryState::DryRun,
            Ok(_) if self.planned.waits_for.is_some() && self.admitted_since.is_none() => {
                DeliveryState::Blocked
            }
            Ok(_) => DeliveryState::Pending,
        }
    }
}

impl Transaction<'_> {
    /// Adds the deliveries in order. The caller then brings their messages' states up to date.
    pub(crate) fn enqueue(&mut self, additions: &[NewDelivery]) -> Result<Vec<DeliveryId>> {
        if additions.is_empty() {
            return Ok(Vec::new());
        }
        let ids = self.reserve_ids(Sequence::Delivery, additions.len())?;
        let ids = Vec::from_iter(ids.into_iter().map(DeliveryId));
        self.insert_deliveries(&ids, additions)?;
        Ok(ids)
    }

    pub(super) fn insert_deliveries(
        &mut self,
        ids: &[DeliveryId],
        additions: &[NewDelivery],
    ) -> Result<()> {
        let (mut deliveries, mut outputs) = (Vec::new(), Vec::new());
        for (&id, addition) in ids.iter().zip(additions) {
            let (message, planned) = (addition.message, addition.planned);
            let (channel, destination) = (&message.channel, &planned.destination);
            let (state, output) = (addition.state(), planned.output.as_ref());
            if let Ok(output) = output {
                outputs.push(params![
                    id,
                    self.seal_output(id, output, addition.compressed, planned.is_deferred())?
                ]);
            }
            if let (Ok(output), DeliveryState::Pending) = (output, state) {
                let (offered, bytes) = (
                    &mut self.memory_changes.outputs,
                    output.payload.content.len(),
                );
                (self.memory.outputs).offer(offered, id.0, bytes, || output.clone());
            }
            deliveries.push(params![
                id,
                message.id,
                channel,
                destination,
                planned.place,
                &addition.event_id.0,
                state,
                output.map_or(0, |output| output.payload.content.len()),
                addition.awaited_until,
                planned.waits_for.as_ref().map(Json),
                (state == DeliveryState::Blocked).then_some(IN_ORDER),
                addition.admitted_since.unwrap_or(self.now()),
                (!state.is_waiting()).then_some(self.now()),
                output.err().map(|fault| Json(&fault.summary)),
                self.seal_detail(Sealed::DeliveryError, id.0, output.err())?,
            ]);
            (self.count_changes).delivery(channel, destination, None, Some(state));
        }
        self.execute_each(
            Sql::insert(
                "deliveries (id, message_id, channel, destination, place, event_id, state,
                     bytes, awaited_until, waits_for, outside_queue, queued_at, finished_at, error,
                     error_detail)",
            ),
            deliveries,
        )?;
        self.execute_each(Sql::insert("outputs (id, sealed)"), outputs)
    }

    /// `evt_MESSAGE_DIGESTTAG`. The digest follows from the seed, the destination, the output's place
    /// and its bytes. The message id finds the event without an index, and the tag tells one that
    /// has expired from one that never was.
    pub(crate) fn event_id(
        &mut self,
        message: MessageId,
        seed: &Seed,
        planned: &Planned,
    ) -> EventId {
        let (output, nothing) = (planned.output.as_ref(), Bytes::new());
        let bytes = output.map_or(&nothing, |output| &output.payload.content.0);
        let (destination, place) = (planned.destination.as_bytes(), planned.place.to_be_bytes());
        let inputs = [seed.to_vec(), destination.to_vec(), place.to_vec()];
        let hasher = self.vault.hasher.clone();
        let digest = self.deferred.compute(inputs, bytes, move |inputs, bytes| {
            let [seed, destination, place] = inputs;
            Vec::from(hasher.hash::<12>("event", &[seed, destination, place, bytes]))
        });
        let untagged = format!("evt_{message}_{}", hex::encode(digest));
        let tag = self.event_tag(&untagged);
        EventId(untagged + &tag)
    }

    pub(crate) fn event_tag(&self, untagged: &str) -> String {
        hex::encode::<[u8; 4]>(self.hash("event tag", &[untagged.as_bytes()]))
    }
}
