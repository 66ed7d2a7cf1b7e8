//! What the audit log remembers of a patient's earlier erasures, and of the copies that were made.

use std::collections::BTreeSet;

use anyhow::Result;
use jiff::Timestamp;

use crate::operations::operator::Operator;
use pathways_model::MessageId;
use pathways_store::audit::{AuditEntry, AuditFilter};

/// The name under which `audit --where` finds the entries about a patient.
pub const AUDIT_NAME: &str = "patient";
pub const ERASE: &str = "patient-erase";
/// More than any audit log has of one of the actions that are read here.
const MOST_ENTRIES: usize = 1_000_000;

pub fn entries(operator: &Operator, action: &str, about: Option<&str>) -> Result<Vec<AuditEntry>> {
    let filter = AuditFilter {
        action: Some(action.to_owned()),
        ..AuditFilter::default()
    };
    operator.store.read(|reader| {
        let fingerprint = about.map(|value| reader.search_fingerprint(AUDIT_NAME, value));
        reader.audit_entries(&filter, fingerprint, MOST_ENTRIES)
    })
}

/// From when to when the data was stored that earlier erasures of this patient took.
pub fn earlier_periods(operator: &Operator, value: &str) -> Result<Vec<(Timestamp, Timestamp)>> {
    let period = |entry: AuditEntry| {
        let since = entry.details.get("since")?.as_str()?.parse().ok()?;
        Some((since, entry.at.0))
    };
    let erasures = entries(operator, ERASE, Some(value))?;
    Ok(erasures.into_iter().filter_map(period).collect())
}

/// The messages that earlier erasures took for somebody else's. What showed that went with the
/// patient's own messages, so the same command would otherwise take them the second time.
pub fn spared_earlier(operator: &Operator, value: &str) -> Result<BTreeSet<MessageId>> {
    let erasures = entries(operator, ERASE, Some(value))?;
    let lists = (erasures.iter()).filter_map(|entry| entry.details.get("spared")?.as_array());
    let ids = lists.flatten().filter_map(|id| id.as_i64());
    Ok(ids.map(MessageId).collect())
}
