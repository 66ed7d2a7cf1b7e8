//! Calls that run long take turns on half of the processors, so that scripts which loop leave the
//! other half to the rest of the engine.
//!
//! A lower priority would need privileges to be undone, and on a busy machine would keep a slow
//! script from ever finishing.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

static QUEUE: LazyLock<Mutex<Queue>> = LazyLock::new(|| {
    let processors = thread::available_parallelism().map_or(1, NonZero::get);
    Mutex::new(Queue::new(processors.div_ceil(2)))
});

/// The right of a long call to run.
pub struct Turn(());

impl Turn {
    /// Blocks until it is the turn of a call that has `used` so much time. If that call `held` a
    /// turn, it keeps it unless another call is due first.
    pub fn wait(held: Option<Self>, used: Duration) -> Self {
        // The longer a call has run, the longer it lets others pass. So a script that is only a
        // little slow does not wait for each one that loops, and yet every call comes due.
        let granted = QUEUE.lock().join(Instant::now() + used);
        drop(held);
        granted
            .recv()
            .expect("a call leaves the queue only with a turn");
        Self(())
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        QUEUE.lock().give_back();
    }
}

struct Queue {
    free: usize,
    /// In the order in which they are due.
    waiting: VecDeque<(Instant, Sender<()>)>,
}

impl Queue {
    fn new(turns: usize) -> Self {
        Self {
            free: turns,
            waiting: VecDeque::new(),
        }
    }

    fn join(&mut self, due: Instant) -> Receiver<()> {
        let (grant, granted) = mpsc::channel();
        let place = self.waiting.partition_point(|(other, _)| *other <= due);
        self.waiting.insert(place, (due, grant));
        self.grant_next();
        granted
    }

    fn give_back(&mut self) {
        self.free += 1;
        self.grant_next();
    }

    fn grant_next(&mut self) {
        if self.free > 0
            && let Some((_, grant)) = self.waiting.pop_front()
        {
            self.free -= 1;
            // It cannot fail, since the call does nothing but wait for it.
            let _ = grant.send(());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_free_turn_goes_to_the_one_call_that_is_due_first() {
        let (mut queue, now) = (Queue::new(2), Instant::now());
        let calls =
            [9, 8, 7, 5, 5, 6].map(|seconds| queue.join(now + Duration::from_secs(seconds)));
        let granted = || Vec::from_iter((0..6).filter(|&call| calls[call].try_recv().is_ok()));
        assert_eq!(granted(), [0, 1]);

        for next in [3, 4, 5, 2] {
            queue.give_back();
            assert_eq!(granted(), [next]);
        }
    }
}
