//! One pass over a channel's oldest received messages. It blocks.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::asking::{Asking, Learned, Step};
use super::report;
use crate::engine::scripts::{failed, unless_it_crashes, unreadable, without_panic};
use crate::engine::state::EngineState;
use crate::engine::version::{RunningChannel, Version};
use crate::operations::scripts::{StoredState, known_from};
use crate::pipeline::{Finished, Progress, ReadState};
use pathways_model::{Fault, Message, MessageId, Routed};
use pathways_sandbox::on_large_stack;
use pathways_store::messages::{CompressedOutputs, Received, TransformMark, Transformed};
use pathways_store::records::{RecordedRun, RunCause};
use pathways_store::{Opened, Transaction};

/// A batch is one commit. These bound its memory, and how long its first message waits.
const BATCH_MESSAGES: usize = 256;
const BATCH_BYTES: usize = 4 << 20;
const BATCH_TIME: Duration = Duration::from_millis(50);

pub struct Transformer {
    pub engine: Arc<EngineState>,
    pub channel: Arc<RunningChannel>,
    pub mark: TransformMark,
}

/// The messages of one commit.
#[derive(Default)]
pub struct Batch {
    pub transformed: Vec<Transformed>,
    /// Whether others could run at once.
    pub more: bool,
    /// Why the machine could not transform the next one.
    pub host_trouble: Option<Fault>,
}

impl Batch {
    /// Nothing that the next batch reads may depend on it, and both must fit in memory.
    pub fn can_commit_beside_the_next(&self) -> bool {
        let bytes: usize = self.transformed.iter().map(Transformed::bytes).sum();
        self.more
            && self.host_trouble.is_none()
            && bytes <= BATCH_BYTES / 4
            && !self.transformed.iter().any(Transformed::has_effects)
    }
}

/// A message that can run.
struct Runnable {
    /// How many messages wait before it.
    position: usize,
    received: Received,
    message: Opened<Message>,
    /// Those of a message that was resubmitted.
    runs: Opened<Vec<RecordedRun>>,
}

struct Pass<'a> {
    transformer: &'a Transformer,
    version: &'a Version,
    asking: &'a mut Asking,
    state: Arc<StoredState>,
    /// How many more questions may be asked ahead.
    room: usize,
    bytes: usize,
    batch: Batch,
}

impl Transformer {
    /// Leaves out the messages that are `done`, whose commit is under way. They are in order.
    pub fn next_batch(&self, asking: &mut Asking, done: &[MessageId]) -> Result<Batch> {
        let version = self.channel.current();
        // A channel that other channels feed has no source to pause, so its messages wait here.
        let has_no_source = version.settings.source.takes_from_channels();
        if has_no_source && self.channel.paused.load(Ordering::Relaxed) {
            *asking = Asking::default();
            return Ok(Batch::default());
        }
        let (waiting, runnable, is_cut) = self.engine.store().read(|transaction| {
            let mut waiting =
                transaction.received(&self.channel.name, BATCH_MESSAGES + done.len())?;
            waiting.retain(|received| done.binary_search(&received.id).is_err());
            waiting.truncate(BATCH_MESSAGES);
            asking.catch_up(&version, &Vec::from_iter(waiting.iter().map(|it| it.id)));
            let (chosen, is_cut) = choose(&waiting, asking);
            let runnable = load(transaction, &waiting, chosen)?;
            Ok((waiting, runnable, is_cut))
        })?;

        let needs_sandbox = !runnable.is_empty() && version.pipeline.has_transforms();
        let pass = Pass {
            transformer: self,
            version: &version,
            state: StoredState::new(self.engine.store(), &self.channel.name),
            room: asking.room(),
            asking: &mut *asking,
            bytes: 0,
            batch: Batch::default(),
        };
        let mut batch = match needs_sandbox {
            false => pass.run_all(runnable),
            true => on_large_stack(|| pass.run_all(runnable)).unwrap_or_else(|trouble| Batch {
                host_trouble: Some(trouble),
                ..Batch::default()
            }),
        };
        let done = batch.transformed.len();
        if let Some(first) = waiting.get(done) {
            asking.retry_if_due(&self.engine, &version, first.id);
        }
        batch.more |= done > 0 && (is_cut || waiting.len() == BATCH_MESSAGES);
        Ok(batch)
    }
}

