//! The messages within a search for which the index cannot answer.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use anyhow::Result;

use super::search::{MessageFilter, Order, Run, within};
use crate::Transaction;
use pathways_model::{ErrorSummary, MessageId, MessageState};

/// A condition for the messages that their source could not index, or stored only in part.
static REFUSED_WITHOUT_ALL_TERMS: LazyLock<String> = LazyLock::new(|| {
    let codes = ErrorSummary::CUT_SHORT.map(|code| format!("m.error LIKE '%\"{code}\"%'"));
    format!(
        "m.error IS NOT NULL AND m.compacted = 0 AND (COALESCE(LENGTH(m.terms), 0) = ? OR {})",
        codes.join(" OR ")
    )
});

/// The term of a message that could not be indexed under this name. No indexed value is empty.
pub fn incomplete_term(name: &str) -> (String, String) {
    (name.to_owned(), String::new())
}

impl Transaction<'_> {
    /// The first of those that their source or `pathways index` could not read, and of those that
    /// are older than the index. `starts` has the channels whose older messages are wanted, each
    /// with the id from which it is indexed under every name that is searched for.
    pub fn unindexed_messages(
        &mut self,
        filter: &MessageFilter,
        starts: &BTreeMap<String, MessageId>,
        limit: usize,
    ) -> Result<Vec<MessageId>> {
        let (ids, runs) = (self.id_range(filter)?, self.runs(filter)?);
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let start_of = |run: &Run| starts.get(&run.channel).map_or(0, |start| start.0);
        let mut with_older = runs.clone();
        with_older.retain(|run| start_of(run) > *ids.start());
        let older = |run: &Run| {
            let last = (*ids.end()).min(start_of(run) - 1);
            within(filter, &(*ids.start()..=last))
        };
        let mut found = self.first_of_runs(&with_older, older, filter.order, limit)?;

        for (name, _) in filter.terms.iter() {
            let mark = self.hash_terms(&[incomplete_term(name)]);
            found.extend(self.first_by_terms(filter, &ids, &mark, limit)?);
        }
        if !filter.terms.is_empty() {
            let mut failed = runs;
            failed.retain(|run| matches!(run.state, MessageState::Failed | MessageState::Cleared));
            let condition: &'static str = REFUSED_WITHOUT_ALL_TERMS.as_str();
            let refused = |_: &Run| within(filter, &ids).and(condition, 0_i64);
            found.extend(self.first_of_runs(&failed, refused, filter.order, limit)?);
        }
        filter.order.keep_first(&mut found, limit);
        Ok(found)
    }

    /// How many messages are within a filter, whatever its terms, and the newest of them.
    pub fn count_messages(&mut self, filter: &MessageFilter) -> Result<Option<(u64, MessageId)>> {
        let (ids, runs) = (self.id_range(filter)?, self.runs(filter)?);
        let in_range = |_: &Run| within(filter, &ids);
        let Some(newest) = (self.first_of_runs(&runs, in_range, Order::NewestFirst, 1)?).pop()
        else {
            return Ok(None);
        };
        if filter.takes_whole_runs() {
            return Ok(Some((runs.iter().map(|run| run.length).sum(), newest)));
        }
        let mut total = 0;
        for run in &runs {
            let of_run = run.narrow(in_range(run));
            let sql = format!("SELECT COUNT(*) FROM messages m WHERE {}", of_run.sql());
            let counted: Option<u64> = self.query_one(&sql, of_run.params)?;
            total += counted.unwrap_or(0);
        }
        Ok(Some((total, newest)))
    }
}
