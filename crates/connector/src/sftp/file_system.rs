//! An SFTP server as a [`FileSystem`], over one session that is opened again when it has broken.
//!
//! A server's own error texts are dropped, for they may quote a file name.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, UNIX_EPOCH};

use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::join;
use russh_sftp::client::error::Error;
use russh_sftp::client::fs::File;
use russh_sftp::protocol::{FileAttributes, OpenFlags, StatusCode};
use scopeguard::ScopeGuard;
use tokio::io::{AsyncReadExt, AsyncSeekExt, AsyncWriteExt};
use tokio::sync::Mutex;

use super::login::{Login, Session};
use crate::file::{Entry, Existing, FileSystem, Stamp};
use crate::network::Unreachable;

const TYPE_BITS: u32 = 0o170_000;

pub struct SftpFileSystem {
    login: Login,
    timeout: Duration,
    session: Mutex<Option<Arc<Session>>>,
}

impl SftpFileSystem {
    pub fn new(login: Login, timeout: Duration) -> Self {
        Self {
            login,
            timeout,
            session: Mutex::default(),
        }
    }

    async fn session(&self) -> io::Result<Arc<Session>> {
        let mut current = self.session.lock().await;
        let is_usable =
            |it: &&Arc<Session>| !it.ssh.is_closed() && !it.is_aborted.load(Ordering::Relaxed);
        if let Some(session) = current.as_ref().filter(is_usable) {
            return Ok(session.clone());
        }
        let session = self.login.open(self.timeout).await.map_err(not_connected)?;
        Ok(current.insert(Arc::new(session)).clone())
    }

    async fn request<T, R>(&self, request: impl FnOnce(Arc<Session>) -> R) -> io::Result<T>
    where
        R: Future<Output = Result<T, Error>>,
    {
        let session = self.session().await?;
        // A request that breaks or is given up leaves the next one a new session.
        let forget_session = scopeguard::guard(&session, |used| {
            if let Ok(mut current) = self.session.try_lock() {
                current.take_if(|current| Arc::ptr_eq(current, used));
            }
        });
        let answer = match request(session.clone()).await {
            Ok(value) => Ok(value),
            Err(Error::Status(status)) => Err(refusal(status.status_code)),
            Err(error) => return Err(self.lost(&error)),
        };
        ScopeGuard::into_inner(forget_session);
        answer
    }

    async fn begin(&self, path: &Path, mode: u32, existing: Existing) -> io::Result<Transfer> {
        let flags = OpenFlags::CREATE
            | OpenFlags::WRITE
            | match existing {
                Existing::Replace => OpenFlags::TRUNCATE,
                Existing::Keep => OpenFlags::EXCLUDE,
                Existing::Append => OpenFlags::APPEND,
            };
        self.request(async |it| {
            let opening = (it.sftp).open_with_flags_and_attributes(text(path), flags, with(mode));
            let mut file = opening.await?;
            if existing == Existing::Append {
                // Some servers ignore the flag, and write at the offset that they are given.
                file.seek(io::SeekFrom::End(0)).await.map_err(of_transfer)?;
            }
            Ok(Transfer::new(file, it))
        })
        .await
    }

    /// A transfer that fails is dropped, which leaves the next request a new session.
    fn failure_of_transfer(&self, error: io::Error) -> io::Error {
        match of_transfer(error) {
            Error::Status(status) => refusal(status.status_code),
            error => self.lost(&error),
        }
    }

    /// For a mailbox that tells of its files only in listings.
    async fn listed_stamp(&self, path: &Path) -> io::Result<Stamp> {
        let entries = self.list(path.parent().ok_or(ErrorKind::NotFound)?).await?;
        let is_it = |entry: &&Entry| Some(entry.name.as_os_str()) == path.file_name();
        Ok(entries.iter().find(is_it).ok_or(ErrorKind::NotFound)?.stamp)
    }

