//! Replaying, resending and clearing the messages that an operator names.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, ensure};
use serde::Deserialize;
use utoipa::ToSchema;

use super::obstacle::Obstacle;
use super::plan::Plan;
use super::planner::Planner;
use super::request::Request;
use super::result::{MessageResult, Outcome};
use crate::operations::operator::Operator;
use pathways_model::{MessageId, MessageState};
use pathways_store::Transaction;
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
        loop {
            let plan = Obstacle::catch(plan(&planner, message.clone(), seen, request))?;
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

/// What [`replay`] would do. It changes nothing.
pub fn preview_replay(
    operator: &Operator,
    ids: &[MessageId],
    seen: &Revisions,
    request: &Request,
    done: impl FnMut(&MessageResult),
) -> Result<Vec<MessageResult>> {
    request.check()?;
    let planner = Planner::new(operator);
    each_once(ids, done, |id| {
        let message = operator.store.read(|reader| reader.snapshot(id))?;
        let plan = Obstacle::catch(plan(&planner, message, seen, request))?;
        (operator.store).read(|reader| request.preview(reader, id, plan))
    })
}

fn plan(
    planner: &Planner,
    message: Option<MessageSnapshot>,
    seen: &Revisions,
    request: &Request,
) -> Result<Plan> {
    let message = message.ok_or(Obstacle::Missing)?;
    ensure!(seen.is_current(&message), Obstacle::Changed);
    request.plan(planner, message)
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
            let result = judge_clear(transaction, id, seen)?;
            if let (Some(message), Outcome::Cleared) = (&locked, result.outcome) {
                transaction.clear_failures(message)?;
            }
            transaction.audit(result.entry(operator, "clear"))?;
            Ok(result)
        })
    })
}

/// What [`clear`] would do. It changes nothing.
pub fn preview_clear(
    operator: &Operator,
    ids: &[MessageId],
    seen: &Revisions,
    done: impl FnMut(&MessageResult),
) -> Result<Vec<MessageResult>> {
    let judge = |id| operator.store.read(|reader| judge_clear(reader, id, seen));
    each_once(ids, done, judge)
}

fn judge_clear(
    transaction: &mut Transaction,
    id: MessageId,
    seen: &Revisions,
) -> Result<MessageResult> {
    let Some(message) = transaction.snapshot(id)? else {
        return Ok(MessageResult::refused(id, Obstacle::Missing, None));
    };
    let channel = Some(message.channel.as_str());
    Ok(match message.state {
        _ if !seen.is_current(&message) => MessageResult::refused(id, Obstacle::Changed, channel),
        MessageState::Failed => MessageResult::new(id, Outcome::Cleared, channel),
        state => MessageResult::refused(id, Obstacle::NotFailed(state), channel),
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
