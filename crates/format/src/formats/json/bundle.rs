//! The FHIR Bundle that a batch of resources becomes.
//!
//! A file is a `collection`, with each output as one entry. A request is a `batch` or, if its
//! outputs are transactions, a `transaction`. Servers take no Bundle of those types within another,
//! so the entries of such outputs are merged.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::formats::join::{Fit, JoinSettings, cannot_batch};
use crate::text::utf8;
use pathways_model::{Fault, Format, Payload};

#[derive(Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Kind {
    Collection,
    Batch,
    Transaction,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Resource<'a> {
    resource_type: String,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    #[serde(borrow)]
    r#type: Option<&'a RawValue>,
    #[serde(borrow)]
    entry: Option<&'a RawValue>,
    #[serde(skip)]
    text: &'a str,
}

impl<'a> Resource<'a> {
    /// `None` unless the text is a FHIR resource.
    pub fn read(text: &'a str) -> Option<Self> {
        // serde would also read an array as these fields.
        let resource: Self = serde_json::from_str(text).ok()?;
        text.starts_with('{').then_some(Self { text, ..resource })
    }

    fn bundle_type(&self) -> Option<String> {
        let written = self.r#type.filter(|_| self.resource_type == "Bundle")?;
        serde_json::from_str(written.get()).ok()
    }

    /// What it asks of a server, if it is a Bundle of requests.
    fn requests(&self) -> Option<Kind> {
        match self.bundle_type()?.as_str() {
            "batch" => Some(Kind::Batch),
            "transaction" => Some(Kind::Transaction),
            _ => None,
        }
    }

