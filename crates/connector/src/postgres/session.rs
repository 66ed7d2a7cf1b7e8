//! A connection to the server, and the values that are bound on it.

use std::error::Error;
use std::time::Duration;

use bytes::BytesMut;
use tokio_postgres::types::{Format, FromSql, IsNull, ToSql, Type, to_sql_checked};
use tokio_postgres::{Client, GenericClient, Statement};

use crate::Shortage;
use crate::database::{DatabaseError, SqlValue};
use pathways_tls::postgres::Server;

/// Connects to the primary, which may be at another of a name's addresses than the first.
pub async fn connect(server: &Server, timeout: Duration) -> Result<Client, DatabaseError> {
    match open_session(server, timeout).await {
        Err(DatabaseError::ReadOnly) => {
            let primary = open_session(&server.clone().primary_only(), timeout).await;
            primary.or(Err(DatabaseError::ReadOnly))
        }
        opened => opened,
    }
}

async fn open_session(server: &Server, timeout: Duration) -> Result<Client, DatabaseError> {
    let client = log_in(server, timeout).await?;
    require_primary(&client).await?;
    Ok(client)
}

/// The server too gives up after `timeout`, so that no lock outlives a lost client.
pub async fn log_in(server: &Server, timeout: Duration) -> Result<Client, DatabaseError> {
    let connected = server.connect().await;
    let client = connected.map_err(|error| match Shortage::now() {
        Some(shortage) => DatabaseError::Shortage(shortage),
        None => DatabaseError::Unreachable(format!("{error:#}")),
    })?;
    let limit = timeout.as_millis().min(i32::MAX as u128);
    // A commit that the server could still lose would lose a delivery, or bring a row back.
    let session = format!(
        "SET statement_timeout = {limit}; SET idle_in_transaction_session_timeout = {limit};
         SET extra_float_digits = 3;
         SELECT set_config('synchronous_commit', 'on', false)
         WHERE current_setting('synchronous_commit') = 'off'"
    );
    client.batch_execute(&session).await?;
    Ok(client)
}

/// A standby's rows may be stale, and nothing can be marked or written there.
pub async fn require_primary(client: &(impl GenericClient + Sync)) -> Result<(), DatabaseError> {
    let is_writable = setting(client, "transaction_read_only").await? == "off";
    is_writable.then_some(()).ok_or(DatabaseError::ReadOnly)
}

pub async fn setting(
    client: &(impl GenericClient + Sync),
    name: &str,
) -> Result<String, DatabaseError> {
    let values: [(&(dyn ToSql + Sync), Type); 1] = [(&name, Type::TEXT)];
    let rows = client
        .query_typed("SELECT current_setting($1)", &values)
        .await?;
    Ok(rows.first().ok_or(DatabaseError::Lost)?.try_get(0)?)
}

/// Prepares the SQL of a setting, which must take so many values.
pub async fn prepare(
    client: &Client,
    setting: &str,
    sql: &str,
    values: usize,
) -> Result<Statement, DatabaseError> {
    let statement = client.prepare(sql).await.map_err(|error| {
        // No value is bound yet, so the server's words can quote none.
        let words = error.as_db_error().map(|it| it.message().to_owned());
        match DatabaseError::from(error) {
            DatabaseError::Refused(refusal) if refusal.will_recur() => {
                DatabaseError::BadSql(format!(
                    "PostgreSQL does not accept `{setting}`: {}",
                    words.unwrap_or_default()
                ))
            }
            other => other,
        }
    })?;
    match statement.params().len() {
        taken if taken == values => Ok(statement),
        taken => Err(DatabaseError::BadSql(format!(
            "`{setting}` has parameters up to ${taken}, but there are {values} values for it"
        ))),
    }
}

impl ToSql for SqlValue {
    fn to_sql(&self, _: &Type, out: &mut BytesMut) -> Result<IsNull, Box<dyn Error + Sync + Send>> {
        match self {
            Self::Null => return Ok(IsNull::Yes),
            Self::Text(bytes) | Self::Bytes(bytes) => out.extend_from_slice(bytes),
        }
        Ok(IsNull::No)
    }

    fn accepts(_: &Type) -> bool {
        true
    }

    fn encode_format(&self, _: &Type) -> Format {
        match self {
            Self::Null | Self::Text(_) => Format::Text,
            Self::Bytes(_) => Format::Binary,
        }
    }

    to_sql_checked!();
}

/// Text as the server sent it. That of a `SQL_ASCII` database may be in any encoding, or in none.
pub struct RawText(pub Vec<u8>);

impl FromSql<'_> for RawText {
    fn from_sql(_: &Type, raw: &[u8]) -> Result<Self, Box<dyn Error + Sync + Send>> {
        Ok(Self(raw.to_vec()))
    }

    fn accepts(kind: &Type) -> bool {
        *kind == Type::TEXT
    }
}
