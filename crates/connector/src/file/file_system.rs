//! What the file source and destination need of a file system, be it local or on a server.
//!
//! One on a server connects when it needs to, bounds each request in time, and reports a server that
//! is out of reach as `NotConnected`, around an `Unreachable`.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::time::SystemTime;

use bytes::Bytes;

/// What changes when a file is written to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    pub modified: SystemTime,
}

/// A regular file in a listing.
pub struct Entry {
    pub name: OsString,
    pub stamp: Stamp,
}

/// What writing does to a file that has the name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Replace,
    /// The write fails.
    Keep,
    /// The content is added to its end. The file is never removed.
    Append,
}

/// No error may quote a path: file names count as message content.
pub trait FileSystem: Send + Sync + 'static {
    /// A server may give wrong sizes and coarse times, and take away a file that is read or written.
    const IS_REMOTE: bool;

    /// A file that has been read. If it is dropped and not closed, a server sees a broken transfer.
    type Open: Send + Sync;

    /// A file that is written in pieces. If it is dropped, a server sees a broken transfer.
    type Writing: Send + Sync;

    /// Where a directory is, for operators.
    fn locate(&self, directory: &Path) -> String;

    /// The regular files of a directory. Links are not followed.
    fn list(&self, directory: &Path) -> impl Future<Output = io::Result<Vec<Entry>>> + Send;

    fn stamp(&self, path: &Path) -> impl Future<Output = io::Result<Stamp>> + Send;

    /// A file up to its end, but `limit` bytes at most.
    fn read(
        &self,
        path: &Path,
        limit: u64,
    ) -> impl Future<Output = io::Result<(Bytes, Self::Open)>> + Send;

    fn close(&self, open: Self::Open) -> impl Future<Output = ()> + Send;

    /// Writes and syncs a file. If that is refused half-way, the file is removed.
    fn write(
        &self,
        path: &Path,
        content: Bytes,
        mode: u32,
        existing: Existing,
    ) -> impl Future<Output = io::Result<()>> + Send;

    /// Begins a file, in place of any that has the name.
    fn create(
        &self,
        path: &Path,
        mode: u32,
    ) -> impl Future<Output = io::Result<Self::Writing>> + Send;

    fn append(
        &self,
        file: &mut Self::Writing,
        bytes: &[u8],
    ) -> impl Future<Output = io::Result<()>> + Send;

    /// Syncs and closes it.
    fn finish(&self, file: Self::Writing) -> impl Future<Output = io::Result<()>> + Send;

    /// Renames in one step, to a name that nothing else can have.
    fn rename(&self, from: &Path, to: &Path) -> impl Future<Output = io::Result<()>> + Send;

    /// Moves a file, or fails with `AlreadyExists` where that would replace another.
    fn move_if_free(&self, from: &Path, to: &Path) -> impl Future<Output = io::Result<()>> + Send;

    /// As [`move_if_free`](Self::move_if_free), with `next` following as closely as it can. A server
    /// is sent both without a wait, so there `next` may also follow a move that fails.
    fn move_if_free_then(
        &self,
        from: &Path,
        to: &Path,
        next: impl Future<Output = ()> + Send,
    ) -> impl Future<Output = io::Result<()>> + Send {
        async move {
            self.move_if_free(from, to).await?;
            next.await;
            Ok(())
        }
    }

    fn remove(&self, path: &Path) -> impl Future<Output = io::Result<()>> + Send;

    /// Makes a directory and those that lead to it, unless they are there.
    fn make(&self, directory: &Path, mode: u32) -> impl Future<Output = io::Result<()>> + Send;

    /// Makes a directory's names survive a power loss.
    fn sync(&self, directory: &Path) -> impl Future<Output = io::Result<()>> + Send;
}

/// For what holds input: its owner may change it, and the owner's group may read it.
pub const PRIVATE_DIRECTORY: u32 = 0o750;
