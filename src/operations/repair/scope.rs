//! Which messages are compared, and how.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::operations::operator::Refusal;
use crate::operations::replay::{Request, Targets};
use crate::operations::selection::Selection;
use pathways_model::MessageId;
use pathways_store::Transaction;
use pathways_store::jobs::Work;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// It may name a patient, so a job keeps it apart, sealed.
    #[serde(skip)]
    pub selection: Selection,
    /// In place of the selection.
    pub ids: Vec<MessageId>,
    /// Only these destinations. By default, all.
    pub to: Vec<String>,
    /// Whether look-ups and state are asked anew. Tables always are.
    pub fresh: bool,
}

impl Work for Scope {
    const KIND: &str = "changed-replay";
}

impl Scope {
    /// `None` unless that run is one of these, and has not finished.
    pub(super) fn of_run(transaction: &mut Transaction, run: &str) -> Result<Option<Self>> {
        let Some(job) = transaction.find_job::<Self>(run)? else {
            return Ok(None);
        };
        let selection = Selection::load(transaction, job.id)?;
        Ok(selection.map(|selection| Self {
            selection,
            ..job.work
        }))
    }

    /// A forgotten filter must not send all that has ever changed in any channel.
    pub(super) fn check(&self) -> Result<(), Refusal> {
        let text = "say which messages to compare: give their ids, or a selection such as a revision or a channel";
        match self.ids.is_empty() && self.selection.is_everything() {
            true => Err(Refusal::invalid(text)),
            false => Ok(()),
        }
    }

    pub(super) fn request(&self) -> Request {
        Request {
            resend: false,
            fresh: self.fresh,
            targets: Targets {
                to: self.to.clone(),
                only_failed: false,
            },
        }
    }
}
