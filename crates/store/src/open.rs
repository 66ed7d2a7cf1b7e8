//! Opening the store on either database, which makes or upgrades it if need be.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use parking_lot::Mutex;
use tokio::sync::SetOnce;

use crate::database::{Database, Pool};
use crate::migrations::setup;
use crate::postgres::{Postgres, Remote};
use crate::sqlite::{self, OpenFiles, Sqlite};
use crate::vault::Vault;
use crate::writer::LockWait;
use crate::{Shared, Store, maintenance, suspension};

/// How many connections one process opens at most, for reading and, on PostgreSQL, for writing.
const READERS: u32 = 6;
const WRITERS: u32 = 6;

impl Store {
    /// Opens a SQLite database, and makes or upgrades it if need be. With a missing or wrong key
    /// it changes nothing.
    pub fn open(path: &Path, encryption: &pathways_crypto::Settings) -> Result<Self> {
        Self::open_and(path, encryption, |store| {
            store.with_reserve(|| store.upgrade())?;
            store.catch_up_with_journal().map(|()| true)
        })
    }

    /// Leaves an older store in its format, so that the copy is a way back from an upgrade.
    pub fn open_for_backup(path: &Path, encryption: &pathways_crypto::Settings) -> Result<Self> {
        Self::open_and(path, encryption, |store| {
            store.catch_up_with_journal().map(|()| true)
        })
    }

    /// Works while an engine cannot file its journal, since an operator then has to ask why.
    pub fn open_for_status(path: &Path, encryption: &pathways_crypto::Settings) -> Result<Self> {
        Self::open_and(path, encryption, |store| {
            store.with_reserve(|| store.upgrade())?;
            store.wait_for_journal()
        })
    }

    /// `prepare` says whether the database then has all that was in the intake journal.
    fn open_and(
        path: &Path,
        encryption: &pathways_crypto::Settings,
        prepare: impl FnOnce(&Self) -> Result<bool>,
    ) -> Result<Self> {
        let open = || -> Result<Self> {
            let _in_use = suspension::keep_running();
            let path = sqlite::ensure_file(path)?;
            maintenance::free_a_little_of_reserve(&path);
            let evidence = maintenance::FilesBeforeOpening::gather(&path)?;
            let mut database = Sqlite::connect(&path)?;
            if !database.has_schema()? {
                database.prepare_new_file()?;
                setup::create(&mut database, encryption)?;
            }
            let vault = setup::unlock(&mut database, encryption)?;
            database.use_log()?;
            database.fold_log_on_close()?;
            let store = Self::new(path, None, vault, Some(database));
            if prepare(&store)? {
                store.read(|transaction| evidence.compare(store.path(), transaction))?;
            }
            Ok(store)
        };
        let store = open().map_err(|error| cannot_open(path, error))?;
        maintenance::remember_place(path);
        Ok(store)
    }

    /// As [`open`](Self::open), on PostgreSQL. Side files go beside `path`.
    pub fn connect(
        server: Remote,
        path: &Path,
        encryption: &pathways_crypto::Settings,
    ) -> Result<Self> {
        let connect = || -> Result<Self> {
            let _in_use = suspension::keep_running();
            let mut database = Postgres::connect(&server)?;
            if !database.has_schema()? {
                Self::check_first_use_of_postgres()?;
            }
            setup::create(&mut database, encryption)?;
            let vault = setup::unlock(&mut database, encryption)?;
            let store = Self::new(path.to_owned(), Some(server), vault, None);
            // The first read takes this connection over.
            (store.0.readers).lend(|| Ok(Box::new(database)), |_, _| Ok(()))?;
            store.upgrade()?;
            Ok(store)
        };
        connect().context("cannot open the database")
    }

    fn new(path: PathBuf, server: Option<Remote>, vault: Vault, writer: Option<Sqlite>) -> Self {
        let shared = Shared {
            open_files: server.is_none().then(|| OpenFiles::of(&path)),
            path,
            server,
            vault,
            memory: Default::default(),
            node: OnceLock::new(),
            newer_format: SetOnce::new(),
            lock_wait: LockWait::default(),
            folding: Mutex::default(),
            readers: Pool::new(READERS),
            urgent: Pool::new(1),
            writers: Pool::new(WRITERS),
            sqlite_writer: Mutex::new(writer),
        };
        Self(Arc::new(shared), None)
    }
}

fn cannot_open(path: &Path, error: anyhow::Error) -> anyhow::Error {
    let cause = match sqlite::is_full(&error) {
        true => maintenance::NoRoomToOpen.into(),
        false => error,
    };
    cause.context(format!("cannot open the database {}", path.display()))
}
