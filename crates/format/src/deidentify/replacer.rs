//! What becomes of one value, by the kind of thing that belongs in its place.

use std::collections::HashSet;

use jiff::civil::Date;

use super::dates::{Shift, Shifts};
use super::pseudonyms::Pseudonyms;
use super::{codes, numbers};
use crate::PatientId;
use crate::formats::hl7::time::Time;

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    Identifier,
    Uuid,
    /// Of a person or a town.
    Name,
    Organization,
    Street,
    /// A telephone number or an e-mail address.
    Contact,
    AreaCode,
    LocalNumber,
    Zip {
        country: &'a str,
    },
    State,
    Hl7Time,
    IsoTime,
    /// Replaced, unless it is known to be safe.
    Code {
        system: &'a str,
    },
    /// Left out, unless it is a word that the standards use as a code.
    Word,
    /// The address of a code system or of a kind of identifier.
    System,
    Unit,
    /// `most` stands for any higher value.
    Number {
        most: Option<f64>,
    },
    /// Text that stays only if it is a number, a range or a word such as "negative".
    Result {
        most: Option<f64>,
    },
}

/// Replaces the values of one message.
pub struct Replacer<'a> {
    pseudonyms: &'a Pseudonyms,
    shifts: &'a mut Shifts,
    today: Date,
    /// That of the patient whom the values are about.
    pub shift: Shift,
    /// The words and numbers of the message's names and identifiers, in lower case.
    identifying: HashSet<String>,
    is_collecting: bool,
}

impl<'a> Replacer<'a> {
    pub fn new(pseudonyms: &'a Pseudonyms, shifts: &'a mut Shifts, today: Date) -> Self {
        Self {
            pseudonyms,
            shifts,
            today,
            shift: Shift::default(),
            identifying: HashSet::new(),
            is_collecting: true,
        }
    }

    /// The first run only collects the message's names and identifiers, so that the second knows
    /// them where they pass for a code or a number.
    pub fn twice<T>(&mut self, rewrite: impl Fn(&mut Self) -> T) -> T {
        rewrite(self);
        self.is_collecting = false;
        rewrite(self)
    }

    pub fn shift_of(&mut self, identifiers: &[PatientId]) -> Shift {
        self.shifts.of(identifiers, self.pseudonyms)
    }

    /// `None` leaves the value out.
    pub fn replace(&mut self, kind: Kind, value: &str) -> Option<String> {
        let value = Some(value.trim()).filter(|value| !value.is_empty())?;
        if self.is_collecting {
            self.collect(kind, value);
            return None;
        }
        let made_up = self.pseudonyms;
        let keep_if =
            |is_safe: bool| (is_safe && !self.identifies(value)).then(|| value.to_owned());
        match kind {
            Kind::Identifier => Some(made_up.identifier(value)),
            Kind::Uuid => Some(made_up.uuid(value)),
            Kind::Name | Kind::Organization => Some(made_up.name(value)),
            Kind::Street => Some(made_up.street(value)),
            Kind::Contact => Some(made_up.contact(value)),
            Kind::AreaCode => Some("555".to_owned()),
            Kind::LocalNumber => Some(made_up.local_number(value)),
            Kind::Zip { country } => numbers::zip_area(value, country),
            Kind::State => keep_if(codes::is_state(value)),
            Kind::Hl7Time => Some(self.shifted(value.parse().ok()?)?.to_string()),
            Kind::IsoTime => Some(self.shifted(Time::from_iso(value).ok()?)?.to_iso()),
            Kind::Code { system } => {
                keep_if(codes::is_code(value, system)).or_else(|| Some(made_up.identifier(value)))
            }
            Kind::Word => codes::is_word(value).then(|| value.to_owned()),
            Kind::System => keep_if(codes::is_standard_system(value))
                .or_else(|| Some(format!("urn:uuid:{}", made_up.uuid(value)))),
            Kind::Unit => keep_if(codes::is_unit(value)),
            Kind::Number { most } => self.number(value, most),
            Kind::Result { most } => self.number(value, most).or_else(|| {
                keep_if(codes::is_word(value) || most.is_none() && numbers::is_range(value))
            }),
        }
    }

    fn number(&self, value: &str, most: Option<f64>) -> Option<String> {
        let shown = numbers::measurement(value).filter(|_| !self.identifies(value))?;
        match most {
            Some(most) if value.parse::<f64>().ok()? > most => Some(most.to_string()),
            _ => Some(shown),
        }
    }

    fn shifted(&self, time: Time) -> Option<Time> {
        Some(time.on(self.shift.apply(time.date(), self.today)?))
    }

    fn collect(&mut self, kind: Kind, value: &str) {
        match kind {
            Kind::Name => self.identifying.extend(words(value)),
            Kind::Identifier | Kind::Contact | Kind::LocalNumber | Kind::Zip { .. } => {
                let numbers = words(value).filter(|word| numbers::is_digits(word));
                self.identifying.extend(numbers.chain(joined(value)));
            }
            _ => {}
        }
    }

    fn identifies(&self, value: &str) -> bool {
        let mut candidates = words(value).chain(joined(value).filter(|_| !value.contains('.')));
        candidates.any(|word| self.identifying.contains(&word))
    }
}

fn words(value: &str) -> impl Iterator<Item = String> {
    value
        .split(|c: char| !c.is_alphanumeric())
        .filter_map(joined)
}

/// The letters and digits, unless they are so few that they would match by chance.
fn joined(value: &str) -> Option<String> {
    let joined = value.replace(|c: char| !c.is_alphanumeric(), "");
    let least = if numbers::is_digits(&joined) { 4 } else { 3 };
    (joined.len() >= least).then(|| joined.to_lowercase())
}
