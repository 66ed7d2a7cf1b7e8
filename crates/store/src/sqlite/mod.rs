//! The store on SQLite: one file, in WAL mode, synced at every commit.

mod file_facts;
mod gather;
mod holders;
mod log_file;
mod open_files;

use std::fs::{DirBuilder, OpenOptions};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use rusqlite::config::DbConfig;
use rusqlite::types::{Assign, ValueRef};
use rusqlite::{CachedStatement, Connection, ErrorCode, OpenFlags, ToSql, ffi, params_from_iter};
use strum::VariantArray;

pub use file_facts::{FileIdentity, length_of};
pub use holders::{is_engine_writing, name_reader, name_writer};
pub use open_files::{FileReplaced, OpenFiles};

use crate::database::{Access, Database, Sequence};
use crate::sql::{Dialect, Params, Row, SQLITE, Sql, Value};

/// A busy engine lets go of the write lock only for moments, so a command must look often.
const LOCK_POLL: Duration = Duration::from_micros(500);
const LOCK_POLLS: i32 = 20_000;

/// A commit folds the log into the database once it has so many pages. An engine has a thread that
/// does so long before.
const LOG_PAGES: i32 = 15_000;
/// A transaction keeps so many changed pages until its commit. Writing them early, one by one,
/// would have a large message hold the write lock for twice as long.
const PAGES_IN_MEMORY: i32 = 10_000;
const READER_PAGES: i32 = 96;
/// A log that has been folded is cut back to so many bytes.
pub const MAX_IDLE_LOG: u64 = 64 << 20;

pub struct Sqlite(pub(crate) Connection);

/// A file or folder beside the database, named after it.
pub fn beside(database: &Path, suffix: &str) -> PathBuf {
    let mut name = database.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn cause(error: &anyhow::Error) -> Option<&ffi::Error> {
    error.downcast_ref::<rusqlite::Error>()?.sqlite_error()
}

/// Whether it gave up waiting for another's lock.
pub fn is_busy(error: &anyhow::Error) -> bool {
    cause(error).is_some_and(|cause| cause.code == ErrorCode::DatabaseBusy)
}

/// A disk that is too full for the log's index has a code of its own.
pub fn is_full(error: &anyhow::Error) -> bool {
    has_code(error, ffi::SQLITE_FULL) || has_code(error, ffi::SQLITE_IOERR_SHMSIZE)
}

/// SQLite takes a quota for a failure of the disk.
pub fn may_lack_room(error: &anyhow::Error) -> bool {
    is_full(error) || has_code(error, ffi::SQLITE_IOERR_WRITE)
}

fn has_code(error: &anyhow::Error, code: i32) -> bool {
    cause(error).is_some_and(|cause| cause.extended_code.get() == code)
}

pub fn ensure_folder_of(path: &Path) -> Result<()> {
    let folder = path.parent().unwrap_or(path);
    Ok(DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)?)
}

/// Makes the file if it is not there, for its owner only, and returns its real path.
pub fn ensure_file(path: &Path) -> Result<PathBuf> {
    ensure_folder_of(path)?;
    let mut new_file = OpenOptions::new();
    match new_file.write(true).create_new(true).mode(0o600).open(path) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error.into()),
        _ => Ok(path.canonicalize()?),
    }
}

impl Sqlite {
    /// Opens the file in a way that changes nothing in it until something is written.
    pub fn connect(path: &Path) -> Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = Connection::open_with_flags_and_vfs(path, flags, *gather::NAME)?;
        // Or a statement is planned again whenever its parameters change.
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true)?;
        connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        connection.set_prepared_statement_cache_capacity(128);
        connection.busy_handler(Some(|polls| {
            std::thread::sleep(LOCK_POLL);
            polls < LOCK_POLLS
        }))?;
        connection.execute_batch(&format!(
            "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;
             PRAGMA journal_size_limit = {MAX_IDLE_LOG}; PRAGMA cache_spill = {PAGES_IN_MEMORY};"
        ))?;
        let mut sqlite = Self(connection);
        sqlite.fold_log_at_commits(true);
        Ok(sqlite)
    }

    /// For a connection that reads beside a busy writer, and so loses its pages at every commit.
    pub fn with_small_cache(self) -> Result<Self> {
        self.0.pragma_update(None, "cache_size", READER_PAGES)?;
        Ok(self)
    }

    /// Sets the modes that the file itself keeps. They cannot change within a transaction.
    pub fn prepare_new_file(&mut self) -> Result<()> {
        self.0.execute_batch("PRAGMA auto_vacuum = INCREMENTAL")?;
        self.use_log()
    }

    /// Gives the file a write-ahead log, which a backup lacks.
    pub fn use_log(&self) -> Result<()> {
        // The read makes the log's files.
        let statements = "PRAGMA journal_mode = WAL; SELECT 1 FROM sqlite_schema WHERE false";
        Ok(self.0.execute_batch(statements)?)
    }

    /// Lets this connection, if it is the last to close, leave everything in the one file.
    pub fn fold_log_on_close(&self) -> Result<()> {
        let setting = DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
        self.0.set_db_config(setting, false)?;
        Ok(())
    }

    /// Whether a commit that finds the log long folds it into the database.
    pub fn fold_log_at_commits(&mut self, folds: bool) {
        let pages = if folds { LOG_PAGES } else { 0 };
        // SAFETY: the connection is open. Unlike the pragma, this call cannot fail.
        unsafe { ffi::sqlite3_wal_autocheckpoint(self.0.handle(), pages) };
    }

    /// To SQLite, `$2` is a name, and parameters count in the order in which they first appear. So
    /// this also returns their numbers in that order.
    fn prepare(&self, sql: &Sql, sets: &[Params]) -> Result<(CachedStatement<'_>, Vec<usize>)> {
        let text = SQLITE.statement(sql, sets.first().map_or(0, Vec::len), true);
        let statement = self.0.prepare_cached(&text)?;
        let number = |place| {
            let digits = statement.parameter_name(place)?.strip_prefix('$')?;
            digits.parse::<usize>().ok()
        };
        let order: Option<Vec<usize>> = (1..=statement.parameter_count()).map(number).collect();
        Ok((statement, order.context("a parameter has no number")?))
    }

    fn run(&self, sql: &str) -> Result<()> {
        self.0.prepare_cached(sql)?.execute([])?;
        Ok(())
    }
}

