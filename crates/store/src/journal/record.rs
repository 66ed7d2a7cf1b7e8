//! A message in the journal: the length of a JSON header, that header, and the message's bytes.
//!
//! A killed engine leaves records to whichever version runs next, so this form may only be added to.

use std::borrow::Cow;
use std::time::Duration;

use anyhow::{Context, Result};
use bytes::{Buf, BufMut, Bytes};
use serde::{Deserialize, Serialize};

use crate::messages::{Identity, IndexedPath, NewMessage};
use pathways_model::{
    Content, DuplicateAction, Format, Keep, Meta, Origin, Payload, Private, Span,
};

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    channel: Cow<'a, str>,
    bytes: usize,
    format: Format,
    charset: Cow<'a, Option<String>>,
    origin: Cow<'a, Origin>,
    meta: Cow<'a, Meta>,
    seed: u128,
    digest: Hash,
    identity: Option<(Hash, Hash, Action, Kept)>,
    terms: Cow<'a, [(String, String)]>,
    paths: Cow<'a, [IndexedPath]>,
    catalog: Cow<'a, Option<Private<String>>>,
}

#[derive(Serialize, Deserialize)]
struct Hash([u128; 2]);

#[derive(Serialize, Deserialize)]
enum Action {
    Flag,
    Skip,
}

#[derive(Serialize, Deserialize)]
enum Kept {
    Millis(u64),
    Count(u32),
    Permanent,
}

impl Hash {
    fn of(bytes: &[u8; 32]) -> Self {
        let halves = bytes.as_chunks().0;
        Self([halves[0], halves[1]].map(u128::from_be_bytes))
    }

    fn bytes(self) -> Private<[u8; 32]> {
        let halves = self.0.map(u128::to_be_bytes);
        Private(std::array::from_fn(|at| halves.as_flattened()[at]))
    }
}

/// Gives nothing if one of them was refused, or has a sender that waits for more than an
/// acknowledgement.
pub fn encode(arrivals: &[NewMessage]) -> Option<Vec<u8>> {
    let mut records = Vec::with_capacity(arrivals.iter().map(|it| it.bytes() + 1024).sum());
    for arrival in arrivals {
        if arrival.refusal.is_some() || arrival.awaited_for.is_some() {
            return None;
        }
        let start = records.len();
        records.put_u32(0);
        serde_json::to_writer(&mut records, &Header::of(arrival)).ok()?;
        let length = u32::try_from(records.len() - start - 4).ok()?;
        records[start..start + 4].copy_from_slice(&length.to_be_bytes());
        records.put_slice(&arrival.payload.content.0);
    }
    Some(records)
}

pub fn decode(mut records: Bytes) -> Result<Vec<NewMessage>> {
    let take = |records: &mut Bytes, length: usize| {
        (length <= records.len()).then(|| records.split_to(length))
    };
    let mut arrivals = Vec::new();
    while !records.is_empty() {
        let mut next = || {
            let length = records.try_get_u32().ok()?;
            // The error's text could quote the message.
            let header: Header =
                serde_json::from_slice(&take(&mut records, length as usize)?).ok()?;
            let content = take(&mut records, header.bytes)?;
            Some(header.into_message(content))
        };
        arrivals.push(next().context("the intake journal is from a newer Pathways; run that one")?);
    }
    Ok(arrivals)
}

impl<'a> Header<'a> {
    fn of(arrival: &'a NewMessage) -> Self {
        let identity = arrival.identity.as_ref().map(|identity| {
            let action = match identity.action {
                DuplicateAction::Flag => Action::Flag,
                DuplicateAction::Skip => Action::Skip,
            };
            let kept = match identity.keep {
                Keep::Age(age) => Kept::Millis(age.0.as_millis() as u64),
                Keep::Count(count) => Kept::Count(count),
                Keep::Permanent => Kept::Permanent,
            };
            (
                Hash::of(&identity.key),
                Hash::of(&identity.content),
                action,
                kept,
            )
        });
        Self {
            channel: Cow::Borrowed(&arrival.channel),
            bytes: arrival.bytes(),
            format: arrival.payload.format,
            charset: Cow::Borrowed(&arrival.payload.charset),
            origin: Cow::Borrowed(&arrival.origin.0),
            meta: Cow::Borrowed(&arrival.meta.0),
            seed: u128::from_be_bytes(arrival.seed.0),
            digest: Hash::of(&arrival.digest),
            identity,
            terms: Cow::Borrowed(&arrival.terms.0),
            paths: Cow::Borrowed(&arrival.indexed_paths),
            catalog: Cow::Borrowed(&arrival.catalog_key),
        }
    }

    fn into_message(self, content: Bytes) -> NewMessage {
        let identity = self.identity.map(|(key, content, action, kept)| Identity {
            key: key.bytes(),
            content: content.bytes(),
            action: match action {
                Action::Flag => DuplicateAction::Flag,
                Action::Skip => DuplicateAction::Skip,
            },
            keep: match kept {
                Kept::Millis(age) => Keep::Age(Span(Duration::from_millis(age))),
                Kept::Count(count) => Keep::Count(count),
                Kept::Permanent => Keep::Permanent,
            },
        });
        NewMessage {
            channel: self.channel.into_owned(),
            payload: Payload {
                content: Content::new(content),
                format: self.format,
                charset: self.charset.into_owned(),
            },
            origin: Private(self.origin.into_owned()),
            meta: Private(self.meta.into_owned()),
            seed: Private(self.seed.to_be_bytes()),
            digest: self.digest.bytes(),
            refusal: None,
            identity,
            terms: Private(self.terms.into_owned()),
            indexed_paths: self.paths.into_owned(),
            catalog_key: self.catalog.into_owned(),
            awaited_for: None,
        }
    }
}
