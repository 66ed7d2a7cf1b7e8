//! What the channels' indexes know of a patient. They find a message whose content was dropped, or
//! that has the identifier in a field of its own.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use super::sought::Sought;
use crate::config::Channels;
use pathways_format::names_a_patient;
use pathways_model::{MessageId, Private};
use pathways_store::Transaction;
use pathways_store::messages::{IndexedPath, MessageFilter, incomplete_term};

#[derive(Default)]
pub struct Indexed {
    /// The messages that are indexed under one of the patient's numbers.
    pub found: BTreeSet<MessageId>,
    /// The id from which each channel has indexed its messages' patients.
    starts: BTreeMap<String, MessageId>,
    /// The later messages that could not be indexed.
    left_out: BTreeSet<MessageId>,
}

impl Indexed {
    pub fn read(
        reader: &mut Transaction,
        channels: &Channels,
        sought: &Sought,
        most: usize,
    ) -> Result<Self> {
        let (coverage, mut indexed) = (reader.coverage()?, Self::default());
        for channel in channels.valid.values() {
            let mut find = |term: (String, String)| {
                let filter = MessageFilter {
                    channel: Some(channel.name.clone()),
                    terms: Private(vec![term]),
                    ..MessageFilter::default()
                };
                reader.find_messages(&filter, most)
            };
            for (name, path) in &channel.index {
                if !names_a_patient(name) && !names_a_patient(path.as_str()) {
                    continue;
                }
                for value in sought.numbers() {
                    indexed
                        .found
                        .extend(find((name.clone(), value.to_owned()))?);
                }
                indexed.left_out.extend(find(incomplete_term(name))?);
                let start = coverage.start(&channel.name, &IndexedPath::index(name, path));
                let latest = indexed.starts.entry(channel.name.clone()).or_insert(start);
                *latest = start.max(*latest);
            }
        }
        Ok(indexed)
    }

    /// Whether the message would have been found, had it been the patient's.
    pub fn covers(&self, channel: &str, id: MessageId) -> bool {
        self.starts.get(channel).is_some_and(|start| id >= *start) && !self.left_out.contains(&id)
    }
}
