//! Writing a batch's file piece by piece, and finding out after a crash whether it arrived.
//!
//! A receiver may take a file away at once, and a job that cleans the folder may remove the temporary
//! file. So the absence of either tells nothing, and an empty marker is written right after the rename.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use async_trait::async_trait;
use bytes::Bytes;
use tokio::time::Instant;

use super::destination::{FileDestination, GRACE};
use super::error::affects_every_file;
use super::file_system::{Existing, FileSystem, Stamp};
use super::name;
use super::writer::{Failure, Method, Output, before};
use crate::{BatchFile, BatchFiles, Outgoing, Whereabouts};
use pathways_model::{Ending, Upload};

fn marker_of(temporary: impl AsRef<Path>) -> PathBuf {
    temporary.as_ref().with_extension("mark.tmp")
}

fn text(path: PathBuf) -> String {
    path.to_string_lossy().into_owned()
}

impl<F: FileSystem> FileDestination<F> {
    async fn stamp_if_there(&self, path: impl AsRef<Path>) -> io::Result<Option<Stamp>> {
        match self.writer.file_system.stamp(path.as_ref()).await {
            Ok(stamp) => Ok(Some(stamp)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(error),
        }
    }

    async fn free_path(&self, output: &Output<'_>) -> io::Result<Option<String>> {
        for path in output.paths() {
            match self.writer.file_system.stamp(&path).await {
                Ok(_) => {}
                Err(error) if affects_every_file(&error) => return Err(error),
                // An account that may only upload is told nothing, so the server must guard the name.
                Err(_) => return Ok(Some(text(path))),
            }
        }
        Ok(None)
    }

    async fn choose(
        &self,
        output: &Output<'_>,
        earlier: Option<&Upload>,
    ) -> io::Result<Option<Upload>> {
        if let Some(earlier) = earlier {
            self.remove_hidden(earlier).await?;
        }
        let is_staged = self.writer.method(output).await? == Method::Staged;
        let free = self.free_path(output).await?;
        // What an earlier attempt began under the batch's own name is written again.
        let begun = earlier.filter(|it| it.temporary.is_none() && !is_staged);
        // Each attempt has a name of its own, so that a node which was frozen spoils no other's.
        let temporary = name::temporary_of_attempt(output.outgoing, rand::random());
        let upload = |path| Upload {
            path,
            temporary: is_staged.then(|| text(output.directory.join(temporary))),
            bytes: None,
        };
        Ok(begun.map(|it| it.path.clone()).or(free).map(upload))
    }

    async fn remove_hidden(&self, upload: &Upload) -> io::Result<()> {
        let Some(temporary) = &upload.temporary else {
            return Ok(());
        };
        for path in [marker_of(temporary), temporary.into()] {
            match self.writer.remove_if_there(&path).await {
                Err(error) if affects_every_file(&error) => return Err(error),
                // An attempt that could not write there has left nothing.
                Err(error) if self.writer.file_system.stamp(&path).await.is_ok() => {
                    tracing::warn!("a temporary file could not be removed: {error}");
                }
                _ => {}
            }
        }
        Ok(())
    }

    async fn mark_as_renamed(&self, temporary: &Path) {
        let marker = marker_of(temporary);
        let marking = self.writer.put(&marker, Bytes::new(), Existing::Replace);
        // Some servers admit no empty file. Less can then be told after a crash.
        let _ = marking.await;
    }

    async fn whereabouts(&self, upload: &Upload) -> io::Result<Whereabouts> {
        let Some(temporary) = &upload.temporary else {
            return Ok(Whereabouts::Unknown);
        };
        let staged = self.stamp_if_there(temporary).await?;
        let named = self.stamp_if_there(&upload.path).await?;
        let is_marked = self.stamp_if_there(marker_of(temporary)).await?.is_some();
        let is_whole = |stamp: Stamp| Some(stamp.size) == upload.bytes;
        Ok(match staged {
            // Some file systems rename by making a second link, and then removing the first.
            Some(_) if staged == named => Whereabouts::Arrived,
            Some(_) => Whereabouts::Staged,
            None if is_marked || named.is_some_and(is_whole) => Whereabouts::Arrived,
            None => Whereabouts::Unknown,
        })
    }

    /// The inner error is a refusal, after which the file is known to lack its name.
    async fn rename(&self, upload: &Upload, temporary: &Path) -> io::Result<io::Result<()>> {
        let (file_system, path) = (&self.writer.file_system, Path::new(&upload.path));
        let mark = self.mark_as_renamed(temporary);
        let Err(error) = file_system.move_if_free_then(temporary, path, mark).await else {
            let directory = path.parent().unwrap_or(path);
            return file_system.sync(directory).await.map(Ok);
        };
        if affects_every_file(&error) {
            return Err(error);
        }
        // A marker that stayed would pass for an arrival.
        let marker = marker_of(temporary);
        if self.writer.remove_if_there(&marker).await.is_err() {
            return Ok(Err(error));
        }
        match self.whereabouts(upload).await? {
            Whereabouts::Staged => Ok(Err(error)),
            Whereabouts::Arrived => Ok(Ok(())),
            // It was collected or removed. A server that collects would take every later one too.
            Whereabouts::Unknown => {
                if F::IS_REMOTE {
                    self.writer.note_early_collection();
                }
                Err(error)
            }
        }
    }
}

#[async_trait]
impl<F: FileSystem> BatchFiles for FileDestination<F> {
    fn path(&self, batch: &Outgoing) -> Result<String, Ending> {
        let output = self.output(batch)?;
        Ok(text(output.directory.join(output.name)))
    }

