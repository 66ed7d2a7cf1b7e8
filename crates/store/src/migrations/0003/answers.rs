//! Tables for what scripts were told, and for their state.

use crate::migrations::Step;

pub const STEPS: &[Step] = &[];
