//! HL7 timestamps, which keep their precision and their offset or the lack of one.
//!
//! Zones come from the database built into the program, so every host gives the same result.

use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone, TimeZoneDatabase};

/// Why a time could not be read or converted. It does not quote the time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("not an HL7 timestamp, YYYY[MM[DD[HH[MM[SS[.S]]]]]][+/-ZZZZ], of a day that exists")]
    NotHl7,
    #[error("not an ISO 8601 date or time, such as 2025-01-02T03:04:05+01:00")]
    NotIso,
    #[error("unknown time zone; use a name such as America/Chicago or UTC, or an offset")]
    UnknownZone,
    #[error("the timestamp has no offset; name the time zone that it is in")]
    NeedsZone,
    #[error("the time is out of range")]
    OutOfRange,
}

/// The last part that a timestamp states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Precision {
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Millisecond,
}

impl Precision {
    fn digits(self) -> usize {
        match self {
            Self::Millisecond => 17,
            whole => 4 + 2 * whole as usize,
        }
    }
}

/// A point or period in time, as precise as it was stated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Time {
    civil: DateTime,
    /// How many digits are stated, those of the fraction included.
    digits: usize,
    offset: Option<Offset>,
}

/// A zone by its IANA name, or a fixed offset such as `+0100` or `-05:00`.
pub fn zone(name: &str) -> Result<TimeZone, Error> {
    match read_offset(&name.replace(':', "")) {
        Some(offset) => Ok(TimeZone::fixed(offset)),
        None => TimeZoneDatabase::bundled()
            .get(name)
            .map_err(|_| Error::UnknownZone),
    }
}

impl Time {
    /// An instant on a zone's clock, to the millisecond.
    pub fn at(instant: Timestamp, zone: &TimeZone) -> Self {
        Self {
            civil: zone.to_datetime(instant),
            digits: Precision::Millisecond.digits(),
            offset: Some(zone.to_offset(instant)),
        }
    }

    /// Reads `2025`, `2025-01-02`, `2025-01-02T03:04:05.6+01:00` and what lies between.
    pub fn from_iso(text: &str) -> Result<Self, Error> {
        let (date, time) = text.split_once(['T', ' ']).unwrap_or((text, ""));
        let mut widths = date.split('-').map(str::len).zip([4, 2, 2, 0]);
        if !widths.all(|(found, wanted)| found == wanted) || (date.len() < 10 && !time.is_empty()) {
            return Err(Error::NotIso);
        }
        let compact = date.replace('-', "") + &time.replace(':', "").replace('Z', "+0000");
        compact.parse().map_err(|_| Error::NotIso)
    }

    /// As ISO 8601 and FHIR write it. A time of day is filled up to seconds; a date has no offset.
    pub fn to_iso(&self) -> String {
        let text = self.civil.strftime("%Y-%m-%dT%H:%M:%S.%9f").to_string();
        let length = match self.digits {
            4 => return text[..4].to_owned(),
            6 => return text[..7].to_owned(),
            8 => return text[..10].to_owned(),
            ..=14 => 19,
            digits => digits + 6,
        };
        text[..length].to_owned() + &self.offset_text(":")
    }

    pub fn precision(&self) -> Precision {
        use Precision::{Day, Hour, Millisecond, Minute, Month, Second, Year};
        let whole = [Year, Month, Day, Hour, Minute, Second];
        whole
            .into_iter()
            .find(|it| it.digits() == self.digits)
            .unwrap_or(Millisecond)
    }

    pub fn with_precision(self, precision: Precision) -> Self {
        let digits = precision.digits();
        Self { digits, ..self }
    }

    /// Its day, or the first day of its month or year.
    pub fn date(&self) -> Date {
        self.civil.date()
    }

    /// The same time of day on another date.
    pub fn on(self, date: Date) -> Self {
        let civil = date.to_datetime(self.civil.time());
        Self { civil, ..self }
    }

    pub fn offset(&self) -> Option<Offset> {
        self.offset
    }

    pub fn without_offset(self) -> Self {
        let offset = None;
        Self { offset, ..self }
    }

    /// Its start. `zone` counts only if it has no offset; an hour that the clocks repeat is the first.
    pub fn instant(&self, zone: Option<&TimeZone>) -> Result<Timestamp, Error> {
        let instant = match (self.offset, zone) {
            (Some(offset), _) => offset.to_timestamp(self.civil),
            (None, Some(zone)) => zone.to_timestamp(self.civil),
            (None, None) => return Err(Error::NeedsZone),
        };
        instant.map_err(|_| Error::OutOfRange)
    }

    /// The same moment on another zone's clock. A date, such as a birthday, stays as it is.
    pub fn in_zone(self, to: &TimeZone, from: Option<&TimeZone>) -> Result<Self, Error> {
        if self.precision() <= Precision::Day {
            return Ok(self);
        }
        let moved = Self::at(self.instant(from)?, to);
        let needed = match moved.civil.minute() {
            0 => Precision::Hour,
            _ => Precision::Minute,
        };
        let digits = self.digits.max(needed.digits());
        Ok(Self { digits, ..moved })
    }

    fn offset_text(&self, colon: &str) -> String {
        let Some(offset) = self.offset else {
            return String::new();
        };
        let sign = if offset.seconds() < 0 { '-' } else { '+' };
        let minutes = offset.seconds().abs() / 60;
        format!("{sign}{:02}{colon}{:02}", minutes / 60, minutes % 60)
    }
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn read_offset(text: &str) -> Option<Offset> {
    let digits = text
        .strip_prefix(['+', '-'])
        .filter(|it| it.len() == 4 && is_digits(it))?;
    let (hours, minutes): (i32, i32) = (digits[..2].parse().ok()?, digits[2..].parse().ok()?);
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let offset = Offset::from_seconds(sign * (hours * 60 + minutes) * 60);
    offset.ok().filter(|_| hours < 24 && minutes < 60)
}

fn read(text: &str) -> Option<Time> {
    let (clock, offset) = match text.find(['+', '-']) {
        Some(at) => (&text[..at], Some(read_offset(&text[at..])?)),
        None => (text, None),
    };
    let (whole, fraction) = clock.split_once('.').unwrap_or((clock, ""));
    let fits = match fraction.len() {
        0 => matches!(clock.len(), 4 | 6 | 8 | 10 | 12 | 14) && clock == whole,
        places => whole.len() == 14 && places <= 9,
    };
    if !(fits && is_digits(whole) && is_digits(fraction)) {
        return None;
    }
    let filled = format!("{whole}{}.{fraction:0<9}", &"00000101000000"[whole.len()..]);
    Some(Time {
        civil: format!("{}T{}", &filled[..8], &filled[8..]).parse().ok()?,
        digits: whole.len() + fraction.len(),
        offset,
    })
}

impl FromStr for Time {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        read(text.trim()).ok_or(Error::NotHl7)
    }
}

/// As HL7 writes it.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.civil.strftime("%Y%m%d%H%M%S.%9f").to_string();
        let length = self.digits + usize::from(self.digits > 14);
        write!(f, "{}{}", &text[..length], self.offset_text(""))
    }
}
