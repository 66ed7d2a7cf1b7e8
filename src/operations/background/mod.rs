//! A bulk replay, a sync or a move that an engine runs in the background, for a caller of the API.
//!
//! All are safe to resume at any point. So when the engine that runs one is gone, the next engine
//! to notice resumes it, in the name of the user who asked for it.

mod task;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::catalog::{CatalogSync, SyncRun};
use super::destinations::{BacklogMove, MoveRequest};
use super::failures::BulkRun;
use super::operator::{Operator, RefusalKind};
use super::repair::ChangedReplay;
use super::replay::{self, OperationState, Run, new_operation_name};
use pathways_model::{Panicked, Private, QueueName};
use pathways_store::Transaction;
use pathways_store::audit::AuditFilter;
use pathways_store::jobs::{Job, Work};
use task::{Progress, Task};

const ACTION: &str = "operation";
const STORE_RETRY: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
pub struct LongOperation {
    pub operation: String,
    pub state: OperationState,
    /// Whether it was asked to stop.
    pub stopped: bool,
    /// Why it broke off.
    pub error: Option<String>,
    #[serde(flatten)]
    pub progress: Progress,
}

/// Identifies one run of one engine, from its start to its end.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct EngineRun {
    node: String,
    start: u32,
}

impl EngineRun {
    pub fn new(node: String) -> Self {
        let start = rand::random();
        Self { node, start }
    }
}

#[derive(Serialize, Deserialize)]
struct Record {
    holder: EngineRun,
    /// The audit entry that says who asked, and why.
    entry: i64,
    /// The destination of a sync.
    queue: Option<String>,
    shown: LongOperation,
}

impl Work for Record {
    const KIND: &str = "operation";
}

/// An operation that this engine is to run.
pub struct BackgroundJob {
    operator: Operator,
    job: Job<Record>,
    /// `None` for an adopted operation, until it is resumed.
    task: Option<Task>,
}

impl BackgroundJob {
    pub fn bulk_failures(operator: &Operator, holder: EngineRun, mut run: BulkRun) -> Result<Self> {
        run.begin()?;
        Self::begin(operator, holder, None, Task::BulkFailures(Box::new(run)))
    }

    pub fn bulk_replay(operator: &Operator, holder: EngineRun, mut run: Run) -> Result<Self> {
        let id = run.begin()?;
        Self::begin(operator, holder, None, Task::bulk_replay(id, run))
    }

    /// `resumed` is the earlier run that it goes on with.
    pub fn changed_replay(
        operator: &Operator,
        holder: EngineRun,
        replay: ChangedReplay,
        resumed: Option<i64>,
    ) -> Result<Self> {
        Self::begin(
            operator,
            holder,
            None,
            Task::changed_replay(replay, resumed)?,
        )
    }

    pub fn sync(
        operator: &Operator,
        holder: EngineRun,
        queue: &QueueName,
        run: SyncRun,
    ) -> Result<Self> {
        let task = Task::Sync(Box::new(CatalogSync::begin(operator, queue, run)?));
        Self::begin(operator, holder, Some(queue.to_string()), task)
    }

    pub fn move_backlog(
        operator: &Operator,
        holder: EngineRun,
        request: MoveRequest,
    ) -> Result<Self> {
        let task = Task::Move(Box::new(BacklogMove::begin(operator, request)?));
        Self::begin(operator, holder, None, task)
    }

    fn begin(
        operator: &Operator,
        holder: EngineRun,
        queue: Option<String>,
        task: Task,
    ) -> Result<Self> {
        let name = new_operation_name();
        let shown = LongOperation {
            operation: name.clone(),
            state: OperationState::Running,
            stopped: false,
            error: None,
            progress: task.progress(),
        };
        let job = operator.store.write(|transaction| {
            let entry = (operator.entry(ACTION, "started").detail("operation", &name))
                .detail("run", shown.progress.run());
            let record = Record {
                holder,
                entry: transaction.audit(entry)?,
                queue,
                shown,
            };
            transaction.start_job(&name, record)
        })?;
        Ok(Self {
            operator: operator.clone(),
            job,
            task: Some(task),
        })
    }

    /// Takes over the operations of engines that are gone.
    pub fn adopt_orphans(operator: &Operator, holder: &EngineRun) -> Result<Vec<Self>> {
        let mut orphans = operator.store.read(|t| t.unfinished_jobs::<Record>())?;
        orphans.retain(|job| job.work.holder != *holder);
        if orphans.is_empty() {
            return Ok(Vec::new());
        }
        for other in operator.store.live_nodes()? {
            orphans.retain(|job| other.name == holder.node || other.name != job.work.holder.node);
        }
        operator.store.write(|transaction| {
            let mut adopted = Vec::new();
            for seen in orphans {
                let mut job = transaction.lock_job::<Record>(seen.id)?;
                if job.work.holder == seen.work.holder && job.finished_at.is_none() {
                    job.work.holder = holder.clone();
                    transaction.save_job(&job)?;
                    adopted.push(Self {
                        operator: requester(transaction, operator, job.work.entry)?,
                        job,
                        task: None,
                    });
                }
            }
            Ok(adopted)
        })
    }

