//! Copying the SQLite database from one snapshot, while writers go on.

use std::path::Path;

use anyhow::{Context, Result, bail};
use rusqlite::Connection;

use super::integrity::damage_in;
use crate::sqlite::Sqlite;
use crate::vault::JOURNAL_KEY_ROW;
use crate::{Store, suspension};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackupKind {
    Whole,
    /// Without any message, delivery, duplicate key, checkpoint or job.
    Sanitized,
}

/// All that a sanitized copy takes. `facts` has the last ids, so that none is given again, and
/// `queues` only the state of each destination, so that a revoked one stays revoked. Only format 1
/// has `tokens` and `users`.
const SANITIZED_TABLES: &[&str] = &[
    "facts",
    "storage_keys",
    "secrets",
    "audit",
    "audit_head",
    "queues",
    "paused_channels",
    "tokens",
    "users",
];

impl Store {
    /// Fills an empty file with a database that can take this one's place. It is left without
    /// a write-ahead log, so that one that is found beside it is known to be another's.
    pub fn copy_to(&self, file: &Path, kind: BackupKind) -> Result<()> {
        let _in_use = suspension::keep_running();
        if kind == BackupKind::Whole {
            let Sqlite(live) = self.connect_to_file()?;
            live.execute("VACUUM INTO ?1", [as_text(file)?])?;
        }
        let target = Sqlite::connect(file)?;
        if kind == BackupKind::Sanitized {
            target.0.pragma_update(None, "auto_vacuum", "INCREMENTAL")?;
            copy_sanitized(&target.0, self.path())?;
        }
        // Without its token, a queue trusts no notes of sends, which would be from another time.
        (target.0).execute_batch("UPDATE queues SET token = NULL; DELETE FROM nodes;")?;
        // Nor may the copy open an intake journal, which would be from after it.
        (target.0).execute("DELETE FROM secrets WHERE id = ?1", [JOURNAL_KEY_ROW])?;
        if let Some(damage) = damage_in(file)?.first() {
            bail!("the copy is damaged ({damage}); run `pathways doctor`");
        }
        target.0.close().map_err(|(_, error)| error.into())
    }
}

/// Builds the copy up from nothing, so that what it must not hold is never written to it.
fn copy_sanitized(target: &Connection, live: &Path) -> Result<()> {
    target.execute("ATTACH ?1 AS live", [as_text(live)?])?;
    target.execute_batch("BEGIN")?;
    let schema: String = target.query_row(
        "SELECT group_concat(sql, ';' ORDER BY rowid) FROM live.sqlite_schema
         WHERE name NOT LIKE 'sqlite%'",
        [],
        |row| row.get(0),
    )?;
    target.execute_batch(&schema)?;
    for table in SANITIZED_TABLES {
        if target.table_exists(Some("main"), *table)? {
            let copy = format!("INSERT INTO main.{table} SELECT * FROM live.{table}");
            target.execute_batch(&copy)?;
        }
    }
    Ok(target.execute_batch(
        "DELETE FROM main.queues WHERE state = 'active';
         UPDATE main.queues SET claimed = NULL, reason = NULL, failures_in_a_row = 0;
         COMMIT; DETACH live;",
    )?)
}

fn as_text(path: &Path) -> Result<&str> {
    path.to_str().context("the path is not UTF-8")
}
