//! What the store adds to the engines' reports: each channel's messages and queues.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use jiff::Timestamp;

use super::{ChannelStatus, DestinationStatus, LastFailure, NextBatch, has_unfinished};
use pathways_model::{BatchPlan, ChannelReport, DeliveryState, QueueName, QueueState, SourceState};
use pathways_store::deliveries::Backlog;
use pathways_store::failures::{Failure, FailureQueue, QueueFilter};
use pathways_store::queues::QueueStatus;
use pathways_store::{Counts, Millis, Transaction};

/// What the store knows of every channel, present or past. The default is an empty store.
#[derive(Default)]
pub struct Stored {
    pub environment: Option<String>,
    read_at: Timestamp,
    counts: Counts,
    queues: BTreeMap<QueueName, QueueStatus>,
    backlogs: BTreeMap<QueueName, Backlog>,
    batch_plans: BTreeMap<QueueName, BatchPlan>,
    paused: BTreeSet<String>,
    last_failures: BTreeMap<String, LastFailure>,
}

impl Stored {
    pub fn read(transaction: &mut Transaction) -> Result<Self> {
        let (counts, mut backlogs) = (transaction.counts()?, BTreeMap::new());
        for (queue, states) in &counts.deliveries {
            if states.keys().any(|state| state.is_waiting()) {
                backlogs.insert(queue.clone(), transaction.backlog(queue, states)?);
            }
        }
        Ok(Self {
            environment: transaction.environment()?,
            read_at: transaction.now(),
            counts,
            queues: transaction.queue_statuses()?,
            backlogs,
            batch_plans: transaction.batch_plans()?,
            paused: transaction.paused_channels()?,
            last_failures: last_failures(transaction)?,
        })
    }

    /// The reported channels, and others that have messages left to deal with, reported as `other`.
    pub fn channels(
        &self,
        mut reports: BTreeMap<String, ChannelReport>,
        other: &ChannelReport,
    ) -> Vec<ChannelStatus> {
        for (name, messages) in &self.counts.messages {
            if has_unfinished(messages) {
                reports.entry(name.clone()).or_insert_with(|| other.clone());
            }
        }
        let channel = |(name, mut report): (String, ChannelReport)| {
            if report.source == SourceState::Stopped && self.paused.contains(&name) {
                report.source = SourceState::Paused;
            }
            let destinations = self.destinations(&name, &report);
            let messages = self.counts.messages.get(&name).cloned().unwrap_or_default();
            ChannelStatus {
                last_failure: self.last_failures.get(&name).cloned(),
                ..ChannelStatus::new(&name, &report, messages, destinations)
            }
        };
        reports.into_iter().map(channel).collect()
    }

    fn destinations(&self, channel: &str, report: &ChannelReport) -> Vec<DestinationStatus> {
        let mut destinations = Vec::new();
        for (index, name) in report.destinations.iter().enumerate() {
            destinations.push(self.destination(&QueueName::new(channel, name), Some(index)));
        }
        let stored = self.counts.deliveries.range(QueueName::new(channel, "")..);
        for (queue, _) in stored.take_while(|(queue, _)| queue.channel == channel) {
            if !report.destinations.contains(&queue.destination) {
                let mut unlisted = self.destination(queue, None);
                if !report.is_broken {
                    unlisted.state = QueueState::Removed;
                }
                if unlisted.blocked + unlisted.pending + unlisted.retrying + unlisted.failed > 0 {
                    destinations.push(unlisted);
                }
            }
        }
        destinations
    }

    fn destination(&self, queue: &QueueName, index: Option<usize>) -> DestinationStatus {
        let counts = self.counts.deliveries.get(queue);
        let count = |state| counts.and_then(|it| it.get(&state)).copied().unwrap_or(0);
        let backlog = self.backlogs.get(queue).cloned().unwrap_or_default();
        let age = |at| self.read_at.duration_since(at).as_secs().max(0) as u64;
        let status = self.queues.get(queue).cloned().unwrap_or_default();
        let plan = self.batch_plans.get(queue).filter(|_| index.is_some());
        let batch = plan.map(|plan| NextBatch {
            gathered: u64::from(backlog.awaits_batch) * count(DeliveryState::Pending),
            due_at: plan.due_at.map(Millis),
        });
        DestinationStatus {
            batch,
            index,
            name: queue.destination.clone(),
            state: status.state,
            reason: status.reason,
            blocked: count(DeliveryState::Blocked),
            waits_for: backlog.waits_for,
            pending: count(DeliveryState::Pending),
            retrying: count(DeliveryState::Retrying),
            failed: count(DeliveryState::Failed),
            delivered: count(DeliveryState::Delivered),
            oldest_pending_seconds: backlog.since.map(age),
            last_error: backlog.error,
        }
    }
}

/// The newest failure of each channel that has one.
fn last_failures(transaction: &mut Transaction) -> Result<BTreeMap<String, LastFailure>> {
    let mut failures = Vec::new();
    for queue in transaction.failure_queues(&QueueFilter::default())? {
        failures.extend(transaction.newest_failure_in(&queue)?);
    }
    // A later entry for a channel replaces an earlier one.
    failures.sort_by_key(|failure| (failure.row.failed_at, failure.row.message));
    let entry = |Failure { queue, row }| {
        let (channel, destination) = match queue {
            FailureQueue::Inbound(channel) => (channel, None),
            FailureQueue::Outbound(queue) => (queue.channel, Some(queue.destination)),
        };
        let failure = LastFailure {
            message_id: row.message,
            destination,
            error: row.error?.0,
        };
        Some((channel, failure))
    };
    Ok(failures.into_iter().filter_map(entry).collect())
}
