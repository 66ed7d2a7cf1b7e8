//! A message's record: what its scripts were told, wrote and logged, each time that they ran.
//!
//! All runs of a message are one sealed row, which is changed only while the message is locked.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::Transaction;
use crate::sql::{Sql, each_id, params, select};
use crate::vault::{Opened, Sealed};
use pathways_crypto::Unreadable;
use pathways_model::MessageId;
use pathways_model::record::{Effects, Record};

/// `onReply` runs after every attempt, and a delivery may be retried for days.
const MAX_ON_REPLY_RUNS: usize = 20;

/// Why a message's scripts ran.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum RunCause {
    Received,
    Replay,
    Sync,
    /// `failures resubmit --fresh`. No script ran then: the engine's next run asks anew.
    Resubmit,
    /// The deliveries that a destination waits for had succeeded.
    After,
    OnReply,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occasion {
    pub cause: RunCause,
    /// Whether earlier answers were set aside.
    pub fresh: bool,
    /// The destinations that it was for. `None` is all of them.
    pub destinations: Option<Vec<String>>,
    /// The earlier names of destinations that were found to be renamed, each with the new one.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub renamed: BTreeMap<String, String>,
}

impl Occasion {
    pub fn of(cause: RunCause) -> Self {
        Self {
            cause,
            fresh: false,
            destinations: None,
            renamed: BTreeMap::new(),
        }
    }

    pub fn is_for(&self, destination: &str) -> bool {
        let names = self.destinations.as_ref();
        names.is_none_or(|names| names.iter().any(|name| name == destination))
    }

    fn includes(&self, other: &Self) -> bool {
        match &other.destinations {
            Some(names) => names.iter().all(|name| self.is_for(name)),
            None => self.destinations.is_none(),
        }
    }

    fn overlaps(&self, other: &Self) -> bool {
        let names = other.destinations.as_ref();
        names.is_none_or(|names| names.iter().any(|name| self.is_for(name)))
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RecordedRun {
    /// When it was committed, and so when its outputs were queued.
    pub at: Timestamp,
    pub occasion: Occasion,
    pub record: Record,
    pub changed_state: bool,
}

impl Transaction<'_> {
    /// A message's runs, oldest first. There are none if its scripts left nothing to record.
    pub fn load_runs(&mut self, id: MessageId) -> Result<Opened<Vec<RecordedRun>>> {
        Ok(self.load_runs_of(&[id])?.pop().unwrap_or(Ok(Vec::new())))
    }

    pub(crate) fn load_runs_of(
        &mut self,
        ids: &[MessageId],
    ) -> Result<Vec<Opened<Vec<RecordedRun>>>> {
        let rows: Vec<Vec<Vec<u8>>> = self.query_each(
            select!([id], "SELECT sealed FROM records WHERE id = {id}"),
            each_id(ids),
        )?;
        let open = |(id, mut row): (&MessageId, Vec<_>)| {
            let Some(sealed) = row.pop() else {
                return Ok(Ok(Vec::new()));
            };
            let plain = self.open(Sealed::Record, id.0, sealed)?;
            Ok(plain.and_then(|plain| serde_json::from_slice(&plain).map_err(|_| Unreadable)))
        };
        ids.iter().zip(rows).map(open).collect()
    }

    /// Adds each run to the record of its message, which is locked. Runs of one message are adjacent.
    pub(crate) fn add_runs(&mut self, done: &[(MessageId, &Occasion, &Effects)]) -> Result<()> {
        let with_record = (done.iter()).filter(|(_, occasion, effects)| {
            !effects.record.is_empty() || !occasion.renamed.is_empty()
        });
        let with_record = Vec::from_iter(with_record);
        let by_message = Vec::from_iter(with_record.chunk_by(|one, next| one.0 == next.0));
        let ids = Vec::from_iter(by_message.iter().map(|own| own[0].0));
        // A script may end after another delivery has had its message's content dropped.
        let has_content: Vec<Vec<i64>> = self.query_each(
            select!(
                [id],
                "SELECT id FROM messages WHERE id = {id} AND content_dropped_at IS NULL"
            ),
            each_id(&ids),
        )?;
        let stored = self.load_runs_of(&ids)?;
        let mut changed = Vec::new();
        for ((own, stored), content) in by_message.into_iter().zip(stored).zip(has_content) {
            let (id, first, _) = own[0];
            // Damage stays in sight until an operator chooses to ask anew.
            if content.is_empty() || (stored.is_err() && !first.fresh) {
                continue;
            }
            let mut runs = stored.unwrap_or_default();
            for (_, occasion, effects) in own {
                let run = RecordedRun {
                    at: self.now(),
                    occasion: (*occasion).clone(),
                    record: effects.record.clone(),
                    changed_state: !effects.writes.is_empty(),
                };
                add(&mut runs, run);
            }
            changed.push((*id, runs));
        }
        self.save_runs(&changed)
    }

    /// Has the engine set aside the recorded answers when it next transforms this locked message.
    pub fn ask_anew(&mut self, id: MessageId) -> Result<()> {
        let mut runs = self.load_runs(id)?.unwrap_or_default();
        runs.push(RecordedRun {
            at: self.now(),
            occasion: Occasion {
                fresh: true,
                ..Occasion::of(RunCause::Resubmit)
            },
            record: Record::default(),
            changed_state: false,
        });
        self.save_runs(&[(id, runs)])
    }

    fn save_runs(&mut self, records: &[(MessageId, Vec<RecordedRun>)]) -> Result<()> {
        let mut rows = Vec::new();
        for (id, runs) in records {
            let sealed = self.seal(Sealed::Record, id.0, &[&serde_json::to_vec(runs)?])?;
            rows.push(params![*id, sealed]);
        }
        let replace = "DO UPDATE SET sealed = excluded.sealed";
        self.execute_each(Sql::upsert("records (id, sealed)", "id", replace), rows)
    }
}

/// Adds a run, unless the one before it says the same, as after every nightly sync.
fn add(runs: &mut Vec<RecordedRun>, run: RecordedRun) {
    let before = runs.iter().rfind(|it| it.occasion.overlaps(&run.occasion));
    let says_the_same =
        |it: &RecordedRun| it.occasion.includes(&run.occasion) && it.record == run.record;
    if !run.changed_state && run.occasion.renamed.is_empty() && before.is_some_and(says_the_same) {
        return;
    }
    runs.push(run);
    // A run that has counted is what keeps a later one from counting again.
    let may_go =
        |it: &RecordedRun| it.occasion.cause == RunCause::OnReply && !it.record.has_counted();
    if runs.iter().filter(|it| may_go(it)).count() > MAX_ON_REPLY_RUNS
        && let Some(oldest) = runs.iter().position(may_go)
    {
        runs.remove(oldest);
    }
}
