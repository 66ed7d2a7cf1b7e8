//! PostgreSQL as a [`Database`].

use std::time::Duration;

use async_trait::async_trait;
use tokio_postgres::Client;
use tokio_postgres::types::Type;

use super::query::PostgresQuery;
use super::session::{connect, prepare};
use super::table::PostgresTable;
use crate::LookupLimits;
use crate::database::{
    Database, DatabaseError, DestinationSettings, LookupSettings, Query, SourceSettings, SqlValue,
    Statement, Table,
};
use pathways_tls::postgres::Server;

#[async_trait]
impl Database for Server {
    const NAME: &'static str = "PostgreSQL";

    async fn table(&self, settings: &SourceSettings) -> Result<Box<dyn Table>, DatabaseError> {
        Ok(Box::new(PostgresTable::open(self, settings).await?))
    }

    async fn statement(
        &self,
        settings: &DestinationSettings,
        timeout: Duration,
    ) -> Result<Box<dyn Statement>, DatabaseError> {
        let client = connect(self, timeout).await?;
        let (sql, values) = (&settings.statement, settings.parameters.len());
        let prepared = prepare(&client, "statement", sql, values).await?;
        Ok(Box::new(PostgresStatement { client, prepared }))
    }

    async fn query(
        &self,
        settings: &LookupSettings,
        limits: LookupLimits,
    ) -> Result<Box<dyn Query>, DatabaseError> {
        Ok(Box::new(PostgresQuery::open(self, settings, limits).await?))
    }
}

struct PostgresStatement {
    client: Client,
    prepared: tokio_postgres::Statement,
}

#[async_trait]
impl Statement for PostgresStatement {
    fn takes_bytes(&self, index: usize) -> bool {
        self.prepared.params().get(index) == Some(&Type::BYTEA)
    }

    async fn begin(&self) -> Result<(), DatabaseError> {
        Ok(self.client.batch_execute("BEGIN").await?)
    }

    async fn execute(&self, values: &[SqlValue]) -> Result<(), DatabaseError> {
        self.client.execute_raw(&self.prepared, values).await?;
        Ok(())
    }

    async fn commit(&self) -> Result<(), DatabaseError> {
        Ok(self.client.batch_execute("COMMIT").await?)
    }
}
