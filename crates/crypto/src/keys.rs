//! The storage keys: where they come from, and the key file's format.
//!
//! A key is 32 bytes in base64. The file holds one to a line, `encryption.keys` parts them with
//! commas or white space, and `#` starts a comment. The database names the one that seals.

use std::fmt;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, fchown};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use hkdf::Hkdf;
use schemars::JsonSchema;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use pathways_model::Secret;

const FILE_HEADING: &str = "\
# Pathways storage keys. Without them the database and its backups cannot be read:
# keep a copy, apart from the backups.
";

/// Where the storage keys are.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Settings {
    /// The key file, made with the database. The default is `secrets/storage.keys`.
    pub key_file: Option<PathBuf>,
    /// The keys themselves, in place of a file: 32 bytes each, in base64, parted by commas.
    pub keys: Option<Secret>,
}

impl Settings {
    /// The key file, unless the keys are given directly.
    pub fn file(&self) -> Option<&Path> {
        let default = Path::new("secrets/storage.keys");
        let file = self.key_file.as_deref().unwrap_or(default);
        self.keys.is_none().then_some(file)
    }

    /// `HOST:PATH` of the key file, by which nodes tell whether they read the same one.
    pub fn whereabouts(&self) -> Option<String> {
        let file = self.file()?.canonicalize().ok()?;
        let host = nix::unistd::gethostname().ok()?;
        Some(format!("{}:{}", host.display(), file.display()))
    }

    /// Where the keys are, for an error's text.
    pub fn place(&self) -> String {
        self.file().map_or_else(
            || "encryption.keys".to_owned(),
            |file| file.display().to_string(),
        )
    }
}

/// The keys are missing, malformed or not the database's.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct KeyError(pub String);

/// Names a key without telling anything of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyId(pub [u8; 4]);

impl fmt::Display for KeyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

#[derive(Clone)]
pub struct Key {
    pub id: KeyId,
    bytes: Zeroizing<[u8; 32]>,
    /// Gives each value its own key.
    pub(crate) derivation: Hkdf<Sha256>,
}

impl Key {
    pub fn new(bytes: [u8; 32]) -> Self {
        let hash = Sha256::new_with_prefix(b"pathways key id").chain_update(bytes);
        let [a, b, c, d, ..]: [u8; 32] = hash.finalize().into();
        Self {
            id: KeyId([a, b, c, d]),
            derivation: Hkdf::new(None, &bytes),
            bytes: Zeroizing::new(bytes),
        }
    }
}

/// Every key that the settings give, in their order. Never empty.
#[derive(Clone)]
pub struct Keyring(Vec<Key>);

impl Keyring {
    pub fn load(settings: &Settings) -> Result<Self, KeyError> {
        let place = settings.place();
        let text = match &settings.keys {
            Some(keys) => keys.expose().to_owned(),
            None => fs::read_to_string(&place).map_err(|error| {
                KeyError(format!(
                    "cannot read the key file {place}: {error}; restore it from where you keep \
                     it, since no other key opens this database"
                ))
            })?,
        };
        Self::parse(&Zeroizing::new(text), &place)
    }

    fn parse(text: &str, place: &str) -> Result<Self, KeyError> {
        const EXPECTED: &str = "32 bytes in base64, as from `openssl rand -base64 32`";
        let mut keys = Vec::new();
        for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
            let uncommented = line.split('#').next().unwrap_or_default();
            for word in uncommented.split(',').flat_map(str::split_whitespace) {
                let bytes = BASE64_STANDARD.decode(word).unwrap_or_default();
                let bytes = bytes.try_into().map_err(|_| {
                    KeyError(format!("{place}:{number}: not a key; expected {EXPECTED}"))
                })?;
                keys.push(Key::new(bytes));
            }
        }
        if keys.is_empty() {
            let text = format!("{place} holds no key; expected {EXPECTED}");
            return Err(KeyError(text));
        }
        Ok(Self(keys))
    }

    /// Adds a new key at the end of a key file, which is made if it is not there.
    pub fn add_to_file(file: &Path) -> Result<KeyId, KeyError> {
        let key = Key::new(rand::random());
        append_key(file, &key).map_err(|error| {
            KeyError(format!(
                "cannot write the key file {}: {error}",
                file.display()
            ))
        })?;
        Ok(key.id)
    }

    pub fn get(&self, id: KeyId) -> Option<&Key> {
        self.0.iter().find(|key| key.id == id)
    }

    pub fn ids(&self) -> impl Iterator<Item = KeyId> {
        self.0.iter().map(|key| key.id)
    }

    /// The key listed last, which a new database or a rotation takes.
    pub fn newest(&self) -> &Key {
        self.0.last().expect("a keyring is never empty")
    }
}

/// Replaces the file in one step, so that no crash leaves it without the keys that it had.
fn append_key(file: &Path, key: &Key) -> io::Result<()> {
    let file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
    let folder = file.parent().unwrap_or(&file);
    DirBuilder::new()
        .recursive(true)
        .mode(0o700)
        .create(folder)?;
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    let before = match fs::metadata(&file) {
        Ok(old) => {
            // An engine that runs as the file's owner must still read it after root has added to it.
            fchown(&draft, Some(old.uid()), Some(old.gid()))?;
            draft.as_file().set_permissions(old.permissions())?;
            Some(Zeroizing::new(fs::read_to_string(&file)?))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let earlier = before.as_ref().map_or(FILE_HEADING, |text| text.as_str());
    let encoded = Zeroizing::new(BASE64_STANDARD.encode(*key.bytes));
    writeln!(draft, "{}\n{} # {}", earlier.trim_end(), *encoded, key.id)?;
    draft.as_file().sync_all()?;
    match before {
        Some(_) => draft.persist(&file)?,
        None => draft.persist_noclobber(&file)?,
    };
    File::open(folder)?.sync_all()
}
