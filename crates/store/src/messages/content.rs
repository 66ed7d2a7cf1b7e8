//! The sealed forms of a message, an output and a reply: a JSON header, a line feed, and the
//! bytes, which may be compressed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Not;

use anyhow::Result;
use bytes::Bytes;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::compression::{Compressed, compress, decompress};
use super::new_message::NewMessage;
use super::reply::StoredReply;
use crate::Transaction;
use crate::sql::{each_id, params, select};
use crate::vault::{Opened, Sealed};
use pathways_crypto::Unreadable;
use pathways_model::{
    Content, DeliveryId, Format, Message, MessageId, Meta, Origin, Output, Payload, Private, Sent,
    TakenEntries,
};

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Header {
    format: Format,
    #[serde(skip_serializing_if = "Option::is_none")]
    charset: Option<String>,
    #[serde(skip_serializing_if = "Meta::is_empty")]
    meta: Meta,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<Origin>,
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    taken: Option<TakenEntries>,
    /// The length of content that is compressed.
    #[serde(skip_serializing_if = "Option::is_none")]
    lz4: Option<usize>,
    /// The message that it is compressed against.
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<MessageId>,
    /// It is not an output yet, but the input of a transform that waits for replies.
    #[serde(skip_serializing_if = "Not::not")]
    input: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    headers: BTreeMap<String, String>,
    /// It is the reply to an attempt that did not deliver.
    #[serde(skip_serializing_if = "Not::not")]
    refusal: bool,
}

fn parse(plain: Bytes) -> Opened<(Header, Payload)> {
    let end = memchr::memchr(b'\n', &plain).ok_or(Unreadable)?;
    let header: Header = serde_json::from_slice(&plain[..end]).map_err(|_| Unreadable)?;
    let content = match (header.lz4, header.against) {
        (Some(length), None) => decompress(&plain[end + 1..], length, &[])?,
        _ => Content::new(plain.slice(end + 1..)),
    };
    let payload = Payload {
        content,
        format: header.format,
        charset: header.charset.clone(),
    };
    Ok((header, payload))
}

/// The message in an envelope that was opened.
pub(super) fn message_payload(plain: Bytes) -> Opened<Payload> {
    parse(plain).map(|(_, payload)| payload)
}

fn stored_reply((header, payload): (Header, Payload)) -> StoredReply {
    StoredReply {
        body: (!payload.content.is_empty()).then_some(payload),
        status: header.status,
        headers: Private(header.headers),
        code: None,
        is_refusal: header.refusal,
    }
}

/// Has `load` fill the gaps in what was handed over in memory.
fn with_the_rest<Id: Copy, T>(
    ids: &[Id],
    at_hand: Vec<Option<T>>,
    load: impl FnOnce(&[Id]) -> Result<Vec<Opened<T>>>,
) -> Result<Vec<Opened<T>>> {
    let missing = ids.iter().zip(&at_hand).filter(|(_, it)| it.is_none());
    let mut loaded = load(&Vec::from_iter(missing.map(|(id, _)| *id)))?.into_iter();
    let complete = |value: Option<T>| value.map(Ok).or_else(|| loaded.next());
    Ok(at_hand.into_iter().filter_map(complete).collect())
}

