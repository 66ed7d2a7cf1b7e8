//! Making sure that no worker is sending the deliveries that a plan withdraws.

use std::collections::{BTreeMap, BTreeSet};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::plan::Plan;
use super::planner::Planner;
use crate::config::Destination;
use crate::operations::channels::running_queues;
use crate::operations::operator::RefusalKind;
use pathways_model::{ContentPolicy, DeliveryId, QueueName, QueueState};
use pathways_store::Transaction;

const POLL: Duration = Duration::from_millis(20);
/// How long a worker may take, after a send's deadline, to record it.
const GRACE: Duration = Duration::from_secs(5);
/// For a destination whose settings have left the channel's file.
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);

/// What may be going out.
pub enum InFlight {
    Delivery(QueueName, DeliveryId),
    Batch(QueueName),
}

/// What the workers of some locked queues have claimed. They can claim no more until the commit.
pub struct Claims {
    deliveries: BTreeMap<DeliveryId, QueueName>,
    /// A queue whose receiver may have a batch. Its members are too many to list.
    batch: Option<QueueName>,
}

impl Claims {
    pub fn in_the_way_of(&self, plan: &Plan) -> Option<InFlight> {
        plan.withdrawal.deliveries.iter().find_map(|&delivery| {
            let claimed = self.deliveries.get(&delivery).cloned();
            let claimed = claimed.map(|queue| InFlight::Delivery(queue, delivery));
            claimed.or(self.batch.clone().map(InFlight::Batch))
        })
    }
}

impl Planner {
    /// Locks queues, which must come before any state or message is locked.
    pub fn lock_queues(
        &self,
        transaction: &mut Transaction,
        queues: BTreeSet<QueueName>,
    ) -> Result<Claims> {
        let (mut deliveries, mut batch) = (BTreeMap::new(), None);
        for queue in queues {
            transaction.interrupt_queue(&queue)?;
            let claimed = transaction.claimed(&queue)?;
            // A hop to another channel is made without a claim, by the commit that records it.
            let is_hop = self.setting(&queue, |it| it.connector.next_channel().is_some());
            // Nor does a batch claim its members while it is put together.
            let is_unclaimed = is_hop != Some(false) || transaction.batch_plan(&queue)?.is_some();
            if transaction.has_batch_in_flight(&queue)? {
                batch = Some(queue.clone());
            } else if claimed.is_empty() && is_unclaimed {
                transaction.dismiss_worker(&queue)?;
            }
            deliveries.extend(claimed.into_iter().map(|id| (id, queue.clone())));
        }
        Ok(Claims { deliveries, batch })
    }

    /// Waits until the outcome of a send is recorded. If its worker is gone, this records what is
    /// known of it, as the next worker would.
    pub fn wait_for_send(&self, send: &InFlight) -> Result<()> {
        match send {
            InFlight::Delivery(queue, delivery) => self.wait_for_delivery(queue, delivery),
            InFlight::Batch(queue) => self.wait_for_batch(queue),
        }
    }

    /// Only a worker can find out whether a file arrived, so one that could still do so is left to.
    fn wait_for_batch(&self, queue: &QueueName) -> Result<()> {
        let (store, deadline) = (&self.operator.store, self.deadline(queue));
        while store.read(|t| t.has_batch_in_flight(queue))? {
            if Instant::now() < deadline && store.engine_is_running() {
                sleep(POLL);
                continue;
            }
            let is_active = store.read(|t| t.queue_status(queue))?.state == QueueState::Active;
            if is_active && self.setting(queue, |_| ()).is_some() {
                let text = format!(
                    "it is not yet known whether a batch has reached {queue}; let the engine find \
                     out, or run `pathways destination pause {queue}` to risk a repeat, and try again"
                );
                bail!(RefusalKind::Conflict.because("send_in_flight", text));
            }
            let (mut next, content) = (Some(DeliveryId(0)), self.content_policy(queue));
            while let Some(after) = next {
                next = store.write(|t| t.give_up_batch(queue, after, content))?;
            }
        }
        Ok(())
    }

    fn wait_for_delivery(&self, queue: &QueueName, delivery: &DeliveryId) -> Result<()> {
        let (store, deadline) = (&self.operator.store, self.deadline(queue));
        let attempts =
            |t: &mut Transaction| Ok(t.waiting(&[*delivery])?.pop().map(|it| it.attempts));
        let before = store.read(attempts)?;
        while store.read(|t| Ok(t.claimed(queue)?.contains(delivery) && attempts(t)? == before))? {
            let is_overdue = Instant::now() > deadline;
            let is_running = running_queues(&self.operator)?.contains(queue);
            if is_overdue && is_running {
                let text = format!(
                    "delivery {delivery} is still being sent to {queue}; see `pathways status`, and \
                     try again"
                );
                bail!(RefusalKind::Conflict.because("send_in_flight", text));
            }
            let is_removed = self.setting(queue, |_| ()).is_none() && !is_running;
            let is_abandoned = is_removed && !store.may_have_worker(queue)?;
            if is_overdue || is_abandoned || !store.engine_is_running() {
                let notes = store.send_log(queue).read();
                let content = self.content_policy(queue);
                return store.write(|t| t.take_queue(queue, &notes, content).map(drop));
            }
            sleep(POLL);
        }
        Ok(())
    }

    /// By when a send that is under way now has been recorded.
    fn deadline(&self, queue: &QueueName) -> Instant {
        let timeout = self.setting(queue, |it| it.timeout.0);
        Instant::now() + timeout.unwrap_or(USUAL_TIMEOUT) + GRACE
    }

    fn content_policy(&self, queue: &QueueName) -> ContentPolicy {
        let channel = self.channel(&queue.channel);
        channel.map_or(ContentPolicy::Keep, |it| it.storage.content)
    }

    fn setting<T>(&self, queue: &QueueName, read: impl FnOnce(&Destination) -> T) -> Option<T> {
        let channel = self.channel(&queue.channel).ok()?;
        channel.destination(&queue.destination).map(|it| read(it))
    }
}
