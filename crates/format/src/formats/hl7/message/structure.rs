//! A message as its version of the standard sees it: its groups, and the parts of its fields.

use std::borrow::Cow;

use super::Message;
use crate::formats::hl7::Path;
use crate::formats::hl7::groups::{Departure, Group, Line, sort_into_groups};
use crate::formats::hl7::names::{is_header, leading_name};
use crate::formats::hl7::standard::{Member, Standard, is_trigger};

const VERSION: Path = Path::field(*b"MSH", 12);
const TYPE: Path = Path::field(*b"MSH", 9);

/// The name and the members of a message whose type HL7 does not define.
const NO_STRUCTURE: (&str, &[Member]) = ("MESSAGE", &[]);

/// No data type has a longer name, and OBX-2 is looked up for each repetition of OBX-5.
const MAX_TYPE_LENGTH: usize = 20;

/// How deep in a field a value lies.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::formats::hl7) enum Level {
    Repetition,
    Component,
    Subcomponent,
}

impl Level {
    pub fn below(self) -> Option<Self> {
        match self {
            Self::Repetition => Some(Self::Component),
            Self::Component => Some(Self::Subcomponent),
            Self::Subcomponent => None,
        }
    }
}

impl Message {
    /// MSH-12.1.
    pub fn version(&self) -> String {
        self.get(&VERSION).trim().to_owned()
    }

    /// Its segments in their groups.
    pub fn groups(&self) -> Group {
        let structure = self.structure(Standard::nearest(&self.version()));
        self.sorted_into(structure.unwrap_or(NO_STRUCTURE)).0
    }

    pub(in crate::formats::hl7) fn structure(
        &self,
        standard: &'static Standard,
    ) -> Option<(&'static str, &'static [Member])> {
        let [code, structure] = [1, 3].map(|number| self.get(&TYPE.component(number)));
        standard.structure([code.trim(), self.trigger().trim(), structure.trim()])
    }

    /// Whether HL7 defines its type and trigger, or leaves them to sites. A structure in MSH-9.3
    /// does not make up for a trigger that HL7 lacks.
    pub(in crate::formats::hl7) fn has_known_event(&self, standard: &'static Standard) -> bool {
        let (code, trigger) = (self.get(&TYPE), self.trigger());
        let (code, trigger) = (code.trim(), trigger.trim());
        let is_listed = trigger.is_empty() || is_trigger(trigger);
        code.starts_with('Z')
            || trigger.starts_with('Z')
            || standard.structure([code, trigger, ""]).is_some()
            || is_listed && self.structure(standard).is_some()
    }

    pub(in crate::formats::hl7) fn sorted_into(
        &self,
        structure: (&'static str, &'static [Member]),
    ) -> (Group, Vec<Departure>) {
        let line = |(place, (name, _))| Line {
            name,
            is_prior: name == "ORC" && self.fields_at(place).next() == Some("PR"),
        };
        sort_into_groups(
            structure,
            &Vec::from_iter(self.segments().enumerate().map(line)),
        )
    }

    /// The fields of a segment, from 1, as they are encoded.
    pub(in crate::formats::hl7) fn fields_at(&self, place: usize) -> impl Iterator<Item = &str> {
        let line = self.segments.text(place);
        let is_header = leading_name(line.as_bytes()).is_some_and(is_header);
        let separator = line.get(3..4).filter(|_| is_header);
        separator
            .into_iter()
            .chain(line.split(self.delimiters.field).skip(1))
    }

    /// Splits a field into repetitions, one of those into components, or one of those again.
    pub(in crate::formats::hl7) fn split<'a>(
        &self,
        raw: &'a str,
        into: Level,
    ) -> impl Iterator<Item = &'a str> + use<'a> {
        let separator = self.delimiters.levels()[into as usize + 1];
        raw.split(move |c| Some(c) == separator)
    }

    /// Whether it has more than separators and spaces.
    pub(in crate::formats::hl7) fn holds_a_value(&self, raw: &str) -> bool {
        let levels = self.delimiters.levels();
        raw.chars().any(|c| c != ' ' && !levels.contains(&Some(c)))
    }

    /// The data type of a field. That of OBX-5 is in OBX-2.
    pub(in crate::formats::hl7) fn data_type<'a>(
        &'a self,
        place: usize,
        defined: &'a str,
    ) -> Cow<'a, str> {
        match defined {
            "varies" if self.segments.text(place).starts_with("OBX") => {
                let named = self.fields_at(place).nth(1);
                self.value(
                    named
                        .filter(|it| it.len() <= MAX_TYPE_LENGTH)
                        .unwrap_or_default(),
                )
            }
            _ => Cow::Borrowed(defined),
        }
    }
}
