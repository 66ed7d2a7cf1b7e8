//! The running engine. Each channel has a source, a transform stage and a worker for each queue.
//!
//! A message goes from `source` through `intake` to the store, and from there through `transform`
//! and `queue`. The `supervisor` starts and replaces these workers as the project's files change.

mod alerts;
mod background;
mod cluster;
mod intake;
mod leases;
mod leftovers;
mod look_up;
mod memory;
pub mod metrics;
mod outages;
mod polling;
mod queue;
mod reporting;
mod restart;
mod scripts;
mod source;
pub mod state;
mod supervisor;
mod throttle;
mod transform;
mod version;

use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::sync::{Mutex, Notify};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use cluster::ClusterNode;
use restart::supervise;
pub use state::EngineState;
use supervisor::{Loaded, Supervisor};

use crate::config::ProjectSettings;
use crate::operations::environment;
use crate::operations::operator::{Operator, open_store};
use pathways_model::{Listen, Panicked};
use pathways_store::{EngineLock, Store, Writer};

/// How long a stop waits for the answers and sends in flight. What is cut off stays queued.
const STOP_GRACE: Duration = Duration::from_secs(10);

/// The state of a channel when the engine has started.
pub struct ChannelStart {
    pub name: String,
    pub description: String,
    /// Where `pathways send` would reach it.
    pub mllp_address: Option<Listen>,
}

/// An engine that has loaded its project and opened its store, and is not running yet.
pub struct Engine {
    engine: Arc<EngineState>,
    loaded: Loaded,
}

/// Keeps other engines off the database until every write of this one has ended.
pub struct EngineGuard {
    writer: JoinHandle<()>,
    _lock: EngineLock,
}

impl EngineGuard {
    /// Waits for the writer thread, which ends once the engine has been dropped.
    pub fn end(self) {
        let deadline = Instant::now() + Duration::from_secs(2);
        while !self.writer.is_finished() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
    }
}

impl Engine {
    /// A channel with faults does not stop the engine. That channel starts once it is fixed.
    pub fn open(
        project: ProjectSettings,
        node: String,
        may_change_environment: bool,
    ) -> Result<(Self, EngineGuard)> {
        memory::return_large_blocks();
        let loaded = Loaded::first(Arc::new(project))?;
        let store = open_store(&loaded.project)?;
        let lock = store.lock_for_node(&node)?;
        let operator = Operator::local(store.clone(), loaded.project.clone());
        environment::adopt_store(&operator, &node, may_change_environment)?;
        let (writer, thread) = Writer::start(store)?;
        let engine = Self {
            engine: Arc::new(EngineState::new(node, operator, writer)),
            loaded,
        };
        let guard = EngineGuard {
            writer: thread,
            _lock: lock,
        };
        Ok((engine, guard))
    }

    pub fn state(&self) -> Arc<EngineState> {
        self.engine.clone()
    }

    /// Runs until `stop`. With `watch`, saving a file reloads it. `started` is called once every
    /// channel has been tried.
    pub async fn run(
        self,
        watch: bool,
        reload: Arc<Notify>,
        stop: CancellationToken,
        started: impl FnOnce(Vec<ChannelStart>),
    ) -> Result<()> {
        let Self { engine, loaded } = self;
        let reports = CancellationToken::new();
        let _cancel_on_return = reports.clone().drop_guard();
        reporting::start(&engine, &reports);
        let upgraded = tokio::spawn(stop_if_upgraded(engine.store().clone(), stop.clone()));
        background::fail_abandoned_at_start(&engine, &loaded).await?;
        let mut supervisor = Supervisor::new(engine.clone(), stop.clone(), watch);
        let channels = supervisor.start(loaded).await?;
        let leave = CancellationToken::new();
        let node = ClusterNode::join(engine.clone(), &stop).await;
        let node = tokio::spawn(run_heartbeat(engine.clone(), node, leave.clone()));
        memory::release_code();
        engine.set_ready(true);
        started(channels);
        let housekeeping = tokio::spawn({
            let (engine, stop) = (engine.clone(), stop.clone());
            async move {
                let work = |stop| background::run(engine.clone(), stop);
                supervise(&engine, "upkeep", &stop, work).await
            }
        });
        let supervisor = Mutex::new(supervisor);
        let follow = |_| async { supervisor.lock().await.run(&reload).await };
        stop.run_until_cancelled(supervise(&engine, "reload", &stop, follow))
            .await;

        tracing::info!("stopping");
        engine.set_ready(false);
        engine.tasks.close();
        if timeout(STOP_GRACE, engine.tasks.wait()).await.is_err() {
            tracing::warn!("gave up waiting for sends in flight; they stay queued");
        }
        leave.cancel();
        let finishing = async {
            let _ = node.await;
            // Wipes what was erased from the files, now that the workers have ended.
            if let Ok(Some(housekeeper)) = housekeeping.await {
                let _ = tokio::task::spawn_blocking(move || housekeeper.lock().finish()).await;
            }
        };
        if timeout(STOP_GRACE, finishing).await.is_err() {
            tracing::warn!("gave up waiting for housekeeping; the next start finishes it");
        }
        engine.channels.write().clear();
        upgraded.await.map_err(|_| Panicked)?
    }
}

/// Stops the engine, with an error, if a newer version of Pathways upgrades the store.
async fn stop_if_upgraded(store: Store, stop: CancellationToken) -> Result<()> {
    let upgraded = stop.run_until_cancelled(store.upgraded_by_another()).await;
    stop.cancel();
    upgraded.map_or(Ok(()), |error| Err(error.into()))
}

/// After a panic, the node joins the cluster again.
async fn run_heartbeat(engine: Arc<EngineState>, node: ClusterNode, leave: CancellationToken) {
    let mut joined = Some(node);
    let work = |leave: CancellationToken| {
        let (engine, joined) = (engine.clone(), joined.take());
        async move {
            let node = match joined {
                Some(node) => node,
                None => ClusterNode::join(engine, &leave).await,
            };
            node.run(leave).await;
        }
    };
    supervise(&engine, "heartbeat", &leave, work).await;
}
