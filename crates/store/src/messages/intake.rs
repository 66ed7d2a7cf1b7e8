//! Storing messages as they arrive.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::Timestamp;

use super::identities::{IdentityMatch, conflict_with};
use super::new_message::NewMessage;
use crate::Transaction;
use crate::database::Sequence;
use crate::sql::{Json, Packed, Params, Sql, params};
use crate::vault::Sealed;
use pathways_model::{Fault, MessageId, MessageState};

#[derive(Clone, Debug)]
pub struct Stored {
    pub id: MessageId,
    pub received_at: Timestamp,
    pub state: MessageState,
    pub fault: Option<Fault>,
    /// Otherwise it is still in the intake journal, and its state is not known yet.
    pub is_filed: bool,
}

impl Transaction<'_> {
    pub fn store_arrivals(&mut self, arrivals: &[&NewMessage]) -> Result<Vec<Stored>> {
        if arrivals.is_empty() {
            return Ok(Vec::new());
        }
        let ids = self.reserve_ids(Sequence::Message, arrivals.len())?;
        let numbered = ids.into_iter().map(MessageId).zip(arrivals.iter().copied());
        let numbered: Vec<(MessageId, &NewMessage)> = numbered.collect();
        self.store_numbered(&numbered, &vec![self.now(); arrivals.len()])
    }

    /// Stores messages that have their ids, in that order, each as received at its time.
    pub(crate) fn store_numbered(
        &mut self,
        numbered: &[(MessageId, &NewMessage)],
        times: &[Timestamp],
    ) -> Result<Vec<Stored>> {
        let matches = self.claim_identities(numbered)?;

        let (mut messages, mut contents) = (Vec::new(), Vec::new());
        let (mut terms, mut catalog, mut all_stored) = (Vec::new(), Vec::new(), Vec::new());
        for ((&(id, arrival), matched), &time) in numbered.iter().zip(&matches).zip(times) {
            let stored = admit(id, time, arrival, matched);
            let own_terms = self.hash_terms(&arrival.terms);
            terms.push((id, own_terms.clone()));
            messages.push(self.message_row(arrival, &stored, matched, own_terms)?);
            contents.push(params![id, self.seal_message(id, arrival)?]);
            if let (Some(key), MessageState::Received) = (&arrival.catalog_key, stored.state) {
                catalog.push(params![&arrival.channel, self.hash_of_catalog_key(key), id]);
            }
            (self.count_changes).message(&arrival.channel, None, Some(stored.state));
            self.offer_message(&stored, arrival);
            all_stored.push(stored);
        }

        self.execute_each(
            Sql::insert(
                "messages (id, channel, state, received_at, changed_at, bytes, digest, terms,
                     duplicate_of, skipped_duplicate, fence, awaited_until, error, error_detail)",
            ),
            messages,
        )?;
        self.execute_each(Sql::insert("contents (id, sealed)"), contents)?;
        self.index_new_terms(&terms)?;
        self.note_indexed_paths(numbered)?;
        self.execute_each(
            "INSERT INTO catalog (channel, key, message_id) VALUES ($1, $2, $3)
             ON CONFLICT (channel, key) DO UPDATE SET message_id = excluded.message_id
             WHERE catalog.message_id < excluded.message_id",
            catalog,
        )?;
        Ok(all_stored)
    }

    /// Leaves a message whose sender waits no longer to the channel's transform stage.
    pub fn stop_awaiting(&mut self, id: MessageId) -> Result<bool> {
        let changed = self.changed_by(
            "UPDATE messages SET awaited_until = NULL WHERE id = $1 AND state = 'received'",
            params![id],
        )?;
        Ok(changed > 0)
    }

    /// Notes the paths with which new messages were read. It writes only when those have changed.
    fn note_indexed_paths(&mut self, arrivals: &[(MessageId, &NewMessage)]) -> Result<()> {
        let mut latest = BTreeMap::new();
        for (id, arrival) in arrivals {
            let paths = &arrival.indexed_paths;
            if latest.insert(&arrival.channel, paths) != Some(paths) {
                self.use_paths_from(&arrival.channel, paths, *id)?;
            }
        }
        Ok(())
    }

    fn offer_message(&mut self, stored: &Stored, arrival: &NewMessage) {
        if stored.state == MessageState::Received && arrival.awaited_for.is_none() {
            let message = || arrival.to_message(stored.id, stored.received_at);
            let offered = &mut self.memory_changes.messages;
            (self.memory.messages).offer(offered, stored.id.0, arrival.bytes(), message);
        }
    }

    fn message_row<'a>(
        &mut self,
        arrival: &'a NewMessage,
        stored: &Stored,
        matched: &IdentityMatch,
        terms: Vec<i64>,
    ) -> Result<Params<'a>> {
        let fault = stored.fault.as_ref();
        let awaited_until = arrival.awaited_for.map(|wait| self.now() + wait);
        Ok(params![
            stored.id,
            &arrival.channel,
            stored.state,
            stored.received_at,
            stored.received_at,
            arrival.payload.content.len(),
            self.seal(Sealed::Digest, stored.id.0, &[&*arrival.digest])?,
            Packed(terms),
            matched.original(),
            matches!(matched, IdentityMatch::Skipped(_)),
            matched.fence(),
            awaited_until,
            fault.map(|fault| Json(&fault.summary)),
            self.seal_detail(Sealed::MessageError, stored.id.0, fault)?,
        ])
    }
}

fn admit(
    id: MessageId,
    received_at: Timestamp,
    arrival: &NewMessage,
    matched: &IdentityMatch,
) -> Stored {
    let (state, fault) = match (&arrival.refusal, matched) {
        (Some(refusal), _) => (MessageState::Failed, Some(refusal.clone())),
        (None, IdentityMatch::Conflict(original)) => {
            (MessageState::Failed, Some(conflict_with(*original)))
        }
        (None, IdentityMatch::Skipped(_)) => (MessageState::Filtered, None),
        (None, _) => (MessageState::Received, None),
    };
    Stored {
        id,
        received_at,
        state,
        fault,
        is_filed: true,
    }
}
