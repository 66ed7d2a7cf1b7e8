//! The messages that an operator was told the number of, so that a command acts on no others.

use std::collections::VecDeque;

use anyhow::Result;

use super::{Cursor, NotSearched, Order, Selection, Walk};
use crate::operations::operator::Operator;
use pathways_model::MessageId;

const BITS: i64 = u64::BITS as i64;
const IDS_AT_ONCE: usize = 2000;

/// A queue of ascending ids. Each takes a bit, so those of a million messages take 250 KB at most.
#[derive(Default)]
pub struct Counted {
    /// The first of 64 ids, and which of them are in the queue.
    words: VecDeque<(i64, u64)>,
    left: usize,
}

impl Counted {
    /// Those of the selected messages that `keep` gives back, and what could not be searched.
    /// `progress` is told how many messages were looked at, and of at most how many.
    pub fn of(
        operator: &Operator,
        selection: &Selection,
        cursor: Cursor,
        mut keep: impl FnMut(Vec<MessageId>) -> Result<Vec<MessageId>>,
        progress: impl Fn(u64, u64),
    ) -> Result<(Self, Vec<NotSearched>)> {
        let mut walk = Walk::resume(operator, selection, Order::OldestFirst, cursor)?;
        let mut counted = Self::default();
        while let Some(ids) = walk.next(IDS_AT_ONCE)? {
            keep(ids)?.into_iter().for_each(|id| counted.push(id));
            progress(walk.progress().examined, walk.progress().total);
        }
        // Even a number tells whether some message has a value.
        if selection.has_values() {
            let entry = (operator.entry("search", "counted")).detail("found", counted.left);
            (operator.store).write(|t| t.audit(selection.describe(t, entry)))?;
        }
        Ok((counted, walk.not_searched()?))
    }

    pub fn push(&mut self, MessageId(id): MessageId) {
        let (first, bit) = (id - id % BITS, 1 << (id % BITS));
        match self.words.back_mut() {
            Some((last, bits)) if *last == first => *bits |= bit,
            _ => self.words.push_back((first, bit)),
        }
        self.left += 1;
    }

    pub fn left(&self) -> usize {
        self.left
    }

    pub fn contains(&self, MessageId(id): MessageId) -> bool {
        let place = (self.words).binary_search_by_key(&(id - id % BITS), |(first, _)| *first);
        place.is_ok_and(|place| self.words[place].1 & (1 << (id % BITS)) != 0)
    }

    /// Takes the lowest ids out.
    pub fn take(&mut self, most: usize) -> Vec<MessageId> {
        let mut ids = Vec::new();
        while ids.len() < most
            && let Some((first, bits)) = self.words.front_mut()
        {
            let place = bits.trailing_zeros();
            ids.push(MessageId(*first + i64::from(place)));
            *bits &= !(1 << place);
            if *bits == 0 {
                self.words.pop_front();
            }
        }
        self.left -= ids.len();
        ids
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_come_out_as_they_went_in() {
        let ids = [1, 2, 63, 64, 65, 127, 128, 1 << 40].map(MessageId);
        let mut counted = Counted::default();
        ids.into_iter().for_each(|id| counted.push(id));
        assert_eq!(counted.take(4), ids[..4]);
        assert_eq!(counted.left(), 4);
        assert_eq!(
            [64, 65, 66].map(|id| counted.contains(MessageId(id))),
            [false, true, false]
        );
        assert_eq!(counted.take(100), ids[4..]);
        assert!(counted.take(1).is_empty());
    }
}
