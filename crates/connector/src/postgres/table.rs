//! The rows behind a source's `query`: reading a batch of them, and marking them with `after`.
//!
//! The query is wrapped as a subquery. So the server writes the JSON, exactly and for any type, and
//! a query that would change rows before they are stored is refused.
//!
//! A batch is read and marked under one snapshot, so that the server refuses to mark a row which
//! has changed since it was read.

use async_trait::async_trait;
use futures_util::future::join_all;
use tokio_postgres::{Client, IsolationLevel, Statement, Transaction};

use super::session::{RawText, connect, prepare, require_primary, setting};
use super::wrapped_query::{WrappedQuery, find, from_clause, is_bytes, message, reference};
use crate::database::{
    Cause, DatabaseError, Key, Marked, Row, Snapshot, SourceSettings, SqlValue, Table,
};
use pathways_model::{Content, Private, Size};
use pathways_tls::postgres::Server;

const BYTES_PER_BATCH: usize = 4 << 20;
/// Bounds how far a batch of large rows can overshoot its bytes.
const ROWS_PER_FETCH: i32 = 16;

/// What the bytes of a message are as they come from the server.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    Utf8,
    /// Text in the database's own encoding. To have the query convert it would let one row with a
    /// bad byte fail them all.
    Database,
    /// A bytea column's own.
    Bytes,
}

pub struct PostgresTable {
    client: Client,
    sql: Sql,
}

struct Sql {
    select: Statement,
    after: Statement,
    query: WrappedQuery,
    encoding: Encoding,
}

struct PostgresSnapshot<'a> {
    transaction: Transaction<'a>,
    sql: &'a Sql,
}

impl PostgresTable {
    pub async fn open(server: &Server, settings: &SourceSettings) -> Result<Self, DatabaseError> {
        let client = connect(server, settings.timeout.0).await?;
        let database_encoding = setting(&client, "server_encoding").await?;
        if database_encoding == "SQL_ASCII" {
            // The server would refuse to send or take a key that is not UTF-8.
            client
                .batch_execute("SET client_encoding = SQL_ASCII")
                .await?;
        }
        let described = prepare(&client, "query", &settings.query, 0).await?;
        let column = |key: &str, name: &str| find(described.columns(), key, name);
        let keys = settings.key.iter().map(|name| column("key", name));
        let keys = keys.map(|found| found.map(reference));
        let query = WrappedQuery {
            from: from_clause(&settings.query),
            keys: keys.collect::<Result<_, _>>()?,
        };
        let chosen = settings.column.as_ref().map(|name| column("column", name));
        let chosen = chosen.transpose()?;
        let select = query.batch(&message(chosen, described.columns()));
        let sql = Sql {
            select: prepare(&client, "query", &select, 2).await?,
            after: prepare(&client, "after", &settings.after, query.keys.len()).await?,
            encoding: match database_encoding.as_str() {
                _ if chosen.is_some_and(is_bytes) => Encoding::Bytes,
                "UTF8" => Encoding::Utf8,
                _ => Encoding::Database,
            },
            query,
        };
        Ok(Self { client, sql })
    }
}

#[async_trait]
impl Table for PostgresTable {
    fn is_closed(&self) -> bool {
        self.client.is_closed()
    }

    async fn snapshot<'a>(&'a mut self) -> Result<Box<dyn Snapshot + 'a>, DatabaseError> {
        let transaction = self.client.build_transaction();
        let transaction = transaction.isolation_level(IsolationLevel::RepeatableRead);
        let transaction = transaction.start().await?;
        require_primary(&transaction).await?;
        let sql = &self.sql;
        Ok(Box::new(PostgresSnapshot { transaction, sql }))
    }

    async fn returns(&mut self, key: &Key) -> Result<bool, DatabaseError> {
        let snapshot = self.client.build_transaction().read_only(true);
        let snapshot = snapshot.start().await?;
        let returned = self.sql.query.returned(&snapshot, &[key]).await?;
        Ok(!returned.is_empty())
    }
}

impl PostgresSnapshot<'_> {
    /// Has the server turn a message into UTF-8. One that it cannot keeps its bytes.
    async fn convert(&mut self, row: &mut Row) -> Result<(), DatabaseError> {
        const CONVERT: &str =
            "SELECT convert($1, current_setting('server_encoding')::name, 'UTF8')";
        let Some(message) = row.message.as_mut().filter(|it| !it.0.is_ascii()) else {
            return Ok(());
        };
        let trial = self.transaction.transaction().await?;
        let bytes = SqlValue::Bytes(message.clone());
        match trial
            .query_one(CONVERT, &[&bytes])
            .await
            .map_err(DatabaseError::from)
        {
            Ok(converted) => *message = Content::new(converted.try_get::<_, Vec<u8>>(0)?),
            Err(DatabaseError::Refused(refusal)) if refusal.cause == Cause::Values => {
                row.is_utf8 = false
            }
            Err(error) => return Err(error),
        }
        Ok(trial.rollback().await?)
    }
}

