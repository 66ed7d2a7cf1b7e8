//! An open destination, and the time limit that the engine puts on each attempt.

use std::future::pending;
use std::time::Duration;

use async_trait::async_trait;
use jiff::Timestamp;
use tokio::time::{Instant, timeout_at};

use crate::BatchFiles;
use pathways_format::{Charset, Values};
use pathways_model::{
    BatchLabel, Ending, EventId, LateRefusal, MessageId, Meta, Payload, Private, Sent, TakenEntries,
};

/// How long after its deadline an attempt is cut off. It lets the connector's own account of a
/// timeout, which names the step that hung, come first.
const GRACE: Duration = Duration::from_secs(2);

/// One output on its way, with the grant already applied.
#[derive(Clone, Debug)]
pub struct Outgoing {
    pub message_id: MessageId,
    pub event_id: EventId,
    pub received_at: Timestamp,
    pub payload: Payload,
    pub meta: Private<Meta>,
    /// The message as it was received. Given only to a destination whose templates hold paths.
    pub received: Option<Payload>,
    /// It came by MLLP and no transform touched it, so even its line ends must stay.
    pub verbatim: bool,
    /// The entries of a FHIR batch that the receiver took in earlier attempts.
    pub taken: TakenEntries,
    /// Set when it is a whole batch, which is already in the destination's character set. The
    /// message is then that of its first output.
    pub batch: Option<BatchLabel>,
}

impl Outgoing {
    /// What a template is filled from.
    pub fn values(&self) -> Values<'_> {
        Values {
            message_id: self.message_id,
            event_id: &self.event_id,
            received_at: self.received_at,
            meta: &self.meta,
            output: &self.payload,
            received: self.received.as_ref(),
            batch: self.batch,
        }
    }
}

/// The payload in a destination's `charset`, if it has one.
pub(crate) fn encoded(payload: &Payload, charset: Option<Charset>) -> Result<Payload, Ending> {
    match charset {
        Some(charset) => pathways_format::transcode(payload, charset)
            .map_err(|fault| Ending::unsendable("unencodable", fault.reason())),
        None => Ok(payload.clone()),
    }
}

/// A way to one receiver. It connects when it needs to, and never retries.
///
/// Up to `concurrency` sends run at once. A send that is dropped half-way must leave nothing that a
/// later one could take for its own answer.
#[async_trait]
pub trait Destination: Send + Sync {
    /// Makes one attempt. One that outlasts `deadline` is dropped, and counts as possibly delivered.
    /// So a step before which nothing can have reached the receiver, such as connecting, should
    /// give up at `deadline` and end as [`Ending::Unsent`].
    async fn send(&self, outgoing: &Outgoing, deadline: Instant) -> Sent;

    /// Checks the way to the receiver without sending it a patient.
    async fn test(&self, deadline: Instant) -> Sent;

    /// Waits for refusals of sends that have ended as delivered. None is lost if the wait is given up.
    async fn late_refusals(&self) -> Vec<LateRefusal> {
        pending().await
    }

    /// How it writes a batch, if its batches are files.
    fn batch_files(&self) -> Option<&dyn BatchFiles> {
        None
    }

    /// What an output adds to a batch: all of it, unless the receiver has taken a part already.
    fn untaken(&self, outgoing: &Outgoing) -> Payload {
        outgoing.payload.clone()
    }

    /// How the send of one output in a batch ended. `part` is how the batch's ended, with only the
    /// part of the reply that answers this output.
    fn judge_part(&self, _member: &Outgoing, part: Sent) -> Sent {
        part
    }
}

impl dyn Destination + '_ {
    /// One attempt, bounded in time whatever the connector does.
    pub async fn send_within(&self, outgoing: &Outgoing, timeout: Duration) -> Sent {
        within(timeout, |deadline| self.send(outgoing, deadline)).await
    }

    pub async fn test_within(&self, timeout: Duration) -> Sent {
        within(timeout, |deadline| self.test(deadline)).await
    }
}

async fn within<F>(timeout: Duration, attempt: impl FnOnce(Instant) -> F) -> Sent
where
    F: Future<Output = Sent>,
{
    let deadline = Instant::now() + timeout;
    let ended = timeout_at(deadline + GRACE, attempt(deadline)).await;
    ended.unwrap_or_else(|_| {
        let hint = "the attempt did not end in time; check the receiver, or raise `timeout`";
        Ending::unclear("timeout", hint).into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    impl Outgoing {
        /// Message 7, with the event id `evt_7` and this as `meta.value`.
        pub(crate) fn with_value(value: &str) -> Self {
            let content = pathways_model::Content::new("text");
            Self {
                message_id: MessageId(7),
                event_id: EventId("evt_7".to_owned()),
                received_at: Timestamp::UNIX_EPOCH,
                payload: Payload::new(content, pathways_model::Format::Text),
                meta: Private(Meta::from_iter([("value".to_owned(), value.to_owned())])),
                received: None,
                verbatim: false,
                taken: TakenEntries::default(),
                batch: None,
            }
        }
    }

    #[tokio::test]
    async fn an_attempt_that_ignores_its_deadline_is_cut_off_and_may_have_acted() {
        let sent = within(Duration::ZERO, |_| pending()).await;
        assert!(matches!(
            sent.ending,
            Ending::Unclear {
                code: "timeout",
                ..
            }
        ));
    }

    #[tokio::test]
    async fn an_attempt_that_gives_up_at_its_deadline_keeps_its_own_ending() {
        let unsent = || Ending::unsent("connect-timeout", "no answer");
        let attempt = async |deadline| {
            tokio::time::sleep_until(deadline).await;
            unsent().into()
        };
        let sent = within(Duration::from_millis(10), attempt).await;
        assert_eq!(sent.ending, unsent());
    }
}