    fn entries(&self) -> Option<Vec<&'a str>> {
        let entries: Vec<&RawValue> = serde_json::from_str(self.entry?.get()).ok()?;
        Some(entries.into_iter().map(RawValue::get).collect())
    }

    /// The request that stores it: an update if it has an id, and otherwise a create.
    fn request(&self) -> Result<String, Fault> {
        let is_name = |text: &String| {
            let fits = |c: char| c.is_ascii_alphanumeric() || "-.".contains(c);
            text.chars().all(fits) && text.chars().any(|c| c != '.')
        };
        let unfit = || cannot_batch("its `resourceType` or `id` is not one that FHIR allows");
        let kind = Some(self.resource_type.clone()).filter(is_name);
        let kind = kind.ok_or_else(unfit)?;
        let Some(id) = self.id else {
            return Ok(format!(r#"{{"method":"POST","url":"{kind}"}}"#));
        };
        let id = serde_json::from_str(id.get()).ok().filter(is_name);
        let id = id.ok_or_else(unfit)?;
        Ok(format!(r#"{{"method":"PUT","url":"{kind}/{id}"}}"#))
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    full_url: Option<String>,
    request: Request,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Request {
    method: String,
    url: String,
    if_none_exist: Option<String>,
}

/// What no other entry of the same Bundle may name: its own address, and the resource it changes.
/// With a repeated `fullUrl`, one message's references would lead to another's patient.
fn identities(entry: &str) -> Result<Vec<String>, Fault> {
    let unfit = |_| cannot_batch("an entry of its Bundle has no `request` with a method and a URL");
    let Entry { full_url, request } = serde_json::from_str(entry).map_err(unfit)?;
    let changed = match (request.method.as_str(), request.if_none_exist) {
        ("POST", search) => search.map(|search| format!("{}?{search}", request.url)),
        ("GET" | "HEAD", _) => None,
        _ => Some(request.url),
    };
    Ok(full_url.into_iter().chain(changed).collect())
}

pub(super) struct Bundle {
    kind: Kind,
    settings: JoinSettings,
    /// A request's entries, and for each of its outputs the places of its own among them.
    entries: Vec<String>,
    places: Vec<Vec<usize>>,
    /// How many entries there were before each output.
    starts: Vec<usize>,
    /// The place of the entry that has each identity.
    identities: HashMap<String, usize>,
}

impl Bundle {
    pub const TAIL: &str = "\n]}\n";

    pub fn new(settings: &JoinSettings, first: &Resource) -> Self {
        Self {
            kind: match settings.is_request {
                true => first.requests().unwrap_or(Kind::Batch),
                false => Kind::Collection,
            },
            settings: settings.clone(),
            entries: Vec::new(),
            places: Vec::new(),
            starts: Vec::new(),
            identities: HashMap::new(),
        }
    }

    pub fn is_transaction(&self) -> bool {
        self.kind == Kind::Transaction
    }

    pub fn admit(&mut self, output: &Resource) -> Result<Fit, Fault> {
        if self.kind == Kind::Collection {
            return Ok(Fit::Joined);
        }
        if output.requests().unwrap_or(Kind::Batch) != self.kind {
            // It may refer to what came before it, and what follows may refer to it.
            return Ok(Fit::Full);
        }
        let mut entries = Vec::new();
        for text in self.entries_of(output)? {
            let identities = identities(&text)?;
            let known = identities.iter().find_map(|it| self.identities.get(it));
            if known.is_some_and(|&place| self.entries[place] != text) {
                return Ok(Fit::Full);
            }
            entries.push((known.copied(), identities, text));
        }
        self.starts.push(self.entries.len());
        let add = |(known, identities, text): (Option<usize>, Vec<String>, String)| {
            known.unwrap_or_else(|| {
                let place = self.entries.len();
                (self.identities).extend(identities.into_iter().map(|it| (it, place)));
                self.entries.push(text);
                place
            })
        };
        let places = entries.into_iter().map(add).collect();
        self.places.push(places);
        Ok(Fit::Joined)
    }

    fn entries_of(&self, output: &Resource) -> Result<Vec<String>, Fault> {
        if output.requests().is_none() {
            let (url, request) = (self.full_url(self.places.len()), output.request()?);
            let resource = output.text;
            let entry =
                format!(r#"{{"fullUrl":"{url}","resource":{resource},"request":{request}}}"#);
            return Ok(vec![entry]);
        }
        let entries = output.entries().filter(|entries| !entries.is_empty());
        let entries = entries.ok_or_else(|| cannot_batch("its Bundle has no entries"))?;
        Ok(entries.into_iter().map(str::to_owned).collect())
    }

    /// A version 7 UUID, made of the batch's time and id and the output's place.
    fn full_url(&self, place: usize) -> String {
        let time = self.settings.closed_at.timestamp().as_millisecond();
        let (early, late) = ((time >> 16) as u32, time as u16);
        let id = self.settings.id.0;
        let (high, low) = ((id >> 12) & 0xFFF, id & 0xFFF);
        format!("urn:uuid:{early:08x}-{late:04x}-7{high:03x}-8{low:03x}-{place:012x}")
    }

    pub fn head(&self) -> String {
        let (kind, time) = (self.kind, self.settings.closed_at.timestamp());
        format!(r#"{{"resourceType":"Bundle","type":"{kind}","timestamp":"{time}","entry":["#)
    }

    /// Each entry has a line. One that an earlier output has too is written only there.
    pub fn piece(&self, place: usize, resource: &str) -> Result<String, Fault> {
        let line = |at: usize, entry: &str| format!("{}\n{entry}", if at == 0 { "" } else { "," });
        if self.kind == Kind::Collection {
            let url = self.full_url(place);
            let entry = format!(r#"{{"fullUrl":"{url}","resource":{resource}}}"#);
            return Ok(line(place, &entry));
        }
        let start = self.starts.get(place);
        let start = *start.ok_or_else(|| cannot_batch("it is no member of the batch"))?;
        let end = self.starts.get(place + 1).copied();
        let own = start..end.unwrap_or(self.entries.len());
        Ok(own.map(|at| line(at, &self.entries[at])).collect())
    }

    /// A response has an entry for each entry sent, in the same order. Each output gets the
    /// response that it would have got alone.
    pub fn part_reply(&self, reply: &str) -> Option<Vec<Option<Payload>>> {
        let response = Resource::read(reply.trim())?;
        let kind = response.bundle_type()?;
        let answers = response.entries()?;
        let is_response = matches!(kind.as_str(), "batch-response" | "transaction-response");
        if !is_response || answers.len() != self.entries.len() {
            return None;
        }
        let own = |places: &Vec<usize>| {
            let entries = Vec::from_iter(places.iter().map(|&at| answers[at])).join(",");
            let text =
                format!(r#"{{"resourceType":"Bundle","type":"{kind}","entry":[{entries}]}}"#);
            Some(utf8(text, Format::Json))
        };
        Some(self.places.iter().map(own).collect())
    }
}
