//! Pausing, resuming, revoking and approving a destination, skipping its head, testing it, and
//! moving its backlog.
//!
//! All but a move work even while the channel's file has a fault, since the engine then runs the last good
//! version.

mod backlog;
mod connection_test;
mod lookup;
mod skip;
#[cfg(test)]
mod tests;

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::operator::{Operator, Refusal, RefusalKind};
pub use backlog::{BacklogMove, MoveReport, MoveRequest};
pub use connection_test::{TestResult, latest_test, test};
use pathways_model::{QueueName, QueueState};
use pathways_store::Transaction;
pub use skip::{Skip, skip};

/// What an operator can ask of a destination's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DestinationAction {
    Pause,
    Resume,
    Revoke,
    Approve,
}

impl DestinationAction {
    /// The new state, or `None` if the action is refused. Only an approval ends a revocation.
    fn applied_to(self, state: QueueState) -> Option<QueueState> {
        match (self, state) {
            (Self::Revoke, _) => Some(QueueState::Revoked),
            (Self::Approve, QueueState::Revoked) => Some(QueueState::Active),
            (Self::Approve, other) => Some(other),
            (Self::Pause | Self::Resume, QueueState::Revoked) => None,
            (Self::Pause, _) => Some(QueueState::Paused),
            (Self::Resume, _) => Some(QueueState::Active),
        }
    }

    /// The action and the outcome in the audit log.
    fn audit_words(self) -> (&'static str, &'static str) {
        match self {
            Self::Pause => ("destination-pause", "paused"),
            Self::Resume => ("destination-resume", "resumed"),
            Self::Revoke => ("destination-revoke", "revoked"),
            Self::Approve => ("destination-approve", "approved"),
        }
    }
}

#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct DestinationChange {
    pub channel: String,
    pub destination: String,
    pub state: QueueState,
    pub was: QueueState,
    /// Present if the outputs that were gathered for a batch go now.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub sends_batch: bool,
}

/// `seen` is the state that the operator was shown. The action is refused if that has changed.
pub fn change_state(
    operator: &Operator,
    queue: &QueueName,
    action: DestinationAction,
    seen: Option<QueueState>,
) -> Result<DestinationChange> {
    if action == DestinationAction::Approve && operator.reason.is_none() {
        let text =
            "an approval needs a reason for the audit log; add --reason, or `reason` in the API";
        return Err(RefusalKind::Invalid.because("reason_required", text).into());
    }
    lookup::check_exists(operator, queue)?;
    let (audited_as, done) = action.audit_words();
    let (was, state, sends_batch) = operator.store.write(|transaction| {
        let was = transaction.interrupt_queue(queue)?.state;
        check_unchanged(queue, seen, was)?;
        let state = action.applied_to(was);
        if let Some(state) = state.filter(|state| *state != was) {
            transaction.set_queue_state(queue, state, None)?;
        }
        if state == Some(QueueState::Active) {
            transaction.retry_now(queue)?;
        }
        let resumes_active = action == DestinationAction::Resume && was == QueueState::Active;
        let sends_batch = resumes_active && send_gathered(transaction, queue)?;
        transaction.announce()?;
        let outcome = match state {
            None => "refused",
            Some(state) if state == was && action != DestinationAction::Resume => "unchanged",
            Some(_) => done,
        };
        let entry = operator.entry(audited_as, outcome).queue(queue);
        let entry = entry.detail("sendsBatch", sends_batch.then_some(true));
        transaction.audit(entry.detail("was", was))?;
        Ok((was, state, sends_batch))
    })?;
    Ok(DestinationChange {
        channel: queue.channel.clone(),
        destination: queue.destination.clone(),
        state: state.ok_or_else(|| revoked(queue))?,
        was,
        sends_batch,
    })
}

/// While a batch is due or is being retried, an operator means that one. What has gathered behind
/// it then keeps its time.
fn send_gathered(transaction: &mut Transaction, queue: &QueueName) -> Result<bool> {
    let due = transaction.batch_plan(queue)?.and_then(|plan| plan.due);
    let first = transaction.queue_head(queue, 1)?.pop();
    if due
        .zip(first)
        .is_some_and(|(due, first)| first <= due.through)
    {
        return Ok(false);
    }
    transaction.ask_for_batch(queue)
}

fn check_unchanged(
    queue: &QueueName,
    seen: Option<QueueState>,
    now: QueueState,
) -> Result<(), Refusal> {
    let Some(seen) = seen.filter(|seen| *seen != now) else {
        return Ok(());
    };
    let text = format!("destination {queue} is no longer {seen}, but {now}; look at it again");
    Err(RefusalKind::Conflict.because("state_changed", text))
}

/// The refusal of anything that would bypass a revocation.
pub fn revoked(queue: &QueueName) -> Refusal {
    let text = format!(
        "destination {queue} is revoked, and stays so until `pathways destination approve {queue} \
         --reason TEXT`"
    );
    RefusalKind::Conflict.because("connection_inactive", text)
}
