//! The keys that this process holds, and the columns that are sealed with them.

use std::sync::atomic::{AtomicI64, Ordering};

use anyhow::{Context, Result};
use parking_lot::RwLock;

use pathways_crypto::{Hasher, Key, KeyError, KeyId, Keyring, Unreadable};

/// The row of `secrets` with the key that the intake journal's frames are sealed under. A rotation
/// seals it anew like any other value, so it cannot strand a frame.
pub const JOURNAL_KEY_ROW: i64 = 3;

/// Every column that holds envelopes. Each is in a table whose key is `id`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::VariantArray)]
pub enum Sealed {
    Secret,
    Digest,
    Content,
    MessageError,
    Output,
    Reply,
    DeliveryError,
    AuditReason,
    Record,
    State,
    Job,
}

impl Sealed {
    pub(crate) fn table_and_column(self) -> (&'static str, &'static str) {
        match self {
            Self::Secret => ("secrets", "sealed"),
            Self::Digest => ("messages", "digest"),
            Self::Content => ("contents", "sealed"),
            Self::MessageError => ("messages", "error_detail"),
            Self::Output => ("outputs", "sealed"),
            Self::Reply => ("replies", "sealed"),
            Self::DeliveryError => ("deliveries", "error_detail"),
            Self::AuditReason => ("audit", "reason"),
            Self::Record => ("records", "sealed"),
            Self::State => ("state", "sealed"),
            Self::Job => ("jobs", "sealed"),
        }
    }

    /// The associated data that ties an envelope to its row and column.
    pub(crate) fn place(self, id: i64) -> Vec<u8> {
        let (table, column) = self.table_and_column();
        [table.as_bytes(), b".", column.as_bytes(), &id.to_be_bytes()].concat()
    }
}

/// A value that may be damaged. That fails its message, where a database error fails nothing.
pub type Opened<T> = Result<T, Unreadable>;

pub struct Vault {
    pub(crate) settings: pathways_crypto::Settings,
    keyring: RwLock<Keyring>,
    pub(crate) hasher: Hasher,
    /// The audit entry of the latest accounts that this process has seen committed.
    accounts_seen: AtomicI64,
}

impl Vault {
    pub fn new(settings: &pathways_crypto::Settings, keyring: Keyring, hash_key: &[u8]) -> Self {
        Self {
            settings: settings.clone(),
            keyring: RwLock::new(keyring),
            hasher: Hasher::new(hash_key),
            accounts_seen: AtomicI64::new(0),
        }
    }

    pub fn accounts_seen(&self) -> i64 {
        self.accounts_seen.load(Ordering::SeqCst)
    }

    pub fn note_accounts_seen(&self, entry: i64) {
        self.accounts_seen.fetch_max(entry, Ordering::SeqCst);
    }

    /// Looks in the settings again for a key that is not at hand, since a rotation adds one.
    pub fn key(&self, id: KeyId) -> Result<Key, KeyError> {
        if let Some(key) = self.keyring.read().get(id) {
            return Ok(key.clone());
        }
        let keyring = Keyring::load(&self.settings)?;
        let key = keyring.get(id).cloned();
        let key = key.ok_or_else(|| missing_key(&self.settings, id))?;
        *self.keyring.write() = keyring;
        Ok(key)
    }
}

pub(crate) fn missing_key(settings: &pathways_crypto::Settings, id: KeyId) -> KeyError {
    KeyError(format!(
        "the database is sealed with key {id}, which is not in {}; put that key back, since no \
         other opens it",
        settings.place()
    ))
}

pub(crate) fn key_id(bytes: Vec<u8>) -> Result<KeyId> {
    let id = bytes.try_into().ok().map(KeyId);
    id.context("the database names a malformed key")
}
