//! Checking which segments a message has, and their order.

use super::profile::{SegmentName, Usage};
use super::{Validator, may_be_named};
use crate::formats::hl7::Path;
use crate::formats::hl7::groups::Departure;
use crate::formats::hl7::names::leading_name;
use crate::formats::hl7::standard::Member;
use pathways_model::Check;

impl Validator<'_> {
    pub(super) fn check_segments(&mut self) {
        let names = Vec::from_iter(self.message.segments());
        let structure = self.message.structure(self.standard);
        if let Some(structure) = structure.filter(|_| self.follows(Check::Structure)) {
            for departure in self.message.sorted_into(structure).1 {
                match departure {
                    _ if self.is_full() => break,
                    Departure::Unexpected(place) => self.note_unexpected(structure, &names, place),
                    Departure::Missing(name, place) => {
                        self.note_missing(structure.0, name, &names[..place])
                    }
                }
            }
        }
        for (SegmentName(name), usage) in &self.rules.segments {
            let is_there = self.message.position(&Path::field(*name, 1)).is_some();
            let name = String::from_utf8_lossy(name);
            let is_noted = self
                .found
                .iter()
                .any(|it| it.segment == name && it.check == Check::Structure);
            let text = match usage {
                Usage::Required if !is_there && !is_noted => {
                    "is missing, and the profile requires it"
                }
                Usage::Forbidden if is_there => "is forbidden by the profile",
                _ => continue,
            };
            self.note(Check::Structure, &name, vec![1], text.to_owned());
        }
    }

    fn usage(&self, segment: &str) -> Option<Usage> {
        let name = SegmentName(leading_name(segment.as_bytes())?);
        self.rules.segments.get(&name).copied()
    }

    fn note_unexpected(
        &mut self,
        (structure, members): (&str, &[Member]),
        names: &[(&str, usize)],
        place: usize,
    ) {
        let (name, occurrence) = names[place];
        let has_a_place = members.iter().any(|it| it.holds(name));
        let text = match self.usage(name) {
            Some(Usage::Optional | Usage::Forbidden) => return,
            _ if has_a_place => format!("is out of order, or one too many, in {structure}"),
            Some(Usage::Required) => return,
            None if may_be_named(name) => format!("is not a segment of {structure}"),
            None => {
                let text = format!("segment {} has a name that HL7 does not define", place + 1);
                return self.note(Check::Structure, "", Vec::new(), text);
            }
        };
        self.note(Check::Structure, name, vec![occurrence], text);
    }

    /// `before` are the segments that stand before the gap.
    fn note_missing(&mut self, structure: &str, choice: &str, before: &[(&str, usize)]) {
        let name = choice.split('|').next().unwrap_or(choice);
        if matches!(self.usage(name), Some(Usage::Optional | Usage::Forbidden)) {
            return;
        }
        let earlier = before.iter().filter(|(each, _)| *each == name).count();
        let text = format!(
            "is missing, and {structure} requires it after segment {}",
            before.len()
        );
        self.note(Check::Structure, name, vec![earlier + 1], text);
    }
}
