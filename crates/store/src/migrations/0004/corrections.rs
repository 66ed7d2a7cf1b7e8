//! Links between messages and their corrected copies. Each outlasts the message that it names.

use crate::migrations::Step;

pub const STEPS: &[Step] = &[
    Step::Schema(|d| {
        format!(
            "ALTER TABLE messages ADD COLUMN correction_of {}",
            d.integer
        )
    }),
    Step::Schema(|d| format!("ALTER TABLE messages ADD COLUMN corrected_by {}", d.integer)),
];
