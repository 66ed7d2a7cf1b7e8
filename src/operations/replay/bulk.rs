//! Replaying every failed message in a scope, batch by batch.
//!
//! A run keeps no cursor. It takes only messages that have neither failed again nor been replayed
//! since its first count, so neither a resume nor a second run repeats one.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::filters::{Filters, check_names};
use super::obstacle::Obstacle;
use super::plan::{Plan, lock_state_of, plan_batch};
use super::planner::Planner;
use super::request::Request;
use super::result::{MessageResult, Outcome};
use crate::operations::operator::{Operator, Refusal};
use pathways_model::MessageId;
use pathways_store::audit::Entry;
use pathways_store::jobs::Work;
use pathways_store::replay::Selection;

pub const DEFAULT_BATCH: u16 = 100;
pub const MAX_BATCH_SIZE: u16 = 1000;

#[derive(Clone, Serialize, Deserialize)]
struct Scope {
    selection: Selection,
    request: Request,
    batch: u16,
}

impl Work for Scope {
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
}

/// A bulk replay whose messages have been counted. Nothing changes before [`begin`](Self::begin).
pub struct Run {
    planner: Planner,
    scope: Scope,
    id: Option<i64>,
    ids: Vec<MessageId>,
    handled: usize,
    batches: usize,
    totals: Totals,
}

impl Run {
    pub fn count(
        operator: &Operator,
        filters: Filters,
        request: Request,
        batch: u16,
    ) -> Result<Self> {
        request.check()?;
        let scope = Scope {
            selection: filters.select(operator)?,
            request,
            batch,
        };
        let mut run = Self::with_scope(operator, scope, None)?;
        run.scope.selection.up_to = run.ids.last().copied().unwrap_or(MessageId(0));
        Ok(run)
    }

    /// Counts again under an earlier run's scope.
    pub fn resume(operator: &Operator, id: i64, batch: Option<u16>) -> Result<Self> {
        let found = (operator.store).read(|t| t.find_job::<Scope>(&id.to_string()))?;
        let missing = || {
            Refusal::not_found(format!(
                "there is no run {id}; a run's id is that of its first bulk-replay audit entry"
            ))
        };
        let mut scope = found.ok_or_else(missing)?.work;
        scope.batch = batch.unwrap_or(scope.batch);
        if scope.selection.last_entry == 0 {
            scope.selection.last_entry = id;
        }
        Self::with_scope(operator, scope, Some(id))
    }

    fn with_scope(operator: &Operator, scope: Scope, id: Option<i64>) -> Result<Self> {
        let (selection, request) = (&scope.selection, &scope.request);
        let planner = Planner::new(operator);
        check_names(operator, selection, &request.targets.to)?;
        let found = operator.store.read(|t| t.failed_messages(selection))?;
        let mut ids = Vec::new();
        for (name, own) in found {
            ids.extend(own);
            let Ok(channel) = planner.channel(&name) else {
                continue;
            };
            if !request.resend {
                planner.require_pipeline(&channel)?;
            }
            Obstacle::refuse("replay", planner.require_current(&channel))?;
        }
        ids.sort_unstable();
        Ok(Self {
            planner,
            scope,
            id,
            ids,
            handled: 0,
            batches: 0,
            totals: Totals::default(),
        })
    }

    pub fn total(&self) -> usize {
        self.ids.len()
    }

    pub fn selection(&self) -> &Selection {
        &self.scope.selection
    }

    pub fn request(&self) -> &Request {
        &self.scope.request
    }

    /// Records the scope, and returns the run's id.
    pub fn begin(&mut self) -> Result<i64> {
        let outcome = self.id.map_or("started", |_| "resumed");
        let entry = (self.scope.request.describe(self.entry(outcome)))
            .detail("resend", self.scope.request.resend.then_some(true))
            .detail("scope", &self.scope.selection)
            .detail("total", self.total());
        let id = self.planner.operator.store.write(|transaction| {
            let entry_id = transaction.audit(entry)?;
            if self.id.is_none() {
                transaction.start_job(&entry_id.to_string(), self.scope.clone())?;
            }
            Ok(self.id.unwrap_or(entry_id))
        })?;
        Ok(*self.id.insert(id))
    }

    /// Replays the next batch, if there is one. `advanced` is told how many more messages are done.
    pub fn next_batch(&mut self, mut advanced: impl FnMut(usize)) -> Result<Option<Batch>> {
        let rest = self.ids[self.handled..].iter().copied();
        let ids = Vec::from_iter(rest.take(self.scope.batch.into()));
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
        self.planner.operator.record(totals.describe(entry))?;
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
        };
        let Some(id) = self.id else {
            return Ok(summary);
        };
        let outcome = summary.left.map_or("finished", |_| "stopped");
        let entry =
            (self.entry(outcome).detail("total", summary.total)).detail("left", summary.left);
        self.planner.operator.store.write(|transaction| {
            let job = transaction.find_job::<Scope>(&id.to_string())?;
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
        let (operator, request) = (&self.planner.operator, &self.scope.request);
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
            let is_selected = transaction.is_selected(&message, &self.scope.selection)?;
            ensure!(is_selected, Obstacle::Changed);
            Ok(message)
        })?;
        ensure!(!message.is_in_conflict(), Obstacle::NeedsJudging);
        let channel = self.planner.channel(&message.channel);
        if channel.is_ok_and(|channel| channel.transform_responds()) {
            let is_left = (self.planner.operator.store).read(|t| t.is_left_to_sender(id))?;
            ensure!(!is_left, Obstacle::OwnerManaged);
        }
        self.scope.request.plan(&self.planner, message)
    }

    fn entry(&self, outcome: &str) -> Entry {
        let entry = self.planner.operator.entry(Scope::KIND, outcome);
        let channel = self.scope.selection.channel.as_deref();
        entry.channel_if_any(channel).detail("run", self.id)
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

    fn describe(self, entry: Entry) -> Entry {
        (entry.detail("replayed", self.replayed))
            .detail("failedAgain", self.failed_again)
            .detail("refused", self.refused)
            .detail("skipped", self.skipped)
    }
}
