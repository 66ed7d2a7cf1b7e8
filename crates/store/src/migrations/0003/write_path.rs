//! Fewer and smaller rows for each message.

use anyhow::Result;

use crate::Transaction;
use crate::database::Sequence;
use crate::migrations::Step;
use crate::sql::params;

pub const STEPS: &[Step] = &[
    // Each key with the message that claimed it. `content` tells a true repeat from other content.
    Step::Schema(|d| {
        format!(
            "CREATE TABLE duplicate_keys (
                 channel {text} NOT NULL,
                 message_id {integer} NOT NULL,
                 key {bytes} NOT NULL,
                 content {integer},
                 seen_at {integer} NOT NULL,
                 PRIMARY KEY (channel, message_id, key)
             ){without_rowid}",
            text = d.text,
            integer = d.integer,
            bytes = d.bytes,
            without_rowid = d.without_rowid,
        )
    }),
    // A fingerprint is the first 8 bytes of a key.
    Step::Schema(|d| {
        format!(
            "CREATE TABLE duplicate_index (fingerprint {} PRIMARY KEY, message_id {} NOT NULL){}",
            d.bytes, d.integer, d.without_rowid
        )
    }),
    Step::Rows(move_duplicate_keys),
    Step::Rows(note_that_all_is_indexed),
    Step::Schema(|_| "DROP INDEX messages_by_time".into()),
    Step::Schema(|_| {
        "CREATE INDEX messages_by_time ON messages ((id / 16384), received_at)".into()
    }),
    Step::Schema(|_| "ALTER TABLE deliveries DROP COLUMN order_key".into()),
    // For `IN` with three values, SQLite would fill a temporary table at each write of a delivery.
    Step::Schema(|_| "DROP INDEX deliveries_in_trouble".into()),
    Step::Schema(|_| {
        "CREATE INDEX deliveries_in_trouble ON deliveries (channel, destination, state, id)
         WHERE state = 'retrying' OR state = 'failed' OR state = 'cleared'"
            .into()
    }),
];

/// Leaves only checkpoints in `identities`.
fn move_duplicate_keys(transaction: &mut Transaction) -> Result<()> {
    for statement in [
        "INSERT INTO duplicate_keys (channel, message_id, key, content, seen_at)
         SELECT channel, position, key, content, seen_at FROM identities WHERE kind = 'duplicate'
         ORDER BY channel, kind, position",
        "INSERT INTO duplicate_index (fingerprint, message_id)
         SELECT substr(key, 1, 8), position FROM identities WHERE kind = 'duplicate' ORDER BY key
         ON CONFLICT DO NOTHING",
        "DELETE FROM identities WHERE kind = 'duplicate'",
    ] {
        transaction.execute(statement, params![])?;
    }
    Ok(())
}

fn note_that_all_is_indexed(transaction: &mut Transaction) -> Result<()> {
    let last = transaction.database.last_id(Sequence::Message)?;
    transaction.set_fact("keys indexed through", last)?;
    transaction.set_fact("terms indexed through", last)
}
