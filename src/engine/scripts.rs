//! Running a script to its end: fetching what it asks, while it holds no sandbox and no thread.

use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use futures_util::future::join_all;

use super::state::EngineState;
use super::version::Version;
use crate::config::Channel;
use crate::lookups::{Freshness, Reply};
use crate::operations::scripts::{MAX_WAIT_FOR_TURN, StoredState, learn};
use crate::pipeline::{Finished, Progress, ReadState};
use pathways_model::record::{Effects, Known, Lookup};
use pathways_model::{Fault, MessageId, Stage};
use pathways_store::messages::TransformMark;
use pathways_store::state::Turn;

/// A message whose scripts have crashed the engine so often is failed, and not tried again.
const MAX_CRASHES: u32 = 3;

/// Calls `run` until it asks nothing more. It is safe to drop.
///
/// An outage, like trouble on the host, is no failure: wait, and call again with the same `known`.
pub async fn finish<T>(
    engine: &EngineState,
    version: &Version,
    state: &Arc<StoredState>,
    known: &mut Known,
    run: impl FnMut(&mut Known, &Arc<dyn ReadState>) -> Progress<T>,
) -> Finished<T> {
    finish_with(engine, version, state, known, Freshness::MayBeCached, run).await
}

/// As [`finish`], for work that may have to ask past the look-ups' caches.
pub async fn finish_with<T>(
    engine: &EngineState,
    version: &Version,
    state: &Arc<StoredState>,
    known: &mut Known,
    freshness: Freshness,
    mut run: impl FnMut(&mut Known, &Arc<dyn ReadState>) -> Progress<T>,
) -> Finished<T> {
    let state: Arc<dyn ReadState> = state.clone();
    loop {
        let slot = version.pipeline.slot().await;
        let progress = tokio::task::block_in_place(|| without_panic(|| run(known, &state)));
        drop(slot);
        let questions = match progress {
            Progress::Done(finished) => return finished,
            Progress::Asking(questions) => questions,
        };
        let replies = ask_all(engine, &version.settings, questions, freshness).await;
        if let Err(outage) = learn(known, replies) {
            return failed(outage.fault);
        }
    }
}

/// Asks side by side, each question once.
pub async fn ask_all(
    engine: &EngineState,
    channel: &Channel,
    questions: Vec<Lookup>,
    freshness: Freshness,
) -> Vec<(Lookup, Reply)> {
    let mut asked = Vec::new();
    for Lookup { name, arguments } in &questions {
        asked.push(engine.look_up(channel, name, arguments.text(), freshness));
    }
    let replies = join_all(asked).await;
    questions.into_iter().zip(replies).collect()
}

/// A fault in the pipeline fails one message, and not its channel.
pub fn without_panic<T>(run: impl FnOnce() -> Progress<T>) -> Progress<T> {
    panic::catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| {
        let hint = "a fault in Pathways itself; please report it";
        let fault = Fault::new(Stage::Transform, "internal").with_hint(hint);
        Progress::Done(failed(fault))
    })
}

/// Runs a message's script under a mark, so that a crash of the engine counts against the message.
pub fn unless_it_crashes<T>(
    mark: &TransformMark,
    (message, deaths): (MessageId, u32),
    run: impl FnOnce() -> Progress<T>,
) -> Progress<T> {
    if deaths < MAX_CRASHES {
        return mark.during(message, run);
    }
    let hint =
        "the engine crashed each time that it ran a script on this message; please report it";
    let fault = Fault::new(Stage::Transform, "ends-the-engine").with_hint(hint);
    Progress::Done(failed(fault))
}

pub fn unreadable(damage: impl ToString) -> Fault {
    Fault::new(Stage::Transform, "unreadable").with_hint(damage.to_string())
}

pub fn failed<T>(fault: Fault) -> Finished<T> {
    Finished {
        result: Err(fault),
        effects: Effects::default(),
    }
}

/// Waits, after a lost race for state, until it is worth running again.
pub async fn wait_for_turn(engine: &EngineState, turn: Turn) {
    let store = engine.store();
    let wait = async {
        while let Ok(Some(pause)) = store.read_async(move |t| t.wait_for_turn(turn)).await {
            tokio::time::sleep(pause).await;
        }
    };
    let _ = tokio::time::timeout(MAX_WAIT_FOR_TURN, wait).await;
}
