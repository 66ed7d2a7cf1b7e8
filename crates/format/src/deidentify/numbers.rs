//! Which numbers are measurements and may stay, and what stays of a ZIP code.

use super::codes::is_among;
use super::dates::OLDEST_AGE;
use super::pseudonyms::has_groups;

/// The first three digits of the ZIP codes of areas with 20,000 people or fewer, in the census of
/// 2000 or of 2010.
const SMALL_AREAS: &str = "036 059 063 102 202 203 204 205 369 556 692 753 772 790 821 823 830 \
    831 878 879 884 890 893";

/// LOINC's and SNOMED's codes for a person's age.
const AGE_CODES: &str = "30525-0 21612-7 21611-9 29553-5 35659-2 63900-5 77998-3 39016-1 \
    397669002 424144002";

/// Words in the name of an observation whose value identifies, alone or one from each of a pair.
const IDENTIFYING: &str = "birthdate dob fax geocode gps identifier initials latitude longitude \
    mrn phone postal postcode ssn surname telephone yob zip zipcode";
const IDENTIFYING_PAIRS: [(&str, &str); 3] = [
    ("birth born", "date year"),
    (
        "account bed house licence license record room security serial",
        "no number",
    ),
    ("family first given last maiden patient", "name"),
];

/// A number as it may be shown. A long one could be an identifier, so it is rounded to three
/// figures. One as long as a date or a telephone number gives `None`, as does anything else.
pub fn measurement(value: &str) -> Option<String> {
    let unsigned = value.strip_prefix(['-', '+']).unwrap_or(value);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    if !is_digits(&[whole, fraction].concat()) || whole.len() > 7 {
        return None;
    }
    if whole.len() <= 4 && fraction.len() <= 4 && whole.len() + fraction.len() <= 6 {
        return Some(value.to_owned());
    }
    let rounded = format!("{:.2e}", value.parse::<f64>().ok()?);
    Some(rounded.parse::<f64>().ok()?.to_string())
}

/// A reference range or a bound, such as `3.5-5.0` or `<=10`.
pub fn is_range(value: &str) -> bool {
    let is_plain = |number: &str| measurement(number.trim()).is_some_and(|it| it == number.trim());
    let is_phone = has_groups(value, &[3, 4], u8::is_ascii_digit) && !value.ends_with("00");
    let bounds = value.trim_start_matches(['<', '>', '=', '-', ' ']);
    match bounds.split_once('-') {
        Some((low, high)) => is_plain(low) && is_plain(high) && !is_phone,
        None => is_plain(bounds),
    }
}

/// What an observation is of, as far as that decides what may stay of its value.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Observed {
    #[default]
    Measurement,
    Age,
    /// Something that identifies, and may be short enough to pass for a result or a code.
    Identifier,
}

impl Observed {
    pub fn by(code: &str, name: &str) -> Self {
        let words = || {
            [code, name]
                .into_iter()
                .flat_map(|it| it.split(|c: char| !c.is_alphabetic()))
        };
        let has = |list: &str| words().any(|word| is_among(word, list));
        if has(IDENTIFYING)
            || IDENTIFYING_PAIRS
                .iter()
                .any(|(one, other)| has(one) && has(other))
        {
            return Self::Identifier;
        }
        match is_among(code, AGE_CODES) || has("age") {
            true => Self::Age,
            false => Self::Measurement,
        }
    }
}

/// What stands for every age over 89, in this unit. Any span of so many years may be an age.
pub fn oldest_age(unit: &str, is_age: bool) -> Option<f64> {
    let in_a_year = match unit {
        _ if is_among(unit, "a y yr yrs year years") => 1.0,
        _ if is_among(unit, "mo month months") => 12.0,
        _ if is_among(unit, "wk week weeks") => 52.0,
        _ if is_among(unit, "d day days") => 365.0,
        _ if is_age => 1.0,
        _ => return None,
    };
    Some(f64::from(OLDEST_AGE) * in_a_year)
}

/// The first three digits of a US ZIP code, filled up with zeros. Other postal codes give `None`.
pub fn zip_area(value: &str, country: &str) -> Option<String> {
    let is_us = country.is_empty() || country == "United States" || is_among(country, "US USA");
    let shapes: [&[usize]; 3] = [&[5], &[9], &[5, 4]];
    let is_zip = (shapes.iter()).any(|shape| has_groups(value, shape, u8::is_ascii_digit));
    let area = value.get(..3).filter(|_| is_us && is_zip)?;
    match is_among(area, SMALL_AREAS) {
        true => Some("00000".to_owned()),
        false => Some(format!("{area}00")),
    }
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
