//! `replay --changed`: sending again only what today's transforms make differently.
//!
//! A run first compares all its messages, and then replays those that differ, oldest first. Each is
//! compared once more as it is replayed, with what is stored at that moment. So no run can repeat
//! what another has sent, and one that was killed needs no more than its scope to go on.

mod order;
mod outputs;
mod pauses;
mod places;
mod plan;
mod preview;
mod scope;
mod stored;
mod survey;
mod worklist;

use std::collections::BTreeSet;

use anyhow::Result;

use super::operator::{Operator, RefusalKind};
use super::replay::{
    InFlight, MessageResult, Obstacle, Outcome, PLANS_PER_TRANSACTION, Plan, Planner, Totals,
    lock_state_of, plan_batch,
};
use super::selection::Progress;
use pathways_model::{MessageId, QueueName};
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pauses::{PAUSE, Pauses, command_to_resume};
use places::Backs;
pub use preview::{ChangedMessage, ChangedOutputs, OutOfOrder, Preview};
pub use scope::Scope;
use worklist::Worklist;

/// What a comparison tells while it is under way.
pub enum Finding<'a> {
    Compared(Progress),
    Differs(&'a ChangedMessage),
    CheckedOrder(Progress),
    OutOfOrder(&'a OutOfOrder),
}

pub type Watcher<'a> = &'a dyn Fn(Finding);

type Plans = Vec<(MessageId, Result<Plan, Obstacle>)>;

/// A replay whose messages have been compared. Nothing changes before [`begin`](Self::begin).
pub struct ChangedReplay {
    planner: Planner,
    scope: Scope,
    worklist: Worklist,
    preview: Preview,
    id: Option<i64>,
    after: MessageId,
    backs: Backs,
    totals: Totals,
    left: usize,
}

/// The scope of a run, if it is one of these.
pub fn scope_of_run(operator: &Operator, run: i64) -> Result<Option<Scope>> {
    operator.store.read(|transaction| {
        let name = run.to_string();
        if transaction.find_job::<Scope>(&name)?.is_none() {
            return Ok(None);
        }
        let text = format!("run {run} has finished, so there is nothing to resume");
        let finished = RefusalKind::Conflict.because("run_finished", text);
        Ok(Some(Scope::of_run(transaction, &name)?.ok_or(finished)?))
    })
}

impl ChangedReplay {
    /// With `content`, the preview has examples of the values that differ.
    pub fn compare(
        operator: &Operator,
        scope: Scope,
        content: bool,
        watcher: Watcher,
    ) -> Result<Self> {
        scope.check()?;
        let planner = Planner::new(operator).with_current_tables();
        let (mut preview, worklist) = survey::survey(&planner, &scope, content, watcher)?;
        let pauses = operator.store.read(|t| Pauses::read(t, &scope))?;
        preview.notes.extend(pauses.notes);
        Ok(Self {
            left: preview.total,
            planner,
            scope,
            worklist,
            preview,
            id: None,
            after: MessageId(0),
            backs: Backs::default(),
            totals: Totals::default(),
        })
    }

    pub fn preview(&self) -> &Preview {
        &self.preview
    }

    pub fn into_preview(self) -> Preview {
        self.preview
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    /// How many messages have not had their turn.
    pub fn left(&self) -> usize {
        self.left
    }

    /// Records the scope of a new run, or that an earlier one goes on. Returns the run's id.
    pub fn begin(&mut self, resumed: Option<i64>) -> Result<i64> {
        self.id = resumed;
        let entry = self.entry(resumed.map_or("started", |_| "resumed"));
        let entry = (self.scope.request().describe(entry))
            .detail("total", self.preview.total)
            .detail("outOfOrder", self.preview.out_of_order);
        let id = self.planner.operator.store.write(|transaction| {
            let entry = self.scope.selection.describe(transaction, entry);
            let entry_id = transaction.audit(entry)?;
            if resumed.is_none() {
                let job = transaction.start_job(&entry_id.to_string(), self.scope.clone())?;
                self.scope.selection.save(transaction, job.id)?;
            }
            Ok(resumed.unwrap_or(entry_id))
        })?;
        Ok(*self.id.insert(id))
    }

    /// Replays as many messages as fit one transaction, which may be none.
    pub fn step(&mut self) -> Result<Vec<MessageResult>> {
        let ids = self.worklist.after(self.after, PLANS_PER_TRANSACTION)?;
        let plans = plan_batch(&ids, |id| {
            let comparison = plan::compare(&self.planner, &self.scope, id)?;
            Ok(comparison.plan.ok_or(Obstacle::Unchanged)?)
        })?;
        let (store, mut backs) = (&self.planner.operator.store, self.backs.clone());
        let (mut results, in_flight) = store.write(|t| self.apply(t, plans, &mut backs))?;
        self.backs = backs;
        match in_flight {
            Some(send) => self.pause_and_wait(&send)?,
            None if results.is_empty() => self.planner.wait_for_turn()?,
            None => {}
        }
        let paused = self.paused_queues()?;
        for result in &mut results {
            let is_own_pause =
                |note: &String| paused.iter().any(|it| note.starts_with(&format!("{it} ")));
            result.notes.retain(|note| !is_own_pause(note));
            self.totals.count(result);
            (self.after, self.left) = (result.id, self.left - 1);
        }
        Ok(results)
    }

    /// A queue of batches is not paused, since that would give up a batch that is in doubt.
    fn pause_and_wait(&self, send: &InFlight) -> Result<()> {
        if let InFlight::Delivery(queue, _) = send {
            let channel = self.planner.channel(&queue.channel)?;
            let command = command_to_resume(self.id.unwrap_or_default());
            let store = &self.planner.operator.store;
            store.write(|t| PAUSE.begin(t, (&channel, queue), &command))?;
        }
        self.planner.wait_for_send(send)
    }

    /// The queues that this run has paused, or one of the same scope that did not finish.
    pub fn paused_queues(&self) -> Result<Vec<QueueName>> {
        let store = &self.planner.operator.store;
        Ok(store.read(|t| Pauses::read(t, &self.scope))?.own)
    }

    /// It stops before a message that must be planned again, or whose send is under way.
    fn apply(
        &self,
        transaction: &mut Transaction,
        plans: Plans,
        backs: &mut Backs,
    ) -> Result<(Vec<MessageResult>, Option<InFlight>)> {
        let claims = (self.planner).lock_queues(transaction, queues_with_withdrawals(&plans))?;
        lock_state_of(transaction, &plans)?;
        let (request, mut results, mut in_flight) = (self.scope.request(), Vec::new(), None);
        for (id, mut plan) in plans {
            let mut next_backs = backs.clone();
            if let Ok(plan) = &mut plan {
                in_flight = claims.in_the_way_of(plan);
                if in_flight.is_some() {
                    break;
                }
                next_backs.place(transaction, &self.worklist, plan)?;
            }
            let result = request.apply(transaction, id, plan)?;
            if result.is_out_of_date() {
                break;
            }
            if result.outcome != Outcome::Refused {
                *backs = next_backs;
            }
            results.push(result);
        }
        let done = results.iter().filter(|it| !it.was_changed_meanwhile());
        let entries = done.map(|result| request.entry(&self.planner.operator, result));
        transaction
            .audit_all(entries.map(|it| it.detail("changed", true).detail("run", self.id)))?;
        transaction.announce()?;
        Ok((results, in_flight))
    }

    /// Records how the run ended, whether it was stopped or not. One that was keeps its pauses.
    pub fn end(&self) -> Result<()> {
        let (outcome, left) = match self.left {
            0 => ("finished", None),
            left => ("stopped", Some(left)),
        };
        let entry = self.entry(outcome).detail("total", self.preview.total);
        let paused = self.paused_queues()?;
        self.planner.operator.store.write(|transaction| {
            for queue in paused.iter().filter(|_| left.is_none()) {
                PAUSE.end(transaction, queue)?;
            }
            let name = self.id.unwrap_or_default().to_string();
            if let (Some(mut job), None) = (transaction.find_job::<Scope>(&name)?, left) {
                job.finished_at = Some(transaction.now());
                transaction.save_job(&job)?;
            }
            (transaction.audit(self.totals.describe(entry.detail("left", left)))).map(drop)
        })
    }

    fn entry(&self, outcome: &str) -> Entry {
        let entry = self.planner.operator.entry("bulk-replay", outcome);
        (entry.channel_if_any(self.scope.selection.channel.as_deref()))
            .detail("changed", true)
            .detail("run", self.id)
    }
}

fn queues_with_withdrawals(plans: &Plans) -> BTreeSet<QueueName> {
    let mut queues = BTreeSet::new();
    for plan in plans.iter().flat_map(|(_, plan)| plan) {
        let (all, withdrawn) = (plan.message.deliveries.iter(), &plan.withdrawal.deliveries);
        let withdrawn = all.filter(|it| withdrawn.contains(&it.id));
        queues.extend(withdrawn.map(|it| QueueName::new(&plan.message.channel, &it.destination)));
    }
    queues
}
