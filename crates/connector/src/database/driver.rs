//! What the database source, destination and look-up need of a kind of database.
//!
//! They bound each call in time, and drop a connection on which a call has failed.

use std::time::Duration;

use async_trait::async_trait;

use super::error::DatabaseError;
use super::settings::{DestinationSettings, LookupSettings, SourceSettings};
use super::value::SqlValue;
use crate::LookupLimits;
use pathways_model::{Content, Private, Size};

/// A server, and how to reach it.
#[async_trait]
pub trait Database: Send + Sync + 'static {
    /// The product, for operators.
    const NAME: &'static str;

    /// Connects, and prepares `query` and `after`.
    async fn table(&self, settings: &SourceSettings) -> Result<Box<dyn Table>, DatabaseError>;

    /// Connects, and prepares `statement`. The server too should give up after `timeout`.
    async fn statement(
        &self,
        settings: &DestinationSettings,
        timeout: Duration,
    ) -> Result<Box<dyn Statement>, DatabaseError>;

    /// Connects such that nothing can be written, and prepares a look-up's `query`.
    async fn query(
        &self,
        settings: &LookupSettings,
        limits: LookupLimits,
    ) -> Result<Box<dyn Query>, DatabaseError>;
}

/// A connection with the rows behind a source's `query`.
#[async_trait]
pub trait Table: Send + Sync {
    fn is_closed(&self) -> bool;

    async fn snapshot<'a>(&'a mut self) -> Result<Box<dyn Snapshot + 'a>, DatabaseError>;

    /// Whether the query returns this row now.
    async fn returns(&mut self, key: &Key) -> Result<bool, DatabaseError>;
}

/// A transaction that sees the table at one moment. It must refuse to mark a row that has changed
/// since, as a conflict.
#[async_trait]
pub trait Snapshot: Send {
    /// A bounded batch of the first rows that the query returns, apart from the `skipped`.
    async fn read(&mut self, skipped: &[&Key], limit: Size) -> Result<Vec<Row>, DatabaseError>;

    /// Runs `after` for each key, all or none.
    async fn mark(&mut self, keys: &[&Key]) -> Result<Marked, DatabaseError>;

    async fn commit(self: Box<Self>) -> Result<(), DatabaseError>;

    async fn roll_back(self: Box<Self>) -> Result<(), DatabaseError>;
}

/// A connection with a destination's `statement`. Dropping it rolls its transaction back.
#[async_trait]
pub trait Statement: Send + Sync {
    /// Whether the parameter at this index takes bytes, and not text.
    fn takes_bytes(&self, index: usize) -> bool;

    async fn begin(&self) -> Result<(), DatabaseError>;

    async fn execute(&self, values: &[SqlValue]) -> Result<(), DatabaseError>;

    async fn commit(&self) -> Result<(), DatabaseError>;
}

/// A connection with a look-up's `query`.
#[async_trait]
pub trait Query: Send + Sync {
    /// A JSON array with an object for each row, in which every number and time is exact.
    /// `None` if it would be over `max_size`.
    async fn rows(&self, values: &[SqlValue]) -> Result<Option<Private<String>>, DatabaseError>;
}

/// The values of a row's `key` columns, as the server writes them.
#[derive(Clone, Debug)]
pub struct Key {
    /// All of them in one text.
    pub whole: Private<Vec<u8>>,
    pub columns: Private<Vec<Vec<u8>>>,
}

impl Key {
    pub fn values(&self) -> impl ExactSizeIterator<Item = SqlValue> {
        self.columns.iter().cloned().map(SqlValue::text)
    }
}

pub struct Row {
    pub key: Key,
    /// Missing when it is over the channel's limit.
    pub message: Option<Content>,
    /// Otherwise the channel's settings, or the message itself, tell its character set.
    pub is_utf8: bool,
}

/// What came of running `after`.
pub enum Marked {
    /// With the keys that the query returns even so.
    Done(Vec<Vec<u8>>),
    /// It changed several rows for one key, under which one was stored. All is rolled back.
    TooMany,
}
