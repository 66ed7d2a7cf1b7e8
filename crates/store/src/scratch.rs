//! A map of numbers that spills to a temporary file, so that long work needs little memory.
//!
//! The file has no name, and is gone when the map or its process is. Nothing in it is sealed.

use anyhow::{Context, Result};
use rusqlite::{Connection, OptionalExtension};

const TROUBLE: &str = "cannot use a temporary file; check the free space in $TMPDIR and /var/tmp";

pub struct ScratchMap(Connection);

impl ScratchMap {
    pub fn new() -> Result<Self> {
        let connection = Connection::open("").context(TROUBLE)?;
        // One transaction that never ends, so a page is written only when memory is short.
        let created = connection.execute_batch(
            "PRAGMA journal_mode = OFF; BEGIN;
             CREATE TABLE map (key INTEGER PRIMARY KEY, value INTEGER NOT NULL)",
        );
        created.context(TROUBLE)?;
        Ok(Self(connection))
    }

    pub fn insert(&self, key: i64, value: i64) -> Result<()> {
        let mut insert = (self.0).prepare_cached("INSERT OR REPLACE INTO map VALUES (?1, ?2)")?;
        insert.execute([key, value]).map(drop).context(TROUBLE)
    }

    pub fn get(&self, key: i64) -> Result<Option<i64>> {
        let mut select = (self.0).prepare_cached("SELECT value FROM map WHERE key = ?1")?;
        let value = select.query_row([key], |row| row.get(0));
        value.optional().context(TROUBLE)
    }

    /// The next keys, in order.
    pub fn keys_after(&self, key: i64, limit: usize) -> Result<Vec<i64>> {
        let select = "SELECT key FROM map WHERE key > ?1 ORDER BY key LIMIT ?2";
        let mut select = self.0.prepare_cached(select)?;
        let keys = select.query_map([key, limit as i64], |row| row.get(0))?;
        keys.collect::<Result<_, _>>().context(TROUBLE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_map_that_outgrows_its_memory_keeps_every_key_in_order() {
        let map = ScratchMap::new().unwrap();
        map.0.pragma_update(None, "cache_size", 10).unwrap();
        (1..=20_000)
            .rev()
            .for_each(|key| map.insert(key, -key).unwrap());
        assert_eq!(map.keys_after(19_998, 5).unwrap(), [19_999, 20_000]);
        assert_eq!([map.get(7).unwrap(), map.get(0).unwrap()], [Some(-7), None]);
    }
}
