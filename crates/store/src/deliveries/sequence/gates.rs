//! Bringing the deliveries that are outside their queues into line with their parents.

use std::time::Duration;

use anyhow::Result;

use crate::Transaction;
use crate::deliveries::enqueue::{IN_ORDER, SET_ASIDE};
use crate::messages::Locked;
use crate::sql::{Json, each_id, params, row, select, update};
use pathways_model::{
    DeliveryId, DeliveryState, ErrorSummary, Gate, MessageId, QueueName, SkipReason, Skipped,
    Standing, WaitsFor, parent_failed, parent_missing,
};

row! {
    /// One of a message's current deliveries.
    #[derive(Clone, PartialEq)]
    struct Current {
        id: DeliveryId,
        destination: String,
        state: DeliveryState,
        waits_for: Option<WaitsFor>,
        outside_queue: Option<String>,
        error: Option<ErrorSummary>,
    }
}

impl Current {
    fn is_set_aside(&self) -> bool {
        self.outside_queue.as_deref() == Some(SET_ASIDE)
    }

    fn standing(&self) -> Standing<'_> {
        Standing {
            destination: &self.destination,
            state: self.state,
            is_set_aside: self.is_set_aside(),
        }
    }

    fn gate(&self, all: &[Self], skipped: &[Skipped]) -> Option<Gate> {
        let is_outside = self.state.is_waiting() && self.outside_queue.is_some();
        let waits_for = self.waits_for.as_ref().filter(|_| is_outside)?;
        let standings = Vec::from_iter(all.iter().map(Self::standing));
        Some(waits_for.gate(&standings, skipped))
    }

    /// What the gate makes of it. `None` if it is skipped.
    fn behind(&self, gate: Gate, message: MessageId, has_failure: bool) -> Option<Self> {
        use DeliveryState::{Blocked, Cleared, DryRun, Failed, Pending};
        let is_made = self.waits_for.as_ref().is_some_and(|it| it.input.is_none());
        let (state, outside_queue, error) = match gate {
            // It has lost its place, and may have been tried, so it joins the queue as it is.
            Gate::Open if is_made && self.is_set_aside() => (Pending, None, None),
            Gate::Open => (Pending, Some(IN_ORDER), None),
            // A replayed parent is at the back of its queue, and nothing should wait for that.
            Gate::Waiting => (Blocked, self.outside_queue.as_deref(), None),
            Gate::SetAside(parent) => {
                let error = has_failure.then(|| parent_failed(&parent, message));
                (Blocked, Some(SET_ASIDE), error)
            }
            Gate::DryRun => (DryRun, None, None),
            Gate::Cleared => (Cleared, None, None),
            Gate::Unmet(parent) => (Failed, None, Some(*parent_missing(&parent).summary)),
            Gate::Skipped => return None,
        };
        Some(Self {
            state,
            outside_queue: outside_queue.map(str::to_owned),
            error,
            ..self.clone()
        })
    }
}

/// Applies the gates until none changes anything, since a change may concern the next in a chain.
fn pass_gates(message: MessageId, current: &mut Vec<Current>, skipped: &mut Vec<Skipped>) {
    loop {
        let has_failure = current.iter().any(|it| it.state == DeliveryState::Failed);
        let change = current.iter().enumerate().find_map(|(at, delivery)| {
            let next = delivery.behind(delivery.gate(current, skipped)?, message, has_failure);
            (next.as_ref() != Some(delivery)).then_some((at, next))
        });
        match change {
            None => return,
            Some((at, Some(next))) => current[at] = next,
            Some((at, None)) => {
                let destination = current.remove(at).destination;
                if current.iter().all(|other| other.destination != destination) {
                    let reason = SkipReason::ParentSkipped;
                    skipped.push(Skipped {
                        destination,
                        reason,
                    });
                }
            }
        }
    }
}

