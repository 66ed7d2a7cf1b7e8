//! Where a patient's data stays after an erasure: backups, exports, receivers and more.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use jiff::Timestamp;
use serde::Serialize;
use utoipa::ToSchema;

use super::history::{earlier_periods, entries};
use super::report::PatientMessage;
use super::search::Search;
use super::state::PatientState;
use crate::operations::operator::Operator;
use pathways_store::Millis;
use pathways_store::audit::AuditEntry;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BeyondReach {
    /// The backups that were written while the patient's data was stored.
    pub backups: Vec<OutsideCopy>,
    /// The exports of that time that were not wholly de-identified, and so may have it.
    pub exports: Vec<OutsideCopy>,
    /// Each `CHANNEL/DESTINATION` that was sent something.
    pub receivers: Vec<String>,
    /// The audit entries whose reason has the identifier. The chain allows no change to them.
    pub audit_entries: Vec<i64>,
    /// What else keeps a copy, in sentences.
    pub notes: Vec<String>,
    /// When the first of the patient's data was stored.
    #[serde(skip)]
    pub(super) since: Option<Millis>,
}

#[derive(Serialize, ToSchema)]
pub struct OutsideCopy {
    /// Where it was written.
    pub file: String,
    pub at: Millis,
    pub user: String,
    /// Whether this machine still has something there. It may have been moved or copied.
    pub exists: bool,
}

impl BeyondReach {
    pub(super) fn of(
        operator: &Operator,
        search: &Search,
        messages: &[&PatientMessage],
        state: &[&PatientState],
    ) -> Result<Self> {
        let stored = messages.iter().map(|it| it.received_at.0);
        let since = stored.chain(state.iter().map(|it| it.written_at.0)).min();
        let mut periods = earlier_periods(operator, &search.sought.value)?;
        periods.extend(since.map(|since| (since, Timestamp::MAX)));
        let within = |action: &str| {
            let mut entries = entries(operator, action, None)?;
            entries.retain(|it| {
                periods
                    .iter()
                    .any(|(from, to)| (*from..=*to).contains(&it.at.0))
            });
            anyhow::Ok(entries)
        };
        let deliveries = messages.iter().flat_map(|message| &message.deliveries);
        let sent = deliveries.filter(|it| it.attempts > 0 || it.possible_duplicate);
        let has_moved = within("migrate")?.iter().any(|it| it.outcome == "migrated");
        Ok(Self {
            backups: copies(within("backup")?, "file", "sanitized"),
            exports: copies(within("export")?, "to", "deidentified"),
            receivers: Vec::from_iter(BTreeSet::from_iter(sent.map(|it| it.queue().to_string()))),
            audit_entries: reasons_naming(operator, search)?,
            notes: notes(operator, search, has_moved),
            since: since.map(Millis),
        })
    }
}

/// Oldest first. `place` names the detail with the path, and `harmless` one that rules a copy out.
fn copies(entries: Vec<AuditEntry>, place: &str, harmless: &str) -> Vec<OutsideCopy> {
    let copy = |entry: AuditEntry| {
        let file = entry.details.get(place)?.as_str()?.to_owned();
        let is_harmless = entry.details.get(harmless).is_some_and(|it| *it == true);
        // What an export was told to keep may be an identifier.
        let is_harmless = is_harmless && entry.details.get("keep").is_none();
        let exists = Path::new(&file).is_absolute() && Path::new(&file).exists();
        (!is_harmless).then_some(OutsideCopy {
            file,
            at: entry.at,
            user: entry.user,
            exists,
        })
    };
    entries.into_iter().rev().filter_map(copy).collect()
}

fn reasons_naming(operator: &Operator, search: &Search) -> Result<Vec<i64>> {
    let (mut ids, mut after) = (Vec::new(), 0);
    loop {
        let batch = operator
            .store
            .read(|reader| reader.audit_reasons_after(after))?;
        let Some((last, _)) = batch.last() else {
            return Ok(ids);
        };
        after = *last;
        let naming = batch
            .iter()
            .filter(|(_, reason)| search.sought.is_in(reason));
        ids.extend(naming.map(|(id, _)| *id));
    }
}

fn notes(operator: &Operator, search: &Search, has_moved: bool) -> Vec<String> {
    let mut channels = operator.channels().valid.into_values();
    let has_lookups = channels.any(|channel| !channel.lookups.is_empty());
    let notes = [
        (
            search.has_files,
            "A file source may have kept the files that it read, in done/ or failed/.",
        ),
        (
            has_lookups,
            "An engine keeps a look-up's answers in memory for as long as its `cache` says.",
        ),
        (
            has_moved,
            "The SQLite file from before the move to PostgreSQL has the data, unless it was deleted.",
        ),
        (
            operator.store.is_shared(),
            "PostgreSQL keeps the encrypted bytes in its files, its write-ahead log and its own \
             backups. To make those unreadable, rotate the key and destroy the old one.",
        ),
        (
            true,
            "Pathways cannot reach disk snapshots, tables and fixtures, or older backups with \
             messages that retention has since removed.",
        ),
    ];
    let applying = notes.into_iter().filter(|(applies, _)| *applies);
    applying.map(|(_, note)| note.to_owned()).collect()
}
