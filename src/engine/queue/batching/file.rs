//! One attempt at a batch that is a file, and finding out what became of the attempt before.
//!
//! Each step is stored before it is taken: where the file is written, and then that it is about to
//! get its name. `timeout` limits each step and each piece, and not the whole.

use jiff::Timestamp;

use super::contents::{Contents, Piece};
use super::outcome;
use super::worker::{BatchWorker, Halt};
use pathways_connector::{BatchFile, BatchFiles, Whereabouts};
use pathways_model::{Ending, Upload};
use pathways_store::batches::Batch;

/// Why a file was not written.
enum Failure {
    Ended(Ending),
    Halted(Halt),
    Changed,
}

impl From<Ending> for Failure {
    fn from(ending: Ending) -> Self {
        Self::Ended(ending)
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        Self::Halted(halt)
    }
}

/// For a batch that the receiver may have. Returns whether that has ended this attempt. If not, the
/// batch stays handed over only if its file lies ready to be renamed.
pub async fn settle_doubt(worker: &mut BatchWorker, batch: &mut Batch) -> Result<bool, Halt> {
    let (sender, started_at) = (worker.sender.clone(), Timestamp::now());
    let traced = match sender.batch_files().zip(batch.upload.as_ref()) {
        Some((files, upload)) => files.trace(upload, worker.deadline()).await,
        None => Ok(Whereabouts::Unknown),
    };
    let ending = match traced {
        Ok(Whereabouts::Staged) => return Ok(false),
        Ok(Whereabouts::Unknown) => return outcome::doubt(worker, batch).await.map(|()| false),
        Ok(Whereabouts::Arrived) => Ending::Done,
        Err(ending) => ending,
    };
    outcome::conclude(worker, batch.clone(), ending, started_at).await?;
    Ok(true)
}

pub async fn send(
    worker: &mut BatchWorker,
    mut batch: Batch,
    contents: &Contents,
) -> Result<(), Halt> {
    let (sender, started_at) = (worker.sender.clone(), Timestamp::now());
    let Some(files) = sender.batch_files() else {
        return outcome::dissolve(worker, batch).await;
    };
    match write_and_publish(worker, files, &mut batch, contents).await {
        Ok(ending) | Err(Failure::Ended(ending)) => {
            outcome::conclude(worker, batch, ending, started_at).await
        }
        Err(Failure::Halted(halt)) => Err(halt),
        Err(Failure::Changed) => {
            if batch.is_handed_over {
                outcome::doubt(worker, &mut batch).await?;
            }
            outcome::dissolve(worker, batch).await
        }
    }
}

async fn write_and_publish(
    worker: &BatchWorker,
    files: &dyn BatchFiles,
    batch: &mut Batch,
    contents: &Contents,
) -> Result<Ending, Failure> {
    let upload = match batch.upload.clone() {
        Some(staged) if batch.is_handed_over => staged,
        _ => write(worker, files, batch, contents).await?,
    };
    if upload.temporary.is_some() {
        worker.hand_over(batch).await?;
    }
    Ok(files.publish(&upload, worker.deadline()).await)
}

async fn write(
    worker: &BatchWorker,
    files: &dyn BatchFiles,
    batch: &mut Batch,
    contents: &Contents,
) -> Result<Upload, Failure> {
    worker.check_lease()?;
    let prepared = files.prepare(&contents.outgoing, batch.upload.as_ref(), worker.deadline());
    let mut upload = prepared.await?;
    batch.upload = Some(upload.clone());
    match upload.temporary {
        Some(_) => worker.save(batch).await?,
        None => worker.hand_over(batch).await?,
    }
    let mut file = files.create(&upload, worker.deadline()).await?;
    match fill(worker, &mut *file, batch, contents).await {
        Ok(bytes) => upload.bytes = Some(bytes),
        Err(failure) => {
            file.abandon(worker.deadline()).await;
            return Err(failure);
        }
    }
    batch.upload = Some(upload.clone());
    Ok(upload)
}

/// Returns the file's size.
async fn fill(
    worker: &BatchWorker,
    file: &mut (dyn BatchFile + '_),
    batch: &Batch,
    contents: &Contents,
) -> Result<u64, Failure> {
    let (mut body, mut size, mut is_whole) = (contents.body(batch), 0, false);
    while !is_whole {
        let bytes = match body.next(worker).await? {
            Piece::Next(bytes, _) => bytes,
            Piece::Last(bytes) => {
                is_whole = true;
                bytes
            }
            Piece::Changed => return Err(Failure::Changed),
        };
        file.append(&bytes, worker.deadline()).await?;
        size += bytes.len() as u64;
    }
    // An output near the start may have been skipped or erased while the rest was written.
    if !worker.has_every_member(batch).await? {
        return Err(Failure::Changed);
    }
    file.finish(worker.deadline()).await?;
    Ok(size)
}
