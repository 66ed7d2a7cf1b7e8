//! The environment that a store belongs to.

use crate::migrations::Step;

/// It has one row, or none.
pub const STEPS: &[Step] = &[Step::Schema(|d| {
    format!("CREATE TABLE environment (name {} PRIMARY KEY)", d.text)
})];
