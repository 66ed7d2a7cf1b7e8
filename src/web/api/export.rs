//! Downloading a selection of messages.

use std::io::{self, BufWriter, Write};

use axum::http::header;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use serde::Deserialize;
use tokio::sync::mpsc;
use utoipa::ToSchema;

use super::Problem;
use super::extract::Reason;
use super::guard::Authorized;
use super::selection::{Selecting, WithSelection};
use crate::operations::export::archive::ArchiveExport;
use crate::operations::export::{Export, ExportOptions, ExportReport};
use crate::operations::operator::Operator;

const CHUNK_BYTES: usize = 64 << 10;
/// So many chunks wait for a slow client, and then the export does.
const CHUNKS_WAITING: usize = 4;

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct ExportRequest {
    /// Replace identifiers, shift dates, and leave out all that is not known to be safe.
    #[serde(default)]
    deidentify: bool,
    /// The paths that de-identification leaves as they are.
    #[serde(default)]
    keep: Vec<String>,
    /// Answer with what would be exported, as JSON.
    #[serde(default)]
    dry_run: bool,
    #[serde(default)]
    reason: Reason,
}

/// Download the selected messages as a tar archive; this is audited first
#[utoipa::path(post, path = "/messages/export", tag = "messages",
    request_body = WithSelection<ExportRequest>,
    responses((status = OK, description = "The archive, or the report of a dry run",
        content((ExportReport = "application/json"), ("application/x-tar")))))]
pub async fn export_messages(
    authorized: Authorized,
    Selecting(selection, body): Selecting<ExportRequest>,
) -> Result<Response, Problem> {
    let options = ExportOptions {
        deidentify: body.deidentify,
        keep: body.keep,
    };
    let prepare = move |operator: &Operator| Export::new(operator, selection, options);
    if body.dry_run {
        let try_out = move |operator: &Operator| prepare(operator)?.dry_run(|_, _| ());
        return Ok(authorized
            .run_with_settings(body.reason, try_out)
            .await?
            .into_response());
    }
    let start = move |operator: &Operator| ArchiveExport::start(prepare(operator)?);
    let export = authorized.run_with_settings(body.reason, start).await?.0;
    let (sender, mut receiver) = mpsc::channel(CHUNKS_WAITING);
    let api = authorized.api;
    tokio::task::spawn_blocking(move || {
        let out = BufWriter::with_capacity(CHUNK_BYTES, Chunks(sender.clone()));
        let is_wanted = || !sender.is_closed() && !api.stop.is_cancelled();
        if let Err(error) = export.write_to(out, is_wanted)
            && !sender.is_closed()
        {
            api.engine
                .log
                .warn("api", "export-failed", format!("{error:#}"));
            // The connection breaks off, so that nobody takes a part for the whole.
            let _ = sender.blocking_send(Err(io::Error::other("the export failed")));
        }
    });
    let chunks = futures_util::stream::poll_fn(move |context| receiver.poll_recv(context));
    let headers = [
        (header::CONTENT_TYPE, "application/x-tar"),
        (
            header::CONTENT_DISPOSITION,
            "attachment; filename=\"export.tar\"",
        ),
    ];
    Ok((headers, axum::body::Body::from_stream(chunks)).into_response())
}

/// Hands what is written to the response's body.
struct Chunks(mpsc::Sender<io::Result<Bytes>>);

impl Write for Chunks {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        let sent = self.0.blocking_send(Ok(Bytes::copy_from_slice(chunk)));
        sent.map(|()| chunk.len())
            .map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
