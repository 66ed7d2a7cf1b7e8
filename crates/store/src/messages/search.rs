//! Finding messages in order of id, without reading through the whole store.

use std::ops::RangeInclusive;

use anyhow::Result;
use jiff::Timestamp;

use super::terms::bucket_of;
use crate::Transaction;
use crate::revisions::pattern;
use crate::sql::{Conditions, params, select};
use pathways_model::{BatchId, ConfigRevision, MessageId, MessageState, Private};

/// A limit that no search reaches.
const ALL: usize = u32::MAX as usize;

/// So few rows are quicker to look through than any other way to them.
pub(crate) const FEW: u64 = 20_000;

/// Which of several terms is the rarest changes slowly, and finding out costs more than the search.
const BUCKETS_PER_SAMPLE: usize = 16;

/// `+ 0` keeps the planner from going through the whole batch for each message.
const IN_BATCH: &str =
    "EXISTS (SELECT 1 FROM deliveries d WHERE d.message_id = m.id AND d.batch_id + 0 = ?)";

const HAS_TERM: &str = "EXISTS (SELECT 1 FROM search_terms t
    WHERE t.bucket = s.bucket AND t.term = ? AND t.message_id = m.id)";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    NewestFirst,
    OldestFirst,
}

impl Order {
    /// Leaves the first `limit` of these ids in this order, each once.
    pub fn keep_first(self, ids: &mut Vec<MessageId>, limit: usize) {
        ids.sort_unstable();
        if self == Self::NewestFirst {
            ids.reverse();
        }
        ids.dedup();
        ids.truncate(limit);
    }

    fn sql(self) -> &'static str {
        match self {
            Self::NewestFirst => "DESC",
            Self::OldestFirst => "ASC",
        }
    }

    /// The condition that a message comes ahead of another.
    fn ahead_of(self) -> &'static str {
        match self {
            Self::NewestFirst => "m.id > ?",
            Self::OldestFirst => "m.id < ?",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct MessageFilter {
    pub channel: Option<String>,
    pub state: Option<MessageState>,
    /// Received at or after this time.
    pub since: Option<Timestamp>,
    /// Received before this time.
    pub until: Option<Timestamp>,
    /// One of the revisions that processed it.
    pub revision: Option<ConfigRevision>,
    /// The batch that carries one of its deliveries.
    pub batch: Option<BatchId>,
    /// Index names with values, all of which must match.
    pub terms: Private<Vec<(String, String)>>,
    pub after: Option<MessageId>,
    pub before: Option<MessageId>,
    pub order: Order,
}

impl MessageFilter {
    /// Whether it takes every message of the channels and states that it names.
    pub(crate) fn takes_whole_runs(&self) -> bool {
        self.after.is_none() && self.before.is_none() && by_row(self).params.is_empty()
    }
}

/// The messages of one channel in one state, which an index holds in order.
#[derive(Clone)]
pub(crate) struct Run {
    pub channel: String,
    pub state: MessageState,
    pub length: u64,
}

impl Run {
    pub fn narrow<'a>(&self, filter: Conditions<'a>) -> Conditions<'a> {
        (filter.and("m.channel = ?", self.channel.clone())).and("m.state = ?", self.state)
    }
}

