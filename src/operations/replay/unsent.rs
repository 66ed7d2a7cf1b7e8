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
use pathways_model::{ContentPolicy, DeliveryId, QueueName};
use pathways_store::Transaction;

const POLL: Duration = Duration::from_millis(20);
/// How long a worker may take, after a send's deadline, to record it.
const GRACE: Duration = Duration::from_secs(5);
/// For a destination whose settings have left the channel's file.
const USUAL_TIMEOUT: Duration = Duration::from_secs(30);

/// A delivery that may be going out.
pub struct InFlight {
    queue: QueueName,
    delivery: DeliveryId,
}

/// What the workers of some locked queues have claimed. They can claim no more until the commit.
pub struct Claims(BTreeMap<DeliveryId, QueueName>);

impl Claims {
    pub fn in_the_way_of(&self, plan: &Plan) -> Option<InFlight> {
        plan.withdrawal.deliveries.iter().find_map(|&delivery| {
            let queue = self.0.get(&delivery)?.clone();
            Some(InFlight { queue, delivery })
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
        let mut claims = BTreeMap::new();
        for queue in queues {
            transaction.interrupt_queue(&queue)?;
            let claimed = transaction.claimed(&queue)?;
            // A hop to another channel is made without a claim, by the commit that records it.
            let is_hop = self.setting(&queue, |it| it.connector.next_channel().is_some());
            if claimed.is_empty() && is_hop != Some(false) {
                transaction.dismiss_worker(&queue)?;
            }
            claims.extend(claimed.into_iter().map(|id| (id, queue.clone())));
        }
        Ok(Claims(claims))
    }

    /// Waits until the outcome of a send is recorded. If its worker is gone, this records what is
    /// known of it, as the next worker would.
    pub fn wait_for_send(&self, InFlight { queue, delivery }: &InFlight) -> Result<()> {
        let store = &self.operator.store;
        let timeout = self.setting(queue, |it| it.timeout.0);
        let deadline = Instant::now() + timeout.unwrap_or(USUAL_TIMEOUT) + GRACE;
        let attempts =
            |t: &mut Transaction| Ok(t.waiting(&[*delivery])?.pop().map(|it| it.attempts));
        let before = store.read(attempts)?;
        while store.read(|t| Ok(t.claimed(queue)?.contains(delivery) && attempts(t)? == before))? {
            let is_overdue = Instant::now() > deadline;
            if is_overdue && running_queues(&self.operator)?.contains(queue) {
                let text = format!(
                    "delivery {delivery} is still being sent to {queue}; run `pathways destination \
                     pause {queue}`, and try again"
                );
                bail!(RefusalKind::Conflict.because("send_in_flight", text));
            }
            if is_overdue || !store.engine_is_running() {
                let notes = store.send_log(queue).read();
                let channel = self.channel(&queue.channel);
                let content = channel.map_or(ContentPolicy::Keep, |it| it.storage.content);
                return store.write(|t| t.take_queue(queue, &notes, content).map(drop));
            }
            sleep(POLL);
        }
        Ok(())
    }

    fn setting<T>(&self, queue: &QueueName, read: impl FnOnce(&Destination) -> T) -> Option<T> {
        let channel = self.channel(&queue.channel).ok()?;
        channel.destination(&queue.destination).map(|it| read(it))
    }
}
