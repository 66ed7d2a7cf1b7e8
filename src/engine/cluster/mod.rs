//! This engine as one node among others on a database: its heartbeat, its stored report, and its
//! share of the leases.

mod plan;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::leases::LeaseRequest;
use super::state::EngineState;
use pathways_model::{NodeReport, Span};
use pathways_store::{Lease, Session, Transaction};

const HEARTBEAT: Duration = Duration::from_millis(300);
/// Bounds how often a report that keeps changing is written.
const MIN_HEARTBEAT_INTERVAL: Duration = Duration::from_millis(50);
/// On SQLite, the lock on the file shows whether the engine is alive.
const NEVER_EXPIRES: Duration = Span::days(36_500).0;

pub struct ClusterNode {
    engine: Arc<EngineState>,
    session: Session,
    reports: watch::Receiver<NodeReport>,
    /// The version of each channel that the database knows this node to have.
    saved_versions: BTreeMap<String, [u8; 32]>,
    /// After an outage all nodes have expired. Until this time, none is expelled, so that they can
    /// come back.
    grace_until: Instant,
}

impl ClusterNode {
    /// The sources are already taking messages, so this waits for a store that fails.
    pub async fn join(engine: Arc<EngineState>, stop: &CancellationToken) -> Self {
        let session = engine.store().session();
        let (report, lease_time) = (engine.report.borrow().clone(), lease_time_of(&engine));
        let is_shared = engine.store().is_shared();
        let register = move |transaction: &mut Transaction| {
            if !is_shared {
                return transaction.forget_earlier_runs();
            }
            transaction.succeed_earlier_run(session, &report.name)?;
            transaction.renew_node(session, lease_time, &BTreeSet::new(), Some(&report))?;
            transaction.fold_counts_of_departed()
        };
        let register = || engine.writer.write(register.clone());
        engine.retry_store(stop, register).await;
        let mut node = Self {
            reports: engine.report.subscribe(),
            engine,
            session,
            saved_versions: BTreeMap::new(),
            grace_until: Instant::now(),
        };
        node.reports.mark_changed();
        if tokio::task::block_in_place(|| node.heartbeat()).is_err() {
            // The next heartbeat reports the error.
            node.reports.mark_changed();
        }
        node
    }

    /// Sends heartbeats until `stop`, and then releases its leases at once.
    pub async fn run(mut self, stop: CancellationToken) {
        let engine = self.engine.clone();
        while !stop.is_cancelled() {
            let is_shared = engine.store().is_shared();
            tokio::select! {
                _ = self.reports.changed() => self.reports.mark_changed(),
                () = engine.leases.changed.notified() => {}
                () = tokio::time::sleep(HEARTBEAT), if is_shared => {}
                () = stop.cancelled() => break,
            }
            let heartbeat = tokio::task::block_in_place(|| self.heartbeat());
            let failure = heartbeat.as_ref().err().filter(|_| is_shared);
            *engine.leases.failure.lock() = failure.map(|error| format!("{error:#}"));
            if let Err(error) = heartbeat {
                self.reports.mark_changed();
                engine.pause_after_store_error(&error).await;
            }
            tokio::time::sleep(MIN_HEARTBEAT_INTERVAL).await;
        }
        let _ = tokio::task::block_in_place(|| {
            engine.store().write_urgently(|t| t.leave(self.session))
        });
    }

    fn heartbeat(&mut self) -> Result<()> {
        let has_changed = self.reports.has_changed().unwrap_or(false);
        let report = self.reports.borrow_and_update().clone();
        let engine = self.engine.clone();
        let store = engine.store();
        if !store.is_shared() {
            let nothing = BTreeSet::new();
            store.write(|t| t.renew_node(self.session, NEVER_EXPIRES, &nothing, Some(&report)))?;
            return Ok(());
        }

        let (began, lease_time) = (Instant::now(), lease_time_of(&engine));
        let requests = engine.leases.requests.lock().clone();
        let versions = engine.versions();
        let (outdated, held) = store.write_urgently(|transaction| {
            let outdated = self.outdated(transaction, &report.name, &versions)?;
            // Housekeeping would apply an outdated channel's retention too.
            let is_current = |request: &LeaseRequest| match &request.channel {
                Some(channel) => versions.contains_key(channel) && !outdated.contains(channel),
                None => outdated.is_empty(),
            };
            let offers = requests.iter().filter(|(_, request)| is_current(request));
            let offers = BTreeSet::from_iter(offers.map(|(name, _)| name.clone()));
            if has_changed || !transaction.renew_node(self.session, lease_time, &offers, None)? {
                transaction.renew_node(self.session, lease_time, &offers, Some(&report))?;
            }
            if engine.leases.trouble().is_some() {
                self.grace_until = Instant::now() + lease_time / 2;
            } else if self.grace_until <= Instant::now() {
                transaction.expel_expired(lease_time)?;
            }
            Ok((outdated, self.rebalance(transaction, &requests)?))
        })?;

        self.saved_versions = versions;
        for (name, request) in &requests {
            request.grant(name, held.iter().find(|lease| lease.name == *name));
        }
        *engine.leases.valid_until.lock() = Some(began + lease_time);
        engine.report.send_if_modified(|report| {
            std::mem::replace(&mut report.outdated, outdated) != report.outdated
        });
        Ok(())
    }

    /// The channels of which another node has brought a later version.
    fn outdated(
        &self,
        transaction: &mut Transaction,
        node: &str,
        versions: &BTreeMap<String, [u8; 32]>,
    ) -> Result<BTreeSet<String>> {
        for (channel, hash) in versions {
            if self.saved_versions.get(channel) != Some(hash) {
                transaction.note_version(node, channel, hash)?;
            }
        }
        let current = transaction.current_versions()?;
        let mut outdated = versions.clone();
        outdated.retain(|channel, hash| current.get(channel).is_some_and(|it| it != hash));
        Ok(outdated.into_keys().collect())
    }

    /// Takes and gives up leases as the plan says, and returns those to work under.
    fn rebalance(
        &self,
        transaction: &mut Transaction,
        requests: &BTreeMap<String, Arc<LeaseRequest>>,
    ) -> Result<Vec<Lease>> {
        let cluster = transaction.cluster()?;
        let plan = plan::plan(&cluster);
        let is_ours = |name: &String| plan.get(name) == Some(&self.session);
        let holders = cluster.holders.values();
        let held = holders.filter_map(|(holder, lease)| (*holder == self.session).then_some(lease));
        let (kept, mut to_release): (Vec<_>, Vec<_>) = held.partition(|it| is_ours(&it.name));
        // A worker's grant is withdrawn first. The lease is released once the worker has stopped.
        to_release.retain(|lease| {
            requests.get(&lease.name).is_none_or(|request| {
                request.granted.borrow().is_none() && request.working.try_lock().is_ok()
            })
        });
        transaction.release_leases(&to_release)?;

        let is_free = |name: &String| !cluster.holders.contains_key(name);
        let free = Vec::from_iter(requests.keys().filter(|it| is_free(it) && is_ours(it)));
        let mut leases = transaction.take_leases(self.session, &free)?;
        leases.extend(kept.into_iter().cloned());
        Ok(leases)
    }
}

fn lease_time_of(engine: &EngineState) -> Duration {
    engine.operator.project.storage.lease.0
}
