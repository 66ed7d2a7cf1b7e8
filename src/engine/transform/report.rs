//! What the log and the metrics say of a message's transforms.

use std::time::Duration;

use crate::engine::metrics::labels;
use crate::engine::state::EngineState;
use pathways_store::messages::Transformed;

pub fn note_time(engine: &EngineState, channel: &str, time: Duration) {
    let timings = &engine.metrics.transform_seconds;
    (timings.get_or_create(&labels(&[("channel", channel)]))).observe(time.as_secs_f64());
}

/// Comes after the commit, since a message that runs again may not fail again.
pub fn log_failures(engine: &EngineState, channel: &str, done: &Transformed) {
    let deliveries = done.result.iter().flat_map(|routed| &routed.deliveries);
    let of_destinations = deliveries.filter_map(|planned| planned.output.as_ref().err());
    let own = done.result.as_ref().err();
    for fault in own.into_iter().chain(of_destinations) {
        let text = format_args!("message {} failed: {fault}", done.id);
        engine.log.warn(channel, &fault.summary.code, text);
    }
}
