//! Recording how attempts ended, and what that does to deliveries and their messages.

use std::cmp::Reverse;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

use crate::Transaction;
use crate::messages::NewMessage;
use crate::sql::{Json, Params, Sql, each_id, params, row, select, update};
use crate::vault::Sealed;
use pathways_model::{
    ContentPolicy, DeliveryId, DeliveryState, Ending, ErrorSummary, Fault, MessageId, Sent, Stage,
    TakenEntries, Verdict,
};

/// One try at a delivery.
#[derive(Clone, Debug)]
pub struct Attempt {
    pub delivery: DeliveryId,
    pub message: MessageId,
    pub started_at: Timestamp,
    pub duration: Duration,
    pub sent: Sent,
    pub verdict: Verdict,
    /// For a `channel` destination, the message to store there in the same transaction.
    pub hop: Option<Box<NewMessage>>,
    /// How long the deliveries that it releases stay out of their queues, for a late refusal.
    pub delays_children: Option<Duration>,
}

impl Attempt {
    /// A send that this machine could not begin uses up none of `retry.attempts`.
    fn counts(&self) -> bool {
        !self.sent.ending.is_out_of_descriptors() || self.verdict == Verdict::Failed
    }

    /// An attempt that an engine may have made before it died.
    pub(crate) fn interrupted(
        delivery: DeliveryId,
        message: MessageId,
        started_at: Timestamp,
        verdict: Verdict,
    ) -> Self {
        let hint = "the engine stopped before it recorded an answer; the receiver may have it";
        Self {
            delivery,
            message,
            started_at,
            duration: Duration::ZERO,
            sent: Ending::unclear("interrupted", hint).into(),
            verdict,
            hop: None,
            delays_children: None,
        }
    }
}

row! {
    struct Before {
        channel: String,
        destination: String,
        state: DeliveryState,
        attempts: u32,
        superseded: bool,
        error: Option<ErrorSummary>,
    }
}

