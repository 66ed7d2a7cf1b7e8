//! The identifiers that stand for the patient: the one given, and those that messages link it to.

use std::collections::BTreeSet;

use crate::operations::operator::Refusal;
use pathways_format::{Issuer, Patient, PatientId};
use pathways_model::{MessageId, Private};

/// A shorter value would be found by chance, so only fields that identify a patient count for it.
const SHORTEST_WORD: usize = 4;

#[derive(Clone)]
pub struct PatientQuery {
    pub value: Private<String>,
    /// HL7 assigning authorities and FHIR systems. With none, any will do.
    pub authorities: Vec<String>,
    /// Do not follow merges.
    pub exact: bool,
}

/// How an identifier compares with the patient's, from the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// The same value, with nothing to say whose it is.
    Unsure,
    OtherAuthority,
    Yes,
}

#[derive(Clone, PartialEq)]
pub struct Sought {
    pub value: String,
    authorities: Vec<String>,
    /// It was given as `Patient/ID`, and so is nobody's number.
    is_resource: bool,
    /// From merges.
    pub merged: BTreeSet<PatientId>,
    /// The ids of the patient's FHIR resources.
    pub resources: BTreeSet<String>,
    /// Those that another patient's resource has too, so that a reference could mean either.
    pub contested: BTreeSet<String>,
    /// The record numbers of other people who have one of the values as a further identifier.
    pub strangers: BTreeSet<PatientId>,
    /// The messages that an earlier erasure by this value took for somebody else's.
    pub spared: BTreeSet<MessageId>,
}

impl Sought {
    pub fn new(query: &PatientQuery) -> Result<Self, Refusal> {
        let given = query.value.trim();
        let value = given.strip_prefix("Patient/").unwrap_or(given).to_owned();
        if !value.contains(char::is_alphanumeric) || value.contains(['^', '|']) {
            return Err(Refusal::invalid(
                "give the patient's identifier alone, such as 12345, and its assigning authority \
                 or system as the authority",
            ));
        }
        let is_resource = value != given;
        let may_be_resource = is_resource || query.authorities.is_empty();
        Ok(Self {
            resources: BTreeSet::from_iter(may_be_resource.then(|| value.clone())),
            value,
            authorities: query.authorities.clone(),
            is_resource,
            merged: BTreeSet::new(),
            contested: BTreeSet::new(),
            strangers: BTreeSet::new(),
            spared: BTreeSet::new(),
        })
    }

    /// Whether the value could well be one patient's number and the id of another's resource.
    pub fn is_plain_number(&self) -> bool {
        !self.is_resource && self.value.bytes().all(|byte| byte.is_ascii_digit())
    }

    /// An operator who names an authority or a resource may mean that other person.
    pub fn spares(&self, id: MessageId) -> bool {
        !self.is_resource && self.authorities.is_empty() && self.spared.contains(&id)
    }

    pub fn fit_of(&self, patient: &Patient) -> Fit {
        let fits = patient.identifiers.iter().map(|id| self.fit(id));
        let best = fits.max().unwrap_or(Fit::No);
        let is_stranger = (patient.record_number()).is_some_and(|id| self.strangers.contains(id));
        match best {
            Fit::Yes if is_stranger => Fit::Unsure,
            _ => best,
        }
    }

    pub fn fit(&self, id: &PatientId) -> Fit {
        let merged = self.merged.iter().filter(|it| it.value == id.value);
        let by_merge = merged
            .map(|it| self.fit_of_merged(&it.issuer, &id.issuer))
            .max();
        let is_given = |name: &str| {
            self.authorities
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name))
        };
        let own = match (&id.issuer, id.issuer.name()) {
            (Issuer::Server, _) if self.contested.contains(&id.value) => Fit::Unsure,
            (Issuer::Server, _) if self.resources.contains(&id.value) => Fit::Yes,
            _ if id.value != self.value || self.is_resource => Fit::No,
            (_, None) => self.fit_of_bare_value(),
            (_, Some(name)) if self.authorities.is_empty() || is_given(name) => Fit::Yes,
            (_, Some(_)) => Fit::OtherAuthority,
        };
        own.max(by_merge.unwrap_or(Fit::No))
    }

    fn fit_of_merged(&self, known: &Issuer, found: &Issuer) -> Fit {
        match (known, found) {
            _ if known == found => Fit::Yes,
            (Issuer::Server, _) | (_, Issuer::Server) => Fit::No,
            (Issuer::Authority(_), Issuer::Authority(_)) => Fit::OtherAuthority,
            _ => self.fit_of_bare_value(),
        }
    }

    /// An operator who names an authority has said that the value alone is not enough.
    pub fn fit_of_bare_value(&self) -> Fit {
        match self.authorities.is_empty() {
            true => Fit::Yes,
            false => Fit::Unsure,
        }
    }

    /// Every value, to rule out most messages without parsing them.
    pub fn values(&self) -> impl Iterator<Item = &str> {
        let merged = self.merged.iter().map(|id| &id.value);
        let all = [&self.value]
            .into_iter()
            .chain(merged)
            .chain(&self.resources);
        all.map(String::as_str)
    }

    /// The values that are not only the id of a resource.
    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        let merged = self.merged.iter().filter(|id| id.issuer != Issuer::Server);
        let given = (!self.is_resource).then_some(self.value.as_str());
        given.into_iter().chain(merged.map(|id| id.value.as_str()))
    }

    /// Whether the text could hold one of the values, however its format escapes them.
    pub fn may_be_in(&self, text: &str) -> bool {
        self.values().any(|value| {
            let runs = value.split(|c: char| !c.is_ascii_alphanumeric());
            text.contains(runs.max_by_key(|run| run.len()).unwrap_or_default())
        })
    }

    /// Whether the text has one of the identifiers as a word of its own, or refers to a resource.
    pub fn is_in(&self, text: &str) -> bool {
        let mut long = self.numbers().filter(|value| value.len() >= SHORTEST_WORD);
        let mut own = self.resources.difference(&self.contested);
        long.any(|value| has_word(text, value))
            || own.any(|id| has_word(text, &format!("Patient/{id}")))
    }
}

/// `12345` is a word in `mrn:12345` and `12345.pdf`, but not in `123456` or `0.12345`.
pub fn has_word(text: &str, word: &str) -> bool {
    let goes_on = |beside: &mut dyn Iterator<Item = char>| match beside.next() {
        Some('.' | '-') => beside.next().is_some_and(|c| c.is_ascii_digit()),
        next => next.is_some_and(char::is_alphanumeric),
    };
    text.match_indices(word).any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + word.len()..]);
        let follows_escape = ["\\n", "\\r", "\\t", "%7C"]
            .iter()
            .any(|it| before.ends_with(it));
        (follows_escape || !goes_on(&mut before.chars().rev())) && !goes_on(&mut after.chars())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn part_of_a_longer_number_is_no_word() {
        for text in [
            "12345",
            "mrn:12345",
            "visit-12345",
            "12345.pdf",
            "a\\n12345",
        ] {
            assert!(has_word(text, "12345"), "{text}");
        }
        for text in ["123456", "A12345", "0.12345", "12345-6"] {
            assert!(!has_word(text, "12345"), "{text}");
        }
    }
}
