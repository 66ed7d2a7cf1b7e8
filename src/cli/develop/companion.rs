//! The files that stand beside a fixture, and are named after it.

use std::path::{Path, PathBuf};

/// A kind of such file, by the end of its name.
pub struct Companion(&'static str);

pub const EXPECTED: Companion = Companion(".expected.yaml");
pub const ANSWERS: Companion = Companion(".answers.json");

impl Companion {
    pub fn file_for(&self, fixture: &Path) -> PathBuf {
        let mut name = fixture.as_os_str().to_owned();
        name.push(self.0);
        name.into()
    }

    /// `None` unless the file is of this kind.
    pub fn fixture_of(&self, file: &Path) -> Option<PathBuf> {
        file.to_str()?.strip_suffix(self.0).map(PathBuf::from)
    }
}
