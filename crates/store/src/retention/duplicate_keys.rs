//! How long duplicate keys, and so fences, stand. A key goes when it passes its bound, or with a
//! message whose sender was refused.

use anyhow::Result;
use jiff::Timestamp;

use crate::Transaction;
use crate::batch::BATCH_ROWS;
use crate::messages::fingerprint;
use crate::sql::{params, select};
use pathways_model::{Keep, MessageId};

/// Which of a channel's keys have lapsed: those seen by a time, and those before a message.
#[derive(Clone, Copy, Debug)]
pub struct KeyBound {
    seen_by: i64,
    before: MessageId,
}

impl KeyBound {
    /// No key has lapsed.
    pub const NONE: Self = Self {
        seen_by: i64::MIN,
        before: MessageId(0),
    };

    fn has_lapsed(self, message: MessageId, seen_at: Timestamp) -> bool {
        message < self.before || seen_at.as_millisecond() <= self.seen_by
    }
}

impl Transaction<'_> {
    /// Where a channel's `keep` falls now. A count costs a walk over that many keys.
    pub fn key_bound(&mut self, channel: &str, keep: Keep) -> Result<KeyBound> {
        let mut bound = KeyBound::NONE;
        match keep {
            Keep::Permanent => {}
            Keep::Age(age) => bound.seen_by = (self.now() - age.0).as_millisecond(),
            Keep::Count(count) => {
                let oldest_kept = self.query_one(
                    "SELECT message_id FROM duplicate_keys WHERE channel = $1
                     ORDER BY message_id DESC LIMIT 1 OFFSET $2",
                    params![channel, count.max(1) - 1],
                )?;
                bound.before = oldest_kept.unwrap_or(bound.before);
            }
        }
        Ok(bound)
    }

    /// Whether the key that a message claimed under `action: skip`, or clashed with, still turns
    /// repeats away.
    pub fn fence_stands(&mut self, message: MessageId, bound: KeyBound) -> Result<bool> {
        let claim = self.query_one(
            "SELECT message_id, seen_at FROM messages m JOIN duplicate_keys k
                 ON k.channel = m.channel AND message_id = id AND key = fence
             WHERE id = $1
             UNION ALL
             SELECT message_id, seen_at FROM messages m JOIN duplicate_keys k
                 ON k.channel = m.channel AND message_id = duplicate_of
             WHERE id = $1",
            params![message],
        )?;
        Ok(claim.is_some_and(|(claimant, seen_at)| !bound.has_lapsed(claimant, seen_at)))
    }

    /// The next batch of lapsed keys, each named by the message that claimed it.
    pub fn lapsed_keys(
        &mut self,
        channel: &str,
        bound: KeyBound,
        after: MessageId,
    ) -> Result<Vec<MessageId>> {
        let oldest: Vec<(MessageId, Timestamp)> = self.query(
            "SELECT message_id, seen_at FROM duplicate_keys WHERE channel = $1 AND message_id > $2
             ORDER BY message_id LIMIT $3",
            params![channel, after, BATCH_ROWS],
        )?;
        let lapsed = |(message, seen_at)| bound.has_lapsed(message, seen_at).then_some(message);
        Ok(oldest.into_iter().filter_map(lapsed).collect())
    }

    /// Removes lapsed keys, and says how many. One that a later message has claimed since stays.
    pub fn forget_keys(&mut self, channel: &str, claimed_by: &[MessageId]) -> Result<usize> {
        let of_each = || claimed_by.iter().map(|message| params![channel, *message]);
        let held: Vec<(Vec<u8>, MessageId)> = self.query_all(
            select!(
                [channel, message],
                "SELECT key, message_id FROM duplicate_keys
                 WHERE channel = {channel} AND message_id = {message}"
            ),
            of_each(),
        )?;
        let held = held.iter().map(|(key, id)| (fingerprint(key), *id));
        self.free_keys(&Vec::from_iter(held))?;
        let forget = "DELETE FROM duplicate_keys WHERE channel = $1 AND message_id = $2";
        Ok(self.changed_by_each(forget, of_each())?.into_iter().sum())
    }
}
