//! Questions about a message as a whole: all values at a path, its event, every field.

use std::borrow::Cow;

use super::Message;
use crate::formats::hl7::names::{is_header, leading_name};
use crate::formats::hl7::{Path, fields};
use crate::{Body, Parsed};

const TYPE: Path = Path::field(*b"MSH", 9);

/// The events that merge, move, link, unlink or swap patients, and so name two of them.
const TWO_PATIENTS: &[&str] = &[
    "A17", "A18", "A24", "A30", "A34", "A35", "A36", "A37", "A39", "A40", "A41", "A42", "A43",
    "A44", "A45", "A46", "A47",
];

impl Message {
    /// The first leaf in every occurrence and repetition that the path does not fix by an index.
    pub fn all(&self, path: &Path) -> Vec<Cow<'_, str>> {
        let mut values = Vec::new();
        for place in self.places(path) {
            if path.is_segment() || path.is_delimiters() {
                values.push(Cow::Borrowed(self.raw_at(place, path)));
            } else if path.repetition.is_some() {
                values.push(self.value(self.raw_at(place, path)));
            } else {
                for raw in self.repetitions_at(place, path) {
                    let range = fields::in_repetition(raw, path, &self.delimiters);
                    values.push(self.value(&raw[range]));
                }
            }
        }
        values
    }

    /// No fewer than the repetitions at a field's path, found without listing them.
    pub fn most_repetitions(&self, path: &Path) -> usize {
        let Some(mark) = self.delimiters.repetition.filter(|_| !path.is_segment()) else {
            return 0;
        };
        let field = path.whole_field();
        let in_segment = |place| self.raw_at(place, &field).matches(mark).count() + 1;
        self.places(path).into_iter().map(in_segment).sum()
    }

    /// The places of the path's segment: all of that name, unless it gives an occurrence.
    pub(super) fn places(&self, path: &Path) -> Vec<usize> {
        match path.occurrence {
            Some(_) => self.position(path).into_iter().collect(),
            None => self.segments.places(path.segment),
        }
    }

    pub(super) fn trigger(&self) -> Cow<'_, str> {
        match self.get(&TYPE.component(2)) {
            trigger if trigger.is_empty() => self.get(&Path::field(*b"EVN", 1)),
            trigger => trigger,
        }
    }
}

impl Parsed for Message {
    fn into_body(self: Box<Self>) -> Body {
        Body::Hl7(*self)
    }

    /// Every field that is not empty, encoded, under its path. A segment with none stands for itself.
    fn fields(&self) -> Option<Vec<(String, String)>> {
        let mut found = Vec::new();
        for (place, (name, occurrence)) in self.segments().enumerate() {
            let line = self.segments.text(place);
            let Some(known) = leading_name(name.as_bytes()) else {
                found.push((format!("(unnamed line {occurrence})"), line.to_owned()));
                continue;
            };
            let segment = match occurrence {
                1 => name.to_owned(),
                _ => format!("{name}[{occurrence}]"),
            };
            let before = found.len();
            let numbers = 1 + usize::from(is_header(known))..;
            let fields = numbers.zip(line.split(self.delimiters.field).skip(1));
            for (number, raw) in fields.filter(|(_, raw)| !raw.is_empty()) {
                found.push((format!("{segment}-{number}"), raw.to_owned()));
            }
            if found.len() == before {
                found.push((segment, name.to_owned()));
            }
        }
        Some(found)
    }

    fn fits(&self, path: &crate::Path) -> bool {
        own(path).is_some()
    }

    fn all(&self, path: &crate::Path) -> Vec<String> {
        let values = own(path).map(|path| Message::all(self, &path));
        values.into_iter().flatten().map(Cow::into_owned).collect()
    }

    /// A value with its components, such as `DOE^JANE`, is found as well as its first leaf.
    fn has(&self, path: &crate::Path, value: &str) -> bool {
        let Some(path) = own(path) else {
            return false;
        };
        let is_it = |raw: &str| {
            self.value(raw) == value || self.delimiters.unescape(raw, self.charset) == value
        };
        self.places(&path).into_iter().any(|place| {
            if path.repetition.is_some() || path.is_segment() || path.is_delimiters() {
                return is_it(self.raw_at(place, &path));
            }
            let mut repetitions = self.repetitions_at(place, &path).into_iter();
            repetitions.any(|raw| is_it(&raw[fields::in_repetition(raw, &path, &self.delimiters)]))
        })
    }

    fn first(&self, path: &crate::Path) -> String {
        own(path).map_or_else(String::new, |path| self.get(&path).into_owned())
    }

    /// The type and trigger, `ADT^A01`. Versions before 2.2 have the trigger in EVN-1.
    fn event(&self) -> Option<String> {
        match (self.get(&TYPE), self.trigger()) {
            (kind, _) if kind.is_empty() => None,
            (kind, trigger) if trigger.is_empty() => Some(kind.into_owned()),
            (kind, trigger) => Some(format!("{kind}^{trigger}")),
        }
    }

    fn is_several(&self) -> bool {
        self.segments.count(*b"MSH") > 1
    }

    fn is_merge(&self) -> bool {
        self.segments.count(*b"MRG") > 0 || TWO_PATIENTS.contains(&&*self.trigger())
    }
}

fn own(path: &crate::Path) -> Option<Path> {
    path.as_str().parse().ok()
}
