//! Numbered migrations, which take a store from any released format to today's.
//!
//! A new store is made in format 1 and migrated like an old one, so that the two cannot differ.
//! All the migrations that a store needs run in one transaction: a kill leaves it as it was.

#[path = "0003/mod.rs"]
mod format_3;
#[path = "0004/mod.rs"]
mod format_4;
#[path = "0002_seal_accounts.rs"]
mod seal_accounts;
pub mod setup;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use crate::audit::Entry;
use crate::database::Database;
use crate::sql::{Dialect, Sql, params};
use crate::{Store, Transaction};

/// The first makes format 2. A released migration is never changed.
const MIGRATIONS: &[Migration] = &[
    seal_accounts::MIGRATION,
    format_3::MIGRATION,
    format_4::MIGRATION,
];

/// The format that this version reads and writes.
pub const FORMAT: i64 = 1 + MIGRATIONS.len() as i64;

const PROGRESS_EVERY: Duration = Duration::from_secs(2);

struct Migration {
    /// For the operator who waits for it: `indexing messages`.
    does: &'static str,
    /// Its steps, grouped by subject.
    parts: &'static [&'static [Step]],
}

impl Migration {
    fn steps(&self) -> impl Iterator<Item = &Step> {
        self.parts.iter().copied().flatten()
    }
}

enum Step {
    /// One statement that changes tables or indexes. It takes its column types from the dialect.
    Schema(fn(&Dialect) -> String),
    /// Converts what is stored. Its SQL is its own, since the store's verbs follow later formats.
    Rows(fn(&mut Transaction) -> Result<()>),
}

/// The store is in a format that this version does not know.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error(
    "the database is in format {0}, from a newer Pathways, and this one reads up to format \
     {FORMAT}; nothing was changed, so run the newer version"
)]
pub struct NewerFormat(pub i64);

pub fn create_initial_tables(database: &mut dyn Database) -> Result<()> {
    let dialect = database.dialect();
    database.create_schema(&format!(
        include_str!("0001_initial.sql"),
        integer = dialect.integer,
        text = dialect.text,
        bytes = dialect.bytes,
        without_rowid = dialect.without_rowid,
    ))
}

/// Makes today's tables with no row in them, for a copy of another store.
pub fn create_empty_tables(database: &mut dyn Database) -> Result<()> {
    create_initial_tables(database)?;
    for step in MIGRATIONS.iter().flat_map(Migration::steps) {
        if let Step::Schema(statement) = step {
            change_schema(database, *statement)?;
        }
    }
    Ok(())
}

fn change_schema(database: &mut dyn Database, statement: fn(&Dialect) -> String) -> Result<()> {
    let text = statement(database.dialect());
    database.execute(&Sql::Text(&text), &[params![]]).map(drop)
}

impl Store {
    /// Brings an older store to today's format. It refuses while an engine runs on the store.
    pub(crate) fn upgrade(&self) -> Result<()> {
        if self.read(|transaction| transaction.format())? == FORMAT {
            return Ok(());
        }
        let upgraded_from = self.write_alone(|transaction| {
            // Another process may have done it while this one waited for the lock.
            let from = transaction.format()?;
            if from == FORMAT {
                return Ok(None);
            }
            self.refuse_beside_an_engine(transaction, from)?;
            transaction.database.lift_time_limits()?;
            transaction.migrate(from, &report_progress)?;
            let entry = Entry::new("(upgrade)", "upgrade", "upgraded", None);
            transaction.audit(entry.detail("from", from).detail("to", FORMAT))?;
            Ok(Some(from))
        })?;
        if let Some(from) = upgraded_from {
            report_progress(&format!(
                "upgraded the database from format {from} to format {FORMAT}"
            ));
        }
        Ok(())
    }

    /// A newer version's command, run by mistake, must not end the feeds of an older engine.
    fn refuse_beside_an_engine(&self, transaction: &mut Transaction, format: i64) -> Result<()> {
        let running = if self.is_shared() {
            let live = "SELECT name FROM nodes WHERE expires_at >= $1 ORDER BY name";
            let nodes = transaction.query(live, params![transaction.now()])?;
            let named = |name: String| format!("node {name}");
            nodes.into_iter().map(named).collect()
        } else {
            Vec::from_iter(self.is_locked_by_an_engine().then(|| "it".to_owned()))
        };
        ensure!(
            running.is_empty(),
            "it must be upgraded from format {format} to format {FORMAT}, but an older Pathways \
             is running on it; nothing was changed, so stop {} and try again",
            running.join(", ")
        );
        Ok(())
    }
}

impl Transaction<'_> {
    /// The store's format, unless that is newer than this version.
    pub(crate) fn format(&mut self) -> Result<i64> {
        let format = self.fact("format")?;
        ensure!(format <= FORMAT, NewerFormat(format));
        Ok(format)
    }

    pub(crate) fn migrate(&mut self, from: i64, report: &(dyn Fn(&str) + Sync)) -> Result<()> {
        for (migration, to) in MIGRATIONS.iter().zip(2..).filter(|(_, to)| *to > from) {
            for (step, number) in migration.steps().zip(1..) {
                let doing = format!(
                    "upgrading the database to format {to}: {}, step {number} of {}",
                    migration.does,
                    migration.steps().count()
                );
                let run = || match step {
                    Step::Schema(statement) => change_schema(self.database, *statement),
                    Step::Rows(convert) => convert(self),
                };
                with_progress(&doing, report, run).context(doing)?;
            }
        }
        self.set_fact("format", FORMAT)?;
        self.seal_format(FORMAT)
    }
}

/// Reports every few seconds on work that takes that long, even if it is a single statement.
fn with_progress<T>(doing: &str, report: &(dyn Fn(&str) + Sync), work: impl FnOnce() -> T) -> T {
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        let began = Instant::now();
        scope.spawn(move || {
            while ended.recv_timeout(PROGRESS_EVERY) == Err(RecvTimeoutError::Timeout) {
                report(&format!("{doing}, {}s so far", began.elapsed().as_secs()));
            }
        });
        work()
    })
}

/// An engine has a log, and a command has only its standard error.
fn report_progress(text: &str) {
    if tracing::enabled!(tracing::Level::ERROR) {
        tracing::info!("{text}");
    } else {
        use std::io::Write;
        let _ = writeln!(std::io::stderr(), "{text}");
    }
}
