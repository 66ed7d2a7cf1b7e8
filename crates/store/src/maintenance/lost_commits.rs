//! Noticing that SQLite's write-ahead log has lost commits while no engine ran.
//!
//! SQLite takes a log that was cut, removed or damaged for a shorter one, and says nothing. Opening
//! the database destroys the evidence, so whoever opens it first writes down what they found.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use parking_lot::Mutex;

use super::problem::StoreProblem;
use crate::database::Sequence;
use crate::sqlite::{MAX_IDLE_LOG, beside, length_of};
use crate::{Transaction, side_file};

const LOG_HEADER: usize = 32;
const FRAME_HEADER: u64 = 24;
const INDEX_HEADER: usize = 48;

/// What was found, until an operator removes the file.
pub fn lost_commits(database: &Path) -> Result<Option<StoreProblem>> {
    let file = match database.canonicalize() {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        database => beside(&database?, "-loss"),
    };
    Ok(read_if_there(&file)?.map(|findings| StoreProblem {
        problem: Vec::from_iter(String::from_utf8_lossy(&findings).lines()).join("; "),
        hint: format!(
            "have the senders send again what they sent before the engine last ended, and expect \
             receivers to get the last deliveries twice; then delete {}",
            file.display()
        ),
    }))
}

/// What the files say before the database is opened.
pub(crate) struct FilesBeforeOpening {
    /// What an engine had stored when it was killed, or has by now.
    last: Option<LastMessages>,
}

impl FilesBeforeOpening {
    /// It must come before this process connects: closing a file drops the locks on it.
    pub fn gather(database: &Path) -> Result<Self> {
        refuse_foreign_log(database)?;
        let note = read_if_there(&LastMessageNote::of(database).path)?;
        let last = note.and_then(|bytes| LastMessages::read(&bytes));
        if let Some(finding) = cut_in_log(database, last.is_some())? {
            record_loss(database, &finding)?;
        }
        Ok(Self { last })
    }

    /// It must come after the intake journal is filed.
    pub fn compare(self, database: &Path, transaction: &mut Transaction) -> Result<()> {
        let Some(LastMessages { stored, journaled }) = self.last else {
            return Ok(());
        };
        let last_id = transaction.database.last_id(Sequence::Message)?;
        let filed_through = transaction.filed_through()?.0;
        let finding = if stored > last_id {
            format!(
                "acknowledged messages are missing: the database ends at message {last_id}, but \
                 the engine had stored up to message {stored}, and those ids are given again"
            )
        } else if journaled > filed_through {
            missing_from_journal(filed_through, journaled)
        } else {
            return Ok(());
        };
        record_loss(database, &finding)?;
        LastMessageNote::of(database).remove();
        Ok(())
    }
}

pub(crate) fn missing_from_journal(after: i64, last: i64) -> String {
    format!(
        "acknowledged messages are missing: neither the database nor its intake journal has all \
         that came after message {after}, up to {last}"
    )
}

/// A backup has no log of its own until it is first opened. SQLite would apply another's to it.
fn refuse_foreign_log(database: &Path) -> Result<()> {
    const WRITE_VERSION: usize = 18;
    const WITHOUT_LOG: u8 = 1;
    let log = beside(database, "-wal");
    let has_log = length_of(&log) > 0;
    let header = start_of::<20>(database)?;
    ensure!(
        !has_log || header.is_none_or(|header| header[WRITE_VERSION] != WITHOUT_LOG),
        "it is a restored backup, and {} is left over from the database that it replaced, which \
         would damage it; nothing was changed, so move that file to where the old database is",
        log.display()
    );
    Ok(())
}

/// Compares the log with its index, which a killed engine leaves behind.
fn cut_in_log(database: &Path, has_note: bool) -> Result<Option<String>> {
    let (log, index_file) = (beside(database, "-wal"), beside(database, "-shm"));
    let index = start_of::<INDEX_HEADER>(&index_file)?;
    let (header, length) = (start_of::<LOG_HEADER>(&log)?, length_of(&log));
    if index != start_of(&index_file)? {
        // Another process is writing, so it has looked already.
        return Ok(None);
    }
    let finding = match (index, header) {
        (Some(index), Some(header)) => {
            let (had, has) = (pages_in_index(&index), frames(&header, length).0);
            let has_same_salts = index[32..40] == header[16..24];
            (has_same_salts && has < had)
                .then(|| format!("was cut short: it has {has} of the {had} pages written to it"))
        }
        // After a loss of power the index may be older than an emptied log. The note tells better.
        (Some(index), None) => (!has_note && pages_in_index(&index) > 0)
            .then(|| "is empty or gone, although its index says that it held commits".to_owned()),
        (None, Some(header)) => (frames(&header, length).1 > 0 && length != MAX_IDLE_LOG)
            .then(|| "ends within a page, so it may have been cut short".to_owned()),
        (None, None) => None,
    };
    Ok(finding.map(|finding| format!("the write-ahead log {} {finding}", log.display())))
}

