//! Bringing the search index of stored messages up to date with a channel's `index`.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::config::Channel;
use crate::operations::operator::Operator;
use crate::pipeline::index_terms;
use pathways_format::Document;
use pathways_model::{MessageId, Private};
use pathways_store::Transaction;
use pathways_store::jobs::{Job, Work};
use pathways_store::messages::{Indexed, IndexedPath, MessageFilter, incomplete_term};

const BATCH: usize = 200;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct IndexCounts {
    pub examined: u64,
    pub updated: u64,
    /// Their content is dropped or cannot be parsed, so they keep the terms that they had.
    pub unreadable: u64,
}

#[derive(Debug, Serialize)]
pub struct IndexedChannel {
    pub channel: String,
    /// It went on from where an earlier run was stopped.
    pub resumed: bool,
    #[serde(flatten)]
    pub counts: IndexCounts,
}

#[derive(Serialize, Deserialize)]
struct IndexJob {
    /// Each name with its path. A run cannot be resumed once the index has changed.
    index: BTreeMap<String, String>,
    /// It works from the newest message down, since recent ones are searched for most.
    before: Option<MessageId>,
    counts: IndexCounts,
}

impl Work for IndexJob {
    const KIND: &str = "index";
}

/// Indexes a channel's stored messages, resuming an earlier run that was stopped. `progress` is
/// told how many messages are done, and of how many.
pub fn fill(
    operator: &Operator,
    channel: &Channel,
    progress: impl Fn(u64, u64),
) -> Result<IndexedChannel> {
    let store = &operator.store;
    let counts = store.read(|reader| reader.counts())?.messages;
    let total = counts.get(&channel.name).map_or(0, |of| of.values().sum());
    let mut job = store.write(|writer| start_or_resume(operator, writer, channel))?;
    let resumed = job.work.counts.examined > 0;
    while job.finished_at.is_none() {
        progress(job.work.counts.examined, total);
        let batch = store.read(|reader| Batch::read(reader, channel, job.work.before))?;
        job = store.write(|writer| batch.save(operator, writer, channel, job.id))?;
    }
    Ok(IndexedChannel {
        channel: channel.name.clone(),
        resumed,
        counts: job.work.counts,
    })
}

fn start_or_resume(
    operator: &Operator,
    transaction: &mut Transaction,
    channel: &Channel,
) -> Result<Job<IndexJob>> {
    let all_paths = IndexedPath::all(&channel.index, channel.catalog.as_ref());
    let next = transaction.adopt_paths(&channel.name, &all_paths)?;
    let coverage = transaction.coverage()?;
    let starts = paths_of(channel).map(|(_, path)| coverage.start(&channel.name, &path));
    let covered_from = starts.max();
    let paths = channel.index.iter();
    let fresh = IndexJob {
        index: BTreeMap::from_iter(paths.map(|(name, path)| (name.clone(), path.to_string()))),
        before: Some(next),
        counts: IndexCounts::default(),
    };
    let earlier = transaction.find_job::<IndexJob>(&channel.name)?;
    let (job, outcome) = match earlier.filter(|job| job.finished_at.is_none()) {
        Some(job) if job.work.index == fresh.index && covered_from <= job.work.before => {
            (job, "resumed")
        }
        outdated => {
            if let Some(mut job) = outdated {
                job.finished_at = Some(transaction.now());
                transaction.save_job(&job)?;
            }
            (transaction.start_job(&channel.name, fresh)?, "started")
        }
    };
    let entry = operator.entry("index", outcome).channel(&channel.name);
    transaction.audit(entry.detail("index", &job.work.index))?;
    Ok(job)
}

fn paths_of(channel: &Channel) -> impl Iterator<Item = (&String, IndexedPath)> {
    (channel.index.iter()).map(|(name, path)| (name, IndexedPath::index(name, path)))
}

/// A stored message as its channel reads it today. None if its content is dropped
/// or damaged, or cannot be parsed.
pub fn read_document(
    transaction: &mut Transaction,
    channel: &Channel,
    id: MessageId,
) -> Result<Option<Document>> {
    let Some(Ok(message)) = transaction.load_messages(&[id])?.pop() else {
        return Ok(None);
    };
    Ok(Document::read(&message.payload, &channel.reading).ok())
}

struct Batch {
    before: Option<MessageId>,
    ids: Vec<MessageId>,
    readable: Vec<Indexed>,
    /// These are marked under every name that they lack, so that a search reports them.
    unreadable: Vec<Indexed>,
}

impl Batch {
    /// Holds one message's content at a time, however large they are.
    fn read(
        transaction: &mut Transaction,
        channel: &Channel,
        before: Option<MessageId>,
    ) -> Result<Self> {
        let filter = MessageFilter {
            channel: Some(channel.name.clone()),
            before,
            ..MessageFilter::default()
        };
        let ids = transaction.find_messages(&filter, BATCH)?;
        let coverage = transaction.coverage()?;
        let (mut readable, mut unreadable) = (Vec::new(), Vec::new());
        for &id in &ids {
            if let Some(document) = read_document(transaction, channel, id)? {
                readable.push((id, Private(index_terms(channel, &document))));
                continue;
            }
            let lacking =
                paths_of(channel).filter(|(_, it)| id < coverage.start(&channel.name, it));
            let marks = lacking.map(|(name, _)| incomplete_term(name));
            unreadable.push((id, Private(marks.collect())));
        }
        Ok(Self {
            before,
            ids,
            readable,
            unreadable,
        })
    }

    fn save(
        &self,
        operator: &Operator,
        transaction: &mut Transaction,
        channel: &Channel,
        job: i64,
    ) -> Result<Job<IndexJob>> {
        let mut job = transaction.lock_job::<IndexJob>(job)?;
        // Another process may have done this batch in the meantime.
        if job.finished_at.is_some() || job.work.before != self.before {
            return Ok(job);
        }
        let counts = &mut job.work.counts;
        counts.examined += self.ids.len() as u64;
        counts.unreadable += self.unreadable.len() as u64;
        counts.updated += transaction.replace_terms(&self.readable)?;
        transaction.add_terms(&self.unreadable)?;
        if let Some((&last, before)) = self.ids.last().zip(self.before) {
            for (_, path) in paths_of(channel) {
                transaction.extend_coverage(&channel.name, &path, last..before)?;
            }
        }
        job.work.before = self.ids.last().copied();
        if self.ids.len() < BATCH {
            job.finished_at = Some(transaction.now());
            let entry = operator.entry("index", "finished").channel(&channel.name);
            let entry = entry.detail("examined", counts.examined);
            transaction.audit(entry.detail("updated", counts.updated))?;
        }
        transaction.save_job(&job)?;
        Ok(job)
    }
}
