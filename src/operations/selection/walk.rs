//! Going through a selection in order of id, a few thousand messages at a time.
//!
//! The store lists candidates: what the index has found, and what it cannot answer for. Those that
//! need it are then read. No transaction lasts from one step to the next.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Selection;
use super::criteria::{Criteria, Reach};
use super::not_searched::{Gap, NotSearched, Tally};
use super::scan::scan;
use crate::config::Channels;
use crate::operations::operator::Operator;
use pathways_model::{MessageId, Private};
use pathways_store::messages::{MessageFilter, Order, StoredContent, Unopened};
use pathways_store::{Store, Transaction};

/// The first listing is short, since a page is often filled at once. Each is twice the last.
const FIRST_LISTING: usize = 64;
const LONGEST_LISTING: usize = 8192;

/// The ids that a walk has yet to go through. Neither end is among them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    pub after: Option<MessageId>,
    pub before: Option<MessageId>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, ToSchema)]
#[schema(as = SearchProgress)]
pub struct Progress {
    /// How many messages were looked at.
    pub examined: u64,
    /// At most so many were to be looked at.
    pub total: u64,
}

struct Candidate {
    /// The index has it under every term.
    is_found: bool,
    /// What the index says of it may be incomplete, or out of date.
    is_unindexed: bool,
    /// `None` until it has been read.
    verdict: Option<Verdict>,
}

#[derive(Default)]
struct Verdict {
    is_selected: bool,
    /// Its channel, and why it could not be judged.
    gap: Option<(String, Gap)>,
}

pub struct Walk {
    store: Store,
    criteria: Criteria,
    /// Each channel that has messages, with the id from which the index answers for it.
    channels: BTreeMap<String, (Reach, MessageId)>,
    began_at: Cursor,
    /// Its ids are those that have not been listed yet.
    filter: MessageFilter,
    /// How many to list next. `None` when all have been.
    listing: Option<usize>,
    candidates: VecDeque<(MessageId, Candidate)>,
    progress: Progress,
    tally: Tally,
}

impl Walk {
    /// Messages that arrive from now on are left out.
    pub fn new(operator: &Operator, selection: &Selection, order: Order) -> Result<Self> {
        Self::resume(operator, selection, order, Cursor::default())
    }

    pub fn resume(
        operator: &Operator,
        selection: &Selection,
        order: Order,
        cursor: Cursor,
    ) -> Result<Self> {
        let criteria = Criteria::new(selection, operator.channels())?;
        let by_row = selection.filter(operator)?;
        operator.store.read(|transaction| {
            let newest = transaction
                .find_messages(&MessageFilter::default(), 1)?
                .pop();
            let end = MessageId(newest.map_or(1, |id| id.0 + 1));
            let filter = MessageFilter {
                terms: Private(criteria.index_terms()),
                after: cursor.after,
                before: Some(cursor.before.map_or(end, |before| before.min(end))),
                order,
                ..by_row
            };
            // A name that has left the index still finds the messages that were indexed under it.
            if let Some(refusal) = criteria.unknown_name(selection)
                && transaction.find_messages(&filter, 1)?.is_empty()
            {
                return Err(refusal.into());
            }
            let total = transaction.count_messages_at_most(&filter)?;
            Ok(Self {
                store: operator.store.clone(),
                channels: channels_of(transaction, &criteria, selection)?,
                criteria,
                began_at: cursor,
                filter,
                listing: Some(FIRST_LISTING),
                candidates: VecDeque::new(),
                progress: Progress { examined: 0, total },
                tally: Tally::default(),
            })
        })
    }

