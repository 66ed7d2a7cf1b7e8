//! Making a new database, and checking that an existing one is ours to open.

use anyhow::{Context, Result, ensure};
use bytes::Bytes;

use super::{FORMAT, NewerFormat, create_initial_tables};
use crate::Transaction;
use crate::database::{Access, Database, rows};
use crate::sql::params;
use crate::vault::{Sealed, Vault, key_id, missing_key};
use pathways_crypto::{KeyError, Keyring};

/// The row of `secrets` that holds the key of the keyed hashes. From format 2 on, the number of
/// the format follows that key, so that nobody without the storage key can have a migration run
/// again on rows of their own.
const HASH_KEY_ROW: i64 = 1;
const HASH_KEY_LENGTH: usize = 32;

/// Makes the tables and, if there is none yet, the key file. Another process may be doing the same.
pub fn create(database: &mut dyn Database, settings: &pathways_crypto::Settings) -> Result<()> {
    let now = database.begin(Access::Write)?;
    if database.has_schema()? {
        return database.commit();
    }
    if let Some(file) = settings.file().filter(|file| !file.exists()) {
        Keyring::add_to_file(file)?;
    }
    let keyring = Keyring::load(settings)?;
    let key = keyring.newest().id;
    let hash_key: [u8; HASH_KEY_LENGTH] = rand::random();
    let vault = Vault::new(settings, keyring, &hash_key);

    create_initial_tables(database)?;
    let memory = Default::default();
    let mut transaction = Transaction::begun(database, &vault, &memory, now);
    transaction.set_fact("changes", 0)?;
    let activate = "INSERT INTO storage_keys (id, active) VALUES ($1, 1)";
    transaction.execute(activate, params![&key.0[..]])?;
    transaction.save_secret(HASH_KEY_ROW, &[&hash_key])?;
    transaction.migrate(1, &|_| {})?;
    transaction.commit("")
}

/// Checks the format and the keys. It writes nothing.
pub fn unlock(database: &mut dyn Database, settings: &pathways_crypto::Settings) -> Result<Vault> {
    let keyring = Keyring::load(settings);
    // One statement, since another process may be upgrading the store.
    let both = "SELECT value, (SELECT sealed FROM secrets WHERE id = 1)
                FROM facts WHERE name = 'format' AND value > 0";
    let not_ours = "it is not a Pathways database";
    let row = rows(database, both, params![]).context(not_ours)?.pop();
    let (format, sealed): (i64, Option<Vec<u8>>) = row.context(not_ours)?;
    ensure!(format <= FORMAT, NewerFormat(format));

    let keyring = keyring?;
    for id in rows(database, "SELECT id FROM storage_keys", params![])? {
        let id = key_id(id)?;
        keyring.get(id).ok_or_else(|| missing_key(settings, id))?;
    }
    let secret = sealed.and_then(|sealed| open_hash_key(&keyring, sealed));
    let secret = secret.ok_or_else(|| {
        let place = settings.place();
        KeyError(format!("no key in {place} opens this database"))
    })?;
    let (hash_key, sealed_format) = secret.split_at(HASH_KEY_LENGTH);
    let sealed_format = sealed_format.try_into().map_or(1, i64::from_be_bytes);
    ensure!(
        format == sealed_format,
        "it says that it is in format {format}, but was written in format {sealed_format}; \
         someone has changed it without the key, so find out who can write to it, and restore a \
         backup"
    );
    Ok(Vault::new(settings, keyring, hash_key))
}

fn open_hash_key(keyring: &Keyring, sealed: Vec<u8>) -> Option<Bytes> {
    let key = keyring.get(pathways_crypto::key_of(&sealed).ok()?)?;
    pathways_crypto::unseal(key, &Sealed::Secret.place(HASH_KEY_ROW), sealed).ok()
}

impl Transaction<'_> {
    pub(crate) fn seal_format(&mut self, format: i64) -> Result<()> {
        let secret = self.lock_secret(HASH_KEY_ROW)??;
        let parts = [&secret[..HASH_KEY_LENGTH], &format.to_be_bytes()];
        self.save_secret(HASH_KEY_ROW, &parts)
    }
}
