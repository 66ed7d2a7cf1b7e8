//! A fixture's answers: what its look-ups give, the state before it, and its receivers' replies.
//!
//! The file is JSON, so that an answer keeps the digits of its numbers.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context as _, anyhow};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use pathways_model::record::{DestinationReply, Json, Lookup, Scope, StateKey};
use pathways_model::{AckCode, Format, Private};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
pub struct Answers {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    lookups: Vec<LookupAnswer>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    state: BTreeMap<String, Option<Json>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    shared_state: BTreeMap<String, Option<Json>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    replies: BTreeMap<String, Reply>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LookupAnswer {
    name: String,
    /// Without them, it answers every question of that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    arguments: Option<Map<String, Value>>,
    answer: Json,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Reply {
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<AckCode>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    headers: BTreeMap<String, String>,
    /// A string is the body's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Json>,
}

impl Answers {
    pub fn read(file: &Path) -> anyhow::Result<Self> {
        let parse = || {
            let text = pathways_format::edited_text(&fs::read(file)?)
                .map_err(|cause| anyhow!("it {cause}"))?;
            anyhow::Ok(serde_json::from_str(&text)?)
        };
        parse().with_context(|| format!("cannot read {}", file.display()))
    }

    pub fn write(&self, file: &Path) -> anyhow::Result<()> {
        let text = match pathways_format::in_lines(&serde_json::to_string(self)?, Format::Json) {
            Some(in_lines) => in_lines,
            None => serde_json::to_string_pretty(self)? + "\n",
        };
        fs::write(file, text).with_context(|| format!("cannot write {}", file.display()))
    }

    /// An answer for just these arguments counts before one for any.
    pub fn lookup(&self, lookup: &Lookup) -> Option<Json> {
        let asked = arguments_of(lookup);
        let named = || self.lookups.iter().filter(|it| it.name == lookup.name);
        let exact = named().find(|it| it.arguments == asked);
        let found = exact.or_else(|| named().find(|it| it.arguments.is_none()));
        found.map(|it| it.answer.clone())
    }

    pub fn add_lookup(&mut self, lookup: &Lookup, answer: Json) {
        self.lookups.push(LookupAnswer {
            name: lookup.name.clone(),
            arguments: arguments_of(lookup),
            answer,
        });
    }

    /// `None` inside for a key that is said not to be set, which is written as `null`.
    pub fn state(&self, key: &StateKey) -> Option<Option<Json>> {
        let values = match key.scope {
            Scope::Channel => &self.state,
            Scope::Shared => &self.shared_state,
        };
        values.get(&key.key.0).cloned()
    }

    pub fn add_state(&mut self, key: &StateKey, value: Option<Json>) {
        let values = match key.scope {
            Scope::Channel => &mut self.state,
            Scope::Shared => &mut self.shared_state,
        };
        values.insert(key.key.0.clone(), value);
    }

    /// Puts these replies, written as in the file, in place of all others.
    pub fn set_replies(&mut self, replies: Map<String, Value>) -> anyhow::Result<()> {
        self.replies = serde_json::from_str(&Value::Object(replies).to_string())?;
        Ok(())
    }

    /// All but the replies.
    pub fn without_replies(mut self) -> Self {
        self.replies.clear();
        self
    }

    pub fn reply(&self, destination: &str) -> Option<DestinationReply> {
        let reply = self.replies.get(destination)?;
        let headers = reply.headers.iter();
        let headers = headers.map(|(name, value)| (name.to_lowercase(), value.clone()));
        let text = |body: &Json| {
            serde_json::from_str::<String>(body.text()).unwrap_or_else(|_| body.text().to_owned())
        };
        Some(DestinationReply {
            status: reply.status,
            code: reply.code,
            headers: Private(headers.collect()),
            body: Private(reply.body.as_ref().map(text).unwrap_or_default()),
        })
    }
}

fn arguments_of(lookup: &Lookup) -> Option<Map<String, Value>> {
    serde_json::from_str(lookup.arguments.text()).ok()
}