    /// The next selected messages, or `None` at the end. It returns after a moment's work, so the
    /// list may be empty.
    pub fn next(&mut self, most: usize) -> Result<Option<Vec<MessageId>>> {
        if self.candidates.is_empty() {
            let Some(limit) = self.listing else {
                return Ok(None);
            };
            self.list(limit.max(most).min(LONGEST_LISTING))?;
        }
        if (self.candidates.front()).is_some_and(|(_, first)| first.verdict.is_none()) {
            self.read()?;
        }
        let mut selected = Vec::new();
        while let Some((id, candidate)) = self.candidates.front()
            && let Some(verdict) = &candidate.verdict
            && !(verdict.is_selected && selected.len() == most)
        {
            selected.extend(verdict.is_selected.then_some(*id));
            if let Some((channel, gap)) = &verdict.gap {
                self.tally.add(channel, gap, 1, *id);
            }
            self.progress.examined += 1;
            self.candidates.pop_front();
        }
        Ok(Some(selected))
    }

    /// Whether another selected message is already known.
    pub fn has_found_more(&self) -> bool {
        let first = self.candidates.front();
        let verdict = first.and_then(|(_, candidate)| candidate.verdict.as_ref());
        verdict.is_some_and(|verdict| verdict.is_selected)
    }

    pub fn is_finished(&self) -> bool {
        self.listing.is_none() && self.candidates.is_empty()
    }

    /// Where to [`resume`](Self::resume), so as to get all that has not been returned yet.
    pub fn cursor(&self) -> Cursor {
        let (mut after, mut before) = (self.filter.after, self.filter.before);
        match (self.candidates.front(), self.filter.order) {
            (Some((id, _)), Order::OldestFirst) => after = Some(MessageId(id.0 - 1)),
            (Some((id, _)), Order::NewestFirst) => before = Some(MessageId(id.0 + 1)),
            (None, _) if self.is_finished() => after = before,
            (None, _) => {}
        }
        Cursor { after, before }
    }

