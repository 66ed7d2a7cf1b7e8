//! Comparing every message of a scope, which changes nothing.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};

use super::order::{self, Affected};
use super::places;
use super::plan::{self, Comparison};
use super::preview::{ChangedMessage, Preview};
use super::scope::Scope;
use super::worklist::{Place, Worklist};
use super::{Finding, Watcher};
use crate::operations::operator::Refusal;
use crate::operations::replay::{LeftOut, Obstacle, PLANS_PER_TRANSACTION, Plan, Planner};
use crate::operations::selection::{Order, Walk};
use pathways_model::MessageId;

struct Survey<'a> {
    planner: &'a Planner,
    scope: &'a Scope,
    preview: Preview,
    worklist: Worklist,
    /// The channels whose transforms have been loaded.
    prepared: BTreeSet<String>,
    affected: BTreeMap<String, Affected>,
}

/// With `content`, the preview holds values. That is audited before it is returned.
pub fn survey(
    planner: &Planner,
    scope: &Scope,
    content: bool,
    watcher: Watcher,
) -> Result<(Preview, Worklist)> {
    let operator = &planner.operator;
    let mut survey = Survey {
        planner,
        scope,
        preview: Preview::new(content),
        worklist: Worklist::new()?,
        prepared: BTreeSet::new(),
        affected: BTreeMap::new(),
    };
    survey.compare_all(watcher)?;
    let (mut preview, worklist) = (survey.preview, survey.worklist);
    for (name, affected) in &survey.affected {
        let channel = planner.channel(name)?;
        order::check(
            operator,
            (&channel, affected),
            &worklist,
            &mut preview,
            watcher,
        )?;
    }
    let views = preview.finish().into_iter().map(|(id, channel)| {
        let entry = operator.entry("view-content", "shown").message(id);
        entry.channel(&channel).detail("by", "replay")
    });
    let outcome = if preview.different == 0 {
        "same"
    } else {
        "different"
    };
    let entry = (scope.request().describe(operator.entry("diff", outcome)))
        .detail("by", "replay")
        .detail("content", content)
        .detail("compared", preview.compared)
        .detail("different", preview.different);
    let entry = operator
        .store
        .read(|t| Ok(scope.selection.describe(t, entry)))?;
    operator.record_view([entry].into_iter().chain(views))?;
    Ok((preview, worklist))
}

impl Survey<'_> {
    fn compare_all(&mut self, watcher: Watcher) -> Result<()> {
        let (operator, scope) = (&self.planner.operator, self.scope);
        if !scope.ids.is_empty() {
            let ids = BTreeSet::from_iter(scope.ids.iter().copied());
            return ids.into_iter().try_for_each(|id| self.compare(id, watcher));
        }
        if let Some(name) = &scope.selection.channel {
            self.check_destinations(name)?;
        }
        let mut walk = Walk::new(operator, &scope.selection, Order::OldestFirst)?;
        while let Some(ids) = walk.next(PLANS_PER_TRANSACTION)? {
            ids.into_iter()
                .try_for_each(|id| self.compare(id, watcher))?;
            watcher(Finding::Compared(walk.progress()));
        }
        self.preview.not_searched = walk.not_searched()?;
        Ok(())
    }

    fn check_destinations(&self, channel: &str) -> Result<()> {
        let names = self.planner.operator.channel(channel)?.destination_names();
        match self.scope.to.iter().find(|it| !names.contains(it)) {
            Some(unknown) => bail!(Refusal::no_such("destination", unknown, names)),
            None => Ok(()),
        }
    }

    fn compare(&mut self, id: MessageId, watcher: Watcher) -> Result<()> {
        let Some(message) = self.planner.operator.store.read(|t| t.snapshot(id))? else {
            LeftOut::add(&mut self.preview.left_out, id, &Obstacle::Missing);
            return Ok(());
        };
        self.prepare(&message.channel)?;
        let Comparison {
            differences,
            plan,
            is_partly_cleared,
        } = match Obstacle::catch(plan::compare(self.planner, self.scope, id))? {
            Ok(comparison) => comparison,
            Err(trouble) if trouble.stops_a_run() => {
                bail!(trouble.refusal(&format!("message {id}")))
            }
            Err(obstacle) => {
                LeftOut::add(&mut self.preview.left_out, id, &obstacle);
                return Ok(());
            }
        };
        self.preview.compared += 1;
        if is_partly_cleared {
            LeftOut::add(&mut self.preview.left_out, id, &Obstacle::Cleared);
        }
        if let Some(plan) = &plan {
            self.list(plan)?;
        }
        if plan.is_some() || !differences.is_empty() {
            let changed = ChangedMessage::new(id, &message.channel, plan.is_some(), &differences);
            watcher(Finding::Differs(&changed));
            self.preview.add(changed, differences);
        }
        Ok(())
    }

    fn list(&mut self, plan: &Plan) -> Result<()> {
        let (id, channel) = (plan.message.id, plan.message.channel.clone());
        self.worklist.add(id)?;
        let affected = self.affected.entry(channel).or_insert(Affected {
            first: id,
            destinations: BTreeSet::new(),
        });
        for name in places::destinations(plan) {
            let place = places::own_places(plan, &name).map_or(Place::Back, |_| Place::Own);
            self.worklist.set_place(id, &name, place)?;
            affected.destinations.insert(name);
        }
        Ok(())
    }

    /// Stops at a channel whose files have a fault, which would leave out all its messages.
    fn prepare(&mut self, name: &str) -> Result<()> {
        if self.prepared.contains(name) {
            return Ok(());
        }
        self.prepared.insert(name.to_owned());
        let (planner, store) = (self.planner, &self.planner.operator.store);
        let channel = match planner.channel(name) {
            Err(Obstacle::ChannelRemoved(_)) => return Ok(()),
            found => found.or_else(|_| planner.operator.channel(name))?,
        };
        planner.require_pipeline(&channel)?;
        Obstacle::refuse("replay", planner.require_current(&channel))?;
        let digests = planner.pipeline(&channel)?.revision().clone();
        let (on_disk, mut all) =
            store.read(|t| Ok((t.revision_of(&digests.whole), t.revisions()?)))?;
        all.retain(|it| it.channel == name && it.loaded_at.is_some());
        let running = all.iter().max_by_key(|it| it.loaded_at);
        if running.is_some_and(|it| it.revision != on_disk) && store.engine_is_running() {
            self.preview.notes.insert(format!(
                "the engine has not loaded these files of channel {name}, so new messages still \
                 take the old way; see `pathways revisions {name}`"
            ));
        }
        Ok(())
    }
}
