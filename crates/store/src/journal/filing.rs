//! Getting the journal's messages into the database: by the engine, or by whoever finds them.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use bytes::Buf;
use jiff::Timestamp;

use super::file::{self, HALF, JournalFile, JournalReader};
use super::record::decode;
use crate::database::Sequence;
use crate::maintenance::record_loss;
use crate::messages::{NewMessage, Stored};
use crate::{Store, Transaction};
use pathways_crypto::Key;
use pathways_model::MessageId;

/// The journal's messages up to this one are in the database.
const FILED_THROUGH: &str = "journal filed through";
/// The row of `secrets` with the key that frames are sealed under. A rotation seals it anew like
/// any other value, so it cannot strand a frame.
const KEY_ROW: i64 = 3;

/// An engine that takes longer to file is suspended, or in trouble.
const WAIT_FOR_ENGINE: Duration = Duration::from_secs(1);
const BETWEEN_LOOKS: Duration = Duration::from_millis(2);

/// Messages with ids in a row, which came at one time.
pub struct Journaled {
    pub first: MessageId,
    pub received_at: Timestamp,
    pub arrivals: Vec<NewMessage>,
}

impl Journaled {
    pub fn ids(&self) -> impl Iterator<Item = MessageId> {
        (self.first.0..).take(self.arrivals.len()).map(MessageId)
    }
}

impl Transaction<'_> {
    /// Stores those that nobody has filed yet. They are in order of id.
    pub(crate) fn file_journaled<'j>(
        &mut self,
        journaled: impl IntoIterator<Item = &'j Journaled>,
    ) -> Result<Vec<Stored>> {
        let filed_through = self.filed_through()?;
        let (mut numbered, mut times) = (Vec::new(), Vec::new());
        for each in journaled.into_iter().filter(|it| it.first > filed_through) {
            numbered.extend(each.ids().zip(&each.arrivals));
            times.resize(numbered.len(), each.received_at);
        }
        let Some(&(last, _)) = numbered.last() else {
            return Ok(Vec::new());
        };
        self.set_fact(FILED_THROUGH, last.0)?;
        self.use_up_ids(Sequence::Message, last.0)?;
        self.store_numbered(&numbered, &times)
    }

    fn filed_through(&mut self) -> Result<MessageId> {
        self.fact(FILED_THROUGH).map(MessageId)
    }

    /// The whole frames that are not filed, each with the id that came before it. A torn one was
    /// never acknowledged.
    fn unfiled(&mut self, reader: &JournalReader) -> Result<Vec<(MessageId, Journaled)>> {
        let Ok(secret) = self.lock_secret(KEY_ROW)? else {
            return Ok(Vec::new());
        };
        let key = Key::new(
            *secret
                .first_chunk()
                .context("the journal's key is damaged")?,
        );
        let (filed_through, mut unfiled) = (self.filed_through()?, Vec::new());
        for frame in reader.frames(usize::MAX)? {
            let (before, last) = (frame.before, frame.last);
            if last > filed_through
                && let Ok(mut plain) = frame.open(&key)
            {
                let received_at = Timestamp::from_millisecond(plain.try_get_i64()?)?;
                let arrivals = decode(plain)?;
                let journaled = Journaled {
                    first: MessageId(last.0 + 1 - arrivals.len() as i64),
                    received_at,
                    arrivals,
                };
                unfiled.push((before, journaled));
            }
        }
        Ok(unfiled)
    }
}

impl Store {
    /// For the engine, which has filed all that an earlier journal held. From here on, its
    /// transactions take their message ids from the same count as the journal.
    pub(crate) fn begin_journal(&self) -> Result<JournalFile> {
        file::remove(self.path())?;
        self.keep_reserve(2 * HALF as u64)?;
        let secret: [u8; 32] = rand::random();
        let filed_through = self.write_keeping_reserve(|transaction| {
            transaction.save_secret(KEY_ROW, &[&secret])?;
            transaction.share_message_ids()?;
            transaction.filed_through()
        })?;
        JournalFile::create(self.path(), Key::new(secret), filed_through)
    }

    /// For the engine, once all is filed.
    pub(crate) fn end_journal(&self) -> Result<()> {
        file::remove(self.path())
    }

    /// For whoever has taken the engine's lock: files what the last engine left, and removes that journal.
    pub(crate) fn take_over_journal(&self) -> Result<()> {
        if let Some(reader) = self.journal()? {
            self.file_from(&reader, MessageId(i64::MAX))?;
            self.end_journal()?;
        }
        Ok(())
    }

    /// Returns once every message that was acknowledged so far is in the database.
    pub(crate) fn catch_up_with_journal(&self) -> Result<()> {
        let Some(reader) = self.journal()? else {
            return Ok(());
        };
        if let Some(last) = reader.frames(usize::MAX)?.pop().map(|frame| frame.last)
            && !self.engine_files(last)?
        {
            self.file_from(&reader, last)?;
        }
        if self.is_locked_by_an_engine() {
            return Ok(());
        }
        // An engine that starts meanwhile needs the write lock to begin a journal of its own.
        self.write(|transaction| match self.journal()? {
            Some(_) if self.is_locked_by_an_engine() => Ok(()),
            Some(reader) if transaction.unfiled(&reader)?.is_empty() => self.end_journal(),
            _ => Ok(()),
        })
    }

    /// Says whether the journal is free of every message that is filed, and so may have been erased.
    pub(crate) fn wipe_journal(&self) -> Result<bool> {
        if !self.is_locked_by_an_engine() {
            self.catch_up_with_journal()?;
        }
        let Some(reader) = self.journal()? else {
            return Ok(true);
        };
        let filed_through = self.read(|transaction| transaction.filed_through())?;
        let is_free = reader.frames(1)?.iter().all(|it| it.last > filed_through);
        reader.sync()?;
        Ok(is_free)
    }

    fn journal(&self) -> Result<Option<JournalReader>> {
        match self.is_shared() {
            true => Ok(None),
            false => JournalReader::open(self.path()),
        }
    }

    /// Waits for a running engine to file up to this message, and says whether it did.
    fn engine_files(&self, last: MessageId) -> Result<bool> {
        let began = Instant::now();
        while self.read(|transaction| transaction.filed_through())? < last {
            if began.elapsed() > WAIT_FOR_ENGINE || !self.is_locked_by_an_engine() {
                return Ok(false);
            }
            sleep(BETWEEN_LOOKS);
        }
        Ok(true)
    }

    /// `last` was seen in an earlier reading. Of later frames, this reading may miss some.
    fn file_from(&self, reader: &JournalReader, last: MessageId) -> Result<()> {
        let file = |transaction: &mut Transaction| {
            let unfiled = transaction.unfiled(reader)?;
            for (before, journaled) in unfiled.iter().filter(|(_, it)| it.first <= last) {
                let filed_through = transaction.filed_through()?;
                if *before > filed_through {
                    let finding = format!(
                        "acknowledged messages are missing: neither the database nor its intake \
                         journal has all that came after message {filed_through}, up to {before}"
                    );
                    record_loss(self.path(), &finding)?;
                }
                // Whether it is a duplicate must not depend on how long the engine was down.
                transaction.set_now(journaled.received_at);
                transaction.file_journaled([journaled])?;
            }
            transaction.announce()
        };
        let filed = self.with_reserve(|| self.write(file));
        filed.context("cannot store the acknowledged messages that are in its intake journal")
    }
}