    /// The channels' settings, as they were when it began.
    pub fn channels(&self) -> &Channels {
        &self.criteria.channels
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// What could not be judged among the messages that it has gone through.
    pub fn not_searched(&self) -> Result<Vec<NotSearched>> {
        let (mut tally, passed) = (self.tally.clone(), self.passed());
        // These were never listed, since there may be a million, and counting is far quicker.
        for (channel, (reach, start)) in &self.channels {
            let Reach::Unsearchable(gap) = reach else {
                continue;
            };
            let start = Some(*start).filter(|start| start.0 < i64::MAX);
            let older = MessageFilter {
                channel: Some(channel.clone()),
                after: passed.after,
                before: passed.before.into_iter().chain(start).min(),
                ..self.filter.clone()
            };
            if let Some((count, newest)) = self.store.read(|t| t.count_messages(&older))? {
                tally.add(channel, gap, count, newest);
            }
        }
        Ok(tally.into_list())
    }

    /// The ids between its start and its cursor.
    fn passed(&self) -> Cursor {
        let (mut passed, left) = (self.began_at, self.cursor());
        match self.filter.order {
            _ if self.is_finished() => {}
            Order::OldestFirst => {
                passed.before = Some(MessageId(left.after.map_or(0, |id| id.0 + 1)))
            }
            Order::NewestFirst => passed.after = left.before.map(|id| MessageId(id.0 - 1)),
        }
        passed
    }

    fn list(&mut self, limit: usize) -> Result<()> {
        let (found, unindexed) = self.store.read(|reader| self.find(reader, limit))?;
        let mut ids = Vec::from_iter(found.union(&unindexed).copied());
        self.filter.order.keep_first(&mut ids, limit);
        self.listing = (ids.len() == limit).then_some(limit * 2);
        match (ids.last(), self.filter.order) {
            (Some(&last), Order::OldestFirst) => self.filter.after = Some(last),
            (Some(&last), Order::NewestFirst) => self.filter.before = Some(last),
            (None, _) => {}
        }
        for id in ids {
            let (is_found, is_unindexed) = (found.contains(&id), unindexed.contains(&id));
            let is_settled = !is_unindexed && !self.criteria.needs_content();
            let verdict = is_settled.then_some(Verdict {
                is_selected: true,
                gap: None,
            });
            let candidate = Candidate {
                is_found,
                is_unindexed,
                verdict,
            };
            self.candidates.push_back((id, candidate));
        }
        Ok(())
    }

    /// The first that the index finds, and the first that it cannot answer for.
    fn find(
        &self,
        transaction: &mut Transaction,
        limit: usize,
    ) -> Result<(BTreeSet<MessageId>, BTreeSet<MessageId>)> {
        let (has_terms, needs_content) =
            (!self.filter.terms.is_empty(), self.criteria.needs_content());
        let (mut found, mut unindexed) = (Vec::new(), Vec::new());
        if has_terms || !needs_content {
            found = transaction.find_messages(&self.filter, limit)?;
        }
        if has_terms || needs_content {
            let searchable =
                (self.channels.iter()).filter(|(_, it)| matches!(it.0, Reach::Searchable));
            let starts = searchable.map(|(name, (_, start))| (name.clone(), *start));
            unindexed = transaction.unindexed_messages(&self.filter, &starts.collect(), limit)?;
        }
        Ok((BTreeSet::from_iter(found), BTreeSet::from_iter(unindexed)))
    }

    /// Judges at least the first of the candidates that have no verdict.
    fn read(&mut self) -> Result<()> {
        let (criteria, channels) = (&self.criteria, &self.channels);
        let waiting = (self.candidates.iter_mut()).filter(|(_, it)| it.verdict.is_none());
        let mut waiting = Vec::from_iter(waiting.map(|(id, candidate)| (*id, (*id, candidate))));
        scan(&self.store, &mut waiting, |(id, candidate), content| {
            let verdict = content.map(|content| {
                let standing = channels.get(&content.channel);
                candidate.judge(*id, content, standing, criteria)
            });
            candidate.verdict = Some(verdict.unwrap_or_default());
        })
    }
}

impl Candidate {
    fn judge(
        &self,
        id: MessageId,
        content: StoredContent,
        standing: Option<&(Reach, MessageId)>,
        criteria: &Criteria,
    ) -> Verdict {
        let StoredContent {
            channel,
            payload,
            is_partial,
        } = content;
        let by_index_alone = !criteria.needs_content();
        let are_met = match standing {
            Some((Reach::CannotMatch, _)) => Ok(false),
            // It is among the older ones, which are counted together.
            Some((Reach::Unsearchable(_), start)) if self.is_unindexed && id < *start => {
                Ok(self.is_found && by_index_alone)
            }
            Some((Reach::Unsearchable(gap), _)) if self.is_unindexed => Err(gap.clone()),
            _ => (payload.map_err(Gap::Unopened))
                .and_then(|payload| criteria.are_met(&channel, &payload, !self.is_unindexed))
                .and_then(
                    |are_met| match !are_met && is_partial && criteria.reach_past_header() {
                        true => Err(Gap::Partial),
                        false => Ok(are_met),
                    },
                ),
        };
        let gap = match are_met {
            Ok(is_selected) => {
                return Verdict {
                    is_selected,
                    gap: None,
                };
            }
            Err(Gap::Unparsed | Gap::Unopened(Unopened::Dropped | Unopened::Damaged))
                if by_index_alone =>
            {
                Gap::NotIndexed
            }
            Err(gap) => gap,
        };
        Verdict {
            is_selected: self.is_found && by_index_alone,
            gap: Some((channel, gap)),
        }
    }
}

fn channels_of(
    transaction: &mut Transaction,
    criteria: &Criteria,
    selection: &Selection,
) -> Result<BTreeMap<String, (Reach, MessageId)>> {
    let coverage = transaction.coverage()?;
    let mut channels = BTreeMap::new();
    for name in transaction.counts()?.messages.into_keys() {
        if selection.channel.as_ref().is_none_or(|only| *only == name) {
            let start = criteria.start_of_index(&coverage, &name);
            let reach = criteria.reach(&name);
            channels.insert(name, (reach, start));
        }
    }
    Ok(channels)
}
