//! A channel's catalog: the latest message under each key.

use anyhow::Result;

use crate::Transaction;
use crate::sql::{Lock, each_id, params, select};
use pathways_model::MessageId;

impl Transaction<'_> {
    /// How many entries a channel's catalog has, and the latest message among them.
    pub fn catalog_extent(&mut self, channel: &str) -> Result<(u64, Option<MessageId>)> {
        let row = self.query_one(
            "SELECT COUNT(*), MAX(message_id) FROM catalog WHERE channel = $1",
            params![channel],
        )?;
        Ok(row.unwrap_or_default())
    }

    /// The next messages of a channel's catalog, oldest first.
    pub fn catalog_page(
        &mut self,
        channel: &str,
        after: MessageId,
        up_to: MessageId,
        limit: usize,
    ) -> Result<Vec<MessageId>> {
        // `|| ''` keeps the planner off the primary key, by which each page would sort the channel.
        self.query(
            "SELECT message_id FROM catalog
             WHERE channel || '' = $1 AND message_id > $2 AND message_id <= $3
             ORDER BY message_id LIMIT $4",
            params![channel, after, up_to, limit],
        )
    }

    /// Whether a message is still the latest under its catalog key.
    pub fn is_in_catalog(&mut self, id: MessageId) -> Result<bool> {
        let entry = select!(
            [message],
            Lock::Share,
            "SELECT message_id FROM catalog WHERE message_id = {message}"
        );
        let row: Option<MessageId> = self.query_one(entry, params![id])?;
        Ok(row.is_some())
    }

    pub fn those_in_catalog(&mut self, ids: &[MessageId]) -> Result<Vec<MessageId>> {
        let entry = select!(
            [message],
            "SELECT message_id FROM catalog WHERE message_id = {message}"
        );
        self.query_all(entry, each_id(ids))
    }

    pub fn latest_in_catalog(&mut self, channel: &str, key: &str) -> Result<Option<MessageId>> {
        self.query_one(
            "SELECT message_id FROM catalog WHERE channel = $1 AND key = $2",
            params![channel, self.hash_of_catalog_key(key)],
        )
    }

    /// Makes a locked message the entry of its key, unless a later one is, and of no other key.
    pub fn enter_in_catalog(&mut self, channel: &str, key: &str, id: MessageId) -> Result<()> {
        self.execute("DELETE FROM catalog WHERE message_id = $1", params![id])?;
        self.execute(
            "INSERT INTO catalog (channel, key, message_id)
             SELECT channel, $2, id FROM messages WHERE channel = $1 AND id = $3
             ON CONFLICT (channel, key) DO UPDATE SET message_id = excluded.message_id
             WHERE catalog.message_id < excluded.message_id",
            params![channel, self.hash_of_catalog_key(key), id],
        )
    }

    pub(crate) fn hash_of_catalog_key(&self, key: &str) -> Vec<u8> {
        let hash: [u8; 16] = self.hash("catalog", &[key.as_bytes()]);
        hash.to_vec()
    }
}
