//! Transforming one message at once, outside the stage, because its sender waits for the reply.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;

use super::report;
use crate::engine::leftovers;
use crate::engine::scripts::{finish, wait_for_turn};
use crate::engine::state::EngineState;
use crate::engine::version::Version;
use crate::operations::scripts::StoredState;
use crate::pipeline::Finished;
use pathways_model::record::Known;
use pathways_model::{DeliveryId, EventId, Fault, Message, Routed};
use pathways_store::messages::Transformed;
use pathways_store::state::Turn;

/// How long a sender is kept waiting for an outage, or trouble on the host, to pass.
const MAX_TROUBLE: Duration = Duration::from_secs(10);
const TROUBLE_RETRY: Duration = Duration::from_millis(250);

pub struct TransformedNow {
    pub result: Result<Routed, Fault>,
    /// In the order planned.
    pub queued: Vec<(DeliveryId, EventId)>,
}

/// Transforms a stored message and commits the result. `None` if that could not be done within
/// `patience`, and then nothing was committed.
pub async fn transform_now(
    engine: &EngineState,
    version: &Version,
    message: &Message,
    awaited: Option<(String, Timestamp)>,
    patience: Duration,
) -> Result<Option<TransformedNow>> {
    let (name, began) = (&version.settings.name, Instant::now());
    let (mut known, turn) = (Known::default(), Turn::default());
    while let Some(left) = patience.checked_sub(began.elapsed()) {
        let routing = route(engine, version, message, &mut known);
        let Ok(Finished { result, effects }) = tokio::time::timeout(left, routing).await else {
            break;
        };
        if result.as_ref().is_err_and(Fault::is_host_trouble) {
            if began.elapsed() >= MAX_TROUBLE {
                break;
            }
            tokio::time::sleep(TROUBLE_RETRY).await;
            continue;
        }
        let mut done = Transformed {
            id: message.id,
            seed: message.seed.clone(),
            result,
            compressed: Default::default(),
            awaited: awaited.clone(),
            effects,
            fresh: false,
            revision: version.pipeline.revision().whole.clone(),
        };
        leftovers::keep_behind(engine, version, std::slice::from_mut(&mut done)).await?;
        match commit(engine, name, turn, done).await? {
            Some(committed) => return Ok(Some(committed)),
            None => wait_for_turn(engine, turn).await,
        }
    }
    Ok(None)
}

async fn route(
    engine: &EngineState,
    version: &Version,
    message: &Message,
    known: &mut Known,
) -> Finished<Routed> {
    let (name, mut took) = (&version.settings.name, Duration::ZERO);
    let state = StoredState::new(engine.store(), name);
    let finished = finish(engine, version, &state, known, |known, state| {
        let began = Instant::now();
        let progress = version.pipeline.route(message, None, known, state);
        took = began.elapsed();
        progress
    });
    let finished = finished.await;
    if !finished.result.as_ref().is_err_and(Fault::is_host_trouble) {
        report::note_time(engine, name, took);
    }
    finished
}

/// `None` if it has lost a race for state.
async fn commit(
    engine: &EngineState,
    channel: &str,
    turn: Turn,
    done: Transformed,
) -> Result<Option<TransformedNow>> {
    let (bytes, done) = (done.bytes(), Arc::new([done]));
    let (name, batch) = (channel.to_owned(), done.clone());
    let committed = engine.writer.write_sized(bytes, move |transaction| {
        transaction.commit_transforms(&name, turn, &*batch)
    });
    let committed = committed.await?;
    if committed.count == 0 {
        return Ok(None);
    }
    if let Some(running) = engine.channel(channel) {
        running.wake_queues();
    }
    report::log_failures(engine, channel, &done[0]);
    Ok(Some(TransformedNow {
        result: done[0].result.clone(),
        queued: committed.deliveries,
    }))
}
