//! The seam between the store's rules and a database: statements in, rows out.

mod pool;

use std::time::Duration;

use anyhow::Result;
use jiff::Timestamp;

pub use pool::Pool;

use crate::sql::{Dialect, FromRow, Params, Row, Sql};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// Sees one snapshot, and blocks nobody.
    Read,
    Write,
    /// Waits for the other writers to finish, and keeps new ones waiting until the commit.
    WriteAlone,
}

/// Two writers waited for each other, and this one was rolled back. It may simply run again.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("it clashed with another change to the same rows, and did nothing; try again")]
pub struct Deadlock;

const DEADLOCK_TRIES: u64 = 5;

/// Runs a transaction again, a few times, while it ends in a [`Deadlock`].
pub fn retry_deadlocks<T>(mut transaction: impl FnMut() -> Result<T>) -> Result<T> {
    for tries in 1..DEADLOCK_TRIES {
        match transaction() {
            Err(error) if error.is::<Deadlock>() => {}
            result => return result,
        }
        // At random, so that the two do not meet again.
        std::thread::sleep(Duration::from_millis(rand::random_range(..20 * tries)));
    }
    transaction()
}

/// One connection. A batch of parameter sets costs one round trip.
pub trait Database: Send {
    fn dialect(&self) -> &'static Dialect;

    /// Starts a transaction, and reads the clock that every writer shares.
    fn begin(&mut self, access: Access) -> Result<Timestamp>;

    /// Returns only once the transaction is synced.
    fn commit(&mut self) -> Result<()>;

    fn rollback(&mut self);

    /// Runs the statement with each set, and says how many rows each changed.
    fn execute(&mut self, sql: &Sql, sets: &[Params]) -> Result<Vec<usize>>;

    fn query(&mut self, sql: &Sql, sets: &[Params]) -> Result<Vec<Vec<Row>>>;

    /// Hands over a query's rows one by one, so that they need not fit in memory.
    fn scan(&mut self, sql: &str, each: &mut dyn FnMut(Row) -> Result<()>) -> Result<()>;

    /// Lets the rest of the transaction go through whole tables, however long that takes.
    fn lift_time_limits(&mut self) -> Result<()> {
        Ok(())
    }

    /// Takes ascending ids that were never given before and never will be again.
    fn reserve_ids(&mut self, sequence: Sequence, count: usize) -> Result<Vec<i64>>;

    /// The highest id that was ever given.
    fn last_id(&mut self, sequence: Sequence) -> Result<i64>;

    fn has_schema(&mut self) -> Result<bool>;

    /// Makes the tables, and whatever holds the sequences.
    fn create_schema(&mut self, schema: &str) -> Result<()>;
}

/// A query for those who have no [`Transaction`](crate::Transaction).
pub fn rows<R: FromRow>(database: &mut dyn Database, sql: &str, params: Params) -> Result<Vec<R>> {
    let sets = database.query(&sql.into(), &[params])?;
    sets.into_iter().flatten().map(R::from_row).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(serialize_all = "snake_case", suffix = "_ids")]
pub enum Sequence {
    Message,
    Delivery,
    Job,
    State,
}
