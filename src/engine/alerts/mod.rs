//! Alerts: comparing the channels with the rules, and sending one notice for each start and end.
//!
//! One node at a time does this, and the database records what was sent. The exception is an alert
//! on the database itself, which each node raises on its own.

mod database;
mod elapsed;
mod marker;
mod measure;
mod notices;
mod rules;
#[cfg(test)]
mod tests;
mod wording;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use tokio::time::sleep;

pub use database::watch_database;

use super::leases::LeaseGuard;
use super::restart::supervise;
use super::state::EngineState;
use measure::{Measurement, Measurements};
use notices::{Outbox, QueuedNotice};
use pathways_model::{Alert, Notice, Watch, new_alert_id};
use rules::{ExpandedRules, Recipients};

const TICK: Duration = Duration::from_secs(2);

/// Runs while the lease is held, and then waits for the notices in flight.
pub async fn watch_channels(engine: Arc<EngineState>, guard: LeaseGuard) {
    let work = |_| watch(engine.clone(), guard.clone());
    supervise(&engine, "alerts", &guard.stop, work).await;
}

async fn watch(engine: Arc<EngineState>, guard: LeaseGuard) {
    let mut outbox = Outbox::new(engine.clone(), guard.stop.clone(), Some(guard.clone()));
    let mut watcher = Watcher::default();
    while !guard.stop.is_cancelled() {
        outbox.rethrow_panic();
        match tokio::task::block_in_place(|| watcher.step(&engine, &guard)) {
            Ok(notices) => notices.into_iter().for_each(|queued| outbox.send(queued)),
            Err(error) => (engine.log).warn("alerts", "unavailable", format!("{error:#}")),
        }
        guard.stop.run_until_cancelled(sleep(TICK)).await;
    }
    outbox.close().await;
}

#[derive(Default)]
struct Watcher {
    watches: ExpandedRules,
    measurements: Measurements,
    /// The number of the last notice that was put in the outbox.
    last_queued: i64,
}

impl Watcher {
    /// Records what has started or ended, and returns what is newly to be sent.
    fn step(&mut self, engine: &EngineState, guard: &LeaseGuard) -> Result<Vec<QueuedNotice>> {
        if engine.alerts.read().faults.is_some() {
            return Ok(Vec::new());
        }
        let store = engine.store();
        let watches = self.watches.current(engine)?;
        self.measurements.follow_sources(engine, watches)?;
        self.measurements.follow_lookups(engine, watches)?;
        let (notices, latest, mut unsent) = store.read(|transaction| {
            let open = transaction.open_alerts()?;
            let latest = self.measurements.refresh(transaction, watches)?;
            let now = transaction.now();
            let notices = changes(watches, &open, now, |watch| {
                self.measurements.read(transaction, watch)
            })?;
            let unsent = transaction.unsent_notices(self.last_queued)?;
            Ok((notices, latest, unsent))
        })?;
        if !notices.is_empty() || !latest.is_empty() {
            unsent = store.write(|transaction| {
                transaction.check_lease(guard.lease.as_ref())?;
                for (channel, at) in &latest {
                    transaction.set_last_heard(channel, *at)?;
                }
                transaction.record_notices(&notices)?;
                transaction.unsent_notices(self.last_queued)
            })?;
            self.measurements.note_saved();
            notices.iter().for_each(log);
        }
        self.last_queued = unsent.last().map_or(self.last_queued, |last| last.number);
        Ok(unsent.into_iter().map(QueuedNotice::from).collect())
    }
}

/// The notices that make the open alerts match what `read` finds.
fn changes(
    watches: &BTreeMap<Watch, Recipients>,
    open: &[Alert],
    now: Timestamp,
    mut read: impl FnMut(&Watch) -> Result<Measurement>,
) -> Result<Vec<Notice>> {
    let unwatched = open.iter().filter(|it| !watches.contains_key(&it.watch));
    let mut notices = Vec::from_iter(unwatched.map(|alert| wording::unwatched(alert, now)));
    let open = BTreeMap::from_iter(open.iter().map(|alert| (&alert.watch, alert)));
    for (watch, recipients) in watches {
        let measurement = read(watch)?;
        match open.get(watch) {
            Some(alert) if measurement.ends(alert) => {
                notices.push(wording::ended(alert, &measurement, now))
            }
            None if measurement.value >= watch.limit => {
                let alert = new_alert(watch, recipients, &measurement, now);
                notices.push(Notice::started(&alert));
            }
            _ => {}
        }
    }
    Ok(notices)
}

fn new_alert(
    watch: &Watch,
    recipients: &Recipients,
    measurement: &Measurement,
    now: Timestamp,
) -> Alert {
    let (summary, hint) = wording::started(watch, measurement);
    Alert {
        id: new_alert_id(),
        watch: watch.clone(),
        value: measurement.value,
        started_at: now,
        summary,
        hint,
        note: recipients.note.clone(),
        notify: recipients.notify.iter().cloned().collect(),
    }
}

fn log(notice: &Notice) {
    tracing::info!("alert {}: {}", notice.kind, notice.summary);
}
