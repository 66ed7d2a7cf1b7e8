//! A job keeps what it searches for, sealed, so that it can be resumed.

use crate::migrations::Step;

pub const STEPS: &[Step] = &[Step::Schema(|d| {
    format!("ALTER TABLE jobs ADD COLUMN sealed {}", d.bytes)
})];
