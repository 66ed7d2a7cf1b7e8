//! Replaying one delivery under its event id, as an operation that can be followed to its end.

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::obstacle::Obstacle;
use super::plan::check_queue;
use super::planner::{Planner, check_sendable};
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use pathways_model::{DeliveryId, DeliveryState, EventId, MessageId};
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pathways_store::replay::{
    AffectedDestinations, CurrentDelivery, DeliveredOutput, DeliveryReplay, MessageSnapshot,
};

/// The engine may finish an attempt between reading a delivery and changing it.
const MAX_TRIES: u32 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum OperationState {
    Running,
    /// The receiver took it.
    Succeeded,
    Failed,
}

/// What tells it from a bulk replay or a sync.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum OperationKind {
    DeliveryReplay,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Operation {
    pub operation: String,
    #[schema(inline)]
    pub kind: OperationKind,
    pub state: OperationState,
    pub message_id: MessageId,
    /// The delivery that carries the event this time.
    pub delivery_id: DeliveryId,
    pub event_id: EventId,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// Queues the delivery's output again. If it is still in the queue, it is tried at once instead.
/// `seen` is the state that the operator was shown; the replay is refused if that has changed.
pub fn replay_delivery(
    operator: &Operator,
    id: DeliveryId,
    seen: Option<DeliveryState>,
) -> Result<Operation> {
    let text = "a replay of a delivery needs a reason, for the audit log";
    ensure!(
        operator.reason.is_some(),
        RefusalKind::Invalid.because("reason_required", text)
    );
    let planner = Planner::new(operator);
    let mut tries = 1;
    let error = loop {
        match Obstacle::catch(try_replay(&planner, id, seen)) {
            Ok(Ok(operation)) => return Ok(operation),
            Ok(Err(Obstacle::Changed)) if tries < MAX_TRIES => tries += 1,
            Ok(Err(obstacle)) => break refusal(id, &obstacle).into(),
            Err(error) => break error,
        }
    };
    operator.audit_refusal(Err(error), entry(operator, id, "refused"))
}

/// The state of an operation. It stays known after retention has removed the delivery.
pub fn operation(operator: &Operator, name: &str) -> Result<Operation> {
    operator.store.read(|transaction| {
        let missing = || Refusal::not_found(format!("there is no operation \"{name}\""));
        let job = transaction.find_job::<DeliveryReplay>(name)?;
        let work = job.ok_or_else(missing)?.work;
        let state = match work.ended_as {
            Some(state) => Some(state),
            None => transaction.state_of_replay(&work)?,
        };
        let state = match state {
            Some(DeliveryState::Delivered) => OperationState::Succeeded,
            Some(state) if state.is_waiting() => OperationState::Running,
            _ => OperationState::Failed,
        };
        Ok(Operation::of(name.to_owned(), work, state))
    })
}

impl Operation {
    fn of(operation: String, work: DeliveryReplay, state: OperationState) -> Self {
        Self {
            operation,
            kind: OperationKind::DeliveryReplay,
            state,
            message_id: work.message,
            delivery_id: work.delivery,
            event_id: work.event_id,
            notes: Vec::new(),
        }
    }
}

fn try_replay(planner: &Planner, id: DeliveryId, seen: Option<DeliveryState>) -> Result<Operation> {
    let operator = &planner.operator;
    let (original, message) = operator.store.read(|t| find(t, id))?;
    let queue = original.queue();
    let channel = planner.active_channel(&queue)?;
    check_sendable(&message)?;
    let current = current_delivery(id, &original, &message)?;
    seen.map_or(Ok(()), |seen| check_unchanged(id, seen, &current))?;
    ensure!(current.state != DeliveryState::Blocked, Obstacle::Blocked);
    if planner.stored_delivery(&channel, &current)?.dry_run && !current.state.is_waiting() {
        let text = format!("delivery {id}: refused: {queue} has `dryRun`, and sends nothing");
        bail!(RefusalKind::Conflict.because("connection_inactive", text));
    }
    if current.state.is_waiting() {
        return operator.store.write(|transaction| {
            transaction.interrupt_queue(&queue)?;
            let note = check_queue(transaction, queue.clone())?;
            transaction.retry_now(&queue)?;
            transaction.announce()?;
            let notes = Vec::from_iter(note);
            start_operation(transaction, operator, id, &original, current.id, notes)
        });
    }
    let affected = AffectedDestinations::one(&queue.destination);
    let plan = planner.resend(message, &channel, affected, |each| each.id == current.id)?;
    operator.store.write(|transaction| {
        let mut applied = plan.apply(transaction)?;
        let fresh = applied.deliveries.pop().ok_or(Obstacle::NoStoredOutput)?;
        start_operation(transaction, operator, id, &original, fresh, applied.notes)
    })
}

fn find(
    transaction: &mut Transaction,
    id: DeliveryId,
) -> Result<(DeliveredOutput, MessageSnapshot)> {
    let Some(original) = transaction.carrier(id)? else {
        ensure!(!transaction.delivery_existed(id)?, Obstacle::Missing);
        bail!(Refusal::not_found(format!("there is no delivery {id}")));
    };
    let message = transaction.snapshot(original.message)?;
    Ok((original, message.ok_or(Obstacle::Missing)?))
}

/// The delivery that carries the same event now: this one, or one that a replay put in its place.
fn current_delivery(
    id: DeliveryId,
    original: &DeliveredOutput,
    message: &MessageSnapshot,
) -> Result<CurrentDelivery> {
    let same_event = |delivery: &&CurrentDelivery| delivery.event_id == original.event_id;
    let found = message.deliveries.iter().rfind(same_event).cloned();
    let superseded = || {
        let text = format!(
            "delivery {id}: refused: a replay or a sync has put another event in its place; see \
             `pathways messages show {}`",
            message.id
        );
        RefusalKind::Conflict.because("event_superseded", text)
    };
    Ok(found.ok_or_else(superseded)?)
}

fn check_unchanged(
    id: DeliveryId,
    seen: DeliveryState,
    current: &CurrentDelivery,
) -> Result<(), Refusal> {
    let still_waits = seen.is_waiting() && current.state.is_waiting();
    let change = if current.id != id {
        format!("it has been replayed meanwhile, as delivery {}", current.id)
    } else if current.state != seen && !still_waits {
        format!("it is no longer {seen}, but {}", current.state)
    } else {
        return Ok(());
    };
    let text = format!("delivery {id}: refused: {change}; look again before you replay it");
    Err(RefusalKind::Conflict.because("state_changed", text))
}

fn start_operation(
    transaction: &mut Transaction,
    operator: &Operator,
    asked_for: DeliveryId,
    original: &DeliveredOutput,
    delivery: DeliveryId,
    notes: Vec<String>,
) -> Result<Operation> {
    let name = new_operation_name();
    let work = DeliveryReplay {
        message: original.message,
        delivery,
        event_id: original.event_id.clone(),
        ended_as: None,
    };
    let job = transaction.start_job(&name, work)?;
    let entry = (entry(operator, asked_for, "replayed").message(original.message))
        .queue(&original.queue())
        .detail("operation", &name);
    transaction.audit(entry)?;
    Ok(Operation {
        notes,
        ..Operation::of(name, job.work, OperationState::Running)
    })
}

pub fn new_operation_name() -> String {
    format!("op_{}", hex::encode(rand::random::<[u8; 10]>()))
}

fn entry(operator: &Operator, id: DeliveryId, outcome: &str) -> Entry {
    operator.entry("replay", outcome).detail("deliveryId", id)
}

fn refusal(id: DeliveryId, obstacle: &Obstacle) -> Refusal {
    match obstacle {
        Obstacle::Missing | Obstacle::ContentDropped | Obstacle::Compacted => {
            let text = format!(
                "delivery {id}: refused: its event is no longer stored (event_expired); if the \
                 channel keeps a catalog, `pathways destination sync` sends the present state"
            );
            RefusalKind::Gone.because("event_expired", text)
        }
        _ => obstacle.refusal(&format!("delivery {id}")),
    }
}
