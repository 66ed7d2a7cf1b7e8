//! Turning an operator's filters into the messages that a bulk recovery has counted.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use jiff::Timestamp;

use crate::config::Channel;
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use crate::operations::selection::{Counted, Cursor, NotSearched, Selection};
use pathways_model::{DeliveryState, MessageId, QueueName};
use pathways_store::audit::AuditFilter;
use pathways_store::replay::Scope;

#[derive(Clone, Debug, Default)]
pub struct Filters {
    pub selection: Selection,
    /// A name, or a place in the channel's `destinations`, from 0.
    pub destination: Option<String>,
    /// The time of an earlier count. What has changed since is left out.
    pub counted_at: Option<Timestamp>,
}

impl Filters {
    pub fn scope(&self, operator: &Operator) -> Result<Scope> {
        let selection = &self.selection;
        let destination = match (&selection.channel, &self.destination) {
            (Some(channel), Some(given)) => Some(destination_named(operator, channel, given)?),
            (None, Some(_)) => bail!(Refusal::invalid("a destination needs a channel")),
            (_, None) => None,
        };
        let (unchanged_since, last_entry) = count_boundary(operator, self.counted_at)?;
        Ok(Scope {
            channel: selection.channel.clone(),
            status: selection.status,
            destination,
            since: selection.since,
            until: selection.until,
            up_to: MessageId(i64::MAX),
            unchanged_since,
            last_entry,
        })
    }
}

/// The selected messages that are in a scope.
pub struct Count {
    pub ids: Counted,
    pub total: usize,
    pub last: Option<MessageId>,
    pub channels: BTreeSet<String>,
    pub not_searched: Vec<NotSearched>,
}

impl Count {
    /// `progress` is told how many messages were looked at, and of at most how many.
    pub fn of(
        operator: &Operator,
        selection: &Selection,
        scope: &Scope,
        progress: impl Fn(u64, u64),
    ) -> Result<Self> {
        let cursor = Cursor {
            after: None,
            before: Some(MessageId(scope.up_to.0.saturating_add(1))),
        };
        let (mut last, mut channels) = (None, BTreeSet::new());
        let in_scope = |ids: Vec<MessageId>| {
            let rows = operator.store.read(|t| t.still_in_scope(&ids, scope))?;
            let (ids, names): (Vec<MessageId>, Vec<String>) = rows.into_iter().unzip();
            last = ids.last().copied().or(last);
            channels.extend(names);
            Ok(ids)
        };
        let (ids, not_searched) = Counted::of(operator, selection, cursor, in_scope, progress)?;
        Ok(Self {
            total: ids.left(),
            ids,
            last,
            channels,
            not_searched,
        })
    }
}

/// Refuses a channel or a destination that does not exist.
pub(super) fn check_names(operator: &Operator, scope: &Scope, to: &[String]) -> Result<()> {
    if let Some(name) = &scope.channel {
        let channel = configured(operator, name)?;
        // A destination that has left the file can still select the messages that it failed.
        let filter = match &scope.destination {
            Some(destination) if has_failures(operator, name, destination)? => None,
            destination => destination.as_ref(),
        };
        for name in filter.into_iter().chain(to) {
            (channel.destination(name)).ok_or_else(|| no_destination(&channel, name))?;
        }
    }
    Ok(())
}

/// The time and the audit entry that separate what a count includes from what happened after it.
fn count_boundary(operator: &Operator, earlier: Option<Timestamp>) -> Result<(Timestamp, i64)> {
    // Taken under the write lock, so that no change with an earlier time can commit afterwards.
    let now = operator.store.write(|transaction| Ok(transaction.now()))?;
    operator.store.read(|transaction| {
        let now = (transaction.after_every_failure()?).map_or(now, |after| after.max(now));
        let before_count = AuditFilter {
            until: earlier,
            ..AuditFilter::default()
        };
        let entry = transaction.audit_entries(&before_count, None, 1)?.pop();
        let time = earlier.map_or(now, |then| then.min(now));
        Ok((time, entry.map_or(0, |entry| entry.id)))
    })
}

fn has_failures(operator: &Operator, channel: &str, destination: &str) -> Result<bool> {
    let counts = operator.store.read(|transaction| transaction.counts())?;
    let states = counts.deliveries.get(&QueueName::new(channel, destination));
    Ok(states.is_some_and(|states| states.contains_key(&DeliveryState::Failed)))
}

/// An unknown channel in a filter is a usage error, not "not found".
fn configured(operator: &Operator, name: &str) -> Result<Arc<Channel>> {
    let mut found = operator.channel(name);
    if let Err(error) = &mut found
        && let Some(refusal) = error.downcast_mut::<Refusal>()
    {
        refusal.kind = RefusalKind::Invalid;
    }
    found
}

/// `given` is a name or an index. If a destination is named with a number, the name wins.
fn destination_named(operator: &Operator, channel: &str, given: &str) -> Result<String> {
    if has_failures(operator, channel, given)? {
        return Ok(given.to_owned());
    }
    let channel = configured(operator, channel)?;
    let at_index = || channel.destinations.get(given.parse::<usize>().ok()?);
    let found = channel.destination(given).or_else(at_index);
    let found = found.ok_or_else(|| no_destination(&channel, given))?;
    Ok(found.name.clone())
}

fn no_destination(channel: &Channel, given: &str) -> Refusal {
    let listed = channel.destinations.iter().enumerate();
    let listed = Vec::from_iter(listed.map(|(place, each)| format!("{place} {}", each.name)));
    Refusal::invalid(format!(
        "channel {} has no destination \"{given}\"; it has {}",
        channel.name,
        listed.join(", ")
    ))
}
