//! Reading the content of many messages, with no transaction open while it is unsealed.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;

use super::content::message_payload;
use crate::sql::{each_id, params, select};
use crate::vault::Sealed;
use crate::{Store, Transaction};
use pathways_crypto::{Key, KeyId};
use pathways_model::{ErrorSummary, MessageId, Payload};

/// A larger message is fetched only when its turn comes, so that memory holds one of them.
const SMALL: u64 = 16 << 10;

/// Why a stored message has no content to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unopened {
    Dropped,
    MissingKey,
    Damaged,
}

pub struct StoredContent {
    pub channel: String,
    pub payload: Result<Payload, Unopened>,
    /// Its source stored only its beginning.
    pub is_partial: bool,
}

/// A message's channel, its error, whether it has content, and its envelope if that is small.
type Row = (String, Option<ErrorSummary>, bool, Option<Vec<u8>>);

/// Each key that is in use, if this process has it.
type Keys = BTreeMap<KeyId, Option<Key>>;

impl Store {
    /// One item for each id, which is `None` if there is no such message. Give a thousand ids at
    /// most. Each is unsealed when it is asked for.
    pub fn contents(
        &self,
        ids: Vec<MessageId>,
    ) -> Result<impl Iterator<Item = Result<Option<StoredContent>>>> {
        let (rows, in_use) = self.read(|t| Ok((t.small_envelopes(&ids)?, t.keys_in_use()?)))?;
        let with_key = |id| (id, self.0.vault.key(id).ok());
        let keys = Keys::from_iter(in_use.into_iter().map(with_key));
        let open = move |(id, mut row): (MessageId, Vec<Row>)| {
            let opened = row.pop().map(|row| self.open_row(id, row, &keys));
            opened.transpose()
        };
        Ok(ids.into_iter().zip(rows).map(open))
    }

    fn open_row(&self, id: MessageId, row: Row, keys: &Keys) -> Result<StoredContent> {
        let (channel, error, has_content, mut envelope) = row;
        if has_content && envelope.is_none() {
            let select = "SELECT sealed FROM contents WHERE id = $1";
            envelope = self.read(|transaction| transaction.query_one(select, params![id]))?;
        }
        let envelope = envelope.ok_or(Unopened::Dropped);
        let payload = envelope.and_then(|envelope| self.open_envelope(id, envelope, keys));
        Ok(StoredContent {
            channel,
            payload,
            is_partial: error.is_some_and(|error| error.is_cut_short()),
        })
    }

    fn open_envelope(
        &self,
        id: MessageId,
        envelope: Vec<u8>,
        keys: &Keys,
    ) -> Result<Payload, Unopened> {
        let key_id = pathways_crypto::key_of(&envelope).map_err(|_| Unopened::Damaged)?;
        let key = match keys.get(&key_id) {
            Some(known) => known.as_ref().ok_or(Unopened::MissingKey)?,
            // A rotation may have begun since the keys were listed.
            None => &self.0.vault.key(key_id).map_err(|_| Unopened::Damaged)?,
        };
        let plain = pathways_crypto::unseal(key, &Sealed::Content.place(id.0), envelope);
        (plain.and_then(message_payload)).map_err(|_| Unopened::Damaged)
    }
}

impl Transaction<'_> {
    fn small_envelopes(&mut self, ids: &[MessageId]) -> Result<Vec<Vec<Row>>> {
        self.query_each(
            select!(
                [id],
                "SELECT m.channel, m.error, c.id IS NOT NULL,
                     CASE WHEN m.bytes <= {SMALL} THEN c.sealed END
                 FROM messages m LEFT JOIN contents c ON c.id = m.id WHERE m.id = {id}"
            ),
            each_id(ids),
        )
    }

    /// How many of the `most` newest messages came in during the last second, and their bytes.
    pub fn intake_of_last_second(&mut self, most: u64) -> Result<(u64, u64)> {
        let (now, second) = (self.now(), Duration::from_secs(1));
        let totals = self.query_one(
            "SELECT COUNT(*), CAST(COALESCE(SUM(bytes), 0) AS BIGINT)
             FROM (SELECT received_at, bytes FROM messages ORDER BY id DESC LIMIT $1) AS newest
             WHERE received_at > $2 AND received_at < $3",
            params![most, now - second, now + second],
        )?;
        Ok(totals.unwrap_or_default())
    }
}
