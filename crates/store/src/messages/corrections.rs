//! Storing a corrected copy of a message.

use anyhow::{Context, Result};

use super::{Locked, NewMessage, Stored};
use crate::Transaction;
use crate::sql::params;

impl Transaction<'_> {
    /// Links the two. The transaction must be one of [`write_messages`](crate::Store::write_messages).
    pub fn store_correction(&mut self, original: &Locked, mut copy: NewMessage) -> Result<Stored> {
        // In the catalog it stands where the original stood, and so behind any later message.
        if let Some(key) = &copy.catalog_key
            && self.latest_in_catalog(&copy.channel, key)? > Some(original.id)
        {
            copy.catalog_key = None;
        }
        self.execute(
            "DELETE FROM catalog WHERE message_id = $1",
            params![original.id],
        )?;
        let stored = self.store_arrivals(&[&copy])?.pop();
        let stored = stored.context("the copy was not stored")?;
        self.execute(
            "UPDATE messages SET correction_of = $1 WHERE id = $2",
            params![original.id, stored.id],
        )?;
        self.execute(
            "UPDATE messages SET corrected_by = $2, version = version + 1 WHERE id = $1",
            params![original.id, stored.id],
        )?;
        self.announce()?;
        Ok(stored)
    }
}
