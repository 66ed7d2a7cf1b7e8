//! What a feed's messages have in them, counted, and written as a profile that they pass.
//!
//! A profile is meant to be committed and shared, so it holds no value that could be one patient's:
//! a code is written only if HL7 lists it, or if it was seen for many different patients. Of a few
//! patients' messages, even HL7's codes would tell their sex or religion, so none is written.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::profile::is_type_name;
use super::{MAX_VIOLATIONS, Profile, may_be_named};
use crate::Parsed;
use crate::formats::hl7::message::Level;
use crate::formats::hl7::standard::{Field, Standard, field_name};
use crate::formats::hl7::{Message, Path};
use pathways_model::Check;

const MIN_PATIENTS: usize = 10;
/// A field with more different codes than this is not listed.
const MAX_CODES: usize = 200;
const MAX_CODE_LENGTH: usize = 20;
const MAX_FIELDS: usize = 200;
const CODED_TYPES: [&str; 5] = ["ID", "IS", "CE", "CWE", "CNE"];
/// County, country, and the tables of places and people: their codes say who or where.
const IDENTIFYING_TABLES: [u16; 7] = [10, 133, 288, 289, 302, 303, 304];
const PATIENT: Path = Path::field(*b"PID", 3);

#[derive(Default)]
pub struct Survey {
    messages: Sightings,
    types: BTreeMap<String, MessageType>,
    has_unlisted_types: bool,
    segments: BTreeMap<String, SegmentUse>,
    /// The standard, without the checks that some message fails.
    passed: Profile,
}

#[derive(Default)]
struct MessageType {
    seen: Sightings,
    /// In how many of its messages each segment is.
    segments: BTreeMap<String, u64>,
}

#[derive(Default)]
struct SegmentUse {
    count: u64,
    fields: BTreeMap<usize, FieldUse>,
}

#[derive(Default)]
struct FieldUse {
    count: u64,
    longest: usize,
    codes: BTreeMap<String, Sightings>,
    has_other_values: bool,
}

#[derive(Default)]
struct Sightings {
    count: u64,
    is_standard: bool,
    /// Hashes, and no more than it takes.
    patients: BTreeSet<u64>,
}

impl Sightings {
    fn add(&mut self, patient: u64, is_standard: bool) {
        self.count += 1;
        self.is_standard |= is_standard;
        if self.patients.len() < MIN_PATIENTS {
            self.patients.insert(patient);
        }
    }

    fn may_be_written(&self) -> bool {
        self.is_standard || self.patients.len() >= MIN_PATIENTS
    }
}

/// A value that is safe in quotes and in a comment, and short enough to be a code.
fn is_code_like(value: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "^-_./<>=+%*#".contains(c);
    value.len() <= MAX_CODE_LENGTH && value.chars().all(is_plain)
}

impl Survey {
    pub fn messages(&self) -> u64 {
        self.messages.count
    }

    pub fn add(&mut self, message: &Message) {
        self.ignore_checks_failed_by(message);
        let mut patient = DefaultHasher::new();
        message.get(&PATIENT).hash(&mut patient);
        let (patient, standard) = (patient.finish(), Standard::nearest(&message.version()));
        self.messages.add(patient, false);
        let mut names = BTreeSet::new();
        for (place, (name, _)) in message
            .segments()
            .enumerate()
            .filter(|(_, it)| may_be_named(it.0))
        {
            names.insert(name);
            let segment = self.segments.entry(name.to_owned()).or_default();
            segment.count += 1;
            for (raw, number) in message.fields_at(place).zip(1..=MAX_FIELDS) {
                if message.holds_a_value(raw) && (name != "MSH" || number > 2) {
                    let defined = standard.fields(name).get(number - 1);
                    (segment.fields.entry(number).or_default()).add(message, raw, defined, patient);
                }
            }
        }
        let event = (message.event()).filter(|it| is_code_like(it) && is_type_name(it));
        let has_room =
            |event: &String| self.types.len() < MAX_CODES || self.types.contains_key(event);
        let Some(event) = event.filter(has_room) else {
            self.has_unlisted_types = true;
            return;
        };
        let is_standard = standard.structure(two_parts(&event)).is_some();
        let own = self.types.entry(event).or_default();
        own.seen.add(patient, is_standard);
        for name in names {
            *own.segments.entry(name.to_owned()).or_default() += 1;
        }
    }

    /// A full list of violations may hide others, so it checks again without those.
    fn ignore_checks_failed_by(&mut self, message: &Message) {
        loop {
            let violations = message.violations(&self.passed);
            let failed = BTreeSet::from_iter(violations.iter().map(|it| it.check));
            self.passed.ignore.extend(failed);
            if violations.len() < MAX_VIOLATIONS {
                return self.passed.ignore.sort();
            }
        }
    }

