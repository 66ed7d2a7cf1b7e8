//! One message's way through a channel, with what its destinations would reply.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::outside::Outside;
use super::trial::{Blocked, Failure, Output, Trial, Verdict};
use crate::config::{Channel, Destination};
use crate::operations::messages::record::ShownCall;
use crate::pipeline::{Deferred, Finished, Pipeline, Replied, grant};
use pathways_connector::Replies as ConnectorReplies;
use pathways_model::record::{Effects, Entry, ParentReply, Question, Replies};
use pathways_model::{Fault, Message, Meta, Planned, Routed, SkipReason, Skipped};

pub struct MessageTrial<'a> {
    pub channel: &'a Channel,
    pub pipeline: &'a Pipeline,
    pub outside: &'a Arc<Outside>,
    pub message: &'a Message,
    pub trial: Trial,
    /// What the channel's transform made, less what has been skipped since.
    pub routed: Routed,
}

impl MessageTrial<'_> {
    pub fn run(mut self) -> Result<Trial> {
        let (pipeline, message) = (self.pipeline, self.message);
        let routing =
            (self.outside).finish(|known, state| pipeline.route(message, None, known, state))?;
        let Some(routed) = self.commit(None, routing) else {
            return Ok(self.trial);
        };
        self.routed = routed;
        let channel = self.channel;
        let all = channel.destinations.iter().map(|it| &**it);
        let first = all.filter(|it| it.after.is_empty());
        for destination in first.chain(channel.sequence()) {
            self.routed.follow_parents(&destination.name);
            self.deliver(destination)?;
        }
        let routed = self.routed;
        self.trial.skipped = routed.skipped;
        self.trial.note_answer(routed.rejection, routed.response);
        Ok(self.trial)
    }

    fn deliver(&mut self, destination: &Destination) -> Result<()> {
        let all = self.routed.deliveries.iter();
        let mut planned =
            Vec::from_iter(all.filter(|it| it.destination == destination.name).cloned());
        let does_wait = planned.iter().any(|it| it.waits_for.is_some());
        if does_wait
            && let Some(parent) = destination.after.iter().find(|it| !self.trial.reached(it))
        {
            self.block(destination, parent, false);
            return Ok(());
        }
        if planned.iter().any(Planned::is_deferred) {
            planned = self.transform(destination, &planned)?;
        }
        for Planned { output, place, .. } in planned {
            let granted =
                output.and_then(|it| Ok((grant::apply(&destination.grant, &it)?, it.meta)));
            let name = destination.name.clone();
            match granted {
                Ok((payload, meta)) => {
                    self.judge_reply(destination, place, &meta)?;
                    self.trial.outputs.push(Output::of(name, &payload, meta.0));
                }
                Err(fault) => self.trial.errors.push(Failure::of(Some(name), fault)),
            }
        }
        Ok(())
    }

    /// Runs a transform that waited for its parents.
    fn transform(&mut self, destination: &Destination, inputs: &[Planned]) -> Result<Vec<Planned>> {
        let (replies, missing) = self.replies_for(destination);
        let (pipeline, message) = (self.pipeline, self.message);
        let deferred = Deferred {
            destination: &destination.name,
            inputs,
            replies: &replies,
        };
        let finished = (self.outside)
            .finish(|known, state| pipeline.transform_deferred(message, deferred, known, state))?;
        if let Some(parent) = missing
            .iter()
            .find(|it| has_read_reply(&finished.effects, it))
        {
            self.block(destination, parent, true);
            return Ok(Vec::new());
        }
        match self.commit(Some(destination), finished) {
            Some(Ok(planned)) => return Ok(planned),
            Some(Err(reason)) => self.skip(destination, reason),
            None => {}
        }
        Ok(Vec::new())
    }

    /// With the parents whose reply is not given. An empty one stands in for each, since the script
    /// may not read it.
    fn replies_for<'d>(&self, destination: &'d Destination) -> (Replies, BTreeSet<&'d str>) {
        let (mut replies, mut missing) = (Replies::new(), BTreeSet::new());
        for name in &destination.after {
            let reply = self.outside.reply(name);
            let parent = self.channel.destination(name);
            let does_reply =
                parent.is_some_and(|it| it.connector.replies() != ConnectorReplies::None);
            if reply.is_none() && does_reply {
                missing.insert(name.as_str());
            }
            let (events, all) = (Vec::new(), vec![reply.unwrap_or_default()]);
            replies.insert(name.clone(), ParentReply { events, all });
        }
        (replies, missing)
    }

    fn judge_reply(&mut self, destination: &Destination, place: u32, meta: &Meta) -> Result<()> {
        let Some(reply) = &self.outside.reply(&destination.name) else {
            return Ok(());
        };
        let (pipeline, message) = (self.pipeline, self.message);
        let replied = Replied {
            destination: &destination.name,
            place,
            meta,
            reply,
        };
        let finished = (self.outside)
            .finish(|known, state| pipeline.on_reply(message, replied, known, state))?;
        let name = destination.name.clone();
        let verdict = match self.commit(Some(destination), finished) {
            Some(Some(said)) => Some(Verdict::of_script(name, said)),
            Some(None) => {
                let outcome = destination.outcomes.of_reply(reply.status, reply.code);
                Verdict::of_outcome_table(name, outcome)
            }
            None => None,
        };
        self.trial.verdicts.extend(verdict);
        Ok(())
    }

    /// Notes what the scripts did, and gives their result unless they failed.
    fn commit<T>(&mut self, destination: Option<&Destination>, finished: Finished<T>) -> Option<T> {
        let Finished { result, effects } = finished;
        self.outside.apply(&effects);
        let logs = effects.record.logs().map(|(_, line)| line.text.0.clone());
        self.trial.console.extend(logs);
        self.trial.record.extend(ShownCall::all_in(&effects.record));
        let failure = |fault: Fault| Failure::of(destination.map(|it| it.name.clone()), fault);
        result
            .map_err(|fault| self.trial.errors.push(failure(fault)))
            .ok()
    }

    fn skip(&mut self, destination: &Destination, reason: SkipReason) {
        let destination = destination.name.clone();
        (self.routed.deliveries).retain(|it| it.destination != destination);
        self.routed.skipped.push(Skipped {
            destination,
            reason,
        });
    }

    fn block(&mut self, destination: &Destination, parent: &str, lacks_reply: bool) {
        self.trial.blocked.push(Blocked {
            destination: destination.name.clone(),
            after: parent.to_owned(),
            lacks_reply,
        });
    }
}

fn has_read_reply(effects: &Effects, parent: &str) -> bool {
    let mut entries = effects.record.calls.iter().flat_map(|call| &call.entries);
    entries.any(|entry| {
        matches!(entry, Entry::Answer { question: Question::Reply { destination, .. }, .. } if destination == parent)
    })
}
