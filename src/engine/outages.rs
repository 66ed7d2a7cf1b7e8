//! Which look-ups keep a channel's messages waiting, and since when.
//!
//! A server may fail one question and answer all others. So an outage ends only when the questions
//! that failed are answered, or when nobody asks them any more.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use parking_lot::Mutex;

use pathways_model::LookupOutage;

/// A message that waits asks again well within this time.
const ASKED_AGAIN_WITHIN: Duration = Duration::from_secs(10);
/// Senders that wait for their answers can bring any number of questions.
const MAX_QUESTIONS: usize = 1024;

/// By the names of the channel and the look-up.
#[derive(Default)]
pub struct Outages {
    open: Mutex<BTreeMap<(String, String), Outage>>,
    hasher: RandomState,
}

struct Outage {
    since: Timestamp,
    cause: String,
    /// A hash of each question that failed, and until when it counts.
    questions: HashMap<u64, Instant>,
}

/// One question of a channel.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub channel: &'a str,
    pub lookup: &'a str,
    pub arguments: &'a str,
}

impl Question<'_> {
    fn subject(self) -> (String, String) {
        (self.channel.to_owned(), self.lookup.to_owned())
    }
}

impl Outages {
    /// `timeout` is how long the next try may take to fail.
    pub fn note_failed(&self, question: Question<'_>, cause: &str, timeout: Duration) {
        let mut open = self.open.lock();
        let outage = open.entry(question.subject()).or_insert_with(|| Outage {
            since: Timestamp::now(),
            cause: String::new(),
            questions: HashMap::new(),
        });
        cause.clone_into(&mut outage.cause);
        let hash = self.hasher.hash_one(question.arguments);
        if outage.questions.len() < MAX_QUESTIONS || outage.questions.contains_key(&hash) {
            let until = Instant::now() + ASKED_AGAIN_WITHIN + timeout;
            outage.questions.insert(hash, until);
        }
    }

    /// Returns whether that ends an outage.
    pub fn note_answered(&self, question: Question<'_>) -> bool {
        let mut open = self.open.lock();
        let subject = question.subject();
        let Some(outage) = open.get_mut(&subject) else {
            return false;
        };
        let hash = self.hasher.hash_one(question.arguments);
        outage.questions.remove(&hash);
        outage.questions.is_empty() && open.remove(&subject).is_some()
    }

    pub fn current(&self) -> Vec<LookupOutage> {
        let (mut open, now) = (self.open.lock(), Instant::now());
        open.retain(|_, outage| {
            outage.questions.retain(|_, until| *until > now);
            !outage.questions.is_empty()
        });
        let reported = open.iter().map(|((channel, lookup), outage)| LookupOutage {
            channel: channel.clone(),
            lookup: lookup.clone(),
            since: outage.since,
            cause: outage.cause.clone(),
        });
        reported.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_to_another_question_does_not_end_an_outage() {
        let question = |arguments| Question {
            channel: "adt",
            lookup: "patient",
            arguments,
        };
        let outages = Outages::default();
        outages.note_failed(question("1"), "500", Duration::from_secs(3600));
        assert!(!outages.note_answered(question("2")));
        assert_eq!(outages.current().len(), 1);
        assert!(outages.note_answered(question("1")));
        assert!(outages.current().is_empty());
    }
}
