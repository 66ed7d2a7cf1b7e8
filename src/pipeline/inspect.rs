//! What a channel reads from a message before it is stored: whether it can be read at all, its
//! identity, and what it is to be found by.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use crate::config::{Channel, DuplicateKey};
use pathways_connector::Incoming;
use pathways_format::{Document, is_blank, properties};
use pathways_model::{Fault, Private, Stage};
use pathways_store::messages::{Identity, IndexedPath, NewMessage, incomplete_term};

/// Bounds the rows that one message can add to the index, in the commit that others wait for.
const MAX_TERMS: usize = 100_000;

pub fn inspect(channel: &Channel, incoming: Incoming) -> NewMessage {
    let mut arrival = NewMessage {
        channel: channel.name.clone(),
        digest: Private(Sha256::digest(&*incoming.payload.content.0).into()),
        payload: incoming.payload.clone(),
        origin: incoming.origin.clone(),
        meta: Private::default(),
        seed: Private(rand::random()),
        refusal: incoming.refusal.clone(),
        identity: None,
        terms: Private::default(),
        indexed_paths: IndexedPath::all(&channel.index, channel.catalog.as_ref()),
        catalog_key: None,
        awaited_for: None,
    };
    let document = match Document::read(&incoming.payload, &channel.reading) {
        Ok(document) => document,
        Err(fault) => {
            arrival.refusal.get_or_insert(fault);
            return arrival;
        }
    };
    arrival.terms = Private(index_terms(channel, &document));
    if arrival.terms.len() > MAX_TERMS {
        let hint = format!(
            "it has over {MAX_TERMS} different values at the paths of `index`; \
             narrow those paths and replay it"
        );
        let fault = Fault::new(Stage::Source, "too-many-terms").with_hint(hint);
        arrival.refusal.get_or_insert(fault);
        arrival.terms.0.truncate(MAX_TERMS);
        // These make a search read the message itself.
        let marks = channel.index.keys().map(|name| incomplete_term(name));
        arrival.terms.0.extend(marks);
    }
    if document.is_several() {
        // A transform, a grant and a lane would each see only the first patient.
        let hint = "it has more than one MSH segment; send each message by itself";
        let fault = Fault::new(Stage::Source, "several-messages").with_hint(hint);
        arrival.refusal.get_or_insert(fault);
    }
    if arrival.refusal.is_none() {
        arrival.refusal = pathways_format::validate(&incoming.payload, &channel.reading).err();
    }
    let has_key_paths = matches!(channel.duplicates.key, DuplicateKey::Paths(_));
    if (has_key_paths || channel.catalog.is_some())
        && let Err(fault) = document.unambiguous()
    {
        arrival.refusal.get_or_insert(fault);
    }
    if arrival.refusal.is_none() {
        arrival.identity = identity(channel, &incoming, &document, &arrival.digest);
        let key = channel.catalog.as_ref().map(|path| document.first(path));
        arrival.catalog_key = key.filter(|key| !is_blank(key)).map(Private);
    }
    arrival
}

/// Each index name with each value that the message has at its path.
pub fn index_terms(channel: &Channel, document: &Document) -> Vec<(String, String)> {
    let mut terms = Vec::new();
    for (name, path) in &channel.index {
        let values = document
            .all(path)
            .into_iter()
            .filter(|value| !is_blank(value));
        let values = BTreeSet::from_iter(values).into_iter();
        terms.extend(values.map(|value| (name.clone(), value)));
    }
    if let Some(name) = properties(channel.reading.format).event_index {
        terms.extend(document.event().map(|event| (name.to_owned(), event)));
    }
    terms
}

fn identity(
    channel: &Channel,
    incoming: &Incoming,
    document: &Document,
    digest: &[u8; 32],
) -> Option<Identity> {
    let key = match &channel.duplicates.key {
        DuplicateKey::Content => *digest,
        DuplicateKey::Identity => digest_of([incoming.identity.as_ref()?.as_bytes()]),
        DuplicateKey::Paths(paths) => {
            let values = Vec::from_iter(paths.iter().map(|path| document.first(path)));
            // Messages that all lack a control id would otherwise be repeats of the first.
            if values.is_empty() || values.iter().any(|value| is_blank(value)) {
                return None;
            }
            digest_of(values.iter().map(String::as_bytes))
        }
    };
    let content = match channel.duplicates.key {
        DuplicateKey::Content => key,
        _ => digest_of(pathways_format::comparable(&incoming.payload)),
    };
    Some(Identity {
        key: Private(key),
        content: Private(content),
        action: channel.duplicates.action,
        keep: channel.duplicates.keep,
    })
}

fn digest_of<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> [u8; 32] {
    let mut digest = Sha256::new();
    for part in parts {
        digest.update((part.len() as u64).to_be_bytes());
        digest.update(part);
    }
    digest.finalize().into()
}
