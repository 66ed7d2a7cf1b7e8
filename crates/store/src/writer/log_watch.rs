//! Folding SQLite's log on a thread of its own, so that no acknowledgement waits for that.

use std::time::Duration;

use super::commit::Committer;

/// A busy engine writes a few hundred pages in this time.
const WHILE_BUSY: Duration = Duration::from_millis(20);
const WHILE_IDLE: Duration = Duration::from_millis(200);

/// Runs until the backlog is closed.
pub fn run(committer: &Committer) {
    let (store, backlog) = (committer.store(), &committer.backlog);
    let mut pause = WHILE_IDLE;
    let mut commits_seen = backlog.small_commits();
    while !backlog.closes_within(pause) {
        let commits = backlog.small_commits();
        let is_busy = commits > commits_seen || committer.journaling.has_unfiled();
        (commits_seen, pause) = (commits, if is_busy { WHILE_BUSY } else { WHILE_IDLE });
        if is_busy {
            store.fold_log_if_long();
        }
    }
}
