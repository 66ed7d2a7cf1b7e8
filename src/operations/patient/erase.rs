//! Erasing one patient's messages and state.
//!
//! State goes first, and the messages that link identifiers go last. So after a kill, the same
//! command finds all that is left.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use serde::Serialize;
use utoipa::ToSchema;

use super::beyond_reach::BeyondReach;
use super::history::ERASE;
use super::judge::Match;
use super::report::{PatientMessage, PatientReport, discreet, entry_about};
use super::search::Search;
use super::sought::PatientQuery;
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use crate::operations::storage::{audit_removal, remove_batch, wipe_with_retries};
use pathways_model::{Fault, MessageId, MessageState, Private, Stage};
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pathways_store::deliveries::Delivery;
use pathways_store::state::{StateChange, StateName};

const BATCH: usize = 50;

#[derive(Clone, Copy)]
pub struct EraseOptions {
    /// Also erase messages that have not been delivered, which then never are.
    pub undelivered: bool,
    /// Also erase the messages and state that only mention the value, or are unsure.
    pub related: bool,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Erasure {
    /// False for a dry run.
    pub applied: bool,
    /// What the search found.
    pub found: PatientReport,
    /// The messages that were, or would be, erased.
    pub messages: Vec<MessageId>,
    /// Those of them that had not been delivered.
    pub undelivered: Vec<MessageId>,
    /// The ids of the entries of state that were, or would be, deleted.
    pub state: Vec<i64>,
    /// Messages that stay, since they were replayed in the meantime.
    pub left: Vec<MessageId>,
    /// Stopped bulk commands that had the value in their selection, and cannot be resumed.
    pub runs_ended: u64,
    /// Why it would be refused.
    pub obstacle: Option<String>,
    /// Whether the store was read again, and has nothing left of these messages.
    pub verified: bool,
    /// Whether a reader has so far kept what was removed in the files.
    pub erasure_pending: bool,
    #[serde(flatten)]
    pub beyond_reach: BeyondReach,
}

pub struct ErasurePlan {
    operator: Operator,
    search: Search,
    options: EraseOptions,
    refusal: Option<Refusal>,
    /// What applying it would do.
    pub erasure: Erasure,
}

impl ErasurePlan {
    /// Searches, and changes nothing.
    pub fn new(
        operator: &Operator,
        query: &PatientQuery,
        options: EraseOptions,
        progress: &dyn Fn(u64, u64),
    ) -> Result<Self> {
        let search = Search::run(operator, query, progress)?;
        let found = PatientReport::of(operator, &search)?;
        let is_taken =
            |it: &&PatientMessage| options.related && it.matched != Match::OtherAuthority;
        let taken = Vec::from_iter(
            found
                .messages
                .iter()
                .chain(found.related.iter().filter(is_taken)),
        );
        let undelivered = taken
            .iter()
            .filter(|it| is_undelivered(it.state, &it.deliveries));
        let undelivered = Vec::from_iter(undelivered.map(|it| it.id));
        let state = Vec::from_iter(found.state.iter().filter(|it| it.is_own || options.related));
        let refusal = obstacle(query, &found, &undelivered, options);
        let erasure = Erasure {
            applied: false,
            messages: taken.iter().map(|it| it.id).collect(),
            undelivered,
            state: state.iter().map(|it| it.id).collect(),
            left: Vec::new(),
            runs_ended: 0,
            obstacle: refusal.as_ref().map(|it| it.text.clone()),
            verified: false,
            erasure_pending: false,
            beyond_reach: BeyondReach::of(operator, &search, &taken, &state)?,
            found,
        };
        Ok(Self {
            operator: discreet(operator, &search),
            search,
            options,
            refusal,
            erasure,
        })
    }

    /// Records that the plan is shown.
    pub fn preview(&self) -> Result<()> {
        self.operator.record_view([self.summary("previewed")?])
    }

    /// Fails if applying it would be refused, or would take another number of messages than `expected`.
    pub fn check(&self, expected: Option<usize>) -> Result<()> {
        let count = self.erasure.messages.len();
        let changed = expected.filter(|it| *it != count).map(|expected| {
            let text = format!("the count is {count}, not {expected}; nothing was erased");
            RefusalKind::Conflict.because("count_changed", text)
        });
        if let Some(refusal) = self.refusal.clone().or(changed) {
            self.operator
                .record(self.summary("refused")?.detail("code", refusal.code))?;
            bail!(refusal);
        }
        Ok(())
    }

    pub fn apply(
        mut self,
        expected: Option<usize>,
        progress: &dyn Fn(u64, u64),
    ) -> Result<Erasure> {
        self.check(expected)?;
        let store = self.operator.store.clone();
        let since = self.erasure.beyond_reach.since;
        let started = self.summary("started")?.detail("since", since);
        audit_removal(&store, &started.detail("spared", self.spared()))?;
        self.erase_state()?;
        let sought = &self.search.sought;
        self.erasure.runs_ended =
            remove_batch(&store, |t| t.end_jobs_about(|text| sought.is_in(text)))?;

        let mut ids = self.erasure.messages.clone();
        ids.sort_by_key(|id| (self.is_link(*id), *id));
        for (done, batch) in (0..).step_by(BATCH).zip(ids.chunks(BATCH)) {
            let left = remove_batch(&store, |t| self.erase_messages(t, batch))?;
            self.erasure.left.extend(left);
            progress(done, ids.len() as u64);
        }
        self.erasure
            .messages
            .retain(|id| !self.erasure.left.contains(id));
        self.erasure.applied = true;
        self.erasure.verified = store.read(|t| t.remains_of(&self.erasure.messages))? == 0;
        let summary = self
            .summary("applied")?
            .detail("verified", self.erasure.verified);
        audit_removal(&store, &summary)?;
        self.erasure.erasure_pending = !wipe_with_retries(&store)?;
        Ok(self.erasure)
    }

