//! What a replay, a resend or a clear did with one message.

use serde::Serialize;
use utoipa::ToSchema;

use super::obstacle::Obstacle;
use super::plan::{Applied, NewNames, Plan};
use super::renames;
use crate::operations::operator::Operator;
use pathways_model::MessageId;
use pathways_store::audit::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, ToSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schema(as = RecoveryOutcome)]
pub enum Outcome {
    Replayed,
    Resent,
    Cleared,
    /// It was replayed, and a transform failed again.
    Failed,
    Refused,
    Missing,
}

#[derive(Clone, Debug, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MessageResult {
    pub id: MessageId,
    pub outcome: Outcome,
    /// Why it was refused, or how it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The reason as a fixed word.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
    /// How many deliveries were queued.
    #[serde(skip_serializing_if = "is_zero")]
    pub queued: usize,
    /// How many were only recorded, for a destination with `dryRun`.
    #[serde(skip_serializing_if = "is_zero")]
    pub dry_run: usize,
    /// Whether its transform rejected it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rejected: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    #[serde(skip)]
    obstacle: Option<Obstacle>,
    #[serde(skip)]
    channel: Option<String>,
    #[serde(skip)]
    new_names: Option<NewNames>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl MessageResult {
    /// Whether it was refused for a fault in its channel's files.
    pub fn is_config_fault(&self) -> bool {
        matches!(self.obstacle, Some(Obstacle::BadConfiguration(_)))
    }

    /// Whether something else got to the message first.
    pub fn was_changed_meanwhile(&self) -> bool {
        matches!(
            self.obstacle,
            Some(Obstacle::Changed | Obstacle::Missing | Obstacle::Unchanged)
        )
    }

    /// Whether its message, or the state that its scripts read, changed after it was planned.
    pub fn is_out_of_date(&self) -> bool {
        matches!(
            self.obstacle,
            Some(Obstacle::Changed | Obstacle::StateChanged)
        )
    }

    /// Whether it must be planned again, since the state that its scripts read has changed.
    pub(super) fn has_lost_race(&self) -> bool {
        matches!(self.obstacle, Some(Obstacle::StateChanged))
    }

    pub(super) fn new(id: MessageId, outcome: Outcome, channel: Option<&str>) -> Self {
        Self {
            id,
            outcome,
            reason: None,
            code: None,
            queued: 0,
            dry_run: 0,
            rejected: false,
            notes: Vec::new(),
            obstacle: None,
            channel: channel.map(str::to_owned),
            new_names: None,
        }
    }

    pub(super) fn refused(id: MessageId, obstacle: Obstacle, channel: Option<&str>) -> Self {
        let outcome = match obstacle {
            Obstacle::Missing => Outcome::Missing,
            _ => Outcome::Refused,
        };
        Self {
            reason: Some(obstacle.to_string()),
            code: Some(obstacle.code().to_owned()),
            obstacle: Some(obstacle),
            ..Self::new(id, outcome, channel)
        }
    }

    pub(super) fn applied(plan: &Plan, applied: Applied, is_resend: bool) -> Self {
        let fault = plan.fault();
        let outcome = match fault {
            Some(_) => Outcome::Failed,
            None if is_resend => Outcome::Resent,
            None => Outcome::Replayed,
        };
        let outputs = || plan.planned().filter(|planned| planned.output.is_ok());
        Self {
            reason: fault.map(ToString::to_string),
            code: fault.map(|fault| fault.summary.code.clone()),
            queued: outputs().filter(|planned| !planned.dry_run).count(),
            dry_run: outputs().filter(|planned| planned.dry_run).count(),
            rejected: plan.rejects(),
            notes: applied.notes,
            new_names: Some(plan.new_names.clone()).filter(|names| !names.is_empty()),
            ..Self::new(plan.message.id, outcome, Some(&plan.message.channel))
        }
    }

    pub(super) fn entry(&self, operator: &Operator, action: &str) -> Entry {
        (operator.entry(action, &self.outcome.to_string()))
            .message(self.id)
            .detail("code", &self.code)
            .detail(renames::AUDIT_DETAIL, &self.new_names)
            .detail("queued", (self.queued > 0).then_some(self.queued))
            .channel_if_any(self.channel.as_deref())
    }
}
