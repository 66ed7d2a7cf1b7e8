//! Joining HL7 messages into a file of one batch: FHS, BHS, the messages, BTS and FTS.

use std::collections::{HashMap, VecDeque};

use bytes::Bytes;

use super::ack::Reply;
use super::lines::without_padding;
use super::{Header, batch, with_cr_endings};
use crate::formats::join::{Fit, Join, JoinSettings, cannot_batch};
use crate::part::Parts;
use crate::{Charset, Part, Reading};
use pathways_model::{Content, Fault, Format, Payload};

pub(super) struct Hl7Join {
    settings: JoinSettings,
    /// The first message's. The envelope takes its delimiters, sender and receiver.
    first: Option<Header>,
    /// An output may hold several.
    messages: u64,
    outputs: usize,
    /// The sets of the messages that are not plain ASCII.
    charsets: Vec<Charset>,
    /// For a request, the places of the outputs that have each control id.
    places: HashMap<Vec<u8>, VecDeque<usize>>,
}

impl Hl7Join {
    pub fn new(settings: &JoinSettings) -> Self {
        Self {
            settings: settings.clone(),
            first: None,
            messages: 0,
            outputs: 0,
            charsets: Vec::new(),
            places: HashMap::new(),
        }
    }

    fn segment(&self, fields: &[&[u8]]) -> Vec<u8> {
        let separator = self.first.as_ref().map_or('|', |it| it.delimiters.field);
        let mut segment = fields.join(&(separator as u8));
        segment.push(b'\r');
        segment
    }
}

/// An output's messages, without any envelope of its own. Each names its own character set, so
/// their bytes stay as they are.
fn messages_of(output: &Payload) -> Result<Vec<Bytes>, Fault> {
    let mut parts = Parts::default();
    batch::split(output, &Reading::of(Format::Hl7v2), &mut parts)?;
    let message = |part: Part| match part.refusal {
        Some(fault) => Err(fault),
        None => Ok(with_cr_endings(&part.payload.content.0)),
    };
    parts.list.into_iter().map(message).collect()
}

fn delimiters(header: &Header) -> (char, &[u8]) {
    (header.delimiters.field, header.field(2))
}

impl Join for Hl7Join {
    fn admit(&mut self, output: &Payload) -> Result<Fit, Fault> {
        let messages = messages_of(output)?;
        let charset = Reading::of(Format::Hl7v2).charset(output)?;
        let headers: Option<Vec<_>> = messages.iter().map(|it| Header::read(it)).collect();
        let headers = headers.filter(|headers| !headers.is_empty());
        let headers = headers.ok_or_else(|| cannot_batch("it has no readable MSH segment"))?;
        let first = self.first.get_or_insert_with(|| headers[0].clone());
        if delimiters(first) != delimiters(&headers[0]) {
            return Ok(Fit::OtherKind);
        }
        if !self.charsets.contains(&charset) && !messages.iter().all(|it| it.is_ascii()) {
            self.charsets.push(charset);
        }
        for header in headers.iter().filter(|_| self.settings.is_request) {
            let control_id = header.control_id().trim_ascii().to_vec();
            let places = self.places.entry(control_id).or_default();
            places.push_back(self.outputs);
        }
        self.messages += messages.len() as u64;
        self.outputs += 1;
        Ok(Fit::Joined)
    }

    fn head(&self) -> Vec<u8> {
        let first = self.first.as_ref().unwrap_or(Header::standard());
        let time = self.settings.closed_at.strftime("%Y%m%d%H%M%S%z");
        let (time, id) = (time.to_string(), self.settings.id.to_string());
        let header = |name: &str| {
            let mut fields = vec![name.as_bytes()];
            fields.extend((2..=6).map(|number| first.field(number)));
            fields.extend([time.as_str(), "", "", "", id.as_str()].map(str::as_bytes));
            self.segment(&fields)
        };
        [header("FHS"), header("BHS")].concat()
    }

    fn piece(&self, _: usize, output: &Payload) -> Result<Vec<u8>, Fault> {
        let mut piece = Vec::with_capacity(output.content.len() + 1);
        for message in messages_of(output)? {
            piece.extend_from_slice(without_padding(&message));
            piece.push(b'\r');
        }
        Ok(piece)
    }

    fn tail(&self) -> Vec<u8> {
        let count = self.messages.to_string();
        let trailer = |name: &str, count: &str| self.segment(&[name.as_bytes(), count.as_bytes()]);
        [trailer("BTS", &count), trailer("FTS", "1")].concat()
    }

    fn charset(&self) -> Option<Charset> {
        match self.charsets[..] {
            [] => Some(self.settings.text_charset()),
            [only] => Some(only),
            _ => None,
        }
    }

    /// HL7 lets a receiver acknowledge every message, or only those that it refuses.
    fn part_reply(&self, reply: &Payload) -> Option<Vec<Option<Payload>>> {
        let mut parts = Parts::default();
        batch::split(reply, &Reading::of(Format::Hl7v2), &mut parts).ok()?;
        let mut places = self.places.clone();
        let mut answers: Vec<Option<(bool, Content)>> = vec![None; self.outputs];
        for part in parts.list {
            let Some(ack) = Reply::read(&part.payload.content) else {
                continue;
            };
            let place = places.get_mut(&ack.control_id)?.pop_front()?;
            // Of an output's several messages, one that is refused decides.
            if answers[place].as_ref().is_none_or(|(accepts, _)| *accepts) {
                answers[place] = Some((ack.code.is_positive(), part.payload.content));
            }
        }
        let as_reply = |(_, content)| Payload {
            content,
            ..reply.clone()
        };
        let has_answers = answers.iter().any(Option::is_some);
        has_answers.then(|| answers.into_iter().map(|it| it.map(as_reply)).collect())
    }
}
