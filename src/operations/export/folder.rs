//! An export to a folder. It is a job, so that it can go on after a stop or a kill.

use std::fs::{self, DirBuilder, File, TryLockError};
use std::io::Write;
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use super::files::{Checkpoint, Export, ExportOptions, ExportReport, number_of};
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use crate::operations::selection::{Progress, Selection};
use pathways_store::jobs::{Job, Work};

/// A file has this name until it is whole.
const DRAFT: &str = ".pathways-partial";

#[derive(Clone, Serialize, Deserialize)]
struct ExportJob {
    run: i64,
    folder: PathBuf,
    options: ExportOptions,
    checkpoint: Checkpoint,
}

impl Work for ExportJob {
    const KIND: &str = "export";
}

pub struct FolderExport {
    export: Export,
    job: Job<ExportJob>,
    /// Keeps a second export out of the folder.
    _lock: File,
}

impl FolderExport {
    /// If the same export to this folder was cut short, it goes on.
    pub fn start(
        operator: &Operator,
        selection: Selection,
        options: ExportOptions,
        folder: &Path,
    ) -> Result<Self> {
        let mut export = Export::new(operator, selection.clone(), options.clone())?;
        let (folder, lock) = open(folder)?;
        let store = &operator.store;
        let mut earlier = store.read(|reader| reader.unfinished_jobs::<ExportJob>())?;
        earlier.retain(|job| job.work.folder == folder);
        if exported_files(&folder)?.next().is_some() {
            let job = earlier
                .pop()
                .ok_or_else(|| is_taken(&folder, "name a new folder"))?;
            let stored = store.read(|reader| Selection::load(reader, job.id))?;
            if stored.as_ref() != Some(&selection) || job.work.options != options {
                let advice = format!(
                    "finish that with `pathways export --resume {}`",
                    job.work.run
                );
                bail!(is_taken(
                    &folder,
                    &format!("{advice}, or name a new folder")
                ));
            }
            return Self::go_on(operator, job, lock);
        }
        let job = store.write(|transaction| {
            for mut abandoned in earlier {
                abandoned.finished_at = Some(transaction.now());
                transaction.save_job(&abandoned)?;
            }
            let entry = export.entry(transaction, "started");
            let run = transaction.audit(entry.detail("to", folder.display().to_string()))?;
            let checkpoint = export.checkpoint.clone();
            let work = ExportJob {
                run,
                folder,
                options,
                checkpoint,
            };
            let job = transaction.start_job(&run.to_string(), work)?;
            selection.save(transaction, job.id)?;
            Ok(job)
        })?;
        export.run = Some(job.work.run);
        Ok(Self {
            export,
            job,
            _lock: lock,
        })
    }

    pub fn resume(operator: &Operator, run: i64) -> Result<Self> {
        let job = operator
            .store
            .read(|t| t.find_job::<ExportJob>(&run.to_string()))?;
        let job = job.ok_or_else(|| {
            let advice = "`pathways audit --action export` lists the runs";
            Refusal::not_found(format!("there is no export {run} to a folder; {advice}"))
        })?;
        let (_, lock) = open(&job.work.folder)?;
        Self::go_on(operator, job, lock)
    }

    fn go_on(operator: &Operator, job: Job<ExportJob>, lock: File) -> Result<Self> {
        let ExportJob {
            run,
            folder,
            options,
            checkpoint,
        } = job.work.clone();
        let selection = operator
            .store
            .read(|reader| Selection::load(reader, job.id))?;
        let selection = selection.ok_or_else(|| {
            let text = format!("export {run} has ended, so there is nothing to resume");
            RefusalKind::Conflict.because("run_finished", text)
        })?;
        // These were written after the last checkpoint, and their numbers are given out again.
        for (number, file) in exported_files(&folder)? {
            if number > checkpoint.totals.exported {
                fs::remove_file(file)?;
            }
        }
        let mut export = Export::resume(operator, selection, options, checkpoint)?;
        export.run = Some(run);
        operator
            .store
            .write(|t| t.audit(export.entry(t, "resumed")))?;
        Ok(Self {
            export,
            job,
            _lock: lock,
        })
    }

    pub fn run(&self) -> i64 {
        self.job.work.run
    }

    pub fn folder(&self) -> &Path {
        &self.job.work.folder
    }

    pub fn progress(&self) -> Progress {
        self.export.progress()
    }

    /// Writes the next files, and says whether there may be more.
    pub fn step(&mut self) -> Result<bool> {
        let ExportJob { run, folder, .. } = &self.job.work;
        let write = |name: &str, bytes: &[u8]| {
            write_privately(folder, name, bytes).with_context(|| {
                let advice = format!("go on with `pathways export --resume {run}`");
                format!(
                    "cannot write {}; once that is mended, {advice}",
                    folder.join(name).display()
                )
            })
        };
        let has_more = self.export.step(write)?;
        let has_written =
            self.export.checkpoint.totals.exported > self.job.work.checkpoint.totals.exported;
        if has_written || !has_more {
            self.job.work.checkpoint = self.export.checkpoint.clone();
            self.export.operator.store.write(|transaction| {
                self.job.finished_at = (!has_more).then(|| transaction.now());
                transaction.save_job(&self.job)
            })?;
        }
        Ok(has_more)
    }

    pub fn end(self) -> Result<ExportReport> {
        let complete = self.job.finished_at.is_some();
        let report = self
            .export
            .end(if complete { "finished" } else { "stopped" })?;
        Ok(ExportReport { complete, ..report })
    }
}

/// Makes the folder if need be, for its owner alone, and locks it.
fn open(folder: &Path) -> Result<(PathBuf, File)> {
    let shown = folder.display();
    let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
    let opened = made.and_then(|()| Ok((folder.canonicalize()?, File::open(folder)?)));
    let (whole_path, lock) = opened.with_context(|| format!("cannot use {shown} as a folder"))?;
    // Some network file systems have no locks, which is no reason to refuse them.
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        let text =
            format!("another export is writing to {shown}; wait for it, or name a new folder");
        bail!(RefusalKind::Conflict.because("folder_in_use", text));
    }
    Ok((whole_path, lock))
}

fn exported_files(folder: &Path) -> Result<impl Iterator<Item = (u64, PathBuf)> + use<>> {
    let entries =
        fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let numbered =
        |entry: fs::DirEntry| Some((number_of(entry.file_name().to_str()?)?, entry.path()));
    Ok(entries.flatten().filter_map(numbered))
}

fn is_taken(folder: &Path, advice: &str) -> Refusal {
    let text = format!("{} already holds an export; {advice}", folder.display());
    RefusalKind::Conflict.because("file_exists", text)
}

fn write_privately(folder: &Path, name: &str, bytes: &[u8]) -> std::io::Result<()> {
    let draft = folder.join(DRAFT);
    let create = || {
        File::options()
            .write(true)
            .create_new(true)
            .mode(0o600)
            .open(&draft)
    };
    // A kill may have left one. It is not opened, since it could be a link that leads elsewhere.
    let mut file = create().or_else(|error| {
        fs::remove_file(&draft)
            .map_err(|_| error)
            .and_then(|()| create())
    })?;
    file.write_all(bytes)?;
    fs::rename(&draft, folder.join(name))
}
