//! Moving each patient's dates back by their own number of days, and hiding ages over 89.

use std::collections::HashMap;

use jiff::ToSpan;
use jiff::civil::Date;

use super::pseudonyms::Pseudonyms;
use crate::PatientId;

/// More than a month, so that a date which states no day moves too.
const LEAST_DAYS: i64 = 32;
/// Bounds the memory of an export. Later patients' shifts follow from their main identifier alone.
const MOST_REMEMBERED: usize = 400_000;
pub const OLDEST_AGE: i16 = 90;

/// How far a patient's dates move, in days beyond the least.
#[derive(Clone, Copy, Default)]
pub struct Shift(u8);

#[derive(Clone, Copy)]
struct Remembered {
    shift: Shift,
    /// It was a patient's main identifier. Any other may be a placeholder that many share.
    is_main: bool,
}

/// The shifts of the patients seen so far, under a hash of each identifier. A patient thus keeps
/// theirs in a message that names them by another identifier, as a FHIR reference does.
#[derive(Default)]
pub struct Shifts(HashMap<[u8; 7], Remembered>);

impl Shifts {
    /// `identifiers` has the main one first.
    pub fn of(&mut self, identifiers: &[PatientId], pseudonyms: &Pseudonyms) -> Shift {
        let hash = |value: &str| pseudonyms.hash("shift", value);
        let key = |id: &PatientId| {
            let hash = hash(&id.value);
            std::array::from_fn(|index| hash[index + 1])
        };
        let keys: Vec<[u8; 7]> = identifiers.iter().map(key).collect();
        let remembered = |(place, key)| self.0.get(key).filter(|it| place == 0 || it.is_main);
        let known = keys.iter().enumerate().find_map(remembered);
        let main = identifiers.first().map_or("", |id| &id.value);
        let shift = known.map_or_else(|| Shift(hash(main)[0]), |it| it.shift);
        for (place, key) in keys.into_iter().enumerate() {
            if self.0.len() < MOST_REMEMBERED {
                let is_main = place == 0;
                let entry = self.0.entry(key).or_insert(Remembered { shift, is_main });
                if !entry.is_main {
                    entry.shift = shift;
                }
            }
        }
        shift
    }
}

impl Shift {
    /// Any date that could be the birth of somebody over 89 becomes the first day of one year.
    /// One in the far future is some other number, and gives `None`.
    pub fn apply(self, date: Date, today: Date) -> Option<Date> {
        if date.year() > today.year() + 50 {
            return None;
        }
        let year = today.year() - OLDEST_AGE;
        let moved = date
            .checked_sub((LEAST_DAYS + i64::from(self.0)).days())
            .ok()?;
        match moved.year() <= year {
            true => Date::new(year, 1, 1).ok(),
            false => Some(moved),
        }
    }
}
