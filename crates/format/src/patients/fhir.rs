//! The patients in a FHIR resource or Bundle: Patient resources, and references to them.

use std::collections::BTreeSet;

use percent_encoding::percent_decode_str;

use super::{Issuer, Patient, PatientId};
use crate::formats::json::Node;

/// The elements that say whom a resource is about.
const SUBJECTS: [&str; 4] = ["subject", "patient", "beneficiary", "for"];

/// What a `reference`, a `fullUrl` or a request's `url` points at.
pub(crate) enum Target<'a> {
    /// `Patient/123`, with any base and version left out.
    Resource { kind: &'a str, id: &'a str },
    /// `Patient?identifier=SYSTEM|VALUE`, or that query alone.
    Search {
        kind: &'a str,
        system: String,
        value: String,
    },
    /// `urn:uuid:…`
    Uuid(&'a str),
    /// `#id`
    Contained(&'a str),
}

impl<'a> Target<'a> {
    pub fn read(text: &'a str) -> Option<Self> {
        if let Some(id) = text.strip_prefix('#') {
            return Some(Self::Contained(id));
        }
        if let Some(uuid) = text.strip_prefix("urn:uuid:") {
            return Some(Self::Uuid(uuid));
        }
        if text.contains('=') {
            let (path, query) = text.split_once('?').unwrap_or(("", text));
            let mut parameters = query.split('&');
            let token = parameters.find_map(|it| it.strip_prefix("identifier="))?;
            let token = percent_decode_str(token).decode_utf8_lossy();
            let (system, value) = token.split_once('|').unwrap_or(("", &token));
            return Some(Self::Search {
                kind: path.rsplit('/').next()?,
                system: system.to_owned(),
                value: value.to_owned(),
            });
        }
        let mut steps = text.split("/_history").next()?.rsplit('/');
        let (id, kind) = (steps.next()?, steps.next()?);
        Some(Self::Resource { kind, id })
    }
}

pub(crate) fn patients(root: &Node) -> Vec<Patient> {
    let (mut patients, mut referred) = (Vec::new(), Vec::new());
    root.for_each_object(&mut |object| {
        if object.resource_type() == "Patient" {
            patients.push(of_resource(object));
        }
        referred.extend(subject(object));
        referred.extend(
            ["reference", "url"]
                .map(|key| named_by(object.text(key)))
                .into_iter()
                .flatten(),
        );
    });
    let own = patients.iter().flat_map(|patient| &patient.identifiers);
    let mut seen = BTreeSet::from_iter(own.cloned());
    referred.retain(|id| seen.insert(id.clone()));
    patients.extend(referred.into_iter().map(|id| Patient {
        identifiers: vec![id],
        ..Patient::default()
    }));
    patients.retain(|patient| !patient.identifiers.is_empty());
    patients
}

/// The patient that a Patient resource describes.
pub(crate) fn of_resource(resource: &Node) -> Patient {
    let is_record_number = |identifier: &Node| {
        let mut codings = identifier
            .each("type")
            .iter()
            .flat_map(|it| it.each("coding"));
        codings.any(|coding| coding.text("code") == "MR")
    };
    let mut listed = Vec::from_iter(resource.each("identifier"));
    listed.sort_by_key(|identifier| !is_record_number(identifier));
    let has_record_number = (listed.first().copied())
        .is_some_and(|first| is_record_number(first) && identifier(first).is_some());
    let mut identifiers = Vec::from_iter(listed.into_iter().filter_map(identifier));
    let mut same = Vec::new();
    if let Some(id) = PatientId::new(resource.text("id"), Issuer::Server) {
        same.extend(identifiers.iter().map(|it| (it.clone(), id.clone())));
        let is_merge = |link: &&Node| matches!(link.text("type"), "replaces" | "replaced-by");
        for link in resource.each("link").iter().filter(is_merge) {
            let other = link
                .get("other")
                .and_then(|it| named_by(it.text("reference")));
            same.extend(other.map(|other| (id.clone(), other)));
        }
        identifiers.push(id);
    }
    Patient {
        identifiers,
        has_record_number,
        same,
    }
}

/// The patient whom a resource is about, if it names one by more than a place in its Bundle.
pub(crate) fn subject(resource: &Node) -> Option<PatientId> {
    let reference = subject_element(resource)?;
    let is_patient = matches!(reference.text("type"), "" | "Patient");
    let by_identifier = reference.get("identifier").filter(|_| is_patient);
    (by_identifier.and_then(identifier)).or_else(|| named_by(reference.text("reference")))
}

pub(crate) fn subject_element(resource: &Node) -> Option<&Node> {
    SUBJECTS.iter().find_map(|key| resource.get(key))
}

fn named_by(reference: &str) -> Option<PatientId> {
    match Target::read(reference)? {
        Target::Resource {
            kind: "Patient",
            id,
        } => PatientId::new(id, Issuer::Server),
        Target::Search {
            kind: "Patient",
            system,
            value,
        } => in_system(&system, &value),
        _ => None,
    }
}

fn identifier(identifier: &Node) -> Option<PatientId> {
    in_system(identifier.text("system"), identifier.text("value"))
}

fn in_system(system: &str, value: &str) -> Option<PatientId> {
    match system {
        "" => PatientId::new(value, Issuer::Unstated),
        _ => PatientId::new(value, Issuer::System(system.to_owned())),
    }
}
