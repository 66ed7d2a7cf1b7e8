//! Purging failures that are older than `failureRetention`, and fences that have lapsed.
//!
//! Planning only reads. Applying a plan touches no other rows, and checks each again under its
//! lock, since an operator may have replayed it while the confirmation was pending.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::purge_rules::{PurgeAction, PurgeRules, PurgedFailure};
use crate::operations::operator::Operator;
use crate::operations::retention::rules::Rules;
use crate::operations::selection::{Counted, Cursor, NotSearched, Selection};
use crate::operations::storage::{Progress, audit_removal, remove_batch, wipe_with_retries};
use pathways_model::MessageId;
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pathways_store::batch::{BATCH_ROWS, batch_length};
use pathways_store::failures::{FailureQueue, QueueFilter};

pub const DEFAULT_LIMIT: usize = 1000;
pub const MAX_LIMIT: usize = 100_000;

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PurgeReport {
    pub applied: bool,
    #[serde(flatten)]
    pub total: Purged,
    pub queues: BTreeMap<String, Purged>,
    /// Expired inbound failures that stay whole, since a delivery or the catalog needs the message.
    pub spared: u64,
    /// Whether the limit left some for another run.
    pub more: bool,
    /// Channels that were left alone, since their files have faults.
    pub broken_channels: Vec<String>,
    /// Whether a reader has so far kept what was removed in the files.
    pub erasure_pending: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_searched: Vec<NotSearched>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Purged {
    pub deleted: u64,
    pub compacted: u64,
    pub fences_deleted: u64,
}

impl PurgeReport {
    fn count(&mut self, queue: &FailureQueue, add: impl Fn(&mut Purged)) {
        add(&mut self.total);
        add(self.queues.entry(queue.to_string()).or_default());
    }

    fn count_failure(&mut self, failure: &PurgedFailure) {
        self.count(&failure.queue, |purged| match failure.action {
            PurgeAction::Delete => purged.deleted += 1,
            PurgeAction::Compact => purged.compacted += 1,
        });
    }

    fn count_fences(&mut self, channel: &str, count: usize) {
        if count > 0 {
            let queue = FailureQueue::Inbound(channel.to_owned());
            self.count(&queue, |purged| purged.fences_deleted += count as u64);
        }
    }
}

#[derive(Default)]
pub struct Plan {
    /// What applying it would do.
    pub report: PurgeReport,
    filter: QueueFilter,
    selection: Selection,
    /// None without a selection.
    selected: Option<Counted>,
    limit: usize,
    rules_by_channel: BTreeMap<String, PurgeRules>,
    /// Oldest message first.
    failures: Vec<PurgedFailure>,
    /// Each lapsed fence, by the message that claimed it.
    fences: Vec<(MessageId, String)>,
}

/// Finds at most `limit` failures, and as many fences. It changes nothing.
pub fn plan(
    operator: &Operator,
    filter: QueueFilter,
    selection: Selection,
    limit: usize,
    progress: impl Fn(u64, u64),
) -> Result<Plan> {
    let store = &operator.store;
    let channels = operator.channels();
    let stored = store.read(|transaction| transaction.counts())?.messages;
    let mut plan = Plan {
        filter,
        limit,
        ..Plan::default()
    };
    if !selection.is_everything() {
        let all = Cursor::default();
        let (selected, not_searched) = Counted::of(operator, &selection, all, Ok, progress)?;
        (plan.selected, plan.report.not_searched) = (Some(selected), not_searched);
        plan.selection = selection;
    }
    for name in BTreeSet::from_iter(stored.keys().chain(channels.valid.keys())) {
        let Some(rules) = Rules::on_disk(operator, name, &channels)? else {
            if plan.covers(name) {
                plan.report.broken_channels.push(name.clone());
            }
            continue;
        };
        let rules = store.read(|transaction| PurgeRules::new(transaction, name, rules))?;
        plan.find_failures(operator, &rules)?;
        plan.find_fences(operator, &rules)?;
        plan.rules_by_channel.insert(name.clone(), rules);
    }
    for purged in &plan.failures {
        plan.report.count_failure(purged);
    }
    for (_, channel) in &plan.fences {
        plan.report.count_fences(channel, 1);
    }
    Ok(plan)
}

impl Plan {
    /// Whether the filter leaves any queue of this channel in.
    fn covers(&self, channel: &str) -> bool {
        let filter = self.filter.to_string();
        let is_it = |only: &str| only == channel;
        filter.split('/').nth(1).is_none_or(is_it)
            && self.selection.channel.as_deref().is_none_or(is_it)
    }

    fn selected(&self, ids: &[MessageId]) -> Vec<MessageId> {
        let is_selected = |id: &MessageId| self.selected.as_ref().is_none_or(|it| it.contains(*id));
        ids.iter().copied().filter(is_selected).collect()
    }

    fn find_failures(&mut self, operator: &Operator, rules: &PurgeRules) -> Result<()> {
        let (mut after, enough) = (MessageId(0), self.failures.len() + self.limit);
        while self.failures.len() <= enough {
            let last = operator.store.read(|transaction| {
                let ids = transaction.failed_after(&rules.channel, after)?;
                for candidate in rules.candidates(transaction, &self.selected(&ids))? {
                    let decision = rules.decide(&candidate, |queue, _| self.filter.matches(queue));
                    self.report.spared += u64::from(decision.keeps_inbound);
                    self.failures.extend(decision.purged);
                }
                Ok(ids.last().copied())
            })?;
            let Some(last) = last else { break };
            after = last;
        }
        self.failures.sort_by_key(|purged| purged.message);
        self.report.more |= self.failures.len() > self.limit;
        self.failures.truncate(self.limit);
        Ok(())
    }

    fn find_fences(&mut self, operator: &Operator, rules: &PurgeRules) -> Result<()> {
        let PurgeRules { channel, bound, .. } = rules;
        let inbound = FailureQueue::Inbound(channel.clone());
        if !rules.retention.has_fences || !self.filter.matches(&inbound) {
            return Ok(());
        }
        let mut after = MessageId(0);
        while self.fences.len() <= self.limit {
            let lapsed = (operator.store).read(|t| t.lapsed_keys(channel, *bound, after))?;
            let Some(last) = lapsed.last() else { break };
            after = *last;
            let selected = self.selected(&lapsed);
            (self.fences).extend(selected.into_iter().map(|id| (id, channel.clone())));
        }
        self.report.more |= self.fences.len() > self.limit;
        self.fences.truncate(self.limit);
        Ok(())
    }

    /// Records the preview in the audit log, and changes nothing else.
    pub fn dry_run(self, operator: &Operator) -> Result<PurgeReport> {
        operator.record(self.summary(operator, "previewed", self.report.total)?)?;
        Ok(self.report)
    }

    pub fn apply(self, operator: &Operator, progress: Progress) -> Result<PurgeReport> {
        let mut report = PurgeReport {
            applied: true,
            total: Purged::default(),
            queues: BTreeMap::new(),
            ..self.report.clone()
        };
        let messages = Vec::from_iter(self.failures.chunk_by(|a, b| a.message == b.message));
        let mut left = &messages[..];
        while !left.is_empty() {
            let batch;
            (batch, left) = left.split_at(batch_length(left.iter().map(|own| own[0].bytes)));
            for purged in remove_batch(&operator.store, |t| self.purge_batch(t, operator, batch))? {
                report.count_failure(&purged);
            }
            progress((messages.len() - left.len()) as u64, messages.len() as u64);
        }
        for fences in self.fences.chunk_by(|a, b| a.1 == b.1) {
            let channel = &fences[0].1;
            let messages = Vec::from_iter(fences.iter().map(|(message, _)| *message));
            for batch in messages.chunks(BATCH_ROWS) {
                let count = remove_batch(&operator.store, |t| t.forget_keys(channel, batch))?;
                report.count_fences(channel, count);
            }
        }
        let summary = self.summary(operator, "applied", report.total)?;
        audit_removal(&operator.store, &summary)?;
        report.erasure_pending = !wipe_with_retries(&operator.store)?;
        Ok(report)
    }

    /// Purges the planned failures of some messages, with an audit entry for each.
    fn purge_batch(
        &self,
        transaction: &mut Transaction,
        operator: &Operator,
        batch: &[&[PurgedFailure]],
    ) -> Result<Vec<PurgedFailure>> {
        let mut all_purged = Vec::new();
        for planned in batch {
            let Some(message) = transaction.lock_messages([planned[0].message])?.pop() else {
                continue;
            };
            let rules = &self.rules_by_channel[&message.channel];
            let is_planned = |queue: &FailureQueue, id| {
                (planned.iter()).any(|purged| purged.queue == *queue && purged.id == id)
            };
            for candidate in rules.candidates(transaction, &[message.id])? {
                let decision = rules.decide(&candidate, is_planned);
                decision.apply(transaction, &message, &candidate)?;
                all_purged.extend(decision.purged);
            }
        }
        transaction.audit_all(all_purged.iter().map(|purged| purged.entry(operator)))?;
        Ok(all_purged)
    }

    fn summary(&self, operator: &Operator, outcome: &str, total: Purged) -> Result<Entry> {
        let filter = Some(self.filter.to_string()).filter(|text| !text.is_empty());
        let entry = (operator.entry("purge", outcome))
            .detail("queue", filter)
            .detail("limit", self.limit)
            .detail("deleted", total.deleted)
            .detail("compacted", total.compacted)
            .detail("fencesDeleted", total.fences_deleted);
        (operator.store).read(|reader| Ok(self.selection.describe(reader, entry)))
    }
}
