//! The patients in an HL7 message: one for each PID segment, with the MRG that follows it.

use super::{Issuer, Patient, PatientId};
use crate::Parsed;
use crate::formats::hl7::{Element, Message};

const PID_FIELDS: [usize; 3] = [3, 2, 4];
const MRG_FIELDS: [usize; 3] = [1, 4, 2];

/// The events in which MRG holds an earlier number of the same person. In others, such as the move
/// of an account, it names somebody else.
const MERGES: [&str; 7] = ["A18", "A30", "A34", "A36", "A39", "A40", "A47"];

/// An identifier with its type, such as `MR`.
type Typed = (PatientId, String);

pub(super) fn is_patient_path(path: &str) -> bool {
    let field = path.split(['.', '[']).next().unwrap_or_default();
    let is_among = |segment: &str, numbers: [usize; 3]| {
        (numbers.iter()).any(|number| field == format!("{segment}-{number}"))
    };
    is_among("PID", PID_FIELDS) || is_among("MRG", MRG_FIELDS)
}

pub(crate) fn patients(message: &Message) -> Vec<Patient> {
    let event = message.event().unwrap_or_default();
    let is_merge = MERGES.iter().any(|trigger| event.ends_with(trigger));
    let (mut patients, mut current) = (Vec::new(), Vec::new());
    for (name, segment) in message.known_segments() {
        match name {
            "PID" => {
                current = identifiers(segment, PID_FIELDS);
                patients.push(of_pid(segment));
            }
            "MRG" => {
                let prior = identifiers(segment, MRG_FIELDS);
                match patients.last_mut().filter(|_| is_merge) {
                    Some(merged) => {
                        merged.same.extend(pairs(&current, &prior));
                        merged.identifiers.extend(patient(&prior).identifiers);
                    }
                    None => patients.push(patient(&prior)),
                }
            }
            "QRD" => patients.push(asked_for(segment.part(8))),
            "QPD" => patients.push(asked_for(segment.part(3))),
            _ => {}
        }
    }
    patients.retain(|patient| !patient.identifiers.is_empty());
    patients
}

pub(crate) fn of_pid(segment: Element) -> Patient {
    let mut named = patient(&identifiers(segment, PID_FIELDS));
    let list = segment.part(3);
    let only = identifier(list.part(1)).filter(|_| list.parts().count() == 1);
    named.has_record_number |= only.is_some_and(|id| id.issuer.name().is_some());
    named
}

fn patient(identifiers: &[Typed]) -> Patient {
    Patient {
        identifiers: identifiers.iter().map(|(id, _)| id.clone()).collect(),
        has_record_number: identifiers.first().is_some_and(|(_, kind)| kind == "MR"),
        same: Vec::new(),
    }
}

fn identifiers(segment: Element, fields: [usize; 3]) -> Vec<Typed> {
    let repetitions = fields.into_iter().flat_map(|it| segment.part(it).parts());
    let typed = |cx: Element| Some((identifier(cx)?, cx.part(5).text().into_owned()));
    let mut all = Vec::from_iter(repetitions.filter_map(typed));
    all.sort_by_key(|(_, kind)| kind != "MR");
    all
}

fn identifier(cx: Element) -> Option<PatientId> {
    let names = cx.part(4).parts().take(2);
    let mut names = names.map(|name| name.text().trim().to_uppercase());
    let authority = names.find(|name| !name.is_empty());
    let issuer = authority.map_or(Issuer::Unstated, Issuer::Authority);
    PatientId::new(&cx.text(), issuer)
}

/// A query has the identifier itself, or names its field, as in `@PID.3.1^12345`.
fn asked_for(field: Element) -> Patient {
    let asked = |parameter: Element| match &*parameter.text() {
        "@PID.3" | "@PID.3.1" => PatientId::new(&parameter.part(2).text(), Issuer::Unstated),
        other if other.starts_with('@') => None,
        _ => identifier(parameter),
    };
    Patient {
        identifiers: field.parts().filter_map(asked).collect(),
        ..Patient::default()
    }
}

/// Pairs each earlier identifier with the one that takes its place: that of the same authority and
/// type, or else the main one. A number that stays the same may be a placeholder, and pairs with none.
fn pairs(current: &[Typed], prior: &[Typed]) -> Vec<(PatientId, PatientId)> {
    const MOST: usize = 100;
    let mut pairs = Vec::new();
    for (place, (old, kind)) in prior.iter().take(MOST).enumerate() {
        let is_like = |(new, new_kind): &&Typed| new.issuer == old.issuer && new_kind == kind;
        let main = current.first().filter(|_| place == 0);
        let new = current.iter().take(MOST).find(is_like).or(main);
        let new = new.filter(|(new, _)| new != old);
        pairs.extend(new.map(|(new, _)| (new.clone(), old.clone())));
    }
    pairs
}
