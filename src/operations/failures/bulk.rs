//! Clearing or resubmitting the failed messages of a selection, batch by batch.
//!
//! A run keeps no cursor. It takes only messages that have not changed since its first count, so a
//! resume repeats none.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::resubmit::{preview_with, resubmit_with};
use crate::operations::operator::{Operator, Refusal};
use crate::operations::replay::{Count, Filters, Planner};
use crate::operations::selection::{NotSearched, Selection};
use pathways_model::{DeliveryState, MessageId, MessageState, QueueName};
use pathways_store::audit::Entry;
use pathways_store::failures::FailureQueue;
use pathways_store::jobs::Work;
use pathways_store::replay::{MessageSnapshot, Scope};
use pathways_store::{Millis, Transaction};

const BATCH: usize = 100;
const MAX_REFUSALS_NAMED: usize = 20;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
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
#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BulkReport {
    /// None for a dry run, or when there was nothing to do.
    pub run: Option<i64>,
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub not_searched: Vec<NotSearched>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    verb: Verb,
    scope: Scope,
}

impl Work for Record {
    const KIND: &str = "bulk-failures";
}

/// Its messages have been counted. Nothing changes before [`begin`](Self::begin).
pub struct BulkRun {
    planner: Planner,
    verb: Verb,
    selection: Selection,
    scope: Scope,
    count: Count,
    report: BulkReport,
}

impl BulkRun {
    /// `progress` is told how many messages were looked at, and of at most how many.
    pub fn count(
        operator: &Operator,
        mut filters: Filters,
        verb: Verb,
        progress: impl Fn(u64, u64),
    ) -> Result<Self> {
        let status = *filters.selection.status.get_or_insert(MessageState::Failed);
        let text = format!("only failed messages can be {}", verb.done());
        ensure!(status == MessageState::Failed, Refusal::invalid(text));
        let scope = filters.scope(operator)?;
        let mut run = Self::counted(
            operator,
            filters.selection,
            Record { verb, scope },
            progress,
        )?;
        run.scope.up_to = run.count.last.unwrap_or(MessageId(0));
        Ok(run)
    }

    /// Counts again under an earlier run's scope. `name` is that of its verb.
    pub fn resume(operator: &Operator, name: &str, run: i64) -> Result<Self> {
        let found = (operator.store).read(|t| t.find_job::<Record>(&run.to_string()))?;
        let text = format!(
            "there is no such run; a run's id is that of its first bulk-{name} audit entry"
        );
        let job = found.filter(|job| job.work.verb.name() == name);
        let job = job.ok_or_else(|| Refusal::not_found(text))?;
        let selection = Selection::of_run(operator, job.id, run)?;
        let mut resumed = Self::counted(operator, selection, job.work, |_, _| ())?;
        resumed.report.run = Some(run);
        Ok(resumed)
    }

    fn counted(
        operator: &Operator,
        selection: Selection,
        Record { verb, scope }: Record,
        progress: impl Fn(u64, u64),
    ) -> Result<Self> {
        let count = Count::of(operator, &selection, &scope, progress)?;
        let report = BulkReport {
            run: None,
            dry_run: false,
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
            selection,
            scope,
            count,
            report,
        })
    }

    pub fn report(&self) -> &BulkReport {
        &self.report
    }

    pub fn verb(&self) -> Verb {
        self.verb
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// In place of [`begin`](Self::begin): its steps then say what would happen, and change nothing.
    pub fn begin_dry_run(&mut self) {
        self.report.dry_run = true;
    }

    /// Records the selection, and gives the run its id.
    pub fn begin(&mut self) -> Result<()> {
        let run = self.planner.operator.store.write(|transaction| {
            let outcome = self.report.run.map_or("started", |_| "resumed");
            let entry = transaction.audit(self.entry(transaction, outcome))?;
            if self.report.run.is_none() {
                let (verb, scope) = (self.verb, self.scope.clone());
                let job = transaction.start_job(&entry.to_string(), Record { verb, scope })?;
                self.selection.save(transaction, job.id)?;
            }
            Ok(self.report.run.unwrap_or(entry))
        })?;
        self.report.run = Some(run);
        Ok(())
    }

    /// Has a resumed run count on from an earlier report. Those that were refused are tried again,
    /// and a batch that the report lacks counts as skipped.
    pub fn carry_over(&mut self, before: &BulkReport) {
        let report = &mut self.report;
        report.done = before.done;
        report.total = before.total.max(report.done + report.left);
        report.skipped = report.total - report.done - report.left;
    }

    /// Deals with the next batch.
    pub fn step(&mut self) -> Result<()> {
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
        let Some(run) = self.report.run.filter(|_| !self.report.dry_run) else {
            return Ok(self.report);
        };
        let is_finished = self.report.left == 0;
        self.planner.operator.store.write(|transaction| {
            let job = transaction.find_job::<Record>(&run.to_string())?;
            if let Some(mut job) = job.filter(|_| is_finished) {
                job.finished_at = Some(transaction.now());
                transaction.save_job(&job)?;
            }
            let entry = self.entry(
                transaction,
                if is_finished { "finished" } else { "stopped" },
            );
            let entry = entry.detail("done", self.report.done);
            transaction.audit(entry.detail("refused", self.report.refused))
        })?;
        Ok(self.report)
    }

    fn entry(&self, transaction: &Transaction, outcome: &str) -> Entry {
        let action = format!("bulk-{}", self.verb.name());
        let entry = (self.planner.operator.entry(&action, outcome))
            .detail("run", self.report.run)
            .detail("total", self.report.total);
        self.selection.describe(transaction, entry)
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
                entry
                    .channel(&message.channel)
                    .detail("run", self.report.run)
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
