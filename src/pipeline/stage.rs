//! One transform of a channel or of a destination, and what it is told when it is called.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::session::Session;
use crate::config::{Channel, Destination};
use pathways_format::Reading;
use pathways_model::{Fault, Message, MessageId, Meta, Origin, Payload};
use pathways_sandbox::{Call, Produced, Random, Sources, Transform, invalid_output};

pub struct Stage {
    transform: Transform,
    channel: String,
    destination: Option<String>,
    after: Vec<String>,
    /// Sets its random numbers apart from those of the message's other scripts.
    random_label: String,
    known_destinations: BTreeSet<String>,
    vars: Box<RawValue>,
}

/// What a transform is given: the message received, or one of the channel's outputs.
pub struct Input<'a> {
    pub payload: &'a Payload,
    pub reading: &'a Reading,
    pub meta: &'a Meta,
    /// Its place among the inputs that this transform gets of one message.
    pub place: u32,
}

/// A transform's `context`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Context<'a> {
    message_id: MessageId,
    channel: &'a str,
    destination: Option<&'a str>,
    received_at: String,
    vars: &'a RawValue,
    meta: &'a Meta,
    source: &'a Origin,
    /// The destinations whose replies it may ask for.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    after: &'a [String],
}

impl Stage {
    pub fn load(
        path: &Path,
        channel: &Channel,
        destination: Option<&Destination>,
        sources: &mut Sources,
    ) -> Result<Self, String> {
        let vars = destination.map_or(&channel.vars, |destination| &destination.vars);
        let names = channel.destinations.iter().map(|known| known.name.clone());
        Ok(Self {
            transform: Transform::load(path, channel.limits, sources)?,
            channel: channel.name.clone(),
            destination: destination.map(|destination| destination.name.clone()),
            after: destination.map_or_else(Vec::new, |destination| destination.after.clone()),
            random_label: destination.map(|it| it.name.clone()).unwrap_or_default(),
            known_destinations: names.collect(),
            vars: to_raw_value(vars).expect("vars are JSON values"),
        })
    }

    /// Makes it a destination's `onReply`, which is given no other destination's reply.
    pub fn into_on_reply(mut self) -> Self {
        self.after.clear();
        self.random_label.push_str("/onReply");
        self
    }

    /// The outputs, each with the labels of the input unless it has replaced them.
    pub fn call(
        &self,
        message: &Message,
        input: Input<'_>,
        session: &Arc<Session>,
        spent: Duration,
    ) -> Result<Vec<Produced>, Fault> {
        let destination = self.destination.as_deref();
        let context = Context {
            message_id: message.id,
            channel: &self.channel,
            destination,
            received_at: format!("{:.3}", message.received_at),
            vars: &self.vars,
            meta: input.meta,
            source: &message.origin,
            after: &self.after,
        };
        let labels = input.meta.iter();
        let mut outputs = self.transform.run(Call {
            payload: input.payload,
            reading: input.reading,
            now: message.received_at,
            random: Random::new(&message.seed, &self.random_label, input.place),
            context: serde_json::to_string(&context).expect("a context is valid JSON"),
            label_bytes: labels.map(|(name, value)| name.len() + value.len()).sum(),
            requests: session.clone(),
            spent,
        })?;
        for output in &mut outputs {
            self.check_routing(output)?;
            let own = std::mem::replace(&mut output.meta, input.meta.clone());
            output.meta.extend(own);
        }
        Ok(outputs)
    }

    fn check_routing(&self, output: &Produced) -> Result<(), Fault> {
        let mut names = output.to.iter().flatten();
        let Some(unknown) = names.find(|name| !self.known_destinations.contains(*name)) else {
            return Ok(());
        };
        let known = Vec::from_iter(self.known_destinations.iter().map(String::as_str)).join(", ");
        let hint = format!("`to` names a destination that the channel lacks; it has: {known}");
        // The script may have made the name out of the message.
        Err(invalid_output(hint).with_detail(format!("unknown destination {unknown:?}")))
    }
}
