//! One patient: what was received and sent about them, and its erasure.

mod beyond_reach;
mod erase;
mod history;
mod indexed;
mod judge;
mod links;
mod report;
mod search;
mod sought;
mod state;

pub use erase::{EraseOptions, Erasure, ErasurePlan};
pub use report::{PatientMessage, PatientReport, report};
pub use sought::PatientQuery;
