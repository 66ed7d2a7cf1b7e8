//! What a replay reads of a message, and how it queues that message again.

mod catalog;
mod operations;
mod requeue;
mod scope;
mod snapshot;

pub use operations::DeliveryReplay;
pub use requeue::{AffectedDestinations, DuplicateCheck, Requeue};
pub use scope::Scope;
pub use snapshot::{CurrentDelivery, DeliveredOutput, MessageSnapshot};

pub use crate::messages::revision;
