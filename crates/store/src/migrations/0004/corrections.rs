//! Links between messages and their corrected copies.

use crate::migrations::Step;

pub const STEPS: &[Step] = &[];
