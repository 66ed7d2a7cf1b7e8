//! Whether so many messages come in that the journal is worth it. Until then, each is in the
//! database when it is acknowledged, and its transform starts at once.

use std::time::{Duration, Instant};

/// So many messages within this time make an engine busy, and it stays so for a while.
const MESSAGES: usize = 64;
const WITHIN: Duration = Duration::from_millis(250);
const STAYS_BUSY: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Load {
    /// Since when messages are being counted, and how many have come.
    counted: Option<(Instant, usize)>,
    busy_until: Option<Instant>,
}

impl Load {
    /// Counts so many more messages.
    pub fn is_busy_with(&mut self, messages: usize) -> bool {
        self.note(messages, Instant::now())
    }

    fn note(&mut self, messages: usize, now: Instant) -> bool {
        let recent = self.counted.filter(|(since, _)| now - *since < WITHIN);
        let (since, before) = recent.unwrap_or((now, 0));
        self.counted = Some((since, before + messages));
        if before + messages >= MESSAGES {
            self.busy_until = Some(now + STAYS_BUSY);
        }
        self.busy_until.is_some_and(|until| now < until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_makes_an_engine_busy_for_a_while_and_a_trickle_does_not() {
        let (mut load, start) = (Load::default(), Instant::now());
        assert!((0..100).all(|step| !load.note(1, start + WITHIN / 10 * step)));
        let later = start + WITHIN * 20;
        assert!(load.note(MESSAGES, later));
        assert!(load.note(1, later + STAYS_BUSY / 2));
        assert!(!load.note(1, later + STAYS_BUSY));
    }
}
