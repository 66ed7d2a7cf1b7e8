//! Batches: when a queue's next one is due, which deliveries are in it, and how far it has come.

mod give_up;
mod members;
mod plan;
mod progress;

pub use members::{Member, Members};
pub use progress::Batch;
