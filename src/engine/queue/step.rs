//! One round trip of a worker to the store. It reads the head of the queue, and then records
//! outcomes and claims deliveries in one commit. Sends go on meanwhile.

use std::collections::{HashMap, HashSet};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use anyhow::Result;
use tokio::time::Instant;

use super::lanes::{LOOK_AHEAD, Lanes, Order, has_lanes};
use super::sender::{DeliverySender, PANIC_HINT, Ready};
use super::window::Claim;
use pathways_format::properties;
use pathways_model::{
    DeliveryId, Ending, INTERNAL_ERROR, Message, MessageId, Output, Panicked, QueueState,
    TakenEntries,
};
use pathways_store::queues::{Advance, AdvanceResult, Waiting};
use pathways_store::{Opened, Transaction};

pub struct Request {
    /// What to record and what is held. The step fills in what is wanted.
    pub advance: Advance,
    /// How many more deliveries to claim, and how many bytes of them.
    pub count: usize,
    pub bytes: usize,
    /// Whether the store still lists claims that the worker has released.
    pub claims_are_stale: bool,
    /// The deliveries that are held or being recorded.
    pub in_progress: HashMap<DeliveryId, MessageId>,
    /// When each retry is due. The stored time only shows that no operator has asked for a retry at
    /// once, since the clock may be set back or forward.
    pub back_offs: HashMap<DeliveryId, Instant>,
}

pub struct Response {
    pub advanced: AdvanceResult,
    pub version: i64,
    pub claims: Vec<Claim>,
    /// Whether it left deliveries unclaimed that could be sent now.
    pub more: bool,
    /// When the first back-off ends.
    pub retry_at: Option<Instant>,
    /// How much content recording the attempts moves.
    recorded_bytes: usize,
}

pub async fn run(sender: Arc<DeliverySender>, request: Request) -> Result<Response> {
    let polling = sender.clone();
    let poll = move || poll(&polling, &request).map(|response| (request, response));
    let polled = tokio::task::spawn_blocking(poll).await;
    let (request, mut response) = polled.map_err(|_| Panicked)??;
    let mut advance = request.advance;
    advance.wanted = response.claims.iter().map(|claim| claim.id).collect();
    let has_outcomes = !advance.attempts.is_empty() || !advance.late_refusals.is_empty();
    if !has_outcomes && advance.wanted.is_empty() && !request.claims_are_stale {
        return Ok(response);
    }
    // A hop happens in the commit that records it, so it is never in doubt and needs no claim.
    if sender.destination.connector.is_none() {
        advance.held.clear();
        advance.wanted.clear();
    }
    let writer = &sender.engine.writer;
    let written =
        writer.write_outcomes(response.recorded_bytes, move |t| t.advance_queue(&advance));
    response.advanced = written.await?;
    Ok(response)
}

fn poll(sender: &DeliverySender, request: &Request) -> Result<Response> {
    let (mut response, loaded) = sender.engine.store().read(|transaction| {
        let status = transaction.queue_status(&sender.destination.queue)?;
        let mut response = Response {
            advanced: AdvanceResult::Granted,
            version: status.version,
            claims: Vec::new(),
            more: false,
            retry_at: None,
            recorded_bytes: transaction.bytes_to_record(&request.advance)?,
        };
        if status.version != request.advance.version {
            response.advanced = AdvanceResult::Changed;
            transaction.forget_outputs_at_hand();
        } else if status.state == QueueState::Active {
            let chosen = choose(transaction, sender, request, &mut response)?;
            return Ok((response, load(transaction, sender, chosen)?));
        }
        Ok((response, Vec::new()))
    })?;
    response.claims = loaded.into_iter().map(|it| it.prepare(sender)).collect();
    Ok(response)
}

fn choose(
    transaction: &mut Transaction,
    sender: &DeliverySender,
    request: &Request,
    response: &mut Response,
) -> Result<Vec<(Waiting, Lanes)>> {
    if request.count == 0 || request.bytes == 0 {
        response.more = true;
        return Ok(Vec::new());
    }
    let config = &sender.destination.config;
    let ahead = if has_lanes(config) { LOOK_AHEAD } else { 1 };
    let limit = request.in_progress.len() + request.count + ahead;
    let mut head = transaction.queue_head(&sender.destination.queue, limit)?;
    let mut known = sender.lanes.lock();
    known.keep_only(&head);
    let skipped = skipped_in_progress(request, &head);
    head.retain(|id| !request.in_progress.contains_key(id));

    let (mut order, mut bytes, mut chosen) = (Order::default(), 0, Vec::new());
    let (now, mut awaits_skipped) = (Instant::now(), false);
    'head: for ids in head.chunks(request.count.max(16)) {
        let group = transaction.waiting(ids)?;
        known.read(transaction, config, &group)?;
        for waiting in group {
            let lanes = known.of(waiting.id);
            let due = (waiting.next_attempt_at).and(request.back_offs.get(&waiting.id).copied());
            if let Some(due) = due.filter(|due| *due > now) {
                response.retry_at = Some(response.retry_at.map_or(due, |it| it.min(due)));
                order.block_behind(&lanes);
            } else if skipped.contains(&waiting.message) {
                awaits_skipped = true;
                order.block_behind(&lanes);
            } else if !order.allows(&lanes) {
                order.block_behind(&lanes);
            } else if chosen.len() < request.count && bytes < request.bytes {
                bytes += size_of_claim(sender, &waiting);
                chosen.push((waiting, lanes));
            } else {
                response.more = true;
            }
            if order.blocks_all() || response.more {
                break 'head;
            }
        }
    }
    response.more |= awaits_skipped;
    Ok(chosen)
}

