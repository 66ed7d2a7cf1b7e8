//! What scripts are given beside their message: the store's state, and the answers to look-ups.

mod answers;
mod renames;
mod replies;
mod rerun;
mod sequence;
mod stored_state;

pub use answers::{known_from, learn};
pub use replies::{replies_of, reply_of};
pub use rerun::{Hindrance, Rerun, Rerunner};
pub use stored_state::{MAX_WAIT_FOR_TURN, StoredState};
