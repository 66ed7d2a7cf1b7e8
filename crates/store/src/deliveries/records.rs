//! Deliveries with their attempts: by message, by queue and by event id.

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::BatchSummary;
use crate::Transaction;
use crate::messages::FEW;
use crate::sql::{
    Columns, Conditions, FromRow, FromValue, Value, each_id, from_row, params, select,
};
use crate::time::Millis;
use pathways_model::{
    BatchId, DeliveryId, DeliveryState, ErrorSummary, EventId, MessageId, QueueName, WaitsFor,
};

/// A delivery may have arrived twice once an attempt that may have acted is followed by another.
const SELECT: &str = "
    SELECT id, event_id, message_id, channel, destination, state, superseded, bytes, queued_at,
        next_attempt_at, CASE WHEN state = 'delivered' THEN finished_at END, finished_at, attempts,
        CASE WHEN ambiguous = 1 AND (finished_at IS NULL OR EXISTS (SELECT 1 FROM attempts a
            WHERE a.delivery_id = d.id AND a.number < d.attempts AND a.may_have_acted = 1))
        THEN 1 ELSE 0 END, error, waits_for, batch_id
    FROM deliveries d";

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    pub id: DeliveryId,
    pub event_id: EventId,
    pub message_id: MessageId,
    pub channel: String,
    pub destination: String,
    pub state: DeliveryState,
    /// A replay has taken its place.
    pub superseded: bool,
    pub bytes: u64,
    pub queued_at: Millis,
    pub next_attempt_at: Option<Millis>,
    pub delivered_at: Option<Millis>,
    pub finished_at: Option<Millis>,
    pub attempts: u32,
    /// The receiver may get it, or have got it, more than once.
    pub possible_duplicate: bool,
    pub last_error: Option<ErrorSummary>,
    /// The destinations that must take the message before this delivery is sent.
    #[schema(value_type = Vec<String>)]
    pub after: Parents,
    /// Left out unless it is, or was, in a batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub batch: Option<BatchSummary>,
    /// Its latest attempts, oldest first.
    pub history: Vec<AttemptRecord>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Parents(pub Vec<String>);

impl FromValue for Parents {
    fn from_value(value: Value<'static>) -> Result<Self> {
        let waits_for = Option::<WaitsFor>::from_value(value)?;
        Ok(Self(waits_for.unwrap_or_default().after))
    }
}

impl Delivery {
    pub fn queue(&self) -> QueueName {
        QueueName::new(&self.channel, &self.destination)
    }
}

