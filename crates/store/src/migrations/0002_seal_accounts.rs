//! Format 2 moves users, tokens and sessions out of plain tables and into one sealed value. It
//! also indexes messages by time, since their ids do not follow a clock that was set back.

use anyhow::Result;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::{Migration, Step};
use crate::Transaction;
use crate::sql::{Json, params};
use crate::vault::Sealed;

pub const MIGRATION: Migration = Migration {
    does: "sealing users and indexing messages",
    parts: &[&[
        Step::Rows(seal_accounts),
        Step::Schema(|_| "DROP TABLE users".into()),
        Step::Schema(|_| "DROP TABLE tokens".into()),
        Step::Schema(|_| "DROP TABLE sessions".into()),
        Step::Schema(|_| "DROP TABLE sign_in_links".into()),
        Step::Schema(|_| "CREATE INDEX messages_by_time ON messages (received_at)".into()),
    ]],
};

fn seal_accounts(transaction: &mut Transaction) -> Result<()> {
    let accounts = json!({
        "auditId": transaction.mark_accounts_entry()?,
        "users": users(transaction)?,
        "tokens": tokens(transaction)?,
        "sessions": sessions(transaction)?,
        "links": [],
    });
    let sealed = transaction.seal(Sealed::Secret, 2, &[accounts.to_string().as_bytes()])?;
    let insert = "INSERT INTO secrets (id, sealed) VALUES (2, $1)";
    transaction.execute(insert, params![sealed])
}

fn users(transaction: &mut Transaction) -> Result<Vec<Value>> {
    let select = "SELECT name, role, password_hash, created_at FROM users ORDER BY name";
    let user = |(name, role, hash, created): (String, String, String, Timestamp)| {
        json!({
            "name": name, "role": role, "passwordHash": hash, "createdAt": created,
        })
    };
    let rows = transaction.query(select, params![])?;
    Ok(rows.into_iter().map(user).collect())
}

fn tokens(transaction: &mut Transaction) -> Result<Vec<Value>> {
    type Row = (String, Vec<u8>, Json<Value>, Timestamp, Option<Timestamp>);
    let select = "SELECT name, hash, scopes, created_at, expires_at FROM tokens ORDER BY name";
    let token = |(name, hash, Json(scopes), created, expires): Row| {
        json!({
            "name": name, "hash": hex::encode(hash), "scopes": scopes,
            "createdAt": created, "expiresAt": expires,
        })
    };
    let rows = transaction.query(select, params![])?;
    Ok(rows.into_iter().map(token).collect())
}

fn sessions(transaction: &mut Transaction) -> Result<Vec<Value>> {
    let select = "SELECT hash, actor, role, expires_at FROM sessions ORDER BY expires_at";
    let session = |(hash, actor, role, expires): (Vec<u8>, String, Option<String>, Timestamp)| {
        json!({
            "hash": hex::encode(hash), "actor": actor, "role": role, "expiresAt": expires,
        })
    };
    let rows = transaction.query(select, params![])?;
    Ok(rows.into_iter().map(session).collect())
}