/// The messages of sends that were skipped while under way. A replay of one waits until that send
/// is recorded, since it may turn out to have been delivered.
fn skipped_in_progress(request: &Request, head: &[DeliveryId]) -> HashSet<MessageId> {
    let queued: HashSet<_> = head.iter().collect();
    let in_progress = request.in_progress.iter();
    let skipped = in_progress.filter(|(id, _)| !queued.contains(id));
    skipped.map(|(_, message)| *message).collect()
}

fn size_of_claim(sender: &DeliverySender, waiting: &Waiting) -> usize {
    match needs_received(sender) {
        true => waiting.bytes + waiting.message_bytes,
        false => waiting.bytes,
    }
}

/// Whether a send needs the message as it was received, as well as the output.
fn needs_received(sender: &DeliverySender) -> bool {
    let settings = &sender.destination.config.settings;
    settings.connector.reads_received()
}

struct Loaded {
    waiting: Waiting,
    lanes: Lanes,
    taken: TakenEntries,
    output: Opened<Output>,
    received: Option<Opened<Message>>,
}

fn load(
    transaction: &mut Transaction,
    sender: &DeliverySender,
    chosen: Vec<(Waiting, Lanes)>,
) -> Result<Vec<Loaded>> {
    let ids = Vec::from_iter(chosen.iter().map(|(waiting, _)| waiting.id));
    let outputs = transaction.load_queued(&ids)?;
    let messages = chosen.iter().map(|(waiting, _)| waiting.message);
    let messages = Vec::from_iter(messages.filter(|_| needs_received(sender)));
    let mut received = transaction.load_messages(&messages)?.into_iter();
    let mut taken = taken_entries(transaction, &ids, &outputs)?;
    let join = |((waiting, lanes), output): ((Waiting, Lanes), _)| Loaded {
        taken: taken.remove(&waiting.id).unwrap_or_default(),
        waiting,
        lanes,
        output,
        received: received.next(),
    };
    Ok(chosen.into_iter().zip(outputs).map(join).collect())
}

/// HL7 cannot be a FHIR batch, so the busiest queues skip this query.
pub(super) fn taken_entries(
    transaction: &mut Transaction,
    ids: &[DeliveryId],
    outputs: &[Opened<Output>],
) -> Result<HashMap<DeliveryId, TakenEntries>> {
    let may_be_batch = |output: &Output| properties(output.payload.format).may_be_fhir;
    let pairs = ids.iter().zip(outputs);
    let pairs = pairs.filter(|(_, output)| output.as_ref().is_ok_and(may_be_batch));
    let ids = Vec::from_iter(pairs.map(|(id, _)| *id));
    let taken = transaction.taken_entries(&ids)?;
    Ok(ids.into_iter().zip(taken).collect())
}

impl Loaded {
    fn prepare(self, sender: &DeliverySender) -> Claim {
        let bytes = size_of_claim(sender, &self.waiting);
        let (message, received_at) = (self.waiting.message, self.waiting.received_at);
        let event_id = self.waiting.event_id;
        let mut prepared = match (self.output, self.received.transpose()) {
            (Ok(output), Ok(received)) => {
                let received = received.as_ref().map(|message| &message.payload);
                let prepare = || sender.prepare(message, received_at, event_id, output, received);
                panic::catch_unwind(AssertUnwindSafe(prepare))
                    .unwrap_or_else(|_| Err(Ending::unsendable(INTERNAL_ERROR, PANIC_HINT)))
            }
            (Err(damage), _) | (_, Err(damage)) => {
                Err(Ending::unsendable("unreadable", damage.to_string()))
            }
        };
        if let Ok(Ready::Outgoing(outgoing)) = &mut prepared {
            outgoing.taken = self.taken;
        }
        Claim {
            id: self.waiting.id,
            message,
            attempt: self.waiting.attempts + 1,
            lanes: self.lanes,
            bytes,
            prepared: Some(prepared),
        }
    }
}
