//! Reading one event as its destination may see it today.

use anyhow::{Result, bail, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use crate::config::Grant;
use crate::operations::destinations::revoked;
use crate::operations::messages::{Encoding, for_display};
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use crate::pipeline::{Pipeline, grant};
use pathways_model::{DeliveryId, EventId, MessageId, Output, QueueName, QueueState};
use pathways_store::deliveries::Delivery;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Event {
    pub event_id: EventId,
    pub message_id: MessageId,
    /// Its latest delivery.
    pub delivery_id: DeliveryId,
    pub channel: String,
    pub destination: String,
    /// Without what the destination's grant removes.
    pub content: String,
    pub encoding: Encoding,
}

/// Every read is audited, even a refused one. Nothing is returned unless the audit entry was
/// written.
pub fn read(operator: &Operator, id: &EventId) -> Result<Event> {
    let message = operator.store.read(|t| Ok(t.message_of_event(id)))?;
    let result = load(operator, message, id);
    let mut entry = match &result {
        Ok(event) => (operator.entry("view-event", "shown"))
            .queue(&QueueName::new(&event.channel, &event.destination)),
        Err(error) => match error.downcast_ref::<Refusal>() {
            Some(refusal) => (operator.entry("view-event", "refused")).detail("code", refusal.code),
            None => return result,
        },
    };
    // An id that Pathways never issued could be any text, so it stays out of the log.
    if let Some(message) = message {
        entry = entry.message(message).detail("event", id);
    }
    operator.record_view([entry])?;
    result
}

fn load(operator: &Operator, message: Option<MessageId>, id: &EventId) -> Result<Event> {
    let unknown = || Refusal::not_found("there has never been an event with this id");
    let message = message.ok_or_else(unknown)?;
    let (delivery, output) = operator.store.read(|transaction| {
        let deliveries = transaction.deliveries_of_message(message)?;
        let Some(delivery) = deliveries.into_iter().rfind(|each| each.event_id == *id) else {
            bail!(expired("retention has removed its message"));
        };
        let state = transaction.queue_status(&delivery.queue())?.state;
        ensure!(state != QueueState::Revoked, revoked(&delivery.queue()));
        match transaction.load_outputs(&[delivery.id])?.pop() {
            Some(Ok(output)) => Ok((delivery, output)),
            _ if delivery.state.is_waiting() && !delivery.after.0.is_empty() => bail!(not_made()),
            _ => bail!(expired("no content is stored for it")),
        }
    })?;
    let grant = grant_of(operator, &delivery.queue())?;
    Ok(apply_grant(delivery, &output, &grant)?)
}

fn grant_of(operator: &Operator, queue: &QueueName) -> Result<Grant> {
    let mut channels = operator.channels();
    if let Some(faults) = channels.broken.remove(&queue.channel) {
        return Err(faults.into());
    }
    let channel = channels.valid.get(&queue.channel);
    if let Some(channel) = channel.filter(|_| operator.store.is_shared()) {
        let version = Pipeline::load(channel)?.version();
        let is_outdated = (operator.store).read(|t| t.is_outdated(&channel.name, &version))?;
        ensure!(!is_outdated, Refusal::outdated(&channel.name));
    }
    let destination = channel.and_then(|channel| channel.destination(&queue.destination));
    let destination = destination.ok_or_else(|| no_longer_configured(queue))?;
    Ok(destination.grant.clone())
}

fn apply_grant(delivery: Delivery, output: &Output, grant: &Grant) -> Result<Event, Refusal> {
    let not_granted = |why: &str| {
        let text = format!(
            "the grant of {} withholds this event: {why}",
            delivery.queue()
        );
        RefusalKind::Forbidden.because("event_not_granted", text)
    };
    if !grant::allows(grant, output) {
        return Err(not_granted("its `events` do not list it"));
    }
    let payload = grant::apply(grant, output).map_err(|fault| not_granted(fault.reason()))?;
    let (content, encoding) = for_display(&payload, None);
    Ok(Event {
        event_id: delivery.event_id,
        message_id: delivery.message_id,
        delivery_id: delivery.id,
        channel: delivery.channel,
        destination: delivery.destination,
        content,
        encoding,
    })
}

fn not_made() -> Refusal {
    let text = "this event is not made yet: its transform runs once the destinations in its \
                `after` have the message";
    RefusalKind::Conflict.because("blocked", text)
}

fn expired(why: &str) -> Refusal {
    let text = format!(
        "this event has expired: {why}; if its channel keeps a catalog, `pathways destination \
         sync` sends the present state"
    );
    RefusalKind::Gone.because("event_expired", text)
}

fn no_longer_configured(queue: &QueueName) -> Refusal {
    let text = format!("destination {queue} is no longer configured, so it is granted nothing");
    RefusalKind::Conflict.because("connection_inactive", text)
}
