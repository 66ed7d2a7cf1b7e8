//! What a format must provide to answer its senders, over any connector that carries it.

use bytes::Bytes;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::Charset;
use pathways_model::{MessageId, Payload, Private, Violation};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Acknowledge {
    /// Those that MSH-15 and MSH-16 ask for.
    #[default]
    Auto,
    /// Only the first of those, for a sender that asks for two and reads one.
    Once,
    /// AA for every message that is stored, even as failed.
    Always,
    /// None.
    Never,
    /// One, even if the message asks for none, since HTTP has a response for every request.
    #[serde(skip)]
    AsResponse,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verdict {
    #[default]
    Accepted,
    /// Sending it again would not help.
    Refused,
    /// It should be sent again later.
    Unavailable,
}

/// What became of a message.
#[derive(Clone, Default)]
pub struct Outcome {
    /// The answer's own control number follows from it. None if no message was stored.
    pub id: Option<MessageId>,
    pub verdict: Verdict,
    /// Why the message was not accepted, or else a warning. It may quote the message.
    pub reason: Option<String>,
    /// The rules that the message breaks, if that is the reason.
    pub violations: Vec<Violation>,
    /// The sender's character set, for a reason that goes beyond ASCII.
    pub charset: Option<Charset>,
    /// Whether it was taken into the store, and then refused by its transform or by `validate`.
    pub is_rejected: bool,
    /// The reply that `respond` gives, which takes the place of an acknowledgement.
    pub reply: Option<Private<Bytes>>,
    pub sequence_number: Option<i64>,
}

impl Outcome {
    pub fn accepted(id: Option<MessageId>) -> Self {
        Self {
            id,
            ..Self::default()
        }
    }

    pub fn with(mut self, verdict: Verdict, reason: &str) -> Self {
        (self.verdict, self.reason) = (verdict, Some(reason.to_owned()));
        self
    }
}

/// Each method is given bytes that may not decode or be well formed, since those are answered too.
pub trait Acknowledgements: Sync {
    /// Whether the bytes start with a header that an answer could refer to.
    fn has_header(&self, message: &[u8]) -> bool;

    /// Whether the bytes start with the headers of a batch, which is then answered as one.
    fn has_envelope(&self, transmission: &[u8]) -> bool;

    /// Whether the message answers another, and so is not forwarded unless the source asks for it.
    fn is_acknowledgement(&self, message: &[u8]) -> bool;

    /// Whether an HTTP request of this media type wants an acknowledgement as its response.
    fn is_asked_for_by(&self, media_type: &str) -> bool;

    /// What to send, each in a frame of its own. `batch` is all that came, if it had an envelope.
    fn answers(&self, batch: Option<&[u8]>, sent: &[Sent], setting: Acknowledge) -> Vec<Vec<u8>>;

    /// Whether the sender would hear it if the message had to be sent again.
    fn can_ask_again(&self, message: &Payload, setting: Acknowledge) -> bool {
        let lost = Outcome::default().with(Verdict::Unavailable, "");
        !self.answers(None, &[(message, &lost)], setting).is_empty()
    }

    /// A reply to `sent` as a reply to `received`, from which it was made; `None` if it is that.
    fn readdressed(&self, reply: &[u8], sent: &[u8], received: &[u8]) -> Option<Vec<u8>>;

    /// The message with the line ends that a peer on a connection expects.
    fn with_wire_endings(&self, message: &Bytes) -> Bytes;
}

/// A message that a sender sent, and what became of it.
pub type Sent<'a> = (&'a Payload, &'a Outcome);
