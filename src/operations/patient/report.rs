//! What was received and sent about one patient, to whom and when.

use std::collections::BTreeSet;

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::history::AUDIT_NAME;
use super::judge::{Judgement, Match, Place};
use super::search::{Search, Unsearched};
use super::sought::{Fit, PatientQuery};
use super::state::{PatientState, state_of};
use crate::operations::operator::Operator;
use pathways_format::{Issuer, PatientId};
use pathways_model::{MessageId, MessageState, Private};
use pathways_store::audit::Entry;
use pathways_store::batch::BATCH_ROWS;
use pathways_store::deliveries::Delivery;
use pathways_store::{Millis, Transaction};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PatientReport {
    /// The messages about the patient, oldest first.
    pub messages: Vec<PatientMessage>,
    /// Those that have the value, and are or may be about somebody else.
    pub related: Vec<PatientMessage>,
    pub state: Vec<PatientState>,
    /// The identifiers that were searched for too: from merges, and the ids of FHIR resources.
    pub linked: Vec<String>,
    /// The patient's further identifiers, which were not searched for.
    pub other_identifiers: Vec<String>,
    /// If several authorities have given out the value, their names. It may then be two patients'.
    pub authorities: Vec<String>,
    pub not_searched: Vec<Unsearched>,
    /// Later messages were not looked at.
    pub searched_through: MessageId,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PatientMessage {
    pub id: MessageId,
    pub channel: String,
    pub state: MessageState,
    pub received_at: Millis,
    #[serde(rename = "type")]
    pub kind: Option<String>,
    #[serde(rename = "match")]
    pub matched: Match,
    pub found_in: Vec<Place>,
    /// The identifier that it was found by, with its authority.
    pub identifier: Option<String>,
    /// How many other patients it is about.
    pub other_patients: usize,
    pub content_dropped_at: Option<Millis>,
    /// All of them, also those that a replay has replaced.
    pub deliveries: Vec<Delivery>,
}

/// It is audited before it is returned. `progress` is told how many messages were read, of how many.
pub fn report(
    operator: &Operator,
    query: &PatientQuery,
    progress: &dyn Fn(u64, u64),
) -> Result<PatientReport> {
    let search = Search::run(operator, query, progress)?;
    let report = PatientReport::of(operator, &search)?;
    let entry = entry_about(
        &discreet(operator, &search),
        &search,
        "patient-report",
        "shown",
    )?;
    let entry = entry.detail("messages", report.messages.len());
    operator.record_view([entry.detail("related", report.related.len())])?;
    Ok(report)
}

/// The operator, with the patient's identifiers taken out of their reason, which is kept for ever.
pub(super) fn discreet(operator: &Operator, search: &Search) -> Operator {
    let known = search.patients().flat_map(|patient| &patient.identifiers);
    let values = search
        .sought
        .values()
        .chain(known.map(|id| id.value.as_str()));
    let mut values = Vec::from_iter(BTreeSet::from_iter(values));
    values.retain(|value| value.len() > 3 || *value == search.sought.value);
    values.sort_by_key(|value| std::cmp::Reverse(value.len()));
    let masked = |reason: &Private<String>| {
        Private((values.iter()).fold(reason.0.clone(), |text, value| text.replace(value, "[…]")))
    };
    operator
        .clone()
        .with_reason(operator.reason.as_ref().map(masked))
}

/// An audit entry that has a keyed hash in place of the identifier.
pub(super) fn entry_about(
    operator: &Operator,
    search: &Search,
    action: &str,
    outcome: &str,
) -> Result<Entry> {
    let value = &search.sought.value;
    let fingerprint = operator
        .store
        .read(|t| Ok(t.search_fingerprint(AUDIT_NAME, value)))?;
    Ok(operator
        .entry(action, outcome)
        .detail("where", [fingerprint]))
}

impl PatientReport {
    pub(super) fn of(operator: &Operator, search: &Search) -> Result<Self> {
        let mut all = Vec::new();
        for batch in Vec::from_iter(&search.found).chunks(BATCH_ROWS) {
            operator.store.read(|reader| {
                for (id, judgement) in batch {
                    all.extend(PatientMessage::read(reader, **id, judgement, search)?);
                }
                Ok(())
            })?;
        }
        let (messages, related) = all
            .into_iter()
            .partition(|it| it.matched.is_about_patient());
        let sought = &search.sought;
        let resources = sought
            .resources
            .difference(&sought.contested)
            .filter(|id| **id != sought.value);
        let known = search.patients().flat_map(|patient| &patient.identifiers);
        let others = BTreeSet::from_iter(known.filter(|id| sought.fit(id) == Fit::No));
        Ok(Self {
            messages,
            related,
            state: state_of(operator, search)?,
            linked: (sought.merged.iter().map(shown))
                .chain(resources.map(|id| format!("Patient/{id}")))
                .collect(),
            other_identifiers: others.into_iter().map(shown).collect(),
            authorities: search
                .rival_authorities()
                .into_iter()
                .map(str::to_owned)
                .collect(),
            not_searched: search.unsearched(),
            searched_through: search.through,
        })
    }
}

impl PatientMessage {
    fn read(
        reader: &mut Transaction,
        id: MessageId,
        judgement: &Judgement,
        search: &Search,
    ) -> Result<Option<Self>> {
        let Some(record) = reader.message_record(id)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            id,
            channel: record.channel,
            state: record.state,
            received_at: record.received_at,
            kind: judgement.kind.clone(),
            matched: judgement.matched,
            found_in: judgement.places.iter().copied().collect(),
            identifier: search.identifiers_in(judgement).next().map(shown),
            other_patients: judgement.others,
            content_dropped_at: record.content_dropped_at,
            deliveries: reader.deliveries_of_message(id)?,
        }))
    }
}

fn shown(id: &PatientId) -> String {
    match (&id.issuer, id.issuer.name()) {
        (Issuer::Server, _) => format!("Patient/{}", id.value),
        (_, Some(name)) => format!("{} ({name})", id.value),
        (_, None) => id.value.clone(),
    }
}
