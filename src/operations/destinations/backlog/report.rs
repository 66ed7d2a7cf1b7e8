//! What a move is asked to do, and what it has done.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::operations::operator::Operator;
use crate::operations::replay::LeftOut;
use pathways_model::{DeliveryState, QueueName};
use pathways_store::Transaction;
use pathways_store::audit::Entry;

const ACTION: &str = "destination-move";

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MoveRequest {
    pub channel: String,
    pub from: String,
    pub to: String,
    /// Whether failed deliveries move too.
    pub with_failed: bool,
    pub dry_run: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MoveReport {
    #[serde(flatten)]
    pub request: MoveRequest,
    /// The id of its first audit entry. A dry run has none.
    pub run: Option<i64>,
    /// The deliveries in the backlog when it began.
    pub total: u64,
    /// The deliveries whose messages the new destination was given.
    pub moved: u64,
    /// Those that were only taken out, since the new destination had been given their messages.
    pub already_there: u64,
    /// The messages that stay with the old destination.
    pub left_out: Vec<LeftOut>,
    /// Whether it has reached the end of the backlog.
    pub complete: bool,
    pub notes: BTreeSet<String>,
}

impl MoveRequest {
    pub(super) fn queue(&self, destination: &str) -> QueueName {
        QueueName::new(&self.channel, destination)
    }

    /// In the order in which to lock them.
    pub(super) fn queues(&self) -> BTreeSet<QueueName> {
        BTreeSet::from([self.queue(&self.from), self.queue(&self.to)])
    }

    pub(super) fn entry(&self, operator: &Operator, outcome: &str) -> Entry {
        let entry = operator.entry(ACTION, outcome);
        entry.queue(&self.queue(&self.from)).detail("to", &self.to)
    }
}

/// As a command line.
impl fmt::Display for MoveRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (channel, from, to) = (&self.channel, &self.from, &self.to);
        let flag = if self.with_failed {
            " --with-failed"
        } else {
            ""
        };
        write!(f, "pathways destination move {channel} {from} {to}{flag}")
    }
}

impl MoveReport {
    /// How many messages stay with the old destination.
    pub fn stayed(&self) -> u64 {
        self.left_out.iter().map(|it| it.count).sum()
    }
}

/// The report of a move that has yet to begin.
pub fn count(transaction: &mut Transaction, request: &MoveRequest) -> Result<MoveReport> {
    let mut counts = transaction.counts()?.deliveries;
    let counts = (counts.remove(&request.queue(&request.from))).unwrap_or_default();
    let waiting = counts.iter().filter(|(state, _)| state.is_waiting());
    let mut total = waiting.map(|(_, count)| count).sum();
    let mut notes = BTreeSet::new();
    match counts.get(&DeliveryState::Failed) {
        Some(failed) if request.with_failed => total += failed,
        Some(failed) => notes.extend([format!(
            "{} also has failed deliveries ({failed}), which only --with-failed moves",
            request.from
        )]),
        None => {}
    }
    Ok(MoveReport {
        request: request.clone(),
        run: None,
        total,
        moved: 0,
        already_there: 0,
        left_out: Vec::new(),
        complete: false,
        notes,
    })
}
