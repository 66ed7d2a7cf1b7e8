//! Durations and sizes as the settings write them.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, Serializer};

/// A duration, such as `250ms`, `5s`, `10m`, `24h` or `7d`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", title = "duration")]
pub struct Span(pub Duration);

/// Keeps every sum of a span and a time in range.
const MAX_SPAN: Span = Span::days(365 * 200);

impl Span {
    pub const fn seconds(seconds: u64) -> Self {
        Self(Duration::from_secs(seconds))
    }

    pub const fn days(days: u64) -> Self {
        Self::seconds(days * 24 * 3600)
    }
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // `5M` would be five months to the parser, and five minutes to most who type it.
        let span = humantime::parse_duration(text)
            .ok()
            .filter(|_| !text.contains('M'))
            .map(Self)
            .ok_or("expected a duration with its unit, such as 250ms, 5s, 10m, 24h or 7d")?;
        if span > MAX_SPAN {
            return Err("expected a duration of at most 200 years");
        }
        Ok(span)
    }
}

impl TryFrom<String> for Span {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [
            ("d", 86_400_000),
            ("h", 3_600_000),
            ("m", 60_000),
            ("s", 1000),
        ];
        write_in_largest_unit(f, self.0.as_millis(), &units, "ms")
    }
}

/// A number of bytes, such as `512KiB` or `16MiB`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(with = "String", title = "size")]
pub struct Size(pub usize);

impl Size {
    pub const fn mebibytes(count: usize) -> Self {
        Self(count << 20)
    }
}

impl TryFrom<String> for Size {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const EXPECTED: &str = "expected a size, such as 512KiB, 16MiB or 1GiB";
        let number = text.trim_end_matches(char::is_alphabetic);
        let unit: usize = match text[number.len()..].to_ascii_lowercase().as_str() {
            "" | "b" => 1,
            "kb" => 1000,
            "mb" => 1_000_000,
            "gb" => 1_000_000_000,
            "kib" => 1 << 10,
            "mib" => 1 << 20,
            "gib" => 1 << 30,
            _ => return Err(EXPECTED),
        };
        let count: usize = number.trim().parse().map_err(|_| EXPECTED)?;
        count.checked_mul(unit).map(Self).ok_or(EXPECTED)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [("GiB", 1 << 30), ("MiB", 1 << 20), ("KiB", 1 << 10)];
        write_in_largest_unit(f, self.0 as u128, &units, "B")
    }
}

fn write_in_largest_unit(
    f: &mut fmt::Formatter<'_>,
    amount: u128,
    units: &[(&str, u128)],
    smallest: &str,
) -> fmt::Result {
    let fits = |(_, each): &&(&str, u128)| amount > 0 && amount.is_multiple_of(*each);
    match units.iter().find(fits) {
        Some((unit, each)) => write!(f, "{}{unit}", amount / each),
        None => write!(f, "{amount}{smallest}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(text: &str) -> Result<Size, &'static str> {
        text.to_owned().try_into()
    }

    #[test]
    fn duration_is_shown_in_the_largest_unit_that_fits_exactly() {
        for (written, shown) in [
            ("250ms", "250ms"),
            ("90s", "90s"),
            ("1h 30m", "90m"),
            ("48h", "2d"),
            ("0s", "0ms"),
        ] {
            assert_eq!(written.parse::<Span>().unwrap().to_string(), shown);
        }
    }

    #[test]
    fn duration_needs_a_unit_that_cannot_be_misread_and_has_a_limit() {
        for text in ["", "5", "5M", "-1s", "soon", "201years"] {
            assert!(text.parse::<Span>().is_err(), "{text}");
        }
    }

    #[test]
    fn size_takes_decimal_and_binary_units_in_any_case() {
        for (text, bytes) in [
            ("512", 512),
            ("2kB", 2000),
            ("2KiB", 2048),
            ("16 mib", 16 << 20),
        ] {
            assert_eq!(size(text), Ok(Size(bytes)));
        }
        assert_eq!(Size(16 << 20).to_string(), "16MiB");
        assert_eq!(Size(2000).to_string(), "2000B");
    }

    #[test]
    fn size_is_a_whole_number_that_fits() {
        for text in ["", "MiB", "1.5MiB", "-1", "1TB", "1é", "99999999999GiB"] {
            assert!(size(text).is_err(), "{text}");
        }
    }
}