impl Database for Sqlite {
    fn dialect(&self) -> &'static Dialect {
        &SQLITE
    }

    fn begin(&mut self, access: Access) -> Result<Timestamp> {
        self.run(match access {
            Access::Read => "BEGIN",
            Access::Write | Access::WriteAlone => "BEGIN IMMEDIATE",
        })?;
        let now = Timestamp::now().as_millisecond();
        Ok(Timestamp::from_millisecond(now)?)
    }

    fn commit(&mut self) -> Result<()> {
        gather::during(|| self.run("COMMIT"))
    }

    fn rollback(&mut self) {
        // This fails only where SQLite has rolled back by itself, as it does on a full disk.
        let _ = self.run("ROLLBACK");
    }

    fn execute(&mut self, sql: &Sql, sets: &[Params]) -> Result<Vec<usize>> {
        let (mut statement, order) = self.prepare(sql, sets)?;
        let execute = |set: &Params| Ok(statement.execute(in_order(set, &order))?);
        sets.iter().map(execute).collect()
    }

    fn query(&mut self, sql: &Sql, sets: &[Params]) -> Result<Vec<Vec<Row>>> {
        let (mut statement, order) = self.prepare(sql, sets)?;
        let width = statement.column_count();
        let query = |set: &Params| {
            let rows = statement.query_map(in_order(set, &order), |row| row_of(row, width))?;
            Ok(rows.collect::<rusqlite::Result<_>>()?)
        };
        sets.iter().map(query).collect()
    }

    fn scan(&mut self, sql: &str, each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()> {
        let mut statement = self.0.prepare(sql)?;
        let width = statement.column_count();
        let mut rows = statement.query_map([], |row| row_of(row, width))?;
        rows.try_for_each(|row| each(row?))
    }

    fn reserve_ids(&mut self, sequence: Sequence, count: usize) -> Result<Vec<i64>> {
        let first = self.last_id(sequence)? + 1;
        let next = first + count as i64;
        self.0
            .prepare_cached("UPDATE facts SET value = ?2 WHERE name = ?1")?
            .execute((<&str>::from(sequence), next - 1))?;
        Ok((first..next).collect())
    }

    fn last_id(&mut self, sequence: Sequence) -> Result<i64> {
        self.0
            .prepare_cached("SELECT value FROM facts WHERE name = ?1")?
            .query_row([<&str>::from(sequence)], |row| row.get(0))
            .context("cannot read the last id")
    }

    fn has_schema(&mut self) -> Result<bool> {
        let any_table = "SELECT EXISTS (SELECT 1 FROM sqlite_schema)";
        Ok(self.0.query_row(any_table, [], |row| row.get(0))?)
    }

    fn create_schema(&mut self, schema: &str) -> Result<()> {
        self.0.execute_batch(schema)?;
        for sequence in Sequence::VARIANTS {
            let start = "INSERT INTO facts (name, value) VALUES (?1, 0)";
            self.0.execute(start, [<&str>::from(sequence)])?;
        }
        Ok(())
    }
}

fn in_order(set: &Params, order: &[usize]) -> impl rusqlite::Params {
    params_from_iter(order.iter().filter_map(|&number| set.get(number - 1)))
}

impl ToSql for Value<'_> {
    fn to_sql(&self, parameter: Assign) -> rusqlite::Result<()> {
        match self {
            Self::Null => parameter.assign_null(),
            Self::Integer(number) => number.to_sql(parameter),
            Self::Text(text) => text.to_sql(parameter),
            Self::Bytes(bytes) => bytes.to_sql(parameter),
        }
    }
}

fn row_of(row: &rusqlite::Row, width: usize) -> rusqlite::Result<Row> {
    (0..width).map(|at| row.get_ref(at).map(owned)).collect()
}

fn owned(value: ValueRef) -> Value<'static> {
    match value {
        ValueRef::Null | ValueRef::Real(_) => Value::Null,
        ValueRef::Integer(number) => number.into(),
        ValueRef::Text(text) => String::from_utf8_lossy(text).into_owned().into(),
        ValueRef::Blob(bytes) => bytes.to_vec().into(),
    }
}
