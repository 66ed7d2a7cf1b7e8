//! Whether one message is about the patient, or only has their identifier in it.
//!
//! A message that says who its patients are is judged by that, so that an order number which
//! equals the identifier cannot get another patient's message erased.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde::Serialize;
use utoipa::ToSchema;

use super::sought::{Fit, Sought};
use pathways_format::{Document, Patient, Reading};
use pathways_model::Payload;
use pathways_store::patient::Holdings;

/// Why a message is listed, from the weakest reason.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema, strum::Display,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[schema(as = PatientMatch)]
pub enum Match {
    /// The value stands in a message about somebody else.
    Mention,
    /// It has the value, with nothing to say whether it is this patient's.
    Unsure,
    /// It has the same value under another authority.
    OtherAuthority,
    /// It has no field for a patient, and the value stands in it.
    Text,
    /// Its channel has indexed the value as its patient's.
    Index,
    /// Another channel made it from a message about the patient alone.
    Forwarded,
    /// A message about the patient is its corrected copy.
    Corrected,
    /// A field that identifies a patient has the value.
    Identifier,
}

impl Match {
    pub fn is_about_patient(self) -> bool {
        self >= Self::Text
    }
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema, strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[schema(as = PatientFoundIn)]
pub enum Place {
    Received,
    Output,
    Reply,
    /// Recorded answers and script logs.
    Record,
    /// The name of its file, or the address that it was posted to.
    Source,
    /// Errors, headers and labels.
    Notes,
}

pub struct Judgement {
    pub matched: Match,
    /// The message's type, such as `ADT^A08`.
    pub kind: Option<String>,
    pub places: BTreeSet<Place>,
    /// The patients who have the value, from the received message and then its outputs and replies.
    pub patients: Vec<Patient>,
    /// How many of those are from the first of these that has any.
    first: usize,
    /// How many others the received message is about.
    pub others: usize,
    /// Whether it is known to be about nobody else.
    pub is_alone: bool,
}

impl Judgement {
    pub fn of(matched: Match) -> Self {
        Self {
            matched,
            kind: None,
            places: BTreeSet::new(),
            patients: Vec::new(),
            first: 0,
            others: 0,
            is_alone: false,
        }
    }
}

/// `reading` is the channel's, if it is still configured.
pub fn judge(holdings: &Holdings, reading: Option<&Reading>, sought: &Sought) -> Option<Judgement> {
    let received = holdings.message.as_ref().map(|message| &message.payload);
    let outputs = holdings
        .outputs
        .iter()
        .map(|it| (Place::Output, &it.payload, None));
    let replies = holdings.replies.iter().map(|it| (Place::Reply, it, None));
    let payloads = received
        .map(|it| (Place::Received, it, reading))
        .into_iter();

    let mut judgement = Judgement::of(Match::Mention);
    let (mut in_text, mut is_only_in_replies) = (Vec::new(), true);
    for (place, payload, reading) in payloads.chain(outputs).chain(replies) {
        let text = text_of(payload, reading);
        if !sought.may_be_in(&text) {
            continue;
        }
        let patients = document(payload, reading).and_then(Document::into_patients);
        if sought.is_in(&text) {
            judgement.places.insert(place);
            in_text.extend(patients.is_none().then_some(place));
        }
        judgement.weigh(patients.unwrap_or_default(), place, sought);
        is_only_in_replies &= place == Place::Reply || judgement.patients.is_empty();
    }
    for (place, text) in other_texts(holdings) {
        if sought.is_in(&text) {
            judgement.places.insert(place);
            in_text.extend((place != Place::Notes).then_some(place));
        }
    }
    if judgement.places.is_empty() {
        return None;
    }
    let received = received.and_then(|payload| document(payload, reading));
    judgement.kind = received.as_ref().and_then(|document| document.event());
    let named = received
        .and_then(Document::into_patients)
        .unwrap_or_default();
    if named.is_empty() && !in_text.is_empty() {
        let is_enough = sought.fit_of_bare_value() == Fit::Yes;
        let by_text = if is_enough {
            Match::Text
        } else {
            Match::Unsure
        };
        judgement.matched = judgement.matched.max(by_text);
    }
    // A receiver may answer with other patients, as it does to a query.
    if is_only_in_replies && !named.is_empty() && judgement.matched == Match::Identifier {
        judgement.matched = Match::Unsure;
    }
    let fits = Vec::from_iter(named.iter().map(|patient| sought.fit_of(patient)));
    if fits.iter().max() == Some(&Fit::OtherAuthority) {
        judgement.matched = Match::OtherAuthority;
    }
    judgement.others = fits.iter().filter(|fit| **fit != Fit::Yes).count();
    judgement.is_alone = !named.is_empty() && judgement.others == 0;
    Some(judgement)
}

/// Judges a message by the one that another channel made it from, which is about the patient. A
/// transform or a grant may have changed or removed the identifier on the way.
pub fn judge_forwarded(
    holdings: &Holdings,
    reading: Option<&Reading>,
    earlier: &Judgement,
) -> Option<Match> {
    if earlier.is_alone {
        return Some(Match::Forwarded);
    }
    let received = document(&holdings.message.as_ref()?.payload, reading);
    let named = received.and_then(Document::into_patients);
    named
        .unwrap_or_default()
        .is_empty()
        .then_some(Match::Unsure)
}

impl Judgement {
    /// The patients who have the value, as the first to name any of them does.
    pub fn first_patients(&self) -> &[Patient] {
        &self.patients[..self.first]
    }

