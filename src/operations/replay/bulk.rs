//! Replaying a selection of messages, batch by batch.
//!
//! A run keeps no cursor. It takes only messages that have neither failed again nor been replayed
//! since its first count, so neither a resume nor a second run repeats one.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::filters::{Count, Filters, check_names};
use super::obstacle::Obstacle;
use super::plan::{Plan, lock_state_of, plan_batch};
use super::planner::Planner;
use super::request::Request;
use super::result::{MessageResult, Outcome};
use crate::operations::operator::{Operator, Refusal};
use crate::operations::selection::{NotSearched, Selection};
use pathways_model::MessageId;
use pathways_store::audit::Entry;
use pathways_store::jobs::Work;
use pathways_store::replay::Scope;

pub const DEFAULT_BATCH: u16 = 100;
pub const MAX_BATCH_SIZE: u16 = 1000;

#[derive(Clone, Serialize, Deserialize)]
struct Record {
    #[serde(rename = "selection")]
    scope: Scope,
    /// The scope lacks part of the selection, which is kept sealed.
    #[serde(default)]
    is_sealed: bool,
    request: Request,
    batch: u16,
}

impl Work for Record {
    const KIND: &str = "bulk-replay";
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Totals {
    pub replayed: usize,
    pub failed_again: usize,
    pub refused: usize,
    /// Changed by something else between the count and their turn.
    pub skipped: usize,
}

pub struct Batch {
    pub number: usize,
    pub first: MessageId,
    pub last: MessageId,
    pub totals: Totals,
    pub results: Vec<MessageResult>,
}

#[derive(Serialize)]
pub struct Summary {
    /// None when there was nothing to replay.
    pub run: Option<i64>,
    pub total: usize,
    #[serde(flatten)]
    pub totals: Totals,
    /// How many had not had their turn, if the run was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left: Option<usize>,
    /// Nothing was changed, and the totals say what would have been.
    #[serde(rename = "dryRun", skip_serializing_if = "std::ops::Not::not")]
    pub is_dry_run: bool,
    #[serde(rename = "notSearched", skip_serializing_if = "Vec::is_empty")]
    pub not_searched: Vec<NotSearched>,
}

/// A bulk replay whose messages have been counted. Nothing changes before [`begin`](Self::begin).
pub struct Run {
    planner: Planner,
    record: Record,
    selection: Selection,
    id: Option<i64>,
    count: Count,
    is_dry_run: bool,
    handled: usize,
    batches: usize,
    totals: Totals,
}

impl Run {
    /// `progress` is told how many messages were looked at, and of at most how many.
    pub fn count(
        operator: &Operator,
        filters: Filters,
        request: Request,
        batch: u16,
        progress: impl Fn(u64, u64),
    ) -> Result<Self> {
        request.check()?;
        let scope = filters.scope(operator)?;
        let record = Record {
            is_sealed: filters.selection != selection_of(&scope),
            scope,
            request,
            batch,
        };
        let mut run = Self::counted(operator, record, filters.selection, None, progress)?;
        run.record.scope.up_to = run.count.last.unwrap_or(MessageId(0));
        Ok(run)
    }

    /// Counts again under an earlier run's scope.
    pub fn resume(operator: &Operator, id: i64, batch: Option<u16>) -> Result<Self> {
        let found = (operator.store).read(|t| t.find_job::<Record>(&id.to_string()))?;
        let missing = || {
            Refusal::not_found(format!(
                "there is no run {id}; a run's id is that of its first bulk-replay audit entry"
            ))
        };
        let job = found.ok_or_else(missing)?;
        let mut record = job.work;
        let selection = match record.is_sealed {
            true => Selection::of_run(operator, job.id, id)?,
            false => selection_of(&record.scope),
        };
        record.batch = batch.unwrap_or(record.batch);
        if record.scope.last_entry == 0 {
            record.scope.last_entry = id;
        }
        Self::counted(operator, record, selection, Some(id), |_, _| ())
    }

    fn counted(
        operator: &Operator,
        record: Record,
        selection: Selection,
        id: Option<i64>,
        progress: impl Fn(u64, u64),
    ) -> Result<Self> {
        let (scope, request) = (&record.scope, &record.request);
        let planner = Planner::new(operator);
        check_names(operator, scope, &request.targets.to)?;
        let count = Count::of(operator, &selection, scope, progress)?;
        for name in &count.channels {
            let Ok(channel) = planner.channel(name) else {
                continue;
            };
            if !request.resend {
                planner.require_pipeline(&channel)?;
            }
            Obstacle::refuse("replay", planner.require_current(&channel))?;
        }
        Ok(Self {
            planner,
            record,
            selection,
            id,
            count,
            is_dry_run: false,
            handled: 0,
            batches: 0,
            totals: Totals::default(),
        })
    }

