//! Keeping a destination's order after a reload has removed its `after`.
//!
//! What was blocked before still waits for its parents. New outputs must not overtake it, so they
//! too stay outside the queue, with no parents of their own, until it has gone.

use anyhow::Result;

use super::state::EngineState;
use super::version::Version;
use pathways_model::{Planned, WaitsFor};
use pathways_store::messages::Transformed;

/// It asks the store once for each version of a destination, unless it finds such deliveries.
pub async fn keep_behind(
    engine: &EngineState,
    version: &Version,
    batch: &mut [Transformed],
) -> Result<()> {
    for destination in &version.destinations {
        if !destination.config.settings.after.is_empty() || !destination.may_have_blocked() {
            continue;
        }
        let queue = destination.queue.clone();
        let first = (engine.store()).read_async(move |t| t.outside_queue(&queue, 1));
        let first = first.await?.pop();
        let name = &destination.queue.destination;
        // What a sender waits for goes past the queue in any case.
        let is_queued = |done: &&mut Transformed| done.awaited.iter().all(|(it, _)| it != name);
        let routed = (batch.iter_mut().filter(is_queued)).flat_map(|done| &mut done.result);
        let own = (routed.flat_map(|routed| &mut routed.deliveries))
            .filter(|planned| planned.destination == *name);
        let own: Vec<&mut Planned> = own.collect();
        match first {
            Some(first) if first.is_set_aside => {}
            Some(_) => {
                for planned in own {
                    planned.waits_for.get_or_insert_with(WaitsFor::default);
                }
            }
            // The batch itself may have been made by the version before.
            None if own.iter().any(|planned| planned.waits_for.is_some()) => {}
            None => destination.note_nothing_blocked(),
        }
    }
    Ok(())
}
