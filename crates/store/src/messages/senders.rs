//! What a sender that waited for the transform was told, which decides what becomes of a repeat.

use anyhow::Result;

use crate::Transaction;
use crate::records::RunCause;
use crate::sql::{each_id, params, select};
use pathways_model::record::{Record, Rejection};
use pathways_model::{Answer, Fault, MessageId, MessageState};

pub enum FirstAnswer {
    /// The transform has not finished.
    Pending,
    /// The record holds what the transform said, if it said anything.
    Given(Record),
    /// The message failed, or its sender was asked to send it again. A repeat is judged anew.
    Void,
}

/// True of a message whose sender waited, and heard that it had failed.
const FAILED_FOR_SENDER: &str = "awaited_until IS NOT NULL AND error IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM deliveries WHERE message_id = messages.id)";

impl Transaction<'_> {
    pub fn first_answer(&mut self, id: MessageId) -> Result<FirstAnswer> {
        let row: Option<(MessageState, bool)> = self.query_one(
            &format!(
                "SELECT state, {FAILED_FOR_SENDER} FROM messages
                 WHERE id = $1 AND awaited_until IS NOT NULL"
            ),
            params![id],
        )?;
        match row {
            None => Ok(FirstAnswer::Given(Record::default())),
            Some((_, true)) => Ok(FirstAnswer::Void),
            Some((MessageState::Received, _)) => Ok(FirstAnswer::Pending),
            Some((state, _)) => self.recorded_answer(id, state == MessageState::Rejected),
        }
    }

    fn recorded_answer(&mut self, id: MessageId, is_rejected: bool) -> Result<FirstAnswer> {
        let runs = match self.load_runs(id)? {
            Ok(runs) => runs,
            Err(_) if is_rejected => return Ok(FirstAnswer::Void),
            Err(_) => Vec::new(),
        };
        let first = (runs.into_iter()).find(|run| run.occasion.cause == RunCause::Received);
        let record = first.map(|run| run.record).unwrap_or_default();
        Ok(match record.rejection() {
            // A replay has since taken the message.
            Some(_) if !is_rejected => FirstAnswer::Given(Record::default()),
            Some(rejection) if asks_to_send_again(rejection) => FirstAnswer::Void,
            _ => FirstAnswer::Given(record),
        })
    }

    /// Whether its sender was told that it failed, or to send it again.
    pub fn is_left_to_sender(&mut self, id: MessageId) -> Result<bool> {
        Ok(matches!(self.first_answer(id)?, FirstAnswer::Void))
    }

    /// The answer to the message of which this one was skipped as a repeat.
    pub fn answer_to_original(&mut self, repeat: MessageId) -> Result<FirstAnswer> {
        let original = self.snapshot(repeat)?.and_then(|it| it.skipped_for);
        original.map_or(Ok(FirstAnswer::Void), |id| self.first_answer(id))
    }

    /// Whether the holder of a duplicate key leaves it to a new message. A sender that was refused
    /// may correct its message and keep the control id.
    pub(super) fn gives_up_key(
        &mut self,
        holder: MessageId,
        is_same_content: bool,
    ) -> Result<bool> {
        Ok(match self.first_answer(holder)? {
            FirstAnswer::Pending => false,
            FirstAnswer::Given(record) => record.rejection().is_some() && !is_same_content,
            FirstAnswer::Void => true,
        })
    }

    /// Once a refused message is gone, its key would have a repeat acknowledged and skipped.
    pub(super) fn release_keys_of_refused(&mut self, ids: &[MessageId]) -> Result<()> {
        let refused: Vec<(String, MessageId)> = self.query_all(
            select!(
                [id],
                "SELECT channel, id FROM messages WHERE id = {id} AND fence IS NOT NULL
                 AND (state = 'rejected' AND awaited_until IS NOT NULL OR {FAILED_FOR_SENDER})"
            ),
            each_id(ids),
        )?;
        for (channel, id) in refused {
            self.forget_keys(&channel, &[id])?;
        }
        Ok(())
    }

    /// Fails those of the messages that have not been transformed.
    pub fn fail_if_received(&mut self, ids: Vec<MessageId>, fault: &Fault) -> Result<()> {
        for message in self.lock_messages(ids)? {
            if message.state == MessageState::Received {
                self.fail_message(&message, fault)?;
            }
        }
        Ok(())
    }
}

fn asks_to_send_again(rejection: &Rejection) -> bool {
    let answers = [
        rejection.code.map(Answer::Ack),
        rejection.status.map(Answer::Status),
    ];
    answers.into_iter().flatten().any(Answer::is_temporary)
}
