//! Clearing or resubmitting the failed messages of a selection, batch by batch.
//!
//! A run keeps no record to resume from. What it has dealt with is no longer failed, so the same
//! command goes on where it was stopped.

use anyhow::{Result, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use super::resubmit::{preview_with, resubmit_with};
use crate::operations::operator::{Operator, Refusal};
use crate::operations::replay::{Count, Filters, Planner};
use crate::operations::selection::{NotSearched, Selection};
use pathways_model::{DeliveryState, MessageId, MessageState, QueueName};
use pathways_store::Millis;
use pathways_store::failures::FailureQueue;
use pathways_store::replay::{MessageSnapshot, Scope};

const BATCH: usize = 100;
const MAX_REFUSALS_NAMED: usize = 20;

#[derive(Clone, Copy)]
pub enum Verb {
    Clear,
    /// With `fresh`, scripts ask anew what they were told before.
    Resubmit {
        fresh: bool,
    },
}

impl Verb {
    pub fn name(self) -> &'static str {
        match self {
            Self::Clear => "clear",
            Self::Resubmit { .. } => "resubmit",
        }
    }

    pub fn done(self) -> &'static str {
        match self {
            Self::Clear => "cleared",
            Self::Resubmit { .. } => "resubmitted",
        }
    }
}

/// Its numbers are of messages.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BulkReport {
    /// Nothing was changed, and the numbers say what would have been.
    pub dry_run: bool,
    pub total: usize,
    pub counted_at: Millis,
    /// Cleared, or resubmitted.
    pub done: usize,
    /// With at least one failure that is not safe to resubmit.
    pub refused: usize,
    /// Changed by something else between the count and their turn.
    pub skipped: usize,
    /// How many have not had their turn.
    pub left: usize,
    /// The first refusals, each with what to do.
    pub refusals: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_searched: Vec<NotSearched>,
}

pub struct BulkRun {
    planner: Planner,
    verb: Verb,
    selection: Selection,
    scope: Scope,
    count: Count,
    report: BulkReport,
}

impl BulkRun {
    /// Changes nothing. `progress` is told how many messages were looked at, and of at most how many.
    pub fn count(
        operator: &Operator,
        mut filters: Filters,
        verb: Verb,
        dry_run: bool,
        progress: impl Fn(u64, u64),
    ) -> Result<Self> {
        let status = *filters.selection.status.get_or_insert(MessageState::Failed);
        let text = format!("only failed messages can be {}", verb.done());
        ensure!(status == MessageState::Failed, Refusal::invalid(text));
        let scope = filters.scope(operator)?;
        let count = Count::of(operator, &filters.selection, &scope, progress)?;
        let report = BulkReport {
            dry_run,
            total: count.total,
            counted_at: Millis(scope.unchanged_since),
            done: 0,
            refused: 0,
            skipped: 0,
            left: count.total,
            refusals: Vec::new(),
            not_searched: count.not_searched.clone(),
        };
        Ok(Self {
            planner: Planner::new(operator),
            verb,
            selection: filters.selection,
            scope,
            count,
            report,
        })
    }

    pub fn report(&self) -> &BulkReport {
        &self.report
    }

    /// Deals with the next batch. The first also records the selection.
    pub fn step(&mut self) -> Result<()> {
        if self.report.left == self.report.total {
            self.record("started")?;
        }
        let ids = self.count.ids.take(BATCH);
        match self.verb {
            Verb::Clear => self.report.done += self.clear(&ids)?,
            Verb::Resubmit { fresh } => ids.iter().try_for_each(|&id| self.resubmit(id, fresh))?,
        }
        let report = &mut self.report;
        report.left = self.count.ids.left();
        report.skipped = report.total - report.left - report.done - report.refused;
        Ok(())
    }

    /// Records how the run ended, whether it was stopped or not.
    pub fn end(self) -> Result<BulkReport> {
        match self.report.left {
            left if left == self.report.total => {}
            0 => self.record("finished")?,
            _ => self.record("stopped")?,
        }
        Ok(self.report)
    }

    fn record(&self, outcome: &str) -> Result<()> {
        let (operator, report) = (&self.planner.operator, &self.report);
        if report.dry_run {
            return Ok(());
        }
        let entry = operator.entry(&format!("bulk-{}", self.verb.name()), outcome);
        let entry = (entry.detail("total", report.total))
            .detail("done", report.done)
            .detail("refused", report.refused);
        (operator.store).write(|t| t.audit(self.selection.describe(t, entry)).map(drop))
    }

    /// Returns how many were still as they had been counted.
    fn clear(&self, ids: &[MessageId]) -> Result<usize> {
        let operator = &self.planner.operator;
        if self.report.dry_run {
            return Ok(ids.len());
        }
        operator.store.write(|transaction| {
            let mut messages = transaction.lock_messages(ids.iter().copied())?;
            let unchanged = transaction.still_in_scope(ids, &self.scope)?;
            messages.retain(|message| unchanged.iter().any(|(id, _)| *id == message.id));
            for message in &messages {
                transaction.clear_failures(message)?;
            }
            transaction.audit_all(messages.iter().map(|message| {
                let entry = operator.entry("clear", "cleared").message(message.id);
                entry.channel(&message.channel)
            }))?;
            Ok(messages.len())
        })
    }

    fn resubmit(&mut self, id: MessageId, fresh: bool) -> Result<()> {
        let message = self.planner.operator.store.read(|transaction| {
            let is_unchanged = !transaction.still_in_scope(&[id], &self.scope)?.is_empty();
            Ok(transaction.snapshot(id)?.filter(|_| is_unchanged))
        })?;
        let Some(message) = message else {
            return Ok(());
        };
        let mut is_refused = false;
        for (queue, id) in failures_of(&message) {
            let queue = queue.to_string().parse().map_err(anyhow::Error::msg)?;
            let result = match self.report.dry_run {
                true => preview_with(&self.planner, id, &queue, fresh).map(drop),
                false => resubmit_with(&self.planner, id, &queue, fresh).map(drop),
            };
            if let Err(error) = result {
                let refusal = error.downcast::<Refusal>()?;
                self.report.refusals.push(refusal.text);
                self.report.refusals.truncate(MAX_REFUSALS_NAMED);
                is_refused = true;
            }
        }
        match is_refused {
            true => self.report.refused += 1,
            false => self.report.done += 1,
        }
        Ok(())
    }
}

/// Each with its id in its queue.
fn failures_of(message: &MessageSnapshot) -> Vec<(FailureQueue, i64)> {
    if message.own_error.is_some() {
        return vec![(FailureQueue::Inbound(message.channel.clone()), message.id.0)];
    }
    let failed = (message.deliveries.iter()).filter(|it| it.state == DeliveryState::Failed);
    let queue = |name| FailureQueue::Outbound(QueueName::new(&message.channel, name));
    Vec::from_iter(failed.map(|it| (queue(&it.destination), it.id.0)))
}
