//! Deliveries to a destination with `after`.
//!
//! Such a delivery starts outside its queue. It is `blocked` until the transaction that records its
//! parents' success, and `pending` from then on. The engine takes those in order, runs their
//! transform, and admits the outputs to the back of the queue. So a queue holds only what can be
//! sent, and its order is that of its ids, however many outputs a transform gives.

mod admission;
mod gates;
mod outside;
mod replies;

pub use admission::Admission;
pub use outside::{Backlog, Outside};
pub use replies::ParentReplies;
