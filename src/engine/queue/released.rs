//! The released deliveries that may join a queue next, and making their outputs.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::lanes::{KnownLanes, LOOK_AHEAD, Order, has_lanes};
use crate::engine::scripts::{failed, finish_with, unless_it_crashes, unreadable};
use crate::engine::state::EngineState;
use crate::engine::version::{OpenDestination, Version, WAIT_FOR_LATE_REFUSAL};
use crate::lookups::Freshness;
use crate::operations::scripts::{StoredState, known_from, replies_of};
use crate::pipeline::{Deferred, Finished};
use pathways_model::record::{Effects, Known, Replies};
use pathways_model::{
    DeliveryState, EventId, Fault, Message, MessageId, Output, Planned, Private, Seed, SkipReason,
    WaitsFor,
};
use pathways_store::deliveries::{Admission, Outside};
use pathways_store::messages::TransformMark;
use pathways_store::{Opened, Transaction};

/// A batch takes no further message once it holds so many bytes.
const BATCH_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Head {
    pub messages: Vec<Released>,
    /// When the first that waits for a late refusal may go.
    pub due_in: Option<Duration>,
}

/// One message's released deliveries.
pub struct Released {
    destination: String,
    deliveries: Vec<Outside>,
    /// What each holds: an output, or the input of the transform.
    stored: Vec<Opened<Output>>,
    /// `None` if there is no transform to run.
    given: Option<Opened<Given>>,
}

/// What a transform needs beside its inputs.
struct Given {
    message: Message,
    /// How often its scripts have crashed the engine.
    deaths: u32,
    /// What the event ids of its outputs follow from.
    seed: Seed,
    replies: Replies,
    known: Known,
    freshness: Freshness,
}

/// `None` if no delivery is outside the queue.
pub fn next(
    transaction: &mut Transaction,
    destination: &OpenDestination,
    lanes: &mut KnownLanes,
    limit: usize,
) -> Result<Option<Head>> {
    let ahead = if has_lanes(&destination.config) {
        LOOK_AHEAD
    } else {
        0
    };
    let mut outside = transaction.outside_queue(&destination.queue, limit + ahead)?;
    if outside.is_empty() {
        return Ok(None);
    }
    outside.retain(|it| !it.is_set_aside);
    let mut head = Head::default();
    let mut chosen = choose(transaction, destination, lanes, &outside, &mut head)?;
    chosen.truncate(limit);
    let (name, mut bytes) = (&destination.queue.destination, 0);
    for mut deliveries in transaction.outside_queue_of(name, &chosen)? {
        deliveries.retain(|it| it.state == DeliveryState::Pending);
        if deliveries.is_empty() {
            continue;
        }
        let released = Released::load(transaction, destination, deliveries)?;
        bytes += released.bytes();
        head.messages.push(released);
        if bytes > BATCH_BYTES {
            break;
        }
    }
    Ok(Some(head))
}

/// The released messages that nothing before them in their lanes holds back.
fn choose(
    transaction: &mut Transaction,
    destination: &OpenDestination,
    lanes: &mut KnownLanes,
    outside: &[Outside],
    head: &mut Head,
) -> Result<Vec<MessageId>> {
    let ids = Vec::from_iter(outside.iter().map(|it| it.id));
    let last_released = (outside.iter()).rposition(|it| it.state == DeliveryState::Pending);
    let of_interest = last_released.map_or(0, |at| at + 1);
    if has_lanes(&destination.config) {
        lanes.keep_only(&ids);
        let waiting = transaction.waiting(&ids[..of_interest])?;
        lanes.read(transaction, &destination.config, &waiting)?;
    }
    let (mut order, mut chosen) = (Order::default(), Vec::new());
    // A message's deliveries are transformed together, so they go or wait together.
    for own in outside[..of_interest].chunk_by(|one, next| one.message == next.message) {
        let own_lanes = Vec::from_iter(own.iter().map(|it| lanes.of(it.id)));
        // A longer wait than was ever asked for means that the clock was set back.
        let wait = (own[0].not_before)
            .and_then(|at| Duration::try_from(transaction.now().duration_until(at)).ok())
            .filter(|wait| *wait <= WAIT_FOR_LATE_REFUSAL);
        head.due_in = head.due_in.or(wait);
        let is_released = own[0].state == DeliveryState::Pending && wait.is_none();
        if !is_released || !own_lanes.iter().all(|it| order.allows(it)) {
            own_lanes.iter().for_each(|it| order.block_behind(it));
        } else if !chosen.contains(&own[0].message) {
            chosen.push(own[0].message);
        }
    }
    Ok(chosen)
}

