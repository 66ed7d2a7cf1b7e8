//! Planning to run a stored message through its channel's transforms again.

use std::sync::Arc;

use anyhow::{Result, ensure};

use super::obstacle::Obstacle;
use super::only_failed::{leave_out_delivered, postpone_partly_delivered};
use super::plan::{Change, NewNames, Plan};
use super::planner::Planner;
use super::renames::sole_newcomer;
use super::targets::{is_still_due_to, only_to};
use crate::config::Channel;
use crate::operations::scripts::Rerun;
use crate::pipeline;
use pathways_connector::Incoming;
use pathways_model::{ErrorSummary, Fault, Message, MessageState, Private, Routed, Seed, Stage};
use pathways_store::messages::{DUPLICATE_CONFLICT, NewMessage};
use pathways_store::records::{Occasion, RunCause};
use pathways_store::replay::{AffectedDestinations, MessageSnapshot, Requeue};
use pathways_store::revisions::Extent;

pub const PARTLY_REPLAYED: &str = "partly-replayed";

/// After these refusals, the source has stored all that it was sent. After any other, the stored
/// message is assumed to be incomplete.
const REFUSED_WHOLE: &[&str] = &[
    DUPLICATE_CONFLICT,
    pathways_format::hl7::INVALID,
    "undecodable",
    "unknown-charset",
    "not-hl7",
    "not-json",
    "duplicate-key",
    "not-xml",
    "not-csv",
    "csv-header",
    "csv-row",
    "too-deep",
    "too-large-whole",
    "too-many-nodes",
    "too-many-segments",
    "too-many-terms",
];

/// What the fresh outputs are to replace.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Replay,
    /// Outputs that a destination already took stay as they are.
    OnlyFailed,
    /// The outputs are new events, and follow whatever still waits.
    Sync,
    /// They are to be compared with the stored ones, so each parent's stored reply counts.
    Comparison,
}

pub fn is_stored_whole(error: &ErrorSummary) -> bool {
    error.stage != Stage::Source || REFUSED_WHOLE.contains(&error.code.as_str())
}

/// The error that a message keeps until it has been replayed to every destination.
pub fn partly_replayed() -> Fault {
    Fault::new(Stage::Transform, PARTLY_REPLAYED).with_hint(
        "only some of its destinations were sent it; replay it with --only-failed for the \
         others, or clear it",
    )
}

/// Reads a message that its source refused, as the source would today. `None` for any other
/// message.
pub fn reinspect(
    snapshot: &MessageSnapshot,
    channel: &Channel,
    message: &Message,
) -> Result<Option<NewMessage>> {
    let own_error = snapshot.own_error.as_ref();
    let Some(error) = own_error.filter(|error| error.stage == Stage::Source) else {
        return Ok(None);
    };
    ensure!(
        is_stored_whole(error),
        Obstacle::NotWhole(error.code.clone())
    );
    if error.code != DUPLICATE_CONFLICT {
        let parts = pathways_format::split(message.payload.content.0.clone(), &channel.reading);
        let several = parts.is_ok_and(|parts| parts.len() > 1);
        ensure!(!several, Obstacle::SeveralMessages);
    }
    let incoming = Incoming {
        payload: message.payload.clone(),
        origin: message.origin.clone(),
        refusal: None,
        identity: None,
    };
    Ok(Some(pipeline::inspect(channel, incoming)))
}

/// With `respond: transform`, a message enters the catalog only once its transform accepts it.
fn withheld_catalog_key(
    snapshot: &MessageSnapshot,
    channel: &Channel,
    message: &Message,
    change: &Change,
) -> Option<Private<String>> {
    let was_refused = snapshot.state == MessageState::Rejected || snapshot.own_error.is_some();
    let is_accepted = matches!(change, Change::Requeue(requeue) if !requeue.is_rejected);
    let is_due = was_refused && is_accepted && channel.transform_responds();
    is_due.then(|| pipeline::inspect(channel, message.payload.clone().into()).catalog_key)?
}

/// Whether anything is left of what earlier revisions made of a message.
fn extent(
    snapshot: &MessageSnapshot,
    channel: &Channel,
    affected: &AffectedDestinations,
    change: &Change,
) -> Extent {
    let made_nothing = snapshot.own_error.is_some() && snapshot.deliveries.is_empty();
    let is_for_all = (channel.destinations.iter()).all(|it| affected.includes(&it.name));
    match made_nothing || (is_for_all && matches!(change, Change::Requeue(_))) {
        true => Extent::Whole,
        false => Extent::Part,
    }
}

/// How a message's record is used.
#[derive(Default)]
pub struct Recall {
    /// Whether scripts ask anew what they were told before.
    pub fresh: bool,
    pub renamed: NewNames,
}

impl Recall {
    fn occasion(self, affected: &AffectedDestinations, purpose: Purpose) -> Occasion {
        let cause = match purpose {
            Purpose::Sync => RunCause::Sync,
            Purpose::Replay | Purpose::OnlyFailed | Purpose::Comparison => RunCause::Replay,
        };
        let destinations = match affected {
            AffectedDestinations::All => None,
            AffectedDestinations::Only(names) => Some(names.iter().cloned().collect()),
        };
        Occasion {
            cause,
            fresh: self.fresh,
            destinations,
            renamed: self.renamed,
        }
    }
}

