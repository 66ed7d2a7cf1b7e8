//! Replaying, resending and clearing the messages that an operator names.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, ensure};
use serde::Deserialize;
use utoipa::ToSchema;

use super::obstacle::Obstacle;
use super::planner::Planner;
use super::request::Request;
use super::result::{MessageResult, Outcome};
use crate::operations::operator::Operator;
use pathways_model::{MessageId, MessageState};
use pathways_store::replay::MessageSnapshot;

/// The revision in which the operator saw each message. One that has another by now is refused.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[schema(value_type = BTreeMap<String, String>)]
pub struct Revisions(pub BTreeMap<i64, String>);

impl Revisions {
    fn is_current(&self, message: &MessageSnapshot) -> bool {
        let seen = self.0.get(&message.id.0);
        seen.is_none_or(|seen| *seen == message.revision())
    }
}

/// Replays each message once, in the order given. `done` is called as soon as each is committed.
pub fn replay(
    operator: &Operator,
    ids: &[MessageId],
    seen: &Revisions,
    request: &Request,
    done: impl FnMut(&MessageResult),
) -> Result<Vec<MessageResult>> {
    request.check()?;
    let planner = Planner::new(operator);
    // All are read first, so that what another command replays meanwhile is not replayed again.
    let mut messages = HashMap::new();
    for &id in ids {
        messages.insert(id, operator.store.read(|reader| reader.snapshot(id))?);
    }
    each_once(ids, done, |id| {
        let message = messages.remove(&id).flatten();
        let plan = || {
            let message = message.clone().ok_or(Obstacle::Missing)?;
            ensure!(seen.is_current(&message), Obstacle::Changed);
            request.plan(&planner, message)
        };
        loop {
            let plan = Obstacle::catch(plan())?;
            let result = operator.store.write(|transaction| {
                let result = request.apply(transaction, id, plan)?;
                if !result.has_lost_race() {
                    transaction.audit(request.entry(operator, &result))?;
                }
                Ok(result)
            })?;
            if !result.has_lost_race() {
                return Ok(result);
            }
            planner.wait_for_turn()?;
        }
    })
}

/// Marks failed messages as dealt with. Nothing is sent.
pub fn clear(
    operator: &Operator,
    ids: &[MessageId],
    seen: &Revisions,
    done: impl FnMut(&MessageResult),
) -> Result<Vec<MessageResult>> {
    each_once(ids, done, |id| {
        operator.store.write(|transaction| {
            let locked = transaction.lock_messages([id])?.pop();
            let is_as_seen = (transaction.snapshot(id)?).is_some_and(|now| seen.is_current(&now));
            let channel = locked.as_ref().map(|message| message.channel.as_str());
            let refused = |obstacle| MessageResult::refused(id, obstacle, channel);
            let result = match &locked {
                None => refused(Obstacle::Missing),
                Some(_) if !is_as_seen => refused(Obstacle::Changed),
                Some(message) if message.state == MessageState::Failed => {
                    transaction.clear_failures(message)?;
                    MessageResult::new(id, Outcome::Cleared, channel)
                }
                Some(message) => refused(Obstacle::NotFailed(message.state)),
            };
            transaction.audit(result.entry(operator, "clear"))?;
            Ok(result)
        })
    })
}

fn each_once(
    ids: &[MessageId],
    mut done: impl FnMut(&MessageResult),
    mut act: impl FnMut(MessageId) -> Result<MessageResult>,
) -> Result<Vec<MessageResult>> {
    let mut seen = HashSet::new();
    let distinct = ids.iter().filter(|id| seen.insert(**id));
    distinct.map(|id| act(*id).inspect(&mut done)).collect()
}
