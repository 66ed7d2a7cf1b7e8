//! The journal's file. It has two halves: one is appended to while the other is filed and zeroed.
//!
//! A half holds frames from its start on, each from one sync. A frame is
//! `length (4) | id before it (8) | its last id (8) | envelope`.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek};
use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use bytes::{Buf, BufMut, Bytes};

use crate::sqlite::{FileIdentity, beside};
use pathways_crypto::{Key, KeyId, Unreadable};
use pathways_model::MessageId;

/// It bounds what waits to be filed, and so the memory which that takes.
pub const HALF: usize = 2 << 20;
const HEADER: usize = 4 + 8 + 8;
/// An envelope names its key after one byte.
const KEY_ID_IN_FRAME: usize = HEADER + 1;
/// More than a frame needs beside its records.
const OVERHEAD: usize = 128;
const ZEROS_AT_ONCE: usize = 128 << 10;
const CANNOT_READ: &str = "cannot read the intake journal";

pub fn path_of(database: &Path) -> PathBuf {
    beside(database, "-intake")
}

pub struct JournalFile {
    file: Arc<File>,
    path: PathBuf,
    identity: Option<FileIdentity>,
    key: Key,
    /// Where the half that is appended to begins, and how much of it is written.
    start: u64,
    used: usize,
    last: MessageId,
}

/// The written part of a half.
pub struct Part {
    file: Arc<File>,
    start: u64,
    length: usize,
}

impl JournalFile {
    /// The file is written whole, so that no later sync has to store where its blocks are.
    pub(super) fn create(database: &Path, key: Key, last: MessageId) -> Result<Self> {
        let path = path_of(database);
        let create = || -> io::Result<File> {
            let mut new_file = OpenOptions::new();
            let file = (new_file.write(true).create_new(true).mode(0o600)).open(&path)?;
            share_like(&file, database)?;
            write_zeros(&file, 0, 2 * HALF)?;
            file.sync_all()?;
            File::open(path.parent().unwrap_or(&path))?.sync_all()?;
            Ok(file)
        };
        let file = create().inspect_err(|_| drop(fs::remove_file(&path)));
        let file = file.with_context(|| format!("cannot make {}", path.display()))?;
        Ok(Self {
            file: Arc::new(file),
            identity: FileIdentity::of(&path),
            start: 0,
            used: 0,
            path,
            key,
            last,
        })
    }

    pub fn used(&self) -> usize {
        self.used
    }

    /// For so many bytes of records in the next frame.
    pub fn room(&self) -> usize {
        HALF.saturating_sub(self.used + OVERHEAD)
    }

    pub fn is_in_place(&self) -> bool {
        FileIdentity::of(&self.path) == self.identity
    }

    /// Returns once the frame is synced. After an error, nothing more may be appended.
    pub fn append(&mut self, last: MessageId, parts: &[&[u8]]) -> Result<()> {
        let ids = ids_of_frame(self.last, last);
        let envelope = pathways_crypto::seal(&self.key, &ids, parts);
        let mut frame = Vec::with_capacity(HEADER + envelope.len());
        frame.put_u32(envelope.len().try_into()?);
        frame.put_slice(&ids);
        frame.put_slice(&envelope);

        let offset = self.start + self.used as u64;
        (self.used, self.last) = (self.used + frame.len(), last);
        let written = self.file.write_all_at(&frame, offset);
        let synced = written.and_then(|()| self.file.sync_data());
        synced.with_context(|| format!("cannot write to {}; check its disk", self.path.display()))
    }

    /// Goes on in the other half, which must have been zeroed.
    pub fn change_halves(&mut self) -> Part {
        let written = Part {
            file: self.file.clone(),
            start: self.start,
            length: self.used,
        };
        (self.start, self.used) = (HALF as u64 - self.start, 0);
        written
    }
}

impl Part {
    /// The first header goes last, so that a half which looks empty is.
    pub fn zero(&self) -> Result<()> {
        let rest = self.length.saturating_sub(HEADER);
        write_zeros(&self.file, self.start + HEADER as u64, rest)
            .and_then(|()| write_zeros(&self.file, self.start, HEADER))
            .context("cannot overwrite the intake journal; check its disk")
    }
}