#[async_trait]
impl Snapshot for PostgresSnapshot<'_> {
    async fn read(&mut self, skipped: &[&Key], limit: Size) -> Result<Vec<Row>, DatabaseError> {
        let reading = self.transaction.transaction().await?;
        reading.batch_execute("SET TRANSACTION READ ONLY").await?;
        let skipped = Vec::from_iter(skipped.iter().map(|key| SqlValue::text(key.whole.to_vec())));
        let limit = limit.0 as i64;
        let portal = reading.bind(&self.sql.select, &[&skipped, &limit]).await?;
        let (mut rows, mut bytes) = (Vec::new(), 0);
        while bytes < BYTES_PER_BATCH {
            let fetched = reading.query_portal(&portal, ROWS_PER_FETCH).await?;
            for row in &fetched {
                bytes += row.raw_size_bytes();
                rows.push(read_row(row, self.sql.encoding)?);
            }
            if fetched.len() < ROWS_PER_FETCH as usize {
                break;
            }
        }
        drop(portal);
        let keys = Vec::from_iter(rows.iter().map(|row| &row.key));
        require_unique(&keys, self.sql.query.returned(&reading, &keys).await?)?;
        // This lets the transaction write again.
        reading.rollback().await?;
        if self.sql.encoding == Encoding::Database {
            for row in &mut rows {
                self.convert(row).await?;
            }
        }
        Ok(rows)
    }

    /// Which rows the query still returns is asked while they are locked: one that is put back just
    /// after the commit must not look as if `after` had missed it.
    async fn mark(&mut self, keys: &[&Key]) -> Result<Marked, DatabaseError> {
        let (marking, sql) = (self.transaction.transaction().await?, self.sql);
        let mark = |key: &&Key| marking.execute_raw(&sql.after, Vec::from_iter(key.values()));
        // Every answer is awaited, for a statement that is sent late would outlive the rollback.
        let changed = join_all(keys.iter().map(mark)).await;
        let changed: Vec<u64> = changed.into_iter().collect::<Result<_, _>>()?;
        if changed.iter().any(|&rows| rows > 1) {
            marking.rollback().await?;
            return Ok(Marked::TooMany);
        }
        let deferred_checks = "SET CONSTRAINTS ALL IMMEDIATE";
        marking.batch_execute(deferred_checks).await?;
        let returned = sql.query.returned(&marking, keys).await?;
        marking.commit().await?;
        Ok(Marked::Done(returned))
    }

    async fn commit(self: Box<Self>) -> Result<(), DatabaseError> {
        Ok(self.transaction.commit().await?)
    }

    async fn roll_back(self: Box<Self>) -> Result<(), DatabaseError> {
        Ok(self.transaction.rollback().await?)
    }
}

/// `after` would mark every row with a key, and so lose those that are not stored yet.
fn require_unique(keys: &[&Key], mut returned: Vec<Vec<u8>>) -> Result<(), DatabaseError> {
    let count = returned.len();
    returned.sort();
    returned.dedup();
    if count > keys.len() || returned.len() < count {
        let fault = "`query` returns several rows with the same `key`; add a column to `key`";
        return Err(DatabaseError::BadSql(fault.to_owned()));
    }
    Ok(())
}

fn read_row(row: &tokio_postgres::Row, encoding: Encoding) -> Result<Row, DatabaseError> {
    let values: Vec<Option<RawText>> = row.try_get(1)?;
    let values = values.into_iter().map(|value| value.map(|text| text.0));
    let values = values.collect::<Option<_>>().ok_or_else(|| {
        let fault = "`query` returns a row whose `key` is NULL, which cannot be marked; \
                     fill it in, or leave such rows out";
        DatabaseError::BadSql(fault.to_owned())
    })?;
    Ok(Row {
        key: Key {
            whole: Private(row.try_get::<_, RawText>(0)?.0),
            columns: Private(values),
        },
        message: row.try_get::<_, Option<Vec<u8>>>(2)?.map(Content::new),
        is_utf8: encoding != Encoding::Bytes,
    })
}
