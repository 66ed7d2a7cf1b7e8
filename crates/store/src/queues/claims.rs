//! A queue worker's side of the store: taking a queue over, and claiming a window of it.
//!
//! A worker does not wait for a commit between two sends. Instead it claims what it is about to
//! send, so that whoever takes the queue over knows which deliveries may have gone out.

use std::collections::HashSet;
use std::num::NonZeroU32;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use super::send_log::{Noted, Notes};
use super::state::QueueToken;
use crate::Transaction;
use crate::deliveries::Attempt;
use crate::messages::NewMessage;
use crate::sql::{Lock, Packed, each_id, params, row, select};
use pathways_model::{
    ContentPolicy, DeliveryId, Ending, EventId, LateRefusal, MessageId, QueueName, QueueState,
    Verdict,
};

row! {
    /// A delivery in its queue.
    #[derive(Clone, Debug)]
    pub struct Waiting {
        pub id: DeliveryId,
        pub message: MessageId,
        pub event_id: EventId,
        pub bytes: usize,
        pub attempts: u32,
        pub next_attempt_at: Option<Timestamp>,
        pub received_at: Timestamp,
        pub message_bytes: usize,
    }
}

/// One step of a worker: what it has finished, and what it wants to hold next.
#[derive(Clone, Debug)]
pub struct Advance {
    pub queue: QueueName,
    pub token: QueueToken,
    pub attempts: Vec<Attempt>,
    /// They may be about these attempts, or earlier ones.
    pub late_refusals: Vec<LateRefusal>,
    /// What it has claimed before and still holds.
    pub held: Vec<DeliveryId>,
    pub wanted: Vec<DeliveryId>,
    /// The queue's version when `wanted` was chosen.
    pub version: i64,
    pub hold_after: Option<NonZeroU32>,
    pub content: ContentPolicy,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AdvanceResult {
    Granted,
    /// The attempts are recorded, but the queue has changed: nothing that is unsent may go out.
    Changed,
    /// As `Changed`, and these attempts are what stopped the queue.
    Stopped(QueueState),
    /// Another worker has the queue. Nothing was recorded.
    TakenOver,
}

impl Transaction<'_> {
    /// Takes a queue over, and settles what the worker before had claimed. Returns the new token,
    /// and how many deliveries are now possible duplicates.
    pub fn take_queue(
        &mut self,
        queue: &QueueName,
        notes: &Notes,
        content: ContentPolicy,
    ) -> Result<(QueueToken, usize)> {
        self.interrupt_queue(queue)?;
        let (old_token, claimed) = self.claims_on(queue)?;
        // One that was skipped meanwhile may have gone out all the same.
        let unrecorded: Vec<(DeliveryId, MessageId)> = self.query_all(
            select!(
                [id],
                "SELECT id, message_id FROM deliveries WHERE id = {id} AND state <> 'delivered'"
            ),
            each_id(&claimed),
        )?;
        let now = self.now();
        let recover = |(id, message)| {
            let again = Verdict::RetryAfter(Duration::ZERO);
            let interrupted = |at| Attempt::interrupted(id, message, at, again);
            match notes.about(old_token, id) {
                Noted::NotSent => None,
                Noted::Unknown => Some(interrupted(now)),
                Noted::Delivered { at, duration } => Some(Attempt {
                    duration,
                    sent: Ending::Done.into(),
                    verdict: Verdict::Delivered,
                    ..interrupted(at)
                }),
            }
        };
        let attempts = Vec::from_iter(unrecorded.into_iter().filter_map(recover));
        self.record_attempts(&attempts, content)?;
        self.retry_now(queue)?;

        let token = QueueToken(rand::random());
        self.execute(
            "UPDATE queues SET token = $3, claimed = NULL WHERE channel = $1 AND destination = $2",
            params![&queue.channel, &queue.destination, token.0],
        )?;
        let unclear = attempts.iter().filter(|a| a.verdict != Verdict::Delivered);
        Ok((token, unclear.count()))
    }

    /// Locks a queue, and says whether it is still this worker's.
    pub fn lock_own_queue(&mut self, queue: &QueueName, token: QueueToken) -> Result<bool> {
        let found: Option<i64> = self.query_one(
            select!(
                [channel, destination, token],
                Lock::Update,
                "SELECT version FROM queues
                 WHERE channel = {channel} AND destination = {destination} AND token = {token}"
            ),
            params![&queue.channel, &queue.destination, token.0],
        )?;
        Ok(found.is_some())
    }

    /// The token of a queue's worker, and the deliveries that it has claimed.
    pub(super) fn claims_on(
        &mut self,
        queue: &QueueName,
    ) -> Result<(Option<QueueToken>, Vec<i64>)> {
        let row: Option<(Option<i64>, Option<Packed>)> = self.query_one(
            "SELECT token, claimed FROM queues WHERE channel = $1 AND destination = $2",
            params![&queue.channel, &queue.destination],
        )?;
        let (token, claimed) = row.unwrap_or_default();
        Ok((token.map(QueueToken), claimed.unwrap_or_default().0))
    }

    /// The ids at the head of a queue. There is no cursor: ids may commit out of order.
    pub fn queue_head(&mut self, queue: &QueueName, limit: usize) -> Result<Vec<DeliveryId>> {
        self.query(
            "SELECT id FROM deliveries WHERE channel = $1 AND destination = $2
             AND finished_at IS NULL AND awaited_until IS NULL AND outside_queue IS NULL
             ORDER BY id LIMIT $3",
            params![&queue.channel, &queue.destination, limit],
        )
    }

