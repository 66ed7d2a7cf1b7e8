//! Running the transforms of later destinations at once, where their parents have already replied.

use anyhow::Result;

use super::answers::known_from;
use super::replies::replies_of;
use super::rerun::{Rerun, Rerunner};
use super::stored_state::StoredState;
use crate::config::Channel;
use crate::pipeline::{Deferred, Finished, Pipeline};
use pathways_model::{Fault, Message, Planned, Skipped};
use pathways_store::records::{Occasion, RunCause};

impl Rerunner {
    /// Makes the outputs of each destination whose parents have all been delivered the message, and
    /// for which `is_settled` holds. The others stay deferred, for the engine.
    pub fn follow_replies(
        &self,
        (pipeline, channel): (&Pipeline, &Channel),
        message: &Message,
        occasion: &Occasion,
        rerun: &mut Rerun,
        is_settled: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let Ok(routed) = &mut rerun.result else {
            return Ok(());
        };
        let state = StoredState::new(&self.store, &channel.name);
        (rerun.runs.iter()).for_each(|(_, effects)| state.note(effects));
        for child in channel.sequence() {
            let is_input = |it: &Planned| it.destination == child.name && it.is_deferred();
            let Some(at) = routed.deliveries.iter().position(is_input) else {
                continue;
            };
            let stored = (self.store).read(|t| t.parent_replies(message.id, &child.after))?;
            let replies = replies_of(stored.unwrap_or_default());
            let has_replied = |parent: &String| is_settled(parent) && replies.contains_key(parent);
            if !child.after.iter().all(has_replied) {
                continue;
            }
            let inputs = Vec::from_iter(routed.deliveries.extract_if(.., |it| is_input(it)));
            let deferred = Deferred {
                destination: &child.name,
                inputs: &inputs,
                replies: &replies,
            };
            let runs = self.stored_runs(message, occasion)?;
            let mut known = known_from(&runs, occasion.fresh);
            let Finished { result, effects } =
                self.finish(channel, &state, &mut known, |known, state| {
                    pipeline.transform_deferred(message, deferred, known, state)
                })?;
            let failed = |fault: Fault| inputs.into_iter().map(|it| it.failed_by(&fault)).collect();
            match result.unwrap_or_else(|fault| Ok(failed(fault))) {
                Ok(outputs) => drop(routed.deliveries.splice(at..at, outputs)),
                Err(reason) => routed.skipped.push(Skipped {
                    destination: child.name.clone(),
                    reason,
                }),
            }
            state.note(&effects);
            let occasion = Occasion {
                destinations: Some(vec![child.name.clone()]),
                ..occasion.clone()
            };
            rerun.runs.push((occasion, effects));
        }
        let deferred = routed.deliveries.iter_mut().filter(|it| it.is_deferred());
        for waits_for in deferred.filter_map(|it| it.waits_for.as_mut()) {
            waits_for.fresh = occasion.fresh;
            waits_for.is_new_event = occasion.cause == RunCause::Sync;
        }
        Ok(())
    }
}
