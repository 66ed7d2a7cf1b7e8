//! An export as one tar archive, for a download.

use std::io::Write;

use anyhow::{Context, Result};
use jiff::Timestamp;

use super::files::{Export, ExportReport};

/// The last file, which has the report. `send` and `test` pass over hidden files.
const REPORT: &str = ".report.json";

pub struct ArchiveExport(Export);

impl ArchiveExport {
    /// Records it in the audit log, before any content leaves.
    pub fn start(mut export: Export) -> Result<Self> {
        let run = export.operator.store.write(|transaction| {
            let entry = export.entry(transaction, "started");
            transaction.audit(entry.detail("to", "download"))
        });
        export.run = Some(run.context("the audit log could not record this export")?);
        Ok(Self(export))
    }

    /// Writes the archive, for as long as it `is_wanted`.
    pub fn write_to(
        mut self,
        out: impl Write,
        is_wanted: impl Fn() -> bool,
    ) -> Result<ExportReport> {
        let mut archive = tar::Builder::new(out);
        let mut write_all = || {
            while self
                .0
                .step(|name, bytes| append(&mut archive, name, bytes))?
            {
                anyhow::ensure!(is_wanted(), "the download was given up");
            }
            Ok(())
        };
        let written = write_all();
        let report = self.0.end(if written.is_ok() {
            "finished"
        } else {
            "stopped"
        })?;
        written?;
        append(&mut archive, REPORT, &serde_json::to_vec_pretty(&report)?)?;
        archive.into_inner()?.flush()?;
        Ok(report)
    }
}

fn append(archive: &mut tar::Builder<impl Write>, name: &str, bytes: &[u8]) -> Result<()> {
    let mut header = tar::Header::new_gnu();
    header.set_size(bytes.len() as u64);
    header.set_mode(0o600);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(Timestamp::now().as_second().unsigned_abs());
    Ok(archive.append_data(&mut header, name, bytes)?)
}
