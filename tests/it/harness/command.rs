//! Running the executable, and other programs, to their end.

use std::env;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

use super::wait::poll;

/// A file of this repository.
pub fn repository(path: &str) -> PathBuf {
    let root = env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    root.unwrap_or_else(|| env::current_dir().unwrap())
        .join(path)
}

/// The executable under test. `PATHWAYS_TEST_BINARY` names another one, such as an installed one.
pub fn binary() -> PathBuf {
    let other = env::var_os("PATHWAYS_TEST_BINARY");
    other.map_or_else(|| env!("CARGO_BIN_EXE_pathways").into(), PathBuf::from)
}

/// `pathways`, run in a folder, with no proxy from the environment.
pub fn pathways_in(folder: &Path) -> Command {
    let mut command = Command::new(binary());
    command.current_dir(folder).stdin(Stdio::null());
    command
        .env_remove("JOURNAL_STREAM")
        .env_remove("PATHWAYS_ENV");
    for name in ["http_proxy", "https_proxy", "all_proxy", "no_proxy"] {
        command.env_remove(name).env_remove(name.to_uppercase());
    }
    command
}

/// A program of the tests' Python environment, such as `mllp_send`.
pub fn python_tool(name: &str) -> Command {
    Command::new(python_path().with_file_name(name))
}

/// Python, with the `hl7` and `standardwebhooks` packages.
pub fn python() -> Command {
    Command::new(python_path())
}

fn python_path() -> PathBuf {
    let other = env::var_os("PATHWAYS_TEST_PYTHON");
    let path = other.map_or_else(|| repository(".venv/bin/python"), PathBuf::from);
    assert!(
        path.exists(),
        "{} is missing; run `make test`, which installs it",
        path.display()
    );
    path
}

/// How a command ended.
#[derive(Debug)]
pub struct Finished {
    /// -1 when a signal ended it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a command to its end, or fails at the deadline.
#[track_caller]
pub fn finish(command: &mut Command) -> Finished {
    let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
    command.stdout(stdout.try_clone().unwrap());
    command.stderr(stderr.try_clone().unwrap());
    let mut child = command.spawn().unwrap();
    let status = poll(|| child.try_wait().unwrap());
    let _ = child.kill();
    child.wait().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|mut file| {
        let mut bytes = Vec::new();
        file.rewind().unwrap();
        file.read_to_end(&mut bytes).unwrap();
        String::from_utf8_lossy(&bytes).into_owned()
    });
    let Some(status) = status else {
        panic!("{command:?} did not end\n{stdout}\n{stderr}");
    };
    Finished {
        code: status.code().unwrap_or(-1),
        stdout,
        stderr,
    }
}

impl Finished {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "wrong exit code:\n{}", self.text());
        self
    }

    /// Asserts that stdout or stderr holds the text.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let all = self.text();
        assert!(all.contains(text), "expected {text:?} in:\n{all}");
        self
    }

    /// Asserts that neither stdout nor stderr holds the text.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        let all = self.text();
        assert!(!all.contains(text), "did not expect {text:?} in:\n{all}");
        self
    }

    /// Stdout, then stderr.
    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    /// The one document on stdout.
    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(document) => document,
            Err(error) => panic!("stdout is not one document ({error}):\n{}", self.text()),
        }
    }
}
