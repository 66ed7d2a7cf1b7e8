//! Connections that wait for a look-up's next question.

use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// What a burst has opened is given back to the server after this long.
const MAX_IDLE: Duration = Duration::from_secs(10);

/// The one that was used last is used next, so that the others grow old and are closed.
pub struct Idle<T>(Mutex<Vec<(Instant, T)>>);

impl<T> Default for Idle<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Idle<T> {
    pub fn take(&self) -> Option<T> {
        let mut idle = self.0.lock();
        let (_, latest) = idle.pop()?;
        idle.retain(|(since, _)| since.elapsed() < MAX_IDLE);
        Some(latest)
    }

    pub fn put(&self, connection: T) {
        self.0.lock().push((Instant::now(), connection));
    }

    pub fn close_all(&self) {
        self.0.lock().clear();
    }
}
