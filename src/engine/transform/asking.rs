//! The messages of a channel that wait for look-ups, with the answers that they have so far.
//!
//! Nothing here is stored: after a stop or a reload, they simply ask again.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use tokio::task::{JoinError, JoinSet};

use crate::engine::scripts::ask_all;
use crate::engine::state::EngineState;
use crate::engine::version::Version;
use crate::lookups::{Freshness, Reply};
use crate::operations::scripts::learn;
use pathways_model::record::{Known, Lookup};
use pathways_model::{MessageId, Panicked};

/// These bound what is fetched ahead. The first message in line may always ask.
const MAX_QUESTIONS: usize = 256;
const MAX_ANSWER_BYTES: usize = 32 << 20;

/// What an answer is taken to weigh until some have come.
const FIRST_ESTIMATE: usize = 1 << 20;

const FIRST_RETRY: Duration = Duration::from_millis(50);
const LONGEST_RETRY: Duration = Duration::from_secs(4);

/// While messages wait, a reload or a pause is noticed within this time.
const LOOK_AGAIN: Duration = Duration::from_secs(1);

type Fetched = (MessageId, Vec<(Lookup, Reply)>);

/// Dropping it gives up every look-up that is under way.
#[derive(Default)]
pub struct Asking {
    /// The version of the channel whose scripts have asked.
    version: Weak<Version>,
    messages: BTreeMap<MessageId, (Learned, Step)>,
    fetches: JoinSet<Fetched>,
    /// The size of the largest recent answer.
    estimate: Option<usize>,
    /// How often in a row the first message has met an outage.
    failures: u32,
    retry_at: Option<Instant>,
}

/// What one message's scripts may use.
#[derive(Default)]
pub struct Learned {
    pub known: Known,
    /// Whether its recorded answers were set aside.
    pub fresh: bool,
    /// The size of the answers that were fetched.
    pub bytes: usize,
}

pub enum Step {
    /// So many questions are under way.
    Fetching(usize),
    /// These met an outage.
    Unanswered(Vec<Lookup>),
    /// It can run again, and may then ask more.
    Answered,
    /// It asks nothing more, and is run for good once those before it have been.
    Ready,
}

impl Asking {
    pub fn is_idle(&self) -> bool {
        self.messages.is_empty()
    }

    pub fn is_in_outage(&self) -> bool {
        self.failures > 0
    }

    pub fn step(&self, id: MessageId) -> Option<&Step> {
        self.messages.get(&id).map(|(_, step)| step)
    }

    /// Begins a pass over the `waiting` messages, which are in order.
    pub fn catch_up(&mut self, version: &Arc<Version>, waiting: &[MessageId]) {
        let version = Arc::downgrade(version);
        if !self.version.ptr_eq(&version) {
            *self = Self {
                version,
                ..Self::default()
            };
        }
        (self.messages).retain(|id, _| waiting.binary_search(id).is_ok());
        while let Some(fetched) = self.fetches.try_join_next() {
            self.take_answers(fetched);
        }
        let first = waiting.first().and_then(|id| self.step(*id));
        if self.is_in_outage() && !matches!(first, Some(Step::Fetching(_) | Step::Unanswered(_))) {
            self.end_outage();
        }
    }

    /// How many more messages may ask ahead of their turn.
    pub fn room(&self) -> usize {
        let (mut questions, mut bytes) = (0, 0);
        for (learned, step) in self.messages.values() {
            bytes += learned.bytes;
            match step {
                Step::Fetching(count) => questions += count,
                Step::Unanswered(_) => return 0,
                Step::Answered | Step::Ready => {}
            }
        }
        let estimate = self.estimate.unwrap_or(FIRST_ESTIMATE).max(1);
        let fitting = MAX_ANSWER_BYTES.saturating_sub(bytes) / estimate;
        fitting.min(MAX_QUESTIONS).saturating_sub(questions)
    }

    pub fn take(&mut self, id: MessageId) -> Option<Learned> {
        self.messages.remove(&id).map(|(learned, _)| learned)
    }

    /// Keeps a message's answers until it is committed.
    pub fn keep(&mut self, id: MessageId, learned: Learned) {
        self.messages.insert(id, (learned, Step::Ready));
    }

    pub fn ask(
        &mut self,
        engine: &Arc<EngineState>,
        version: &Version,
        (id, learned): (MessageId, Learned),
        questions: Vec<Lookup>,
    ) {
        let step = Step::Fetching(questions.len());
        let freshness = match learned.fresh {
            true => Freshness::Fresh,
            false => Freshness::MayBeCached,
        };
        self.messages.insert(id, (learned, step));
        let (engine, channel) = (engine.clone(), version.settings.clone());
        let fetch = async move { (id, ask_all(&engine, &channel, questions, freshness).await) };
        self.fetches.spawn(fetch);
    }

    /// During an outage only the first message asks, less and less often.
    pub fn retry_if_due(&mut self, engine: &Arc<EngineState>, version: &Version, first: MessageId) {
        let Some(Step::Unanswered(questions)) = self.step(first) else {
            return;
        };
        let questions = questions.clone();
        match self.retry_at {
            None => {
                let delay = FIRST_RETRY.saturating_mul(2_u32.saturating_pow(self.failures));
                self.retry_at = Some(Instant::now() + delay.min(LONGEST_RETRY));
                self.failures = self.failures.saturating_add(1);
            }
            Some(due) if Instant::now() >= due => {
                self.retry_at = None;
                let learned = self.take(first).unwrap_or_default();
                self.ask(engine, version, (first, learned), questions);
            }
            Some(_) => {}
        }
    }

    /// Waits until another pass may have something to do. It is safe to drop.
    pub async fn changed(&mut self) {
        if self.is_idle() && !self.is_in_outage() {
            return std::future::pending().await;
        }
        let latest = Instant::now() + LOOK_AGAIN;
        let due = self.retry_at.map_or(latest, |at| at.min(latest));
        tokio::select! {
            Some(fetched) = self.fetches.join_next() => self.take_answers(fetched),
            () = tokio::time::sleep_until(due.into()) => {}
        }
    }

    fn take_answers(&mut self, fetched: Result<Fetched, JoinError>) {
        // The stage is supervised, and starts again without what it had.
        let (id, replies) =
            fetched.unwrap_or_else(|_| std::panic::resume_unwind(Box::new(Panicked)));
        let Some((learned, step @ Step::Fetching(_))) = self.messages.get_mut(&id) else {
            return;
        };
        for answer in replies.iter().filter_map(|(_, reply)| reply.as_ref().ok()) {
            learned.bytes += answer.len();
            let faded = self.estimate.map_or(0, |size| size - size / 16);
            self.estimate = Some(faded.max(answer.len()));
        }
        *step = match learn(&mut learned.known, replies) {
            Ok(()) => Step::Answered,
            Err(outage) => Step::Unanswered(outage.questions),
        };
    }

    fn end_outage(&mut self) {
        (self.failures, self.retry_at) = (0, None);
        for (_, step) in self.messages.values_mut() {
            if matches!(step, Step::Unanswered(_)) {
                *step = Step::Answered;
            }
        }
    }
}
