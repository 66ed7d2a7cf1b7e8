//! Batches: outputs that go to their destination together, as one file or request.

use jiff::Timestamp;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::{BatchId, DeliveryId};

named_enum! {
    BatchState {
        /// Its members are being chosen, or let go again. It is never sent in this state.
        Closing,
        /// Its members and bytes are fixed, and the receiver has yet to take it.
        Sending,
        Delivered,
        Failed,
    }
}

/// What a connector and its templates know of a batch. None of it comes from a message.
#[derive(Clone, Copy, Debug)]
pub struct BatchLabel {
    pub id: BatchId,
    pub day: Date,
    /// For the name of its file, without the dot.
    pub extension: &'static str,
    pub media_type: &'static str,
}

impl BatchLabel {
    /// The placeholders that only a batch fills.
    pub const PLACEHOLDERS: [&str; 2] = ["batchId", "batchDate"];

    pub fn value_of(&self, placeholder: &str) -> Option<String> {
        match placeholder {
            "batchId" => Some(self.id.to_string()),
            "batchDate" => Some(self.date()),
            _ => None,
        }
    }

    /// Its day, as in `20250102`.
    pub fn date(&self) -> String {
        self.day.strftime("%Y%m%d").to_string()
    }
}

/// When a queue's next batch goes, and what is in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BatchPlan {
    /// None while the queue is empty and has no schedule.
    pub due_at: Option<Timestamp>,
    pub due: Option<DueOutputs>,
    /// The latest time of the schedule for which outputs became due.
    pub last_run: Option<Timestamp>,
}

/// The deliveries that go without further waiting, in one batch if they can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DueOutputs {
    /// The last of them.
    pub through: DeliveryId,
    /// The day that their batches are named for.
    pub day: Date,
}

/// Where a batch's file is written. It is stored first, so that it can be found after a crash.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Upload {
    pub path: String,
    /// Its path until it is whole. None on a server that cannot rename.
    pub temporary: Option<String>,
    /// Its size, once it is whole.
    pub bytes: Option<u64>,
}
