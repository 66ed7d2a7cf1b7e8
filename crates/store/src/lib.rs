//! All SQL. The store takes and returns plaintext, and seals on the way in.
//!
//! Its verbs are methods of [`Transaction`], written once over the [`Database`] seam. Whoever
//! changes a message or its deliveries locks the message first, with `lock_messages`.

mod alerts;
pub mod audit;
pub mod batch;
pub mod batches;
mod counts;
mod database;
pub mod deliveries;
mod environment;
pub mod failures;
pub mod jobs;
mod journal;
pub mod maintenance;
pub mod messages;
mod migrations;
mod nodes;
mod open;
pub mod patient;
mod postgres;
pub mod queues;
pub mod records;
pub mod replay;
pub mod retention;
pub mod revisions;
mod scratch;
mod side_file;
mod sql;
mod sqlite;
pub mod state;
pub mod suspension;
mod time;
mod transaction;
pub mod users;
mod vault;
mod writer;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::Result;
use parking_lot::Mutex;
use tokio::sync::SetOnce;

pub use alerts::Unsent;
pub use counts::Counts;
pub use database::retry_deadlocks;
use database::{Access, Database, Pool};
pub use migrations::NewerFormat;
pub use nodes::{Cluster, EngineLock, Lease, LeaseLost, Session};
use postgres::Postgres;
pub use postgres::{Remote, ServerFacts};
pub use scratch::ScratchMap;
use sqlite::{FileReplaced, OpenFiles, Sqlite};
pub use time::Millis;
pub use transaction::Transaction;
use transaction::{Deferred, Memory};
pub use vault::Opened;
use vault::Vault;
use writer::LockWait;
pub use writer::{OnFiled, Writer};

use pathways_model::Panicked;

/// The open database. Cheap to clone. Every method blocks.
#[derive(Clone)]
pub struct Store(Arc<Shared>, Option<Lease>);

struct Shared {
    /// The SQLite file. On PostgreSQL there is none, and it only says where side files go.
    path: PathBuf,
    server: Option<Remote>,
    /// Only on SQLite.
    open_files: Option<OpenFiles>,
    vault: Vault,
    memory: Memory,
    /// On PostgreSQL, the node that this process is. It has its own side files and counts.
    node: OnceLock<String>,
    newer_format: SetOnce<NewerFormat>,
    lock_wait: LockWait,
    // The others close first, so that the writer is the last and folds the log into the file.
    /// Folds SQLite's log. A large write holds it throughout, so there is one of those at a time.
    folding: Mutex<Option<Sqlite>>,
    readers: Pool,
    /// These two are for PostgreSQL.
    urgent: Pool,
    writers: Pool,
    sqlite_writer: Mutex<Option<Sqlite>>,
}

impl Store {
    /// Waits until a transaction has found that a newer version has upgraded the store.
    pub async fn upgraded_by_another(&self) -> NewerFormat {
        *self.0.newer_format.wait().await
    }

    /// The same store, in which nothing is written once the lease, if there is one, is lost.
    pub fn under_lease(&self, lease: Option<Lease>) -> Self {
        Self(self.0.clone(), lease)
    }

    /// Whether it is PostgreSQL, on which several engines may run.
    pub fn is_shared(&self) -> bool {
        self.0.server.is_some()
    }

    /// Reads from one snapshot, on a connection of its own.
    pub fn read<T>(&self, work: impl FnOnce(&mut Transaction) -> Result<T>) -> Result<T> {
        self.transact(&self.0.readers, Access::Read, work)
    }

    /// Commits and syncs what `work` did, or on an error nothing of it. Keep it short: on SQLite
    /// no message is acknowledged meanwhile, and PostgreSQL ends one that stands still.
    pub fn write<T>(&self, work: impl FnOnce(&mut Transaction) -> Result<T>) -> Result<T> {
        self.make_room_to_write();
        self.write_keeping_reserve(work)
    }

    /// As [`write`](Self::write), for the flow of messages, which must not use up the reserve.
    fn write_keeping_reserve<T>(
        &self,
        work: impl FnOnce(&mut Transaction) -> Result<T>,
    ) -> Result<T> {
        self.transact(&self.0.writers, Access::Write, |transaction| {
            transaction.check_lease(self.1.as_ref())?;
            work(transaction)
        })
    }

