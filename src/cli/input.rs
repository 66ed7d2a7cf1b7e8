//! The messages in a file that is named on the command line.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{anyhow, ensure};

use super::Exit;
use pathways_format::{Part, Reading};

pub const STDIN: &str = "-";

/// Splits a file, or stdin for `-`, as a file source would. There is at least one message.
pub fn messages(file: &Path, reading: &Reading) -> anyhow::Result<Vec<Part>> {
    let parts = pathways_format::split(read(file)?.into(), reading)
        .map_err(|fault| anyhow!("{}: {}", file.display(), fault.reason()))?;
    ensure!(!parts.is_empty(), "{} holds no message", file.display());
    Ok(parts)
}

/// The bytes of a file, or of stdin for `-`.
pub fn read(file: &Path) -> anyhow::Result<Vec<u8>> {
    if file == Path::new(STDIN) {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        return Ok(bytes);
    }
    fs::read(file).map_err(|error| {
        let exit = match error.kind() {
            io::ErrorKind::NotFound => Exit::NotFound,
            _ => Exit::Failed,
        };
        exit.because(format!("cannot read {}: {error}", file.display()))
    })
}
