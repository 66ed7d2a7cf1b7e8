//! The engine's group commit: a thread takes what is waiting, commits once, and only then answers.
//!
//! One thread takes small writes and another large ones, so that an ordinary message waits for one
//! large commit at most. PostgreSQL groups commits itself, and work that shared a transaction there
//! would take its locks in no order, so there the threads take only arrivals. On SQLite, a busy
//! engine answers arrivals from the intake journal instead, which `journaling` writes.

mod backlog;
mod commit;
mod job;
mod journaling;
mod lock_watch;
mod log_watch;
mod problems;
mod watched;

use std::sync::Arc;
use std::thread::{self, JoinHandle};

use anyhow::Result;
use futures_util::future::BoxFuture;
use tokio::sync::oneshot;

use crate::messages::{NewMessage, Stored};
use crate::{Store, Transaction};
use backlog::Size;
use commit::Committer;
use job::{Job, Weight};
pub use journaling::OnFiled;
pub(crate) use lock_watch::LockWait;

/// The result of a write, which goes on whether or not this is awaited.
type Answer<T> = BoxFuture<'static, Result<T>>;

/// Hands work to the writing threads, which end with the last clone.
#[derive(Clone)]
pub struct Writer(Arc<Handle>);

/// The threads share the committer, so only the end of this can tell them to stop.
struct Handle(Arc<Committer>);

impl Drop for Handle {
    fn drop(&mut self) {
        self.0.journaling.close(&self.0.backlog);
        self.0.backlog.close();
    }
}

impl Writer {
    /// The thread that it returns ends after the others.
    pub fn start(store: Store) -> Result<(Self, JoinHandle<()>)> {
        let handle = Handle(Arc::new(Committer::new(store)));
        let mut others = vec![
            handle.spawn("large-writer", |committer| committer.run(Size::Large))?,
            handle.spawn("lock-watch", lock_watch::run)?,
        ];
        if !handle.0.store().is_shared() {
            let append = |it: &Committer| it.journaling.run_appends(&it.watched, &it.backlog);
            others.push(handle.spawn("journal", append)?);
            others.push(handle.spawn("filer", |it| it.journaling.run_filings(&it.watched))?);
            others.push(handle.spawn("log-watch", log_watch::run)?);
        }
        let small = handle.spawn("writer", move |committer| {
            committer.run(Size::Small);
            if others.into_iter().all(|thread| thread.join().is_ok()) {
                committer.finish();
            }
        })?;
        Ok((Self(Arc::new(handle)), small))
    }

    fn committer(&self) -> &Arc<Committer> {
        &self.0.0
    }

    /// Stores messages of one channel, after those of that channel that are waiting. They are
    /// queued before this returns. With no message, it waits for all that was queued before.
    pub fn store(&self, arrivals: Vec<NewMessage>) -> Answer<Vec<Stored>> {
        let (caller, answer) = oneshot::channel();
        let committer = self.committer();
        (committer.journaling).bypass(&committer.backlog, arrivals, caller);
        Box::pin(async { answer.await? })
    }

    /// As [`store`](Self::store), for a caller that needs only to know that the messages are safe.
    /// If the answer says that they are not filed yet, `on_filed` is told when they are.
    pub fn accept(&self, arrivals: Vec<NewMessage>, on_filed: OnFiled) -> Answer<Vec<Stored>> {
        let committer = self.committer();
        if committer.store().is_shared() || arrivals.is_empty() {
            return self.store(arrivals);
        }
        let (caller, answer) = oneshot::channel();
        (committer.journaling).accept(&committer.backlog, arrivals, on_filed, caller);
        Box::pin(async { answer.await? })
    }

    /// Returns once every message that was acknowledged so far is in the database.
    pub async fn file_journal(&self) -> Result<()> {
        if !self.committer().journaling.has_unfiled() {
            return Ok(());
        }
        let committer = self.committer().clone();
        let file = move || committer.journaling.file_all(&committer.watched);
        tokio::task::spawn_blocking(file).await?
    }

    /// Has `work` join the next commit. It is run again if another's error rolls that one back.
    pub fn write<T: Send + 'static>(
        &self,
        work: impl FnMut(&mut Transaction) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        self.write_sized(0, work)
    }

    /// As [`write`](Self::write), for work that stores so many bytes of content. Smaller
    /// writes may pass it, so await it before a write that depends on it.
    pub fn write_sized<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnMut(&mut Transaction) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        self.submit(Weight::Content(bytes), work)
    }

    /// As [`write_sized`](Self::write_sized), for the outcomes of deliveries, which pass on or erase
    /// so many bytes. They lead to room, so they go on when the disk has none for new content.
    pub fn write_outcomes<T: Send + 'static>(
        &self,
        bytes: usize,
        work: impl FnMut(&mut Transaction) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        self.submit(Weight::Outcomes(bytes), work)
    }

    fn submit<T: Send + 'static>(
        &self,
        weight: Weight,
        work: impl FnMut(&mut Transaction) -> Result<T> + Send + 'static,
    ) -> Answer<T> {
        let (caller, answer) = oneshot::channel();
        let job = Job::work(weight, work, caller);
        let committer = self.committer().clone();
        if committer.store().is_shared() {
            tokio::task::spawn_blocking(move || committer.commit(vec![job], Size::Small));
        } else {
            committer.backlog.push(job);
        }
        Box::pin(async { answer.await? })
    }

    /// Why messages cannot be stored, if they cannot. It never waits for the database. A failed
    /// commit counts until [`probe`](Self::probe) finds that the store works again.
    pub fn trouble(&self) -> Option<String> {
        let stall = self.committer().backlog.longest_commit();
        let stall = stall.max(self.committer().journaling.longest_wait());
        self.committer().watched.problems.lock().worst(stall)
    }

    /// What an operator should know although messages are stored.
    pub fn warnings(&self) -> Vec<String> {
        self.committer().watched.problems.lock().warnings()
    }

    /// Tries what storing a message takes: the active key, and room. A small commit may still fit
    /// where a message did not, so its success would prove nothing.
    pub async fn probe(&self) -> Result<()> {
        let content = |transaction: &mut Transaction| transaction.write_test_content();
        self.write_sized(1, content).await?;
        self.committer().watched.problems.lock().failure = None;
        Ok(())
    }
}

impl Handle {
    fn spawn(
        &self,
        name: &str,
        work: impl FnOnce(&Committer) + Send + 'static,
    ) -> Result<JoinHandle<()>> {
        let committer = self.0.clone();
        let thread = thread::Builder::new().name(name.to_owned());
        Ok(thread.spawn(move || work(&committer))?)
    }
}
