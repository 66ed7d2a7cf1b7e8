//! The queues that runs have paused, and which run may let each go on.
//!
//! A run that was stopped has left wrong outputs in its queues. Only a run of the same scope repairs
//! those, so no other ends its pauses.

use anyhow::Result;

use super::scope::Scope;
use crate::operations::replay::Pause;
use pathways_model::QueueName;
use pathways_store::Transaction;

/// A queue that is sending wrong outputs would stay ahead of the run, and send them all.
pub const PAUSE: Pause = Pause("its waiting outputs are being repaired");

const RESUME: &str = "pathways replay --resume ";

pub fn command_to_resume(run: i64) -> String {
    format!("{RESUME}{run}")
}

/// The paused queues of a scope's channel.
#[derive(Default)]
pub struct Pauses {
    pub own: Vec<QueueName>,
    /// One for each queue that another run has paused.
    pub notes: Vec<String>,
}

impl Pauses {
    pub fn read(transaction: &mut Transaction, scope: &Scope) -> Result<Self> {
        let (mut pauses, channel) = (Self::default(), scope.selection.channel.as_ref());
        for (queue, status) in transaction.queue_statuses()? {
            let is_in_scope = channel.is_none_or(|it| *it == queue.channel);
            let Some(command) = PAUSE.command_of(&status).filter(|_| is_in_scope) else {
                continue;
            };
            match Scope::of_run(transaction, command.trim_start_matches(RESUME))? {
                Some(other) if other != *scope => pauses.notes.push(format!(
                    "{queue} stays paused for another repair; if that was stopped, run `{command}`"
                )),
                _ => pauses.own.push(queue),
            }
        }
        Ok(pauses)
    }
}