impl Transaction<'_> {
    /// Records attempts, at most one for each delivery, and none of one that is purged.
    pub fn record_attempts(&mut self, attempts: &[Attempt], content: ContentPolicy) -> Result<()> {
        let messages = self.lock_messages(attempts.iter().map(|attempt| attempt.message))?;
        let before: Vec<Vec<Before>> = self.query_each(
            select!(
                [id],
                "SELECT channel, destination, state, attempts, superseded, error FROM deliveries
                 WHERE id = {id} AND compacted = 0"
            ),
            attempts.iter().map(|attempt| params![attempt.delivery]),
        )?;
        let (mut rows, mut changes) = (Vec::new(), Vec::new());
        let (mut replies, mut hops, mut for_replays) = (Vec::new(), Vec::new(), Vec::new());
        for (attempt, before) in attempts.iter().zip(&before) {
            let Some(before) = before.first() else {
                continue;
            };
            // An operator may have skipped it meanwhile. A hop can still be left undone; what went
            // out over a wire is recorded as it happened.
            let is_moot = attempt.hop.is_some() && !before.state.is_waiting();
            if is_moot || before.state == DeliveryState::Delivered {
                continue;
            }
            if attempt.counts() {
                rows.push(attempt_row(attempt, before.attempts + 1));
            }
            changes.push(self.delivery_change(attempt, before)?);
            hops.extend(attempt.hop.as_deref());
            replies.push((attempt.delivery, &attempt.sent, attempt.verdict));
            if before.superseded {
                for_replays.extend(self.attempt_for_replay(attempt)?);
            }
        }
        self.execute_each(
            Sql::insert(
                "attempts (delivery_id, number, started_at, duration_ms, reply, error,
                     may_have_acted)",
            ),
            rows,
        )?;
        self.execute_each(
            update!(
                "deliveries",
                [state, next, finished, error, detail, ambiguous, tries],
                "state = {state}, next_attempt_at = {next}, finished_at = {finished},
                 error = {error}, error_detail = {detail}, ambiguous = ambiguous | {ambiguous},
                 attempts = attempts + {tries}"
            ),
            changes,
        )?;
        self.store_replies(&replies)?;
        self.store_arrivals(&hops)?;

        self.settle_and_drop(&messages, content)?;
        let delay = |it: &Attempt| Some((it.message, it.delays_children?));
        self.delay_children(&Vec::from_iter(attempts.iter().filter_map(delay)))?;
        if for_replays.is_empty() {
            return Ok(());
        }
        self.record_attempts(&for_replays, content)
    }

    /// A send that got no reply leaves the one before it in place.
    pub(crate) fn store_replies(&mut self, sends: &[(DeliveryId, &Sent, Verdict)]) -> Result<()> {
        let mut rows = Vec::new();
        for &(id, sent, verdict) in sends {
            let is_delivered = verdict == Verdict::Delivered;
            // The headers of a success are worth keeping even if its body could not be read.
            if sent.reply.is_some() || (is_delivered && sent.status.is_some()) {
                rows.push(params![id, self.seal_reply(id, sent, is_delivered)?]);
            }
        }
        self.execute_each(
            Sql::upsert(
                "replies (id, sealed)",
                "id",
                "DO UPDATE SET sealed = excluded.sealed",
            ),
            rows,
        )
    }

    /// For each delivery, the entries of a FHIR batch that its receiver has taken, from it or from
    /// the deliveries that it replays. A replay of one that was delivered starts afresh.
    pub fn taken_entries(&mut self, ids: &[DeliveryId]) -> Result<Vec<TakenEntries>> {
        let tried: Vec<Vec<(DeliveryId, DeliveryState)>> = self.query_each(
            select!(
                [id],
                "SELECT tried.id, tried.state FROM deliveries own
                 JOIN deliveries tried ON tried.message_id = own.message_id
                     AND tried.destination = own.destination AND tried.place = own.place
                 WHERE own.id = {id} AND tried.attempts > 0"
            ),
            each_id(ids),
        )?;
        let mut all = Vec::new();
        for mut tried in tried {
            tried.sort_by_key(|(id, _)| Reverse(*id));
            let mut taken = None;
            for (id, state) in tried {
                if taken.is_some() || state == DeliveryState::Delivered {
                    break;
                }
                taken = self.load_taken_entries(id)?;
            }
            all.push(taken.unwrap_or_default());
        }
        Ok(all)
    }

    fn delivery_change(&mut self, attempt: &Attempt, before: &Before) -> Result<Params<'static>> {
        let (state, next_attempt_at) = match attempt.verdict {
            Verdict::Delivered => (DeliveryState::Delivered, None),
            _ if !before.state.is_waiting() => (before.state, None),
            Verdict::RetryAfter(wait) => (DeliveryState::Retrying, Some(self.now() + wait)),
            Verdict::Failed => (DeliveryState::Failed, None),
        };
        let (channel, destination) = (&before.channel, &before.destination);
        (self.count_changes).delivery(channel, destination, Some(before.state), Some(state));
        let missed = attempt.verdict != Verdict::Delivered;
        let error = missed.then(|| match &before.error {
            // It keeps the cause for which it left its queue. The attempt has its own row.
            Some(cause) if !before.state.is_waiting() => cause.clone(),
            _ => attempt.sent.ending.error(),
        });
        let judgement = attempt.sent.ending.judgement();
        Ok(params![
            attempt.delivery,
            state,
            next_attempt_at,
            (!state.is_waiting()).then_some(self.now()),
            error.map(Json),
            self.seal_detail(Sealed::DeliveryError, attempt.delivery.0, judgement)?,
            missed && attempt.sent.ending.may_have_acted(),
            u32::from(attempt.counts()),
        ])
    }

    /// Fails what a sender was waiting for until before `deadline`, and which its node left undone.
    pub fn fail_abandoned(&mut self, channels: &[String], deadline: Timestamp) -> Result<()> {
        let attempts = self.abandoned_attempts(deadline)?;
        self.record_attempts(&attempts, ContentPolicy::Keep)?;
        let fault = Fault::new(Stage::Transform, "interrupted")
            .with_hint("the engine stopped while the sender waited; the sender owns the retry");
        let ids = self.abandoned_messages(channels, deadline)?;
        self.fail_if_received(ids, &fault)
    }

    pub fn has_abandoned(&mut self, channels: &[String], deadline: Timestamp) -> Result<bool> {
        Ok(!self.abandoned_attempts(deadline)?.is_empty()
            || !self.abandoned_messages(channels, deadline)?.is_empty())
    }

    fn abandoned_attempts(&mut self, deadline: Timestamp) -> Result<Vec<Attempt>> {
        let rows = self.query(
            "SELECT id, message_id, queued_at FROM deliveries
             WHERE finished_at IS NULL AND awaited_until IS NOT NULL AND awaited_until < $1",
            params![deadline],
        )?;
        let attempt = |(id, message, at)| Attempt::interrupted(id, message, at, Verdict::Failed);
        Ok(rows.into_iter().map(attempt).collect())
    }

    fn abandoned_messages(
        &mut self,
        channels: &[String],
        deadline: Timestamp,
    ) -> Result<Vec<MessageId>> {
        self.query_all(
            select!(
                [channel, deadline],
                "SELECT id FROM messages
                 WHERE channel = {channel} AND state = 'received' AND awaited_until < {deadline}"
            ),
            channels.iter().map(|channel| params![channel, deadline]),
        )
    }
}

fn attempt_row(attempt: &Attempt, number: u32) -> Params<'static> {
    let ending = &attempt.sent.ending;
    params![
        attempt.delivery,
        number,
        attempt.started_at,
        attempt.duration.as_millis() as u64,
        ending.reply(),
        (attempt.verdict != Verdict::Delivered).then(|| Json(ending.error())),
        ending.may_have_acted(),
    ]
}
