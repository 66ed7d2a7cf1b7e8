//! Checking a message against the standard and a site's profile.
//!
//! As HL7 tells receivers to, it passes over fields and components that are not defined.

mod profile;
mod segments;
mod survey;
mod values;

use super::Message;
use super::message::Level;
use super::names::{Name, is_header, is_known, leading_name};
use super::standard::{Field, Standard};
use crate::{Parsed, refusal};
use pathways_model::{Check, Fault, Violation};
pub use profile::Profile;
use profile::{FieldKey, Rule, Rules};
pub use survey::Survey;

/// The code of a message that its channel's `validate` refuses.
pub const INVALID: &str = "invalid-message";

const MAX_VIOLATIONS: usize = 100;
/// So many are spelt out where a failure is listed.
const VIOLATIONS_IN_HINT: usize = 3;
const NULL: &str = "\"\"";
/// The standard's own codes outgrow the lengths of MSH-9 and MSH-12.
const OUTGROWN: [FieldKey; 2] = [FieldKey(*b"MSH", [9, 0, 0]), FieldKey(*b"MSH", [12, 0, 0])];

impl Message {
    /// The first hundred rules that it breaks: those on the message as a whole, then field by field.
    pub fn violations(&self, profile: &Profile) -> Vec<Violation> {
        let version = profile
            .version
            .as_ref()
            .map_or_else(|| self.version(), |it| it.0.clone());
        let event = self.event().unwrap_or_default();
        let mut validator = Validator {
            message: self,
            profile,
            standard: Standard::nearest(&version),
            rules: &profile.rules_for(&event),
            found: Vec::new(),
        };
        validator.check_header(&version, &event);
        validator.check_segments();
        for (place, (name, occurrence)) in self.segments().enumerate() {
            if let Some(name) = leading_name(name.as_bytes()).filter(|_| !validator.is_full()) {
                validator.check_fields(place, name, occurrence);
            }
        }
        validator.found
    }

    pub(super) fn check_against(&self, profile: &Profile) -> Result<(), Fault> {
        let violations = self.violations(profile);
        let lines = Vec::from_iter(violations.iter().map(Violation::to_string));
        let mut hint = lines[..lines.len().min(VIOLATIONS_IN_HINT)].join("; ");
        match lines.len() {
            0 => return Ok(()),
            1..=VIOLATIONS_IN_HINT => {}
            count => hint += &format!("; and {} more", count - VIOLATIONS_IN_HINT),
        }
        let mut fault = refusal(INVALID, hint).with_detail(lines.join("\n"));
        fault.summary.location = violations
            .first()
            .map(Violation::path)
            .filter(|it| !it.is_empty());
        Err(Fault {
            violations,
            ..fault
        })
    }
}

struct Validator<'a> {
    message: &'a Message,
    profile: &'a Profile,
    standard: &'static Standard,
    rules: &'a Rules,
    found: Vec<Violation>,
}

/// A field or a part of one, with what the standard says of it.
#[derive(Clone, Copy)]
struct Place {
    occurrence: usize,
    key: FieldKey,
    /// 0 for the field as a whole.
    repetition: usize,
    defined: Option<&'static Field>,
}

impl Place {
    fn data_type(self) -> &'static str {
        self.defined.map_or("", |it| it.data_type)
    }
}

impl<'a> Validator<'a> {
    fn is_full(&self) -> bool {
        self.found.len() >= MAX_VIOLATIONS
    }

    fn follows(&self, check: Check) -> bool {
        !self.profile.ignore.contains(&check)
    }

    fn note(&mut self, check: Check, segment: &str, numbers: Vec<usize>, text: String) {
        let segment = segment.to_owned();
        if !self.is_full() {
            self.found.push(Violation {
                check,
                segment,
                numbers,
                text,
            });
        }
    }

    fn note_at(&mut self, check: Check, place: Place, text: &str) {
        let FieldKey(name, [field, component, subcomponent]) = place.key;
        let numbers = [
            place.occurrence,
            field,
            place.repetition,
            component,
            subcomponent,
        ];
        let numbers = numbers
            .into_iter()
            .take_while(|number| *number > 0)
            .collect();
        let text = match place.defined {
            Some(field) => format!("({}) {text}", field.name),
            None => text.to_owned(),
        };
        self.note(check, &String::from_utf8_lossy(&name), numbers, text);
    }

    fn check_header(&mut self, version: &str, event: &str) {
        if self.follows(Check::Version) && !version.is_empty() && !Standard::covers(version) {
            let text = "(Version ID) is not a version from 2.3 to 2.8.2".to_owned();
            self.note(Check::Version, "MSH", vec![1, 12], text);
        }
        let is_defined = || self.message.has_known_event(self.standard);
        let text = match self.profile.allows(event) {
            Some(false) => "is not one of the profile's types",
            None if self.follows(Check::Event) && !event.is_empty() && !is_defined() => {
                "is not a type and trigger that HL7 defines"
            }
            _ => return,
        };
        self.note(
            Check::Event,
            "MSH",
            vec![1, 9],
            format!("(Message type) {text}"),
        );
    }

