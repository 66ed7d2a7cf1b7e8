//! What lies outside the messages that are tried: look-ups, state and replies.
//!
//! They come from a fixture's answers and, where that is allowed, from the real systems. The
//! stored state is only read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow, bail};
use parking_lot::Mutex;
use serde_json::{Map, Value};

use super::answers::Answers;
use crate::config::{Channel, ProjectSettings};
use crate::lookups::{BlockingLookups, Unanswered};
use crate::operations::operator::{Operator, open_store};
use crate::operations::scripts::StoredState;
use crate::pipeline::{Finished, Progress, ReadState};
use pathways_model::Fault;
use pathways_model::record::{DestinationReply, Effects, Json, Known, Lookup, Scope, StateKey};

/// How the keys of state start that a library such as `pathways:fhir` uses. The author of a fixture
/// does not know them, so there they start as not set.
const LIBRARY_KEY: &str = "pathways:";

/// For the messages of one file, each of which sees what those before it wrote.
pub struct Outside {
    channel: Arc<Channel>,
    /// What the real systems say is added.
    answers: Mutex<Answers>,
    written: Mutex<BTreeMap<StateKey, Option<Json>>>,
    real: Option<Arc<RealSystems>>,
    /// The key for whose lack the last run was ended.
    unanswered: Mutex<Option<NoAnswer>>,
    current: Mutex<Option<CurrentMessage>>,
}

/// Kept for a message from Mirth's export, which may run several times.
#[derive(Default)]
struct CurrentMessage {
    /// What `written` had for each key, in the order of the writes.
    overwritten: Vec<(StateKey, Option<Option<Json>>)>,
    /// Mirth exports no global maps, so a key without an answer is taken as not set.
    assumed_unset: BTreeSet<String>,
}

/// Nothing is opened until a script asks.
pub struct RealSystems {
    project: Arc<ProjectSettings>,
    lookups: BlockingLookups,
    /// `None` inside if the project has no database yet.
    operator: OnceLock<Result<Option<Operator>>>,
}

/// A question that the fixture does not answer.
#[derive(Debug, thiserror::Error)]
pub enum NoAnswer {
    #[error("the look-up {name:?} has no answer for {arguments}")]
    Lookup { name: String, arguments: String },
    #[error("`{section}` has no value for {key:?} (null says that it is not set)")]
    State { section: &'static str, key: String },
}

impl NoAnswer {
    fn for_state(key: &StateKey) -> Self {
        let section = match key.scope {
            Scope::Channel => "state",
            Scope::Shared => "sharedState",
        };
        let key = key.key.0.clone();
        Self::State { section, key }
    }
}

impl Outside {
    pub fn new(
        channel: &Arc<Channel>,
        answers: Answers,
        real: Option<Arc<RealSystems>>,
    ) -> Arc<Self> {
        Arc::new(Self {
            channel: channel.clone(),
            answers: Mutex::new(answers),
            written: Mutex::default(),
            real,
            unanswered: Mutex::default(),
            current: Mutex::default(),
        })
    }

    pub fn answers(&self) -> Answers {
        self.answers.lock().clone()
    }

    pub fn reply(&self, destination: &str) -> Option<DestinationReply> {
        self.answers.lock().reply(destination)
    }

    /// Calls `run` until it asks nothing more.
    pub fn finish<T>(
        self: &Arc<Self>,
        mut run: impl FnMut(&mut Known, &Arc<dyn ReadState>) -> Progress<T>,
    ) -> Result<Finished<T>> {
        let (mut known, state) = (Known::default(), self.clone() as Arc<dyn ReadState>);
        loop {
            let progress = run(&mut known, &state);
            if let Some(question) = self.unanswered.lock().take() {
                bail!(question);
            }
            match progress {
                Progress::Asking(lookups) => self.answer(lookups, &mut known)?,
                Progress::Done(Finished {
                    result: Err(fault), ..
                }) if fault.is_host_trouble() => bail!("{}", fault.reason()),
                Progress::Done(finished) => return Ok(finished),
            }
        }
    }

    /// Has later reads see these writes.
    pub fn apply(&self, effects: &Effects) {
        for write in &effects.writes {
            let before = (self.written.lock()).insert(write.key.clone(), write.value.clone());
            if let Some(current) = &mut *self.current.lock() {
                current.overwritten.push((write.key.clone(), before));
            }
        }
    }

