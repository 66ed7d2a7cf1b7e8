//! A bulk replay, a sync or a move as steps, with its progress in a form that outlives the process.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::operations::catalog::{CatalogSync, SyncReport};
use crate::operations::destinations::{BacklogMove, MoveReport};
use crate::operations::failures::{BulkReport, BulkRun, Verb};
use crate::operations::operator::Operator;
use crate::operations::repair::{self, ChangedReplay};
use crate::operations::replay::{Outcome, Run, Totals};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Progress {
    BulkClear(BulkReport),
    BulkResubmit(BulkReport),
    BulkReplay(BulkProgress),
    ChangedReplay(BulkProgress),
    Sync(SyncReport),
    Move(MoveReport),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, ToSchema)]
pub struct BulkProgress {
    pub run: i64,
    pub total: usize,
    #[serde(flatten)]
    pub totals: Totals,
    /// How many have not had their turn.
    pub left: usize,
}

impl BulkProgress {
    fn at_start(run: i64, total: usize) -> Self {
        Self {
            run,
            total,
            totals: Totals::default(),
            left: total,
        }
    }

    /// It may lack the last batch, so the totals are counted again in the audit log, from the entry
    /// `since`. A message that was refused is unchanged, and is tried again.
    fn counted_again(self, operator: &Operator, since: i64, left: usize) -> Result<Self> {
        let done = (operator.store).read(|t| t.outcomes_of_run(self.run, since))?;
        let count = |outcome: Outcome| done.get(&outcome.to_string()).copied().unwrap_or(0);
        let replayed = count(Outcome::Replayed) + count(Outcome::Resent);
        let failed_again = count(Outcome::Failed);
        let totals = Totals {
            replayed,
            failed_again,
            refused: 0,
            skipped: self.total.saturating_sub(replayed + failed_again + left),
        };
        Ok(Self {
            totals,
            left,
            ..self
        })
    }
}

impl Progress {
    pub fn run(&self) -> i64 {
        match self {
            Self::BulkClear(report) | Self::BulkResubmit(report) => report.run.unwrap_or_default(),
            Self::BulkReplay(progress) | Self::ChangedReplay(progress) => progress.run,
            Self::Sync(report) => report.run,
            Self::Move(report) => report.run.unwrap_or_default(),
        }
    }

    pub fn is_complete(&self) -> bool {
        match self {
            Self::BulkClear(report) | Self::BulkResubmit(report) => report.left == 0,
            Self::BulkReplay(progress) | Self::ChangedReplay(progress) => progress.left == 0,
            Self::Sync(report) => report.complete,
            Self::Move(report) => report.complete,
        }
    }

    pub fn has_succeeded(&self) -> bool {
        let failures = match self {
            Self::BulkClear(report) | Self::BulkResubmit(report) => report.refused as u64,
            Self::BulkReplay(it) | Self::ChangedReplay(it) => {
                (it.totals.failed_again + it.totals.refused) as u64
            }
            Self::Sync(report) => report.failed,
            Self::Move(report) => report.stayed(),
        };
        self.is_complete() && failures == 0
    }
}

pub enum Task {
    BulkFailures(Box<BulkRun>),
    BulkReplay(Box<Run>, BulkProgress),
    ChangedReplay(Box<ChangedReplay>, BulkProgress),
    Sync(Box<CatalogSync>),
    Move(Box<BacklogMove>),
}

impl Task {
    /// `verb` is its name.
    pub fn resume_bulk_failures(
        operator: &Operator,
        verb: &str,
        before: &BulkReport,
    ) -> Result<Self> {
        let mut run = BulkRun::resume(operator, verb, before.run.unwrap_or_default())?;
        run.begin()?;
        run.carry_over(before);
        Ok(Self::BulkFailures(Box::new(run)))
    }

    /// `run` has begun, under this id.
    pub fn bulk_replay(id: i64, run: Run) -> Self {
        let progress = BulkProgress::at_start(id, run.total());
        Self::BulkReplay(Box::new(run), progress)
    }

    pub fn changed_replay(mut replay: ChangedReplay, resumed: Option<i64>) -> Result<Self> {
        let progress = BulkProgress::at_start(replay.begin(resumed)?, replay.left());
        Ok(Self::ChangedReplay(Box::new(replay), progress))
    }

    /// `since` is the audit entry with which the operation began.
    pub fn resume_bulk_replay(
        operator: &Operator,
        before: &BulkProgress,
        since: i64,
    ) -> Result<Self> {
        let mut run = Run::resume(operator, before.run, None)?;
        run.begin()?;
        let progress = before.counted_again(operator, since, run.total())?;
        Ok(Self::BulkReplay(Box::new(run), progress))
    }

    pub fn resume_changed_replay(
        operator: &Operator,
        before: &BulkProgress,
        since: i64,
    ) -> Result<Self> {
        let scope = repair::scope_of_run(operator, before.run)?;
        let scope = scope.context("the run is no longer stored")?;
        let mut replay = ChangedReplay::compare(operator, scope, false, &|_| ())?;
        replay.begin(Some(before.run))?;
        let progress = before.counted_again(operator, since, replay.left())?;
        Ok(Self::ChangedReplay(Box::new(replay), progress))
    }

    pub fn progress(&self) -> Progress {
        match self {
            Self::BulkFailures(run) => match run.verb() {
                Verb::Clear => Progress::BulkClear(run.report().clone()),
                Verb::Resubmit { .. } => Progress::BulkResubmit(run.report().clone()),
            },
            Self::BulkReplay(_, progress) => Progress::BulkReplay(*progress),
            Self::ChangedReplay(_, progress) => Progress::ChangedReplay(*progress),
            Self::Sync(sync) => Progress::Sync(sync.report().clone()),
            Self::Move(backlog) => Progress::Move(backlog.report().clone()),
        }
    }

    pub fn step(&mut self) -> Result<()> {
        match self {
            Self::BulkFailures(run) => run.step(),
            Self::BulkReplay(run, progress) => {
                let batch = run.next_batch(|handled| progress.left -= handled)?;
                for result in batch.iter().flat_map(|batch| &batch.results) {
                    progress.totals.count(result);
                }
                Ok(())
            }
            Self::ChangedReplay(replay, progress) => {
                (replay.step()?.iter()).for_each(|result| progress.totals.count(result));
                progress.left = replay.left();
                Ok(())
            }
            Self::Sync(sync) => sync.step(),
            Self::Move(backlog) => backlog.step(),
        }
    }

    pub fn end(self) -> Result<()> {
        match self {
            Self::BulkFailures(run) => run.end().map(drop),
            Self::BulkReplay(run, _) => run.end().map(drop),
            Self::ChangedReplay(replay, _) => replay.end(),
            Self::Sync(sync) => sync.end().map(drop),
            Self::Move(backlog) => backlog.end().map(drop),
        }
    }
}
