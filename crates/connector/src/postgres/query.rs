//! A look-up's `query`, on a session that can only read. It may be on a standby.
//!
//! The query is wrapped as a subquery, so that the server writes each row as JSON, exactly and for
//! any type, and keeps back the rows of an answer that is too large.

use async_trait::async_trait;
use futures_util::{TryStreamExt, pin_mut};
use tokio_postgres::{Client, Statement};

use super::session::{log_in, prepare};
use super::wrapped_query::{from_clause, row_as_json};
use crate::LookupLimits;
use crate::database::{DatabaseError, LookupSettings, Query, SqlValue};
use pathways_model::Private;
use pathways_tls::postgres::Server;

pub struct PostgresQuery {
    client: Client,
    select: Statement,
}

impl PostgresQuery {
    pub async fn open(
        server: &Server,
        settings: &LookupSettings,
        limits: LookupLimits,
    ) -> Result<Self, DatabaseError> {
        let client = log_in(server, limits.timeout).await?;
        let read_only = "SET default_transaction_read_only = on";
        client.batch_execute(read_only).await?;
        let values = settings.parameters.len();
        let described = prepare(&client, "query", &settings.query, values).await?;
        let (row, from) = (
            row_as_json(described.columns()),
            from_clause(&settings.query),
        );
        let limit = limits.max_size.0;
        // OFFSET keeps the planner from writing each row twice, once to measure it.
        let sql = format!(
            "SELECT CASE WHEN sum(octet_length(written) + 1) OVER (ROWS UNBOUNDED PRECEDING) < {limit}
                         THEN written END
             FROM (SELECT {row}::text AS written {from} OFFSET 0) AS answer LIMIT {limit}"
        );
        let select = prepare(&client, "query", &sql, values).await?;
        Ok(Self { client, select })
    }
}

#[async_trait]
impl Query for PostgresQuery {
    async fn rows(&self, values: &[SqlValue]) -> Result<Option<Private<String>>, DatabaseError> {
        let rows = self.client.query_raw(&self.select, values).await?;
        pin_mut!(rows);
        let mut written = Vec::new();
        while let Some(row) = rows.try_next().await? {
            match row.try_get::<_, Option<String>>(0)? {
                Some(json) => written.push(json),
                None => return Ok(None),
            }
        }
        Ok(Some(Private(format!("[{}]", written.join(",")))))
    }
}
