//! A bulk replay, a sync or a move as steps, with its progress in a form that outlives the process.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::operations::catalog::{CatalogSync, SyncReport};
use crate::operations::destinations::{BacklogMove, MoveReport};
use crate::operations::operator::Operator;
use crate::operations::replay::{Outcome, Run, Totals};

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Progress {
    BulkReplay(BulkProgress),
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

impl Progress {
    pub fn run(&self) -> i64 {
        match self {
            Self::BulkReplay(progress) => progress.run,
            Self::Sync(report) => report.run,
            Self::Move(report) => report.run.unwrap_or_default(),
        }
    }

    pub fn is_complete(&self) -> bool {
        match self {
            Self::BulkReplay(progress) => progress.left == 0,
            Self::Sync(report) => report.complete,
            Self::Move(report) => report.complete,
        }
    }

    pub fn has_succeeded(&self) -> bool {
        let failures = match self {
            Self::BulkReplay(it) => (it.totals.failed_again + it.totals.refused) as u64,
            Self::Sync(report) => report.failed,
            Self::Move(report) => report.stayed(),
        };
        self.is_complete() && failures == 0
    }
}

pub enum Task {
    BulkReplay(Box<Run>, BulkProgress),
    Sync(Box<CatalogSync>),
    Move(Box<BacklogMove>),
}

impl Task {
    /// `run` has begun, under this id.
    pub fn bulk_replay(id: i64, run: Run) -> Self {
        let progress = BulkProgress {
            run: id,
            total: run.total(),
            totals: Totals::default(),
            left: run.total(),
        };
        Self::BulkReplay(Box::new(run), progress)
    }

    /// `before` may lack the last batch, so the totals are counted again in the audit log, from the
    /// entry `since`. A message that was refused is unchanged, and is tried again.
    pub fn resume_bulk_replay(
        operator: &Operator,
        before: &BulkProgress,
        since: i64,
    ) -> Result<Self> {
        let mut run = Run::resume(operator, before.run, None)?;
        run.begin()?;
        let store = &operator.store;
        let done = store.read(|t| t.outcomes_of_run(before.run, since))?;
        let count = |outcome: Outcome| done.get(&outcome.to_string()).copied().unwrap_or(0);
        let replayed = count(Outcome::Replayed) + count(Outcome::Resent);
        let (failed_again, left) = (count(Outcome::Failed), run.total());
        let totals = Totals {
            replayed,
            failed_again,
            refused: 0,
            skipped: before.total.saturating_sub(replayed + failed_again + left),
        };
        let progress = BulkProgress {
            totals,
            left,
            ..*before
        };
        Ok(Self::BulkReplay(Box::new(run), progress))
    }

    pub fn progress(&self) -> Progress {
        match self {
            Self::BulkReplay(_, progress) => Progress::BulkReplay(*progress),
            Self::Sync(sync) => Progress::Sync(sync.report().clone()),
            Self::Move(backlog) => Progress::Move(backlog.report().clone()),
        }
    }

    pub fn step(&mut self) -> Result<()> {
        match self {
            Self::BulkReplay(run, progress) => {
                let batch = run.next_batch(|handled| progress.left -= handled)?;
                for result in batch.iter().flat_map(|batch| &batch.results) {
                    progress.totals.count(result);
                }
                Ok(())
            }
            Self::Sync(sync) => sync.step(),
            Self::Move(backlog) => backlog.step(),
        }
    }

    pub fn end(self) -> Result<()> {
        match self {
            Self::BulkReplay(run, _) => run.end().map(drop),
            Self::Sync(sync) => sync.end().map(drop),
            Self::Move(backlog) => backlog.end().map(drop),
        }
    }
}
