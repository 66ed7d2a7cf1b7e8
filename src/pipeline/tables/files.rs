//! The files in `tables/`. Each is read once for all channels, and again when it has changed.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use sha2::{Digest, Sha256};

use crate::config::TableSettings;
use pathways_format::csv::KeyedRows;
use pathways_model::Size;

pub const FOLDER: &str = "tables";
const MAX_FILE: Size = Size::mebibytes(128);

pub struct Table {
    pub rows: KeyedRows,
    pub digest: [u8; 32],
}

/// A file's inode, size and change time.
type Stamp = (u64, u64, i64, i64);
type Parsed = Result<Arc<Table>, String>;

static PARSED: Mutex<BTreeMap<PathBuf, LastRead>> = Mutex::new(BTreeMap::new());

struct LastRead {
    stamp: Stamp,
    settings: TableSettings,
    parsed: Parsed,
}

/// Each table's file by its name, without the lock files and copies that editors leave there.
pub fn list() -> Result<BTreeMap<String, PathBuf>, String> {
    let cannot_list = |error| format!("{FOLDER}: cannot read the folder: {error}");
    let entries = match fs::read_dir(FOLDER) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(BTreeMap::new()),
        entries => entries.map_err(cannot_list)?,
    };
    let mut files = BTreeMap::new();
    for entry in entries {
        let file = entry.map_err(cannot_list)?.path();
        let is_csv = (file.extension()).is_some_and(|end| end.eq_ignore_ascii_case("csv"));
        let name = file.file_stem().unwrap_or_default().to_string_lossy();
        if is_csv && !name.starts_with(['.', '~', '#']) {
            files.insert(name.into_owned(), file);
        }
    }
    let is_there = |file: &PathBuf| files.values().any(|listed| listed == file);
    PARSED.lock().retain(|file, _| is_there(file));
    Ok(files)
}

/// An error starts with the file.
pub fn read(file: &Path, settings: TableSettings) -> Result<Arc<Table>, String> {
    read_unless_parsed(file, settings).map_err(|cause| format!("{}: {cause}", file.display()))
}

fn read_unless_parsed(file: &Path, settings: TableSettings) -> Parsed {
    let mut known = PARSED.lock();
    let before = stamp(file)?;
    let is_current = |last: &&LastRead| last.stamp == before && last.settings == settings;
    if let Some(last) = known.get(file).filter(is_current) {
        return last.parsed.clone();
    }
    let bytes = fs::read(file).map_err(unreadable)?;
    if stamp(file)? != before {
        return Err("the file is being saved; try again in a moment".to_owned());
    }
    let charset = settings.charset.map_or("", |charset| charset.name());
    let digest = Sha256::new_with_prefix(charset).chain_update(&bytes);
    let digest = digest.finalize().into();
    let rows = KeyedRows::read(&bytes, settings.charset);
    let parsed = rows.map(|rows| Arc::new(Table { rows, digest }));
    let last = LastRead {
        stamp: before,
        settings,
        parsed: parsed.clone(),
    };
    known.insert(file.to_owned(), last);
    parsed
}

fn stamp(file: &Path) -> Result<Stamp, String> {
    let found = fs::metadata(file).map_err(unreadable)?;
    if !found.is_file() {
        return Err("this is not a plain file".to_owned());
    }
    if found.len() > MAX_FILE.0 as u64 {
        return Err(format!(
            "the file is larger than {MAX_FILE}; keep so much data in a database, and use a look-up"
        ));
    }
    Ok((found.ino(), found.len(), found.ctime(), found.ctime_nsec()))
}

fn unreadable(error: io::Error) -> String {
    format!("cannot read the file: {error}")
}
