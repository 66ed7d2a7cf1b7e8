//! Locking messages, and changing their states.

use anyhow::Result;

use crate::Transaction;
use crate::sql::{Json, Lock, each_id, params, row, select, update};
use crate::vault::Sealed;
use pathways_model::{
    ConfigRevision, ContentPolicy, DeliveryState, Fault, MessageId, MessageState,
};

row! {
    /// A message that this transaction may change, with its deliveries.
    #[derive(Clone, Debug)]
    pub struct Locked {
        pub id: MessageId,
        pub channel: String,
        pub state: MessageState,
        /// Whether its source or its transform failed. Its deliveries then do not decide its state.
        pub has_own_error: bool,
    }
}

impl Transaction<'_> {
    /// Locks those that exist, each once, in order of id, so that two writers cannot deadlock.
    pub fn lock_messages(
        &mut self,
        ids: impl IntoIterator<Item = MessageId>,
    ) -> Result<Vec<Locked>> {
        let mut ids = Vec::from_iter(ids);
        ids.sort_unstable();
        ids.dedup();
        self.query_all(
            select!(
                [id],
                Lock::Update,
                "SELECT id, channel, state, error IS NOT NULL FROM messages WHERE id = {id}"
            ),
            each_id(&ids),
        )
    }

    pub(crate) fn set_states(&mut self, changes: &[(&Locked, MessageState)]) -> Result<()> {
        self.count_states(changes);
        let now = self.now();
        self.execute_each(
            update!(
                "messages",
                [state, now],
                "state = {state}, changed_at = {now}, version = version + 1"
            ),
            (changes.iter()).map(|(message, state)| params![message.id, *state, now]),
        )
    }

    /// As `set_states`, with the revision that transformed them in the same statement.
    pub(crate) fn set_transformed(
        &mut self,
        changes: &[(&Locked, MessageState)],
        revision: &ConfigRevision,
    ) -> Result<()> {
        self.count_states(changes);
        let now = self.now();
        self.execute_each(
            update!(
                "messages",
                [state, now, revision],
                "state = {state}, changed_at = {now}, version = version + 1, revisions = {revision}"
            ),
            (changes.iter()).map(|(message, state)| params![message.id, *state, now, &revision.0]),
        )
    }

    fn count_states(&mut self, changes: &[(&Locked, MessageState)]) {
        for (message, state) in changes {
            (self.count_changes).message(&message.channel, Some(message.state), Some(*state));
        }
    }

    /// Fails a message for a fault of its own, as opposed to one of a delivery.
    pub fn fail_message(&mut self, message: &Locked, fault: &Fault) -> Result<()> {
        let detail = self.seal_detail(Sealed::MessageError, message.id.0, Some(fault))?;
        self.execute(
            "UPDATE messages SET error = $2, error_detail = $3 WHERE id = $1",
            params![message.id, Json(&fault.summary), detail],
        )?;
        self.set_states(&[(message, MessageState::Failed)])
    }

    /// Gives messages whose deliveries have changed the states that follow, and returns those.
    pub(crate) fn settle(&mut self, messages: &[Locked]) -> Result<Vec<MessageState>> {
        let deliveries = self.settle_deliveries(messages)?;
        let state_of = |(message, deliveries): (&Locked, Vec<DeliveryState>)| {
            let derived = MessageState::of_deliveries(deliveries);
            if message.has_own_error && derived != MessageState::Failed {
                return message.state;
            }
            derived
        };
        let states = Vec::from_iter(messages.iter().zip(deliveries).map(state_of));
        self.set_states(&Vec::from_iter(messages.iter().zip(states.iter().copied())))?;
        Ok(states)
    }

    /// Settles messages, and drops the content of those that are delivered if the policy says so.
    pub(crate) fn settle_and_drop(
        &mut self,
        messages: &[Locked],
        content: ContentPolicy,
    ) -> Result<()> {
        let states = self.settle(messages)?;
        if content == ContentPolicy::DropAfterDelivery {
            let settled = messages.iter().zip(states);
            let delivered = settled.filter(|(_, state)| *state == MessageState::Delivered);
            self.drop_content(&Vec::from_iter(delivered.map(|(message, _)| message.id)))?;
        }
        Ok(())
    }

    /// The states of each message's current deliveries, once those that wait for others have
    /// followed them.
    fn settle_deliveries(&mut self, messages: &[Locked]) -> Result<Vec<Vec<DeliveryState>>> {
        let rows: Vec<Vec<(DeliveryState, bool)>> = self.query_each(
            select!(
                [message],
                "SELECT state, outside_queue IS NOT NULL FROM deliveries
                 WHERE message_id = {message} AND superseded = 0"
            ),
            messages.iter().map(|message| params![message.id]),
        )?;
        let has_outside = |own: &[(DeliveryState, bool)]| own.iter().any(|row| row.1);
        let in_sequence = (messages.iter().zip(&rows)).filter(|(_, own)| has_outside(own));
        let in_sequence = Vec::from_iter(in_sequence.map(|(message, _)| message));
        let mut followed = self.follow_parents(&in_sequence)?.into_iter();
        let states = rows.iter().map(|own| match has_outside(own) {
            true => followed.next().unwrap_or_default(),
            false => own.iter().map(|(state, _)| *state).collect(),
        });
        Ok(states.collect())
    }
}
