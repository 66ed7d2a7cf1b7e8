//! Moving a SQLite store to PostgreSQL: every table as it is, in one transaction, and read back.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use strum::VariantArray;

use crate::database::{Access, Database, Sequence};
use crate::migrations::{self, setup};
use crate::postgres::Postgres;
use crate::sql::{Row, Value, params};
use crate::{Remote, Transaction};

/// How many bytes of rows are held in memory and sent at once.
const BATCH_BYTES: usize = 4 << 20;

/// How many rows each table has.
pub type Moved = BTreeMap<String, u64>;

/// An empty database with new tables, of which nothing stays unless it is committed.
pub struct Target(Postgres);

/// Stands for a table's rows, in whatever order they come.
#[derive(Default, PartialEq, Eq)]
struct Checksum {
    rows: u64,
    sum: u128,
}

impl Checksum {
    /// Returns the row's size.
    fn add(&mut self, row: &Row) -> usize {
        let (mut hash, mut size) = (Sha256::new(), 0);
        for value in row {
            let (kind, bytes): (u8, &[u8]) = match value {
                Value::Null => (0, &[]),
                Value::Integer(number) => (1, &number.to_be_bytes()),
                Value::Text(text) => (2, text.as_bytes()),
                Value::Bytes(bytes) => (3, bytes),
            };
            hash.update([kind]);
            hash.update(bytes.len().to_be_bytes());
            hash.update(bytes);
            size += bytes.len() + size_of::<Value>();
        }
        let hash: [u8; 32] = hash.finalize().into();
        self.sum = (self.sum).wrapping_add(u128::from_be_bytes(hash.as_chunks().0[0]));
        self.rows += 1;
        size
    }
}

impl Target {
    /// There is none if the database has any table.
    pub fn begin(remote: &Remote) -> Result<Option<Self>> {
        let mut database = Postgres::connect(remote)?;
        database.begin(Access::Write)?;
        database.lift_time_limits()?;
        if database.has_schema()? || !database.tables()?.is_empty() {
            return Ok(None);
        }
        migrations::create_empty_tables(&mut database)?;
        Ok(Some(Self(database)))
    }

    pub fn commit(mut self) -> Result<()> {
        self.0.commit()
    }
}

impl Transaction<'_> {
    /// Copies all that this transaction sees, and checks the copy. `progress` is told how many rows
    /// are done, and how many there are.
    pub fn copy_store(
        &mut self,
        Target(target): &mut Target,
        progress: &mut dyn FnMut(u64, u64),
    ) -> Result<Moved> {
        self.forget_earlier_runs()?;
        self.index_all_keys()?;
        self.index_latest_terms()?;
        self.write_counts("")?;
        let tables = self.tables_with_sizes()?;
        let (total, mut done) = (tables.iter().map(|(_, rows)| rows).sum(), 0);
        for (table, _) in &tables {
            let mut advance = |rows| {
                done += rows;
                progress(done, total);
            };
            let copied = self.copy_table(table, target, &mut advance);
            copied.with_context(|| format!("cannot copy the table {table}"))?;
        }
        for &sequence in Sequence::VARIANTS {
            target.continue_sequence(sequence)?;
            let is_same = target.last_id(sequence)? == self.database.last_id(sequence)?;
            ensure!(is_same, "the copy would give an id a second time");
        }
        setup::unlock(target, &self.vault.settings)?;
        Ok(tables.into_iter().collect())
    }

    /// In the order in which they were made.
    fn tables_with_sizes(&mut self) -> Result<Vec<(String, u64)>> {
        let names: Vec<String> = self.query(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'
             ORDER BY rowid",
            params![],
        )?;
        let with_size = |name: String| {
            let count = format!("SELECT COUNT(*) FROM {}", quoted(&name));
            let rows = self.query_one(&count, params![])?.unwrap_or_default();
            Ok((name, rows))
        };
        names.into_iter().map(with_size).collect()
    }

    fn copy_table(
        &mut self,
        name: &str,
        target: &mut Postgres,
        advance: &mut dyn FnMut(u64),
    ) -> Result<()> {
        let columns: Vec<String> =
            self.query("SELECT name FROM pragma_table_info($1)", params![name])?;
        let columns = Vec::from_iter(columns.iter().map(|name| quoted(name))).join(", ");
        let table = quoted(name);
        let select = format!("SELECT {columns} FROM {table}");

        let mut send = |batch: Vec<Row>| {
            advance(batch.len() as u64);
            target.copy_in(&table, &columns, &batch)
        };
        let (mut original, mut batch, mut bytes) = (Checksum::default(), Vec::new(), 0);
        self.database.scan(&select, &mut |row| {
            bytes += original.add(&row);
            batch.push(row);
            if bytes >= BATCH_BYTES {
                bytes = 0;
                send(std::mem::take(&mut batch))?;
            }
            Ok(())
        })?;
        send(batch)?;

        let mut copy = Checksum::default();
        target.scan(&select, &mut |row| {
            copy.add(&row);
            Ok(())
        })?;
        ensure!(copy == original, "what was read back differs from it");
        target.analyze(&table)
    }
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
