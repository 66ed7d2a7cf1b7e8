//! Which stored messages a command acts on. `messages` and every bulk command take a [`Selection`],
//! and go through it with a [`Walk`].

mod counted;
mod criteria;
mod not_searched;
mod scan;
mod walk;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::operator::{Operator, RefusalKind};
use super::revisions;
pub use counted::Counted;
pub use not_searched::NotSearched;
use pathways_format::{CONTROL_ID, TYPE};
use pathways_model::{BatchId, MessageState, Private};
use pathways_store::audit::Entry;
use pathways_store::messages::MessageFilter;
pub use pathways_store::messages::Order;
use pathways_store::{Millis, Transaction};
pub use walk::{Cursor, Progress, Walk};

/// A message is selected if it meets all that is given. The values may name a patient, so it is
/// stored only by [`save`](Self::save), and audited only by [`describe`](Self::describe).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Selection {
    pub channel: Option<String>,
    pub status: Option<MessageState>,
    /// Received at or after this time.
    pub since: Option<Timestamp>,
    /// Received before this time.
    pub until: Option<Timestamp>,
    /// The revision of the channel that processed it.
    pub revision: Option<String>,
    /// The batch that carries one of its deliveries.
    pub in_batch: Option<BatchId>,
    /// Index names or paths, each with its exact value.
    pub terms: Private<Vec<(String, String)>>,
    /// Text anywhere in the message as it was received.
    pub contains: Option<Private<String>>,
    /// The message type.
    pub kind: Option<Private<String>>,
    pub control_id: Option<Private<String>>,
}

impl Selection {
    pub fn is_everything(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_only_channel_and_time(&self) -> bool {
        let others = Self {
            channel: None,
            since: None,
            until: None,
            ..self.clone()
        };
        others.is_everything()
    }

    /// Whether it asks for anything within messages, be that indexed or not.
    pub fn has_values(&self) -> bool {
        self.contains.is_some() || self.values().next().is_some()
    }

    /// Whether it tells of more than the channels' indexes do, and so needs the right to read
    /// content.
    pub fn reads_content(&self, operator: &Operator) -> bool {
        let is_path = |(name, _): &(String, String)| {
            criteria::as_path(name, &operator.channels(), self).is_some()
        };
        self.contains.is_some() || self.terms.iter().any(is_path)
    }

    /// A line for each filter, for the operator who gave them.
    pub fn lines(&self) -> Vec<String> {
        let filters = [
            (self.channel.as_ref()).map(|name| format!("channel: {name}")),
            (self.status).map(|status| format!("status: {status}")),
            (self.since).map(|time| format!("received since {}", Millis(time))),
            (self.until).map(|time| format!("received until {}", Millis(time))),
            (self.revision.as_ref()).map(|revision| format!("revision: {revision}")),
            (self.in_batch).map(|batch| format!("in batch {batch}")),
            (self.contains.as_ref()).map(|text| format!("containing \"{}\"", text.0)),
        ];
        let values = (self.values()).map(|(name, value)| format!("where {name}={value}"));
        filters.into_iter().flatten().chain(values).collect()
    }

    /// Adds it to an audit entry, with a keyed hash in place of each value.
    pub fn describe(&self, transaction: &Transaction, entry: Entry) -> Entry {
        let fingerprint = |(name, value)| transaction.search_fingerprint(name, value);
        let text = self.contains.iter().map(|text| ("contains", text.as_str()));
        let values = Vec::from_iter(self.values().chain(text).map(fingerprint));
        (entry.channel_if_any(self.channel.as_deref()))
            .detail("status", self.status)
            .detail("since", self.since.map(Millis))
            .detail("until", self.until.map(Millis))
            .detail("revision", &self.revision)
            .detail("inBatch", self.in_batch)
            .detail("where", (!values.is_empty()).then_some(values))
    }

    /// Keeps it with a job, sealed, until that finishes.
    pub fn save(&self, transaction: &mut Transaction, job: i64) -> Result<()> {
        transaction.seal_in_job(job, self)
    }

    pub fn load(transaction: &mut Transaction, job: i64) -> Result<Option<Self>> {
        transaction.sealed_in_job(job)
    }

    /// As [`load`](Self::load), for a run that cannot go on without it.
    pub fn of_run(operator: &Operator, job: i64, run: i64) -> Result<Self> {
        let text = format!("run {run} has finished, and its selection is not kept; start another");
        let loaded = operator.store.read(|reader| Self::load(reader, job))?;
        Ok(loaded.ok_or_else(|| RefusalKind::Conflict.because("run_finished", text))?)
    }

    /// Each name or path with its value, the type and the control id among them.
    fn values(&self) -> impl Iterator<Item = (&str, &str)> {
        let terms = self.terms.iter();
        let terms = terms.map(|(name, value)| (name.as_str(), value.as_str()));
        let kind = self.kind.iter().map(|kind| (TYPE, kind.as_str()));
        let control_id = self.control_id.iter().map(|id| (CONTROL_ID, id.as_str()));
        terms.chain(kind).chain(control_id)
    }

    /// The part that a message's row answers.
    fn filter(&self, operator: &Operator) -> Result<MessageFilter> {
        let resolve = |prefix| revisions::resolve(operator, self.channel.as_deref(), prefix);
        Ok(MessageFilter {
            revision: self.revision.as_deref().map(resolve).transpose()?,
            channel: self.channel.clone(),
            state: self.status,
            batch: self.in_batch,
            since: self.since,
            until: self.until,
            ..MessageFilter::default()
        })
    }
}
