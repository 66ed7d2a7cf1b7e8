//! Writing an output to a file once, and without overwriting another unless that is asked for.
//!
//! Wherever it can, a file gets its name only when it is whole and synced. That cannot be done on a
//! server that has no rename, or that collects a file as soon as it is closed.

use std::collections::HashSet;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use bytes::Bytes;
use nix::errno::Errno;
use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};

use super::error::affects_every_file;
use super::file_system::{Existing, FileSystem};
use super::name;
use super::settings::Readers;
use crate::Outgoing;

/// Bounds what is remembered of failed attempts.
const MAX_LEFTOVERS: usize = 1000;

pub struct Output<'a> {
    pub outgoing: &'a Outgoing,
    pub directory: PathBuf,
    pub name: String,
    /// How many longer names may be tried when `name` is taken.
    pub suffixes: usize,
    pub content: Bytes,
}

impl Output<'_> {
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> + Send {
        let names = name::choices(&self.name, self.outgoing).take(1 + self.suffixes);
        names.map(|name| self.directory.join(name))
    }

    fn temporary(&self) -> PathBuf {
        self.directory.join(name::temporary(self.outgoing))
    }
}

pub enum Failure {
    NameTaken,
    Unsent(io::Error),
    /// The file may be there.
    Unclear(io::Error),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Under a temporary name, and then renamed.
    Staged,
    /// Under its own name from the start.
    Direct,
}

/// What lies under a name that is taken.
#[derive(PartialEq, Eq)]
enum Occupant {
    SameContent,
    BeginningOfContent,
    Other,
}

pub struct Writer<F> {
    pub file_system: F,
    readers: Readers,
    /// Unknown for a server until something has been written to it.
    method: Mutex<Option<Method>>,
    /// Temporary files that failed attempts may have left. Their deliveries may never be retried.
    leftovers: tokio::sync::Mutex<HashSet<PathBuf>>,
    /// Files that were begun under their own names. The lock keeps two outputs from choosing one.
    begun: tokio::sync::Mutex<HashSet<PathBuf>>,
}

impl<F: FileSystem> Writer<F> {
    pub fn new(file_system: F, readers: Readers) -> Self {
        Self {
            file_system,
            readers,
            method: Mutex::new((!F::IS_REMOTE).then_some(Method::Staged)),
            leftovers: Default::default(),
            begun: Default::default(),
        }
    }

    pub async fn write(&self, output: &Output<'_>, deadline: Instant) -> Result<(), Failure> {
        let method = (before(deadline, self.method(output)).await).map_err(Failure::Unsent)?;
        match method {
            Method::Staged => self.write_staged(output, deadline).await?,
            Method::Direct => self.write_directly(output, deadline).await?,
        }
        self.method.lock().get_or_insert(method);
        // The output is delivered whatever comes of this, and the next one tries again.
        let _ = before(deadline, self.remove_leftovers()).await;
        Ok(())
    }

    /// Writes under the output's own name, whether or not a file has it.
    pub async fn write_over(
        &self,
        output: &Output<'_>,
        existing: Existing,
        deadline: Instant,
    ) -> Result<(), Failure> {
        let (path, content) = (output.directory.join(&output.name), output.content.clone());
        let work = async {
            if existing == Existing::Replace && !F::IS_REMOTE {
                let temporary = output.temporary();
                self.put(&temporary, content, existing).await?;
                self.file_system.rename(&temporary, &path).await?;
            } else {
                self.put(&path, content, existing).await?;
            }
            self.file_system.sync(&output.directory).await
        };
        let failure = |error: io::Error| match error.kind() {
            ErrorKind::PermissionDenied => Failure::Unsent(error),
            _ => Failure::Unclear(error),
        };
        before(deadline, work).await.map_err(failure)
    }

    /// Writes and removes an empty file.
    pub async fn test(&self, directory: &Path, deadline: Instant) -> io::Result<()> {
        let path = directory.join(name::PROBE);
        let work = async {
            self.put(&path, Bytes::new(), Existing::Replace).await?;
            self.remove_if_there(&path).await
        };
        before(deadline, work).await
    }

