//! The file destination: where an output goes, and what a failure to write it means.

use std::io::{self, ErrorKind};
use std::time::Duration;

use anyhow::anyhow;
use async_trait::async_trait;
use tokio::time::Instant;

use super::file_system::{Existing, FileSystem};
use super::settings::{DestinationSettings, OnExists};
use super::writer::{Failure, Output, Writer};
use super::{directory, name};
use crate::network::Unreachable;
use crate::{BatchFiles, Destination, Outgoing, Shortage, encoded};
use pathways_format::Template;
use pathways_model::{Ending, Fault, OUT_OF_DESCRIPTORS, Sent};

/// Lets a file system's own timeout, which names the step that hung, come first.
pub(super) const GRACE: Duration = Duration::from_millis(100);
/// Only outputs of one message compete for a suffix.
const MAX_SUFFIXES: usize = 10_000;

pub fn destination(
    file_system: impl FileSystem,
    settings: &DestinationSettings,
) -> anyhow::Result<Box<dyn Destination>> {
    let directory = directory::template(&settings.directory);
    Ok(Box::new(FileDestination {
        directory: directory.map_err(|fault| anyhow!("`directory`: {fault}"))?,
        place: file_system.locate(&settings.directory),
        writer: Writer::new(file_system, settings.readable_by),
        settings: settings.clone(),
    }))
}

pub(super) struct FileDestination<F> {
    pub writer: Writer<F>,
    directory: Template,
    /// The directory for operators. It is not filled in, for values are content.
    place: String,
    settings: DestinationSettings,
}

impl<F: FileSystem> FileDestination<F> {
    async fn deliver(&self, outgoing: &Outgoing, deadline: Instant) -> Result<(), Ending> {
        let output = self.output(outgoing)?;
        let (writer, deadline) = (&self.writer, deadline + GRACE);
        let written = match self.settings.on_exists {
            OnExists::Suffix | OnExists::Fail => writer.write(&output, deadline).await,
            OnExists::Replace => (writer.write_over(&output, Existing::Replace, deadline)).await,
            OnExists::Append => writer.write_over(&output, Existing::Append, deadline).await,
        };
        written.map_err(|failure| self.ending(failure))
    }

    pub fn output<'a>(&self, outgoing: &'a Outgoing) -> Result<Output<'a>, Ending> {
        let unfilled = |fault: Fault| Ending::unsendable("template", fault.reason());
        let charset = self.settings.charset.filter(|_| outgoing.batch.is_none());
        let payload = encoded(&outgoing.payload, charset)?;
        Ok(Output {
            outgoing,
            directory: directory::of(&self.directory, outgoing).map_err(unfilled)?,
            name: name::of(self.settings.file_name.as_ref(), outgoing).map_err(unfilled)?,
            suffixes: match self.settings.on_exists {
                OnExists::Suffix => MAX_SUFFIXES,
                OnExists::Fail | OnExists::Replace | OnExists::Append => 0,
            },
            content: payload.content.0,
        })
    }

    pub fn ending(&self, failure: Failure) -> Ending {
        match failure {
            Failure::NameTaken => Ending::unsendable(
                "file-exists",
                "another file has this name; put {eventId} in `fileName`, or set `onExists: suffix`",
            ),
            Failure::Unsent(error) => {
                let (code, hint) = self.explain(&error);
                Ending::unsent(code, hint)
            }
            Failure::Unclear(error) => {
                let (code, hint) = self.explain(&error);
                Ending::unclear(code, hint)
            }
        }
    }

    fn explain(&self, error: &io::Error) -> (&'static str, String) {
        let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
        if let Some(Unreachable { code, hint }) = cause {
            return (code, hint.clone());
        }
        if let Some(shortage) = Shortage::behind(error) {
            return (OUT_OF_DESCRIPTORS, shortage.to_string());
        }
        let (code, advice) = match error.kind() {
            ErrorKind::TimedOut => ("timeout", "check the storage, or raise `timeout`"),
            ErrorKind::StorageFull | ErrorKind::QuotaExceeded => ("disk-full", "free some space"),
            ErrorKind::PermissionDenied => (
                "permission-denied",
                "give the account the right to write there",
            ),
            ErrorKind::ReadOnlyFilesystem => (
                "permission-denied",
                "mount it writable, or add it to the service's ReadWritePaths",
            ),
            _ => ("write-failed", "check `directory`"),
        };
        let place = &self.place;
        (code, format!("cannot write to {place}: {error}; {advice}"))
    }
}

#[async_trait]
impl<F: FileSystem> Destination for FileDestination<F> {
    async fn send(&self, outgoing: &Outgoing, deadline: Instant) -> Sent {
        let failure = self.deliver(outgoing, deadline).await.err();
        failure.unwrap_or(Ending::Done).into()
    }

    fn batch_files(&self) -> Option<&dyn BatchFiles> {
        Some(self)
    }

    async fn test(&self, deadline: Instant) -> Sent {
        let directory = directory::fixed_part(&self.directory);
        match self.writer.test(&directory, deadline + GRACE).await {
            Ok(()) => Ending::Done.into(),
            Err(error) => self.ending(Failure::Unsent(error)).into(),
        }
    }
}
