//! What all of an engine's workers share, and what the web listeners see of it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use parking_lot::RwLock;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::leases::Leases;
use super::metrics::Metrics;
use super::outages::Outages;
use super::throttle::Throttle;
use super::version::RunningChannel;
use crate::config::{AlertSettings, Channel};
use crate::lookups::Lookups;
use crate::operations::operator::Operator;
use crate::operations::status::{self, Status};
use pathways_connector::Shortage;
use pathways_connector::network::descriptors;
use pathways_model::{ChannelReport, NodeReport, Panicked};
use pathways_store::{Store, Writer};

/// How long a worker waits before it tries a store that failed it.
const STORE_RETRY: Duration = Duration::from_millis(500);

pub struct EngineState {
    pub operator: Operator,
    pub metrics: Metrics,
    pub(super) writer: Writer,
    pub log: Throttle,
    pub(super) leases: Arc<Leases>,
    pub(super) lookups: Lookups,
    pub(super) outages: Outages,
    pub(super) tasks: TaskTracker,
    pub(super) report: watch::Sender<NodeReport>,
    pub(super) channels: RwLock<BTreeMap<String, Arc<RunningChannel>>>,
    /// Every channel's last good settings, those of disabled ones too.
    pub(super) settings: RwLock<BTreeMap<String, Arc<Channel>>>,
    /// The version of each disabled channel.
    pub(super) disabled: RwLock<BTreeMap<String, [u8; 32]>>,
    pub(super) alerts: RwLock<Arc<AlertSettings>>,
    ready: AtomicBool,
}

impl EngineState {
    pub(super) fn new(node: String, operator: Operator, writer: Writer) -> Self {
        let report = NodeReport {
            name: node,
            key_file: operator.project.encryption.whereabouts(),
            ..NodeReport::default()
        };
        Self {
            leases: Arc::new(Leases::new(operator.store.is_shared())),
            operator,
            metrics: Metrics::default(),
            writer,
            log: Throttle::default(),
            lookups: Lookups::default(),
            outages: Outages::default(),
            tasks: TaskTracker::new(),
            report: watch::Sender::new(report),
            channels: RwLock::default(),
            settings: RwLock::default(),
            disabled: RwLock::default(),
            alerts: RwLock::default(),
            ready: AtomicBool::new(false),
        }
    }

    pub fn store(&self) -> &Store {
        &self.operator.store
    }

    /// Waits until the store has every message that was acknowledged so far. A store that is
    /// in trouble is not waited for, so that an operator can still ask what is wrong.
    pub async fn catch_up_with_intake(&self) {
        if self.writer.trouble().is_none() {
            let _ = self.writer.file_journal().await;
        }
    }

    pub fn node(&self) -> String {
        self.report.borrow().name.clone()
    }

    /// Every channel's last good settings, by name.
    pub fn channel_settings(&self) -> Vec<Arc<Channel>> {
        self.settings.read().values().cloned().collect()
    }

    /// Blocks while it reads the store.
    pub fn status(&self) -> Status {
        status::of_engine(self.store(), self.current_report())
    }

    /// The engine's own report, from which `/readyz`, `/health` and `pathways status` are made.
    pub fn current_report(&self) -> NodeReport {
        self.refresh_report();
        let store_error = self.store_trouble();
        NodeReport {
            store_error,
            ..self.report.borrow().clone()
        }
    }

    /// Checks for the problems that no worker reports by itself.
    pub(super) fn refresh_report(&self) {
        let none_left = Shortage::now().map(|shortage| shortage.to_string());
        let few_left = descriptors::shortage().filter(|_| none_left.is_none());
        self.set_error("descriptors", none_left);
        self.set_warning("descriptors", few_left);
        self.report.send_if_modified(|report| {
            std::mem::replace(&mut report.outages, self.outages.current()) != report.outages
        });
        // Only nodes on other machines read this from the store. On SQLite, storing it would just
        // fail.
        if self.store().is_shared() {
            let trouble = self.store_trouble();
            self.report.send_if_modified(|report| {
                std::mem::replace(&mut report.store_error, trouble) != report.store_error
            });
        }
    }

