//! What the messages that were found say of who the patient is: which further identifiers are
//! theirs, and which people only share one with them.

use std::collections::{BTreeMap, BTreeSet};

use super::judge::Judgement;
use super::sought::{Fit, Sought};
use pathways_format::{Issuer, Patient, PatientId};

pub struct Links<'a> {
    pub sought: &'a Sought,
    /// The messages that were taken for the patient's.
    pub own: Vec<&'a Judgement>,
}

impl<'a> Links<'a> {
    /// What is sought, with the other sides of its merges and the ids of its FHIR resources.
    pub fn followed(&self, exact: bool) -> Sought {
        let mut next = self.sought.clone();
        for (one, other) in self.patients().flat_map(|patient| &patient.same) {
            let is_own = self.is_own(one);
            if is_resource(one) != is_resource(other) {
                next.resources.extend(is_own.then(|| other.value.clone()));
            } else if !exact && is_own != self.is_own(other) {
                next.merged.insert(if is_own { other } else { one }.clone());
            }
        }
        next
    }

    /// Whether merges lead to two numbers of one authority that both remain in use, as they do when
    /// a temporary number is given out again.
    pub fn lead_to_two_patients(&self) -> bool {
        let pairs = self.as_first_named().flat_map(|patient| &patient.same);
        let is_own_number = |id: &PatientId| !is_resource(id) && self.is_own(id);
        let merges =
            Vec::from_iter(pairs.filter(|(new, old)| is_own_number(new) && is_own_number(old)));
        let retired = BTreeSet::from_iter(merges.iter().map(|(_, old)| &old.value));
        let mut in_use = BTreeSet::from_iter(merges.iter().map(|(new, _)| new));
        in_use.retain(|id| !retired.contains(&id.value));
        BTreeSet::from_iter(in_use.iter().map(|id| &id.issuer)).len() < in_use.len()
    }

    /// The ids of resources that are sought, and that a Patient with other identifiers has. Senders
    /// reuse an id such as `1` for every patient, and a number may equal another's id.
    pub fn contested_resources(&self) -> BTreeSet<String> {
        let has_number = |patient: &Patient| {
            let mut ids = patient.identifiers.iter();
            ids.any(|id| !is_resource(id) && self.is_own(id))
        };
        if !self.sought.is_plain_number() && !self.patients().any(has_number) {
            return BTreeSet::new();
        }
        let others = (self.patients()).filter(|it| it.identifiers.len() > 1 && !has_number(it));
        let ids = others.flat_map(|patient| &patient.identifiers);
        let contested =
            ids.filter(|id| is_resource(id) && self.sought.resources.contains(&id.value));
        contested.map(|id| id.value.clone()).collect()
    }

    /// The record numbers that stand beside the value, where one authority has given out several.
    /// The value is then a placeholder, or another kind of number that equals the patient's.
    pub fn strangers(&self) -> BTreeSet<PatientId> {
        // `None` stands for the patient's own.
        let mut by_issuer: BTreeMap<&Issuer, BTreeSet<Option<&PatientId>>> = BTreeMap::new();
        for id in self.as_first_named().filter_map(Patient::record_number) {
            let other = (!self.is_own(id)).then_some(id);
            by_issuer.entry(&id.issuer).or_default().insert(other);
        }
        let several = by_issuer.into_values().filter(|people| people.len() > 1);
        several.flatten().flatten().cloned().collect()
    }

    fn patients(&self) -> impl Iterator<Item = &'a Patient> {
        let all = self.own.iter().copied().flat_map(|it| &it.patients);
        all.filter(|patient| self.sought.fit_of(patient) == Fit::Yes)
    }

    /// Leaves out the outputs, in which a transform may have given the patient another number.
    fn as_first_named(&self) -> impl Iterator<Item = &'a Patient> {
        let all = self.own.iter().copied().flat_map(Judgement::first_patients);
        all.filter(|patient| self.sought.fit_of(patient) == Fit::Yes)
    }

    fn is_own(&self, id: &PatientId) -> bool {
        self.sought.fit(id) == Fit::Yes
    }
}

fn is_resource(id: &PatientId) -> bool {
    id.issuer == Issuer::Server
}