    fn lost(&self, error: &Error) -> io::Error {
        let address = &self.login.address;
        not_connected(match error {
            Error::Timeout => {
                Unreachable::new("timeout", format!("{address} did not answer in time"))
            }
            _ => Unreachable::new(
                "connection-lost",
                format!("the session with {address} broke"),
            ),
        })
    }
}

/// An open file. A server takes a close to mean that the transfer is complete, and may then remove
/// a file that was read or collect one that was written. So dropping this ends the session instead.
pub struct Transfer {
    file: File,
    session: Option<Arc<Session>>,
}

impl Transfer {
    fn new(file: File, session: Arc<Session>) -> Self {
        let session = Some(session);
        Self { file, session }
    }

    async fn finish(mut self) -> io::Result<()> {
        // This syncs the file, where the server has the extension for that.
        self.file.flush().await?;
        self.close().await
    }

    async fn close(mut self) -> io::Result<()> {
        let _session = self.session.take();
        self.file.shutdown().await
    }
}

impl Drop for Transfer {
    fn drop(&mut self) {
        if let Some(session) = &self.session {
            session.is_aborted.store(true, Ordering::Relaxed);
            // It waits for nothing, and so comes before the close that dropping the file asks for.
            session.sftp.close().now_or_never();
        }
    }
}

impl FileSystem for SftpFileSystem {
    const IS_REMOTE: bool = true;

    type Open = Transfer;
    type Writing = Transfer;

    fn locate(&self, directory: &Path) -> String {
        format!("{} on {}", directory.display(), self.login.address)
    }

    async fn list(&self, directory: &Path) -> io::Result<Vec<Entry>> {
        let listing = self.request(async |it| it.sftp.read_dir(text(directory)).await);
        let entries = listing.await?.filter(|entry| {
            // Not every server tells a file's type, and none may lead us out of the directory.
            let kind = entry.metadata().permissions.unwrap_or_default() & TYPE_BITS;
            (kind == 0 || entry.file_type().is_file()) && !entry.file_name().contains('/')
        });
        let files = entries.map(|entry| Entry {
            name: entry.file_name().into(),
            stamp: stamp_of(&entry.metadata()),
        });
        Ok(files.collect())
    }

