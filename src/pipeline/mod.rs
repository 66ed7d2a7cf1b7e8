//! A message to its outputs: the channel's transform, routing, and each destination's transform.
//!
//! This is the sandbox's only caller. The engine, a replay and `try` all come through here, and
//! nothing here stores or sends.

pub mod charset;
pub mod grant;
mod inspect;
pub mod lane;
mod replies;
mod revision;
mod run;
mod session;
mod stage;
mod tables;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;

use sha2::{Digest, Sha256};
use tokio::sync::{Semaphore, SemaphorePermit};

use crate::config::{Channel, Destination, suggestion};
pub use inspect::{index_terms, inspect};
use pathways_format::Reading;
use pathways_model::record::{Caller, DestinationReply, Effects, Known, Replies, ReplyVerdict};
use pathways_model::{Fault, Message, Meta, Planned, RevisionDigests, Routed, SkipReason};
use pathways_sandbox::{Resource, Sources, invalid_output};
use run::Run;
pub use session::{Finished, Progress, ReadState};
use session::{GivenReplies, Inputs, Session};
use stage::{Input, Stage};
use tables::Tables;
pub use tables::table_faults;

/// Even on one processor, a slow message should not hold up the next sender's.
const MIN_SLOTS: usize = 4;

/// A channel's transforms, ready to run on any thread.
pub struct Pipeline {
    channel: Arc<Channel>,
    transform: Option<Stage>,
    /// In the order of the channel's destinations.
    destination_scripts: Vec<DestinationScripts>,
    tables: Arc<Tables>,
    files: Vec<PathBuf>,
    fingerprint: [u8; 32],
    revision: Arc<RevisionDigests>,
    /// A destination, and the one that is to get what scripts address to it.
    forwarding: Option<(String, String)>,
    slots: Semaphore,
}

struct DestinationScripts {
    transform: Option<Stage>,
    on_reply: Option<Stage>,
}

/// A message's deferred deliveries to one destination, with the replies that they waited for.
#[derive(Clone, Copy)]
pub struct Deferred<'a> {
    pub destination: &'a str,
    pub inputs: &'a [Planned],
    pub replies: &'a Replies,
}

/// A reply for `onReply` to judge.
#[derive(Clone, Copy)]
pub struct Replied<'a> {
    pub destination: &'a str,
    pub place: u32,
    /// The labels of the output that was sent.
    pub meta: &'a Meta,
    pub reply: &'a DestinationReply,
}

/// Transforms that cannot be loaded. It shows as a line for each.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{}", faults.join("\n"))]
pub struct LoadError {
    /// Every file that was read or looked for: a change to one of them may cure it.
    pub files: Vec<PathBuf>,
    faults: Vec<String>,
}

impl Pipeline {
    /// Reads and compiles the channel's transforms. It blocks.
    pub fn load(channel: &Arc<Channel>) -> Result<Self, LoadError> {
        let pipeline = Self::load_despite_tables(channel)?;
        if !pipeline.lacks_tables() {
            return Ok(pipeline);
        }
        let (files, faults) = (pipeline.files, pipeline.tables.faults.clone());
        Err(LoadError { files, faults })
    }

    /// As [`Self::load`], but if only tables are at fault, every message waits for them. So a
    /// channel can take messages in although an analyst has left a table broken.
    pub fn load_despite_tables(channel: &Arc<Channel>) -> Result<Self, LoadError> {
        let mut sources = Sources::default();
        let mut faults = Vec::new();
        let mut load = |path: Option<&Path>, destination| {
            match Stage::load(path?, channel, destination, &mut sources) {
                Ok(stage) => return Some(stage),
                Err(fault) if faults.contains(&fault) => {}
                Err(fault) => faults.push(fault),
            }
            None
        };
        let transform = load(channel.transform.as_deref(), None);
        let destinations = channel.destinations.iter();
        let destination_scripts = destinations
            .map(|destination| DestinationScripts {
                transform: load(destination.transform.as_deref(), Some(&**destination)),
                on_reply: load(destination.on_reply.as_deref(), Some(&**destination))
                    .map(Stage::into_on_reply),
            })
            .collect();
        faults.extend(unknown_lookups(&sources, channel));
        let tables = Tables::load(&sources, channel.tables);

        let files = [sources.files(), tables.files.clone()].concat();
        if !faults.is_empty() {
            faults.extend(tables.faults);
            return Err(LoadError { files, faults });
        }
        let processors = thread::available_parallelism().map_or(1, NonZero::get);
        Ok(Self {
            channel: Arc::clone(channel),
            transform,
            destination_scripts,
            files,
            fingerprint: tables.fingerprint(sources.fingerprint()),
            revision: Arc::new(revision::digests(channel, &sources, &tables)),
            forwarding: None,
            tables: Arc::new(tables),
            slots: Semaphore::new(processors.max(MIN_SLOTS)),
        })
    }