impl Released {
    fn load(
        transaction: &mut Transaction,
        destination: &OpenDestination,
        deliveries: Vec<Outside>,
    ) -> Result<Self> {
        let ids = Vec::from_iter(deliveries.iter().map(|it| it.id));
        let deferred = deliveries.iter().find(|it| it.waits_for.input.is_some());
        let given = deferred.map(|first| Given::load(transaction, destination, first));
        Ok(Self {
            destination: destination.queue.destination.clone(),
            given: given.transpose()?,
            stored: transaction.load_outputs_or_inputs(&ids)?,
            deliveries,
        })
    }

    fn bytes(&self) -> usize {
        let stored = self.stored.iter().flatten().map(|it| &it.payload);
        let received = self.given.iter().flatten().map(|it| &it.message.payload);
        stored.chain(received).map(|it| it.content.len()).sum()
    }

    /// An error is no failure: the message must wait, and be transformed again.
    pub async fn transform(
        &mut self,
        engine: &EngineState,
        version: &Version,
        state: &Arc<StoredState>,
        mark: &TransformMark,
    ) -> Result<Admission, Fault> {
        let (inputs, mut outputs) = self.inputs_and_outputs();
        let (Finished { result, effects }, seed) = match &mut self.given {
            None => (
                Finished {
                    result: Ok(Ok(Vec::new())),
                    effects: Effects::default(),
                },
                Seed::default(),
            ),
            Some(Err(damage)) => (failed(unreadable(*damage)), Seed::default()),
            Some(Ok(given)) => {
                let run = given.run(engine, version, state, mark, &self.destination, &inputs);
                (run.await, given.seed.clone())
            }
        };
        let made = match result {
            Err(trouble) if trouble.is_host_trouble() => return Err(trouble),
            Err(fault) => Ok(inputs.into_iter().map(|it| it.failed_by(&fault)).collect()),
            Ok(made) => made,
        };
        let outputs = match made {
            Err(reason) if outputs.is_empty() => Err(reason),
            made => {
                outputs.extend(made.into_iter().flatten().map(|planned| (planned, None)));
                Ok(outputs)
            }
        };
        Ok(Admission {
            message: self.deliveries[0].message,
            seed,
            released: self.deliveries.clone(),
            outputs,
            effects,
            revision: (self.given.is_some()).then(|| version.pipeline.revision().whole.clone()),
        })
    }

    /// What is yet to be transformed, and what is already made, with its event id.
    fn inputs_and_outputs(&self) -> (Vec<Planned>, Vec<(Planned, Option<EventId>)>) {
        let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
        for (delivery, stored) in self.deliveries.iter().zip(&self.stored) {
            let planned = Planned {
                destination: self.destination.clone(),
                place: delivery.place,
                output: stored.clone().map_err(unreadable),
                dry_run: false,
                waits_for: Some(delivery.waits_for.clone()),
            };
            match planned.is_deferred() {
                true => inputs.push(planned),
                false => outputs.push((planned, Some(delivery.event_id.clone()))),
            }
        }
        (inputs, outputs)
    }
}

impl Given {
    fn load(
        transaction: &mut Transaction,
        destination: &OpenDestination,
        delivery: &Outside,
    ) -> Result<Opened<Self>> {
        let (id, WaitsFor { after, fresh, .. }) = (delivery.message, &delivery.waits_for);
        // Today's transform may have been written for today's parents.
        let parents = [&after[..], &destination.config.settings.after].concat();
        let replies = transaction.parent_replies(id, &parents)?;
        let runs = transaction.load_runs(id)?;
        let message = transaction.load_messages(&[id])?.remove(0);
        let deaths = transaction.deaths(id)?;
        Ok(message.and_then(|message| {
            Ok(Self {
                seed: match delivery.waits_for.is_new_event {
                    true => Private(rand::random()),
                    false => message.seed.clone(),
                },
                message,
                deaths,
                replies: replies_of(replies?),
                known: known_from(&runs?, *fresh),
                freshness: match fresh {
                    true => Freshness::Fresh,
                    false => Freshness::MayBeCached,
                },
            })
        }))
    }

    async fn run(
        &mut self,
        engine: &EngineState,
        version: &Version,
        state: &Arc<StoredState>,
        mark: &TransformMark,
        destination: &str,
        inputs: &[Planned],
    ) -> Finished<Result<Vec<Planned>, SkipReason>> {
        let deferred = Deferred {
            destination,
            inputs,
            replies: &self.replies,
        };
        let (message, known, freshness) = (&self.message, &mut self.known, self.freshness);
        let subject = (message.id, self.deaths);
        let run = finish_with(engine, version, state, known, freshness, |known, state| {
            let run = || (version.pipeline).transform_deferred(message, deferred, known, state);
            unless_it_crashes(mark, subject, run)
        });
        run.await
    }
}
