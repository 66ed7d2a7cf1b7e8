//! Which ids the messages of a span of time have.
//!
//! Ids need not follow the clock, which may have been set back or forward. So times are indexed
//! within buckets of ids, and each bucket answers at once whether it has a message of that span.

use std::ops::RangeInclusive;

use anyhow::Result;
use jiff::Timestamp;

use crate::Transaction;
use crate::sql::{Params, Sql, params};

/// As in the index `messages_by_time`.
const BUCKET: i64 = 16384;
const BUCKETS_AT_ONCE: usize = 128;

#[derive(Clone, Copy)]
struct Span {
    since: i64,
    until: i64,
}

impl Span {
    fn in_bucket(self, bucket: i64) -> Params<'static> {
        params![bucket, self.since, self.until]
    }
}

impl Transaction<'_> {
    /// From the first to the last message that was received at or after `since`, and before `until`.
    pub(super) fn ids_received(
        &mut self,
        since: Option<Timestamp>,
        until: Option<Timestamp>,
    ) -> Result<Option<RangeInclusive<i64>>> {
        let ends = "SELECT (SELECT MIN(id) FROM messages), (SELECT MAX(id) FROM messages)";
        let ends: Option<(Option<i64>, Option<i64>)> = self.query_one(ends, params![])?;
        let Some((Some(first), Some(last))) = ends else {
            return Ok(None);
        };
        if since.is_none() && until.is_none() {
            return Ok(Some(first..=last));
        }
        let span = Span {
            since: since.map_or(i64::MIN, Timestamp::as_millisecond),
            until: until.map_or(i64::MAX, Timestamp::as_millisecond),
        };
        let buckets = first / BUCKET..=last / BUCKET;
        let Some((first, _)) = self.ids_in_first_bucket(span, buckets.clone())? else {
            return Ok(None);
        };
        let newest = self.ids_in_first_bucket(span, buckets.rev())?;
        Ok(newest.map(|(_, last)| first..=last))
    }

    /// The lowest and highest id of the span, in the first of these buckets that has any.
    fn ids_in_first_bucket(
        &mut self,
        span: Span,
        buckets: impl Iterator<Item = i64>,
    ) -> Result<Option<(i64, i64)>> {
        let of_span = |[bucket, since, until]: [String; 3]| {
            format!(
                "FROM messages
                 WHERE id / {BUCKET} = {bucket} AND received_at >= {since} AND received_at < {until}"
            )
        };
        let mut buckets = buckets.peekable();
        while buckets.peek().is_some() {
            let found: Vec<i64> = self.query_all(
                Sql::select(None, |names| {
                    format!("SELECT id {} LIMIT 1", of_span(names))
                }),
                (buckets.by_ref().take(BUCKETS_AT_ONCE)).map(|bucket| span.in_bucket(bucket)),
            )?;
            if let Some(id) = found.first() {
                // `+ 0` keeps the planner on the index of times.
                let ends = |names| format!("SELECT MIN(id + 0), MAX(id + 0) {}", of_span(names));
                return self.query_one(Sql::select(None, ends), span.in_bucket(id / BUCKET));
            }
        }
        Ok(None)
    }
}
