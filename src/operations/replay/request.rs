//! The options of a replay, and how they turn one message into a plan.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::obstacle::Obstacle;
use super::plan::{Applied, Plan, check_queue};
use super::planner::{Planner, check_sendable};
use super::renames::Renames;
use super::result::MessageResult;
use super::retransform::{Purpose, Recall};
use super::targets::Targets;
use crate::operations::operator::{Operator, Refusal};
use pathways_model::{DeliveryState, MessageId, QueueName};
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pathways_store::replay::{CurrentDelivery, MessageSnapshot};

/// How messages are to be sent again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    /// Queue the stored outputs, and run no transform.
    pub resend: bool,
    /// Have scripts ask anew what they were told before.
    #[serde(default)]
    pub fresh: bool,
    pub targets: Targets,
}

impl Request {
    pub fn check(&self) -> Result<(), Refusal> {
        let text = "a resend runs no transform, so it cannot be `fresh`";
        match self.resend && self.fresh {
            true => Err(Refusal::invalid(text)),
            false => Ok(()),
        }
    }

    pub(super) fn plan(&self, planner: &Planner, message: MessageSnapshot) -> Result<Plan> {
        check_sendable(&message)?;
        let channel = planner.channel(&message.channel)?;
        planner.require_current(&channel)?;
        let mut renames = Renames::default();
        let only_failed = self.targets.only_failed;
        if only_failed {
            let store = &planner.operator.store;
            let recorded = store.read(|t| Renames::recorded(t, &message, &channel))?;
            let configured = channel.destination_names();
            renames = recorded.detect(&message, &configured, &self.targets, self.resend)?;
        }
        let renamed = renames.applied_to(&message);
        let affected = self.targets.resolve(&renamed, &channel);
        let affected = affected.map_err(|obstacle| renames.explain(obstacle))?;
        let chosen = |it: &CurrentDelivery| !only_failed || it.state == DeliveryState::Failed;
        let purpose = match only_failed {
            true => Purpose::OnlyFailed,
            false => Purpose::Replay,
        };
        let recall = Recall {
            fresh: self.fresh,
            renamed: renames.new_names.clone(),
        };
        let plan = match self.resend {
            true => planner.resend(renamed, &channel, affected, chosen),
            false => planner.retransform(renamed, &channel, affected, purpose, recall),
        };
        Ok(renames.restore(plan?, message))
    }

    /// The caller audits the result, with [`entry`](Self::entry).
    pub(in crate::operations) fn apply(
        &self,
        transaction: &mut Transaction,
        id: MessageId,
        plan: Result<Plan, Obstacle>,
    ) -> Result<MessageResult> {
        let applied = plan.map_err(Into::into).and_then(|plan| {
            let applied = plan.apply(transaction)?;
            Ok(MessageResult::applied(&plan, applied, self.resend))
        });
        Obstacle::catch(applied)?.or_else(|why| {
            let channel = transaction.snapshot(id)?.map(|message| message.channel);
            Ok(MessageResult::refused(id, why, channel.as_deref()))
        })
    }

    /// What [`apply`](Self::apply) would give.
    pub(super) fn preview(
        &self,
        transaction: &mut Transaction,
        id: MessageId,
        plan: Result<Plan, Obstacle>,
    ) -> Result<MessageResult> {
        let previewed = plan.map_err(Into::into).and_then(|plan| {
            let mut notes = plan.notes.clone();
            for name in BTreeSet::from_iter(plan.planned().map(|it| &it.destination)) {
                let queue = QueueName::new(&plan.message.channel, name);
                notes.extend(check_queue(transaction, queue)?);
            }
            let deliveries = Vec::new();
            Ok(MessageResult::applied(
                &plan,
                Applied { deliveries, notes },
                self.resend,
            ))
        });
        Ok(Obstacle::catch(previewed)?.unwrap_or_else(|why| MessageResult::refused(id, why, None)))
    }

    pub(in crate::operations) fn entry(
        &self,
        operator: &Operator,
        result: &MessageResult,
    ) -> Entry {
        let action = if self.resend { "resend" } else { "replay" };
        self.describe(result.entry(operator, action))
    }

    pub(in crate::operations) fn describe(&self, entry: Entry) -> Entry {
        let Targets { to, only_failed } = &self.targets;
        (entry.detail("to", (!to.is_empty()).then_some(to)))
            .detail("onlyFailed", only_failed.then_some(true))
            .detail("fresh", self.fresh.then_some(true))
    }
}
