//! How far a move has come, and taking it through one batch.

use anyhow::Result;

use super::report::MoveReport;
use crate::operations::replay::{
    InFlight, LeftOut, Obstacle, Plan, Planner, check_queue, lock_state_of,
};
use pathways_model::{DeliveryId, MessageId};
use pathways_store::Transaction;

const MAX_NOTES: usize = 20;

/// All that a transaction changes, so that one which fails changes none of it.
#[derive(Clone)]
pub struct Position {
    pub after: DeliveryId,
    /// Whether a moved delivery has gone to the back of the queue. The rest must then follow it.
    pub is_at_the_back: Option<bool>,
    pub report: MoveReport,
}

type Plans = Vec<((DeliveryId, MessageId), Result<Plan, Obstacle>)>;

impl Position {
    /// Counts a batch, and changes nothing.
    pub fn pass(&mut self, transaction: &mut Transaction, plans: Plans) -> Result<()> {
        for (entry, mut plan) in plans {
            if let Ok(plan) = &mut plan {
                self.place(transaction, plan)?;
            }
            self.count(entry, &plan);
        }
        Ok(())
    }

    /// Applies a batch, up to a message that must be planned again or a send that is under way.
    pub fn apply(
        &mut self,
        transaction: &mut Transaction,
        planner: &Planner,
        plans: Plans,
    ) -> Result<Option<InFlight>> {
        let request = self.report.request.clone();
        let claims = planner.lock_queues(transaction, request.queues())?;
        check_queue(transaction, request.queue(&request.to))?;
        lock_state_of(transaction, &plans)?;
        let (mut entries, mut in_flight) = (Vec::new(), None);
        for ((delivery, id), mut plan) in plans {
            if let Ok(ready) = &mut plan {
                in_flight = claims.in_the_way_of(ready);
                if in_flight.is_some() {
                    break;
                }
                self.place(transaction, ready)?;
                match Obstacle::catch(ready.apply(transaction))? {
                    Ok(applied) => {
                        let entry = request.entry(&planner.operator, "moved").message(id);
                        let entry = entry.detail("queued", applied.deliveries.len());
                        entries.push(entry.detail("run", self.report.run));
                    }
                    Err(Obstacle::Changed | Obstacle::StateChanged) => break,
                    Err(obstacle) => plan = Err(obstacle),
                }
            }
            self.count((delivery, id), &plan);
        }
        transaction.audit_all(entries)?;
        transaction.announce()?;
        Ok(in_flight)
    }

    /// Gives the new deliveries the places of the old, so that both backlogs merge oldest first.
    fn place(&mut self, transaction: &mut Transaction, plan: &mut Plan) -> Result<()> {
        let request = &self.report.request;
        let (outputs, freed) = (plan.planned().count(), &plan.withdrawal.deliveries);
        let was_at_the_back = match self.is_at_the_back {
            Some(known) => known,
            None => transaction.has_moved_behind(&request.queue(&request.to), freed[0])?,
        };
        let is_at_the_back = was_at_the_back || outputs > freed.len();
        self.is_at_the_back = Some(is_at_the_back);
        if !is_at_the_back {
            plan.withdrawal.places = (0..outputs).zip(freed.iter().copied()).collect();
            return Ok(());
        }
        self.report.notes.insert(format!(
            "{} gets more outputs than {} had, so the backlog goes behind what already waits there",
            request.to, request.from
        ));
        Ok(())
    }

    fn count(&mut self, (delivery, id): (DeliveryId, MessageId), plan: &Result<Plan, Obstacle>) {
        let report = &mut self.report;
        self.after = delivery;
        match plan {
            Err(Obstacle::Missing) => {}
            Err(obstacle) => LeftOut::add(&mut report.left_out, id, obstacle),
            Ok(plan) if plan.planned().next().is_none() => {
                report.already_there += plan.withdrawal.deliveries.len() as u64;
            }
            Ok(plan) => {
                report.moved += plan.withdrawal.deliveries.len() as u64;
                if report.notes.len() < MAX_NOTES {
                    report.notes.extend(plan.notes.iter().cloned());
                }
            }
        }
    }
}
