//! Runs the messages of a file through a channel as the engine would, up to what is sent.

use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::message_trial::MessageTrial;
use super::outside::Outside;
use super::trial::{Failure, Trial};
use crate::config::Channel;
use crate::pipeline::Pipeline;
use pathways_format::{Document, Part};
use pathways_model::{Fault, Message, MessageId, Origin, Payload, Private, Routed, Stage};
use pathways_sandbox::on_large_stack;

/// A channel, ready to try messages.
pub struct ChannelRunner {
    pub channel: Arc<Channel>,
    pipeline: Pipeline,
    /// What a transform's clock reads.
    received_at: Timestamp,
}

impl ChannelRunner {
    pub fn new(channel: &Arc<Channel>, received_at: Timestamp) -> anyhow::Result<Self> {
        Ok(Self {
            pipeline: Pipeline::load(channel)?,
            channel: channel.clone(),
            received_at,
        })
    }

    /// Tries the messages of a file. The same file, time and answers always give the same result.
    pub fn run(
        &self,
        file: &Path,
        parts: Vec<Part>,
        outside: &Arc<Outside>,
    ) -> anyhow::Result<Vec<Trial>> {
        let numbered = (1..).zip(parts);
        let trials = numbered.map(|(id, part)| self.run_one(MessageId(id), file, part, outside));
        on_large_stack(|| trials.collect())?
    }

    fn run_one(
        &self,
        id: MessageId,
        file: &Path,
        part: Part,
        outside: &Arc<Outside>,
    ) -> anyhow::Result<Trial> {
        match part.refusal.clone() {
            Some(fault) => Ok(refused(self.too_large(&part.payload).unwrap_or(fault))),
            None => self.run_message(&self.message(id, file, part), outside),
        }
    }

    /// Call this on a large stack.
    pub fn run_message(&self, message: &Message, outside: &Arc<Outside>) -> anyhow::Result<Trial> {
        let (payload, reading) = (&message.payload, &self.channel.reading);
        let unreadable = || Document::read(payload, reading).err();
        let invalid = || pathways_format::validate(payload, reading).err();
        if let Some(fault) = self.too_large(payload).or_else(unreadable).or_else(invalid) {
            return Ok(refused(fault));
        }
        let message = MessageTrial {
            channel: &self.channel,
            pipeline: &self.pipeline,
            outside,
            message,
            trial: Trial::default(),
            routed: Routed::default(),
        };
        message.run()
    }

    fn too_large(&self, payload: &Payload) -> Option<Fault> {
        let limit = self.channel.limits.message_size;
        (payload.content.len() > limit.0).then(|| {
            let hint = format!("the message is larger than `limits.messageSize`, {limit}");
            Fault::new(Stage::Source, "too-large").with_hint(hint)
        })
    }

    fn message(&self, id: MessageId, file: &Path, part: Part) -> Message {
        let file_name = file.file_name().unwrap_or_default().to_string_lossy();
        let hash = Sha256::digest(format!("{file_name} {id}"));
        let origin = Origin {
            file_name: Some(file_name.into_owned()),
            row: part.row,
            ..Origin::default()
        };
        Message {
            id,
            received_at: self.received_at,
            seed: Private(std::array::from_fn(|at| hash[at])),
            payload: part.payload,
            origin: Private(origin),
            meta: Private::default(),
        }
    }
}

/// For a message that the channel would not take in.
fn refused(fault: Fault) -> Trial {
    Trial {
        errors: vec![Failure::of(None, fault)],
        ..Trial::default()
    }
}