impl Transaction<'_> {
    pub fn find_messages(
        &mut self,
        filter: &MessageFilter,
        limit: usize,
    ) -> Result<Vec<MessageId>> {
        let ids = self.id_range(filter)?;
        let runs = self.runs(filter)?;
        if ids.is_empty() || runs.is_empty() {
            return Ok(Vec::new());
        }
        let terms = self.hash_terms(&filter.terms);
        let narrowed = filter.channel.is_some() || filter.state.is_some();
        let few = runs.iter().map(|run| run.length).sum::<u64>() <= FEW;
        let in_range = |_: &Run| within(filter, &ids);
        match (terms.is_empty(), narrowed) {
            (true, false) => self.first(within(filter, &ids), filter.order, limit),
            (true, true) => self.first_of_runs(&runs, in_range, filter.order, limit),
            (false, true) if few => {
                let all = self.first_of_runs(&runs, in_range, filter.order, FEW as usize)?;
                let mut found = self.having_terms(all, &terms)?;
                filter.order.keep_first(&mut found, limit);
                Ok(found)
            }
            (false, _) => self.first_by_terms(filter, &ids, &terms, limit),
        }
    }

    /// A quick upper bound on how many messages match, for showing progress.
    pub fn count_messages_at_most(&mut self, filter: &MessageFilter) -> Result<u64> {
        let in_runs: u64 = self.runs(filter)?.iter().map(|run| run.length).sum();
        Ok(in_runs.min(self.id_range(filter)?.count() as u64))
    }

    pub(crate) fn runs(&mut self, filter: &MessageFilter) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for (channel, states) in self.counts()?.messages {
            runs.extend(states.into_iter().map(|(state, length)| Run {
                channel: channel.clone(),
                state,
                length,
            }));
        }
        runs.retain(|run| filter.state.is_none_or(|state| state == run.state));
        runs.retain(|run| (filter.channel.as_ref()).is_none_or(|name| *name == run.channel));
        Ok(runs)
    }

    /// The ids among which the messages of the filter's time lie.
    pub(crate) fn id_range(&mut self, filter: &MessageFilter) -> Result<RangeInclusive<i64>> {
        let ids = self.ids_received(filter.since, filter.until)?;
        let (first, last) = ids.map(RangeInclusive::into_inner).unzip();
        let below = (filter.before).map_or(i64::MAX, |before| before.0.saturating_sub(1));
        let above = (filter.after).map_or(i64::MIN, |after| after.0.saturating_add(1));
        let (lowest, highest) = match filter.batch {
            Some(batch) => self.messages_spanned(batch)?.unwrap_or((1, 0)),
            None => (i64::MIN, i64::MAX),
        };
        Ok(first.unwrap_or(1).max(above).max(lowest)..=last.unwrap_or(0).min(below).min(highest))
    }

    fn first(&mut self, filter: Conditions, order: Order, limit: usize) -> Result<Vec<MessageId>> {
        let (clause, order) = (filter.sql(), order.sql());
        let sql =
            format!("SELECT m.id FROM messages m WHERE {clause} ORDER BY 1 {order} LIMIT {limit}");
        self.query(&sql, filter.params)
    }

    pub(crate) fn first_of_runs(
        &mut self,
        runs: &[Run],
        conditions: impl Fn(&Run) -> Conditions<'static>,
        order: Order,
        limit: usize,
    ) -> Result<Vec<MessageId>> {
        let mut found: Vec<MessageId> = Vec::new();
        for run in runs {
            // Once the list is full, only what would displace its last is worth reading.
            let last = found.last().copied().filter(|_| found.len() == limit);
            let of_run = run.narrow(conditions(run)).and_if(order.ahead_of(), last);
            found.extend(self.first(of_run, order, limit)?);
            order.keep_first(&mut found, limit);
        }
        Ok(found)
    }

    fn having_terms(&mut self, mut ids: Vec<MessageId>, terms: &[i64]) -> Result<Vec<MessageId>> {
        let mut found = self.waiting_with_terms(terms)?;
        found.retain(|id| ids.contains(id));
        for &term in terms {
            ids = self.query_all(
                select!(
                    [bucket, term, message],
                    "SELECT message_id FROM search_terms
                     WHERE bucket = {bucket} AND term = {term} AND message_id = {message}"
                ),
                ids.iter().map(|&id| params![bucket_of(id), term, id]),
            )?;
        }
        found.extend(ids);
        Ok(found)
    }

    fn waiting_matches(
        &mut self,
        filter: &MessageFilter,
        ids: &RangeInclusive<i64>,
        terms: &[i64],
    ) -> Result<Vec<MessageId>> {
        let mut waiting = self.waiting_with_terms(terms)?;
        waiting.retain(|id| ids.contains(&id.0));
        let (Some(last), Some(first)) = (waiting.first(), waiting.last()) else {
            return Ok(waiting);
        };
        let others = within(filter, &(first.0..=last.0))
            .and_if("m.channel = ?", filter.channel.clone())
            .and_if("m.state = ?", filter.state);
        let matching = self.first(others, filter.order, ALL)?;
        waiting.retain(|id| matching.contains(id));
        Ok(waiting)
    }

    pub(crate) fn first_by_terms(
        &mut self,
        filter: &MessageFilter,
        ids: &RangeInclusive<i64>,
        terms: &[i64],
        limit: usize,
    ) -> Result<Vec<MessageId>> {
        let matching = (by_row(filter).and("s.message_id >= ?", *ids.start()))
            .and("s.message_id <= ?", *ids.end())
            .and_if("m.channel = ?", filter.channel.as_ref())
            .and_if("m.state = ?", filter.state);
        let matching = (terms.iter()).fold(matching, |all, &term| all.and(HAS_TERM, term));
        let buckets = bucket_of(MessageId(*ids.start()))..=bucket_of(MessageId(*ids.end()));
        let buckets: Box<dyn Iterator<Item = i64>> = match filter.order {
            Order::NewestFirst => Box::new(buckets.rev()),
            Order::OldestFirst => Box::new(buckets),
        };
        let (mut found, mut rarest) = (Vec::new(), None);
        for (passed, bucket) in buckets.enumerate() {
            if passed % BUCKETS_PER_SAMPLE == 0 {
                rarest = self.rarest_term(bucket, terms)?;
            }
            let in_bucket =
                (matching.clone().and("s.bucket = ?", bucket)).and("s.term = ?", rarest);
            // CROSS JOIN keeps SQLite from starting at the messages.
            let sql = format!(
                "SELECT s.message_id FROM search_terms s CROSS JOIN messages m
                 WHERE m.id = s.message_id AND {} ORDER BY 1 {} LIMIT {limit}",
                in_bucket.sql(),
                filter.order.sql()
            );
            found.extend(self.query::<MessageId>(&sql, in_bucket.params)?);
            if found.len() >= limit {
                break;
            }
        }
        found.extend(self.waiting_matches(filter, ids, terms)?);
        filter.order.keep_first(&mut found, limit);
        Ok(found)
    }

    fn rarest_term(&mut self, bucket: i64, terms: &[i64]) -> Result<Option<i64>> {
        let counts: Vec<i64> = self.query_all(
            select!(
                [bucket, term],
                "SELECT COUNT(*) FROM (SELECT 1 FROM search_terms
                     WHERE bucket = {bucket} AND term = {term} LIMIT 500) AS sample"
            ),
            terms.iter().map(|&term| params![bucket, term]),
        )?;
        let rarest = counts.into_iter().zip(terms).min();
        Ok(rarest.map(|(_, &term)| term))
    }

    /// Stands for a search value in the audit log: the same for the same value, and unreadable.
    pub fn search_fingerprint(&self, name: &str, value: &str) -> String {
        let hash: [u8; 8] = self.hash("audited search", &[name.as_bytes(), value.as_bytes()]);
        format!("{name}#{}", hex::encode(hash))
    }
}

/// What the filter asks of a message's row, apart from its id, channel and state.
fn by_row(filter: &MessageFilter) -> Conditions<'static> {
    // `+ 0` keeps the planner off the index of times, by which it would have to sort the ids.
    Conditions::default()
        .and_if(IN_BATCH, filter.batch)
        .and_if("m.received_at + 0 >= ?", filter.since)
        .and_if("m.received_at + 0 < ?", filter.until)
        .and_if("m.revisions LIKE ?", filter.revision.as_ref().map(pattern))
}

pub(crate) fn within(filter: &MessageFilter, ids: &RangeInclusive<i64>) -> Conditions<'static> {
    (by_row(filter).and("m.id >= ?", *ids.start())).and("m.id <= ?", *ids.end())
}
