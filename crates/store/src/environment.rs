//! The environment in which the last engine ran on this store.

use anyhow::Result;

use crate::Transaction;
use crate::sql::params;

impl Transaction<'_> {
    pub fn environment(&mut self) -> Result<Option<String>> {
        self.query_one("SELECT name FROM environment", params![])
    }

    pub fn set_environment(&mut self, name: Option<&str>) -> Result<()> {
        self.execute("DELETE FROM environment", params![])?;
        let rows = name.map(|name| params![name]);
        self.execute_each("INSERT INTO environment (name) VALUES ($1)", rows)
    }
}