    /// As `write_keeping_reserve`, with large content sealed and hashed while other writes go on.
    /// `work` may run twice.
    fn write_deferring<T>(&self, mut work: impl FnMut(&mut Transaction) -> Result<T>) -> Result<T> {
        let mut deferred = Deferred::default();
        let finished = self.write_keeping_reserve(|transaction| {
            transaction.deferred = Deferred::first_run();
            let result = work(transaction)?;
            if !transaction.deferred.has_tasks() {
                return Ok(Some(result));
            }
            deferred = transaction.undo_all_but_ids()?;
            Ok(None)
        })?;
        if let Some(result) = finished {
            return Ok(result);
        }
        deferred.run_tasks();
        self.write_keeping_reserve(|transaction| {
            transaction.deferred = deferred;
            work(transaction)
        })
    }

    /// As [`write`](Self::write), with no other writer at work, as on SQLite there never is.
    pub fn write_alone<T>(&self, work: impl FnOnce(&mut Transaction) -> Result<T>) -> Result<T> {
        self.make_room_to_write();
        self.transact(&self.0.writers, Access::WriteAlone, work)
    }

    fn make_room_to_write(&self) {
        if !self.is_shared() {
            let _in_use = suspension::keep_running();
            maintenance::free_a_little_of_reserve(self.path());
        }
    }

    /// As [`write`](Self::write), for a node's heartbeat, which must not queue behind other work.
    pub fn write_urgently<T>(&self, work: impl FnOnce(&mut Transaction) -> Result<T>) -> Result<T> {
        self.make_room_to_write();
        self.transact(&self.0.urgent, Access::Write, work)
    }

    fn transact<T>(
        &self,
        pool: &Pool,
        access: Access,
        work: impl FnOnce(&mut Transaction) -> Result<T>,
    ) -> Result<T> {
        let connect = || -> Result<Box<dyn Database>> {
            Ok(match &self.0.server {
                Some(server) => Box::new(Postgres::connect(server)?),
                None => Box::new(self.connect_to_file()?.with_small_cache()?),
            })
        };
        let _in_use = suspension::keep_running();
        let is_sqlite_write = !self.is_shared() && access != Access::Read;
        let (vault, memory) = (&self.0.vault, &self.0.memory);
        let run = |database: &mut dyn Database, number: usize| {
            let mut transaction = match is_sqlite_write {
                true => self
                    .timing_lock_wait(move || Transaction::begin(database, vault, memory, access)),
                false => Transaction::begin(database, vault, memory, access),
            }?;
            transaction.format().inspect_err(|error| {
                if let Some(&newer) = error.downcast_ref() {
                    let _ = self.0.newer_format.set(newer);
                }
            })?;
            if access != Access::Read {
                self.refuse_if_moved()?;
                self.check_files()?;
            }
            let result = work(&mut transaction)?;
            if access != Access::Read {
                // Each connection of each node keeps its own counts, so that none waits for another.
                let share = self.0.node.get().map(|node| format!("{node}/{number}"));
                transaction.commit(&share.unwrap_or_default())?;
            }
            Ok(result)
        };
        let done = match is_sqlite_write {
            true => run(self.connect_once(&mut self.0.sqlite_writer.lock())?, 0),
            false => pool.lend(connect, run),
        };
        done.map_err(|error| match error {
            _ if sqlite::is_full(&error) => error.context(maintenance::DiskFull),
            _ if sqlite::is_busy(&error) => error.context(self.describe_held_lock()),
            _ => error,
        })
    }

    fn check_files(&self) -> Result<(), FileReplaced> {
        self.0.open_files.as_ref().map_or(Ok(()), OpenFiles::check)
    }

    /// Another connection to the files that this process has open, and never to others.
    fn connect_to_file(&self) -> Result<Sqlite> {
        self.check_files()?;
        Sqlite::connect(self.path())
    }

    /// The connection in `slot`, which is opened when it is first needed.
    fn connect_once<'a>(&self, slot: &'a mut Option<Sqlite>) -> Result<&'a mut Sqlite> {
        let connection = match slot.take() {
            Some(connection) => connection,
            None => self.connect_to_file()?,
        };
        Ok(slot.insert(connection))
    }

    /// [`read`](Self::read), for async callers.
    pub async fn read_async<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Transaction) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let store = self.clone();
        let reading = tokio::task::spawn_blocking(move || store.read(work));
        reading.await.map_err(|_| Panicked)?
    }

    /// A file or folder beside the database, named after it.
    fn beside(&self, suffix: &str) -> PathBuf {
        match self.0.node.get() {
            Some(node) => sqlite::beside(&self.0.path, &format!("-{node}{suffix}")),
            None => sqlite::beside(&self.0.path, suffix),
        }
    }
}
