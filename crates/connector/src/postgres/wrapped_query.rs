//! The SQL that a source or a look-up builds around its `query`.

use futures_util::{TryStreamExt, pin_mut};
use tokio_postgres::types::Type;
use tokio_postgres::{Column, Transaction};

use super::session::RawText;
use crate::database::{DatabaseError, Key};

const ROWS_PER_BATCH: usize = 256;

/// Only the settings and the names of columns go into it.
pub struct WrappedQuery {
    pub from: String,
    pub keys: Vec<String>,
}

impl WrappedQuery {
    fn key_values(&self) -> String {
        let texts = Vec::from_iter(self.keys.iter().map(|key| format!("{key}::text")));
        format!("ARRAY[{}]", texts.join(", "))
    }

    pub fn batch(&self, message: &str) -> String {
        let (values, from) = (self.key_values(), &self.from);
        format!(
            "SELECT key::text, key, CASE WHEN octet_length(message) <= $2::bigint THEN message END
             FROM (SELECT {values} AS key, COALESCE({message}, '') AS message {from}
                   WHERE {values}::text <> ALL ($1::text[]) LIMIT {ROWS_PER_BATCH}) AS batch"
        )
    }

    /// The key of each row that the query returns for any of these. Columns are compared as their
    /// own types, so that an index can serve.
    pub async fn returned(
        &self,
        transaction: &Transaction<'_>,
        keys: &[&Key],
    ) -> Result<Vec<Vec<u8>>, DatabaseError> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let values = Vec::from_iter(keys.iter().flat_map(|key| key.values()));
        let places = Vec::from_iter((1..=values.len()).map(|number| format!("${number}")));
        let tuples = places.chunks(self.keys.len());
        let tuples = Vec::from_iter(tuples.map(|tuple| format!("({})", tuple.join(", "))));
        let sql = format!(
            "SELECT {}::text {} WHERE ({}) IN ({})",
            self.key_values(),
            self.from,
            self.keys.join(", "),
            tuples.join(", ")
        );
        let rows = transaction.query_raw(sql.as_str(), &values).await?;
        pin_mut!(rows);
        let mut returned = Vec::new();
        // One more than was asked for already shows that a key is not unique.
        while returned.len() <= keys.len()
            && let Some(row) = rows.try_next().await?
        {
            returned.push(row.try_get::<_, RawText>(0)?.0);
        }
        Ok(returned)
    }
}

/// Makes a subquery of a setting's SELECT. Its last line may be a comment.
pub fn from_clause(query: &str) -> String {
    let query = query.trim_end_matches([';', ' ', '\t', '\r', '\n']);
    format!("FROM (\n{query}\n) AS polled")
}

pub fn find<'a>(
    columns: &'a [Column],
    setting: &str,
    name: &str,
) -> Result<&'a Column, DatabaseError> {
    let found = columns.iter().find(|column| column.name() == name);
    found.ok_or_else(|| {
        let names = Vec::from_iter(columns.iter().map(Column::name)).join(", ");
        DatabaseError::BadSql(format!(
            "`{setting}` names {name:?}, which `query` does not return; it returns: {names}"
        ))
    })
}

/// An expression of type bytea for a row's message.
pub fn message(chosen: Option<&Column>, columns: &[Column]) -> String {
    let text = match chosen {
        Some(column) if is_bytes(column) => return reference(column),
        Some(column) => reference(column),
        None => row_as_json(columns),
    };
    format!("convert_to({text}::text, current_setting('server_encoding')::name)")
}

/// An expression for a whole row as a JSON object, with bytea in base64.
pub fn row_as_json(columns: &[Column]) -> String {
    let members = Vec::from_iter(columns.iter().map(member)).join(", ");
    format!("(SELECT row_to_json(members.*) FROM (SELECT {members}) AS members)")
}

fn member(column: &Column) -> String {
    let value = reference(column);
    if !is_bytes(column) {
        return value;
    }
    let name = quoted(column.name());
    format!("replace(encode({value}, 'base64'), chr(10), '') AS {name}")
}

pub fn is_bytes(column: &Column) -> bool {
    *column.type_() == Type::BYTEA
}

pub fn reference(column: &Column) -> String {
    format!("polled.{}", quoted(column.name()))
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
