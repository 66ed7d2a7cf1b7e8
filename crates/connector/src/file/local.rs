//! This machine's file system, used from the blocking threads.

use std::fs::{self, DirBuilder, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::Path;

use bytes::Bytes;
use nix::fcntl::OFlag;
use tempfile::TempPath;
use tokio::io::AsyncWriteExt;

use super::file_system::{Entry, Existing, FileSystem, Stamp};
use pathways_model::Panicked;

pub struct Local;

impl FileSystem for Local {
    const IS_REMOTE: bool = false;

    type Open = ();
    type Writing = tokio::fs::File;

    fn locate(&self, directory: &Path) -> String {
        directory.display().to_string()
    }

    async fn list(&self, directory: &Path) -> io::Result<Vec<Entry>> {
        blocking(directory, list).await
    }

    async fn stamp(&self, path: &Path) -> io::Result<Stamp> {
        blocking(path, |path| stamp_of(&path.symlink_metadata()?)).await
    }

    async fn read(&self, path: &Path, limit: u64) -> io::Result<(Bytes, ())> {
        Ok((blocking(path, move |path| read(path, limit)).await?, ()))
    }

    async fn close(&self, (): ()) {}

    async fn write(
        &self,
        path: &Path,
        content: Bytes,
        mode: u32,
        existing: Existing,
    ) -> io::Result<()> {
        let work = move |path: &Path| match existing {
            Existing::Append => append(path, &content, mode),
            Existing::Replace | Existing::Keep => write(path, &content, mode, existing),
        };
        blocking(path, work).await
    }

    async fn create(&self, path: &Path, mode: u32) -> io::Result<Self::Writing> {
        let file = blocking(path, move |path| create(path, mode, Existing::Replace));
        Ok(file.await?.into())
    }

    async fn append(&self, file: &mut Self::Writing, bytes: &[u8]) -> io::Result<()> {
        file.write_all(bytes).await
    }

    async fn finish(&self, mut file: Self::Writing) -> io::Result<()> {
        // Only this reports an error of the last write.
        file.flush().await?;
        file.sync_all().await
    }

    async fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        tokio::fs::rename(from, to).await
    }

    async fn move_if_free(&self, from: &Path, to: &Path) -> io::Result<()> {
        let to = to.to_owned();
        blocking(from, move |from| move_if_free(from, &to)).await
    }

    async fn remove(&self, path: &Path) -> io::Result<()> {
        tokio::fs::remove_file(path).await
    }

    async fn make(&self, directory: &Path, mode: u32) -> io::Result<()> {
        blocking(directory, move |directory| make(directory, mode)).await
    }

    async fn sync(&self, directory: &Path) -> io::Result<()> {
        blocking(directory, sync).await
    }
}

async fn blocking<T: Send + 'static>(
    path: &Path,
    work: impl FnOnce(&Path) -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    let path = path.to_owned();
    let done = tokio::task::spawn_blocking(move || work(&path)).await;
    done.map_err(|_| io::Error::other(Panicked))?
}

fn stamp_of(metadata: &Metadata) -> io::Result<Stamp> {
    Ok(Stamp {
        size: metadata.len(),
        modified: metadata.modified()?,
    })
}

pub fn list(directory: &Path) -> io::Result<Vec<Entry>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        match entry.metadata() {
            Ok(metadata) if metadata.is_file() => files.push(Entry {
                name: entry.file_name(),
                stamp: stamp_of(&metadata)?,
            }),
            Ok(_) => {}
            Err(error) if has_just_gone(&error) => {}
            Err(error) => return Err(error),
        }
    }
    Ok(files)
}

fn has_just_gone(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle
    )
}

fn read(path: &Path, limit: u64) -> io::Result<Bytes> {
    // A link or a pipe may have taken the file's place since it was listed.
    let flags = OFlag::O_NOFOLLOW | OFlag::O_NONBLOCK;
    let mut options = OpenOptions::new();
    let file = options.read(true).custom_flags(flags.bits()).open(path)?;
    let mut content = Vec::with_capacity(file.metadata()?.len().min(limit) as usize);
    file.take(limit).read_to_end(&mut content)?;
    Ok(content.into())
}

fn create(path: &Path, mode: u32, existing: Existing) -> io::Result<File> {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true).mode(mode);
    match options.open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists && existing == Existing::Replace => {
            fs::remove_file(path)?;
            options.open(path)
        }
        opened => opened,
    }
}

fn write(path: &Path, content: &[u8], mode: u32, existing: Existing) -> io::Result<()> {
    let mut file = create(path, mode, existing)?;
    let written = file.write_all(content).and_then(|()| file.sync_all());
    if written.is_err() {
        // The first error is the one that says what is wrong.
        let _ = fs::remove_file(path);
    }
    written
}

fn append(path: &Path, content: &[u8], mode: u32) -> io::Result<()> {
    let flags = OFlag::O_NOFOLLOW | OFlag::O_NONBLOCK;
    let mut options = OpenOptions::new();
    options.append(true).create(true).mode(mode);
    let mut file = options.custom_flags(flags.bits()).open(path)?;
    // Another destination may add to the same file, and must not lose its output to `set_len`.
    file.lock()?;
    let length = file.metadata()?.len();
    let written = file.write_all(content).and_then(|()| file.sync_all());
    if written.is_err() {
        // The retry would otherwise follow half an output.
        let _ = file.set_len(length);
    }
    written
}

fn move_if_free(from: &Path, to: &Path) -> io::Result<()> {
    // `TempPath` has the rename that never replaces, also on file systems that need a link for it.
    let mut file = TempPath::try_from_path(from)?;
    file.disable_cleanup(true);
    match file.persist_noclobber(to).map_err(|failed| failed.error) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            copy_if_free(from, to)?;
            fs::remove_file(from)
        }
        moved => moved,
    }
}

fn copy_if_free(from: &Path, to: &Path) -> io::Result<()> {
    let directory = to.parent().ok_or(ErrorKind::InvalidInput)?;
    // The library's own way to make the file would put the path in its errors.
    let create = |path: &Path| {
        File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(path)
    };
    let copy = tempfile::Builder::new().make_in(directory, create)?;
    fs::copy(from, copy.path())?;
    copy.as_file().sync_all()?;
    copy.persist_noclobber(to).map_err(|failed| failed.error)?;
    sync(directory)
}

fn make(directory: &Path, mode: u32) -> io::Result<()> {
    let directory = std::path::absolute(directory)?;
    let missing = directory.ancestors().take_while(|each| !each.is_dir());
    let parents: Vec<&Path> = missing.filter_map(Path::parent).collect();
    let mut builder = DirBuilder::new();
    builder.recursive(true).mode(mode).create(&directory)?;
    parents.into_iter().try_for_each(sync)
}

fn sync(directory: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(directory).and_then(|directory| directory.sync_all()) {
        // Some network shares cannot sync a directory, and a write-only one cannot be opened.
        Err(error) if matches!(error.kind(), InvalidInput | Unsupported | PermissionDenied) => {
            Ok(())
        }
        synced => synced,
    }
}