    /// Goes on to a message from Mirth's export, which has replies of its own.
    pub fn start_message(&self, replies: Map<String, Value>) -> Result<()> {
        self.current
            .lock()
            .get_or_insert_default()
            .overwritten
            .clear();
        self.answers.lock().set_replies(replies)
    }

    /// Takes back the writes since `start_message`.
    pub fn undo_message(&self) {
        let (mut current, mut written) = (self.current.lock(), self.written.lock());
        let overwritten = current
            .iter_mut()
            .flat_map(|it| it.overwritten.drain(..).rev());
        for (key, before) in overwritten {
            match before {
                Some(value) => written.insert(key, value),
                None => written.remove(&key),
            };
        }
    }

    /// The keys that messages from Mirth's export have read before any wrote them.
    pub fn assumed_unset(&self) -> Vec<String> {
        let current = self.current.lock();
        current
            .iter()
            .flat_map(|it| it.assumed_unset.clone())
            .collect()
    }

    fn answer(&self, lookups: Vec<Lookup>, known: &mut Known) -> Result<()> {
        let (mut answers, mut unanswered) = (self.answers.lock(), Vec::new());
        for lookup in lookups {
            match answers.lookup(&lookup) {
                Some(answer) => known.learn(lookup, Ok(answer)),
                None => unanswered.push(lookup),
            }
        }
        let Some(first) = unanswered.first() else {
            return Ok(());
        };
        let Some(real) = &self.real else {
            let (name, arguments) = (first.name.clone(), first.arguments.text().to_owned());
            bail!(NoAnswer::Lookup { name, arguments });
        };
        let questions = (unanswered.iter()).map(|it| (it.name.as_str(), it.arguments.text()));
        let replies = (real.lookups).ask_all(&self.channel, &Vec::from_iter(questions));
        for (lookup, reply) in unanswered.into_iter().zip(replies) {
            let answer = match reply {
                Ok(text) => {
                    Ok(Json::parse(text.0).ok_or_else(|| anyhow!("an answer is not JSON"))?)
                }
                Err(Unanswered::Failed(fault)) => Err(fault),
                Err(Unanswered::Outage(fault)) => bail!("{}", fault.reason()),
            };
            if let Ok(answer) = &answer {
                answers.add_lookup(&lookup, answer.clone());
            }
            known.learn(lookup, answer);
        }
        Ok(())
    }
}

impl ReadState for Outside {
    fn read(&self, key: &StateKey) -> Result<Option<Json>, Fault> {
        if let Some(written) = self.written.lock().get(key) {
            return Ok(written.clone());
        }
        let mut answers = self.answers.lock();
        if let Some(value) = answers.state(key) {
            return Ok(value);
        }
        if let Some(current) = &mut *self.current.lock() {
            current.assumed_unset.insert(key.key.0.clone());
            return Ok(None);
        }
        let Some(real) = &self.real else {
            if key.key.0.starts_with(LIBRARY_KEY) {
                return Ok(None);
            }
            let question = NoAnswer::for_state(key);
            let fault = Fault::host_trouble(question.to_string());
            *self.unanswered.lock() = Some(question);
            return Err(fault);
        };
        let value = real.state(&self.channel.name, key)?;
        answers.add_state(key, value.clone());
        Ok(value)
    }
}

impl RealSystems {
    pub fn new(project: Arc<ProjectSettings>) -> Arc<Self> {
        Arc::new(Self {
            project,
            lookups: BlockingLookups::default(),
            operator: OnceLock::new(),
        })
    }

    /// A stored value is content, so showing it is audited.
    fn state(&self, channel: &str, key: &StateKey) -> Result<Option<Json>, Fault> {
        let trouble = |error: &anyhow::Error| {
            Fault::host_trouble(format!("cannot read the stored state: {error:#}"))
        };
        let operator = self.operator.get_or_init(|| self.open()).as_ref();
        let Some(operator) = operator.map_err(trouble)? else {
            return Ok(None);
        };
        let value = StoredState::new(&operator.store, channel).read(key)?;
        if value.is_some() {
            let entry = operator.entry("state-get", "shown").channel(channel);
            let recorded = operator.record_view([entry.detail("for", "try")]);
            recorded.map_err(|error| trouble(&error))?;
        }
        Ok(value)
    }

    fn open(&self) -> Result<Option<Operator>> {
        let storage = &self.project.storage;
        if storage.url.is_none() && !storage.path.exists() {
            return Ok(None);
        }
        let store = open_store(&self.project)?;
        Ok(Some(Operator::local(store, self.project.clone())))
    }
}