    fn check_fields(&mut self, position: usize, name: Name, occurrence: usize) {
        let segment = Place {
            occurrence,
            key: FieldKey(name, [0; 3]),
            repetition: 0,
            defined: None,
        };
        let defined = self.standard.fields(&String::from_utf8_lossy(&name));
        let values = self.message.fields_at(position);
        for (place, raw) in self.parts(segment, defined, values) {
            let holds_delimiters = is_header(name) && place.key.1[0] <= 2;
            if !holds_delimiters && self.is_present(place, raw) {
                let data_type = self.message.data_type(position, place.data_type());
                self.check_repetitions(place, raw, &data_type);
            }
        }
    }

    /// Each part that the standard or the profile has rules for, with its value.
    fn parts(
        &self,
        whole: Place,
        defined: &'static [Field],
        mut values: impl Iterator<Item = &'a str>,
    ) -> Vec<(Place, &'a str)> {
        let last_rule = self.rules.within(whole.key).next_back();
        let count = last_rule.map_or(0, |(key, _)| key.1[whole.key.depth()]);
        let part = |number: usize| {
            let (key, defined) = (whole.key.part(number), defined.get(number - 1));
            (
                Place {
                    key,
                    defined,
                    ..whole
                },
                values.next().unwrap_or_default(),
            )
        };
        (1..=count.max(defined.len())).map(part).collect()
    }

    fn rule(&self, place: Place) -> &'a Rule {
        static NONE: Rule = Rule {
            required: None,
            repeats: None,
            data_type: None,
            max_length: None,
            values: None,
        };
        self.rules.fields.get(&place.key).unwrap_or(&NONE)
    }

    /// What the standard says of the place, unless the profile leaves that check out.
    fn defined(&self, place: Place, check: Check) -> Option<&'static Field> {
        place.defined.filter(|_| self.follows(check))
    }

    /// Notes a value that is missing. One whose part the profile requires is required too.
    fn is_present(&mut self, place: Place, raw: &str) -> bool {
        let is_present = self.message.holds_a_value(raw);
        let is_required = || {
            self.defined(place, Check::Required)
                .is_some_and(|it| it.is_required)
                || self
                    .rules
                    .within(place.key)
                    .any(|(_, it)| it.required == Some(true))
        };
        if !is_present && self.rule(place).required.unwrap_or_else(is_required) {
            self.note_at(Check::Required, place, "is required");
        }
        is_present
    }

    fn check_repetitions(&mut self, field: Place, raw: &'a str, data_type: &str) {
        let by_standard = self
            .defined(field, Check::Repetition)
            .is_none_or(|it| it.repeats);
        let repeats = self.rule(field).repeats.unwrap_or(by_standard);
        for (raw, repetition) in self.message.split(raw, Level::Repetition).zip(1..) {
            let place = Place {
                repetition,
                ..field
            };
            if !self.message.holds_a_value(raw) {
                continue;
            } else if repetition > 1 && !repeats {
                return self.note_at(Check::Repetition, place, "may not repeat");
            }
            self.check_value(place, raw, data_type, Level::Repetition);
        }
    }

    fn check_value(&mut self, place: Place, raw: &'a str, data_type: &str, level: Level) {
        if raw == NULL || self.is_full() {
            return;
        }
        let (message, rule) = (self.message, self.rule(place));
        let data_type = (rule.data_type.as_ref()).map_or(data_type, |own| own.0.as_str());
        let value = message.value(raw);
        let value = Some(value.trim()).filter(|it| !it.is_empty() && *it != NULL);
        if let Some(value) = value {
            self.check_code(place, value);
        }
        if let Some(expected) = value.and_then(|it| values::expected_instead(it, data_type))
            && (rule.data_type.is_some() || self.follows(Check::Type))
        {
            self.note_at(Check::Type, place, &format!("is not {expected}"));
        }
        self.check_length(place, raw);
        let Some(below) = level.below() else { return };
        // The first component of a TS has just been checked as the time.
        let defined = if data_type == "TS" {
            &[]
        } else {
            self.standard.components(data_type)
        };
        for (part, raw) in self.parts(place, defined, message.split(raw, below)) {
            if self.is_present(part, raw) {
                self.check_value(part, raw, part.data_type(), below);
            }
        }
    }

    fn check_code(&mut self, place: Place, code: &str) {
        let lacks = |codes: &[String]| !codes.iter().any(|it| it == code);
        let text = match (&self.rule(place).values, self.defined(place, Check::Table)) {
            (Some(own), _) if !own.is_empty() && lacks(own) => {
                "is not one of the profile's values".into()
            }
            (None, Some(field)) if field.allowed_codes().is_some_and(lacks) => {
                format!(
                    "is not in HL7's table {:04}",
                    field.table.unwrap_or_default()
                )
            }
            _ => return,
        };
        self.note_at(Check::Table, place, &text);
    }

    fn check_length(&mut self, place: Place, raw: &str) {
        let rule = self.rule(place);
        let by_standard = self.defined(place, Check::Length).filter(|field| {
            let is_long = field.max_length.is_some_and(|most| raw.len() > most);
            let is_own_code = rule.values.iter().flatten().any(|it| it == raw);
            is_long && !OUTGROWN.contains(&place.key) && !is_own_code && !field.lists(raw)
        });
        let most = rule.max_length.or_else(|| by_standard?.max_length);
        if let Some(most) = most.filter(|most| self.message.text_of(raw).chars().count() > *most) {
            self.note_at(Check::Length, place, &format!("is longer than {most}"));
        }
    }
}

/// A name that HL7 does not define may be the start of a line of free text, and so content.
fn may_be_named(segment: &str) -> bool {
    leading_name(segment.as_bytes()).is_some_and(is_known)
}
