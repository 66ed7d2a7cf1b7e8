//! The differences of many messages, counted by kind and path. Its size is bounded.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;
use utoipa::ToSchema;

use super::compare::{ChangeKind, Difference};
use crate::operations::selection::NotSearched;
use pathways_model::{MessageId, Private};

const MAX_CHANGES: usize = 500;
const MAX_EXAMPLES: usize = 3;
const MAX_VALUE_LENGTH: usize = 2000;
const OTHER_PATHS: &str = "(other paths)";

/// What makes two differences the same change.
type Key = (ChangeKind, Option<String>, Option<String>);

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DiffReport {
    pub channel: String,
    pub compared: u64,
    pub different: u64,
    pub would_fail: u64,
    /// No transform has run on them, or their content is gone.
    pub not_compared: u64,
    /// The gravest kind first, and within it the most frequent.
    pub changes: Vec<Change>,
    /// What HL7 calls the field at each of their paths.
    pub names: BTreeMap<String, &'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_searched: Vec<NotSearched>,
    #[serde(skip)]
    positions: HashMap<Key, usize>,
    #[serde(skip)]
    with_values: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Change {
    pub kind: ChangeKind,
    pub path: Option<String>,
    pub error: Option<String>,
    /// In how many messages.
    pub count: u64,
    /// Empty when it is the whole message's.
    pub destinations: BTreeSet<String>,
    /// The first few that were compared.
    pub examples: Vec<Example>,
    #[serde(skip)]
    last_counted: Option<MessageId>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Example {
    pub message_id: MessageId,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// For a failure, its text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

impl DiffReport {
    pub fn new(channel: &str, with_values: bool) -> Self {
        Self {
            channel: channel.to_owned(),
            with_values,
            ..Self::default()
        }
    }

    pub fn add(&mut self, message: MessageId, differences: Vec<Difference>) {
        self.compared += 1;
        self.different += u64::from(!differences.is_empty());
        self.would_fail += u64::from(differences.iter().any(|it| it.kind == ChangeKind::Fails));
        let with_values = self.with_values;
        let value = |value: Option<Private<String>>| value.filter(|_| with_values).map(shortened);
        for found in differences {
            let change = self.change_for((found.kind, found.path, found.error));
            change.destinations.extend(found.destination);
            if change.last_counted.replace(message) == Some(message) {
                continue;
            }
            change.count += 1;
            if change.examples.len() < MAX_EXAMPLES {
                change.examples.push(Example {
                    message_id: message,
                    before: value(found.before),
                    after: value(found.after),
                });
            }
        }
    }

    fn change_for(&mut self, mut key: Key) -> &mut Change {
        if self.changes.len() >= MAX_CHANGES && !self.positions.contains_key(&key) {
            key = (key.0, key.1.map(|_| OTHER_PATHS.to_owned()), None);
        }
        let position = self.positions.entry(key).or_insert_with_key(|key| {
            let (kind, path, error) = key.clone();
            let named = |path: &String| Some((path.clone(), pathways_format::field_name(path)?));
            self.names.extend(path.as_ref().and_then(named));
            self.changes.push(Change {
                kind,
                path,
                error,
                count: 0,
                destinations: BTreeSet::new(),
                examples: Vec::new(),
                last_counted: None,
            });
            self.changes.len() - 1
        });
        &mut self.changes[*position]
    }

    /// Nothing can be added after this.
    pub fn sort(&mut self) {
        (self.changes).sort_by_key(|change| (change.kind, Reverse(change.count)));
    }

    /// The messages of which it holds a value.
    pub fn disclosed(&self) -> BTreeSet<MessageId> {
        let examples = self.changes.iter().flat_map(|change| &change.examples);
        let with_value = examples.filter(|example| example.after.is_some());
        with_value.map(|example| example.message_id).collect()
    }
}

fn shortened(Private(value): Private<String>) -> String {
    match value.char_indices().nth(MAX_VALUE_LENGTH) {
        Some((end, _)) => format!("{}…", &value[..end]),
        None => value,
    }
}
