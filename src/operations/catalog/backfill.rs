//! Adding to the catalog the messages that were stored before the channel had its `catalog.key`.

use anyhow::Result;

use crate::config::Channel;
use crate::operations::messages::index::read_document;
use crate::operations::operator::Operator;
use pathways_format::{Path, is_blank};
use pathways_model::{MessageId, MessageState, Private, Stage};
use pathways_store::Transaction;
use pathways_store::messages::{IndexedPath, MessageFilter};

const BATCH: usize = 200;

const UNREADABLE: &str = "it was stored before the catalog was kept, and its key cannot be read";
const MAY_BE_OUTDATED: &str = "it was stored before the catalog was kept, and retention may have \
    removed a later message of its key; if it is still current, replay it with --to";

/// A message that belongs in the catalog, unless a later one has its key.
struct Candidate {
    id: MessageId,
    /// None if its content cannot be read.
    key: Option<Private<String>>,
    is_past_retention: bool,
}

/// The messages that may be missing from the catalog, each with the reason.
pub type Missing = Vec<(MessageId, &'static str)>;

pub fn backfill(operator: &Operator, channel: &Channel, key: &Path) -> Result<Missing> {
    let (store, name, path) = (&operator.store, &channel.name, IndexedPath::catalog(key));
    let paths = IndexedPath::all(&channel.index, Some(key));
    let start = store.write(|transaction| {
        transaction.adopt_paths(name, &paths)?;
        Ok(transaction.coverage()?.start(name, &path))
    })?;
    let mut filter = MessageFilter {
        channel: Some(name.clone()),
        before: Some(start),
        ..MessageFilter::default()
    };
    let mut missing = Vec::new();
    loop {
        let ids = store.read(|reader| reader.find_messages(&filter, BATCH))?;
        let Some(&last) = ids.last() else {
            return Ok(missing);
        };
        let candidates = store.read(|reader| {
            let read = ids.iter().map(|&id| read(reader, channel, key, id));
            read.collect::<Result<Vec<_>>>()
        })?;
        store.write(|transaction| {
            transaction.lock_messages(ids.iter().copied())?;
            for candidate in candidates.iter().flatten() {
                let reason = candidate.enter(transaction, name)?;
                missing.extend(reason.map(|reason| (candidate.id, reason)));
            }
            // Coverage stops at the first missing message, so that the next sync reports it again.
            if missing.is_empty() {
                transaction.extend_coverage(name, &path, last..start)?;
            }
            Ok(())
        })?;
        filter.before = Some(last);
    }
}

/// None for a message that would not have entered the catalog when it arrived.
fn read(
    transaction: &mut Transaction,
    channel: &Channel,
    path: &Path,
    id: MessageId,
) -> Result<Option<Candidate>> {
    let Some(record) = transaction.message_record(id)? else {
        return Ok(None);
    };
    let was_refused = (record.error).is_some_and(|error| error.stage == Stage::Source);
    if was_refused || record.skipped_as_duplicate || record.compacted {
        return Ok(None);
    }
    let is_rejected = record.state == MessageState::Rejected;
    if channel.transform_responds() && (is_rejected || transaction.is_left_to_sender(id)?) {
        return Ok(None);
    }
    let key = read_document(transaction, channel, id)?.map(|document| document.first(path));
    if key.as_deref().is_some_and(is_blank) {
        return Ok(None);
    }
    let kept_from = transaction.now() - channel.storage.retention.0;
    Ok(Some(Candidate {
        id,
        key: key.map(Private),
        is_past_retention: record.received_at.0 < kept_from,
    }))
}

impl Candidate {
    /// Returns why it was not entered, if that may leave its key out.
    fn enter(&self, transaction: &mut Transaction, channel: &str) -> Result<Option<&'static str>> {
        let is_entered = transaction.is_in_catalog(self.id)?;
        let Some(key) = &self.key else {
            return Ok((!is_entered).then_some(UNREADABLE));
        };
        if self.is_past_retention && !is_entered {
            let latest = transaction.latest_in_catalog(channel, key)?;
            return Ok((latest < Some(self.id)).then_some(MAY_BE_OUTDATED));
        }
        transaction.enter_in_catalog(channel, key, self.id)?;
        Ok(None)
    }
}
