//! What planning needs: the channels and transforms as they are on disk, and stored messages.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail, ensure};
use parking_lot::Mutex;

use super::obstacle::Obstacle;
use crate::config::{Channel, Channels, Destination};
use crate::operations::operator::Operator;
use crate::operations::scripts::{MAX_WAIT_FOR_TURN, Rerunner};
use crate::pipeline::Pipeline;
use pathways_model::{Message, MessageId, MessageState, QueueName, QueueState};
use pathways_store::replay::MessageSnapshot;
use pathways_store::state::Turn;

/// Reads each channel and each transform once, so that a whole run uses one version of them.
pub struct Planner {
    pub operator: Operator,
    pub(super) rerunner: Rerunner,
    pub(super) turn: Turn,
    channels: Channels,
    pipelines: Mutex<BTreeMap<String, Result<Arc<Pipeline>, Obstacle>>>,
}

impl Planner {
    pub fn new(operator: &Operator) -> Self {
        Self {
            operator: operator.clone(),
            rerunner: Rerunner::new(&operator.store),
            turn: Turn::default(),
            channels: operator.channels(),
            pipelines: Mutex::default(),
        }
    }

    /// Has scripts read today's tables, in place of the rows that were recorded.
    pub fn with_current_tables(mut self) -> Self {
        self.rerunner.reads_current_tables = true;
        self
    }

    pub fn channel(&self, name: &str) -> Result<Arc<Channel>, Obstacle> {
        if let Some(faults) = self.channels.broken.get(name) {
            return Err(Obstacle::BadConfiguration(faults.to_string()));
        }
        let channel = self.channels.valid.get(name).cloned();
        channel.ok_or_else(|| Obstacle::ChannelRemoved(name.to_owned()))
    }

    pub fn pipeline(&self, channel: &Arc<Channel>) -> Result<Arc<Pipeline>, Obstacle> {
        let load = || match Pipeline::load(channel) {
            Ok(pipeline) => Ok(Arc::new(pipeline)),
            Err(error) => Err(Obstacle::BadConfiguration(error.to_string())),
        };
        let mut pipelines = self.pipelines.lock();
        let entry = pipelines.entry(channel.name.clone());
        entry.or_insert_with(load).clone()
    }

    /// Loads a channel's transforms ahead of a long run. The error holds what is wrong with them.
    pub fn require_pipeline(&self, channel: &Arc<Channel>) -> Result<()> {
        self.use_pipeline(channel, Pipeline::load(channel)?);
        Ok(())
    }

    pub fn use_pipeline(&self, channel: &Channel, pipeline: Pipeline) {
        (self.pipelines.lock()).insert(channel.name.clone(), Ok(Arc::new(pipeline)));
    }

    /// Refuses a channel of which the nodes run a later version. Transforms that do not load have
    /// no version; whatever needs them fails later.
    pub fn require_current(&self, channel: &Arc<Channel>) -> Result<()> {
        let (store, name) = (&self.operator.store, &channel.name);
        if store.is_shared()
            && let Ok(pipeline) = self.pipeline(channel)
        {
            let is_outdated = store.read(|t| t.is_outdated(name, &pipeline.version()))?;
            ensure!(!is_outdated, Obstacle::ChannelOutdated(name.clone()));
        }
        Ok(())
    }

    /// The channel of a destination, unless that destination is removed, revoked or disabled.
    pub fn active_channel(&self, queue: &QueueName) -> Result<Arc<Channel>> {
        let inactive = |state| Obstacle::ConnectionInactive {
            queue: queue.clone(),
            state,
        };
        let channel = match self.channel(&queue.channel) {
            Err(Obstacle::ChannelRemoved(_)) => bail!(inactive(QueueState::Removed)),
            found => found?,
        };
        self.require_current(&channel)?;
        (channel.destination(&queue.destination)).ok_or_else(|| inactive(QueueState::Removed))?;
        let store = &self.operator.store;
        match store.read(|t| t.queue_status(queue))?.state {
            state @ (QueueState::Revoked | QueueState::Disabled) => Err(inactive(state).into()),
            _ => Ok(channel),
        }
    }

    /// Waits, after a plan has lost a race for state, until it is worth planning again.
    pub fn wait_for_turn(&self) -> Result<()> {
        let (store, began) = (&self.operator.store, Instant::now());
        while began.elapsed() < MAX_WAIT_FOR_TURN
            && let Some(pause) = store.read(|t| t.wait_for_turn(self.turn))?
        {
            std::thread::sleep(pause);
        }
        Ok(())
    }

    /// The message as it was received.
    pub fn received(&self, id: MessageId) -> Result<Message> {
        let opened = self.operator.store.read(|t| t.load_messages(&[id]))?.pop();
        Ok(opened.and_then(Result::ok).ok_or(Obstacle::Unreadable)?)
    }
}

/// The checks that every way of sending a message again has in common.
pub fn check_sendable(message: &MessageSnapshot) -> Result<(), Obstacle> {
    if let Some(original) = message.skipped_for {
        Err(Obstacle::SkippedDuplicate(original))
    } else if let Some(copy) = message.corrected_by {
        Err(Obstacle::Corrected(copy))
    } else if message.state == MessageState::Received {
        Err(Obstacle::StillReceived)
    } else if message.compacted {
        Err(Obstacle::Compacted)
    } else if message.content_dropped {
        Err(Obstacle::ContentDropped)
    } else {
        Ok(())
    }
}

pub fn destination_of<'a>(channel: &'a Channel, name: &str) -> Result<&'a Destination, Obstacle> {
    let unknown = || Obstacle::UnknownDestination(name.to_owned());
    Ok(channel.destination(name).ok_or_else(unknown)?)
}