impl Planner {
    pub fn retransform(
        &self,
        snapshot: MessageSnapshot,
        channel: &Arc<Channel>,
        affected: AffectedDestinations,
        purpose: Purpose,
        recall: Recall,
    ) -> Result<Plan> {
        let message = self.received_for(&snapshot, &affected, purpose)?;
        let mut reinspected = reinspect(&snapshot, channel, &message)?;
        let refused = reinspected.take_if(|arrival| arrival.refusal.is_some());
        let Rerun { result, runs } = match refused.and_then(|arrival| arrival.refusal) {
            Some(fault) => Rerun {
                result: Err(fault),
                runs: Vec::new(),
            },
            None => {
                let pipeline = self.pipeline(channel)?;
                let mut occasion = recall.occasion(&affected, purpose);
                occasion.renamed = self.renamed_in_record(&snapshot, channel, occasion.renamed)?;
                let mut rerun = (self.rerunner).route(&pipeline, channel, &message, &occasion)?;
                // A parent that is sent the message again has yet to reply.
                let is_settled =
                    |parent: &str| purpose == Purpose::Comparison || !affected.includes(parent);
                let scripts = (&*pipeline, &**channel);
                (self.rerunner)
                    .follow_replies(scripts, &message, &occasion, &mut rerun, is_settled)?;
                rerun
            }
        };
        let seed = match purpose {
            Purpose::Sync => Private(rand::random()),
            Purpose::Replay | Purpose::OnlyFailed | Purpose::Comparison => message.seed.clone(),
        };
        let mut notes = Vec::new();
        let change = match result {
            Err(fault) => Change::Fail(fault),
            Ok(mut routed) => {
                if purpose == Purpose::Comparison && matches!(affected, AffectedDestinations::All) {
                    (channel.sequence().iter()).for_each(|it| routed.follow_parents(&it.name));
                }
                let mut requeue = self.requeue(&snapshot, channel, &affected, routed, &seed)?;
                let mut others = channel.destination_names();
                others.retain(|name| !affected.includes(name) && is_still_due_to(&snapshot, name));
                if !others.is_empty() {
                    let pipeline = self.pipeline(channel)?;
                    let is_left_out = (self.rerunner).may_route_to(
                        &pipeline,
                        channel,
                        &message,
                        (&others, &runs),
                    );
                    requeue.own_fault = is_left_out.then(partly_replayed);
                }
                if purpose == Purpose::OnlyFailed {
                    notes = postpone_partly_delivered(&snapshot, &mut requeue);
                    let ids = Vec::from_iter(snapshot.deliveries.iter().map(|it| it.id));
                    let outputs = self.operator.store.read(|t| t.load_outputs(&ids))?;
                    let outputs = outputs.into_iter().map(Result::ok);
                    leave_out_delivered(snapshot.deliveries.iter().zip(outputs), &mut requeue);
                }
                Change::Requeue(requeue)
            }
        };
        let extent = extent(&snapshot, channel, &affected, &change);
        let pipeline = self.pipeline(channel).ok();
        let mut plan = Plan {
            revision: pipeline.map(|pipeline| (pipeline.revision().clone(), extent)),
            catalog_key: withheld_catalog_key(&snapshot, channel, &message, &change),
            reinspected,
            runs,
            turn: self.turn,
            ..Plan::new(snapshot, channel, affected, change)
        };
        plan.notes.extend(notes);
        Ok(plan)
    }

    /// The message as it was received. A corrected copy also goes to any destination that is named,
    /// since its original can no longer be sent there.
    fn received_for(
        &self,
        snapshot: &MessageSnapshot,
        affected: &AffectedDestinations,
        purpose: Purpose,
    ) -> Result<Message> {
        let mut message = self.received(snapshot.id)?;
        let mut names = only_to(&message.origin, snapshot);
        if let (Some(names), AffectedDestinations::Only(named)) = (&mut names, affected)
            && purpose != Purpose::Comparison
        {
            names.extend(named.iter().cloned());
        }
        message.origin.0.only_to = names;
        Ok(message)
    }

    /// The renames that bear on a message's record: those that are `known`, or else that of the one
    /// destination that has left it to the one that is new.
    fn renamed_in_record(
        &self,
        snapshot: &MessageSnapshot,
        channel: &Channel,
        mut known: NewNames,
    ) -> Result<NewNames> {
        let newcomer = sole_newcomer(snapshot, channel);
        if known.is_empty() && newcomer.is_none() {
            return Ok(known);
        }
        let mut departed = self.rerunner.departed(snapshot.id, channel)?;
        known.retain(|old, _| departed.remove(old));
        if departed.len() == 1 {
            known.extend(departed.into_iter().zip(newcomer));
        }
        Ok(known)
    }

    fn requeue(
        &self,
        snapshot: &MessageSnapshot,
        channel: &Channel,
        affected: &AffectedDestinations,
        routed: Routed,
        seed: &Seed,
    ) -> Result<Requeue> {
        let replaced = (snapshot.deliveries.iter())
            .filter(|delivery| affected.includes(&delivery.destination))
            .filter(|delivery| !delivery.state.is_on_its_way());
        let store = &self.operator.store;
        Ok(Requeue {
            replaced: replaced.map(|delivery| delivery.id).collect(),
            deliveries: store.read(|t| Ok(t.name_events(snapshot.id, seed, routed.deliveries)))?,
            skipped: Some(routed.skipped),
            own_fault: None,
            is_rejected: routed.rejection.is_some(),
            content: channel.storage.content,
        })
    }
}
