//! Reading the deliveries that have yet to join their queue.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};

use crate::Transaction;
use crate::sql::{params, row, select};
use pathways_model::{DeliveryId, DeliveryState, ErrorSummary, EventId, MessageId};
use pathways_model::{QueueName, WaitsFor};

/// How long a batch that is due may take to go, before its outputs count as a backlog.
const TIME_TO_SEND_A_BATCH: SignedDuration = SignedDuration::from_mins(10);

const SELECT: &str = "SELECT id, message_id, place, event_id, state, outside_queue = 'set-aside',
        waits_for, queued_at, next_attempt_at, ambiguous
    FROM deliveries WHERE finished_at IS NULL AND outside_queue IS NOT NULL";

row! {
    /// A delivery that has yet to join its queue.
    #[derive(Clone, Debug, PartialEq, Eq)]
    pub struct Outside {
        pub id: DeliveryId,
        pub message: MessageId,
        pub place: u32,
        pub event_id: EventId,
        pub state: DeliveryState,
        /// It waits for a parent that failed, and so holds back no other.
        pub is_set_aside: bool,
        pub waits_for: WaitsFor,
        pub queued_at: Timestamp,
        /// Until then, a parent may yet take its acceptance back.
        pub not_before: Option<Timestamp>,
        /// It replays a delivery whose send was still under way, and may have arrived.
        pub is_in_doubt: bool,
    }
}

/// What waits for a destination, inside its queue or outside.
#[derive(Clone, Debug, Default)]
pub struct Backlog {
    /// When the first delivery was queued, apart from any that are set aside. One that waits for a
    /// batch counts from when that is due.
    pub since: Option<Timestamp>,
    /// The last error of the delivery at the head of the queue.
    pub error: Option<ErrorSummary>,
    /// The parents of the first delivery that is blocked.
    pub waits_for: Vec<String>,
    /// Whether all that waits does so for a batch that is not late: its own, or a parent's.
    pub awaits_batch: bool,
}

impl Transaction<'_> {
    /// The first of them: those that hold a place in the order, and then those that are set aside.
    pub fn outside_queue(&mut self, queue: &QueueName, limit: usize) -> Result<Vec<Outside>> {
        self.query(
            &format!(
                "{SELECT} AND channel = $1 AND destination = $2
                 ORDER BY outside_queue, id LIMIT $3"
            ),
            params![&queue.channel, &queue.destination, limit],
        )
    }

    /// All of each message's, oldest first.
    pub fn outside_queue_of(
        &mut self,
        destination: &str,
        messages: &[MessageId],
    ) -> Result<Vec<Vec<Outside>>> {
        self.query_each(
            select!(
                [message, destination],
                "{SELECT} AND message_id = {message} AND destination = {destination} ORDER BY id"
            ),
            messages.iter().map(|id| params![*id, destination]),
        )
    }

    /// `counts` are the queue's.
    pub fn backlog(
        &mut self,
        queue: &QueueName,
        counts: &BTreeMap<DeliveryState, u64>,
    ) -> Result<Backlog> {
        let (since, error) = self.oldest_waiting(queue)?.unzip();
        let mut backlog = Backlog {
            since,
            error: error.flatten(),
            ..Backlog::default()
        };
        let mut senders = Vec::from_iter(since.map(|_| queue.clone()));
        let has_blocked = counts.contains_key(&DeliveryState::Blocked);
        if (has_blocked || since.is_none())
            && let Some(first) = self.outside_queue(queue, 1)?.pop()
        {
            backlog.since = since.or((!first.is_set_aside).then_some(first.queued_at));
            if has_blocked {
                backlog.waits_for = first.waits_for.after;
            }
        }
        if since.is_none() {
            let parents = backlog.waits_for.iter();
            senders.extend(parents.map(|parent| QueueName::new(&queue.channel, parent)));
        }
        self.allow_for_batches(&mut backlog, &senders)?;
        Ok(backlog)
    }

    /// `senders` are the queues that the first delivery waits in, or for.
    fn allow_for_batches(&mut self, backlog: &mut Backlog, senders: &[QueueName]) -> Result<()> {
        let mut due_at = None;
        for queue in senders {
            due_at = due_at.max(self.batch_plan(queue)?.and_then(|plan| plan.due_at));
        }
        let now = self.now();
        if let Some((since, due_at)) = backlog.since.zip(due_at) {
            let due_at = due_at.max(since);
            backlog.since = (due_at <= now).then_some(due_at);
            let is_late = now.duration_since(due_at) > TIME_TO_SEND_A_BATCH;
            backlog.awaits_batch = backlog.error.is_none() && !is_late;
        }
        Ok(())
    }

    /// What a skip takes when the queue itself has nothing for it: `only`, or else the first
    /// deliveries, each with the others of its message. It locks those messages.
    pub fn outside_queue_to_skip(
        &mut self,
        queue: &QueueName,
        only: Option<DeliveryId>,
        limit: usize,
    ) -> Result<Vec<DeliveryId>> {
        let first: Vec<Outside> = match only {
            None => self.outside_queue(queue, limit)?,
            Some(id) => self.query(
                &format!("{SELECT} AND id = $1 AND channel = $2 AND destination = $3"),
                params![id, &queue.channel, &queue.destination],
            )?,
        };
        let locked = self.lock_messages(first.iter().map(|it| it.message))?;
        let messages = Vec::from_iter(locked.iter().map(|message| message.id));
        let all = self.outside_queue_of(&queue.destination, &messages)?;
        Ok(all.into_iter().flatten().map(|it| it.id).collect())
    }
}
