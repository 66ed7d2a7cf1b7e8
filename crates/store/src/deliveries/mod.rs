//! Deliveries: queueing them, recording their attempts, and reading them.

mod attempts;
mod batch_summary;
mod enqueue;
mod late_answers;
mod records;
mod sequence;
mod transformed;
mod withdrawal;

pub use attempts::Attempt;
pub use batch_summary::BatchSummary;
pub(crate) use enqueue::NewDelivery;
pub use records::{AttemptRecord, Delivery, DeliveryFilter};
pub use sequence::{Admission, Backlog, Outside, ParentReplies};
pub use withdrawal::Withdrawal;