impl Transaction<'_> {
    pub(crate) fn seal_message(&mut self, id: MessageId, arrival: &NewMessage) -> Result<Vec<u8>> {
        let header = Header {
            meta: arrival.meta.0.clone(),
            seed: Some(u128::from_be_bytes(arrival.seed.0)),
            origin: Some(arrival.origin.0.clone()),
            ..Header::default()
        };
        self.seal_payload(Sealed::Content, id.0, header, &arrival.payload, None)
    }

    pub(crate) fn seal_output(
        &mut self,
        id: DeliveryId,
        output: &Output,
        compressed: Option<&Compressed>,
        is_input: bool,
    ) -> Result<Vec<u8>> {
        let header = Header {
            meta: output.meta.0.clone(),
            event: output.event.0.clone(),
            input: is_input,
            ..Header::default()
        };
        self.seal_payload(Sealed::Output, id.0, header, &output.payload, compressed)
    }

    pub(crate) fn seal_reply(
        &mut self,
        id: DeliveryId,
        sent: &Sent,
        is_delivered: bool,
    ) -> Result<Vec<u8>> {
        let reply = StoredReply::of(sent);
        let header = Header {
            taken: (!sent.taken.is_empty()).then(|| sent.taken.clone()),
            status: reply.status,
            headers: reply.headers.0,
            refusal: !is_delivered,
            ..Header::default()
        };
        let nothing = || Payload::new(Content::new(""), Format::Text);
        let body = reply.body.unwrap_or_else(nothing);
        self.seal_payload(Sealed::Reply, id.0, header, &body, None)
    }

    fn seal_payload(
        &mut self,
        column: Sealed,
        id: i64,
        mut header: Header,
        payload: &Payload,
        compressed: Option<&Compressed>,
    ) -> Result<Vec<u8>> {
        (header.format, header.charset) = (payload.format, payload.charset.clone());
        let alone = compressed
            .is_none()
            .then(|| compress(&payload.content, None))
            .flatten();
        if let Some(Compressed { against, bytes }) = compressed.or(alone.as_ref()) {
            (header.lz4, header.against) = (Some(payload.content.len()), *against);
            return self.seal(
                column,
                id,
                &[&serde_json::to_vec(&header)?, b"\n", bytes.as_slice()],
            );
        }
        let header = serde_json::to_vec(&header)?;
        let key = self.active_key()?.clone();
        let inputs = [key.id.0.to_vec(), column.place(id), header];
        let seal = move |[_, place, header]: &[Vec<u8>; 3], body: &[u8]| {
            pathways_crypto::seal(&key, place, &[header, b"\n", body])
        };
        Ok(self.deferred.compute(inputs, &payload.content.0, seal))
    }

    /// Without an envelope, the content was erased, which makes it unreadable too. Content that
    /// is compressed against a message is left so.
    fn open_payload(
        &mut self,
        column: Sealed,
        id: i64,
        envelope: Option<Vec<u8>>,
    ) -> Result<Opened<(Header, Payload)>> {
        let plain = self.open(column, id, envelope.unwrap_or_default())?;
        Ok(plain.and_then(parse))
    }

    /// As [`load_messages`](Self::load_messages), for the stage that is to transform them.
    pub fn load_received(&mut self, ids: &[MessageId]) -> Result<Vec<Opened<Message>>> {
        let at_hand = self.memory.messages.take(ids.iter().map(|id| id.0));
        with_the_rest(ids, at_hand, |rest| self.load_messages(rest))
    }

    /// As [`load_outputs`](Self::load_outputs), for the worker that is to send them.
    pub fn load_queued(&mut self, ids: &[DeliveryId]) -> Result<Vec<Opened<Output>>> {
        let at_hand = self.memory.outputs.take(ids.iter().map(|id| id.0));
        with_the_rest(ids, at_hand, |rest| self.load_outputs(rest))
    }

    /// The messages as they were received, one for each id. Erased content is unreadable too.
    pub fn load_messages(&mut self, ids: &[MessageId]) -> Result<Vec<Opened<Message>>> {
        let rows: Vec<Vec<(Timestamp, Vec<u8>)>> = self.query_each(
            select!(
                [id],
                "SELECT received_at, sealed FROM messages JOIN contents USING (id) WHERE id = {id}"
            ),
            each_id(ids),
        )?;
        let open = |(&id, mut row): (&MessageId, Vec<_>)| {
            let (received_at, sealed) = row.pop().unzip();
            let opened = self.open_payload(Sealed::Content, id.0, sealed)?;
            Ok(opened.map(|(header, payload)| Message {
                id,
                received_at: received_at.unwrap_or_default(),
                payload,
                seed: Private(header.seed.unwrap_or_default().to_be_bytes()),
                origin: Private(header.origin.unwrap_or_default()),
                meta: Private(header.meta),
            }))
        };
        ids.iter().zip(rows).map(open).collect()
    }

    /// The outputs as they were queued, one for each id. Erased content is unreadable too, and so
    /// is the input of a transform that has yet to run: no receiver is meant to see that.
    pub fn load_outputs(&mut self, ids: &[DeliveryId]) -> Result<Vec<Opened<Output>>> {
        self.open_outputs(ids, false)
    }

    pub fn load_outputs_or_inputs(&mut self, ids: &[DeliveryId]) -> Result<Vec<Opened<Output>>> {
        self.open_outputs(ids, true)
    }

    fn open_outputs(
        &mut self,
        ids: &[DeliveryId],
        with_inputs: bool,
    ) -> Result<Vec<Opened<Output>>> {
        let outputs = self.open_payloads(Sealed::Output, ids.iter().map(|id| id.0))?;
        let bases = outputs
            .iter()
            .flatten()
            .filter_map(|(header, _)| header.against);
        let bases = BTreeSet::from_iter(bases.map(|id| id.0));
        let opened = self.open_payloads(Sealed::Content, bases.iter().copied())?;
        let bases = BTreeMap::from_iter(bases.into_iter().zip(opened));
        let complete = |output: Opened<(Header, Payload)>| {
            let (header, mut payload) = output?;
            if header.input && !with_inputs {
                return Err(Unreadable);
            }
            if let (Some(length), Some(message)) = (header.lz4, header.against) {
                let (_, base) = bases[&message.0].as_ref().map_err(|damage| *damage)?;
                payload.content = decompress(&payload.content.0, length, &base.content.0)?;
            }
            Ok(Output {
                payload,
                meta: Private(header.meta),
                event: Private(header.event),
            })
        };
        Ok(outputs.into_iter().map(complete).collect())
    }

    fn open_payloads(
        &mut self,
        column: Sealed,
        ids: impl Iterator<Item = i64>,
    ) -> Result<Vec<Opened<(Header, Payload)>>> {
        let (ids, (table, name)) = (Vec::from_iter(ids), column.table_and_column());
        let select = select!([id], "SELECT {name} FROM {table} WHERE id = {id}");
        let rows: Vec<Vec<Vec<u8>>> = self.query_each(select, each_id(&ids))?;
        let open = |(id, mut row): (i64, Vec<_>)| self.open_payload(column, id, row.pop());
        ids.into_iter().zip(rows).map(open).collect()
    }

    /// The receiver's latest reply to a delivery, if there was one.
    pub fn load_reply(&mut self, id: DeliveryId) -> Result<Option<Opened<StoredReply>>> {
        Ok(self.open_reply(id)?.map(|opened| opened.map(stored_reply)))
    }

    /// One for each id. That of a delivery which has none is unreadable.
    pub(crate) fn load_replies(&mut self, ids: &[DeliveryId]) -> Result<Vec<Opened<StoredReply>>> {
        let replies = self.open_payloads(Sealed::Reply, ids.iter().map(|id| id.0))?;
        Ok(replies.into_iter().map(|it| it.map(stored_reply)).collect())
    }

    /// What was kept with that reply. A damaged one must not hold up its delivery, and counts as none.
    pub(crate) fn load_taken_entries(&mut self, id: DeliveryId) -> Result<Option<TakenEntries>> {
        let reply = self.open_reply(id)?.and_then(Result::ok);
        Ok(reply.map(|(header, _)| header.taken.unwrap_or_default()))
    }

    fn open_reply(&mut self, id: DeliveryId) -> Result<Option<Opened<(Header, Payload)>>> {
        match self.query_one("SELECT sealed FROM replies WHERE id = $1", params![id])? {
            None => Ok(None),
            sealed => self.open_payload(Sealed::Reply, id.0, sealed).map(Some),
        }
    }

    /// Writes and removes as much as a few ordinary messages take.
    pub(crate) fn write_test_content(&mut self) -> Result<()> {
        let content = self.seal(Sealed::Content, 0, &[&[0; 64 << 10]])?;
        let insert = "INSERT INTO contents (id, sealed) VALUES (0, $1)";
        self.execute(insert, params![content])?;
        self.execute("DELETE FROM contents WHERE id = 0", params![])
    }
}
