//! What the engine does for a source: it stores messages and checkpoints, and reports health.

use std::sync::Arc;

use futures_util::future::BoxFuture;

use pathways_format::{Charset, Reading};
use pathways_model::record::{Rejection, Response};
use pathways_model::{Answer, ContentPolicy, Fault, MessageId, Origin, Payload, Private, Size};

/// One message, as a source read it.
#[derive(Clone, Debug)]
pub struct Incoming {
    pub payload: Payload,
    pub origin: Private<Origin>,
    /// Why the source could not take it whole. It is then stored as failed, for an operator to see.
    pub refusal: Option<Fault>,
    /// The sender's own name for it, which is the default key for duplicates: a `webhook-id`.
    pub identity: Option<Private<String>>,
}

impl From<Payload> for Incoming {
    fn from(payload: Payload) -> Self {
        Self {
            payload,
            origin: Private::default(),
            refusal: None,
            identity: None,
        }
    }
}

/// How far a source has come in something that it could read again, such as a file.
#[derive(Clone, Debug)]
pub struct Checkpoint {
    /// Names the thing within its channel. Only a keyed hash of it is stored.
    pub key: Private<Vec<u8>>,
    pub position: i64,
}

/// Stands for one message in something that a source could read again, such as a table.
pub type Fingerprint = Private<[u8; 32]>;

/// Proof that a message is stored and synced.
#[derive(Clone, Debug)]
pub struct Receipt {
    pub id: MessageId,
    pub disposition: Disposition,
}

#[derive(Clone, Debug)]
pub enum Disposition {
    /// It will be processed, or it repeats one that was.
    Accepted,
    /// It is stored as failed, and sending it again would not help.
    Refused(Fault),
    /// The `respond` destination answered.
    Replied(Relayed),
    /// The `respond` destination gave no answer. The sender owns the retry.
    Unanswered(Fault),
    /// The transform rejected it, or has a reply of its own, or both.
    Scripted(Box<Scripted>),
    /// The transform could not finish while the sender waited. The sender owns the retry.
    GivenUp(Fault),
}

/// What a transform has to say to the sender.
#[derive(Clone, Debug)]
pub struct Scripted {
    pub rejection: Option<Rejection>,
    /// It takes the place of the usual answer, also of that to a rejection.
    pub response: Option<Response>,
    /// That of the message.
    pub charset: Option<Charset>,
}

/// The answer of the `respond` destination, for the sender.
#[derive(Clone, Debug)]
pub struct Relayed {
    pub is_delivered: bool,
    /// What decided that: an acknowledgement code, or an HTTP status.
    pub answer: Option<Answer>,
    pub status: Option<u16>,
    /// Those of an HTTP reply, with their names in lower case.
    pub headers: Private<Vec<(String, String)>>,
    /// None if it could not be read.
    pub body: Option<Payload>,
}

impl Relayed {
    pub const BODY_LOST: &str = "the destination's reply was cut off or too large";
}

/// Nothing was stored. The engine has reported why; the sender must try again.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("the message could not be stored; send it again later")]
pub struct Unavailable;

/// How a source is doing, for `/health`. The texts quote no content and no file name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SourceHealth {
    Up,
    /// It takes messages, but something needs an operator.
    Degraded(String),
    Down(String),
}

/// The channel behind a source. A reload may change its answers while the source keeps running.
pub trait Intake: Send + Sync {
    fn channel(&self) -> &str;

    fn reading(&self) -> Arc<Reading>;

    fn size_limit(&self) -> Size;

    /// Whether the channel keeps content once it is delivered.
    fn content_policy(&self) -> ContentPolicy;

    /// Whether a destination's reply is the answer, which can be that to only one message.
    fn relays(&self) -> bool;

    /// Stores the messages in order, with the checkpoint, in one synced commit. It checks that each
    /// can be read as the channel's format. There is one receipt for each.
    fn accept(
        &self,
        messages: Vec<Incoming>,
        checkpoint: Option<Checkpoint>,
    ) -> BoxFuture<'_, Result<Vec<Receipt>, Unavailable>>;

    /// The position last committed under a checkpoint's key.
    fn position(&self, key: &[u8]) -> BoxFuture<'_, Result<Option<i64>, Unavailable>>;

    /// Drops a checkpoint whose thing can no longer be read again.
    fn forget(&self, key: &[u8]) -> BoxFuture<'_, Result<(), Unavailable>>;

    /// Stores, in order, the messages whose fingerprints the channel does not hold, and from the
    /// same commit on holds those too.
    fn accept_once(
        &self,
        messages: Vec<(Fingerprint, Incoming)>,
    ) -> BoxFuture<'_, Result<(), Unavailable>>;

    /// Lets go of the fingerprints of messages that can no longer be read again.
    fn release(&self, fingerprints: Vec<Fingerprint>) -> BoxFuture<'_, Result<(), Unavailable>>;

    /// Lets go of every fingerprint and checkpoint.
    fn release_all(&self) -> BoxFuture<'_, Result<(), Unavailable>>;

    /// Says how the source is doing now. A change is logged.
    fn report(&self, health: SourceHealth);

    /// Counts and logs something that left no message behind, such as a refused connection.
    fn incident(&self, code: &'static str, text: &str);
}
