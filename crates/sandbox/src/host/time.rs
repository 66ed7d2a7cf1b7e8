//! HL7 timestamps for scripts. A script holds one as its HL7 text, and the zone to assume for it.

use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};

use super::UNKNOWN;
use crate::abi::{Answer, Arguments, Refusal, Reply};
use pathways_format::hl7::time::{self, Error, Precision, Time};

const MAX_PATTERN_LENGTH: usize = 200;

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Misuse(error.to_string())
    }
}

pub fn answer(name: &str, mut arguments: Arguments) -> Answer {
    let arguments = &mut arguments;
    let assumed = arguments.optional(zone)?;
    let time = match name {
        "fromIso" => Time::from_iso(arguments.text()?)?,
        "fromPattern" => from_pattern(arguments.text()?, pattern(arguments)?)?,
        "fromEpoch" => Time::at(instant(arguments)?, &assumed.unwrap_or(TimeZone::UTC)),
        "offset" | "isSummer" | "abbreviation" => {
            return about_zone(&assumed.unwrap_or(TimeZone::UTC), name, instant(arguments)?);
        }
        _ => {
            let time = arguments.text()?.parse()?;
            return operate(time, assumed.as_ref(), name, arguments);
        }
    };
    Ok(Reply::Text(time.to_string()))
}

fn operate(
    time: Time,
    assumed: Option<&TimeZone>,
    name: &str,
    arguments: &mut Arguments,
) -> Answer {
    let text = match name {
        "parse" => time.to_string(),
        "precision" => time.precision().to_string(),
        "epoch" => return Ok(Reply::Number(time.instant(assumed)?.as_millisecond() as f64)),
        "iso" => with_offset(time, assumed)?.to_iso(),
        "format" => format(with_offset(time, assumed)?, pattern(arguments)?)?,
        "inZone" => time.in_zone(&zone(arguments)?, assumed)?.to_string(),
        "withoutOffset" => time.without_offset().to_string(),
        "withPrecision" => {
            let precision = arguments.text()?.parse().map_err(
                |_| "the precision must be year, month, day, hour, minute, second or millisecond",
            )?;
            time.with_precision(precision).to_string()
        }
        "add" => add(time, assumed, arguments.text()?)?.to_string(),
        _ => Err(UNKNOWN)?,
    };
    Ok(Reply::Text(text))
}

fn about_zone(zone: &TimeZone, question: &str, instant: Timestamp) -> Answer {
    let rules = zone.to_offset_info(instant);
    Ok(match question {
        "offset" => Reply::Number(f64::from(rules.offset().seconds()) * 1000.0),
        "isSummer" => Reply::Number(f64::from(u8::from(rules.dst().is_dst()))),
        _ => Reply::Text(rules.abbreviation().to_owned()),
    })
}

fn instant(arguments: &mut Arguments) -> Answer<Timestamp> {
    let instant = Timestamp::from_millisecond(arguments.number()? as i64);
    Ok(instant.map_err(|_| Error::OutOfRange)?)
}

fn zone(arguments: &mut Arguments) -> Answer<TimeZone> {
    Ok(time::zone(arguments.text()?)?)
}

fn pattern<'a>(arguments: &mut Arguments<'a>) -> Answer<&'a str> {
    let pattern = Some(arguments.text()?).filter(|text| text.len() <= MAX_PATTERN_LENGTH);
    Ok(pattern.ok_or("the pattern is too long")?)
}

fn with_offset(time: Time, assumed: Option<&TimeZone>) -> Result<Time, Error> {
    match (time.offset(), assumed) {
        (None, Some(zone)) => time.in_zone(zone, assumed),
        _ => Ok(time),
    }
}

fn format(time: Time, pattern: &str) -> Answer<String> {
    let clock = time.without_offset().instant(Some(&TimeZone::UTC))?;
    let mut parts = BrokenDownTime::from(TimeZone::UTC.to_datetime(clock));
    parts.set_offset(time.offset());
    let text = parts.to_string(pattern);
    Ok(text.map_err(|_| "the pattern is not valid, or asks for an offset that the time lacks")?)
}

/// As precise as the pattern is.
fn from_pattern(text: &str, pattern: &str) -> Answer<Time> {
    const MISMATCH: &str = "the text is not a date in that pattern; a pattern reads like %m/%d/%Y";
    let parts = strtime::parse(pattern, text.trim()).map_err(|_| MISMATCH)?;
    let clock = parts.to_datetime().map_err(|_| MISMATCH)?;
    let stated = [
        (parts.subsec_nanosecond().is_some(), Precision::Millisecond),
        (parts.second().is_some(), Precision::Second),
        (parts.minute().is_some(), Precision::Minute),
        (parts.hour().is_some(), Precision::Hour),
    ];
    let finest = stated.into_iter().find(|(is_stated, _)| *is_stated);
    let zone = parts.offset().map_or(TimeZone::UTC, TimeZone::fixed);
    let instant = zone.to_timestamp(clock).map_err(|_| Error::OutOfRange)?;
    let time = Time::at(instant, &zone).with_precision(finest.map_or(Precision::Day, |it| it.1));
    Ok(parts.offset().map_or(time.without_offset(), |_| time))
}

/// Days and longer units follow the calendar; hours and shorter ones are time that passes.
fn add(time: Time, assumed: Option<&TimeZone>, span: &str) -> Answer<Time> {
    let span: Span = span
        .parse()
        .map_err(|_| "add takes whole years, months, weeks, days, hours, minutes or seconds")?;
    let named = assumed.cloned().unwrap_or(TimeZone::UTC);
    let instant = time.instant(Some(&named))?;
    // An offset that is the named zone's own follows that zone into summer time.
    let foreign = time.offset().filter(|own| *own != named.to_offset(instant));
    let zone = foreign.map_or(named, TimeZone::fixed);
    let start = instant.to_zoned_datetime(zone.clone());
    let end = start.checked_add(span).map_err(|_| Error::OutOfRange)?;
    let sum = Time::at(end.timestamp(), &zone).with_precision(time.precision());
    Ok(time.offset().map_or(sum.without_offset(), |_| sum))
}
