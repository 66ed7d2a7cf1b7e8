//! Taking back deliveries that have not been sent, so that others can have their places.
//!
//! A queue's order is that of its ids. So a delivery takes another's place by taking its id.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::enqueue::NewDelivery;
use crate::Transaction;
use crate::database::Sequence;
use crate::messages::Locked;
use crate::sql::{Json, each_id, params, select, update};
use crate::vault::Sealed;
use pathways_model::{DeliveryId, DeliveryState, WaitsFor};

/// No worker may have claimed any of these deliveries, and their queues must have been interrupted.
#[derive(Clone, Debug, Default)]
pub struct Withdrawal {
    pub deliveries: Vec<DeliveryId>,
    /// The ids among those that new deliveries take, by each new one's position in its list.
    pub places: BTreeMap<usize, DeliveryId>,
    /// A destination, and the one for which the deliveries that wait for it are to wait instead.
    pub new_parent: Option<(String, String)>,
}

impl Transaction<'_> {
    /// A delivery that was never tried leaves no row. Any other stays, as cleared and superseded,
    /// since its attempts say who may have seen the message.
    pub(crate) fn withdraw(&mut self, message: &Locked, withdrawal: &Withdrawal) -> Result<()> {
        let rows: Vec<(DeliveryId, String, DeliveryState, u32)> = self.query_all(
            select!(
                [id],
                "SELECT id, destination, state, attempts FROM deliveries WHERE id = {id}"
            ),
            each_id(&withdrawal.deliveries),
        )?;
        for (id, destination, state, attempts) in rows {
            let has_history = attempts > 0 || !state.is_waiting();
            let after = has_history.then_some(DeliveryState::Cleared);
            (self.count_changes).delivery(&message.channel, &destination, Some(state), after);
            if !has_history {
                self.remove_unsent(&[id])?;
                continue;
            }
            self.execute(
                "UPDATE deliveries SET state = 'cleared', superseded = 1, outside_queue = NULL,
                     next_attempt_at = NULL, finished_at = COALESCE(finished_at, $2)
                 WHERE id = $1",
                params![id, self.now()],
            )?;
            if withdrawal.places.values().any(|place| *place == id) {
                self.renumber(id)?;
            }
        }
        match &withdrawal.new_parent {
            Some((old, new)) => self.change_parent(message, old, new),
            None => Ok(()),
        }
    }

    /// Since when each of the places that are to be taken has been in its queue.
    pub(crate) fn times_of_places(
        &mut self,
        withdrawal: &Withdrawal,
    ) -> Result<Vec<(DeliveryId, Timestamp)>> {
        self.query_all(
            select!(
                [id],
                "SELECT id, queued_at FROM deliveries WHERE id = {id} AND finished_at IS NULL"
            ),
            withdrawal.places.values().map(|id| params![*id]),
        )
    }

    /// As `enqueue`, where some of the deliveries take the places of withdrawn ones. They take their
    /// `times` too, which decide a backlog's age and the day of a batch.
    pub(crate) fn enqueue_in_places(
        &mut self,
        additions: &[NewDelivery],
        places: &BTreeMap<usize, DeliveryId>,
        times: &[(DeliveryId, Timestamp)],
    ) -> Result<Vec<DeliveryId>> {
        if places.is_empty() {
            return self.enqueue(additions);
        }
        let place = |position| match places.get(&position) {
            Some(id) => Ok(*id),
            None => self.new_delivery_id(),
        };
        let ids: Vec<_> = (0..additions.len()).map(place).collect::<Result<_>>()?;
        self.insert_deliveries(&ids, additions)?;
        self.execute_each(
            update!("deliveries", [queued_at], "queued_at = {queued_at}"),
            times.iter().map(|&(id, time)| params![id, time]),
        )?;
        Ok(ids)
    }

    fn new_delivery_id(&mut self) -> Result<DeliveryId> {
        let id = self.reserve_ids(Sequence::Delivery, 1)?.pop();
        id.map(DeliveryId).context("no delivery id was given")
    }

    fn renumber(&mut self, old: DeliveryId) -> Result<()> {
        let new = self.new_delivery_id()?;
        for statement in [
            "UPDATE deliveries SET id = $2 WHERE id = $1",
            "UPDATE outputs SET id = $2 WHERE id = $1",
            "UPDATE replies SET id = $2 WHERE id = $1",
            "UPDATE attempts SET delivery_id = $2 WHERE delivery_id = $1",
        ] {
            self.execute(statement, params![old, new])?;
        }
        for sealed in [Sealed::Output, Sealed::Reply, Sealed::DeliveryError] {
            self.seal_for_new_id(sealed, old, new)?;
        }
        Ok(())
    }

    /// An envelope is tied to its row's id. One that is damaged stays so.
    fn seal_for_new_id(&mut self, sealed: Sealed, old: DeliveryId, new: DeliveryId) -> Result<()> {
        let (table, column) = sealed.table_and_column();
        let select = format!("SELECT {column} FROM {table} WHERE id = $1 AND {column} IS NOT NULL");
        let Some(envelope) = self.query_one(&select, params![new])? else {
            return Ok(());
        };
        let Ok(plain) = self.open(sealed, old.0, envelope)? else {
            return Ok(());
        };
        let envelope = self.seal(sealed, new.0, &[&plain])?;
        let update = format!("UPDATE {table} SET {column} = $2 WHERE id = $1");
        self.execute(&update, params![new, envelope])
    }

    fn change_parent(&mut self, message: &Locked, old: &String, new: &String) -> Result<()> {
        let children: Vec<(DeliveryId, String, WaitsFor)> = self.query(
            "SELECT id, destination, waits_for FROM deliveries
             WHERE message_id = $1 AND finished_at IS NULL AND waits_for IS NOT NULL",
            params![message.id],
        )?;
        for (id, destination, mut waits_for) in children {
            if !waits_for.after.contains(old) {
                continue;
            }
            (waits_for.after).retain(|parent| parent != old && parent != new);
            (waits_for.after).extend((destination != *new).then(|| new.clone()));
            let update = "UPDATE deliveries SET waits_for = $2 WHERE id = $1";
            self.execute(update, params![id, Json(&waits_for)])?;
        }
        Ok(())
    }

    /// For a worker whose queue has changed: an id may have passed to another output.
    pub fn forget_outputs_at_hand(&self) {
        self.memory.outputs.forget_all();
    }
}
