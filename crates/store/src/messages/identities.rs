//! What a channel has seen before: the keys of its messages, and its source's checkpoints.

use anyhow::Result;
use jiff::Timestamp;

use super::duplicate_index::fingerprint;
use super::new_message::{Identity, NewMessage};
use crate::Transaction;
use crate::sql::{Sql, params};
use pathways_model::{DuplicateAction, Fault, Keep, MessageId, Stage};

pub const DUPLICATE_CONFLICT: &str = "duplicate-conflict";

/// What became of an arrival's identity.
pub(crate) enum IdentityMatch {
    New,
    /// New, and its key now turns repeats away.
    Fenced([u8; 16]),
    Flagged(MessageId),
    Skipped(MessageId),
    /// The key of a fence, with other content.
    Conflict(MessageId),
}

pub(crate) fn conflict_with(original: MessageId) -> Fault {
    Fault::new(Stage::Source, DUPLICATE_CONFLICT).with_hint(format!(
        "it has the key of message {original} but other content; compare the two, then replay or \
         clear this one"
    ))
}

impl IdentityMatch {
    pub fn original(&self) -> Option<MessageId> {
        match *self {
            Self::New | Self::Fenced(_) => None,
            Self::Flagged(id) | Self::Skipped(id) | Self::Conflict(id) => Some(id),
        }
    }

    pub fn fence(&self) -> Option<Vec<u8>> {
        match self {
            Self::Fenced(key) => Some(key.to_vec()),
            _ => None,
        }
    }
}

struct Claim<'a> {
    /// The arrival's place in its batch.
    index: usize,
    message: MessageId,
    channel: &'a str,
    identity: &'a Identity,
    key: [u8; 16],
    content: i64,
    /// Whether, if it is skipped, its sender will get the answer that the original got.
    is_answered: bool,
}

impl Claim<'_> {
    fn granted(&self) -> IdentityMatch {
        match self.identity.action {
            DuplicateAction::Flag => IdentityMatch::New,
            DuplicateAction::Skip => IdentityMatch::Fenced(self.key),
        }
    }
}

impl Transaction<'_> {
    /// Claims each arrival's key. Two copies at once yield one original.
    pub(crate) fn claim_identities(
        &mut self,
        arrivals: &[(MessageId, &NewMessage)],
    ) -> Result<Vec<IdentityMatch>> {
        let mut claims = Vec::new();
        for (index, &(message, arrival)) in arrivals.iter().enumerate() {
            claims.extend(arrival.identity.as_ref().map(|identity| Claim {
                index,
                message,
                channel: &arrival.channel,
                identity,
                is_answered: arrival.awaited_for.is_some()
                    && identity.action == DuplicateAction::Skip,
                key: self.hash("duplicate", &[arrival.channel.as_bytes(), &*identity.key]),
                content: self.hash_to_integer("content", &[&*identity.content]),
            }));
        }
        let wanted = claims.iter().map(|it| (fingerprint(&it.key), it.message));
        let were_free = self.take_free_keys(&Vec::from_iter(wanted))?;
        let claims = Vec::from_iter(claims.iter().zip(were_free));
        let granted = claims.iter().filter(|(_, was_free)| *was_free);
        self.insert_keys(granted.map(|(claim, _)| *claim))?;

        let mut matches = Vec::from_iter(arrivals.iter().map(|_| IdentityMatch::New));
        for (claim, was_free) in claims {
            matches[claim.index] = match was_free {
                true => claim.granted(),
                false => self.match_taken_key(claim)?,
            };
        }
        Ok(matches)
    }

    fn insert_keys<'c>(&mut self, claims: impl Iterator<Item = &'c Claim<'c>>) -> Result<()> {
        let now = self.now();
        self.execute_each(
            Sql::insert("duplicate_keys (channel, message_id, key, content, seen_at)"),
            claims.map(|it| params![it.channel, it.message, &it.key[..], it.content, now]),
        )
    }

    fn match_taken_key(&mut self, claim: &Claim) -> Result<IdentityMatch> {
        let holder = self.holder_of_key(fingerprint(&claim.key))?;
        let of_holder = params![claim.channel, holder, &claim.key[..]];
        let earlier: Option<(MessageId, i64, Timestamp)> = self.query_one(
            "SELECT message_id, content, seen_at FROM duplicate_keys
             WHERE channel = $1 AND message_id = $2 AND key = $3",
            of_holder.clone(),
        )?;
        if let Some((original, content, seen_at)) = earlier
            && self.is_kept(claim, original, seen_at)?
            && !(claim.is_answered && self.gives_up_key(original, content == claim.content)?)
        {
            return Ok(match claim.identity.action {
                DuplicateAction::Flag => IdentityMatch::Flagged(original),
                DuplicateAction::Skip if content == claim.content => {
                    IdentityMatch::Skipped(original)
                }
                DuplicateAction::Skip => IdentityMatch::Conflict(original),
            });
        }
        self.execute(
            "DELETE FROM duplicate_keys WHERE channel = $1 AND message_id = $2 AND key = $3",
            of_holder,
        )?;
        self.insert_keys([claim].into_iter())?;
        self.index_keys(&[(fingerprint(&claim.key), claim.message)])?;
        Ok(claim.granted())
    }

    /// Whether a key is within its bound. One that is past it may not have been removed yet.
    fn is_kept(&mut self, claim: &Claim, original: MessageId, seen_at: Timestamp) -> Result<bool> {
        match claim.identity.keep {
            Keep::Permanent => Ok(true),
            Keep::Age(age) => Ok(self.now() < seen_at + age.0),
            Keep::Count(count) => {
                let pushed_out: Option<i64> = self.query_one(
                    "SELECT message_id FROM duplicate_keys WHERE channel = $1
                     AND message_id > $2 AND message_id < $3 ORDER BY message_id LIMIT 1 OFFSET $4",
                    params![claim.channel, original, claim.message, count.max(1) - 1],
                )?;
                Ok(pushed_out.is_none())
            }
        }
    }

    pub fn checkpoint(&mut self, channel: &str, key: &[u8]) -> Result<Option<i64>> {
        self.query_one(
            "SELECT position FROM identities WHERE key = $1",
            params![self.checkpoint_key(channel, key)],
        )
    }

    pub fn set_checkpoint(&mut self, channel: &str, key: &[u8], position: i64) -> Result<()> {
        let key = self.checkpoint_key(channel, key);
        self.execute(
            "INSERT INTO identities (key, channel, kind, position, seen_at)
             VALUES ($1, $2, 'checkpoint', $3, $4)
             ON CONFLICT (key) DO UPDATE SET position = $3, seen_at = $4",
            params![key, channel, position, self.now()],
        )
    }

    pub fn forget_checkpoint(&mut self, channel: &str, key: &[u8]) -> Result<()> {
        let key = self.checkpoint_key(channel, key);
        self.execute("DELETE FROM identities WHERE key = $1", params![key])
    }

    pub fn forget_checkpoints(&mut self, channel: &str) -> Result<()> {
        let forget = "DELETE FROM identities WHERE channel = $1 AND kind = 'checkpoint'";
        self.execute(forget, params![channel])
    }

    fn checkpoint_key(&self, channel: &str, key: &[u8]) -> Vec<u8> {
        let hash: [u8; 16] = self.hash("checkpoint", &[channel.as_bytes(), key]);
        hash.to_vec()
    }
}