    /// The folder for this node's files, which must work while the database is down.
    pub(super) fn folder(&self) -> PathBuf {
        self.operator.project.storage.node_folder(&self.node())
    }

    pub(super) fn store_trouble(&self) -> Option<String> {
        self.leases.trouble().or_else(|| self.writer.trouble())
    }

    /// Whether it has started, is not stopping, and can do its work.
    pub fn is_ready(&self) -> bool {
        self.has_started() && self.current_report().is_fit_for_traffic()
    }

    pub(super) fn has_started(&self) -> bool {
        self.ready.load(Ordering::Relaxed)
    }

    pub(super) fn set_ready(&self, ready: bool) {
        self.ready.store(ready, Ordering::Relaxed);
    }

    pub(super) fn channel(&self, name: &str) -> Option<Arc<RunningChannel>> {
        self.channels.read().get(name).cloned()
    }

    /// The version of each channel, whether it runs or is disabled. One that lacks tables has none,
    /// so that it cannot take the place of another node's good version.
    pub(super) fn versions(&self) -> BTreeMap<String, [u8; 32]> {
        let mut versions = self.disabled.read().clone();
        for (name, channel) in self.channels.read().iter() {
            let version = channel.current();
            if !version.pipeline.lacks_tables() {
                versions.insert(name.clone(), version.pipeline.version());
            }
        }
        versions
    }

    /// Changes a channel's report, and returns whether it differs afterwards.
    pub(super) fn update_channel_report(
        &self,
        channel: &str,
        change: impl FnOnce(&mut ChannelReport),
    ) -> bool {
        self.report.send_if_modified(|report| {
            let before = report.channels.get(channel).cloned();
            let entry = report.channels.entry(channel.to_owned()).or_default();
            change(entry);
            before.as_ref() != Some(entry)
        })
    }

    /// Raises or withdraws the warning on a subject. A new one is logged.
    pub fn set_warning(&self, subject: &str, warning: Option<String>) {
        self.set_report_entry(|report| &mut report.warnings, subject, "warning", warning);
    }

    /// Raises or withdraws an error, which makes the engine `down`. A new one is logged.
    pub(super) fn set_error(&self, subject: &str, error: Option<String>) {
        self.set_report_entry(|report| &mut report.errors, subject, "error", error);
    }

    fn set_report_entry(
        &self,
        list: fn(&mut NodeReport) -> &mut BTreeMap<String, String>,
        subject: &str,
        code: &str,
        text: Option<String>,
    ) {
        self.report.send_if_modified(|report| match text {
            None => list(report).remove(subject).is_some(),
            Some(text) if list(report).get(subject) == Some(&text) => false,
            Some(text) => {
                self.log.warn(subject, code, &text);
                list(report).insert(subject.to_owned(), text);
                true
            }
        });
    }

    pub(super) fn log_store_error(&self, error: &anyhow::Error) {
        self.log
            .warn("store", "unavailable", format_args!("{error:#}"));
    }

    /// Logs a store error, and waits a little. A panic on a thread that the worker waited for is
    /// rethrown instead, or it could repeat while health says `ok`.
    pub(super) async fn pause_after_store_error(&self, error: &anyhow::Error) {
        if error.is::<Panicked>() {
            std::panic::resume_unwind(Box::new(Panicked));
        }
        self.log_store_error(error);
        tokio::time::sleep(STORE_RETRY).await;
    }

    /// Repeats a store operation until it succeeds. `None` if `stop` comes first.
    pub(super) async fn retry_store<T, F: Future<Output = Result<T>>>(
        &self,
        stop: &CancellationToken,
        mut attempt: impl FnMut() -> F,
    ) -> Option<T> {
        loop {
            match attempt().await {
                Ok(done) => return Some(done),
                Err(_) if stop.is_cancelled() => return None,
                Err(error) => self.pause_after_store_error(&error).await,
            }
        }
    }
}
