//! Resubmitting one failure, which is allowed only where that cannot double an effect.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::list::{Fence, Fences, ReplayClass};
use crate::config::Channel;
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use crate::operations::replay::{
    Change, Obstacle, PARTLY_REPLAYED, Plan, Planner, check_queue, destination_of, reinspect,
};
use pathways_model::{DeliveryId, MessageId};
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pathways_store::failures::{Failure, FailureQueue, QueueFilter};
use pathways_store::replay::{AffectedDestinations, MessageSnapshot};

/// The failure is queued. That is not to say that it is delivered.
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Resubmitted {
    pub id: i64,
    pub queue: String,
    /// Always `queued`.
    pub outcome: String,
    pub message_id: MessageId,
    /// The delivery that takes the failed one's place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub delivery_id: Option<DeliveryId>,
    /// If not, it waits for the next start.
    pub engine_running: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// `id` is a message's in an inbound queue, and a delivery's in an outbound one. With `fresh`,
/// scripts ask anew what they were told before.
pub fn resubmit(
    operator: &Operator,
    id: i64,
    filter: &QueueFilter,
    fresh: bool,
) -> Result<Resubmitted> {
    resubmit_with(&Planner::new(operator), id, filter, fresh)
}

/// Refuses as [`resubmit`] would, and otherwise names the failure. It changes nothing.
pub fn preview_resubmit(
    operator: &Operator,
    id: i64,
    filter: &QueueFilter,
    fresh: bool,
) -> Result<String> {
    preview_with(&Planner::new(operator), id, filter, fresh)
}

pub(super) fn preview_with(
    planner: &Planner,
    id: i64,
    filter: &QueueFilter,
    fresh: bool,
) -> Result<String> {
    let store = &planner.operator.store;
    let (failure, class, message) = store.read(|t| find(t, id, filter))?;
    let checked =
        plan(planner, &failure, class, message, fresh).and_then(|_| match &failure.queue {
            FailureQueue::Outbound(queue) => store.read(|t| check_queue(t, queue.clone())),
            FailureQueue::Inbound(_) => Ok(None),
        });
    Obstacle::refuse(&subject(&failure), checked)?;
    Ok(subject(&failure))
}

pub(super) fn resubmit_with(
    planner: &Planner,
    id: i64,
    filter: &QueueFilter,
    fresh: bool,
) -> Result<Resubmitted> {
    let operator = &planner.operator;
    let entry = |outcome| {
        let entry = operator.entry("resubmit", outcome).detail("id", id);
        entry.detail("fresh", fresh.then_some(true))
    };
    let found = operator.store.read(|t| find(t, id, filter));
    let (failure, class, message) = operator.audit_refusal(found, entry("refused"))?;
    let with_subject = |entry: Entry| {
        let entry = entry.message(failure.row.message);
        match &failure.queue {
            FailureQueue::Inbound(channel) => entry.channel(channel),
            FailureQueue::Outbound(queue) => entry.queue(queue),
        }
    };
    let applied = plan(planner, &failure, class, message, fresh).and_then(|plan| {
        operator.store.write(|transaction| {
            let applied = plan.apply(transaction)?;
            transaction.audit(with_subject(entry("queued")))?;
            Ok(applied)
        })
    });
    let applied = Obstacle::refuse(&subject(&failure), applied);
    let applied = operator.audit_refusal(applied, with_subject(entry("refused")))?;
    Ok(Resubmitted {
        id,
        queue: failure.queue.to_string(),
        outcome: "queued".to_owned(),
        message_id: failure.row.message,
        delivery_id: applied.deliveries.first().copied(),
        engine_running: operator.store.engine_is_running(),
        notes: applied.notes,
    })
}

/// Reads the failure, its class and its message from one snapshot.
fn find(
    transaction: &mut Transaction,
    id: i64,
    filter: &QueueFilter,
) -> Result<(Failure, ReplayClass, MessageSnapshot)> {
    let mut found = Vec::new();
    for queue in transaction.failure_queues(filter)? {
        found.extend(transaction.failures_in(&queue, id..=id, 1)?);
    }
    if let [first, second, ..] = &found[..] {
        let text = format!(
            "{id} has failed in both {} and {}; name one with --queue",
            first.queue, second.queue
        );
        bail!(RefusalKind::Conflict.because("queue_ambiguous", text));
    }
    let Some(failure) = found.pop() else {
        bail!(no_failure(transaction, id, filter)?);
    };
    let class = ReplayClass::of(transaction, &failure)?;
    let message = transaction.snapshot(failure.row.message)?;
    Ok((failure, class, message.ok_or(Obstacle::Missing)?))
}

/// Tells apart an id that is not failed, as after a first resubmit, and one that does not exist.
fn no_failure(transaction: &mut Transaction, id: i64, filter: &QueueFilter) -> Result<Refusal> {
    let mut queues = Vec::new();
    if let Some(message) = transaction.snapshot(MessageId(id))? {
        queues.push(FailureQueue::Inbound(message.channel));
    }
    if let Some(delivery) = transaction.carrier(DeliveryId(id))? {
        queues.push(FailureQueue::Outbound(delivery.queue()));
    }
    let advice = "`pathways failures list --exact-ids` lists the failures";
    Ok(if queues.iter().any(|queue| filter.matches(queue)) {
        let text = format!("{id} is not failed, so nothing was done; {advice}");
        RefusalKind::Conflict.because("not_failed", text)
    } else {
        Refusal::not_found(format!("there is no failure {id}; {advice}"))
    })
}

fn plan(
    planner: &Planner,
    failure: &Failure,
    class: ReplayClass,
    message: MessageSnapshot,
    fresh: bool,
) -> Result<Plan> {
    let operator = &planner.operator;
    let channel = planner.channel(&message.channel)?;
    planner.require_current(&channel)?;
    if let FailureQueue::Outbound(queue) = &failure.queue {
        destination_of(&channel, &queue.destination)?;
    }
    let fence = (operator.store).read(|t| Fences::default().of(t, failure, Some(&channel)))?;
    check_safe(failure, &message, class, fence)?;
    match &failure.queue {
        FailureQueue::Inbound(_) => receive_again(planner, failure, &channel, message, fresh),
        FailureQueue::Outbound(queue) if fresh => {
            let why = "a delivery is resubmitted with its stored output, so nothing is asked anew";
            let command = format!(
                "pathways replay {} --fresh --to {}",
                message.id, queue.destination
            );
            bail!(refusal(failure, "not_transformed", why, Some(command)))
        }
        FailureQueue::Outbound(queue) => {
            let affected = AffectedDestinations::one(&queue.destination);
            let id = DeliveryId(failure.row.id);
            planner.resend(message, &channel, affected, |delivery| delivery.id == id)
        }
    }
}

fn receive_again(
    planner: &Planner,
    failure: &Failure,
    channel: &Channel,
    message: MessageSnapshot,
    fresh: bool,
) -> Result<Plan> {
    let reinspected = reinspect(&message, channel, &planner.received(message.id)?)?;
    if let Some(fault) = reinspected.as_ref().and_then(|it| it.refusal.as_ref()) {
        let why = format!("its source would refuse it again ({fault})");
        bail!(refusal(failure, "still_refused", &why, None));
    }
    let change = Change::Receive {
        destinations: channel.destination_names(),
        fresh,
    };
    Ok(Plan {
        reinspected,
        ..Plan::new(message, channel, AffectedDestinations::All, change)
    })
}

fn check_safe(
    failure: &Failure,
    message: &MessageSnapshot,
    class: ReplayClass,
    fence: Fence,
) -> Result<(), Refusal> {
    let replay = |flags: &str| Some(format!("pathways replay {}{flags}", message.id));
    let own_code = message.own_error.as_ref().map(|error| error.code.as_str());
    let (resend, retransform) = match &failure.queue {
        FailureQueue::Outbound(queue) => (
            replay(&format!(" --resend --to {}", queue.destination)),
            replay(&format!(" --to {}", queue.destination)),
        ),
        FailureQueue::Inbound(_) if own_code == Some(PARTLY_REPLAYED) => {
            (replay(" --only-failed"), None)
        }
        FailureQueue::Inbound(_) => (replay(""), None),
    };
    let (code, why, command) = match class {
        ReplayClass::Safe if fence == Fence::None => return Ok(()),
        ReplayClass::Safe => ("fenced", "a fence holds its key", resend),
        ReplayClass::Ambiguous => (
            "ambiguous",
            "it is ambiguous: a receiver may have acted on it, so ask there first",
            resend,
        ),
        ReplayClass::OwnerManaged => (
            "owner_managed",
            "it is owner-managed: a sender was waiting for the reply, and owns the retry",
            resend,
        ),
        ReplayClass::Compacted => (
            "compacted",
            "it is compacted: a purge has removed its content",
            None,
        ),
        ReplayClass::Unreadable if retransform.is_some() => (
            "unreadable",
            "it is unreadable: its output is damaged, or its destination's transform made none",
            retransform,
        ),
        ReplayClass::Unreadable => (
            "unreadable",
            "it is unreadable: its content is damaged, or its source did not get one whole message",
            None,
        ),
    };
    Err(refusal(failure, code, why, command))
}

fn refusal(failure: &Failure, code: &'static str, why: &str, command: Option<String>) -> Refusal {
    let advice = match command {
        Some(command) => format!("to send it deliberately: {command}"),
        None => format!("to dismiss it: pathways clear {}", failure.row.message),
    };
    let text = format!("{}: refused: {why}; {advice}", subject(failure));
    RefusalKind::Conflict.because(code, text)
}

fn subject(failure: &Failure) -> String {
    format!("{} {}", failure.queue, failure.row.id)
}
