//! Getting the journal's messages into the database: by the engine, or by whoever finds them.

use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bytes::Buf;
use jiff::Timestamp;

use super::file::{self, HALF, JournalFile, JournalReader};
use super::record::decode;
use crate::database::Sequence;
use crate::maintenance::{missing_from_journal, record_loss};
use crate::messages::{NewMessage, Stored};
use crate::vault::JOURNAL_KEY_ROW;
use crate::{Store, Transaction, side_file};
use pathways_crypto::Key;
use pathways_model::MessageId;

/// The journal's messages up to this one are in the database.
const FILED_THROUGH: &str = "journal filed through";

/// Holds the last message id that was given, for as long as there is a journal.
const IDS_FILE: &str = "-ids";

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

    pub(crate) fn filed_through(&mut self) -> Result<MessageId> {
        self.fact(FILED_THROUGH).map(MessageId)
    }

    fn journal_key(&mut self) -> Result<Option<Key>> {
        let secret = self.lock_secret(JOURNAL_KEY_ROW)?.ok();
        Ok(secret.and_then(|secret| secret.first_chunk().copied().map(Key::new)))
    }

    /// The whole frames that are not filed, each with the id that came before it. A torn one was
    /// never acknowledged.
    fn unfiled(&mut self, reader: &JournalReader) -> Result<Vec<(MessageId, Journaled)>> {
        let Some(key) = self.journal_key()? else {
            return Ok(Vec::new());
        };
        let (filed_through, mut unfiled) = (self.filed_through()?, Vec::new());
        for frame in reader.frames_under(key.id)? {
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

    /// Whether it has messages that this database lacks, and never had the key to.
    fn is_foreign(&mut self, reader: &JournalReader) -> Result<bool> {
        if let Some(key) = self.journal_key()?
            && !reader.frames_under(key.id)?.is_empty()
        {
            return Ok(false);
        }
        let filed_through = self.filed_through()?;
        let frames = reader.first_frames()?;
        Ok((frames.iter()).any(|frame| frame.key().is_some() && frame.last > filed_through))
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
            transaction.save_secret(JOURNAL_KEY_ROW, &[&secret])?;
            let ids = side_file::open(&self.beside(IDS_FILE))?;
            file::share_like(&ids, self.path())?;
            transaction.share_message_ids(ids)?;
            transaction.filed_through()
        })?;
        JournalFile::create(self.path(), Key::new(secret), filed_through)
    }

    /// For the engine, once all is filed.
    pub(crate) fn end_journal(&self) -> Result<()> {
        file::remove(self.path())?;
        // One that stays only makes the next ids higher than they need be.
        let _ = std::fs::remove_file(self.beside(IDS_FILE));
        Ok(())
    }

    /// As [`write`](Self::write), for a command that stores new messages. Their ids come from the
    /// same count as those of a running engine's journal.
    pub fn write_messages<T>(&self, work: impl FnOnce(&mut Transaction) -> Result<T>) -> Result<T> {
        let path = self.beside(IDS_FILE);
        self.write(|transaction| {
            let has_joined = !self.is_shared() && self.0.memory.message_ids.join(&path)?;
            ensure!(
                has_joined || self.journal()?.is_none(),
                "{} has been removed; restart the engine, and try again",
                path.display()
            );
            work(transaction)
        })
    }

    /// For whoever has taken the engine's lock: files what the last engine left, and removes that journal.
    pub(crate) fn take_over_journal(&self) -> Result<()> {
        let Some(reader) = self.journal()? else {
            return Ok(());
        };
        self.file_from(&reader, MessageId(i64::MAX))?;
        self.read(|transaction| self.remove_filed(transaction, &reader))
    }

    /// Returns once every message that was acknowledged so far is in the database.
    pub(crate) fn catch_up_with_journal(&self) -> Result<()> {
        let Some(reader) = self.journal()? else {
            return Ok(());
        };
        if let Some(last) = self.left_by_engine(&reader)? {
            self.file_from(&reader, last)?;
        }
        if self.is_locked_by_an_engine() {
            return Ok(());
        }
        // An engine that starts meanwhile needs the write lock to begin a journal of its own.
        self.write(|transaction| match self.journal()? {
            Some(reader) if !self.is_locked_by_an_engine() => {
                self.remove_filed(transaction, &reader)
            }
            _ => Ok(()),
        })
    }

    /// As [`catch_up_with_journal`](Self::catch_up_with_journal), but it does not step in for an
    /// engine that is held up. Says whether the database has every message.
    pub(crate) fn wait_for_journal(&self) -> Result<bool> {
        match self.journal()? {
            Some(reader) if self.is_locked_by_an_engine() => {
                Ok(self.left_by_engine(&reader)?.is_none())
            }
            _ => self.catch_up_with_journal().map(|()| true),
        }
    }

    /// Removes a journal that no engine is writing to, unless it has the only copy of a message.
    fn remove_filed(&self, transaction: &mut Transaction, reader: &JournalReader) -> Result<()> {
        ensure!(
            !transaction.is_foreign(reader)?,
            "{} holds acknowledged messages that this database has no key to, as when it is left \
             over from a database that was replaced; nothing was changed, so move that file to \
             where the old database is",
            file::path_of(self.path()).display()
        );
        match transaction.unfiled(reader)?.is_empty() {
            true => self.end_journal(),
            false => Ok(()),
        }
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
        let is_free = (reader.first_frames()?.iter()).all(|it| it.last > filed_through);
        reader.sync()?;
        Ok(is_free)
    }

    fn journal(&self) -> Result<Option<JournalReader>> {
        match self.is_shared() {
            true => Ok(None),
            false => JournalReader::open(self.path()),
        }
    }

    /// Waits for a running engine to file what the journal has. If none does, gives the last
    /// message of that.
    fn left_by_engine(&self, reader: &JournalReader) -> Result<Option<MessageId>> {
        let newest = self.read(|transaction| transaction.unfiled(reader))?.pop();
        let Some(last) = newest.and_then(|(_, journaled)| journaled.ids().last()) else {
            return Ok(None);
        };
        let began = Instant::now();
        while self.read(|transaction| transaction.filed_through())? < last {
            if began.elapsed() > WAIT_FOR_ENGINE || !self.is_locked_by_an_engine() {
                return Ok(Some(last));
            }
            sleep(BETWEEN_LOOKS);
        }
        Ok(None)
    }

    /// `last` was seen in an earlier reading. Of later frames, this reading may miss some.
    fn file_from(&self, reader: &JournalReader, last: MessageId) -> Result<()> {
        let file = |transaction: &mut Transaction| {
            let unfiled = transaction.unfiled(reader)?;
            for (before, journaled) in unfiled.iter().filter(|(_, it)| it.first <= last) {
                let filed_through = transaction.filed_through()?;
                if *before > filed_through {
                    let finding = missing_from_journal(filed_through.0, before.0);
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
