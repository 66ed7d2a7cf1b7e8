//! When a source is polled: at an interval, or by a timetable.

mod cron;
#[cfg(test)]
mod tests;

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Deserialize;
use sha2::{Digest, Sha256};

use self::cron::CronPattern;
use crate::{Checkpoint, Findings};
use pathways_model::{Private, Span};

#[derive(Clone, Debug)]
pub enum Timing {
    /// At the start, and then so long after each poll has ended.
    Interval(Duration),
    /// At set times. The store knows the last run, so that one which is missed is made up.
    Timetable(Timetable),
}

impl Timing {
    /// From a source's `poll` and `schedule`.
    pub(crate) fn new(poll: Span, schedule: Option<&Schedule>) -> Self {
        match schedule {
            Some(schedule) => Self::Timetable(Timetable::Cron(schedule.clone())),
            None => Self::Interval(poll.0),
        }
    }
}

impl fmt::Display for Timing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Interval(interval) => write!(f, "every {}", Span(*interval)),
            Self::Timetable(Timetable::Every(period)) => write!(f, "every {period}"),
            Self::Timetable(Timetable::Cron(schedule)) => write!(f, "at {schedule}"),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Timetable {
    Cron(Schedule),
    Every(Span),
}

impl Timetable {
    /// `Timestamp::MAX` if no time is left.
    pub fn next_after(&self, time: Timestamp) -> Timestamp {
        let next = match self {
            Self::Cron(schedule) => schedule.next_after(time),
            Self::Every(period) => time.checked_add(period.0).ok(),
        };
        next.unwrap_or(Timestamp::MAX)
    }

    /// The time from which the next run is counted. A clock that is set back a little must not make
    /// a time run twice, and one that is set back past several times must not stall the source.
    pub fn counted_from(&self, last_run: Timestamp, now: Timestamp) -> Timestamp {
        let would_stall = now < last_run && self.next_after(self.next_after(now)) <= last_run;
        if would_stall { now } else { last_run }
    }

    /// No file has a slash in its name. A changed timetable has a new key, and so has missed nothing.
    pub fn checkpoint_key(&self) -> Vec<u8> {
        match self {
            Self::Cron(schedule) => format!("/schedule/{schedule}").into_bytes(),
            Self::Every(period) => format!("/every/{period}").into_bytes(),
        }
    }

    /// The record that this is the timetable in use. Without it, one that is put back after a change
    /// would take the times in between for missed.
    pub fn in_use(&self) -> Checkpoint {
        let [a, b, c, d, ..] = <[u8; 32]>::from(Sha256::digest(self.checkpoint_key()));
        Checkpoint {
            key: Private(b"/timetable".to_vec()),
            // Negative, so that it cannot be taken for a time.
            position: -i64::from(u32::from_be_bytes([a, b, c, d])),
        }
    }

    /// The record of a run at this time.
    pub fn checkpoint(&self, run: Timestamp) -> Checkpoint {
        Checkpoint {
            key: Private(self.checkpoint_key()),
            position: match self {
                Self::Cron(_) => run.as_second(),
                Self::Every(_) => run.as_millisecond(),
            },
        }
    }

    /// The time in a [`Self::checkpoint`].
    pub fn run_at(&self, position: i64) -> Option<Timestamp> {
        match self {
            Self::Cron(_) => Timestamp::from_second(position).ok(),
            Self::Every(_) => Timestamp::from_millisecond(position).ok(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Schedule {
    /// Minute, hour, day, month and weekday, such as `30 2 * * MON-FRI`. Seconds may come first, and
    /// weekdays must then be written as names.
    cron: CronPattern,
    /// The zone of those times, such as `Europe/Stockholm`. UTC by default.
    #[serde(default)]
    time_zone: Zone,
}

impl Schedule {
    pub fn zone(&self) -> TimeZone {
        self.time_zone.0.clone()
    }

    /// `None` if no time is left.
    pub fn next_after(&self, time: Timestamp) -> Option<Timestamp> {
        let local = time.to_zoned_datetime(self.time_zone.0.clone());
        let next = self.cron.times.find_next_occurrence(&local, false).ok()?;
        Some(next.timestamp())
    }
}

pub fn check_timing(poll: Option<Span>, schedule: Option<&Schedule>, findings: &mut Findings) {
    let Some(schedule) = schedule else { return };
    findings.fault_if(poll.is_some(), "set either `poll` or `schedule`, not both");
    let never_comes = schedule.next_after(Timestamp::now()).is_none();
    findings.fault_if(never_comes, "the time in `schedule.cron` never comes");
}

impl fmt::Display for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let zone = self.time_zone.0.iana_name().unwrap_or("UTC");
        write!(f, "\"{}\" ({zone})", self.cron.text)
    }
}

/// A named time zone.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String")]
pub struct Zone(TimeZone);

impl Default for Zone {
    fn default() -> Self {
        Self(TimeZone::UTC)
    }
}

impl TryFrom<String> for Zone {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        TimeZone::get(&name)
            .map(Self)
            .map_err(|_| "expected a time zone's name, such as America/Chicago or UTC")
    }
}