    async fn prepare(
        &self,
        batch: &Outgoing,
        earlier: Option<&Upload>,
        deadline: Instant,
    ) -> Result<Upload, Ending> {
        let output = self.output(batch)?;
        let chosen = before(deadline + GRACE, self.choose(&output, earlier)).await;
        let chosen = chosen.map_err(|error| self.ending(Failure::Unsent(error)))?;
        chosen.ok_or_else(|| self.ending(Failure::NameTaken))
    }

    async fn create<'a>(
        &'a self,
        upload: &Upload,
        deadline: Instant,
    ) -> Result<Box<dyn BatchFile + 'a>, Ending> {
        let path = PathBuf::from(upload.temporary.as_ref().unwrap_or(&upload.path));
        let begun = before(deadline + GRACE, self.writer.create(&path)).await;
        let writing = begun.map_err(|error| self.ending(Failure::Unsent(error)))?;
        Ok(Box::new(OpenFile {
            destination: self,
            writing: Some(writing),
            path,
            is_staged: upload.temporary.is_some(),
        }))
    }

    async fn publish(&self, upload: &Upload, deadline: Instant) -> Ending {
        let Some(temporary) = &upload.temporary else {
            return Ending::Done;
        };
        match before(deadline + GRACE, self.rename(upload, Path::new(temporary))).await {
            Ok(Ok(())) => Ending::Done,
            Ok(Err(refusal)) => self.ending(Failure::Unsent(refusal)),
            Err(error) => self.ending(Failure::Unclear(error)),
        }
    }

    async fn trace(&self, upload: &Upload, deadline: Instant) -> Result<Whereabouts, Ending> {
        match before(deadline + GRACE, self.whereabouts(upload)).await {
            Err(error) if affects_every_file(&error) || error.kind() == ErrorKind::TimedOut => {
                Err(self.ending(Failure::Unclear(error)))
            }
            // An account that may only upload will never be told.
            found => Ok(found.unwrap_or(Whereabouts::Unknown)),
        }
    }

    async fn clear_away(&self, upload: &Upload, deadline: Instant) {
        if before(deadline, self.remove_hidden(upload)).await.is_err() {
            tracing::warn!("a batch may have left files named .pathways.*.tmp; remove them");
        }
    }
}

struct OpenFile<'a, F: FileSystem> {
    destination: &'a FileDestination<F>,
    /// None once it is closed.
    writing: Option<F::Writing>,
    path: PathBuf,
    is_staged: bool,
}

impl<F: FileSystem> OpenFile<'_, F> {
    /// A receiver may read a file that has its own name at any time.
    fn ending(&self, error: io::Error) -> Ending {
        self.destination.ending(match self.is_staged {
            true => Failure::Unsent(error),
            false => Failure::Unclear(error),
        })
    }
}

#[async_trait]
impl<F: FileSystem> BatchFile for OpenFile<'_, F> {
    async fn append(&mut self, bytes: &[u8], deadline: Instant) -> Result<(), Ending> {
        let file_system = &self.destination.writer.file_system;
        let appended = match &mut self.writing {
            Some(writing) => before(deadline + GRACE, file_system.append(writing, bytes)).await,
            None => Err(ErrorKind::BrokenPipe.into()),
        };
        appended.map_err(|error| self.ending(error))
    }

    async fn finish(&mut self, deadline: Instant) -> Result<(), Ending> {
        let file_system = &self.destination.writer.file_system;
        let (writing, path) = (self.writing.take(), &self.path);
        let finishing = async {
            let writing = writing.ok_or(ErrorKind::BrokenPipe)?;
            file_system.finish(writing).await?;
            // If a power loss took its name, nobody could tell that it has not arrived.
            file_system.sync(path.parent().unwrap_or(path)).await
        };
        let finished = before(deadline + GRACE, finishing).await;
        finished.map_err(|error| self.ending(error))
    }

    async fn abandon(&mut self, deadline: Instant) {
        self.writing = None;
        let removing = self.destination.writer.remove_if_there(&self.path);
        // The next attempt removes it or writes it again.
        let _ = before(deadline, removing).await;
    }
}
