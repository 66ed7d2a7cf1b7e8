//! What a connector must provide to carry batches. Choosing and joining their outputs is the engine's.
//!
//! A request is sent like any output. A file may not fit in memory, and must arrive once whatever
//! moment the engine dies at. So it is written in steps, between which the engine stores how far it is.

use async_trait::async_trait;
use tokio::time::Instant;

use crate::Outgoing;
use pathways_format::Charset;
use pathways_model::{Ending, Upload};

/// How a destination's settings bear on its batches.
pub struct Batching {
    /// Whether a batch is a request, as opposed to a file.
    pub is_request: bool,
    pub charset: Option<Charset>,
    /// What stands between the braces of its templates, each with the template's key.
    pub placeholders: Vec<(&'static str, String)>,
}

/// What has become of a file that was about to get its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whereabouts {
    /// It got its name, though the receiver may have taken it away since.
    Arrived,
    /// It still lies whole under its temporary name.
    Staged,
    Unknown,
}

/// In each method, `batch` has a label and no content.
#[async_trait]
pub trait BatchFiles: Send + Sync {
    /// The path that the settings give the batch.
    fn path(&self, batch: &Outgoing) -> Result<String, Ending>;

    /// Chooses where to write. `earlier` is that of an attempt which is over, and is cleared away.
    async fn prepare(
        &self,
        batch: &Outgoing,
        earlier: Option<&Upload>,
        deadline: Instant,
    ) -> Result<Upload, Ending>;

    async fn create<'a>(
        &'a self,
        upload: &Upload,
        deadline: Instant,
    ) -> Result<Box<dyn BatchFile + 'a>, Ending>;

    /// Gives a whole file its name. It ends as unsent only if the file is known not to have it.
    async fn publish(&self, upload: &Upload, deadline: Instant) -> Ending;

    async fn trace(&self, upload: &Upload, deadline: Instant) -> Result<Whereabouts, Ending>;

    /// Removes the hidden files of an upload, as far as it can. It can then no longer be traced.
    async fn clear_away(&self, upload: &Upload, deadline: Instant);
}

/// A file that is being written.
#[async_trait]
pub trait BatchFile: Send {
    async fn append(&mut self, bytes: &[u8], deadline: Instant) -> Result<(), Ending>;

    /// Syncs and closes it.
    async fn finish(&mut self, deadline: Instant) -> Result<(), Ending>;

    /// Removes it, as far as it can, and so that no server takes it for complete.
    async fn abandon(&mut self, deadline: Instant);
}