    pub fn waiting(&mut self, ids: &[DeliveryId]) -> Result<Vec<Waiting>> {
        self.query_all(
            select!(
                [id],
                "SELECT d.id, message_id, event_id, d.bytes, attempts, next_attempt_at,
                     received_at, m.bytes
                 FROM deliveries d JOIN messages m ON m.id = message_id WHERE d.id = {id}"
            ),
            each_id(ids),
        )
    }

    pub fn advance_queue(&mut self, step: &Advance) -> Result<AdvanceResult> {
        let (channel, destination) = (&step.queue.channel, &step.queue.destination);
        let row: Option<(QueueState, i64, u32)> = self.query_one(
            select!(
                [channel, destination, token],
                Lock::Update,
                "SELECT state, version, failures_in_a_row FROM queues
                 WHERE channel = {channel} AND destination = {destination} AND token = {token}"
            ),
            params![channel, destination, step.token.0],
        )?;
        let Some((state, version, mut failures)) = row else {
            return Ok(AdvanceResult::TakenOver);
        };
        let mut attempts = step.attempts.clone();
        let skipped = self.skipped_in_flight(&attempts)?;
        let stop = stop_for(&mut attempts, &skipped, &mut failures, step.hold_after);
        self.record_with_late_refusals(step, attempts)?;

        let advanced = match stop {
            Some((stopped, reason)) if state == QueueState::Active => {
                self.set_queue_state(&step.queue, stopped, Some(&reason))?;
                AdvanceResult::Stopped(stopped)
            }
            _ if state == QueueState::Active && version == step.version => AdvanceResult::Granted,
            _ => AdvanceResult::Changed,
        };
        let granted = step
            .wanted
            .iter()
            .filter(|_| advanced == AdvanceResult::Granted);
        let claimed = Packed(step.held.iter().chain(granted).map(|id| id.0).collect());
        self.execute(
            "UPDATE queues SET claimed = $3, failures_in_a_row = $4
             WHERE channel = $1 AND destination = $2",
            params![channel, destination, claimed, failures],
        )?;
        Ok(advanced)
    }

    /// About how much content these outcomes pass on to other channels, or have erased.
    pub fn bytes_to_record(&mut self, advance: &Advance) -> Result<usize> {
        let attempts = &advance.attempts;
        let hops = attempts.iter().filter_map(|it| it.hop.as_deref());
        let passed_on: usize = hops.map(NewMessage::bytes).sum();
        if advance.content != ContentPolicy::DropAfterDelivery {
            return Ok(passed_on);
        }
        let sizes: Vec<usize> = self.query_all(
            select!([id], "SELECT bytes FROM messages WHERE id = {id}"),
            attempts.iter().map(|attempt| params![attempt.message]),
        )?;
        Ok(passed_on + sizes.iter().sum::<usize>())
    }

    /// Records a step's attempts, and then the refusals, which may correct some of those.
    fn record_with_late_refusals(&mut self, step: &Advance, attempts: Vec<Attempt>) -> Result<()> {
        if step.late_refusals.is_empty() {
            return self.record_attempts(&attempts, step.content);
        }
        let refused = HashSet::<_>::from_iter(step.late_refusals.iter().map(|it| it.message));
        // All at once, since locks are taken in order of id.
        let attempted = attempts.iter().map(|it| it.message);
        self.lock_messages(attempted.chain(refused.iter().copied()))?;
        let (corrected, others): (Vec<_>, Vec<_>) =
            (attempts.into_iter()).partition(|it| refused.contains(&it.message));
        self.record_attempts(&others, step.content)?;
        self.record_attempts(&corrected, ContentPolicy::Keep)?;
        self.record_late_refusals(&step.queue, &step.late_refusals)
    }

    /// The deliveries that left their queue before these attempts failed.
    fn skipped_in_flight(&mut self, attempts: &[Attempt]) -> Result<Vec<DeliveryId>> {
        let failed = attempts.iter().filter(|it| it.verdict == Verdict::Failed);
        self.query_all(
            select!(
                [id],
                "SELECT id FROM deliveries WHERE id = {id} AND finished_at IS NOT NULL"
            ),
            failed.map(|attempt| params![attempt.delivery]),
        )
    }
}

/// Counts failures in a row, and says whether these attempts stop the queue. The delivery that
/// brings on a hold stays at the head, so that nothing overtakes it unless an operator says so.
fn stop_for(
    attempts: &mut [Attempt],
    skipped: &[DeliveryId],
    failures: &mut u32,
    hold_after: Option<NonZeroU32>,
) -> Option<(QueueState, String)> {
    let mut stop = None;
    for attempt in attempts {
        match (attempt.verdict, attempt.sent.ending.unjudged()) {
            (Verdict::Delivered, _) => *failures = 0,
            (Verdict::Failed, Ending::Gone) => {
                stop = Some((QueueState::Disabled, "the receiver answered 410".to_owned()));
            }
            (Verdict::Failed, ending)
                if !ending.is_withheld() && !skipped.contains(&attempt.delivery) =>
            {
                *failures = failures.saturating_add(1);
                if hold_after.is_some_and(|limit| *failures >= limit.get()) {
                    attempt.verdict = Verdict::RetryAfter(Duration::ZERO);
                    let reason = format!("{failures} failed in a row ({})", ending.error());
                    stop = Some((QueueState::Held, reason));
                }
            }
            _ => {}
        }
    }
    stop
}
