//! Fewer and smaller rows for each message.

use crate::migrations::Step;

pub const STEPS: &[Step] = &[];
