//! Deliveries that wait for those of another destination.

use crate::migrations::Step;

pub const STEPS: &[Step] = &[
    // A `WaitsFor`, on each delivery to a destination with `after`.
    Step::Schema(|d| format!("ALTER TABLE deliveries ADD COLUMN waits_for {}", d.text)),
    // `in-order` or `set-aside`, until the delivery joins its queue.
    Step::Schema(|d| format!("ALTER TABLE deliveries ADD COLUMN outside_queue {}", d.text)),
    Step::Schema(|_| "DROP INDEX deliveries_waiting".to_owned()),
    Step::Schema(|_| {
        "CREATE INDEX deliveries_waiting ON deliveries (channel, destination, id)
         WHERE finished_at IS NULL AND awaited_until IS NULL AND outside_queue IS NULL"
            .to_owned()
    }),
    Step::Schema(|_| {
        "CREATE INDEX deliveries_outside_queue
         ON deliveries (channel, destination, outside_queue, id)
         WHERE finished_at IS NULL AND outside_queue IS NOT NULL"
            .to_owned()
    }),
];
