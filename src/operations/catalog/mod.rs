//! Catalog sync: sending the latest message of each key to one destination, through today's
//! transforms and as new events.

mod backfill;
mod selected;

use std::sync::Arc;

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::operator::{Operator, Refusal, RefusalKind};
use super::replay::{
    Obstacle, PLANS_PER_TRANSACTION, Plan, Planner, Purpose, Recall, check_queue, check_sendable,
    lock_state_of, plan_batch,
};
use super::selection::{Counted, Cursor, NotSearched, Selection};
use crate::config::Channel;
use backfill::{Missing, backfill};
use pathways_format::Path;
use pathways_model::{MessageId, QueueName};
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pathways_store::jobs::{Job, Work};
use pathways_store::replay::AffectedDestinations;
use selected::selected_entries;
pub use selected::{SyncCount, count_sync};

const MAX_FAILURES_NAMED: usize = 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SyncReport {
    pub run: i64,
    /// The catalog's entries when the run began, and the messages that could not be entered.
    pub total: u64,
    /// Entries whose outputs were queued.
    pub synced: u64,
    /// Entries of which the transforms or the grant leave this destination nothing, and those whose
    /// key has a later message on its way.
    pub skipped: u64,
    pub failed: u64,
    /// The first of those that failed. Their messages are left as they were.
    pub failures: Vec<SyncFailure>,
    /// Whether it has reached the catalog's end.
    pub complete: bool,
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct SyncFailure {
    pub id: MessageId,
    pub reason: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    queue: String,
    after: MessageId,
    up_to: MessageId,
    #[serde(default)]
    fresh: bool,
    report: SyncReport,
}

impl Work for Progress {
    const KIND: &str = "sync";
}

/// Which run a sync is.
pub enum SyncRun {
    /// With `fresh`, scripts ask anew what they were told before.
    New {
        fresh: bool,
        selection: Box<Selection>,
    },
    Resumed(i64),
}

impl SyncRun {
    pub fn of(resume: Option<i64>, fresh: bool, selection: Selection) -> Result<Self, Refusal> {
        let selection = Box::new(selection);
        match resume {
            None => Ok(Self::New { fresh, selection }),
            Some(run) if !fresh && selection.is_everything() => Ok(Self::Resumed(run)),
            Some(_) => Err(Refusal::invalid(
                "a run is resumed as it began, so leave out `fresh` and the selection",
            )),
        }
    }
}

pub struct CatalogSync {
    planner: Planner,
    channel: Arc<Channel>,
    queue: QueueName,
    job: Job<Progress>,
    /// None if it takes the whole catalog.
    selected: Option<Counted>,
    not_searched: Vec<NotSearched>,
}

impl CatalogSync {
    /// Records a new run, or resumes one.
    pub fn begin(operator: &Operator, queue: &QueueName, run: SyncRun) -> Result<Self> {
        let planner = Planner::new(operator);
        let channel = operator.channel(&queue.channel)?;
        let key = check(&planner, &channel, queue);
        let key = operator.audit_refusal(key, entry(operator, queue, "refused"))?;
        planner.require_pipeline(&channel)?;
        let select = |selection: &Selection, cursor| match selection.is_everything() {
            true => Ok(None),
            false => selected_entries(operator, queue, selection, cursor, |_, _| ()).map(Some),
        };
        let (job, selected) = match run {
            SyncRun::Resumed(run) => {
                let job = resume_run(operator, queue, run)?;
                let selection = operator.store.read(|t| Selection::load(t, job.id))?;
                let left = Cursor {
                    after: Some(job.work.after),
                    before: None,
                };
                (job, select(&selection.unwrap_or_default(), left)?)
            }
            SyncRun::New { fresh, selection } => {
                let missing = backfill(operator, &channel, key)?;
                let selected = select(&selection, Cursor::default())?;
                let total = selected.as_ref().map(|(ids, _)| ids.left() as u64);
                let job = start_run(operator, queue, missing, fresh, &selection, total)?;
                (job, selected)
            }
        };
        let (selected, not_searched) = selected.unzip();
        Ok(Self {
            planner,
            channel,
            queue: queue.clone(),
            job,
            selected,
            not_searched: not_searched.unwrap_or_default(),
        })
    }

    pub fn report(&self) -> &SyncReport {
        &self.job.work.report
    }

    pub fn not_searched(&self) -> &[NotSearched] {
        &self.not_searched
    }

    /// The next entries that are selected. There are none only at the catalog's end.
    fn next_entries(&self) -> Result<Vec<MessageId>> {
        let (store, name) = (&self.planner.operator.store, &self.queue.channel);
        let Progress {
            mut after, up_to, ..
        } = self.job.work;
        loop {
            let mut ids =
                store.read(|t| t.catalog_page(name, after, up_to, PLANS_PER_TRANSACTION))?;
            let Some(&last) = ids.last() else {
                return Ok(ids);
            };
            ids.retain(|id| self.selected.as_ref().is_none_or(|it| it.contains(*id)));
            if !ids.is_empty() {
                return Ok(ids);
            }
            after = last;
        }
    }

    /// Queues the next batch, and saves how far that is in the same transaction.
    pub fn step(&mut self) -> Result<()> {
        let operator = &self.planner.operator;
        let subject = format!("sync {}", self.report().run);
        Obstacle::refuse(&subject, self.planner.require_current(&self.channel))?;
        let (after, ids) = (self.job.work.after, self.next_entries()?);
        let plans = plan_batch(&ids, |id| self.plan(id))?;
        let saved = operator.store.write(|transaction| {
            let mut job = transaction.lock_job::<Progress>(self.job.id)?;
            // Another process on the same run has queued these already.
            if job.work.after != after {
                return Ok(job);
            }
            job.work.report.notes = Vec::from_iter(check_queue(transaction, self.queue.clone())?);
            if plans.is_empty() {
                job.work.report.complete = true;
                job.finished_at = Some(transaction.now());
            }
            lock_state_of(transaction, &plans)?;
            for (id, plan) in plans {
                if !job.work.apply_entry(transaction, id, plan)? {
                    break;
                }
            }
            transaction.save_job(&job)?;
            Ok(job)
        });
        self.job = Obstacle::refuse(&subject, saved)?;
        if self.job.work.after == after {
            self.planner.wait_for_turn()?;
        }
        Ok(())
    }

    /// Records how the run ended, whether it is complete or not.
    pub fn end(self) -> Result<SyncReport> {
        let (operator, report) = (&self.planner.operator, self.job.work.report);
        let outcome = if report.complete { "synced" } else { "stopped" };
        let entry = (entry(operator, &self.queue, outcome).detail("run", report.run))
            .detail("synced", report.synced)
            .detail("skipped", report.skipped)
            .detail("failed", report.failed);
        operator.record(entry)?;
        Ok(report)
    }

    fn plan(&self, id: MessageId) -> Result<Plan> {
        let message = self.planner.operator.store.read(|t| t.snapshot(id))?;
        let message = message.ok_or(Obstacle::Missing)?;
        check_sendable(&message)?;
        let affected = AffectedDestinations::one(&self.queue.destination);
        let recall = Recall {
            fresh: self.job.work.fresh,
            ..Recall::default()
        };
        (self.planner).retransform(message, &self.channel, affected, Purpose::Sync, recall)
    }
}

impl Progress {
    /// Queues one entry, and moves past it. `false` if its message or the state that it read has
    /// changed, and it must be planned again.
    fn apply_entry(
        &mut self,
        transaction: &mut Transaction,
        id: MessageId,
        plan: Result<Plan, Obstacle>,
    ) -> Result<bool> {
        let report = &mut self.report;
        match plan {
            // A later message of its key has arrived, which sending this one would undo.
            _ if !transaction.is_in_catalog(id)? => report.skipped += 1,
            Err(Obstacle::StillReceived) => report.skipped += 1,
            Err(obstacle) => report.fail(id, obstacle.to_string()),
            Ok(plan) => match plan.fault() {
                Some(fault) => report.fail(id, fault.to_string()),
                None if plan.planned().next().is_none() => report.skipped += 1,
                None => match Obstacle::catch(plan.apply(transaction))? {
                    Ok(_) => report.synced += 1,
                    Err(Obstacle::Changed | Obstacle::StateChanged) => return Ok(false),
                    Err(obstacle) => report.fail(id, obstacle.to_string()),
                },
            },
        }
        self.after = id;
        Ok(true)
    }
}

impl SyncReport {
    fn fail(&mut self, id: MessageId, reason: String) {
        self.failed += 1;
        if self.failures.len() < MAX_FAILURES_NAMED {
            self.failures.push(SyncFailure { id, reason });
        }
    }
}

/// Refuses a sync that cannot begin, and otherwise returns the catalog's key.
fn check<'a>(planner: &Planner, channel: &'a Channel, queue: &QueueName) -> Result<&'a Path> {
    if channel.destination(&queue.destination).is_none() {
        let names = channel.destination_names();
        bail!(Refusal::no_such("destination", &queue.destination, names));
    }
    Obstacle::refuse("sync", planner.active_channel(queue))?;
    let text = format!(
        "channel {} keeps no catalog; with `catalog: {{ key: PATH }}` it keeps the latest message \
         under each key",
        channel.name
    );
    let no_catalog = RefusalKind::Conflict.because("no_catalog", text);
    Ok(channel.catalog.as_ref().ok_or(no_catalog)?)
}

