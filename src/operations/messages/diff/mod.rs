//! What the transforms on disk would make of stored messages. It changes and sends nothing.

mod compare;
mod report;

use std::collections::BTreeSet;

use anyhow::{Context, Result};

use crate::operations::operator::{Operator, Refusal};
use crate::operations::scripts::{Hindrance, Rerunner};
use crate::operations::selection::{Order, Selection, Walk};
use crate::pipeline::Pipeline;
use compare::Outcome;
pub use compare::{ChangeKind, Difference, of_destination};
use pathways_model::{Message, MessageId, MessageState, Output, Stage};
use pathways_store::deliveries::Delivery;
use pathways_store::records::{Occasion, RunCause};
use pathways_store::{Opened, Transaction};
pub use report::{Change, DiffReport, Example};

const BATCH: usize = 100;

pub struct DiffRequest {
    /// It must name a channel.
    pub selection: Selection,
    /// How many of the newest messages to compare.
    pub limit: Option<usize>,
    /// Whether examples are to hold values.
    pub content: bool,
    /// Whether scripts are to ask anew what they were told before.
    pub fresh: bool,
}

/// `progress` is told how many messages are done, and of at most how many.
pub fn diff(
    operator: &Operator,
    request: &DiffRequest,
    progress: impl Fn(u64, u64),
) -> Result<DiffReport> {
    let no_channel =
        || Refusal::invalid("name the channel whose transforms to try, with --channel");
    let channel = operator.channel(request.selection.channel.as_ref().ok_or_else(no_channel)?)?;
    let pipeline = Pipeline::load(&channel)?;
    let mut walk = Walk::new(operator, &request.selection, Order::NewestFirst)?;
    let store = &operator.store;
    let mut left = request.limit.unwrap_or(usize::MAX);
    let mut report = DiffReport::new(&channel.name, request.content);
    let rerunner = Rerunner::new(store);
    let occasion = Occasion {
        fresh: request.fresh,
        ..Occasion::of(RunCause::Replay)
    };
    let compare_one = |id| -> Result<_> {
        let Some((message, before)) = store.read(|reader| load(reader, id))? else {
            return Ok(None);
        };
        let rerun = rerunner.route(&pipeline, &channel, &message, &occasion);
        let rerun = rerun.and_then(|mut rerun| {
            let scripts = (&pipeline, &*channel);
            rerunner.follow_replies(scripts, &message, &occasion, &mut rerun, |_| true)?;
            Ok(rerun)
        });
        match rerun {
            Ok(rerun) => {
                let after = Outcome::of(rerun.result, &channel);
                Ok(Some(compare::changes(&before, &after)))
            }
            Err(error) if matches!(error.downcast_ref(), Some(Hindrance::DamagedRecord)) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    };
    while left > 0
        && let Some(ids) = walk.next(left.min(BATCH))?
    {
        for &id in &ids {
            let stopped = || format!("the comparison stopped at message {id}");
            match compare_one(id).with_context(stopped)? {
                Some(differences) => report.add(id, differences),
                None => report.not_compared += 1,
            }
        }
        left -= ids.len();
        match request.limit.map(|limit| limit as u64) {
            Some(limit) => progress(limit - left as u64, limit.min(walk.progress().total)),
            None => progress(walk.progress().examined, walk.progress().total),
        }
    }
    report.not_searched = walk.not_searched()?;
    report.sort();
    record(operator, request, &report)?;
    Ok(report)
}

/// Loads a message and its stored outputs. `None` if no transform has run on it, or its content is
/// gone.
fn load(transaction: &mut Transaction, id: MessageId) -> Result<Option<(Message, Outcome)>> {
    let record = transaction.message_record(id)?;
    let record = record.filter(|it| it.state != MessageState::Received && !it.skipped_as_duplicate);
    let (Some(record), Some(Ok(message))) = (record, transaction.load_messages(&[id])?.pop())
    else {
        return Ok(None);
    };
    if let Some(error) = record.error {
        return Ok((error.stage != Stage::Source).then_some((message, Outcome::Failed(None))));
    }
    if record.state == MessageState::Rejected {
        return Ok(Some((message, Outcome::Rejected)));
    }
    let mut deliveries = transaction.deliveries_of_message(id)?;
    deliveries.retain(|delivery| !delivery.superseded);
    let outputs = transaction.load_outputs(&Vec::from_iter(deliveries.iter().map(|it| it.id)))?;
    // A delivery has no output only if its destination's transform failed, or waited for a parent.
    let is_missing = |(delivery, output): &(&Delivery, &Opened<Output>)| {
        let stage = delivery.last_error.as_ref().map(|error| error.stage);
        output.is_err() && stage != Some(Stage::Transform)
    };
    let mut unmade = BTreeSet::new();
    for (delivery, _) in deliveries.iter().zip(&outputs).filter(is_missing) {
        if delivery.after.0.is_empty() {
            return Ok(None);
        }
        unmade.insert(delivery.destination.clone());
    }
    let output = deliveries.into_iter().zip(outputs);
    let output = output.map(|(delivery, output)| (delivery.destination, output.map_err(|_| None)));
    Ok(Some((message, Outcome::routed(output, unmade))))
}

/// One entry for the run, and one for each message of which a value is shown.
fn record(operator: &Operator, request: &DiffRequest, report: &DiffReport) -> Result<()> {
    let is_same = report.different == 0;
    let outcome = if is_same { "same" } else { "different" };
    let entry = operator.entry("diff", outcome);
    let run = (operator.store).read(|reader| Ok(request.selection.describe(reader, entry)))?;
    let run = run
        .detail("content", request.content)
        .detail("fresh", request.fresh.then_some(true))
        .detail("compared", report.compared)
        .detail("different", report.different);
    let views = report.disclosed().into_iter().map(|id| {
        let entry = operator.entry("view-content", "shown").message(id);
        entry.channel(&report.channel).detail("by", "diff")
    });
    operator.record_view([run].into_iter().chain(views))
}
