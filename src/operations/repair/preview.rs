//! What a comparison found, as operators are shown it. Its size is bounded.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use utoipa::ToSchema;

use crate::operations::messages::diff::{Change, ChangeKind, DiffReport, Difference};
use crate::operations::replay::LeftOut;
use crate::operations::selection::NotSearched;
use pathways_model::MessageId;

/// So many messages, and so many warnings, are listed. All are counted.
const MAX_LISTED: usize = 1000;
const MAX_PATHS: usize = 20;

#[derive(Default, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = ChangedPreview)]
pub struct Preview {
    pub compared: u64,
    pub different: u64,
    /// The messages to replay: those with something to send, or to take out of a queue.
    pub total: usize,
    /// Today's transforms fail these, wholly or for a destination, and that part stays as it is.
    pub would_fail: u64,
    pub destinations: Vec<DestinationChanges>,
    /// The first 1,000 that differ.
    pub messages: Vec<ChangedMessage>,
    /// How many outputs would arrive after a later message for the same patient.
    pub out_of_order: u64,
    /// The newest 1,000 of those.
    pub warnings: Vec<OutOfOrder>,
    pub left_out: Vec<LeftOut>,
    pub not_searched: Vec<NotSearched>,
    pub notes: BTreeSet<String>,
    #[serde(skip)]
    reports: BTreeMap<(String, Option<String>), DiffReport>,
    #[serde(skip)]
    with_values: bool,
}

#[derive(Serialize, ToSchema)]
pub struct DestinationChanges {
    pub channel: String,
    /// Null for what concerns whole messages.
    pub destination: Option<String>,
    /// In how many messages.
    pub different: u64,
    /// The gravest kind first, and within it the most frequent.
    pub changes: Vec<Change>,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct ChangedMessage {
    pub id: MessageId,
    pub channel: String,
    /// Whether anything of it is to be sent, or taken out of a queue.
    pub replay: bool,
    pub destinations: Vec<ChangedOutputs>,
}

#[derive(Clone, Serialize, ToSchema)]
pub struct ChangedOutputs {
    /// Null for what concerns the whole message.
    pub destination: Option<String>,
    pub kinds: BTreeSet<ChangeKind>,
    /// The first 20 fields that differ.
    pub paths: Vec<String>,
}

#[derive(Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OutOfOrder {
    pub message_id: MessageId,
    pub channel: String,
    pub destination: String,
    /// The next message for the same patient that is not replayed.
    pub later_message_id: MessageId,
    /// Whether that one has gone out. Otherwise it is ahead in the queue.
    pub delivered: bool,
}

impl ChangedMessage {
    /// The differences of one destination are adjacent.
    pub(super) fn new(id: MessageId, channel: &str, replay: bool, all: &[Difference]) -> Self {
        let outputs = |own: &[Difference]| ChangedOutputs {
            destination: own[0].destination.clone(),
            kinds: own.iter().map(|it| it.kind).collect(),
            paths: (own.iter().filter_map(|it| it.path.clone()).take(MAX_PATHS)).collect(),
        };
        let by_destination = all.chunk_by(|one, next| one.destination == next.destination);
        Self {
            id,
            channel: channel.to_owned(),
            replay,
            destinations: by_destination.map(outputs).collect(),
        }
    }
}

impl Preview {
    pub(super) fn new(with_values: bool) -> Self {
        Self {
            with_values,
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, message: ChangedMessage, mut differences: Vec<Difference>) {
        self.different += 1;
        self.total += usize::from(message.replay);
        self.would_fail += u64::from(differences.iter().any(|it| it.kind == ChangeKind::Fails));
        for ChangedOutputs { destination, .. } in &message.destinations {
            let report = (self
                .reports
                .entry((message.channel.clone(), destination.clone())))
            .or_insert_with(|| DiffReport::new(&message.channel, self.with_values));
            let own = differences.extract_if(.., |it| it.destination == *destination);
            report.add(message.id, own.collect());
        }
        if self.messages.len() < MAX_LISTED {
            self.messages.push(message);
        }
    }

    pub(super) fn warn(&mut self, warning: OutOfOrder) {
        self.out_of_order += 1;
        if self.warnings.len() < MAX_LISTED {
            self.warnings.push(warning);
        }
    }

    /// Nothing can be added after this. Returns the messages of which it holds a value, each with
    /// its channel.
    pub(super) fn finish(&mut self) -> BTreeMap<MessageId, String> {
        let mut disclosed = BTreeMap::new();
        for ((channel, destination), mut report) in std::mem::take(&mut self.reports) {
            report.sort();
            disclosed.extend(
                report
                    .disclosed()
                    .into_iter()
                    .map(|id| (id, channel.clone())),
            );
            self.destinations.push(DestinationChanges {
                channel,
                destination,
                different: report.different,
                changes: report.changes,
            });
        }
        disclosed
    }
}
