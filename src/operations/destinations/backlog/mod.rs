//! Moving a destination's backlog to another destination of its channel.
//!
//! Each message leaves the one queue and joins the other in one transaction. So a move needs no
//! record of its progress: what is left to do is what still waits.

mod plan;
mod position;
mod report;

use anyhow::{Result, bail, ensure};

use super::lookup;
use crate::config::Channel;
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use crate::operations::replay::{
    Obstacle, PLANS_PER_TRANSACTION, Pause, Planner, check_queue, plan_batch,
};
use crate::pipeline::Pipeline;
use pathways_model::DeliveryId;
use plan::MovePlanner;
use position::Position;
use report::count;
pub use report::{MoveReport, MoveRequest};

/// Both queues are paused, so that nothing overtakes the backlog.
const PAUSE: Pause = Pause("a backlog is being moved");

pub struct BacklogMove {
    plans: MovePlanner,
    up_to: DeliveryId,
    position: Position,
}

impl BacklogMove {
    /// Unless it is a dry run, this pauses both destinations until the move is complete.
    pub fn begin(operator: &Operator, request: MoveRequest) -> Result<Self> {
        let planner = Planner::new(operator);
        let channel = operator.channel(&request.channel)?;
        let checked = check(&planner, &channel, &request);
        operator.audit_refusal(checked, request.entry(operator, "refused"))?;
        let pipeline = Pipeline::load(&channel)?.forwarding(&request.from, &request.to);
        planner.use_pipeline(&channel, pipeline);

        let (up_to, mut report) = operator.store.read(|transaction| {
            Ok((transaction.last_delivery()?, count(transaction, &request)?))
        })?;
        if !request.dry_run {
            report.run = Some(operator.store.write(|transaction| {
                for queue in request.queues() {
                    PAUSE.begin(transaction, (&channel, &queue), &request.to_string())?;
                }
                let entry = (request.entry(operator, "started")).detail("total", report.total);
                transaction.audit(entry.detail("withFailed", request.with_failed.then_some(true)))
            })?);
        }
        Ok(Self {
            plans: MovePlanner {
                planner,
                channel,
                request,
            },
            up_to,
            position: Position {
                after: DeliveryId(0),
                is_at_the_back: None,
                report,
            },
        })
    }

    /// Begins again, and counts on from what an engine that is gone had done.
    pub fn resume(operator: &Operator, before: &MoveReport) -> Result<Self> {
        let mut resumed = Self::begin(operator, before.request.clone())?;
        let report = &mut resumed.position.report;
        let done = before.total.saturating_sub(report.total);
        report.already_there = before.already_there.min(done);
        report.moved = done - report.already_there;
        report.total += done;
        Ok(resumed)
    }

    pub fn report(&self) -> &MoveReport {
        &self.position.report
    }

    /// Moves the next batch.
    pub fn step(&mut self) -> Result<()> {
        let (planner, request) = (&self.plans.planner, &self.plans.request);
        let (store, from) = (&planner.operator.store, request.queue(&request.from));
        Obstacle::refuse("move", planner.require_current(&self.plans.channel))?;
        let ids = (self.position.after, self.up_to);
        let page = store
            .read(|t| t.backlog_page(&from, request.with_failed, ids, PLANS_PER_TRANSACTION))?;
        if page.is_empty() {
            self.position.report.complete = true;
            return Ok(());
        }
        let plans = plan_batch(&page, |(delivery, id)| self.plans.plan(delivery, id))?;
        let mut next = self.position.clone();
        let in_flight = match request.dry_run {
            true => store.read(|t| next.pass(t, plans)).map(|()| None),
            false => store.write(|t| next.apply(t, planner, plans)),
        };
        match Obstacle::refuse("move", in_flight)? {
            Some(send) => planner.wait_for_send(&send)?,
            None if next.after == self.position.after => planner.wait_for_turn()?,
            None => {}
        }
        self.position = next;
        Ok(())
    }

    /// Records how it ended. The destinations of a move that is not complete stay paused.
    pub fn end(self) -> Result<MoveReport> {
        let (operator, mut report) = (&self.plans.planner.operator, self.position.report);
        let request = &self.plans.request;
        if request.dry_run {
            return Ok(report);
        }
        let outcome = if report.complete {
            "finished"
        } else {
            "stopped"
        };
        let entry = (request.entry(operator, outcome).detail("run", report.run))
            .detail("moved", report.moved)
            .detail("alreadyThere", report.already_there)
            .detail("leftOut", report.stayed());
        operator.store.write(|transaction| {
            if report.complete {
                for queue in request.queues() {
                    PAUSE.end(transaction, &queue)?;
                }
                let stopped =
                    Obstacle::catch(check_queue(transaction, request.queue(&request.to)))?;
                (report.notes).extend(stopped.unwrap_or_else(|why| Some(why.to_string())));
            }
            transaction.audit(entry)
        })?;
        Ok(report)
    }
}

/// Refuses a move that cannot begin.
fn check(planner: &Planner, channel: &Channel, request: &MoveRequest) -> Result<()> {
    let (from, to) = (&request.from, &request.to);
    ensure!(
        from != to,
        Refusal::invalid("a backlog moves to another destination than its own")
    );
    lookup::check_exists(&planner.operator, &request.queue(from))?;
    let Some(destination) = channel.destination(to) else {
        bail!(Refusal::no_such(
            "destination",
            to,
            channel.destination_names()
        ));
    };
    Obstacle::refuse("move", planner.active_channel(&request.queue(to)))?;
    let text =
        format!("{to} has `dryRun`, so the backlog would never be sent; take that out first");
    ensure!(
        !destination.dry_run,
        RefusalKind::Conflict.because("connection_inactive", text)
    );
    let text = format!("{to} goes after {from}, so it cannot take its place; change its `after`");
    ensure!(
        !channel.descendants_of(from).contains(to.as_str()),
        RefusalKind::Conflict.because("parent_missing", text)
    );
    Ok(())
}
