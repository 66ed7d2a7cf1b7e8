//! A planned change to one message, and the one function that applies it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::obstacle::{Obstacle, how_to_resume};
use super::planner::check_sendable;
use crate::config::Channel;
use pathways_model::record::Effects;
use pathways_model::{DeliveryId, Fault, Planned, Private, QueueName, QueueState, RevisionDigests};
use pathways_store::Transaction;
use pathways_store::deliveries::Withdrawal;
use pathways_store::messages::NewMessage;
use pathways_store::records::Occasion;
use pathways_store::replay::{
    AffectedDestinations, CurrentDelivery, DuplicateCheck, MessageSnapshot, Requeue,
};
use pathways_store::revisions::Extent;
use pathways_store::state::Turn;

/// Transactions are kept small: acknowledgements wait for them, and their plans are all in memory.
pub const PLANS_PER_TRANSACTION: usize = 100;
const BYTES_PER_TRANSACTION: usize = 8 << 20;

/// Each old name of a renamed destination, with its present one.
pub type NewNames = BTreeMap<String, String>;

pub struct Plan {
    /// The message as it stood when the plan was made.
    pub message: MessageSnapshot,
    pub affected: AffectedDestinations,
    /// For a message that its source refused: its keys and search terms, now that it can be read.
    pub reinspected: Option<NewMessage>,
    /// For a message that was kept out of the catalog because it was refused.
    pub catalog_key: Option<Private<String>>,
    pub change: Change,
    /// The unsent deliveries that make way for those of the change.
    pub withdrawal: Withdrawal,
    /// The revision whose transforms ran, if any did.
    pub revision: Option<(Arc<RevisionDigests>, Extent)>,
    /// What its scripts did, which commits with the change.
    pub runs: Vec<(Occasion, Effects)>,
    pub turn: Turn,
    pub new_names: NewNames,
    /// Notes for the operator, such as that a queue is paused.
    pub notes: Vec<String>,
}

pub enum Change {
    Requeue(Requeue),
    /// It failed again, before any delivery.
    Fail(Fault),
    /// It goes back to the engine's transform stage, which will route it to these destinations.
    Receive {
        destinations: Vec<String>,
        fresh: bool,
    },
}

pub struct Applied {
    pub deliveries: Vec<DeliveryId>,
    pub notes: Vec<String>,
}

impl Plan {
    pub fn new(
        message: MessageSnapshot,
        channel: &Channel,
        affected: AffectedDestinations,
        change: Change,
    ) -> Self {
        let name = &channel.name;
        let note =
            format!("channel {name} has `enabled: false`, and does nothing until that changes");
        Self {
            message,
            affected,
            reinspected: None,
            catalog_key: None,
            change,
            withdrawal: Withdrawal::default(),
            revision: None,
            runs: Vec::new(),
            turn: Turn::default(),
            new_names: NewNames::new(),
            notes: Vec::from_iter((!channel.enabled).then_some(note)),
        }
    }

    /// An [`Obstacle`] leaves nothing half done, so the transaction can go on after one.
    pub fn apply(&self, transaction: &mut Transaction) -> Result<Applied> {
        let (id, channel) = (self.message.id, &self.message.channel);
        transaction.lock_state(self.effects())?;
        let locked = transaction.lock_messages([id])?.pop();
        let (locked, mut now) = (locked.zip(transaction.snapshot(id)?)).ok_or(Obstacle::Missing)?;
        ensure!(self.is_still_valid(&now), Obstacle::Changed);
        // Only a move is planned for a corrected message, and only for what would go anyway.
        now.corrected_by
            .take_if(|_| self.message.corrected_by.is_some());
        check_sendable(&now)?;

        let mut notes = self.notes.clone();
        for destination in self.destinations() {
            let queue = QueueName::new(channel, destination);
            notes.extend(check_queue(transaction, queue)?);
        }
        let effects = Vec::from_iter(self.runs.iter().map(|(_, effects)| effects));
        let valid = transaction.check_state(channel, self.turn, &effects)?;
        ensure!(valid == effects.len(), Obstacle::StateChanged);
        if let Some(arrival) = &self.reinspected {
            match transaction.readmit(&locked, arrival, now.is_in_conflict())? {
                DuplicateCheck::Yes => {}
                DuplicateCheck::Repeats(original) => bail!(Obstacle::SkippedDuplicate(original)),
                DuplicateCheck::ConflictsWith(original) => {
                    bail!(Obstacle::DuplicateConflict(original))
                }
            }
        }

        if let Some(key) = &self.catalog_key {
            transaction.enter_in_catalog(channel, key, id)?;
        }

        let runs = (self.runs.iter()).map(|(occasion, effects)| (id, occasion, effects));
        transaction.save_effects(channel, &Vec::from_iter(runs))?;
        if let Some((revision, extent)) = &self.revision {
            transaction.note_revision(channel, revision)?;
            transaction.set_revision(id, &revision.whole, *extent)?;
        }
        let mut deliveries = Vec::new();
        match &self.change {
            Change::Requeue(requeue) => {
                deliveries =
                    transaction.requeue(&locked, &self.affected, requeue, &self.withdrawal)?;
            }
            Change::Fail(fault) => transaction.fail_message(&locked, fault)?,
            Change::Receive { fresh, .. } => {
                if *fresh {
                    transaction.ask_anew(id)?;
                }
                transaction.receive_again(&locked)?;
            }
        }
        Ok(Applied { deliveries, notes })
    }

