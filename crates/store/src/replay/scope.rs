//! Which of the selected messages a bulk recovery takes: those that have not changed since its count.

use anyhow::Result;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Transaction;
use crate::sql::{params, select};
use pathways_model::{MessageId, MessageState};

/// It is stored unsealed, and so has none of the values that the selection searches for.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Scope {
    pub channel: Option<String>,
    #[serde(default = "failed")]
    pub status: Option<MessageState>,
    /// Only messages whose delivery to this destination failed.
    pub destination: Option<String>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
    pub up_to: MessageId,
    /// A message that has changed since is left out.
    pub unchanged_since: Timestamp,
    /// So is one that was replayed after this audit entry, whatever the clock says.
    #[serde(default)]
    pub last_entry: i64,
}

fn failed() -> Option<MessageState> {
    Some(MessageState::Failed)
}

impl Transaction<'_> {
    /// Those of these messages that are still in the scope, each with its channel.
    pub fn still_in_scope(
        &mut self,
        ids: &[MessageId],
        scope: &Scope,
    ) -> Result<Vec<(MessageId, String)>> {
        let status = scope.status.map_or("", <&str>::from);
        let destination = scope.destination.as_deref().unwrap_or_default();
        let (counted, entry) = (scope.unchanged_since, scope.last_entry);
        // A message that has failed at one destination changes with each attempt at the others.
        // `|| ''` keeps the planner off the index of actions.
        self.query_all(
            select!(
                [id, status, destination, counted, entry],
                "SELECT m.id, m.channel FROM messages m
                 WHERE m.id = {id} AND ({status} = '' OR m.state = {status})
                     AND ({destination} = '' OR EXISTS (SELECT 1 FROM deliveries d
                         WHERE d.message_id = m.id AND d.destination = {destination}
                             AND d.state = 'failed'))
                     AND (m.changed_at < {counted} OR (m.state = 'failed' AND m.error IS NULL))
                     AND NOT EXISTS (SELECT 1 FROM deliveries d WHERE d.message_id = m.id
                         AND d.state = 'failed' AND d.finished_at >= {counted})
                     AND NOT EXISTS (SELECT 1 FROM audit a
                         WHERE a.message_id = m.id AND a.id > {entry} AND a.outcome <> 'refused'
                             AND a.action || '' IN ('replay', 'resend', 'resubmit'))"
            ),
            (ids.iter()).map(|&id| params![id, status, destination, counted, entry]),
        )
    }

    /// A time after every failure so far, also when the clock has been set back since one.
    pub fn after_every_failure(&mut self) -> Result<Option<Timestamp>> {
        let latest: Option<(Option<Timestamp>, Option<Timestamp>)> = self.query_one(
            "SELECT (SELECT MAX(finished_at) + 1 FROM deliveries WHERE state = 'failed'),
                 (SELECT MAX(changed_at) + 1 FROM messages
                  WHERE state = 'failed' AND error IS NOT NULL)",
            params![],
        )?;
        Ok(latest.and_then(|(outbound, inbound)| outbound.max(inbound)))
    }
}
