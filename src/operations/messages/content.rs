//! A message's content as an operator is shown it: what came, what went, and what its scripts did.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Serialize;
use utoipa::ToSchema;

use super::encoding::{Encoding, for_display};
use super::record::{ShownLog, ShownRun};
use pathways_format::Reading;
use pathways_model::{DeliveryId, MessageId, Meta, Origin};
use pathways_store::Transaction;
use pathways_store::deliveries::Delivery;

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct MessageContent {
    /// Null if it is damaged.
    pub received: Option<String>,
    pub received_encoding: Option<Encoding>,
    /// Where it came from: the peer, file name, path or headers.
    #[schema(value_type = Object)]
    pub source: Origin,
    /// The text of its own error, which may quote it.
    pub error: Option<String>,
    /// Those of its current deliveries, before any grant's redaction.
    pub outputs: Vec<OutputContent>,
    /// Each time that its scripts ran and left something to record, oldest first. Null if it is
    /// damaged.
    pub record: Option<Vec<ShownRun>>,
    /// The log lines in `record`.
    pub logs: Vec<ShownLog>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OutputContent {
    pub delivery_id: DeliveryId,
    pub destination: String,
    /// Null if the destination's transform failed or has yet to run, or if it is damaged.
    pub body: Option<String>,
    pub body_encoding: Option<Encoding>,
    #[schema(value_type = Object)]
    pub meta: Meta,
    /// The receiver's latest reply.
    pub reply: Option<String>,
    pub reply_encoding: Option<Encoding>,
    /// The status and the headers of that reply, if it came over HTTP.
    pub reply_status: Option<u16>,
    pub reply_headers: BTreeMap<String, String>,
    pub error: Option<String>,
}

impl MessageContent {
    /// `reading` is the channel's, if it is still configured.
    pub(super) fn read(
        transaction: &mut Transaction,
        id: MessageId,
        deliveries: &[Delivery],
        reading: Option<&Reading>,
    ) -> Result<Self> {
        let message = transaction.load_messages(&[id])?.pop().and_then(Result::ok);
        let shown = message.as_ref().map(|it| for_display(&it.payload, reading));
        let (received, received_encoding) = shown.unzip();
        let current = deliveries.iter().filter(|delivery| !delivery.superseded);
        let outputs = current.map(|delivery| OutputContent::read(transaction, delivery));
        let outputs = outputs.collect::<Result<_>>()?;
        let runs = transaction.load_runs(id)?.ok();
        Ok(Self {
            outputs,
            record: (runs.as_ref()).map(|runs| runs.iter().map(ShownRun::of).collect()),
            logs: runs.iter().flatten().flat_map(ShownLog::all_in).collect(),
            received,
            received_encoding,
            source: message.map(|message| message.origin.0).unwrap_or_default(),
            error: transaction.message_error_text(id)?.map(|text| text.0),
        })
    }
}

impl OutputContent {
    fn read(transaction: &mut Transaction, delivery: &Delivery) -> Result<Self> {
        let output = transaction.load_outputs(&[delivery.id])?.pop();
        let output = output.and_then(Result::ok);
        let stored = transaction.load_reply(delivery.id)?.and_then(Result::ok);
        let stored = stored.unwrap_or_default();
        let body = output.as_ref().map(|it| for_display(&it.payload, None));
        let (body, body_encoding) = body.unzip();
        let (reply, reply_encoding) = stored.body.map(|it| for_display(&it, None)).unzip();
        Ok(Self {
            delivery_id: delivery.id,
            destination: delivery.destination.clone(),
            body,
            body_encoding,
            meta: output.map(|output| output.meta.0).unwrap_or_default(),
            reply,
            reply_encoding,
            reply_status: stored.status,
            reply_headers: stored.headers.0,
            error: (transaction.delivery_error_text(delivery.id)?).map(|text| text.0),
        })
    }
}
