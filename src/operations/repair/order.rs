//! Finding the new outputs that would arrive after a later message for the same patient.
//!
//! It goes once through a channel's messages, from the newest back to the first that is replayed.
//! A later message that is replayed too will follow in order, and is no cause for a warning.

use std::collections::BTreeSet;

use anyhow::Result;

use super::preview::{OutOfOrder, Preview};
use super::worklist::{Place, Worklist};
use super::{Finding, Watcher};
use crate::config::{Channel, Destination};
use crate::operations::operator::Operator;
use crate::operations::selection::{Cursor, Order, Selection, Walk};
use crate::pipeline::lane::{Lane, lanes_at};
use pathways_format::{Document, Path, Reading, properties};
use pathways_model::{DeliveryState, MessageId, Payload};
use pathways_store::replay::CurrentDelivery;
use pathways_store::{ScratchMap, Transaction};

const MESSAGES_AT_ONCE: usize = 256;

/// Where one channel has something to replay.
pub struct Affected {
    pub first: MessageId,
    pub destinations: BTreeSet<String>,
}

struct Check<'a> {
    channel: &'a Channel,
    destinations: Vec<&'a Destination>,
    worklist: &'a Worklist,
    /// For each destination and patient, the nearest later message that goes there as it is.
    later: ScratchMap,
    /// The destinations with a new output whose patient is not known.
    unknown: BTreeSet<&'a str>,
}

pub fn check(
    operator: &Operator,
    (channel, affected): (&Channel, &Affected),
    worklist: &Worklist,
    preview: &mut Preview,
    watcher: Watcher,
) -> Result<()> {
    let destinations = (affected.destinations.iter()).filter_map(|it| channel.destination(it));
    let mut check = Check {
        channel,
        destinations: destinations.map(|it| &**it).collect(),
        worklist,
        later: ScratchMap::new()?,
        unknown: BTreeSet::new(),
    };
    let selection = Selection {
        channel: Some(channel.name.clone()),
        ..Selection::default()
    };
    let cursor = Cursor {
        after: Some(MessageId(affected.first.0 - 1)),
        before: None,
    };
    let mut walk = Walk::resume(operator, &selection, Order::NewestFirst, cursor)?;
    while let Some(ids) = walk.next(MESSAGES_AT_ONCE)? {
        let mut warnings = Vec::new();
        (operator.store).read(|t| {
            ids.iter()
                .try_for_each(|id| check.visit(t, *id, &mut warnings))
        })?;
        for warning in warnings {
            watcher(Finding::OutOfOrder(&warning));
            preview.warn(warning);
        }
        watcher(Finding::CheckedOrder(walk.progress()));
    }
    preview.notes.extend(check.unknown.iter().map(|name| {
        format!(
            "some messages for {}/{name} name no patient, so later ones were not looked for; a \
             format other than HL7 needs `orderBy` for that",
            channel.name
        )
    }));
    Ok(())
}

impl Check<'_> {
    fn visit(
        &mut self,
        transaction: &mut Transaction,
        id: MessageId,
        warnings: &mut Vec<OutOfOrder>,
    ) -> Result<()> {
        let (Some(snapshot), Some(Ok(message))) = (
            transaction.snapshot(id)?,
            transaction.load_messages(&[id])?.pop(),
        ) else {
            return Ok(());
        };
        let reading = &self.channel.reading;
        let named = patients(&message.payload, reading, None);
        for &destination in &self.destinations {
            let name = destination.name.as_str();
            let going = (snapshot.deliveries.iter()).find(|it| it.destination == name && goes(it));
            let place = self.worklist.place(id, name)?;
            let lanes = match (&named[..], &destination.order_by) {
                _ if going.is_none() && place.is_none() => continue,
                ([], Some(path)) => patients(&message.payload, reading, Some(path)),
                ([], None) => patients_of_output(transaction, &snapshot.deliveries, name)?,
                _ => named.clone(),
            };
            let keys = Vec::from_iter(lanes.iter().map(|lane| self.worklist.key((name, lane))));
            let Some(place) = place else {
                keys.iter()
                    .try_for_each(|key| self.later.insert(*key, id.0))?;
                continue;
            };
            match (self.nearest(&keys)?, place) {
                (None, Place::Back) if keys.is_empty() => self.unknown.extend([name]),
                (None, _) => {}
                (Some(later), Place::Back) => warnings.push(OutOfOrder {
                    message_id: id,
                    channel: snapshot.channel.clone(),
                    destination: name.to_owned(),
                    later_message_id: later,
                    delivered: is_delivered(transaction, later, name)?,
                }),
                (Some(_), _) => self.worklist.set_place(id, name, Place::OwnForPatient)?,
            }
        }
        Ok(())
    }

    fn nearest(&self, keys: &[i64]) -> Result<Option<MessageId>> {
        let found = keys.iter().map(|key| self.later.get(*key));
        let found = found.collect::<Result<Vec<_>>>()?;
        Ok(found.into_iter().flatten().min().map(MessageId))
    }
}

fn goes(delivery: &CurrentDelivery) -> bool {
    delivery.state == DeliveryState::Delivered || delivery.state.is_waiting()
}

fn is_delivered(transaction: &mut Transaction, id: MessageId, destination: &str) -> Result<bool> {
    let mut all = (transaction.snapshot(id)?.into_iter()).flat_map(|it| it.deliveries);
    Ok(all.any(|it| it.destination == destination && it.state == DeliveryState::Delivered))
}

/// The values at `path`, or else at the format's main path of a patient.
fn patients(payload: &Payload, reading: &Reading, path: Option<&Path>) -> Vec<Lane> {
    let main = || properties(payload.format).patient.first()?.parse().ok();
    let Some(path) = path.cloned().or_else(main) else {
        return Vec::new();
    };
    Document::read(payload, reading).map_or_else(|_| Vec::new(), |it| lanes_at(&it, &path))
}

/// For a channel that makes HL7 of something else.
fn patients_of_output(
    transaction: &mut Transaction,
    deliveries: &[CurrentDelivery],
    destination: &str,
) -> Result<Vec<Lane>> {
    let own = deliveries.iter().filter(|it| it.destination == destination);
    let outputs = transaction.load_outputs(&Vec::from_iter(own.map(|it| it.id)))?;
    let payloads = outputs.iter().flatten().map(|it| &it.payload);
    Ok((payloads.flat_map(|it| patients(it, &Reading::of(it.format), None))).collect())
}
