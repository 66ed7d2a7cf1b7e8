//! Each destination's queue: its state, and the deliveries that its worker has claimed.

mod backlog;
mod claims;
mod control;
mod send_log;
mod state;

pub use claims::{Advance, AdvanceResult, Waiting};
pub use send_log::{SendLog, Slot};
pub use state::{MAX_WINDOW, QueueStatus, QueueToken};