fn start_run(
    operator: &Operator,
    queue: &QueueName,
    missing: Missing,
    fresh: bool,
    selection: &Selection,
    selected: Option<u64>,
) -> Result<Job<Progress>> {
    let (total, last) = (operator.store).read(|t| t.catalog_extent(&queue.channel))?;
    let total = selected.unwrap_or(total) + missing.len() as u64;
    operator.store.write(|transaction| {
        let started = entry(operator, queue, "started").detail("total", total);
        let started = selection.describe(transaction, started).queue(queue);
        let run = transaction.audit(started.detail("fresh", fresh.then_some(true)))?;
        let mut progress = Progress {
            queue: queue.to_string(),
            after: MessageId(0),
            up_to: last.unwrap_or(MessageId(0)),
            fresh,
            report: SyncReport {
                run,
                total,
                ..SyncReport::default()
            },
        };
        for (id, reason) in missing {
            progress.report.fail(id, reason.to_owned());
        }
        let job = transaction.start_job(&run.to_string(), progress)?;
        if selected.is_some() {
            selection.save(transaction, job.id)?;
        }
        Ok(job)
    })
}

fn resume_run(operator: &Operator, queue: &QueueName, run: i64) -> Result<Job<Progress>> {
    let found = (operator.store).read(|t| t.find_job::<Progress>(&run.to_string()))?;
    let found = found.filter(|job| job.work.queue == queue.to_string());
    let job = found.ok_or_else(|| Refusal::not_found(format!("{queue} has no sync run {run}")))?;
    operator.record(entry(operator, queue, "resumed").detail("run", run))?;
    Ok(job)
}

fn entry(operator: &Operator, queue: &QueueName, outcome: &str) -> Entry {
    operator.entry(Progress::KIND, outcome).queue(queue)
}
