//! What this process has done since it started. What is stored is counted by the store.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type Labels = Vec<(&'static str, String)>;
type Timings = Family<Labels, Histogram, fn() -> Histogram>;

pub struct Metrics {
    pub received: Family<Labels, Counter>,
    pub incidents: Family<Labels, Counter>,
    pub attempts: Family<Labels, Counter>,
    pub lookups: Family<Labels, Counter>,
    pub worker_restarts: Family<Labels, Counter>,
    pub store_seconds: Timings,
    pub transform_seconds: Timings,
    pub lookup_seconds: Timings,
    pub send_seconds: Timings,
}

pub fn labels(pairs: &[(&'static str, &str)]) -> Labels {
    let owned = |&(name, value): &(&'static str, &str)| (name, value.to_owned());
    pairs.iter().map(owned).collect()
}

impl Default for Metrics {
    fn default() -> Self {
        let timings = || {
            Timings::new_with_constructor(|| Histogram::new(exponential_buckets(0.00025, 4.0, 9)))
        };
        Self {
            received: Family::default(),
            incidents: Family::default(),
            attempts: Family::default(),
            lookups: Family::default(),
            worker_restarts: Family::default(),
            store_seconds: timings(),
            transform_seconds: timings(),
            lookup_seconds: timings(),
            send_seconds: timings(),
        }
    }
}

impl Metrics {
    pub fn received_by(&self, channel: &str) -> u64 {
        let counter = self.received.get(&labels(&[("channel", channel)]));
        counter.map_or(0, |counter| counter.get())
    }

    /// `outcome` is `delivered`, `retried` or `failed`.
    pub fn attempts_of(&self, channel: &str, destination: &str, outcome: &str) -> u64 {
        let labels = labels(&[
            ("channel", channel),
            ("destination", destination),
            ("outcome", outcome),
        ]);
        self.attempts.get(&labels).map_or(0, |it| it.get())
    }

    pub fn register(&self, registry: &mut Registry) {
        registry.register("received", "Messages stored", self.received.clone());
        let help = "Connections and requests that left no message";
        registry.register("source_incidents", help, self.incidents.clone());
        let help = "Delivery attempts, by outcome";
        registry.register("attempts", help, self.attempts.clone());
        let help = "Questions that scripts asked, by outcome";
        registry.register("lookups", help, self.lookups.clone());
        let help = "Workers that stopped on a fault in Pathways";
        registry.register("worker_restarts", help, self.worker_restarts.clone());
        let help = "From reading a message to its synced commit";
        registry.register("store_seconds", help, self.store_seconds.clone());
        let help = "All transforms of one message";
        registry.register("transform_seconds", help, self.transform_seconds.clone());
        let help = "One question to a look-up, with its wait for a connection";
        registry.register("lookup_seconds", help, self.lookup_seconds.clone());
        let help = "One delivery attempt";
        registry.register("send_seconds", help, self.send_seconds.clone());
    }
}