from_row! { Delivery:
    id event_id message_id channel destination state superseded bytes queued_at next_attempt_at
    delivered_at finished_at attempts possible_duplicate last_error after; batch history
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct AttemptRecord {
    pub number: u32,
    pub at: Millis,
    pub duration_ms: u64,
    /// `delivered`, or the error's code.
    pub result: String,
    /// The acknowledgement code or HTTP status.
    pub reply: Option<String>,
    pub hint: Option<String>,
    pub may_have_acted: bool,
}

impl FromRow for AttemptRecord {
    fn from_columns(columns: &mut Columns) -> Result<Self> {
        let (result, hint) = match columns.take::<Option<ErrorSummary>>()? {
            Some(error) => (error.code, error.hint),
            None => (DeliveryState::Delivered.to_string(), None),
        };
        Ok(Self {
            result,
            hint,
            number: columns.take()?,
            at: columns.take()?,
            duration_ms: columns.take()?,
            reply: columns.take()?,
            may_have_acted: columns.take()?,
        })
    }
}

#[derive(Clone, Debug, Default)]
pub struct DeliveryFilter {
    pub channel: Option<String>,
    pub destination: Option<String>,
    pub state: Option<DeliveryState>,
    pub before: Option<DeliveryId>,
}

impl DeliveryFilter {
    fn takes(&self, queue: &QueueName) -> bool {
        let fits = |wanted: &Option<String>, name: &str| wanted.as_ref().is_none_or(|w| w == name);
        fits(&self.channel, &queue.channel) && fits(&self.destination, &queue.destination)
    }
}

impl Transaction<'_> {
    /// All of a message's deliveries, oldest first, without their histories.
    pub fn deliveries_of_message(&mut self, id: MessageId) -> Result<Vec<Delivery>> {
        let sql = format!("{SELECT} WHERE message_id = $1 ORDER BY id");
        let rows = self.query(&sql, params![id])?;
        self.with_batches(rows)
    }

    /// Those that exist, in the order given, without their histories.
    pub fn deliveries_by_id(&mut self, ids: &[DeliveryId]) -> Result<Vec<Delivery>> {
        let select = select!([id], "{SELECT} WHERE id = {id}");
        let rows = self.query_all(select, each_id(ids))?;
        self.with_batches(rows)
    }

    fn with_batches(&mut self, rows: Vec<(Delivery, Option<BatchId>)>) -> Result<Vec<Delivery>> {
        let mut ids = Vec::from_iter(rows.iter().filter_map(|(_, batch)| *batch));
        ids.dedup();
        let batches = self.batch_summaries(&ids)?;
        let complete = |(delivery, id): (Delivery, Option<BatchId>)| Delivery {
            batch: batches.iter().find(|it| Some(it.id) == id).cloned(),
            ..delivery
        };
        Ok(rows.into_iter().map(complete).collect())
    }

    /// Gives each delivery its latest `most` attempts.
    pub fn add_histories(&mut self, deliveries: &mut [Delivery], most: u32) -> Result<()> {
        let histories = self.query_each(
            select!(
                [delivery, after],
                "SELECT error, number, started_at, duration_ms, reply, may_have_acted FROM attempts
                 WHERE delivery_id = {delivery} AND number > {after} ORDER BY number"
            ),
            (deliveries.iter()).map(|each| params![each.id, each.attempts.saturating_sub(most)]),
        )?;
        for (delivery, history) in deliveries.iter_mut().zip(histories) {
            delivery.history = history;
        }
        Ok(())
    }

    /// The message that an event id was given for, if this store ever gave that id.
    pub fn message_of_event(&self, EventId(event): &EventId) -> Option<MessageId> {
        let tag_length = self.event_tag("").len();
        let (untagged, tag) = event.split_at_checked(event.len().checked_sub(tag_length)?)?;
        let message = untagged.split('_').nth(1)?.parse().ok()?;
        (self.event_tag(untagged) == tag).then_some(message)
    }

    /// Newest first.
    pub fn find_deliveries(
        &mut self,
        filter: &DeliveryFilter,
        limit: usize,
    ) -> Result<Vec<DeliveryId>> {
        let counts = self.counts()?;
        let mut queues = counts.deliveries;
        queues.retain(|queue, states| {
            filter.takes(queue) && filter.state.is_none_or(|state| states.contains_key(&state))
        });
        let below = Conditions::default()
            .and("d.id < ?", filter.before.unwrap_or(DeliveryId(i64::MAX)))
            .and_if("d.state = ?", filter.state);
        if filter.channel.is_none() && filter.destination.is_none() && filter.state.is_none() {
            return self.newest_deliveries("deliveries d WHERE", below, limit);
        }
        let mut found = Vec::new();
        for queue in queues.keys() {
            let of_channel = counts.messages.get(&queue.channel);
            let messages: u64 = of_channel.map_or(0, |states| states.values().sum());
            let of_queue = (below.clone().and("d.channel = ?", &queue.channel))
                .and("d.destination = ?", &queue.destination);
            for start in query_starts(filter.state, messages) {
                // A full page spares the other queues a search among older rows.
                let newer = of_queue
                    .clone()
                    .and_if("d.id > ?", found.get(limit - 1).copied());
                found.extend(self.newest_deliveries(start, newer, limit)?);
                found.sort_by(|a, b| b.cmp(a));
                found.truncate(limit);
            }
        }
        Ok(found)
    }

    fn newest_deliveries(
        &mut self,
        start: &str,
        filter: Conditions,
        limit: usize,
    ) -> Result<Vec<DeliveryId>> {
        let clause = filter.sql();
        let sql = format!("SELECT d.id FROM {start} {clause} ORDER BY 1 DESC LIMIT {limit}");
        self.query(&sql, filter.params)
    }
}

/// How a query begins that reaches one queue's deliveries through the index that suits them.
fn query_starts(state: Option<DeliveryState>, channel_messages: u64) -> &'static [&'static str] {
    use DeliveryState::{Blocked, Cleared, Failed, Pending, Retrying};
    const OUTSIDE_QUEUE: &str =
        "deliveries d WHERE finished_at IS NULL AND outside_queue IS NOT NULL AND";
    match state {
        Some(Blocked) => &[OUTSIDE_QUEUE],
        Some(Retrying | Failed | Cleared) => &["deliveries d
                 WHERE (d.state = 'retrying' OR d.state = 'failed' OR d.state = 'cleared') AND"],
        Some(Pending) => &[
            "deliveries d WHERE finished_at IS NULL AND awaited_until IS NULL
                 AND outside_queue IS NULL AND",
            OUTSIDE_QUEUE,
            "deliveries d WHERE d.id IN (SELECT id FROM deliveries
                 WHERE finished_at IS NULL AND awaited_until > 0) AND",
        ],
        _ if channel_messages <= FEW => &["messages m CROSS JOIN deliveries d
             WHERE d.message_id = m.id AND m.channel = d.channel AND"],
        _ => &["deliveries d WHERE"],
    }
}
