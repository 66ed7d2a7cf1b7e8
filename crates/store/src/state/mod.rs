//! What scripts remember between messages: sealed keys and values, of a channel or shared.
//!
//! Scripts run outside any transaction. Their writes commit with their outputs, provided that what
//! they read is unchanged, and otherwise they run again.

mod commit;
mod entries;
mod expiry;
mod turns;

pub use commit::Committed;
pub use entries::{StateChange, StateEntry, StateName};
pub use turns::Turn;