    pub fn total(&self) -> usize {
        self.count.total
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    pub fn scope(&self) -> &Scope {
        &self.record.scope
    }

    pub fn not_searched(&self) -> &[NotSearched] {
        &self.count.not_searched
    }

    /// In place of [`begin`](Self::begin): its batches then say what would happen, and change nothing.
    pub fn begin_dry_run(&mut self) {
        self.is_dry_run = true;
    }

    pub fn request(&self) -> &Request {
        &self.record.request
    }

    /// Records the scope, and returns the run's id.
    pub fn begin(&mut self) -> Result<i64> {
        let outcome = self.id.map_or("started", |_| "resumed");
        let entry = (self.record.request.describe(self.entry(outcome)))
            .detail("resend", self.record.request.resend.then_some(true))
            .detail("scope", &self.record.scope)
            .detail("total", self.total());
        let id = self.planner.operator.store.write(|transaction| {
            let entry_id = transaction.audit(self.selection.describe(transaction, entry))?;
            if self.id.is_none() {
                let job = transaction.start_job(&entry_id.to_string(), self.record.clone())?;
                if self.record.is_sealed {
                    self.selection.save(transaction, job.id)?;
                }
            }
            Ok(self.id.unwrap_or(entry_id))
        })?;
        Ok(*self.id.insert(id))
    }

    /// Replays the next batch, if there is one. `advanced` is told how many more messages are done.
    pub fn next_batch(&mut self, mut advanced: impl FnMut(usize)) -> Result<Option<Batch>> {
        let ids = self.count.ids.take(self.record.batch.into());
        let (Some(&first), Some(&last)) = (ids.first(), ids.last()) else {
            return Ok(None);
        };
        let mut results = Vec::new();
        while results.len() < ids.len() {
            let more = self.replay_in_one_transaction(&ids[results.len()..])?;
            if more.is_empty() {
                self.planner.wait_for_turn()?;
            }
            advanced(more.len());
            results.extend(more);
        }
        let mut totals = Totals::default();
        for result in &results {
            totals.count(result);
            self.totals.count(result);
        }
        self.handled += ids.len();
        self.batches += 1;
        let entry = (self.entry("batch").detail("batch", self.batches))
            .detail("first", first)
            .detail("last", last);
        if !self.is_dry_run {
            self.planner.operator.record(totals.describe(entry))?;
        }
        Ok(Some(Batch {
            number: self.batches,
            first,
            last,
            totals,
            results,
        }))
    }

    /// Records how the run ended, whether it was stopped or not.
    pub fn end(self) -> Result<Summary> {
        let left = self.total() - self.handled;
        let summary = Summary {
            run: self.id,
            total: self.total(),
            totals: self.totals,
            left: (left > 0).then_some(left),
            is_dry_run: self.is_dry_run,
            not_searched: self.count.not_searched.clone(),
        };
        let Some(id) = self.id.filter(|_| !self.is_dry_run) else {
            return Ok(summary);
        };
        let outcome = summary.left.map_or("finished", |_| "stopped");
        let entry =
            (self.entry(outcome).detail("total", summary.total)).detail("left", summary.left);
        self.planner.operator.store.write(|transaction| {
            let job = transaction.find_job::<Record>(&id.to_string())?;
            if let (Some(mut job), None) = (job, summary.left) {
                job.finished_at = Some(transaction.now());
                transaction.save_job(&job)?;
            }
            transaction.audit(self.totals.describe(entry))
        })?;
        Ok(summary)
    }

    /// It stops before a message that has lost a race for state, which may be the first.
    fn replay_in_one_transaction(&self, ids: &[MessageId]) -> Result<Vec<MessageResult>> {
        let plans = plan_batch(ids, |id| self.plan(id))?;
        let (operator, request) = (&self.planner.operator, &self.record.request);
        if self.is_dry_run {
            let preview = |(id, plan)| operator.store.read(|t| request.preview(t, id, plan));
            return plans.into_iter().map(preview).collect();
        }
        operator.store.write(|transaction| {
            lock_state_of(transaction, &plans)?;
            let mut results = Vec::new();
            for (id, plan) in plans {
                let result = request.apply(transaction, id, plan)?;
                if result.has_lost_race() {
                    break;
                }
                results.push(result);
            }
            let entries = (results.iter())
                .filter(|result| !result.was_changed_meanwhile())
                .map(|result| request.entry(operator, result).detail("run", self.id));
            transaction.audit_all(entries)?;
            Ok(results)
        })
    }

    fn plan(&self, id: MessageId) -> Result<Plan> {
        let message = self.planner.operator.store.read(|transaction| {
            let message = transaction.snapshot(id)?.ok_or(Obstacle::Missing)?;
            let in_scope = transaction.still_in_scope(&[id], &self.record.scope)?;
            ensure!(!in_scope.is_empty(), Obstacle::Changed);
            Ok(message)
        })?;
        ensure!(!message.is_in_conflict(), Obstacle::NeedsJudging);
        let channel = self.planner.channel(&message.channel);
        if channel.is_ok_and(|channel| channel.transform_responds()) {
            let is_left = (self.planner.operator.store).read(|t| t.is_left_to_sender(id))?;
            ensure!(!is_left, Obstacle::OwnerManaged);
        }
        self.record.request.plan(&self.planner, message)
    }

    fn entry(&self, outcome: &str) -> Entry {
        let entry = self.planner.operator.entry(Record::KIND, outcome);
        let channel = self.record.scope.channel.as_deref();
        entry.channel_if_any(channel).detail("run", self.id)
    }
}

/// As much of a selection as a scope holds.
fn selection_of(scope: &Scope) -> Selection {
    Selection {
        channel: scope.channel.clone(),
        status: scope.status,
        since: scope.since,
        until: scope.until,
        ..Selection::default()
    }
}

impl Totals {
    pub fn count(&mut self, result: &MessageResult) {
        match result.outcome {
            _ if result.was_changed_meanwhile() => self.skipped += 1,
            Outcome::Failed => self.failed_again += 1,
            Outcome::Refused => self.refused += 1,
            _ => self.replayed += 1,
        }
    }

    pub fn describe(self, entry: Entry) -> Entry {
        (entry.detail("replayed", self.replayed))
            .detail("failedAgain", self.failed_again)
            .detail("refused", self.refused)
            .detail("skipped", self.skipped)
    }
}
