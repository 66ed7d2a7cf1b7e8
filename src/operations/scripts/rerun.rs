//! Running a stored message's transforms again, with what they were told before.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::Result;

use super::answers::learn;
use super::renames::{names_in, rename, under_latest_names};
use super::stored_state::StoredState;
use crate::config::Channel;
use crate::lookups::BlockingLookups;
use crate::pipeline::{Finished, Pipeline, Progress, ReadState};
use pathways_model::record::{CallRecord, Caller, Effects, Entry, Known, Record};
use pathways_model::{Fault, Message, MessageId, Routed};
use pathways_store::Store;
use pathways_store::records::{Occasion, RecordedRun};

/// Why the transforms could not run to their end. It is returned inside an `anyhow::Error`.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Hindrance {
    #[error("this machine cannot run the transforms: {0}")]
    HostTrouble(String),
    #[error("a look-up cannot be reached: {0}")]
    Outage(String),
    #[error("the record of what its scripts were told is damaged; --fresh asks anew")]
    DamagedRecord,
}

/// One is kept for a whole command, so that its look-ups share their connections.
pub struct Rerunner {
    pub(super) store: Store,
    lookups: BlockingLookups,
    /// Whether the recorded rows of tables are set aside. All other answers are still used.
    pub reads_current_tables: bool,
}

/// What the transforms made. Nothing of it has been committed.
pub struct Rerun {
    pub result: Result<Routed, Fault>,
    /// What is to be committed with it, in order.
    pub runs: Vec<(Occasion, Effects)>,
}

/// Destinations whose outputs were made from the same answers to the channel's transform.
struct Group<'a> {
    told: Option<&'a CallRecord>,
    /// `None` is all of them.
    destinations: Option<Vec<String>>,
}

impl Rerunner {
    pub fn new(store: &Store) -> Self {
        Self {
            store: store.clone(),
            lookups: BlockingLookups::default(),
            reads_current_tables: false,
        }
    }

    /// Routes a message to the occasion's destinations. The others' transforms do not run.
    pub fn route(
        &self,
        pipeline: &Pipeline,
        channel: &Channel,
        message: &Message,
        occasion: &Occasion,
    ) -> Result<Rerun> {
        let stored = self.stored_runs(message, occasion)?;
        let state = StoredState::new(&self.store, &channel.name);
        let (mut whole, mut runs) = (None, Vec::<(Occasion, Effects)>::new());
        for Group { told, destinations } in groups(&stored, channel, occasion) {
            let own_answers = answers_of(told);
            let records = (stored.iter().map(|run| &run.record))
                .chain(runs.iter().map(|(_, effects)| &effects.record))
                .chain([&own_answers]);
            let mut known = Known::from_records(records, occasion.fresh);
            let only = destinations.as_deref();
            let Finished { result, effects } =
                self.finish(channel, &state, &mut known, |known, state| {
                    pipeline.route(message, only, known, state)
                })?;
            state.note(&effects);
            let occasion = Occasion {
                destinations,
                ..occasion.clone()
            };
            let Ok(routed) = result else {
                let runs = vec![(occasion, effects)];
                return Ok(Rerun { result, runs });
            };
            runs.push((occasion, effects));
            whole = Some(joined(whole, routed));
        }
        let result = Ok(whole.unwrap_or_default());
        Ok(Rerun { result, runs })
    }

    /// Whether these destinations may get anything of a message, once `earlier` has been committed.
    /// No look-up is asked to find that out.
    pub fn may_route_to(
        &self,
        pipeline: &Pipeline,
        channel: &Channel,
        message: &Message,
        (destinations, earlier): (&[String], &[(Occasion, Effects)]),
    ) -> bool {
        let records = earlier.iter().map(|(_, effects)| &effects.record);
        let mut known = Known::from_records(records, false);
        let state: Arc<dyn ReadState> = StoredState::new(&self.store, &channel.name);
        match pipeline.route(message, Some(destinations), &mut known, &state) {
            Progress::Done(Finished {
                result: Ok(routed), ..
            }) => !routed.deliveries.is_empty(),
            _ => true,
        }
    }

