//! Sending stored messages again, and clearing their failures.
//!
//! A replay first makes a [`Plan`] outside any transaction, because transforms can be slow. It then
//! applies the plan in a transaction, unless the message has changed meanwhile. A resubmit and a
//! catalog sync use the same two steps.

mod bulk;
mod correction;
mod delivery;
mod filters;
mod left_out;
mod messages;
mod obstacle;
mod only_failed;
mod pause;
mod plan;
mod planner;
mod renames;
mod request;
mod resend;
mod result;
mod retransform;
mod targets;
mod unsent;

pub use bulk::{Batch, DEFAULT_BATCH, MAX_BATCH_SIZE, Run, Summary, Totals};
pub use correction::{CorrectionReport, Original};
pub(super) use delivery::new_operation_name;
pub use delivery::{Operation, OperationState, operation, replay_delivery};
pub use filters::{Count, Filters};
pub use left_out::LeftOut;
pub use messages::{Revisions, clear, preview_clear, preview_replay, replay};
pub(super) use obstacle::Obstacle;
pub(super) use pause::Pause;
pub(super) use plan::{
    Change, PLANS_PER_TRANSACTION, Plan, check_queue, lock_state_of, plan_batch,
};
pub(super) use planner::{Planner, check_sendable, destination_of};
pub(super) use renames::sole_newcomer;
pub use request::Request;
pub use result::{MessageResult, Outcome};
pub(super) use retransform::{
    PARTLY_REPLAYED, Purpose, Recall, is_stored_whole, partly_replayed, reinspect,
};
pub use targets::Targets;
pub(super) use unsent::InFlight;