    /// The scripts, everything that they import, and the tables that they read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    pub fn lacks_tables(&self) -> bool {
        !self.tables.faults.is_empty()
    }

    /// What is wrong with the tables that it lacks, a line for each.
    pub fn table_fault(&self) -> Option<String> {
        self.lacks_tables().then(|| self.tables.faults.join("\n"))
    }

    /// A hash of the text of those files.
    pub fn fingerprint(&self) -> [u8; 32] {
        self.fingerprint
    }

    /// Names the channel's files as they are written, so that nodes can compare theirs.
    pub fn version(&self) -> [u8; 32] {
        Sha256::digest([self.channel.text_hash, self.fingerprint].concat()).into()
    }

    pub fn revision(&self) -> &Arc<RevisionDigests> {
        &self.revision
    }

    /// Has `to` get the outputs that name `from` as well.
    pub fn forwarding(self, from: &str, to: &str) -> Self {
        let forwarding = Some((from.to_owned(), to.to_owned()));
        Self { forwarding, ..self }
    }

    /// Whether running it calls the sandbox at all.
    pub fn has_transforms(&self) -> bool {
        let mut scripts = self.destination_scripts.iter();
        self.transform.is_some() || scripts.any(|scripts| scripts.transform.is_some())
    }

    /// Waits for a turn to call [`Self::route`], for callers that come in any number. Without turns,
    /// one slow script and many senders would take all threads and instances from other channels.
    pub async fn slot(&self) -> SemaphorePermit<'_> {
        let slot = self.slots.acquire().await;
        slot.expect("the semaphore is never closed")
    }

    /// Transforms and routes one message. It blocks until each call has used `limits.time` at most.
    ///
    /// Trouble on the host comes back as the whole message's fault, whichever transform met it.
    /// With `only`, the other destinations' transforms do not run, and they get nothing.
    pub fn route(
        &self,
        message: &Message,
        only: Option<&[String]>,
        known: &mut Known,
        state: &Arc<dyn ReadState>,
    ) -> Progress<Routed> {
        self.in_session(known, state, BTreeMap::new(), |session| {
            Run::new(self, message, session).route(only)
        })
    }

    /// Runs a destination's transform once the destinations in its `after` have replied.
    pub fn transform_deferred(
        &self,
        message: &Message,
        deferred: Deferred<'_>,
        known: &mut Known,
        state: &Arc<dyn ReadState>,
    ) -> Progress<Result<Vec<Planned>, SkipReason>> {
        self.in_session(known, state, replies::given(deferred.replies), |session| {
            let (destination, scripts) = self.destination(deferred.destination)?;
            let (run, stage) = (Run::new(self, message, session), scripts.transform.as_ref());
            run.deferred(destination, stage, deferred.inputs)
        })
    }

    /// Runs a destination's `onReply`. Without a verdict, the outcome table decides.
    pub fn on_reply(
        &self,
        message: &Message,
        replied: Replied<'_>,
        known: &mut Known,
        state: &Arc<dyn ReadState>,
    ) -> Progress<Option<ReplyVerdict>> {
        self.in_session(known, state, BTreeMap::new(), |session| {
            let Some(stage) = &self.destination(replied.destination)?.1.on_reply else {
                return Ok(None);
            };
            let (payload, place) = (replies::as_payload(replied.reply), replied.place);
            let input = Input {
                payload: &payload,
                reading: &Reading::of(payload.format),
                meta: replied.meta,
                place,
            };
            let destination = replied.destination.to_owned();
            session.call(Caller::OnReply { destination, place }, |spent| {
                replies::verdict(&stage.call(message, input, session, spent)?)
            })
        })
    }

    fn in_session<T>(
        &self,
        known: &mut Known,
        state: &Arc<dyn ReadState>,
        replies: GivenReplies,
        work: impl FnOnce(&Arc<Session>) -> Result<T, Fault>,
    ) -> Progress<T> {
        if let Some(fault) = self.table_fault() {
            return Progress::Done(Finished {
                result: Err(Fault::host_trouble(fault)),
                effects: Effects::default(),
            });
        }
        let inputs = Inputs {
            known,
            tables: &self.tables,
            state,
            replies,
        };
        Session::run(inputs, self.channel.limits, work)
    }

    fn destinations(&self) -> impl Iterator<Item = (&Destination, &DestinationScripts)> {
        let settings = self.channel.destinations.iter().map(|it| &**it);
        settings.zip(&self.destination_scripts)
    }

    fn destination(&self, name: &str) -> Result<(&Destination, &DestinationScripts), Fault> {
        let found = self.destinations().find(|(known, _)| known.name == name);
        found.ok_or_else(|| invalid_output(format!("the channel has no destination {name:?}")))
    }
}

/// A fault for each look-up that a script names and the settings lack.
fn unknown_lookups(sources: &Sources, channel: &Channel) -> Vec<String> {
    let mentions = sources.mentions().into_iter();
    let unknown = mentions
        .filter(|it| it.resource == Resource::Lookup && !channel.lookups.contains_key(&it.name));
    let faults = unknown.filter_map(|mention| {
        let (place, name) = (mention.certain_at?, mention.name);
        let advice = suggestion(&name, channel.lookups.keys().map(String::as_str));
        Some(format!(
            "{place}: there is no look-up {name:?} in `lookups`; {advice}"
        ))
    });
    faults.collect()
}