/// The positions of the messages that are worth running, and whether more would have been.
fn choose(waiting: &[Received], asking: &Asking) -> (Vec<usize>, bool) {
    let (mut chosen, mut bytes, mut room) = (Vec::new(), 0, asking.room());
    for (position, received) in waiting.iter().enumerate() {
        let is_in_order = chosen.len() == position;
        match asking.step(received.id) {
            Some(Step::Fetching(_) | Step::Unanswered(_)) => continue,
            _ if is_in_order => {}
            Some(Step::Answered) | None if room > 0 => room -= 1,
            _ => continue,
        }
        if bytes >= BATCH_BYTES {
            return (chosen, true);
        }
        bytes += received.bytes;
        chosen.push(position);
    }
    (chosen, false)
}

fn load(
    transaction: &mut Transaction,
    waiting: &[Received],
    chosen: Vec<usize>,
) -> Result<Vec<Runnable>> {
    let ids = Vec::from_iter(chosen.iter().map(|position| waiting[*position].id));
    let messages = transaction.load_received(&ids)?;
    let runnable = |(position, message)| {
        let received: Received = waiting[position];
        let runs = match received.was_changed {
            true => transaction.load_runs(received.id)?,
            false => Ok(Vec::new()),
        };
        Ok(Runnable {
            position,
            received,
            message,
            runs,
        })
    };
    chosen.into_iter().zip(messages).map(runnable).collect()
}

impl Pass<'_> {
    fn run_all(mut self, runnable: Vec<Runnable>) -> Batch {
        let (began, count) = (Instant::now(), runnable.len());
        for (next, number) in runnable.into_iter().zip(1..) {
            self.run(next);
            if self.batch.host_trouble.is_some() {
                break;
            }
            if self.bytes > BATCH_BYTES || began.elapsed() > BATCH_TIME {
                self.batch.more = number < count;
                break;
            }
        }
        if count > 0 {
            self.transformer.mark.clear();
        }
        self.batch
    }

    /// A message that runs ahead of its turn only shows what it will ask. Its result is dropped,
    /// since those before it may yet change the state that it has read.
    fn run(&mut self, next: Runnable) {
        let (engine, id) = (&self.transformer.engine, next.received.id);
        let is_in_order = next.position == self.batch.transformed.len();
        let is_ready = matches!(self.asking.step(id), Some(Step::Ready));
        if !is_in_order && (is_ready || self.room == 0) {
            return;
        }
        let earlier = self.asking.take(id);
        let has_asked = earlier.is_some();
        let mut learned = earlier.unwrap_or_else(|| recorded(&next));
        let began = Instant::now();
        let Finished { result, effects } = match self.route(&next, &mut learned) {
            Progress::Done(finished) => finished,
            Progress::Asking(questions) => {
                self.room = self.room.saturating_sub(questions.len());
                return (self.asking).ask(engine, self.version, (id, learned), questions);
            }
        };
        let fresh = learned.fresh;
        if has_asked || !is_in_order {
            self.asking.keep(id, learned);
        }
        match result {
            Err(fault) if fault.is_host_trouble() => self.batch.host_trouble = Some(fault),
            _ if !is_in_order => {}
            result => {
                report::note_time(engine, &self.version.settings.name, began.elapsed());
                self.state.note(&effects);
                let compressed = match (&next.message, &result) {
                    (Ok(message), Ok(routed)) => CompressedOutputs::new(message, routed),
                    _ => CompressedOutputs::default(),
                };
                let done = Transformed {
                    id,
                    seed: next.message.map(|it| it.seed).unwrap_or_default(),
                    result,
                    compressed,
                    awaited: None,
                    effects,
                    fresh,
                    revision: self.version.pipeline.revision().whole.clone(),
                };
                self.bytes += done.bytes();
                self.batch.transformed.push(done);
            }
        }
    }

    fn route(&self, next: &Runnable, learned: &mut Learned) -> Progress<Routed> {
        match (&next.message, &next.runs) {
            (Err(damage), _) | (_, Err(damage)) => Progress::Done(failed(unreadable(damage))),
            (Ok(message), Ok(_)) => {
                let state: Arc<dyn ReadState> = self.state.clone();
                let pipeline = &self.version.pipeline;
                let route = || pipeline.route(message, None, &mut learned.known, &state);
                let subject = (message.id, next.received.deaths);
                unless_it_crashes(&self.transformer.mark, subject, || without_panic(route))
            }
        }
    }
}

/// What a message starts with: nothing, unless it has run before.
fn recorded(next: &Runnable) -> Learned {
    let runs = next.runs.as_deref().unwrap_or_default();
    let fresh = (runs.last()).is_some_and(|run| run.occasion.cause == RunCause::Resubmit);
    Learned {
        known: known_from(runs, fresh),
        fresh,
        bytes: 0,
    }
}