    pub async fn method(&self, output: &Output<'_>) -> io::Result<Method> {
        let known = *self.method.lock();
        match known {
            Some(method) => Ok(method),
            None => self.find_method(output).await,
        }
    }

    /// Tries a rename on an empty file, so that no output is collected under a temporary name.
    async fn find_method(&self, output: &Output<'_>) -> io::Result<Method> {
        let temporary = output.temporary();
        let trial = temporary.with_extension("test.tmp");
        match self.put(&trial, Bytes::new(), Existing::Replace).await {
            Ok(()) => {}
            Err(error) if affects_every_file(&error) => return Err(error),
            // Some servers admit only certain names, and others no empty file.
            Err(error) if error.kind() == ErrorKind::PermissionDenied => return Ok(Method::Direct),
            Err(_) => return Ok(Method::Staged),
        }
        let (method, left) = match self.file_system.move_if_free(&trial, &temporary).await {
            Ok(()) => (Method::Staged, &temporary),
            Err(error) if affects_every_file(&error) => return Err(error),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => (Method::Staged, &trial),
            Err(_) => (Method::Direct, &trial),
        };
        // It holds nothing, and an account that may only upload cannot remove it.
        let _ = self.file_system.remove(left).await;
        *self.method.lock() = Some(method);
        Ok(method)
    }

    async fn write_staged(&self, output: &Output<'_>, deadline: Instant) -> Result<(), Failure> {
        let temporary = output.temporary();
        self.leftovers.lock().await.remove(&temporary);
        let staging = self.put(&temporary, output.content.clone(), Existing::Replace);
        let failure = match before(deadline, staging).await {
            Err(error) => Failure::Unsent(error),
            Ok(()) => match before(deadline, self.publish(&temporary, output)).await {
                Ok(true) => return Ok(()),
                Ok(false) => return Err(Failure::NameTaken),
                Err(error) => Failure::Unclear(error),
            },
        };
        let mut leftovers = self.leftovers.lock().await;
        if leftovers.len() < MAX_LEFTOVERS {
            leftovers.insert(temporary);
        }
        Err(failure)
    }