    pub fn operation(&self) -> &LongOperation {
        &self.job.work.shown
    }

    /// Blocks until the operation has ended, or another engine has taken it over. While the
    /// database is down it keeps trying, since the failure could not be recorded either.
    pub fn run(mut self, stop: &CancellationToken) {
        loop {
            // No other engine takes over from one that is alive, so a panic must end it as failed.
            let ended = catch_unwind(AssertUnwindSafe(|| self.work(stop)));
            let Err(error) = ended.unwrap_or_else(|_| Err(Panicked.into())) else {
                return;
            };
            let recorded = self.save(|shown| {
                shown.state = OperationState::Failed;
                shown.error = Some(format!("{error:#}"));
            });
            if recorded.is_ok() || stop.is_cancelled() {
                return;
            }
            sleep(STORE_RETRY);
        }
    }

    fn work(&mut self, stop: &CancellationToken) -> Result<()> {
        let mut task = self.task.take().map_or_else(|| self.resume_task(), Ok)?;
        while !task.progress().is_complete() && !self.operation().stopped {
            if stop.is_cancelled() {
                return Ok(());
            }
            task.step()?;
            if !self.save(|shown| shown.progress = task.progress())? {
                return Ok(());
            }
        }
        let progress = task.progress();
        task.end()?;
        self.save(|shown| {
            shown.state = match progress.has_succeeded() {
                true => OperationState::Succeeded,
                false => OperationState::Failed,
            };
            shown.progress = progress;
        })?;
        Ok(())
    }

    fn resume_task(&self) -> Result<Task> {
        let operator = self.operator.with_current_settings()?;
        let Record { entry, queue, .. } = &self.job.work;
        let queue = queue.as_ref().and_then(|queue| queue.parse().ok());
        match (&self.operation().progress, queue) {
            (Progress::BulkClear(before), _) => {
                Task::resume_bulk_failures(&operator, "clear", before)
            }
            (Progress::BulkResubmit(before), _) => {
                Task::resume_bulk_failures(&operator, "resubmit", before)
            }
            (Progress::BulkReplay(before), _) => {
                Task::resume_bulk_replay(&operator, before, *entry)
            }
            (Progress::ChangedReplay(before), _) => {
                Task::resume_changed_replay(&operator, before, *entry)
            }
            (Progress::Sync(before), Some(queue)) => {
                let sync = CatalogSync::begin(&operator, &queue, SyncRun::Resumed(before.run))?;
                Ok(Task::Sync(Box::new(sync)))
            }
            (Progress::Move(before), _) => Ok(Task::Move(Box::new(BacklogMove::resume(
                &operator, before,
            )?))),
            (Progress::Sync(_), None) => bail!("the sync's record names no destination"),
        }
    }

    /// Changes the record. `false` if another engine has taken the operation over.
    fn save(&mut self, change: impl FnOnce(&mut LongOperation)) -> Result<bool> {
        let saved = self.operator.store.write(|transaction| {
            let mut job = transaction.lock_job::<Record>(self.job.id)?;
            if job.work.holder != self.job.work.holder {
                return Ok(None);
            }
            change(&mut job.work.shown);
            if job.work.shown.state != OperationState::Running {
                job.finished_at = Some(transaction.now());
            }
            transaction.save_job(&job)?;
            Ok(Some(job))
        })?;
        Ok(saved.map(|job| self.job = job).is_some())
    }
}

/// The progress of the bulk replay or sync with this name, if there is one.
pub fn long_operation(operator: &Operator, name: &str) -> Result<Option<LongOperation>> {
    let job = operator.store.read(|t| t.find_job::<Record>(name))?;
    Ok(job.map(|job| job.work.shown))
}

/// Stops an operation after its current batch. One that has ended stays as it is.
pub fn stop_operation(operator: &Operator, name: &str) -> Result<LongOperation> {
    let Some(found) = operator.store.read(|t| t.find_job::<Record>(name))? else {
        replay::operation(operator, name)?;
        let text = "a replay of one delivery is in its queue; to take it out, skip that delivery";
        bail!(RefusalKind::Conflict.because("not_stoppable", text));
    };
    operator.store.write(|transaction| {
        let mut job = transaction.lock_job::<Record>(found.id)?;
        if job.finished_at.is_none() {
            job.work.shown.stopped = true;
            transaction.save_job(&job)?;
            transaction.audit(operator.entry(ACTION, "stopped").detail("operation", name))?;
        }
        Ok(job.work.shown)
    })
}

/// The operator who wrote an audit entry, with their reason.
fn requester(transaction: &mut Transaction, engine: &Operator, entry: i64) -> Result<Operator> {
    let up_to = AuditFilter {
        before: Some(entry + 1),
        ..AuditFilter::default()
    };
    let found = transaction.audit_entries(&up_to, None, 1)?.pop();
    let found = found.context("the audit log lacks the start of an operation")?;
    Ok(Operator {
        user: found.user,
        reason: found.reason.map(Private),
        ..engine.clone()
    })
}
