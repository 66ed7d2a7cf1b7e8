//! From which message on a channel's search index and catalog are whole.
//!
//! A path applies to the messages that arrive while it is configured. For each, a fact named
//! `indexed/CHANNEL/SETTING=PATH` holds the id from which every message was read with it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::Transaction;
use crate::sql::params;
use pathways_model::MessageId;

const PREFIX: &str = "indexed/";

/// A setting with its path, such as `index.mrn=PID-3.1`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct IndexedPath(String);

impl IndexedPath {
    pub fn index(name: &str, path: &impl Display) -> Self {
        Self(format!("index.{name}={path}"))
    }

    pub fn catalog(path: &impl Display) -> Self {
        Self(format!("catalog.key={path}"))
    }

    pub fn all<P: Display>(index: &BTreeMap<String, P>, catalog: Option<&P>) -> Vec<Self> {
        let names = index.iter().map(|(name, path)| Self::index(name, path));
        names.chain(catalog.map(Self::catalog)).collect()
    }

    fn fact(&self, channel: &str) -> String {
        format!("{PREFIX}{channel}/{}", self.0)
    }
}

/// The facts of every channel, as they stood at one moment.
pub struct Coverage(BTreeMap<String, MessageId>);

impl Coverage {
    /// Every message of the channel from this id on was read with the path.
    pub fn start(&self, channel: &str, path: &IndexedPath) -> MessageId {
        let start = self.0.get(&path.fact(channel));
        start.copied().unwrap_or(MessageId(i64::MAX))
    }

    /// As [`start`](Self::start), for an index name whose path the channel's file does not give.
    pub fn start_of_name(&self, channel: &str, name: &str) -> MessageId {
        let prefix = format!("{PREFIX}{channel}/index.{name}=");
        let found = self.0.iter().find(|(fact, _)| fact.starts_with(&prefix));
        found.map_or(MessageId(i64::MAX), |(_, start)| *start)
    }
}

impl Transaction<'_> {
    pub fn coverage(&mut self) -> Result<Coverage> {
        let rows = self.query(
            "SELECT name, value FROM facts WHERE name LIKE $1",
            params![format!("{PREFIX}%")],
        )?;
        Ok(Coverage(rows.into_iter().collect()))
    }

    /// Makes these the channel's paths, ahead of reading its stored messages with them. Returns the
    /// id above all of those.
    pub fn adopt_paths(&mut self, channel: &str, paths: &[IndexedPath]) -> Result<MessageId> {
        let newest = "SELECT id FROM messages ORDER BY id DESC LIMIT 1";
        let newest: Option<i64> = self.query_one(newest, params![])?;
        let next = MessageId(newest.map_or(1, |id| id + 1));
        self.use_paths_from(channel, paths, next)?;
        Ok(next)
    }

    /// Notes that stored messages were read with a path, if they adjoin those that it covers.
    pub fn extend_coverage(
        &mut self,
        channel: &str,
        path: &IndexedPath,
        ids: Range<MessageId>,
    ) -> Result<()> {
        self.execute(
            "UPDATE facts SET value = $2 WHERE name = $1 AND value > $2 AND value <= $3",
            params![path.fact(channel), ids.start, ids.end],
        )
    }

    pub(super) fn use_paths_from(
        &mut self,
        channel: &str,
        paths: &[IndexedPath],
        id: MessageId,
    ) -> Result<()> {
        // One fact stands for the whole list, so that each commit needs only one read.
        let summary = format!("{PREFIX}{channel}");
        let parts = Vec::from_iter(paths.iter().map(|path| path.0.as_bytes()));
        let hash = self.hash_to_integer("indexed paths", &parts);
        if self.fact(&summary)? == hash {
            return Ok(());
        }
        self.set_fact(&summary, hash)?;

        let wanted = Vec::from_iter(paths.iter().map(|path| path.fact(channel)));
        let Coverage(known) = self.coverage()?;
        let own = format!("{summary}/");
        let outdated = (known.keys()).filter(|it| it.starts_with(&own) && !wanted.contains(it));
        self.execute_each(
            "DELETE FROM facts WHERE name = $1",
            outdated.map(|fact| params![fact]),
        )?;
        self.execute_each(
            "INSERT INTO facts (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            wanted.iter().map(|fact| params![fact, id]),
        )
    }
}
