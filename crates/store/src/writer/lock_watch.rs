//! Noticing, even while no message arrives, that another process keeps writers waiting, or that a
//! file of the database is gone.

use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::Mutex;

use super::commit::Committer;
use crate::Store;
use crate::postgres::{LockHolder, Postgres, Remote};
use crate::sqlite::{self, Sqlite};

/// A command's batches hold the lock for less than this.
const TOO_LONG: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(300);
/// How long one poll waits for SQLite's lock.
const LOCK_TIMEOUT: Duration = Duration::from_millis(100);

/// Since when this process has been asking in vain for SQLite's write lock.
#[derive(Default)]
pub(crate) struct LockWait(Mutex<Option<Instant>>);

impl Store {
    /// Runs what takes SQLite's write lock. The caller has the writing connection to itself.
    pub(crate) fn timing_lock_wait<T>(&self, take: impl FnOnce() -> Result<T>) -> Result<T> {
        let LockWait(since) = &self.0.lock_wait;
        since.lock().get_or_insert_with(Instant::now);
        let taken = take();
        if !taken.as_ref().is_err_and(sqlite::is_busy) {
            *since.lock() = None;
        }
        taken
    }

    pub(crate) fn describe_held_lock(&self) -> String {
        if sqlite::is_engine_writing(self.path()) {
            return "the engine holds the database's write lock for longer than this command waits; \
                    try again, and if that goes on, see `pathways status`"
                .to_owned();
        }
        format!(
            "{} holds the database's write lock, so no message can be acknowledged; let it \
             finish, or end it",
            sqlite::name_writer(self.path())
        )
    }
}

/// Tells health who has kept writers waiting for too long, or which file is gone, until the
/// backlog is closed.
pub fn run(committer: &Committer) {
    let (store, backlog) = (committer.store(), &committer.backlog);
    let mut watch = LockWatch::default();
    loop {
        let intake_waits = backlog.longest_commit() > POLL_INTERVAL;
        let (problem, pause) = match &store.0.server {
            Some(server) => (watch.poll_postgres(server, intake_waits), POLL_INTERVAL),
            None => watch.poll_sqlite(store),
        };
        committer.watched.problems.lock().lock = problem;
        store.0.memory.forget_old_content();
        if backlog.closes_within(pause) {
            return;
        }
    }
}

/// Its connection is its own, so that it is never behind the writers that it watches.
#[derive(Default)]
struct LockWatch {
    sqlite: Option<Sqlite>,
    postgres: Option<Postgres>,
    /// The transaction in the way on PostgreSQL, and when it was first seen.
    holder: Option<(LockHolder, Instant)>,
}

impl LockWatch {
    /// Returns the problem, and how long to wait before the next poll.
    fn poll_sqlite(&mut self, store: &Store) -> (Option<String>, Duration) {
        if let Err(replaced) = store.check_files() {
            return (Some(replaced.to_string()), POLL_INTERVAL);
        }
        // A writer that has the connection is asking for the lock itself, or holds it.
        let tried = (store.0.sqlite_writer.try_lock())
            .map(|_connection| store.timing_lock_wait(|| self.try_sqlite_lock(store)));
        // A pause could miss the gap between two batches of a command.
        let pause = match tried {
            Some(Err(error)) if sqlite::is_busy(&error) => Duration::from_millis(1),
            _ => POLL_INTERVAL,
        };
        let since = *store.0.lock_wait.0.lock();
        let is_too_long = since.is_some_and(|since| since.elapsed() > TOO_LONG);
        (is_too_long.then(|| store.describe_held_lock()), pause)
    }

    fn try_sqlite_lock(&mut self, store: &Store) -> Result<()> {
        let Sqlite(connection) = store.connect_once(&mut self.sqlite)?;
        connection.busy_timeout(LOCK_TIMEOUT)?;
        Ok(connection.execute_batch("BEGIN IMMEDIATE; ROLLBACK")?)
    }

    fn poll_postgres(&mut self, server: &Remote, intake_waits: bool) -> Option<String> {
        // A server that cannot be asked fails the heartbeat, which reports that.
        let Ok(Some(holder)) = self.ask_postgres(server, intake_waits) else {
            self.holder = None;
            return None;
        };
        self.holder.take_if(|(earlier, _)| *earlier != holder);
        let (holder, since) = self.holder.get_or_insert((holder, Instant::now()));
        let pid = holder.pid;
        (since.elapsed() > TOO_LONG - POLL_INTERVAL / 2).then(|| {
            format!(
                "PostgreSQL's process {pid} holds a write lock on the store; let its transaction \
                 finish, or end it with `SELECT pg_terminate_backend({pid})`"
            )
        })
    }

    fn ask_postgres(&mut self, server: &Remote, intake_waits: bool) -> Result<Option<LockHolder>> {
        let mut connection = match self.postgres.take() {
            Some(connection) => connection,
            None => Postgres::connect(server)?,
        };
        let holder = connection.lock_holder(intake_waits)?;
        self.postgres = Some(connection);
        Ok(holder)
    }
}