    /// Calls `run` until it asks nothing more.
    pub fn finish<T>(
        &self,
        channel: &Channel,
        state: &Arc<StoredState>,
        known: &mut Known,
        mut run: impl FnMut(&mut Known, &Arc<dyn ReadState>) -> Progress<T>,
    ) -> Result<Finished<T>, Hindrance> {
        let state: Arc<dyn ReadState> = state.clone();
        if self.reads_current_tables {
            known.forget_tables();
        }
        loop {
            let questions = match run(known, &state) {
                Progress::Asking(questions) => questions,
                Progress::Done(Finished {
                    result: Err(fault), ..
                }) if fault.is_host_trouble() => {
                    return Err(Hindrance::HostTrouble(fault.reason().to_owned()));
                }
                Progress::Done(finished) => return Ok(finished),
            };
            let asked = (questions.iter()).map(|it| (it.name.as_str(), it.arguments.text()));
            let replies = self.lookups.ask_all(channel, &Vec::from_iter(asked));
            learn(known, questions.into_iter().zip(replies).collect())
                .map_err(|outage| Hindrance::Outage(outage.fault.reason().to_owned()))?;
        }
    }

    /// The destinations that a message's record names, and that have since left the channel's file.
    pub fn departed(&self, message: MessageId, channel: &Channel) -> Result<BTreeSet<String>> {
        let runs = self.store.read(|t| t.load_runs(message))?;
        let mut runs = under_latest_names(runs.unwrap_or_default());
        let names = runs.iter_mut().flat_map(names_in).map(|name| name.clone());
        Ok((names.filter(|name| channel.destination(name).is_none())).collect())
    }

    /// With each destination under the name that it has on this occasion.
    pub(super) fn stored_runs(
        &self,
        message: &Message,
        occasion: &Occasion,
    ) -> Result<Vec<RecordedRun>> {
        let mut runs = match self.store.read(|t| t.load_runs(message.id))? {
            Ok(runs) => under_latest_names(runs),
            Err(_) if occasion.fresh => Vec::new(),
            Err(_) => return Err(Hindrance::DamagedRecord.into()),
        };
        rename(&mut runs, &occasion.renamed);
        Ok(runs)
    }
}

/// After `replay --fresh --to lab`, the lab's outputs come from other answers than the rest do. Each
/// destination must get the same bytes again, so the channel's transform runs once for each group.
fn groups<'a>(runs: &'a [RecordedRun], channel: &Channel, occasion: &Occasion) -> Vec<Group<'a>> {
    let runs = if occasion.fresh { &[] } else { runs };
    let mut groups: Vec<Group> = Vec::new();
    let names = channel.destination_names().into_iter();
    for name in names.filter(|name| occasion.is_for(name)) {
        let own_runs = runs.iter().filter(|run| run.occasion.is_for(&name));
        let mut calls = own_runs.flat_map(|run| &run.record.calls);
        let told = calls.rfind(|call| call.caller == Caller::Channel && !call.failed);
        let is_alike = |group: &&mut Group| answers(group.told).eq(answers(told));
        match groups.iter_mut().find(is_alike) {
            Some(group) => group.destinations.get_or_insert_default().push(name),
            None => groups.push(Group {
                told,
                destinations: Some(vec![name]),
            }),
        }
    }
    if groups.len() > 1 {
        return groups;
    }
    vec![Group {
        told: groups.pop().and_then(|group| group.told),
        destinations: occasion.destinations.clone(),
    }]
}

fn answers(call: Option<&CallRecord>) -> impl Iterator<Item = &Entry> {
    let entries = call.into_iter().flat_map(|call| &call.entries);
    entries.filter(|entry| matches!(entry, Entry::Answer { .. }))
}

/// A record of only the answers that the channel's transform was given.
fn answers_of(call: Option<&CallRecord>) -> Record {
    let calls = vec![CallRecord {
        caller: Caller::Channel,
        failed: false,
        entries: answers(call).cloned().collect(),
    }];
    Record { calls }
}

/// A message counts as rejected only if no group gets anything of it.
fn joined(earlier: Option<Routed>, next: Routed) -> Routed {
    let Some(mut whole) = earlier else {
        return next;
    };
    whole.deliveries.extend(next.deliveries);
    whole.skipped.extend(next.skipped);
    whole.rejection = whole.rejection.and(next.rejection);
    whole
}
