//! Deliveries that wait for those of another destination.

use crate::migrations::Step;

pub const STEPS: &[Step] = &[];