    async fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        let attributes = self.request(async |it| {
            let answer = it.sftp.symlink_metadata(text(path)).await;
            match answer {
                Err(Error::Status(status)) if status.status_code == StatusCode::OpUnsupported => {
                    it.sftp.metadata(text(path)).await
                }
                answer => answer,
            }
        });
        match attributes.await {
            Err(error) if error.kind() == ErrorKind::Unsupported => self.listed_stamp(path).await,
            attributes => Ok(stamp_of(&attributes?)),
        }
    }

    async fn read(&self, path: &Path, limit: u64) -> io::Result<(Bytes, Transfer)> {
        self.request(async |it| {
            let file = it.sftp.open(text(path)).await?;
            let mut transfer = Transfer::new(file, it);
            let mut content = Vec::new();
            let read = (&mut transfer.file)
                .take(limit)
                .read_to_end(&mut content)
                .await;
            read.map_err(of_transfer)?;
            Ok((content.into(), transfer))
        })
        .await
    }

    /// What was read is whole however this ends, and a broken session shows at the next request.
    async fn close(&self, open: Transfer) {
        let _ = open.close().await;
    }

    async fn write(
        &self,
        path: &Path,
        content: Bytes,
        mode: u32,
        existing: Existing,
    ) -> io::Result<()> {
        let mut file = self.begin(path, mode, existing).await?;
        let written = async move {
            self.append(&mut file, &content).await?;
            self.finish(file).await
        };
        let written = written.await;
        let is_refused =
            (written.as_ref()).is_err_and(|error| error.kind() != ErrorKind::NotConnected);
        if is_refused && existing != Existing::Append {
            // The first error is the one that says what is wrong.
            let _ = self.remove(path).await;
        }
        written
    }

    async fn create(&self, path: &Path, mode: u32) -> io::Result<Transfer> {
        self.begin(path, mode, Existing::Replace).await
    }

    async fn append(&self, transfer: &mut Transfer, bytes: &[u8]) -> io::Result<()> {
        let written = transfer.file.write_all(bytes).await;
        written.map_err(|error| self.failure_of_transfer(error))
    }

    async fn finish(&self, transfer: Transfer) -> io::Result<()> {
        let session = transfer.session.clone();
        // A close that breaks or is given up must leave the next request a new session too.
        let abort = scopeguard::guard(session, |session| {
            if let Some(session) = session {
                session.is_aborted.store(true, Ordering::Relaxed);
            }
        });
        let finished = transfer.finish().await;
        finished.map_err(|error| self.failure_of_transfer(error))?;
        ScopeGuard::into_inner(abort);
        Ok(())
    }

    async fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        let renaming = self.request(async |it| it.sftp.rename(text(from), text(to)).await);
        renaming.await
    }

    async fn move_if_free(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.move_if_free_then(from, to, async {}).await
    }

    /// The protocol's rename refuses to replace a file, but not every server keeps to that, and
    /// those that do give no reason.
    async fn move_if_free_then(
        &self,
        from: &Path,
        to: &Path,
        next: impl Future<Output = ()> + Send,
    ) -> io::Result<()> {
        match self.stamp(to).await {
            Ok(_) => return Err(ErrorKind::AlreadyExists.into()),
            Err(error) if error.kind() == ErrorKind::NotConnected => return Err(error),
            Err(_) => {}
        }
        let (renamed, ()) = join(self.rename(from, to), next).await;
        match renamed {
            Err(error) if error.kind() == ErrorKind::Other && self.stamp(to).await.is_ok() => {
                Err(ErrorKind::AlreadyExists.into())
            }
            renamed => renamed,
        }
    }

    async fn remove(&self, path: &Path) -> io::Result<()> {
        let removing = self.request(async |it| it.sftp.remove_file(text(path)).await);
        removing.await
    }

    async fn make(&self, directory: &Path, mode: u32) -> io::Result<()> {
        self.request(async |it| {
            let mut missing = Vec::new();
            for each in directory.ancestors().filter(|it| it.file_name().is_some()) {
                if it.sftp.try_exists(text(each)).await? {
                    break;
                }
                missing.push(each);
            }
            for each in missing.into_iter().rev() {
                it.sftp.create_dir(text(each)).await?;
                // Not every server has modes.
                let _ = it.sftp.set_metadata(text(each), with(mode)).await;
            }
            Ok(())
        })
        .await
    }

    /// The protocol has no request for this.
    async fn sync(&self, _: &Path) -> io::Result<()> {
        Ok(())
    }
}

fn text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}

fn with(mode: u32) -> FileAttributes {
    FileAttributes {
        permissions: Some(mode),
        ..FileAttributes::empty()
    }
}

fn stamp_of(attributes: &FileAttributes) -> Stamp {
    // Some servers give -1 for a size that they do not know.
    let size = attributes.size.filter(|&size| i64::try_from(size).is_ok());
    Stamp {
        size: size.unwrap_or(0),
        modified: attributes.modified().unwrap_or(UNIX_EPOCH),
    }
}

fn not_connected(why: Unreachable) -> io::Error {
    io::Error::new(ErrorKind::NotConnected, why)
}

fn refusal(code: StatusCode) -> io::Error {
    match code {
        StatusCode::NoSuchFile => io::Error::new(ErrorKind::NotFound, "no such file or directory"),
        StatusCode::PermissionDenied => ErrorKind::PermissionDenied.into(),
        StatusCode::OpUnsupported => {
            io::Error::new(ErrorKind::Unsupported, "the server does not offer this")
        }
        _ => io::Error::other("the server refused without a reason; its disk may be full"),
    }
}

/// An open file's errors wrap those of the session; any other is the server's refusal.
fn of_transfer(error: io::Error) -> Error {
    error.downcast().unwrap_or_else(|_| {
        Error::Status(russh_sftp::protocol::Status {
            id: 0,
            status_code: StatusCode::Failure,
            error_message: String::new(),
            language_tag: String::new(),
        })
    })
}
