//! Failures: listing, clearing, resubmitting and purging them.

mod bulk;
mod list;
pub mod purge;
mod purge_rules;
mod resubmit;

pub use bulk::{BulkReport, BulkRun, Verb};
pub use list::{DEFAULT_LISTED, Identifiers, ListedFailure, MAX_LISTED, list_failures};
pub use resubmit::{Resubmitted, preview_resubmit, resubmit};
