//! Retention when an operator asks for it: a preview, or a run to the end.

mod housekeeper;
pub mod rules;
mod schedule;
mod sweep;

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;

use super::operator::Operator;
use super::storage::{Progress, audit_removal, wipe_with_retries, with_pause};
pub use housekeeper::Housekeeper;
use pathways_model::MessageState;
use pathways_store::retention::FINISHED_STATES;
use rules::Rules;
use sweep::{Mode, Removed, Sweep, sweep_jobs, sweep_state};

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RetentionReport {
    pub applied: bool,
    #[serde(flatten)]
    pub removed: Removed,
    pub jobs: u64,
    pub channels: Vec<ChannelRetention>,
    /// Channels that were left alone, since their files have faults.
    pub broken_channels: Vec<String>,
    /// Whether a reader has so far kept what was removed in the files.
    pub erasure_pending: bool,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ChannelRetention {
    pub name: String,
    pub retention: String,
    #[serde(flatten)]
    pub removed: Removed,
    /// Old enough, but the latest under their catalog key.
    pub kept_for_catalog: u64,
    /// Failed messages, which retention never takes.
    pub kept_as_failed: u64,
}

pub fn preview(operator: &Operator, progress: Progress) -> Result<RetentionReport> {
    let report = sweep_all(operator, Mode::Preview, progress)?;
    let entry = operator.entry("retention", "previewed");
    operator.record(report.removed.described_in(entry, report.jobs))?;
    Ok(report)
}

pub fn apply(operator: &Operator, progress: Progress) -> Result<RetentionReport> {
    // A run that is cut short has removed something too.
    audit_removal(&operator.store, &operator.entry("retention", "started"))?;
    let mut report = sweep_all(operator, Mode::Apply, progress)?;
    let entry = operator.entry("retention", "applied");
    let entry = report.removed.described_in(entry, report.jobs);
    audit_removal(&operator.store, &entry)?;
    while with_pause(|| operator.store.shrink())? {}
    report.erasure_pending = !wipe_with_retries(&operator.store)?;
    Ok(report)
}

fn sweep_all(operator: &Operator, mode: Mode, progress: Progress) -> Result<RetentionReport> {
    let Operator { store, project, .. } = operator;
    let channels = operator.channels();
    let stored = store.read(|transaction| transaction.counts())?.messages;
    let is_finished = |(state, count)| FINISHED_STATES.contains(state).then_some(count);
    let at_most = stored.values().flatten().filter_map(is_finished).sum();
    let mut report = RetentionReport {
        applied: mode == Mode::Apply,
        ..RetentionReport::default()
    };
    for name in BTreeSet::from_iter(stored.keys().chain(channels.valid.keys())) {
        let Some(rules) = Rules::on_disk(operator, name, &channels)? else {
            report.broken_channels.push(name.clone());
            continue;
        };
        let mut sweep = Sweep::begin(store, name, rules, mode)?;
        let mut removed = Removed::default();
        while let Some(more) = sweep.advance(store)? {
            removed += more;
            report.removed += more;
            progress(report.removed.messages, at_most);
        }
        let failed = stored
            .get(name)
            .and_then(|of| of.get(&MessageState::Failed));
        report.channels.push(ChannelRetention {
            name: name.clone(),
            retention: rules.storage.retention.to_string(),
            removed,
            kept_for_catalog: sweep.in_catalog,
            kept_as_failed: failed.copied().unwrap_or_default(),
        });
    }
    if mode == Mode::Preview {
        report.removed.state_entries = store.read(|t| t.count_expired_state())?;
    }
    while mode == Mode::Apply
        && let Some(removed) = sweep_state(store)?
    {
        report.removed.state_entries += removed;
    }
    let mut after = 0;
    while let jobs @ [.., last] = &sweep_jobs(store, project, mode, after)?[..] {
        report.jobs += jobs.len() as u64;
        after = *last;
    }
    Ok(report)
}
