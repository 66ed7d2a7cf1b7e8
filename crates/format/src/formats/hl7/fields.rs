//! Finding and replacing a value within one segment's text.

use std::ops::Range;

use super::delimiters::Delimiters;
use super::names::is_header;
use super::{Error, Path};

/// The most empty places that one change may add to reach its path.
pub(super) const MAX_PADDING: usize = 10_000;

/// One level of a path: the separator, and how many of them to pass.
type Step = (Option<char>, usize);

/// The way down to a path's value, which must name a field.
fn steps(path: &Path, delimiters: &Delimiters) -> impl Iterator<Item = Step> + use<> {
    let name_counts = usize::from(!is_header(path.segment));
    let field = path.field.map(|field| field + name_counts);
    let repetition = path.repetition.or(path.component.map(|_| 1));
    let places = [field, repetition, path.component, path.subcomponent];
    let levels = delimiters.levels().into_iter().zip(places);
    levels.map_while(|(separator, place)| Some((separator, place? - 1)))
}

/// The part of `within` that follows so many separators, or else how many are missing.
fn part(line: &str, within: Range<usize>, (separator, skip): Step) -> Result<Range<usize>, usize> {
    let Some(separator) = separator else {
        return if skip == 0 { Ok(within) } else { Err(skip) };
    };
    let Range { mut start, end } = within;
    for passed in 0..skip {
        let at = position(&line[start..end], separator).ok_or(skip - passed)?;
        start += at + separator.len_utf8();
    }
    let length = position(&line[start..end], separator);
    Ok(start..length.map_or(end, |length| start + length))
}

/// As `str::find`, which is slow to start, and most values are a few bytes long or empty.
fn position(text: &str, separator: char) -> Option<usize> {
    match separator.is_ascii() {
        true => memchr::memchr(separator as u8, text.as_bytes()),
        false => text.find(separator),
    }
}

/// Everything at the path, still encoded; `None` if the segment stops short of it.
pub(super) fn find<'a>(line: &'a str, path: &Path, delimiters: &Delimiters) -> Option<&'a str> {
    if path.is_delimiters() {
        let first = |place: Option<usize>| place.unwrap_or(1) == 1;
        let whole = first(path.repetition) && first(path.component) && first(path.subcomponent);
        let value = match path.field {
            Some(1) => line.get(3..4),
            _ => line.split(delimiters.field).nth(1),
        };
        return value.filter(|_| whole);
    }
    Some(&line[follow(line, steps(path, delimiters))?])
}

fn follow(text: &str, mut steps: impl Iterator<Item = Step>) -> Option<Range<usize>> {
    steps.try_fold(0..text.len(), |within, step| part(text, within, step).ok())
}

/// The first leaf of an encoded field, repetition or component.
pub(super) fn first_leaf<'a>(raw: &'a str, delimiters: &Delimiters) -> &'a str {
    let separators = delimiters.levels().into_iter().flatten();
    separators.fold(raw, |raw, separator| {
        position(raw, separator).map_or(raw, |end| &raw[..end])
    })
}

/// Where the path's component and subcomponent lie in one repetition; empty if they are absent.
pub(super) fn in_repetition(raw: &str, path: &Path, delimiters: &Delimiters) -> Range<usize> {
    follow(raw, steps(path, delimiters).skip(2)).unwrap_or_default()
}

/// The segment with `raw` at the path, and the separators that it takes to get there.
pub(super) fn replace(
    line: &str,
    path: &Path,
    raw: &str,
    delimiters: &Delimiters,
) -> Result<String, Error> {
    let mut range = 0..line.len();
    let mut padding = String::new();
    for step @ (separator, _) in steps(path, delimiters) {
        if separator.is_some_and(|separator| raw.contains(separator)) {
            return Err(Error::BreaksOut);
        }
        match part(line, range.clone(), step) {
            Ok(found) => range = found,
            Err(missing) if missing > MAX_PADDING => return Err(Error::TooFar),
            Err(missing) => {
                let separator = separator.ok_or(Error::MissingDelimiter)?;
                padding.extend(std::iter::repeat_n(separator, missing));
                range.start = range.end;
            }
        }
    }
    Ok([&line[..range.start], &padding, raw, &line[range.end..]].concat())
}