    /// What its scripts did, each with their channel.
    fn effects(&self) -> impl Iterator<Item = (&str, &Effects)> {
        let channel = self.message.channel.as_str();
        self.runs.iter().map(move |(_, effects)| (channel, effects))
    }

    fn changes_state(&self) -> bool {
        self.effects().any(|(_, it)| !it.writes.is_empty())
    }

    /// The deliveries that it adds.
    pub fn planned(&self) -> impl Iterator<Item = &Planned> {
        let deliveries = match &self.change {
            Change::Requeue(requeue) => requeue.deliveries.as_slice(),
            Change::Fail(_) | Change::Receive { .. } => &[],
        };
        deliveries.iter().map(|(planned, _)| planned)
    }

    pub fn rejects(&self) -> bool {
        matches!(&self.change, Change::Requeue(requeue) if requeue.is_rejected)
    }

    /// The first failure of a transform, whether the channel's or a destination's.
    pub fn fault(&self) -> Option<&Fault> {
        if let Change::Fail(fault) = &self.change {
            return Some(fault);
        }
        self.planned().find_map(|it| it.output.as_ref().err())
    }

    /// An attempt at any destination raises the message's version. So a plan for only some
    /// destinations just needs their own deliveries to be unchanged.
    fn is_still_valid(&self, now: &MessageSnapshot) -> bool {
        if now.version == self.message.version {
            return true;
        }
        matches!(self.affected, AffectedDestinations::Only(_))
            && self.message.own_error.is_none()
            && now.own_error.is_none()
            && self.affected_deliveries(now) == self.affected_deliveries(&self.message)
    }

    fn affected_deliveries<'a>(&self, message: &'a MessageSnapshot) -> Vec<&'a CurrentDelivery> {
        let all = message.deliveries.iter();
        Vec::from_iter(all.filter(|delivery| self.affected.includes(&delivery.destination)))
    }

    fn destinations(&self) -> BTreeSet<&String> {
        match &self.change {
            Change::Receive { destinations, .. } => destinations.iter().collect(),
            _ => self.planned().map(|planned| &planned.destination).collect(),
        }
    }

    fn bytes(&self) -> usize {
        let outputs = self.planned().filter_map(|each| each.output.as_ref().ok());
        let payloads = (outputs.map(|output| &output.payload))
            .chain(self.reinspected.iter().map(|arrival| &arrival.payload));
        let records = self.effects().map(|(_, effects)| effects.record.bytes());
        let contents = payloads.map(|payload| payload.content.len());
        contents.chain(records).sum()
    }
}

/// Refuses a revoked queue. For any other stopped queue, it returns a note on how to resume it.
pub fn check_queue(transaction: &mut Transaction, queue: QueueName) -> Result<Option<String>> {
    match transaction.queue_status(&queue)?.state {
        QueueState::Active => Ok(None),
        state @ QueueState::Revoked => Err(Obstacle::ConnectionInactive { queue, state }.into()),
        state => Ok(Some(format!(
            "{queue} is {state}; {}",
            how_to_resume(&queue, state)
        ))),
    }
}

/// Locks the state that a batch uses, which must come before the first of its messages is locked.
pub fn lock_state_of<T>(
    transaction: &mut Transaction,
    plans: &[(T, Result<Plan, Obstacle>)],
) -> Result<()> {
    let plans = plans.iter().filter_map(|(_, plan)| plan.as_ref().ok());
    transaction.lock_state(plans.flat_map(Plan::effects))
}

/// Plans as many of `items` as fit one transaction, and at least one. Trouble on the host, or the
/// outage of a look-up, would fail all of them, so it ends the run, which can be resumed.
pub fn plan_batch<T: Copy>(
    items: &[T],
    mut plan: impl FnMut(T) -> Result<Plan>,
) -> Result<Vec<(T, Result<Plan, Obstacle>)>> {
    let (mut plans, mut bytes) = (Vec::new(), 0);
    for &item in items.iter().take(PLANS_PER_TRANSACTION) {
        let planned = Obstacle::catch(plan(item))?;
        if let Err(trouble) = &planned
            && trouble.stops_a_run()
        {
            bail!(trouble.refusal("the next message"));
        }
        bytes += planned.as_ref().map_or(0, Plan::bytes);
        // The next message must read what this one has written.
        let changes_state = planned.as_ref().is_ok_and(Plan::changes_state);
        plans.push((item, planned));
        if changes_state || bytes >= BYTES_PER_TRANSACTION {
            break;
        }
    }
    Ok(plans)
}
