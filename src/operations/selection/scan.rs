//! Opening many messages side by side, at a pace that leaves room for intake.
//!
//! A command runs in another process than the engine, and perhaps on another machine. So it learns
//! from the store how busy intake is. A lower priority would not reach PostgreSQL, and could leave a
//! starved thread with a transaction open.

use std::num::NonZeroUsize;
use std::sync::LazyLock;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use parking_lot::{FairMutex, Mutex};

use pathways_model::{MessageId, Panicked};
use pathways_store::Store;
use pathways_store::messages::StoredContent;

/// So many messages are fetched in one transaction.
const CHUNK: usize = 256;
/// After so long a scan reports its progress, can be stopped, and looks at intake again.
const STEP: Duration = Duration::from_millis(50);

/// From so many messages a second, a scan leaves half of the processors to the engine.
const STEADY_INTAKE: u64 = 50;
/// From so many, it takes only one part in `BUSY_SHARE` of the machine's time.
const BUSY_INTAKE: u64 = 500;
const BUSY_SHARE: usize = 8;
/// So many bytes cost an engine about as much as one more message.
const BYTES_PER_MESSAGE: u64 = 16 << 10;

static PROCESSORS: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZeroUsize::get));

/// The scans of one process take turns, so that several take no more of the machine than one.
static TURN: FairMutex<()> = FairMutex::new(());

#[derive(Debug, PartialEq)]
struct Pace {
    threads: usize,
    /// How long to rest, as a multiple of the time worked.
    rest: f64,
}

impl Pace {
    fn new(intake: u64, processors: usize) -> Self {
        let threads = match intake {
            BUSY_INTAKE.. => processors.div_ceil(BUSY_SHARE),
            STEADY_INTAKE.. => processors.div_ceil(2),
            _ => processors,
        };
        let rest = match intake {
            BUSY_INTAKE.. => (threads * BUSY_SHARE) as f64 / processors as f64 - 1.0,
            _ => 0.0,
        };
        Self { threads, rest }
    }
}

/// Gives `visit` the items with their messages, for one step: the first item, and as many more as
/// there is time for. A message that has been removed is `None`.
pub fn scan<T: Send>(
    store: &Store,
    items: &mut [(MessageId, T)],
    visit: impl Fn(&mut T, Option<StoredContent>) + Sync,
) -> Result<()> {
    let _turn = TURN.lock();
    let started = Instant::now();
    let (messages, bytes) = store.read(|reader| reader.intake_of_last_second(BUSY_INTAKE))?;
    let pace = Pace::new(messages + bytes / BYTES_PER_MESSAGE, *PROCESSORS);
    let size = items.len().div_ceil(pace.threads).clamp(1, CHUNK);
    let helpers = pace
        .threads
        .min(items.len().div_ceil(size))
        .saturating_sub(1);
    let (chunks, deadline) = (Mutex::new(items.chunks_mut(size)), Instant::now() + STEP);
    let next_chunk = || chunks.lock().next();
    let work = || -> Result<()> {
        while let Some(chunk) = next_chunk() {
            let contents = store.contents(chunk.iter().map(|(id, _)| *id).collect())?;
            for ((_, item), content) in chunk.iter_mut().zip(contents) {
                visit(item, content?);
                if Instant::now() >= deadline {
                    return Ok(());
                }
            }
        }
        Ok(())
    };
    thread::scope(|scope| {
        let helpers = Vec::from_iter((0..helpers).map(|_| scope.spawn(work)));
        let own = work();
        let joined = helpers.into_iter().map(|helper| helper.join());
        let ended = Vec::from_iter(joined.map(|it| it.unwrap_or_else(|_| Err(Panicked.into()))));
        own.and(ended.into_iter().collect::<Result<()>>())
    })?;
    thread::sleep(started.elapsed().mul_f64(pace.rest));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scan_takes_the_whole_of_an_idle_machine_and_an_eighth_of_a_busy_one() {
        for processors in [1, 2, 4, 12, 64] {
            let share = |intake| {
                let pace = Pace::new(intake, processors);
                pace.threads as f64 / (1.0 + pace.rest) / processors as f64
            };
            assert_eq!(share(STEADY_INTAKE - 1), 1.0);
            assert!((share(BUSY_INTAKE) - 0.125).abs() < 1e-9);
        }
        assert_eq!(Pace::new(STEADY_INTAKE, 2).threads, 1);
    }
}
