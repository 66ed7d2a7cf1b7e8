//! Sending a corrected copy of a message. The original stays as it is, and is never sent again.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::Serialize;
use utoipa::ToSchema;

use super::obstacle::Obstacle;
use super::plan::check_queue;
use super::planner::{Planner, check_sendable};
use super::retransform::is_stored_whole;
use super::targets::{Targets, only_to, still_lacking};
use crate::config::Channel;
use crate::operations::operator::{Operator, Refusal, RefusalKind};
use crate::pipeline::{self, charset::with_resolved_charset};
use pathways_connector::Incoming;
use pathways_format::{as_edited, differences, for_editing};
use pathways_model::{
    DeliveryState, Message, MessageId, MessageState, Origin, Payload, Private, QueueName, Stage,
};
use pathways_store::Transaction;
use pathways_store::audit::Entry;
use pathways_store::messages::NewMessage;
use pathways_store::replay::{AffectedDestinations, MessageSnapshot};

const ACTION: &str = "edit";

/// A message that may be corrected, as it stood when it was opened.
pub struct Original {
    operator: Operator,
    snapshot: MessageSnapshot,
    channel: Arc<Channel>,
    message: Message,
    /// The only destinations that the copy is for.
    only_to: Option<Vec<String>>,
}

/// A copy that has been checked, and is not stored yet.
pub struct Correction<'a> {
    original: &'a Original,
    copy: NewMessage,
    pub report: CorrectionReport,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct CorrectionReport {
    /// The copy, which is a new message. Null in a dry run.
    pub id: Option<MessageId>,
    pub correction_of: MessageId,
    pub channel: String,
    /// The destinations that may be sent the copy, as its transforms decide.
    pub destinations: Vec<String>,
    pub changes: Vec<FieldChange>,
    pub notes: Vec<String>,
}

/// A value that is absent is empty.
#[derive(Serialize, ToSchema)]
pub struct FieldChange {
    pub path: String,
    pub before: String,
    pub after: String,
}

impl Original {
    /// Its content is about to be shown, so this is audited as a view.
    pub fn open(
        operator: &Operator,
        id: MessageId,
        seen_revision: Option<&str>,
        targets: &Targets,
    ) -> Result<Self> {
        let original = refusing(
            operator,
            id,
            Self::read(operator, id, seen_revision, targets),
        )?;
        operator.record_view([original.entry("view-content", "shown")])?;
        Ok(original)
    }

    fn read(
        operator: &Operator,
        id: MessageId,
        seen_revision: Option<&str>,
        targets: &Targets,
    ) -> Result<Self> {
        let snapshot = operator.store.read(|reader| reader.snapshot(id))?;
        let missing = || Refusal::not_found(format!("message {id} does not exist"));
        let snapshot = snapshot.ok_or_else(missing)?;
        check_sendable(&snapshot)?;
        let is_as_seen = seen_revision.is_none_or(|seen| seen == snapshot.revision());
        ensure!(is_as_seen, Obstacle::Changed);
        if let Some(error) = snapshot
            .own_error
            .as_ref()
            .filter(|it| !is_stored_whole(it))
        {
            return Err(Obstacle::NotWhole(error.code.clone()).into());
        }
        let planner = Planner::new(operator);
        let channel = planner.channel(&snapshot.channel)?;
        planner.require_current(&channel)?;
        let message = planner.received(id)?;
        let only_to = match targets.resolve(&snapshot, &channel)? {
            AffectedDestinations::All => only_to(&message.origin, &snapshot),
            AffectedDestinations::Only(names) => Some(with_parents(names, &channel)?),
        };
        Ok(Self {
            operator: operator.clone(),
            snapshot,
            channel,
            message,
            only_to,
        })
    }

    /// What to put before an editor, and the ending of such a file's name.
    pub fn for_editing(&self) -> Result<(Vec<u8>, &'static str), Refusal> {
        let payload = &self.message.payload;
        let text = for_editing(payload, &self.channel.reading);
        let binary = || Refusal::invalid("the message is binary; give its correction as a file");
        let extension = pathways_format::properties(payload.format).extension;
        Ok((text.ok_or_else(binary)?, extension))
    }