impl Transaction<'_> {
    /// Releases, sets aside or ends what waits for other deliveries of these messages. Returns the
    /// states of each one's current deliveries afterwards.
    pub(crate) fn follow_parents(
        &mut self,
        messages: &[&Locked],
    ) -> Result<Vec<Vec<DeliveryState>>> {
        let ids = Vec::from_iter(messages.iter().map(|message| message.id));
        let before: Vec<Vec<Current>> = self.query_each(
            select!(
                [message],
                "SELECT id, destination, state, waits_for, outside_queue, error FROM deliveries
                 WHERE message_id = {message} AND superseded = 0 ORDER BY id"
            ),
            each_id(&ids),
        )?;
        let skipped = self.skipped_destinations(&ids)?;
        let (mut states, mut changed, mut removed) = (Vec::new(), Vec::new(), Vec::new());
        for ((message, before), mut skipped) in messages.iter().zip(before).zip(skipped) {
            let (mut after, skipped_before) = (before.clone(), skipped.len());
            pass_gates(message.id, &mut after, &mut skipped);
            for old in before.iter().filter(|old| !after.contains(old)) {
                let new = after.iter().find(|new| new.id == old.id);
                let (from, to) = (Some(old.state), new.map(|new| new.state));
                (self.count_changes).delivery(&message.channel, &old.destination, from, to);
                match new {
                    Some(new) => changed.push(new.clone()),
                    None => removed.push(old.id),
                }
            }
            if skipped.len() > skipped_before {
                self.set_skipped(message.id, &skipped)?;
            }
            states.push(after.iter().map(|it| it.state).collect());
        }
        self.save_changes(changed)?;
        self.remove_unsent(&removed)?;
        Ok(states)
    }

    fn save_changes(&mut self, changed: Vec<Current>) -> Result<()> {
        let now = self.now();
        let row = |it: Current| {
            let finished_at = (!it.state.is_waiting()).then_some(now);
            let error = it.error.map(Json);
            params![it.id, it.state, it.outside_queue, error, finished_at]
        };
        self.execute_each(
            update!(
                "deliveries",
                [state, outside, error, finished],
                "state = {state}, outside_queue = {outside}, error = {error},
                 finished_at = {finished}, next_attempt_at = NULL"
            ),
            changed.into_iter().map(row),
        )
    }

    /// The caller takes them out of the counts.
    pub(crate) fn remove_unsent(&mut self, ids: &[DeliveryId]) -> Result<()> {
        for statement in [
            "DELETE FROM outputs WHERE id = $1",
            "DELETE FROM replies WHERE id = $1",
            "DELETE FROM attempts WHERE delivery_id = $1",
            "DELETE FROM deliveries WHERE id = $1",
        ] {
            self.execute_each(statement, each_id(ids))?;
        }
        Ok(())
    }

    /// For each of these locked messages, the destinations that were given nothing.
    pub(super) fn skipped_destinations(&mut self, ids: &[MessageId]) -> Result<Vec<Vec<Skipped>>> {
        self.query_all(
            select!(
                [id],
                "SELECT COALESCE(skipped, '[]') FROM messages WHERE id = {id}"
            ),
            each_id(ids),
        )
    }

    pub(super) fn set_skipped(&mut self, id: MessageId, skipped: &[Skipped]) -> Result<()> {
        let update = "UPDATE messages SET skipped = $2 WHERE id = $1";
        self.execute(update, params![id, Json(skipped)])
    }

    /// Keeps what these locked messages have just released out of the queues for a while.
    pub(crate) fn delay_children(&mut self, delays: &[(MessageId, Duration)]) -> Result<()> {
        let now = self.now();
        self.execute_each(
            "UPDATE deliveries SET next_attempt_at = $2
             WHERE message_id = $1 AND state = 'pending' AND outside_queue IS NOT NULL",
            delays.iter().map(|&(id, wait)| params![id, now + wait]),
        )
    }

    /// Takes out of their queues the unsent deliveries of a locked message that went after this
    /// parent, which has refused it after all. Settling the message then blocks them again.
    pub(crate) fn call_back_children(
        &mut self,
        parent: &QueueName,
        message: MessageId,
    ) -> Result<()> {
        let queued: Vec<(DeliveryId, String, WaitsFor)> = self.query(
            "SELECT id, destination, waits_for FROM deliveries WHERE message_id = $1
             AND finished_at IS NULL AND outside_queue IS NULL AND waits_for IS NOT NULL",
            params![message],
        )?;
        for (id, destination, waits_for) in queued {
            if waits_for.after.contains(&parent.destination) {
                self.interrupt_queue(&QueueName::new(&parent.channel, &destination))?;
                let set_aside = "UPDATE deliveries SET outside_queue = $2 WHERE id = $1";
                self.execute(set_aside, params![id, SET_ASIDE])?;
                self.announce()?;
            }
        }
        Ok(())
    }

    /// Ends those of these deliveries that are blocked, since a replay takes their place.
    pub(crate) fn give_up_blocked(&mut self, channel: &str, ids: &[DeliveryId]) -> Result<()> {
        let blocked: Vec<(DeliveryId, String)> = self.query_all(
            select!(
                [id],
                "SELECT id, destination FROM deliveries WHERE id = {id} AND state = 'blocked'"
            ),
            each_id(ids),
        )?;
        let (from, to) = (DeliveryState::Blocked, DeliveryState::Cleared);
        for (_, destination) in &blocked {
            (self.count_changes).delivery(channel, destination, Some(from), Some(to));
        }
        let now = self.now();
        self.execute_each(
            update!(
                "deliveries",
                [now],
                "state = 'cleared', outside_queue = NULL, error = NULL, finished_at = {now}"
            ),
            blocked.iter().map(|(id, _)| params![*id, now]),
        )
    }
}