/// Whoever may open the database has to read the journal, as they do SQLite's own files.
pub(super) fn share_like(file: &File, database: &Path) -> io::Result<()> {
    let model = database.metadata()?;
    // Only root can give a file away, and only a member can give it to a group.
    let _ = fchown(file, Some(model.uid()), None);
    match fchown(file, None, Some(model.gid())) {
        Ok(()) => file.set_permissions(model.permissions()),
        Err(_) => Ok(()),
    }
}

fn write_zeros(file: &File, start: u64, length: usize) -> io::Result<()> {
    let zeros = vec![0; length.min(ZEROS_AT_ONCE)];
    for done in (0..length).step_by(ZEROS_AT_ONCE) {
        let count = zeros.len().min(length - done);
        file.write_all_at(&zeros[..count], start + done as u64)?;
    }
    Ok(())
}

fn ids_of_frame(before: MessageId, last: MessageId) -> Vec<u8> {
    [before.0.to_be_bytes(), last.0.to_be_bytes()].concat()
}

/// Until it has been opened, it may be torn, or left from an earlier run.
pub struct Frame {
    /// The last message of the frame before it.
    pub before: MessageId,
    pub last: MessageId,
    envelope: Vec<u8>,
}

impl Frame {
    pub fn key(&self) -> Option<KeyId> {
        pathways_crypto::key_of(&self.envelope).ok()
    }

    pub fn open(self, key: &Key) -> Result<Bytes, Unreadable> {
        pathways_crypto::unseal(key, &ids_of_frame(self.before, self.last), self.envelope)
    }
}

/// The journal as others see it, while an engine may be writing to it.
pub struct JournalReader(File);

impl JournalReader {
    pub fn open(database: &Path) -> Result<Option<Self>> {
        let path = path_of(database);
        match File::open(&path) {
            Ok(file) => Ok(Some(Self(file))),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
        }
    }

    /// The oldest of each half that has any.
    pub fn first_frames(&self) -> Result<Vec<Frame>> {
        self.frames_at([0, HALF])
    }

    /// All that name this key, oldest first. They are searched for, since a damaged length would
    /// hide every frame after it.
    pub fn frames_under(&self, key: KeyId) -> Result<Vec<Frame>> {
        let (mut file, mut bytes) = (&self.0, Vec::with_capacity(2 * HALF));
        let read =
            (file.rewind()).and_then(|()| file.take(2 * HALF as u64).read_to_end(&mut bytes));
        read.context(CANNOT_READ)?;
        let mentions = memchr::memmem::find_iter(&bytes, &key.0);
        self.frames_at(mentions.filter_map(|at| at.checked_sub(KEY_ID_IN_FRAME)))
    }

    fn frames_at(&self, offsets: impl IntoIterator<Item = usize>) -> Result<Vec<Frame>> {
        let mut frames = Vec::new();
        for offset in offsets {
            match self.frame_at(offset) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => {}
                frame => frames.extend(frame.context(CANNOT_READ)?),
            }
        }
        frames.sort_by_key(|frame| frame.last);
        Ok(frames)
    }

    fn frame_at(&self, offset: usize) -> io::Result<Option<Frame>> {
        let mut header = [0; HEADER];
        self.0.read_exact_at(&mut header, offset as u64)?;
        let mut header = &header[..];
        let length = header.get_u32() as usize;
        if length == 0 || offset % HALF + HEADER + length > HALF {
            return Ok(None);
        }
        let mut envelope = vec![0; length];
        (self.0).read_exact_at(&mut envelope, (offset + HEADER) as u64)?;
        Ok(Some(Frame {
            before: MessageId(header.get_i64()),
            last: MessageId(header.get_i64()),
            envelope,
        }))
    }

    pub fn sync(&self) -> Result<()> {
        self.0.sync_data().context("cannot sync the intake journal")
    }
}

pub fn remove(database: &Path) -> Result<()> {
    let path = path_of(database);
    match fs::remove_file(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        removed => removed.with_context(|| format!("cannot remove {}", path.display())),
    }
}
