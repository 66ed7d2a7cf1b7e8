//! Outputs that go to their destination together. A batch holds no content of its own.

use crate::migrations::Step;

pub const STEPS: &[Step] = &[
    // `digest` is a keyed hash of its name and bytes, and `upload` an `Upload`. While `handed_over`
    // is set, the receiver may have it.
    Step::Schema(|d| {
        format!(
            "CREATE TABLE batches (
                 id {integer} PRIMARY KEY,
                 channel {text} NOT NULL,
                 destination {text} NOT NULL,
                 state {text} NOT NULL,
                 event_id {text} NOT NULL,
                 day {text} NOT NULL,
                 closed_at {integer} NOT NULL,
                 finished_at {integer},
                 outputs {integer} NOT NULL DEFAULT 0,
                 first_message {integer},
                 last_message {integer},
                 attempts {integer} NOT NULL DEFAULT 0,
                 digest {bytes},
                 path {text},
                 upload {text},
                 handed_over {integer} NOT NULL DEFAULT 0
             )",
            text = d.text,
            integer = d.integer,
            bytes = d.bytes,
        )
    }),
    Step::Schema(|_| {
        "CREATE INDEX batches_unfinished ON batches (channel, destination, id)
         WHERE finished_at IS NULL"
            .to_owned()
    }),
    Step::Schema(|d| format!("ALTER TABLE deliveries ADD COLUMN batch_id {}", d.integer)),
    Step::Schema(|_| {
        "CREATE INDEX deliveries_by_batch ON deliveries (batch_id, id) WHERE batch_id IS NOT NULL"
            .to_owned()
    }),
    // A `BatchPlan`, on each queue that sends batches.
    Step::Schema(|d| format!("ALTER TABLE queues ADD COLUMN batch_plan {}", d.text)),
    // The last of the deliveries that an operator has asked to be sent now.
    Step::Schema(|d| format!("ALTER TABLE queues ADD COLUMN batch_asked {}", d.integer)),
];
