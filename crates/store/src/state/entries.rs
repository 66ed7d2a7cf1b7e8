//! Reading and writing entries of state. An entry is found by a keyed hash of its name.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Transaction;
use crate::batch::{BATCH_ROWS, batch_length};
use crate::database::Sequence;
use crate::sql::{Lock, Sql, each_id, params, row, select};
use crate::vault::{Opened, Sealed};
use pathways_crypto::Unreadable;
use pathways_model::record::{Json, Scope, StateKey};
use pathways_model::{MessageId, Private};

/// Stands for shared state where a channel's name is stored.
pub(super) const SHARED: &str = "";

/// A key, and whose it is.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct StateName {
    /// `None` for shared state.
    pub channel: Option<String>,
    pub key: Private<String>,
}

impl StateName {
    /// What a script of `channel` means by `key`.
    pub fn of(channel: &str, key: &StateKey) -> Self {
        Self {
            channel: (key.scope == Scope::Channel).then(|| channel.to_owned()),
            key: key.key.clone(),
        }
    }

    pub(super) fn stored_channel(&self) -> &str {
        self.channel.as_deref().unwrap_or(SHARED)
    }
}

#[derive(Clone, Debug)]
pub struct StateEntry {
    pub id: i64,
    pub name: StateName,
    pub value: Json,
    pub written_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    /// The message that last wrote it, which may be gone.
    pub message: Option<MessageId>,
}

/// What an entry is to become.
#[derive(Clone, Debug, Default)]
pub struct StateChange {
    /// `None` deletes it.
    pub value: Option<Json>,
    pub expires_at: Option<Timestamp>,
    pub message: Option<MessageId>,
}

#[derive(Serialize, Deserialize)]
struct Plain {
    channel: Option<String>,
    key: Private<String>,
    value: Json,
}

row! {
    struct Row {
        id: i64,
        written_at: Timestamp,
        expires_at: Option<Timestamp>,
        message: Option<MessageId>,
        sealed: Vec<u8>,
    }
}

const COLUMNS: &str = "id, written_at, expires_at, message_id, sealed";