    /// The messages that stay because other messages showed them to be somebody else's.
    fn spared(&self) -> Option<Vec<MessageId>> {
        let sought = &self.search.sought;
        let has_others = !sought.strangers.is_empty() || !sought.contested.is_empty();
        let related = self.erasure.found.related.iter();
        let unsure = related.filter(|it| it.matched == Match::Unsure);
        (has_others && !self.options.related).then(|| unsure.map(|it| it.id).collect())
    }

    fn is_link(&self, id: MessageId) -> bool {
        let mut patients = self
            .search
            .found
            .get(&id)
            .into_iter()
            .flat_map(|it| &it.patients);
        patients.any(|patient| !patient.same.is_empty())
    }

    fn erase_state(&self) -> Result<()> {
        let store = &self.operator.store;
        let chosen = BTreeSet::from_iter(&self.erasure.state);
        let entries = self
            .erasure
            .found
            .state
            .iter()
            .filter(|it| chosen.contains(&it.id));
        for entry in entries {
            let name = StateName {
                channel: entry.channel.clone(),
                key: Private(entry.key.clone()),
            };
            let deletion = BTreeMap::from([(name, StateChange::default())]);
            remove_batch(store, |transaction| {
                transaction.lock_state_of(entry.channel.as_deref())?;
                transaction.change_state(&deletion)?;
                let erased = self
                    .operator
                    .entry(ERASE, "erased")
                    .detail("entry", entry.id);
                transaction.audit(erased.channel_if_any(entry.channel.as_deref()))
            })?;
        }
        // The search does not see entries that have expired, and some of those may be the patient's.
        loop {
            let expired = store.read(|reader| reader.expired_state())?;
            if expired.is_empty() {
                return Ok(());
            }
            remove_batch(store, |writer| writer.delete_expired_state(&expired))?;
        }
    }

    /// Returns those that it had to leave.
    fn erase_messages(
        &self,
        transaction: &mut Transaction,
        ids: &[MessageId],
    ) -> Result<Vec<MessageId>> {
        let (mut left, mut entries) = (Vec::new(), Vec::new());
        for &id in ids {
            let was_given_up = self.options.undelivered && give_up(transaction, id)?;
            let Some(message) = transaction.lock_messages([id])?.pop() else {
                continue;
            };
            if is_undelivered(message.state, &transaction.deliveries_of_message(id)?) {
                left.push(id);
                continue;
            }
            transaction.erase_message(&message)?;
            let entry = self
                .operator
                .entry(ERASE, "erased")
                .message(id)
                .channel(&message.channel);
            entries.push(entry.detail("undelivered", was_given_up.then_some(true)));
        }
        transaction.audit_all(entries)?;
        Ok(left)
    }

    fn summary(&self, outcome: &str) -> Result<Entry> {
        let erasure = &self.erasure;
        Ok(entry_about(&self.operator, &self.search, ERASE, outcome)?
            .detail("messages", erasure.messages.len())
            .detail("undelivered", erasure.undelivered.len())
            .detail("stateEntries", erasure.state.len()))
    }
}

fn is_undelivered(state: MessageState, deliveries: &[Delivery]) -> bool {
    matches!(state, MessageState::Received | MessageState::Failed)
        || deliveries.iter().any(|it| it.state.is_waiting())
}

fn obstacle(
    query: &PatientQuery,
    found: &PatientReport,
    undelivered: &[MessageId],
    options: EraseOptions,
) -> Option<Refusal> {
    if query.authorities.is_empty() && !found.authorities.is_empty() {
        let text = format!(
            "several authorities have given out this identifier ({}), so it may be two patients'; \
             name each that you mean with --authority",
            found.authorities.join(", ")
        );
        return Some(RefusalKind::Conflict.because("several_authorities", text));
    }
    let first = undelivered.first().filter(|_| !options.undelivered)?;
    let which = match undelivered.len() {
        1 => format!("message {first} has"),
        count => format!("message {first} and {} more have", count - 1),
    };
    let text = format!(
        "{which} not been delivered; wait for that, replay or clear what has failed, or add \
         --undelivered to erase it unsent"
    );
    Some(RefusalKind::Conflict.because("undelivered", text))
}

/// Takes a message out of its queues, and clears it. Says whether it was undelivered.
fn give_up(transaction: &mut Transaction, id: MessageId) -> Result<bool> {
    let fault = |stage| Fault::new(stage, "erased").with_hint("an operator erased its patient");
    let mut waiting = transaction.deliveries_of_message(id)?;
    waiting.retain(|delivery| delivery.state.is_waiting());
    for queue in BTreeSet::from_iter(waiting.iter().map(Delivery::queue)) {
        transaction.interrupt_queue(&queue)?;
    }
    for delivery in &waiting {
        let (queue, ids) = (delivery.queue(), [delivery.id]);
        transaction.fail_waiting(&queue, &ids, &fault(Stage::Delivery).summary)?;
        transaction.doubt_claimed(&queue, &ids)?;
    }
    let in_state = |transaction: &mut Transaction, state| {
        let locked = transaction.lock_messages([id])?.pop();
        anyhow::Ok(locked.filter(|message| message.state == state))
    };
    if let Some(message) = in_state(transaction, MessageState::Received)? {
        transaction.fail_message(&message, &fault(Stage::Transform))?;
    }
    let Some(failed) = in_state(transaction, MessageState::Failed)? else {
        return Ok(false);
    };
    transaction.clear_failures(&failed)?;
    transaction.announce()?;
    Ok(true)
}
