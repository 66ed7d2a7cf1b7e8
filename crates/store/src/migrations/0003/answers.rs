//! Tables for what scripts were told, and for their state.

use crate::migrations::Step;
use crate::sql::Dialect;

pub const STEPS: &[Step] = &[
    Step::Schema(records),
    Step::Schema(state),
    Step::Schema(|_| "CREATE INDEX state_by_channel ON state (channel, id)".to_owned()),
    Step::Schema(|_| "CREATE INDEX state_by_message ON state (message_id)".to_owned()),
    Step::Schema(|_| {
        "CREATE INDEX state_by_expiry ON state (expires_at) WHERE expires_at IS NOT NULL".to_owned()
    }),
    Step::Schema(state_ids),
    Step::Schema(state_turns),
];

/// The id is the message's.
fn records(Dialect { integer, bytes, .. }: &Dialect) -> String {
    format!("CREATE TABLE records (id {integer} PRIMARY KEY, sealed {bytes} NOT NULL)")
}

/// `channel` is empty for shared state. `key` is a keyed hash, and the key itself is sealed with
/// its value. `message_id` is the message that last wrote it.
fn state(dialect: &Dialect) -> String {
    let (integer, text, bytes) = (dialect.integer, dialect.text, dialect.bytes);
    format!(
        "CREATE TABLE state (
            id {integer} PRIMARY KEY,
            channel {text} NOT NULL,
            key {bytes} NOT NULL UNIQUE,
            written_at {integer} NOT NULL,
            expires_at {integer},
            message_id {integer},
            sealed {bytes} NOT NULL
        )"
    )
}

/// A new store has it already, since it is made with every sequence.
fn state_ids(dialect: &Dialect) -> String {
    let statement = match dialect.is_shared {
        true => "CREATE SEQUENCE IF NOT EXISTS state_ids",
        false => "INSERT INTO facts (name, value) VALUES ('state_ids', 0) ON CONFLICT DO NOTHING",
    };
    statement.to_owned()
}

/// The work that waits to commit, having lost a race for a channel's state.
fn state_turns(dialect: &Dialect) -> String {
    let (integer, text, without_rowid) = (dialect.integer, dialect.text, dialect.without_rowid);
    format!(
        "CREATE TABLE state_turns (
            channel {text} NOT NULL,
            token {integer} NOT NULL,
            since {integer} NOT NULL,
            expires_at {integer} NOT NULL,
            PRIMARY KEY (channel, token)
        ){without_rowid}"
    )
}
