//! What is stored about a message, apart from its content.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use sha2::{Digest, Sha256};
use utoipa::ToSchema;

use crate::Transaction;
use crate::sql::{each_id, from_row, params, select};
use crate::time::Millis;
use crate::vault::Sealed;
use pathways_model::{
    DeliveryId, DeliveryState, ErrorSummary, MessageId, MessageState, Private, Skipped,
};

/// A line of a listing.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MessageSummary {
    pub id: MessageId,
    pub channel: String,
    pub state: MessageState,
    pub received_at: Millis,
    pub bytes: u64,
    pub duplicate_of: Option<MessageId>,
    /// Why its source or its transform failed.
    pub error: Option<ErrorSummary>,
    /// How many of its current deliveries are in each state.
    pub deliveries: BTreeMap<DeliveryState, u64>,
    /// Give it to a replay or a clear, to have that refused if the message has changed.
    pub revision: String,
    /// Such as `ADT^A08`. It is read from the content, and is gone with that.
    #[serde(rename = "type")]
    #[schema(value_type = Option<String>)]
    pub kind: Option<Private<String>>,
    /// MSH-10, likewise. It is given only to those who may read content.
    #[schema(value_type = Option<String>)]
    pub control_id: Option<Private<String>>,
}

from_row! { MessageSummary:
    id channel state received_at bytes duplicate_of error; deliveries revision kind control_id
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MessageRecord {
    pub id: MessageId,
    pub channel: String,
    pub state: MessageState,
    pub received_at: Millis,
    pub changed_at: Millis,
    pub bytes: u64,
    pub duplicate_of: Option<MessageId>,
    /// It was filtered as a duplicate, and no transform saw it.
    pub skipped_as_duplicate: bool,
    /// SHA-256 of the bytes received, in hex.
    pub content_hash: Option<String>,
    pub content_dropped_at: Option<Millis>,
    /// A purge has left only this record of it.
    pub compacted: bool,
    /// Why its source or its transform failed.
    pub error: Option<ErrorSummary>,
    pub skipped: Vec<Skipped>,
    /// The message of which this is a corrected copy.
    pub correction_of: Option<MessageId>,
    /// Its corrected copy, which was sent in its place.
    pub corrected_by: Option<MessageId>,
}

from_row! { MessageRecord:
    id channel state received_at changed_at bytes duplicate_of skipped_as_duplicate
    content_dropped_at compacted error skipped correction_of corrected_by; content_hash
}

/// Stands for what an operator's decision about a message rests on: its state, its current
/// deliveries, and how each ended. An attempt that leaves a delivery waiting does not change it.
pub fn revision(
    state: MessageState,
    deliveries: impl IntoIterator<Item = (DeliveryId, DeliveryState)>,
) -> String {
    let mut digest = Sha256::new();
    if !matches!(state, MessageState::Queued | MessageState::Retrying) {
        digest.update(state.to_string());
    }
    for (id, state) in deliveries {
        digest.update(id.0.to_be_bytes());
        if !state.is_waiting() {
            digest.update(state.to_string());
        }
    }
    hex::encode(&digest.finalize()[..8])
}

impl Transaction<'_> {
    pub fn message_summaries(&mut self, ids: &[MessageId]) -> Result<Vec<MessageSummary>> {
        let mut summaries: Vec<MessageSummary> = self.query_all(
            select!(
                [id],
                "SELECT id, channel, state, received_at, bytes, duplicate_of, error
                 FROM messages WHERE id = {id}"
            ),
            each_id(ids),
        )?;
        let deliveries: Vec<Vec<(DeliveryId, DeliveryState)>> = self.query_each(
            select!(
                [message],
                "SELECT id, state FROM deliveries
                 WHERE message_id = {message} AND superseded = 0 ORDER BY id"
            ),
            summaries.iter().map(|summary| params![summary.id]),
        )?;
        for (summary, deliveries) in summaries.iter_mut().zip(deliveries) {
            for (_, state) in &deliveries {
                *summary.deliveries.entry(*state).or_default() += 1;
            }
            summary.revision = revision(summary.state, deliveries);
        }
        Ok(summaries)
    }

    pub fn message_record(&mut self, id: MessageId) -> Result<Option<MessageRecord>> {
        let record: Option<MessageRecord> = self.query_one(
            "SELECT id, channel, state, received_at, changed_at, bytes, duplicate_of,
                 skipped_duplicate, content_dropped_at, compacted, error, COALESCE(skipped, '[]'),
                 correction_of, corrected_by
             FROM messages WHERE id = $1",
            params![id],
        )?;
        let content_hash = self.open_column(Sealed::Digest, id.0)?.map(hex::encode);
        Ok(record.map(|record| MessageRecord {
            content_hash,
            ..record
        }))
    }

    /// The text of a message's own error, such as what its transform threw.
    pub fn message_error_text(&mut self, id: MessageId) -> Result<Option<Private<String>>> {
        self.open_text(Sealed::MessageError, id.0)
    }

    pub fn delivery_error_text(&mut self, id: DeliveryId) -> Result<Option<Private<String>>> {
        self.open_text(Sealed::DeliveryError, id.0)
    }

    fn open_text(&mut self, column: Sealed, id: i64) -> Result<Option<Private<String>>> {
        let bytes = self.open_column(column, id)?;
        Ok(bytes.map(|bytes| Private(String::from_utf8_lossy(&bytes).into_owned())))
    }

    /// A value that is damaged counts as absent, so that the rest of its row can still be shown.
    fn open_column(&mut self, sealed: Sealed, id: i64) -> Result<Option<bytes::Bytes>> {
        let (table, column) = sealed.table_and_column();
        let sql = format!("SELECT {column} FROM {table} WHERE id = $1 AND {column} IS NOT NULL");
        match self.query_one(&sql, params![id])? {
            Some(envelope) => Ok(self.open(sealed, id, envelope)?.ok()),
            None => Ok(None),
        }
    }
}