    /// The profile as YAML, with the counts in comments.
    pub fn profile(&self) -> String {
        let mut lines = vec![
            format!(
                "# Made from {} messages, which all pass it. Review it before you use it:",
                self.messages.count
            ),
            "# a field that each of them had may still be optional, and a code may be missing."
                .to_owned(),
        ];
        let shows_codes = self.messages.may_be_written();
        if !shows_codes {
            lines.push(format!(
                "# They are of fewer than {MIN_PATIENTS} patients, so no codes are written."
            ));
        }
        let has_unlisted =
            self.has_unlisted_types || !self.types.values().all(|it| it.seen.may_be_written());
        let types = || self.types.iter().filter(|(_, it)| it.seen.may_be_written());
        if !self.passed.ignore.is_empty() {
            let checks = Vec::from_iter(self.passed.ignore.iter().map(Check::to_string));
            lines.push("\n# The checks of the standard that some of them fail.".to_owned());
            lines.push(format!("ignore: [{}]", checks.join(", ")));
        }
        lines.push(match has_unlisted {
            true => "\n# Some types are too rare to be written here, so any is allowed.".to_owned(),
            false => format!("\ntypes: {}", quoted(types().map(|(name, _)| name))),
        });
        lines.extend(types().next().map(|_| "\nbyType:".to_owned()));
        types().for_each(|(name, own)| own.write(name, &mut lines));
        lines.push("\nfields:".to_owned());
        for (name, segment) in &self.segments {
            let line = |(number, field): (&usize, &FieldUse)| {
                field.line(&format!("{name}-{number}"), segment.count, shows_codes)
            };
            lines.extend(segment.fields.iter().map(line));
        }
        lines.join("\n") + "\n"
    }
}

fn two_parts(event: &str) -> [&str; 3] {
    match event.split_once('^') {
        // Any trigger makes an acknowledgement, so only HL7's own form of one is taken as HL7's.
        Some(("ACK", trigger)) if trigger.len() > 3 => [""; 3],
        Some((code, trigger)) => [code, trigger, ""],
        None => [event, "", ""],
    }
}

impl MessageType {
    fn write(&self, name: &str, lines: &mut Vec<String>) {
        lines.push(format!("  \"{name}\": # {} messages", self.seen.count));
        lines.push("    segments:".to_owned());
        // Rules for a type without a trigger also hold for the messages that have one.
        let may_require = name.contains('^');
        for (segment, &count) in &self.segments {
            let usage = if may_require && count == self.seen.count {
                "required"
            } else {
                "optional"
            };
            lines.push(format!(
                "      {segment}: {usage} # {}",
                share(count, self.seen.count)
            ));
        }
    }
}

impl FieldUse {
    fn add(&mut self, message: &Message, raw: &str, defined: Option<&Field>, patient: u64) {
        self.count += 1;
        let is_identifying = |it: &Field| {
            it.table
                .is_some_and(|table| IDENTIFYING_TABLES.contains(&table))
        };
        let is_coded = |it: &&Field| CODED_TYPES.contains(&it.data_type) && !is_identifying(it);
        let coded = defined.filter(is_coded);
        for raw in message.split(raw, Level::Repetition) {
            self.longest = self.longest.max(message.text_of(raw).chars().count());
            let value = message.value(raw);
            let code = value.trim();
            let has_room = self.codes.len() < MAX_CODES || self.codes.contains_key(code);
            match coded {
                _ if crate::is_blank(code) => {}
                Some(field) if is_code_like(code) && has_room => {
                    let is_listed = field.lists(code);
                    self.codes
                        .entry(code.to_owned())
                        .or_default()
                        .add(patient, is_listed);
                }
                _ => self.has_other_values = true,
            }
        }
    }

    fn line(&self, path: &str, segments: u64, shows_codes: bool) -> String {
        let mut rules = vec![format!("required: {}", self.count == segments)];
        let written = (self.codes.iter()).filter(|(_, it)| shows_codes && it.may_be_written());
        let written = Vec::from_iter(written);
        let is_whole = !self.has_other_values && written.len() == self.codes.len();
        if is_whole && !written.is_empty() {
            rules.push(format!("values: {}", quoted(self.codes.keys())));
        }
        let mut notes = Vec::from_iter(field_name(path).map(str::to_owned));
        notes.push(format!(
            "{}, up to {} long",
            share(self.count, segments),
            self.longest
        ));
        let counts = written
            .iter()
            .map(|(code, it)| format!("{code} {}", it.count));
        let others = (!is_whole).then(|| "others".to_owned());
        notes
            .extend((!written.is_empty()).then(|| Vec::from_iter(counts.chain(others)).join(", ")));
        format!(
            "  {path}: {{ {} }} # {}",
            rules.join(", "),
            notes.join("; ")
        )
    }
}

fn quoted<'a>(codes: impl Iterator<Item = &'a String>) -> String {
    format!(
        "[{}]",
        Vec::from_iter(codes.map(|it| format!("\"{it}\""))).join(", ")
    )
}

/// Only all is 100%.
fn share(part: u64, whole: u64) -> String {
    format!("in {}%", (100 * part / whole).max(1))
}
