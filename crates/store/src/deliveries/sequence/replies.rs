//! What receivers replied, for the scripts that are given replies.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::Transaction;
use crate::messages::StoredReply;
use crate::sql::params;
use crate::vault::Opened;
use pathways_model::{DeliveryId, DeliveryState, EventId, MessageId};

/// By parent: each of its outputs' event ids, in order, with the reply that delivered it.
pub type ParentReplies = BTreeMap<String, Vec<(EventId, StoredReply)>>;

impl Transaction<'_> {
    /// A delivery's place among its message's outputs for its destination.
    pub fn place_of(&mut self, id: DeliveryId) -> Result<Option<u32>> {
        self.query_one("SELECT place FROM deliveries WHERE id = $1", params![id])
    }

    /// Those of the parents that have been delivered all of the message.
    pub fn parent_replies(
        &mut self,
        message: MessageId,
        parents: &[String],
    ) -> Result<Opened<ParentReplies>> {
        let rows: Vec<(DeliveryId, String, DeliveryState, EventId, Option<String>)> = self.query(
            "SELECT id, destination, state, event_id, a.reply FROM deliveries d
             LEFT JOIN attempts a ON a.delivery_id = d.id AND a.number = d.attempts
             WHERE message_id = $1 AND superseded = 0 ORDER BY place, id",
            params![message],
        )?;
        let is_delivered = |parent: &str| {
            let mut own = rows.iter().filter(|row| row.1 == parent);
            own.all(|row| row.2 == DeliveryState::Delivered)
        };
        let mut replies = ParentReplies::new();
        for (id, parent, _, event_id, answer) in &rows {
            if !parents.contains(parent) || !is_delivered(parent) {
                continue;
            }
            let mut reply = match self.load_reply(*id)?.transpose() {
                // A send that got no reply leaves in place the refusal of an attempt before it.
                Ok(reply) => reply.filter(|it| !it.is_refusal).unwrap_or_default(),
                Err(damage) => return Ok(Err(damage)),
            };
            reply.code = answer.as_ref().and_then(|answer| answer.parse().ok());
            let own = replies.entry(parent.clone()).or_default();
            own.push((event_id.clone(), reply));
        }
        Ok(Ok(replies))
    }
}
