//! What a delivery shows of its batch.

use serde::Serialize;
use utoipa::ToSchema;

use crate::sql::from_row;
use crate::time::Millis;
use pathways_model::{BatchId, BatchState, EventId};

/// The file or request that carries a delivery.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BatchSummary {
    pub id: BatchId,
    pub state: BatchState,
    /// Names the batch to its receiver.
    pub event_id: EventId,
    /// When its outputs were fixed.
    pub closed_at: Millis,
    pub outputs: u64,
    pub attempts: u32,
    /// The path of its file. Null for a request.
    pub file: Option<String>,
}

from_row! { BatchSummary: id state event_id closed_at outputs attempts file }