impl Transaction<'_> {
    /// One that has expired is gone at once, although its row is removed a little later.
    pub fn state_entry(&mut self, name: &StateName) -> Result<Option<Opened<StateEntry>>> {
        Ok(self.state_entries(&[name])?.pop().flatten())
    }

    pub(super) fn state_entries(
        &mut self,
        names: &[&StateName],
    ) -> Result<Vec<Option<Opened<StateEntry>>>> {
        let keys = Vec::from_iter(names.iter().map(|name| params![self.hash_of(name)]));
        let rows: Vec<Vec<Row>> = self.query_each(
            select!([key], "SELECT {COLUMNS} FROM state WHERE key = {key}"),
            keys,
        )?;
        let now = self.now();
        let open = |(name, mut rows): (&&StateName, Vec<Row>)| {
            let Some(row) = rows.pop_if(|row| row.expires_at.is_none_or(|at| at > now)) else {
                return Ok(None);
            };
            let is_as_named = |it: StateEntry| (it.name == **name).then_some(it).ok_or(Unreadable);
            Ok(Some(self.open_entry(row)?.and_then(is_as_named)))
        };
        names.iter().zip(rows).map(open).collect()
    }

    /// The next batch of entries with their ids, newest first. `of` narrows it to one channel's
    /// state, or with `Some(None)` to shared state.
    pub fn state_before(
        &mut self,
        of: Option<Option<&str>>,
        before: i64,
    ) -> Result<Vec<(i64, Opened<StateEntry>)>> {
        let mut params = params![before, self.now(), BATCH_ROWS];
        params.extend(of.map(|channel| channel.unwrap_or(SHARED).into()));
        let narrowed = of.map_or("", |_| "AND channel = $4");
        let sizes: Vec<(i64, usize)> = self.query(
            &format!(
                "SELECT id, CAST(LENGTH(sealed) AS BIGINT) FROM state
                 WHERE id < $1 AND (expires_at IS NULL OR expires_at > $2) {narrowed}
                 ORDER BY id DESC LIMIT $3"
            ),
            params,
        )?;
        let batch = &sizes[..batch_length(sizes.iter().map(|(_, size)| *size))];
        let rows: Vec<Row> = self.query_all(
            select!([id], "SELECT {COLUMNS} FROM state WHERE id = {id}"),
            batch.iter().map(|(id, _)| params![*id]),
        )?;
        let open = |row: Row| Ok((row.id, self.open_entry(row)?));
        rows.into_iter().map(open).collect()
    }

    /// Makes the changes. Their channels' state must be locked.
    pub fn change_state(&mut self, changes: &BTreeMap<StateName, StateChange>) -> Result<()> {
        let keys = Vec::from_iter(changes.keys().map(|name| self.hash_of(name)));
        let found: Vec<Vec<i64>> = self.query_each(
            select!([key], "SELECT id FROM state WHERE key = {key}"),
            keys.iter().map(|key| params![key.as_slice()]),
        )?;
        self.lock_entries(found.concat())?;
        let is_new =
            |(change, id): &(&StateChange, &Vec<i64>)| change.value.is_some() && id.is_empty();
        let mut new_ids = match changes.values().zip(&found).filter(is_new).count() {
            0 => Vec::new(),
            count => self.reserve_ids(Sequence::State, count)?,
        }
        .into_iter();

        let (mut written, mut deleted) = (Vec::new(), Vec::new());
        for (((name, change), key), mut ids) in changes.iter().zip(keys).zip(found) {
            let Some(value) = &change.value else {
                deleted.extend(ids);
                continue;
            };
            let id = ids.pop().or_else(|| new_ids.next());
            let id = id.expect("an id was reserved for each new entry");
            written.push(params![
                id,
                name.stored_channel(),
                key,
                self.now(),
                change.expires_at,
                change.message,
                self.seal_entry(id, name, value)?,
            ]);
        }
        // Not an update, since a row that had expired may have been removed meanwhile.
        let write = Sql::upsert(
            "state (id, channel, key, written_at, expires_at, message_id, sealed)",
            "id",
            "DO UPDATE SET written_at = excluded.written_at, expires_at = excluded.expires_at,
                 message_id = excluded.message_id, sealed = excluded.sealed",
        );
        self.execute_each(write, written)?;
        if !deleted.is_empty() {
            self.execute_each("DELETE FROM state WHERE id = $1", each_id(&deleted))?;
            self.note_erasure()?;
        }
        Ok(())
    }

    /// Locks rows in order of id, as a key rotation does, so that the two cannot deadlock.
    pub(super) fn lock_entries(&mut self, mut ids: Vec<i64>) -> Result<()> {
        if ids.len() < 2 || !self.database.dialect().is_shared {
            return Ok(());
        }
        ids.sort_unstable();
        let lock = select!([id], Lock::Update, "SELECT id FROM state WHERE id = {id}");
        self.query_all::<i64>(lock, each_id(&ids)).map(drop)
    }

    fn hash_of(&self, name: &StateName) -> Vec<u8> {
        let parts = [name.stored_channel().as_bytes(), name.key.as_bytes()];
        Vec::from(self.hash::<16>("state", &parts))
    }

    fn seal_entry(&mut self, id: i64, name: &StateName, value: &Json) -> Result<Vec<u8>> {
        let plain = serde_json::to_vec(&Plain {
            channel: name.channel.clone(),
            key: name.key.clone(),
            value: value.clone(),
        })?;
        self.seal(Sealed::State, id, &[&plain])
    }

    fn open_entry(&mut self, row: Row) -> Result<Opened<StateEntry>> {
        let plain = self.open(Sealed::State, row.id, row.sealed)?;
        let plain = plain.and_then(|it| serde_json::from_slice(&it).map_err(|_| Unreadable));
        Ok(plain.map(|plain: Plain| StateEntry {
            id: row.id,
            name: StateName {
                channel: plain.channel,
                key: plain.key,
            },
            value: plain.value,
            written_at: row.written_at,
            expires_at: row.expires_at,
            message: row.message,
        }))
    }
}
