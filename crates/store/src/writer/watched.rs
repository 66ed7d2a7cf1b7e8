//! What the writing threads share: the store, and what they have to tell about it.

use parking_lot::Mutex;

use super::problems::WriterProblems;
use crate::maintenance::LastMessageNote;
use crate::{LeaseLost, Store};
use pathways_model::Panicked;

pub struct WatchedStore {
    pub store: Store,
    pub problems: Mutex<WriterProblems>,
    pub last_message: LastMessageNote,
}

impl WatchedStore {
    pub fn new(store: Store) -> Self {
        Self {
            problems: Mutex::default(),
            last_message: LastMessageNote::of(store.path()),
            store,
        }
    }

    /// Tells health, and returns the reason.
    pub fn note_failure(&self, error: &anyhow::Error) -> String {
        let reason = format!("{error:#}");
        if error.is::<Panicked>() {
            self.problems.lock().has_panicked = true;
        }
        if !error.is::<LeaseLost>() {
            self.problems.lock().failure = Some(reason.clone());
        }
        reason
    }
}
