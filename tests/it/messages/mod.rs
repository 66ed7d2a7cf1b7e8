//! Finding and looking at messages, the audit log, pausing and skipping, and `diff`.

mod audit;
mod channels;
mod deliveries;
mod diff;
mod duplicates;
pub mod feed;
mod listing;
mod scanning;
mod search;
mod show;
mod unindexed;

use serde_json::Value;

use self::feed::*;
use crate::harness::*;

/// Changes the database behind the product's back, as time, damage or tampering would.
#[track_caller]
fn alter(project: &Project, sql: &str) {
    project.session().execute(sql);
}

pub fn break_audit_log(project: &Project) {
    project.session().obstruct("INSERT", "audit", "true");
}

/// Whether the store holds the text.
fn stored_in_the_clear(project: &Project, text: &str) -> bool {
    memchr::memmem::find(&project.stored_bytes(), text.as_bytes()).is_some()
}