/// The number of frames in a log of this length, and the bytes left over.
fn frames(header: &[u8; LOG_HEADER], length: u64) -> (u64, u64) {
    let page = u32::from_be_bytes([header[8], header[9], header[10], header[11]]);
    let frame = FRAME_HEADER + u64::from(page);
    let body = length.saturating_sub(LOG_HEADER as u64);
    (body / frame, body % frame)
}

fn pages_in_index(index: &[u8; INDEX_HEADER]) -> u64 {
    u32::from_ne_bytes([index[16], index[17], index[18], index[19]]).into()
}

pub(crate) fn record_loss(database: &Path, finding: &str) -> Result<()> {
    let path = beside(database, "-loss");
    let known = read_if_there(&path)?;
    if known.is_some_and(|known| String::from_utf8_lossy(&known).contains(finding)) {
        return Ok(());
    }
    let write = || {
        let mut file = OpenOptions::new().create(true).append(true).open(&path)?;
        writeln!(file, "{finding}")?;
        file.sync_all()
    };
    write().with_context(|| format!("{finding}; cannot note that in {}", path.display()))
}

fn read_if_there(file: &Path) -> Result<Option<Vec<u8>>> {
    if_there(fs::read(file), file)
}

fn start_of<const N: usize>(file: &Path) -> Result<Option<[u8; N]>> {
    let mut start = [0; N];
    let read = File::open(file).and_then(|file| file.read_exact_at(&mut start, 0));
    if_there(read.map(|()| start), file)
}

fn if_there<T>(read: io::Result<T>, file: &Path) -> Result<Option<T>> {
    match read {
        Ok(content) => Ok(Some(content)),
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::UnexpectedEof) => {
            Ok(None)
        }
        Err(error) => Err(error).with_context(|| format!("cannot read {}", file.display())),
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct LastMessages {
    stored: i64,
    /// The last in the intake journal. Direct commits may have stored later ones.
    journaled: i64,
}

impl LastMessages {
    fn read(note: &[u8]) -> Option<Self> {
        let mut ids = note.as_chunks().0.iter().copied().map(i64::from_be_bytes);
        Some(Self {
            stored: ids.next()?,
            journaled: ids.next().unwrap_or(0),
        })
    }
}

/// A side file with the ids of the last messages that are safe, written without a sync.
///
/// Its errors are ignored: a note that lags behind only proves less.
pub(crate) struct LastMessageNote {
    path: PathBuf,
    written: Mutex<Option<(File, LastMessages)>>,
}

impl LastMessageNote {
    pub fn of(database: &Path) -> Self {
        let path = beside(database, "-sends").join("last-message");
        let written = Mutex::default();
        Self { path, written }
    }

    pub fn note_committed(&self, id: i64) {
        self.raise_to(id, 0);
    }

    pub fn note_journaled(&self, id: i64) {
        self.raise_to(id, id);
    }

    fn raise_to(&self, stored: i64, journaled: i64) {
        let mut written = self.written.lock();
        let is_first = written.is_none();
        if is_first {
            let file = side_file::open(&self.path).ok();
            *written = file.map(|file| (file, LastMessages::default()));
        }
        let Some((file, noted)) = written.as_mut() else {
            return;
        };
        let raised = LastMessages {
            stored: noted.stored.max(stored),
            journaled: noted.journaled.max(journaled),
        };
        if std::mem::replace(noted, raised) != raised || is_first {
            let ids = [raised.stored, raised.journaled].map(i64::to_be_bytes);
            let _ = file.write_all_at(ids.as_flattened(), 0);
        }
    }

    pub fn remove(&self) {
        let _ = fs::remove_file(&self.path);
    }
}