    fn weigh(&mut self, patients: Vec<Patient>, place: Place, sought: &Sought) {
        for patient in patients {
            let matched = match sought.fit_of(&patient) {
                Fit::No => continue,
                Fit::Unsure => Match::Unsure,
                Fit::OtherAuthority => Match::OtherAuthority,
                Fit::Yes => Match::Identifier,
            };
            self.matched = self.matched.max(matched);
            self.places.insert(place);
            self.patients.push(patient);
        }
        if self.first == 0 {
            self.first = self.patients.len();
        }
    }
}

fn document(payload: &Payload, reading: Option<&Reading>) -> Option<Document> {
    let plain = Reading::of(payload.format);
    Document::read(payload, reading.unwrap_or(&plain)).ok()
}

/// Bytes that cannot be decoded may still have the identifier in ASCII.
fn text_of<'a>(payload: &'a Payload, reading: Option<&Reading>) -> Cow<'a, str> {
    let plain = Reading::of(payload.format);
    match reading.unwrap_or(&plain).decode(payload) {
        Ok((text, _)) => text,
        Err(_) => String::from_utf8_lossy(&payload.content),
    }
}

fn other_texts(holdings: &Holdings) -> Vec<(Place, Cow<'_, str>)> {
    let mut sources: Vec<&String> = Vec::new();
    let mut notes = Vec::from_iter(holdings.notes.iter().map(|note| &note.0));
    notes.extend(
        holdings
            .outputs
            .iter()
            .flat_map(|output| output.meta.values()),
    );
    if let Some(message) = &holdings.message {
        let origin = &message.origin;
        sources.extend(origin.file_name.iter().chain(&origin.path));
        sources.extend(origin.query.iter().flat_map(|query| query.values()));
        notes.extend(origin.headers.iter().flat_map(|headers| headers.values()));
        notes.extend(message.meta.values());
    }
    let records = (holdings.runs.iter()).filter_map(|run| serde_json::to_string(&run.record).ok());
    let mut texts = Vec::from_iter(records.map(|text| (Place::Record, text.into())));
    texts.extend(sources.into_iter().map(|text| (Place::Source, text.into())));
    texts.extend(notes.into_iter().map(|text| (Place::Notes, text.into())));
    texts
}
