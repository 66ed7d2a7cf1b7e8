//! Bringing recorded and fetched answers into what a message's scripts know.

use super::renames::under_latest_names;
use crate::lookups::{Reply, Unanswered};
use pathways_model::record::{Json, Known, Lookup};
use pathways_model::{Fault, Stage};
use pathways_store::records::RecordedRun;

/// Some questions cannot be answered at present.
pub struct Outage {
    /// Why the first cannot.
    pub fault: Fault,
    pub questions: Vec<Lookup>,
}

pub fn known_from(runs: &[RecordedRun], fresh: bool) -> Known {
    let runs = under_latest_names(runs.to_vec());
    Known::from_records(runs.iter().map(|run| &run.record), fresh)
}

/// Keeps every answer that has come, even if others have not.
pub fn learn(known: &mut Known, replies: Vec<(Lookup, Reply)>) -> Result<(), Outage> {
    let mut outage = None;
    for (question, reply) in replies {
        match reply {
            Ok(text) => known.learn(question, Json::parse(text.0).ok_or_else(not_json)),
            Err(Unanswered::Failed(fault)) => known.learn(question, Err(fault)),
            Err(Unanswered::Outage(fault)) => {
                let questions = Vec::new();
                let outage = outage.get_or_insert(Outage { fault, questions });
                outage.questions.push(question);
            }
        }
    }
    outage.map_or(Ok(()), Err)
}

fn not_json() -> Fault {
    let hint = "a look-up's answer could not be passed on; please report it";
    Fault::new(Stage::Transform, "internal").with_hint(hint)
}
