//! Taking turns at state that several writers want.
//!
//! Of two scripts that race for a key, the quicker would win every time. So work that has lost joins
//! a line, and until it has committed, none that came later may write to that channel's state. Its
//! place lapses unless it tries again soon, so work that was killed holds up no other for long.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use crate::Transaction;
use crate::sql::{params, row, select};

/// A place holds for this long, and for as long again as it has waited, so that even the slowest
/// script comes to have enough time.
const MIN_HOLD: Duration = Duration::from_secs(2);
const MAX_EXTRA_HOLD: Duration = Duration::from_secs(30);
/// A lapsed place can be taken up again for so long.
const FORGOTTEN_AFTER: Duration = Duration::from_mins(2);

/// Names one piece of work in the line. Keep it while the work runs again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn(i64);

impl Default for Turn {
    fn default() -> Self {
        Self(rand::random())
    }
}

impl Turn {
    /// For a worker that outlives a kill: its successor takes up its place, and does not wait behind it.
    pub fn of(worker: &str) -> Self {
        let digest = Sha256::digest(worker);
        Self(i64::from_be_bytes(std::array::from_fn(|at| digest[at])))
    }
}

row! {
    struct Place {
        channel: String,
        token: i64,
        since: Timestamp,
        expires_at: Timestamp,
    }
}

/// The lines for the state of some channels, as one piece of work sees them.
pub(super) struct Lines {
    turn: Turn,
    /// When it joined, if it has.
    since: Option<Timestamp>,
    /// The channels at whose state other work comes first.
    taken: BTreeSet<String>,
}

impl Lines {
    pub fn may_write(&self, channel: &str) -> bool {
        !self.taken.contains(channel)
    }
}

impl Transaction<'_> {
    pub(super) fn lines(&mut self, channels: &BTreeSet<&str>, turn: Turn) -> Result<Lines> {
        let mut places: Vec<Place> = self.query_all(
            select!(
                [channel],
                "SELECT channel, token, since, expires_at FROM state_turns WHERE channel = {channel}"
            ),
            channels.iter().map(|channel| params![*channel]),
        )?;
        let now = self.now();
        places.retain(|place| place.expires_at > now - FORGOTTEN_AFTER);
        let own = places.iter().filter(|place| place.token == turn.0);
        let since = own.map(|place| place.since).min();
        let comes_first = |place: &Place| {
            let is_earlier = since.is_none_or(|since| (place.since, place.token) < (since, turn.0));
            place.token != turn.0 && place.expires_at > now && is_earlier
        };
        let first = places.into_iter().filter(comes_first);
        let taken = first.map(|place| place.channel).collect();
        Ok(Lines { turn, since, taken })
    }

    /// Takes a place at the back, or renews the one that it has.
    pub(super) fn join_lines(&mut self, lines: &Lines, channels: &BTreeSet<&str>) -> Result<()> {
        let now = self.now();
        let since = lines.since.unwrap_or(now);
        let waited = now.duration_since(since).unsigned_abs();
        let expires_at = now + MIN_HOLD + waited.min(MAX_EXTRA_HOLD);
        self.execute_each(
            "DELETE FROM state_turns WHERE channel = $1 AND (token = $2 OR expires_at <= $3)",
            (channels.iter()).map(|it| params![*it, lines.turn.0, now - FORGOTTEN_AFTER]),
        )?;
        self.execute_each(
            "INSERT INTO state_turns (channel, token, since, expires_at) VALUES ($1, $2, $3, $4)",
            (channels.iter()).map(|it| params![*it, lines.turn.0, since, expires_at]),
        )
    }

    pub(super) fn leave_lines(&mut self, lines: &mut Lines) -> Result<()> {
        if lines.since.take().is_none() {
            return Ok(());
        }
        let leave = "DELETE FROM state_turns WHERE token = $1";
        self.execute(leave, params![lines.turn.0])
    }

    /// How long the work should wait before it looks again. `None` once its turn has come.
    pub fn wait_for_turn(&mut self, turn: Turn) -> Result<Option<Duration>> {
        const FOR_EACH_AHEAD: Duration = Duration::from_millis(2);
        let ahead: Option<u32> = self.query_one(
            "SELECT COUNT(*) FROM state_turns own JOIN state_turns other USING (channel)
             WHERE own.token = $1 AND other.expires_at > $2 AND (other.since < own.since
                 OR other.since = own.since AND other.token < own.token)",
            params![turn.0, self.now()],
        )?;
        let ahead = ahead.filter(|count| *count > 0);
        Ok(ahead.map(|count| FOR_EACH_AHEAD * count))
    }
}
