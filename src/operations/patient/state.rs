//! Which entries of state are about the patient.
//!
//! A counter or a list that many patients' messages add to is not theirs, although one of their
//! messages wrote it last. The messages' records tell the two apart.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::search::Search;
use super::sought::{Fit, Sought, has_word};
use crate::operations::operator::Operator;
use pathways_format::{Document, Reading};
use pathways_model::record::{Entry, Json, Question, WriteKind};
use pathways_model::{Content, Format, MessageId, Payload};
use pathways_store::state::{StateEntry, StateName};
use pathways_store::{Millis, Transaction};

#[derive(Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct PatientState {
    /// What the audit log calls it.
    pub id: i64,
    /// Null for shared state.
    pub channel: Option<String>,
    pub key: String,
    pub written_at: Millis,
    /// False if it has the identifier, but may hold other patients' data too.
    pub is_own: bool,
}

/// What the patient's messages did with one key.
#[derive(Default)]
struct Use {
    /// The value that they last gave it.
    written: Option<Json>,
    was_read: bool,
    /// They counted with it, or built on a value that was not theirs.
    is_shared: bool,
}

pub fn state_of(operator: &Operator, search: &Search) -> Result<Vec<PatientState>> {
    let mut uses = BTreeMap::new();
    for (id, judgement) in &search.found {
        if judgement.matched.is_about_patient() {
            operator
                .store
                .read(|reader| note_uses(reader, *id, &mut uses))?;
        }
    }
    let (mut found, mut before) = (Vec::new(), i64::MAX);
    loop {
        let batch = operator
            .store
            .read(|reader| reader.state_before(None, before))?;
        let Some((last, _)) = batch.last() else {
            return Ok(found);
        };
        before = *last;
        for entry in batch.into_iter().filter_map(|(_, entry)| entry.ok()) {
            let Some(is_own) = is_own(operator, search, &entry, uses.get(&entry.name))? else {
                continue;
            };
            found.push(PatientState {
                id: entry.id,
                channel: entry.name.channel,
                key: entry.name.key.0,
                written_at: Millis(entry.written_at),
                is_own,
            });
        }
    }
}

fn note_uses(
    reader: &mut Transaction,
    id: MessageId,
    uses: &mut BTreeMap<StateName, Use>,
) -> Result<()> {
    let Some(message) = reader.message_record(id)? else {
        return Ok(());
    };
    let runs = reader.load_runs(id)?.unwrap_or_default();
    let changing = runs.iter().filter(|run| run.changed_state);
    let calls = changing
        .flat_map(|run| &run.record.calls)
        .filter(|call| !call.failed);
    for entry in calls.flat_map(|call| &call.entries) {
        match entry {
            Entry::Answer {
                question: Question::State(key),
                answer,
            } => {
                let used = uses
                    .entry(StateName::of(&message.channel, key))
                    .or_default();
                used.was_read = true;
                used.is_shared |= answer.is_some() && *answer != used.written;
            }
            Entry::Write(write) => {
                let used = uses
                    .entry(StateName::of(&message.channel, &write.key))
                    .or_default();
                let counts = used.was_read && write.value.as_ref().is_some_and(is_number);
                used.is_shared |= counts || write.kind == WriteKind::Increment;
                used.written.clone_from(&write.value);
            }
            _ => {}
        }
    }
    Ok(())
}

/// `None` if the entry has nothing to do with the patient.
fn is_own(
    operator: &Operator,
    search: &Search,
    entry: &StateEntry,
    used: Option<&Use>,
) -> Result<Option<bool>> {
    let sought = &search.sought;
    let writer = entry.message.and_then(|id| search.found.get(&id));
    let is_by_patient = writer.is_some_and(|it| it.matched.is_about_patient());
    let key: &str = &entry.name.key;
    let is_in_key =
        sought.is_in(key) || is_by_patient && sought.numbers().any(|it| has_word(key, it));
    let is_in_value = sought.is_in(entry.value.text()) && !is_number(&entry.value);
    let is_plainly_own = || is_in_key || is_only_about(&entry.value, sought);
    match used {
        Some(used) if is_by_patient => {
            let is_own = is_in_key || !used.is_shared;
            return Ok((is_own || is_in_value).then_some(is_own));
        }
        // Its writer's record was dropped, so nothing tells whether others had added to it.
        None if is_by_patient => {
            return Ok((is_in_key || !is_number(&entry.value)).then(is_plainly_own));
        }
        _ => {}
    }
    // An identifier that is too short to count as a word still counts where a record names its patient.
    let text = entry.value.text();
    let may_name_them = text.starts_with('{') && sought.numbers().any(|it| text.contains(it));
    let is_named = may_name_them && is_only_about(&entry.value, sought);
    if !is_in_key && !is_in_value && !is_named {
        return Ok(None);
    }
    // If its writer is still stored, the search has found that to be somebody else's message.
    let stored = entry
        .message
        .map(|id| operator.store.read(|reader| reader.message_record(id)));
    let is_by_another = stored
        .transpose()?
        .flatten()
        .is_some_and(|it| it.content_dropped_at.is_none());
    Ok(Some(
        !is_by_another && is_plainly_own() && sought.fit_of_bare_value() == Fit::Yes,
    ))
}

/// Whether it is the identifier itself, or a record of this patient alone. A list or a map may have
/// other patients in it.
fn is_only_about(value: &Json, sought: &Sought) -> bool {
    if let Ok(text) = serde_json::from_str::<String>(value.text()) {
        return sought.numbers().any(|number| number == text);
    }
    let payload = Payload::new(Content::new(value.text().to_owned()), Format::Json);
    let document = Document::read(&payload, &Reading::of(Format::Json)).ok();
    let patients = document
        .and_then(Document::into_patients)
        .unwrap_or_default();
    let mut identifiers = patients.iter().flat_map(|patient| &patient.identifiers);
    !patients.is_empty() && identifiers.all(|id| sought.fit(id) == Fit::Yes)
}

fn is_number(value: &Json) -> bool {
    value.text().parse::<f64>().is_ok()
}
