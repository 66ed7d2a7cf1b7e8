//! Writes into a project without overwriting what its user has changed.

mod manifest;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub use manifest::{Imported, Manifest, Target};

/// Where the new version of a file goes if the user has changed the old one.
pub const ASIDE: &str = ".pathways/mirth-import";

#[derive(Clone)]
pub struct File {
    /// From the project's folder.
    pub path: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// The files are as the import makes them.
    Current,
    /// The user has changed some, and the import has nothing new for them.
    Edited,
    /// The user has changed some, so the new ones are under [`ASIDE`].
    SetAside,
}

pub struct Project {
    folder: PathBuf,
    pub manifest: Manifest,
}

/// An editor or Git may change line ends, which is no edit.
fn hash(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    hex::encode(&Sha256::digest(text)[..16])
}

impl Project {
    pub fn open(folder: &Path) -> Result<Self, String> {
        let mut project = Self {
            folder: folder.to_owned(),
            manifest: Manifest::default(),
        };
        if let Some(bytes) = project.read(manifest::PATH)? {
            project.manifest = serde_json::from_slice(&bytes).map_err(|error| {
                let path = folder.join(manifest::PATH);
                format!("{} is damaged ({error}); restore it, or delete it to have every existing file treated as your own", path.display())
            })?;
        }
        Ok(project)
    }

    pub fn has(&self, path: &str) -> bool {
        self.folder.join(path).exists()
    }

    fn read(&self, path: &str) -> Result<Option<Vec<u8>>, String> {
        match fs::read(self.folder.join(path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read
                .map(Some)
                .map_err(|error| self.cannot("read", path, &error)),
        }
    }

    fn cannot(&self, verb: &str, path: &str, error: &io::Error) -> String {
        format!(
            "cannot {verb} {}: {error}",
            self.folder.join(path).display()
        )
    }

    /// A running engine never sees half a file.
    fn write(&self, path: &str, text: &str) -> Result<(), String> {
        let target = self.folder.join(path);
        let unfinished = target.with_file_name(".importing");
        let write = || {
            fs::create_dir_all(target.parent().unwrap_or(&self.folder))?;
            fs::write(&unfinished, text)?;
            fs::rename(&unfinished, &target)
        };
        write().map_err(|error| self.cannot("write", path, &error))
    }

    /// Writes files that belong together: all of them, or none if the user has changed any.
    pub fn update(&mut self, files: &[File]) -> Result<Outcome, String> {
        let (mut outdated, mut is_edited, mut is_new) = (Vec::new(), false, false);
        for file in files {
            let (wanted, written) = (
                hash(file.text.as_bytes()),
                self.manifest.files.get(&file.path),
            );
            let found = self.read(&file.path)?.map(|bytes| hash(&bytes));
            if found.as_ref() != Some(&wanted) {
                is_edited |= found.is_some() && found.as_ref() != written;
                is_new |= written != Some(&wanted);
                outdated.push(file);
            }
        }
        if is_edited && is_new {
            for File { path, text } in files {
                self.write(&format!("{ASIDE}/{path}"), text)?;
            }
            return Ok(Outcome::SetAside);
        }
        if is_edited {
            return Ok(Outcome::Edited);
        }
        outdated
            .iter()
            .try_for_each(|file| self.write(&file.path, &file.text))?;
        let hashes = files
            .iter()
            .map(|file| (file.path.clone(), hash(file.text.as_bytes())));
        self.manifest.files.extend(hashes);
        Ok(Outcome::Current)
    }

    pub fn write_unless_there(&self, path: &str, text: &str) -> Result<(), String> {
        if self.has(path) {
            Ok(())
        } else {
            self.write(path, text)
        }
    }

    pub fn save_manifest(&self) -> Result<(), String> {
        let text =
            serde_json::to_string_pretty(&self.manifest).map_err(|error| error.to_string())?;
        self.write(manifest::PATH, &format!("{text}\n"))
    }
}
