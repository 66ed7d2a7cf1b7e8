//! `type: file`: the file source and destination on this machine.

use std::path::{Path, PathBuf};
use std::time::Duration;

use async_trait::async_trait;

use super::destination::destination;
use super::directory;
use super::error::files_kept;
use super::local::{self, Local};
use super::settings::{DestinationSettings, MOVES_INTO_ITSELF, SourceSettings, plain};
use super::source::local_source;
use crate::{
    Batching, ChannelFacts, Destination, DestinationConnector, Endpoint, Findings, Source,
    SourceConnector, WatchedDirectory,
};
use pathways_format::Charset;
use pathways_model::Format;

#[async_trait]
impl SourceConnector for SourceSettings {
    fn check(&self, channel: ChannelFacts<'_>, findings: &mut Findings) {
        self.check_files(channel, findings);
        if findings.faults.is_empty() && self.may_move() {
            let is_linked = resolved(&self.directory) == resolved(&self.archive());
            findings.fault_if(is_linked, MOVES_INTO_ITSELF);
        }
        check_usable("directory", &self.directory, findings);
        if let Some(move_to) = &self.move_to {
            check_usable("moveTo", move_to, findings);
        }
        if self.has_unwanted_archive(channel.content) {
            findings.warnings.extend(files_left_in(&self.archive()));
        }
    }

    fn endpoint(&self) -> Endpoint {
        Endpoint::at(self.directory.display())
    }

    fn charsets(&self) -> (Option<Charset>, Option<Charset>) {
        (self.charset, self.default_charset)
    }

    async fn open(&self) -> anyhow::Result<Option<Source>> {
        Ok(Some(local_source(self).await))
    }

    fn watched_directory(&self) -> Option<WatchedDirectory<'_>> {
        Some(WatchedDirectory {
            path: &self.directory,
            takes_every_name: self.pattern.takes("any name".as_ref()),
        })
    }
}

impl DestinationConnector for DestinationSettings {
    fn check(&self, format: Option<Format>, findings: &mut Findings) {
        self.check_files(format, findings);
        check_usable("directory", &self.directory, findings);
    }

    fn endpoint(&self) -> Endpoint {
        Endpoint::at(self.directory.display())
    }

    fn reads_received(&self) -> bool {
        self.has_paths()
    }

    fn open(&self, _: Duration) -> anyhow::Result<Option<Box<dyn Destination>>> {
        destination(Local, self).map(Some)
    }

    fn batching(&self) -> Option<Batching> {
        self.file_batching()
    }

    fn local_directory(&self) -> Option<&Path> {
        Some(&self.directory)
    }
}

fn files_left_in(archive: &Path) -> Option<String> {
    let count = local::list(archive).ok()?.len();
    (count > 0).then(|| files_kept(&archive.display().to_string(), count))
}

/// The absolute path, with links followed if it exists.
fn resolved(path: &Path) -> Option<PathBuf> {
    let whole = path.canonicalize().or_else(|_| std::path::absolute(path));
    Some(plain(&whole.ok()?))
}

fn check_usable(key: &str, path: &Path, findings: &mut Findings) {
    let what = if path.exists() && !path.is_dir() {
        "which is no directory"
    } else if directory::is_private_to_service(path) {
        "which the service's PrivateTmp hides from other programs and empties when it stops; \
         choose another directory, or set PrivateTmp=no"
    } else {
        return;
    };
    let fault = format!("`{key}` names {}, {what}", path.display());
    findings.faults.push(fault);
}
