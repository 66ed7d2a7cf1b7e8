//! Leases: work that only one node at a time may do, such as sending a queue.
//!
//! A worker asks for its lease here. The heartbeat in `cluster` takes it, and grants it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::{Notify, watch};
use tokio_util::sync::CancellationToken;

use pathways_store::Lease;

/// The leases that this node's workers ask for, and the state of its heartbeat.
#[derive(Default)]
pub struct Leases {
    /// Whether the database can have other nodes. If not, no lease is needed.
    is_shared: bool,
    pub requests: Mutex<BTreeMap<String, Arc<LeaseRequest>>>,
    /// Before this time, no other node can have seen this one as expired.
    pub valid_until: Mutex<Option<Instant>>,
    /// Why the last heartbeat failed.
    pub failure: Mutex<Option<String>>,
    /// Wakes the node's heartbeat.
    pub changed: Notify,
}

pub struct LeaseRequest {
    /// `None` for work that concerns every channel.
    pub channel: Option<String>,
    pub granted: watch::Sender<Option<Lease>>,
    /// Locked while the worker runs. The lease is not released until it is unlocked.
    pub working: tokio::sync::Mutex<()>,
}

impl LeaseRequest {
    /// Tells the worker that it has gained or lost the lease, if that has changed.
    pub fn grant(&self, name: &str, lease: Option<&Lease>) {
        let has_changed = self.granted.send_if_modified(|granted| {
            std::mem::replace(granted, lease.cloned()).as_ref() != lease
        });
        match lease {
            Some(_) if has_changed => tracing::info!(lease = name, "this node holds it now"),
            None if has_changed => tracing::info!(lease = name, "this node gives it up"),
            _ => {}
        }
    }
}

impl Leases {
    pub fn new(is_shared: bool) -> Self {
        Self {
            is_shared,
            ..Self::default()
        }
    }

    /// Runs `work` whenever this node holds the lease, until `stop`.
    pub async fn while_held<F: Future<Output = ()>>(
        self: &Arc<Self>,
        name: String,
        channel: Option<&str>,
        stop: &CancellationToken,
        mut work: impl FnMut(LeaseGuard) -> F,
    ) {
        let request = Arc::new(LeaseRequest {
            channel: channel.map(str::to_owned),
            granted: watch::Sender::new(None),
            working: tokio::sync::Mutex::new(()),
        });
        let mut grants = request.granted.subscribe();
        let guard_of = |lease| LeaseGuard {
            lease,
            stop: stop.child_token(),
            granted: request.granted.subscribe(),
            leases: self.clone(),
        };
        if !self.is_shared {
            return work(guard_of(None)).await;
        }
        self.requests.lock().insert(name.clone(), request.clone());
        self.changed.notify_one();
        // The offer to do this work ends with the worker, even one that panics.
        scopeguard::defer! {
            self.requests.lock().remove(&name);
            self.changed.notify_one();
        }
        while !stop.is_cancelled() {
            let working = request.working.lock().await;
            let granted = grants.borrow_and_update().clone();
            if granted.is_none() {
                drop(working);
                stop.run_until_cancelled(grants.changed()).await;
                continue;
            }
            let guard = guard_of(granted);
            let withdrawn = async {
                guard.stop.run_until_cancelled(grants.changed()).await;
                guard.stop.cancel();
            };
            tokio::join!(work(guard.clone()), withdrawn);
            drop(working);
            self.changed.notify_one();
        }
    }

    /// Why this node is out of touch with its database, if it is.
    pub fn trouble(&self) -> Option<String> {
        let overdue = "the database has confirmed no commit for longer than storage.lease";
        let failure = self.failure.lock().clone();
        failure.or_else(|| self.have_lapsed().then(|| overdue.to_owned()))
    }

    pub fn have_lapsed(&self) -> bool {
        (self.valid_until.lock()).is_some_and(|until| until <= Instant::now())
    }
}

/// A worker's right to work. An engine that has its database to itself needs no lease.
#[derive(Clone)]
pub struct LeaseGuard {
    pub lease: Option<Lease>,
    /// Cancelled when the engine stops, or when the lease is to go to another node.
    pub stop: CancellationToken,
    granted: watch::Receiver<Option<Lease>>,
    leases: Arc<Leases>,
}

impl LeaseGuard {
    /// Check this before anything that a failed commit cannot undo, such as a send. A node that was
    /// frozen finds out here, before it has heard from the database again.
    pub fn is_held(&self) -> bool {
        // The order matters: a heartbeat withdraws lost leases before it renews the rest.
        !self.stop.is_cancelled()
            && !self.leases.have_lapsed()
            && *self.granted.borrow() == self.lease
    }
}
