//! A channel as it runs: one loaded version of its files at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use parking_lot::RwLock;
use tokio::sync::Notify;

use crate::config::{Channel, Destination};
use crate::pipeline::Pipeline;
use pathways_connector::Replies;
use pathways_format::Reading;
use pathways_model::{ContentPolicy, QueueName};

/// How long to wait for a late refusal, before an acceptance leads to what cannot be undone: erasing
/// the content, or sending to a later destination.
pub const WAIT_FOR_LATE_REFUSAL: Duration = Duration::from_millis(500);

/// What a channel's workers share. It outlives reloads.
pub struct RunningChannel {
    pub name: String,
    pub version: RwLock<Arc<Version>>,
    pub paused: AtomicBool,
    /// Wakes the transform stage.
    pub received: Notify,
}

impl RunningChannel {
    pub fn new(version: Arc<Version>, paused: bool) -> Self {
        Self {
            name: version.settings.name.clone(),
            version: RwLock::new(version),
            paused: AtomicBool::new(paused),
            received: Notify::new(),
        }
    }

    pub fn current(&self) -> Arc<Version> {
        self.version.read().clone()
    }

    pub fn wake_queues(&self) {
        for destination in &self.version.read().destinations {
            destination.queued.notify_one();
        }
        self.wake_children();
    }

    /// Wakes the admission of each destination that waits for another.
    pub fn wake_children(&self) {
        for destination in &self.version.read().destinations {
            if destination.may_have_blocked() {
                destination.released.notify_one();
            }
        }
    }
}

pub struct Version {
    pub settings: Arc<Channel>,
    pub pipeline: Pipeline,
    pub destinations: Vec<Arc<OpenDestination>>,
}

impl Version {
    /// Keeps the destinations of `before` that are unchanged, with their connections and workers.
    pub fn new(settings: Arc<Channel>, pipeline: Pipeline, before: Option<&Self>) -> Result<Self> {
        let earlier = before.map_or(&[][..], |version| &version.destinations);
        let open = |destination: &Arc<Destination>| {
            let untouched = settings.transform.is_none() && destination.transform.is_none();
            let children = || settings.children_of(&destination.name);
            let config = DestinationConfig {
                is_parent: children().next().is_some(),
                reply_is_needed: destination.connector.replies() != Replies::None
                    && children().any(|child| child.transform.is_some()),
                settings: destination.clone(),
                reading: settings.reading.clone(),
                content: settings.storage.content,
                verbatim: untouched && settings.source.speaks_mllp(),
            };
            match earlier.iter().find(|it| it.config == config) {
                Some(unchanged) => Ok(unchanged.clone()),
                None => OpenDestination::open(&settings, config).map(Arc::new),
            }
        };
        let destinations = settings.destinations.iter().map(open);
        Ok(Self {
            destinations: destinations.collect::<Result<_>>()?,
            settings,
            pipeline,
        })
    }

    pub fn destination(&self, name: &str) -> Option<&Arc<OpenDestination>> {
        (self.destinations.iter()).find(|it| it.queue.destination == name)
    }
}

/// A destination that is ready to be sent to.
pub struct OpenDestination {
    pub queue: QueueName,
    pub config: DestinationConfig,
    /// None for a hop to another channel, which is a transaction and not a send.
    pub connector: Option<Box<dyn pathways_connector::Destination>>,
    /// Wakes the queue's worker.
    pub queued: Notify,
    /// Wakes its admission.
    pub released: Notify,
    /// Until it is known that an earlier version with `after` has left no blocked deliveries.
    may_have_leftovers: AtomicBool,
}

/// All of a channel's settings that bear on sending to one destination.
#[derive(PartialEq)]
pub struct DestinationConfig {
    pub settings: Arc<Destination>,
    pub reading: Arc<Reading>,
    pub content: ContentPolicy,
    pub verbatim: bool,
    /// Whether another destination names it in `after`.
    pub is_parent: bool,
    /// Whether a later destination's transform is given its replies.
    pub reply_is_needed: bool,
}

impl OpenDestination {
    fn open(channel: &Channel, config: DestinationConfig) -> Result<Self> {
        let Destination { name, timeout, .. } = &*config.settings;
        let connector = (config.settings.connector.open(timeout.0))
            .with_context(|| format!("{}: destination \"{name}\"", channel.file.display()))?;
        Ok(Self {
            queue: QueueName::new(&channel.name, name),
            config,
            connector,
            queued: Notify::new(),
            released: Notify::new(),
            may_have_leftovers: AtomicBool::new(true),
        })
    }

    /// Whether deliveries may wait outside its queue. If not, nothing needs to look there.
    pub fn may_have_blocked(&self) -> bool {
        !self.config.settings.after.is_empty() || self.may_have_leftovers.load(Ordering::Relaxed)
    }

    pub fn note_nothing_blocked(&self) {
        self.may_have_leftovers.store(false, Ordering::Relaxed);
    }
}
