//! Long work that can be stopped and taken up again, such as a bulk replay or a key rotation.
//!
//! A job saves its progress in the transaction that does the work, so a crash repeats nothing.

use anyhow::{Context, Result};
use jiff::Timestamp;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Transaction;
use crate::database::Sequence;
use crate::sql::{Columns, FromRow, Json, Lock, params, select};
use crate::vault::Sealed;
use pathways_crypto::Unreadable;

/// A job's scope and progress. It is stored unsealed.
pub trait Work: Serialize + DeserializeOwned {
    const KIND: &str;
}

#[derive(Clone, Debug)]
pub struct Job<W> {
    pub id: i64,
    pub finished_at: Option<Timestamp>,
    pub work: W,
}

impl<W: Work> FromRow for Job<W> {
    fn from_columns(columns: &mut Columns) -> Result<Self> {
        Ok(Self {
            id: columns.take()?,
            finished_at: columns.take()?,
            work: columns.take::<Json<W>>()?.0,
        })
    }
}

impl Transaction<'_> {
    /// Starts a job that will be found by `name`: a run's id, say, or a channel.
    pub fn start_job<W: Work>(&mut self, name: &str, work: W) -> Result<Job<W>> {
        let id = self.reserve_ids(Sequence::Job, 1)?.pop();
        let id = id.context("no job id was given")?;
        self.execute(
            "INSERT INTO jobs (id, kind, name, started_at, work) VALUES ($1, $2, $3, $4, $5)",
            params![id, W::KIND, name, self.now(), Json(&work)],
        )?;
        Ok(Job {
            id,
            finished_at: None,
            work,
        })
    }

    /// The latest job of its kind under this name, finished or not.
    pub fn find_job<W: Work>(&mut self, name: &str) -> Result<Option<Job<W>>> {
        self.query_one(
            "SELECT id, finished_at, work FROM jobs
             WHERE kind = $1 AND name = $2 ORDER BY id DESC LIMIT 1",
            params![W::KIND, name],
        )
    }

    pub fn unfinished_jobs<W: Work>(&mut self) -> Result<Vec<Job<W>>> {
        self.query(
            "SELECT id, finished_at, work FROM jobs
             WHERE kind = $1 AND finished_at IS NULL ORDER BY id",
            params![W::KIND],
        )
    }

    /// Reads a job afresh and locks it, since another process may be working on it too.
    pub fn lock_job<W: Work>(&mut self, id: i64) -> Result<Job<W>> {
        let row = self.query_one(
            select!(
                [id],
                Lock::Update,
                "SELECT id, finished_at, work FROM jobs WHERE id = {id}"
            ),
            params![id],
        )?;
        row.context("the job is no longer stored")
    }

    /// Keeps the part of a job's scope that may name a patient, until the job finishes.
    pub fn seal_in_job(&mut self, id: i64, value: &impl Serialize) -> Result<()> {
        let sealed = self.seal(Sealed::Job, id, &[&serde_json::to_vec(value)?])?;
        self.execute(
            "UPDATE jobs SET sealed = $2 WHERE id = $1",
            params![id, sealed],
        )
    }

    pub fn sealed_in_job<T: DeserializeOwned>(&mut self, id: i64) -> Result<Option<T>> {
        let select = "SELECT sealed FROM jobs WHERE id = $1 AND sealed IS NOT NULL";
        let Some(sealed) = self.query_one(select, params![id])? else {
            return Ok(None);
        };
        let plain = self.open(Sealed::Job, id, sealed)??;
        // The parser's own error could quote the value.
        let value = serde_json::from_slice(&plain).map_err(|_| Unreadable)?;
        Ok(Some(value))
    }

    /// Saves its work, and its `finished_at`.
    pub fn save_job<W: Work>(&mut self, job: &Job<W>) -> Result<()> {
        if job.finished_at.is_some() {
            let wipe = "UPDATE jobs SET sealed = NULL WHERE id = $1 AND sealed IS NOT NULL";
            self.execute(wipe, params![job.id])?;
        }
        self.execute(
            "UPDATE jobs SET finished_at = $2, work = $3 WHERE id = $1",
            params![job.id, job.finished_at, Json(&job.work)],
        )
    }
}