    /// Reads the edited message as its source would, and refuses what the source would fail.
    pub fn corrected_to(&self, edited: Vec<u8>) -> Result<Correction<'_>, Refusal> {
        let (before, reading) = (&self.message.payload, &*self.channel.reading);
        self.check_size(edited.len())?;
        let after = as_edited(before, edited, reading).map_err(|it| unusable(it.reason()))?;
        self.check_is_one_message(&after)?;
        let [old, new] = [before, &after].map(|it| with_resolved_charset(it, reading));
        let changes = differences(&old, &new).into_iter().map(|it| FieldChange {
            path: it.path,
            before: it.before.0,
            after: it.after.0,
        });
        let changes = Vec::from_iter(changes);
        if changes.is_empty() {
            let text = "nothing was changed, so nothing was sent; `pathways replay` sends a \
                        message as it is";
            return Err(RefusalKind::Conflict.because("no_change", text));
        }
        let mut destinations = self.channel.destination_names();
        destinations.retain(|name| self.only_to.as_ref().is_none_or(|only| only.contains(name)));
        Ok(Correction {
            original: self,
            copy: self.copy_with(after)?,
            report: CorrectionReport {
                id: None,
                correction_of: self.snapshot.id,
                channel: self.channel.name.clone(),
                notes: self.notes_on(&destinations),
                destinations,
                changes,
            },
        })
    }

    fn check_size(&self, bytes: usize) -> Result<(), Refusal> {
        let limit = self.channel.limits.message_size;
        match bytes <= limit.0 {
            true => Ok(()),
            false => Err(unusable(&format!(
                "it is larger than the channel's {limit}"
            ))),
        }
    }

    fn check_is_one_message(&self, edited: &Payload) -> Result<(), Refusal> {
        let count = |payload: &Payload| {
            let parts = pathways_format::split(payload.content.0.clone(), &self.channel.reading);
            parts.map_or(1, |parts| parts.len())
        };
        // A source that does not split may have taken a list as one message.
        let was_a_list = !self.was_refused_by_source() && count(&self.message.payload) > 1;
        match count(edited) {
            _ if edited.content.trim_ascii().is_empty() => Err(unusable("it is empty")),
            several @ 2.. if !was_a_list => Err(unusable(&format!("it holds {several} messages"))),
            _ => Ok(()),
        }
    }

    fn was_refused_by_source(&self) -> bool {
        (self.snapshot.own_error.as_ref()).is_some_and(|error| error.stage == Stage::Source)
    }

    fn copy_with(&self, payload: Payload) -> Result<NewMessage, Refusal> {
        let origin = Private(Origin {
            correction_of: Some(self.snapshot.id),
            only_to: self.only_to.clone(),
            ..self.message.origin.0.clone()
        });
        let mut copy = pipeline::inspect(
            &self.channel,
            Incoming {
                origin,
                ..payload.into()
            },
        );
        if let Some(fault) = &copy.refusal {
            return Err(unusable(fault.reason()));
        }
        copy.meta = self.message.meta.clone();
        // It is no duplicate of the message that it corrects.
        let own = pipeline::inspect(&self.channel, self.message.payload.clone().into()).identity;
        copy.identity
            .take_if(|it| own.is_some_and(|own| own.key == it.key));
        Ok(copy)
    }

    fn notes_on(&self, destinations: &[String]) -> Vec<String> {
        let deliveries = self.snapshot.deliveries.iter();
        let delivered = deliveries.filter(|it| it.state == DeliveryState::Delivered);
        let have_it = BTreeSet::from_iter(delivered.map(|it| &it.destination));
        let have_it = have_it.into_iter().filter(|it| destinations.contains(it));
        let note = |name| format!("{name} has taken the original, and gets the correction as well");
        let lacking = still_lacking(&self.snapshot, &self.channel, destinations);
        let lacking = lacking.into_iter().map(|name| {
            format!(
                "{name} has not taken the original, and is left out; to send it the correction \
                 later, replay the copy with --to {name}"
            )
        });
        have_it.map(note).chain(lacking).collect()
    }

    fn entry(&self, action: &str, outcome: &str) -> Entry {
        let entry = self.operator.entry(action, outcome);
        entry.message(self.snapshot.id).channel(&self.channel.name)
    }
}

impl Correction<'_> {
    /// Stores the copy, unless the original has changed or been corrected since it was opened.
    pub fn send(mut self) -> Result<CorrectionReport> {
        let Original {
            operator, snapshot, ..
        } = self.original;
        let stored = operator.store.write_messages(|writer| self.store(writer));
        refusing(operator, snapshot.id, stored)?;
        Ok(self.report)
    }

    fn store(&mut self, transaction: &mut Transaction) -> Result<()> {
        let (original, report) = (self.original, &mut self.report);
        let id = original.snapshot.id;
        let locked = transaction.lock_messages([id])?.pop();
        let (locked, now) = (locked.zip(transaction.snapshot(id)?)).ok_or(Obstacle::Missing)?;
        check_sendable(&now)?;
        ensure!(
            now.revision() == original.snapshot.revision(),
            Obstacle::Changed
        );
        for destination in &report.destinations {
            let queue = QueueName::new(&report.channel, destination);
            // A revoked destination is passed over, as for any new message.
            let note = Obstacle::catch(check_queue(transaction, queue))?;
            report
                .notes
                .extend(note.unwrap_or_else(|revoked| Some(revoked.to_string())));
        }
        let copy = transaction.store_correction(&locked, self.copy.clone())?;
        let repeats = "it has the duplicate key of another message, which `duplicates` stops";
        ensure!(copy.state == MessageState::Received, unusable(repeats));
        report.id = Some(copy.id);
        let created = original.entry(ACTION, "created").message(copy.id);
        let corrected = original.entry(ACTION, "corrected").detail("copy", copy.id);
        transaction.audit_all([
            corrected
                .detail("changes", report.changes.len())
                .detail("to", &original.only_to),
            created.detail("original", id),
        ])?;
        Ok(())
    }
}

/// Refuses a choice that leaves out a parent, since its children would then get nothing.
fn with_parents(names: BTreeSet<String>, channel: &Channel) -> Result<Vec<String>, Refusal> {
    for child in channel
        .destinations
        .iter()
        .filter(|it| names.contains(&it.name))
    {
        if let Some(parent) = child.after.iter().find(|it| !names.contains(*it)) {
            return Err(Refusal::invalid(format!(
                "{} goes after {parent}, so {parent} must be sent the correction too",
                child.name
            )));
        }
    }
    Ok(names.into_iter().collect())
}

fn unusable(why: &str) -> Refusal {
    let text = format!("the correction was not sent: {why}");
    RefusalKind::Conflict.because("bad_correction", text)
}

/// Turns an obstacle into a refusal, and audits that.
fn refusing<T>(operator: &Operator, id: MessageId, result: Result<T>) -> Result<T> {
    let result = Obstacle::refuse(&format!("message {id}"), result);
    operator.audit_refusal(result, operator.entry(ACTION, "refused").message(id))
}
