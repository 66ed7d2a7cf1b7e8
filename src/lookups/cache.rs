//! A look-up's recent answers, bounded in age and in bytes.
//!
//! All are kept equally long, so the oldest is both the first to expire and the first to make room.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use tokio::time::Instant;

use pathways_connector::QuestionDigest;
use pathways_model::{Private, Size};

/// About what an entry takes beside its text.
const OVERHEAD: usize = 160;

pub struct Cache {
    keep: Duration,
    limit: usize,
    bytes: usize,
    answers: HashMap<QuestionDigest, Private<String>>,
    /// When each expires, oldest first.
    expiries: VecDeque<(Instant, QuestionDigest)>,
}

impl Cache {
    pub fn new(keep: Duration, Size(limit): Size) -> Self {
        Self {
            keep,
            limit,
            bytes: 0,
            answers: HashMap::new(),
            expiries: VecDeque::new(),
        }
    }

    pub fn get(&mut self, question: &QuestionDigest, now: Instant) -> Option<Private<String>> {
        self.drop_expired(now);
        self.answers.get(question).cloned()
    }

    pub fn put(&mut self, question: QuestionDigest, answer: Private<String>, now: Instant) {
        let bytes = answer.len() + OVERHEAD;
        if bytes > self.limit || self.answers.contains_key(&question) {
            return;
        }
        while self.bytes + bytes > self.limit {
            self.drop_oldest();
        }
        self.bytes += bytes;
        self.answers.insert(question, answer);
        self.expiries.push_back((now + self.keep, question));
    }

    pub fn drop_expired(&mut self, now: Instant) {
        while self.expiries.front().is_some_and(|(at, _)| *at <= now) {
            self.drop_oldest();
        }
    }

    fn drop_oldest(&mut self) {
        let oldest = self.expiries.pop_front();
        let answer = oldest.and_then(|(_, question)| self.answers.remove(&question));
        self.bytes -= answer.map_or(0, |answer| answer.len() + OVERHEAD);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEEP: Duration = Duration::from_secs(60);

    fn answer(bytes: usize) -> Private<String> {
        Private("1".repeat(bytes))
    }

    #[test]
    fn an_answer_expires_however_often_it_is_used() {
        let (mut cache, now) = (Cache::new(KEEP, Size(1000)), Instant::now());
        cache.put([1; 32], answer(1), now);
        assert!(cache.get(&[1; 32], now + KEEP / 2).is_some());
        assert!(cache.get(&[1; 32], now + KEEP).is_none());
        assert_eq!(cache.bytes, 0);
    }

    #[test]
    fn the_oldest_make_room_but_not_for_an_answer_that_cannot_fit() {
        let (mut cache, now) = (Cache::new(KEEP, Size(1000)), Instant::now());
        for (question, bytes) in [(1, 300), (2, 300), (3, 300), (4, 900)] {
            cache.put([question; 32], answer(bytes), now);
        }
        let kept = [1, 2, 3, 4].map(|question| cache.get(&[question; 32], now).is_some());
        assert_eq!(kept, [false, true, true, false]);
    }
}