    /// Says whether the content is now there under one of its names.
    async fn publish(&self, temporary: &Path, output: &Output<'_>) -> io::Result<bool> {
        for path in output.paths() {
            match self.file_system.move_if_free(temporary, &path).await {
                Ok(()) => {}
                Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                    self.after_failed_rename(temporary, error).await?;
                    return Ok(true);
                }
                Err(_) if self.occupant(&path, output).await? == Occupant::SameContent => {
                    self.remove_if_there(temporary).await?;
                }
                Err(_) => continue,
            }
            self.file_system.sync(&output.directory).await?;
            return Ok(true);
        }
        self.remove_if_there(temporary).await.map(|()| false)
    }

    /// Removes a temporary file that could not be renamed. One that a server has taken away since it
    /// was closed is delivered: writing it again would hand the receiver a second copy.
    async fn after_failed_rename(&self, temporary: &Path, error: io::Error) -> io::Result<()> {
        if F::IS_REMOTE && affects_every_file(&error) {
            return Err(error);
        }
        let removed = self.file_system.remove(temporary).await;
        let is_gone = removed.is_err_and(|error| error.kind() == ErrorKind::NotFound);
        if !(F::IS_REMOTE && is_gone) {
            return Err(error);
        }
        self.note_early_collection();
        Ok(())
    }

    pub fn note_early_collection(&self) {
        *self.method.lock() = Some(Method::Direct);
        tracing::warn!(
            "a server collected an output under its temporary name, .pathways.*.tmp; check that \
             the receiver took it. Later outputs are written under their own names"
        );
    }

    async fn write_directly(&self, output: &Output<'_>, deadline: Instant) -> Result<(), Failure> {
        let choosing = async {
            let begun = self.begun.lock().await;
            let choice = self.choose(output, &begun).await?;
            Ok((begun, choice))
        };
        let (mut begun, choice) = before(deadline, choosing).await.map_err(Failure::Unsent)?;
        let (path, existing) = choice.ok_or(Failure::NameTaken)?;
        let Some(existing) = existing else {
            begun.remove(&path);
            return Ok(());
        };
        if begun.len() < MAX_LEFTOVERS {
            begun.insert(path.clone());
        }
        let written = before(deadline, self.put(&path, output.content.clone(), existing)).await;
        match written {
            Ok(()) => {
                begun.remove(&path);
                Ok(())
            }
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                Err(Failure::Unsent(error))
            }
            Err(error) => Err(Failure::Unclear(error)),
        }
    }

    /// The first name that the output can have, and how to write it unless it is there already.
    async fn choose(
        &self,
        output: &Output<'_>,
        begun: &HashSet<PathBuf>,
    ) -> io::Result<Option<(PathBuf, Option<Existing>)>> {
        for path in output.paths() {
            match self.file_system.stamp(&path).await {
                Ok(_) => {}
                Err(error) if affects_every_file(&error) => return Err(error),
                // An account that may only upload is told nothing, so the server must guard the name.
                Err(_) => return Ok(Some((path, Some(Existing::Keep)))),
            }
            let is_ours = begun.contains(&path) || name::is_unique(&output.name, output.outgoing);
            match self.occupant(&path, output).await? {
                Occupant::SameContent => return Ok(Some((path, None))),
                Occupant::BeginningOfContent if is_ours => {
                    return Ok(Some((path, Some(Existing::Replace))));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    async fn occupant(&self, path: &Path, output: &Output<'_>) -> io::Result<Occupant> {
        let content = &output.content;
        let (there, open) = match self.file_system.read(path, content.len() as u64 + 1).await {
            Ok(read) => read,
            Err(error) if affects_every_file(&error) || is_fault_of_storage(&error) => {
                return Err(error);
            }
            // What we may not read is somebody else's.
            Err(_) => return Ok(Occupant::Other),
        };
        self.file_system.close(open).await;
        Ok(match there {
            there if there == *content => Occupant::SameContent,
            there if content.starts_with(&there) => Occupant::BeginningOfContent,
            _ => Occupant::Other,
        })
    }

    /// Writes a file, and makes its directory if that is missing.
    pub async fn put(&self, path: &Path, content: Bytes, existing: Existing) -> io::Result<()> {
        let (file_system, mode) = (&self.file_system, self.readers.file_mode());
        let write = || file_system.write(path, content.clone(), mode, existing);
        self.in_its_directory(path, write).await
    }

    /// Begins a file in place of any that has the name, and makes its directory if that is missing.
    pub async fn create(&self, path: &Path) -> io::Result<F::Writing> {
        let create = || self.file_system.create(path, self.readers.file_mode());
        self.in_its_directory(path, create).await
    }

    async fn in_its_directory<T, R>(&self, path: &Path, write: impl Fn() -> R) -> io::Result<T>
    where
        R: Future<Output = io::Result<T>>,
    {
        let directory = match (write().await, path.parent()) {
            (Err(error), Some(directory)) if error.kind() == ErrorKind::NotFound => directory,
            (written, _) => return written,
        };
        let mode = self.readers.directory_mode();
        self.file_system.make(directory, mode).await?;
        write().await
    }

    pub async fn remove_if_there(&self, path: &Path) -> io::Result<()> {
        match self.file_system.remove(path).await {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    async fn remove_leftovers(&self) -> io::Result<()> {
        let mut leftovers = self.leftovers.lock().await;
        for path in leftovers.clone() {
            match self.remove_if_there(&path).await {
                Err(error) if affects_every_file(&error) => return Err(error),
                Err(error) => tracing::warn!("a temporary file could not be removed: {error}"),
                Ok(()) => {}
            }
            leftovers.remove(&path);
        }
        Ok(())
    }
}

fn is_fault_of_storage(error: &io::Error) -> bool {
    let errno = error.raw_os_error().map(Errno::from_raw);
    matches!(errno, Some(Errno::EIO | Errno::ENOMEM | Errno::ESTALE))
}

pub async fn before<T>(
    deadline: Instant,
    work: impl Future<Output = io::Result<T>>,
) -> io::Result<T> {
    let ended = timeout_at(deadline, work).await;
    ended.unwrap_or_else(|_| Err(ErrorKind::TimedOut.into()))
}
