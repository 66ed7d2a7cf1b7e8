//! The engine's counters and the store's counts, as Prometheus reads them.

use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::Registry;

use crate::engine::metrics::{Metrics, labels};
use crate::operations::status::Status;
use pathways_model::{QueueState, SourceState};

pub fn render(metrics: &Metrics, status: &Status) -> String {
    let mut registry = Registry::with_prefix("pathways");
    metrics.register(&mut registry);
    let mut gauge = |name: &str, help: &str| {
        let family = Family::<_, Gauge>::default();
        registry.register(name, help, family.clone());
        move |pairs: &[(&'static str, &str)], value: u64| {
            family.get_or_create(&labels(pairs)).set(value as i64);
        }
    };
    let store_up = gauge("store_up", "Whether the database can be read and written");
    let source_up = gauge("source_up", "Whether the source takes messages");
    let config_ok = gauge("config_ok", "Whether the channel's files have loaded");
    let lookup_up = gauge("lookup_up", "Whether no message waits for the look-up");
    let errors = gauge("errors", "How many errors /health lists");
    let warnings = gauge("warnings", "How many warnings /health lists");
    let messages = gauge("messages", "Stored messages, by state");
    let deliveries = gauge("deliveries", "Stored deliveries, by state");
    let active = gauge("queue_active", "Whether the queue sends");
    let age = gauge("queue_age_seconds", "How long the queue's head has waited");

    store_up(&[], status.store_error.is_none().into());
    errors(&[], status.errors.len() as u64);
    warnings(&[], status.warnings.len() as u64);
    for each in &status.channels {
        let channel = ("channel", each.name.as_str());
        source_up(&[channel], (each.source == SourceState::Up).into());
        config_ok(&[channel], each.config_error.is_none().into());
        for lookup in &each.lookups {
            let name = ("lookup", lookup.name.as_str());
            lookup_up(&[channel, name], lookup.outage.is_none().into());
        }
        for (state, count) in &each.messages {
            messages(&[channel, ("state", state.into())], *count);
        }
        for queue in &each.destinations {
            let name = ("destination", queue.name.as_str());
            deliveries(&[channel, name, ("state", "blocked")], queue.blocked);
            deliveries(&[channel, name, ("state", "pending")], queue.pending);
            deliveries(&[channel, name, ("state", "retrying")], queue.retrying);
            deliveries(&[channel, name, ("state", "failed")], queue.failed);
            active(&[channel, name], (queue.state == QueueState::Active).into());
            age(&[channel, name], queue.oldest_pending_seconds.unwrap_or(0));
        }
    }
    let mut text = String::new();
    encode(&mut text, &registry).expect("writing to a string cannot fail");
    text
}
