//! What follows from how an attempt ended: the outcome table, and the wait before a retry.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{AckCode, Answer, Ending, INTERNAL_ERROR, Outcome, Sent, Span};

/// A destination's `outcomes`: the answers that it judges otherwise than by default.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
pub struct Outcomes(#[schemars(with = "BTreeMap<String, Outcome>")] pub BTreeMap<Answer, Outcome>);

/// When a delivery is tried again.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Retry {
    /// The wait after the first attempt. It doubles with each further one. The default is `1s`.
    pub delay: Span,
    /// The longest wait. The default is `5m`.
    pub max_delay: Span,
    /// How many attempts to make, the first included. No limit by default.
    pub attempts: Option<std::num::NonZeroU32>,
}

impl Default for Retry {
    fn default() -> Self {
        Self {
            delay: Span::seconds(1),
            max_delay: Span::seconds(300),
            attempts: None,
        }
    }
}

/// What becomes of a delivery after an attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Delivered,
    RetryAfter(Duration),
    Failed,
}

/// AR and CE mean "not now", but a receiver that keeps saying so must not block its queue.
const MAX_ATTEMPTS_WHEN_REJECTED: u32 = 10;
/// A message that causes a panic once will most likely do so each time.
const MAX_ATTEMPTS_AFTER_PANIC: u32 = 3;
const MAX_RETRY_AFTER: Duration = Duration::from_secs(24 * 3600);

impl Retry {
    /// Decides what follows attempt number `attempt`, counted from 1. `jitter` is a random number
    /// in `0.0..1.0`.
    pub fn judge(&self, outcomes: &Outcomes, sent: &Sent, attempt: u32, jitter: f64) -> Verdict {
        let (outcome, own_limit) = outcomes.of_send(sent);
        let limit = self.attempts.map_or(u32::MAX, u32::from).min(own_limit);
        match outcome {
            Outcome::Deliver => Verdict::Delivered,
            Outcome::Retry if attempt < limit => {
                let asked = sent.retry_after.unwrap_or_default();
                let wait = self.back_off(attempt, jitter);
                Verdict::RetryAfter(wait.max(asked.min(MAX_RETRY_AFTER)))
            }
            Outcome::Retry | Outcome::Fail => Verdict::Failed,
        }
    }

    fn back_off(&self, attempt: u32, jitter: f64) -> Duration {
        let factor = 2u32.saturating_pow(attempt.saturating_sub(1));
        let longest = self.max_delay.0.max(self.delay.0);
        let wait = self.delay.0.saturating_mul(factor).min(longest);
        wait.mul_f64(1.0 - 0.2 * jitter)
    }
}

impl Outcomes {
    /// The outcome of a reply of which only the status and the acknowledgement's code are known.
    pub fn of_reply(&self, status: Option<u16>, code: Option<AckCode>) -> Outcome {
        let is_decisive = |status: &u16| {
            self.0.contains_key(&Answer::Status(*status)) || !(200..300).contains(status)
        };
        let status = status.filter(is_decisive).map(Answer::Status);
        let answer = status.or(code.map(Answer::Ack));
        answer.map_or(Outcome::Deliver, |answer| self.of_answer(answer).0)
    }

    /// The outcome table, with the limit on attempts that the ending itself brings.
    fn of_send(&self, sent: &Sent) -> (Outcome, u32) {
        // A status that the destination lists decides, whatever the body says, unless a script has.
        let is_judged = matches!(sent.ending, Ending::Judged(_));
        let status = sent.status.map(Answer::Status).filter(|_| !is_judged);
        if let Some(outcome) = status.and_then(|status| self.0.get(&status)) {
            return (*outcome, u32::MAX);
        }
        match &sent.ending {
            Ending::Done => (Outcome::Deliver, u32::MAX),
            Ending::Unclear { code, .. } if *code == INTERNAL_ERROR => {
                (Outcome::Retry, MAX_ATTEMPTS_AFTER_PANIC)
            }
            Ending::Unsent { .. } | Ending::Unclear { .. } => (Outcome::Retry, u32::MAX),
            Ending::Unsendable { .. } => (Outcome::Fail, u32::MAX),
            Ending::Judged(judged) => (judged.outcome, u32::MAX),
            Ending::Gone => self.of_answer(Answer::Status(410)),
            Ending::Answered(answer) => self.of_answer(*answer),
            Ending::Refused {
                counts_as,
                is_partly_taken,
                ..
            } => {
                let outcome = self.of_parts(counts_as, *is_partly_taken);
                (outcome, MAX_ATTEMPTS_WHEN_REJECTED)
            }
        }
    }

    /// A part that may yet be taken is worth a retry, unless that would repeat other parts.
    fn of_parts(&self, answers: &[Answer], is_partly_taken: bool) -> Outcome {
        let outcomes = Vec::from_iter(answers.iter().map(|answer| self.of_answer(*answer).0));
        if outcomes.iter().all(|outcome| *outcome == Outcome::Deliver) {
            Outcome::Deliver
        } else if outcomes.contains(&Outcome::Retry) && !is_partly_taken {
            Outcome::Retry
        } else {
            Outcome::Fail
        }
    }

    fn of_answer(&self, answer: Answer) -> (Outcome, u32) {
        use AckCode::{AA, AR, CA, CE};
        if let Some(outcome) = self.0.get(&answer) {
            return (*outcome, u32::MAX);
        }
        match answer {
            Answer::Ack(AA | CA) | Answer::Status(200..=299 | 303) => (Outcome::Deliver, u32::MAX),
            Answer::Ack(AR | CE) => (Outcome::Retry, MAX_ATTEMPTS_WHEN_REJECTED),
            Answer::Status(..=399 | 401 | 403 | 408 | 425 | 429 | 500..) => {
                (Outcome::Retry, u32::MAX)
            }
            Answer::Ack(_) | Answer::Status(_) => (Outcome::Fail, u32::MAX),
        }
    }
}
