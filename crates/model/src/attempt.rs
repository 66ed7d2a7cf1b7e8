//! How one delivery attempt ended.

use std::collections::BTreeSet;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ErrorSummary, EventId, Fault, MessageId, Payload, Private, Stage};

/// An HL7 acknowledgement code, MSA-1.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    strum::Display,
    strum::EnumString,
    Serialize,
    Deserialize,
)]
#[allow(clippy::upper_case_acronyms, reason = "the standard's own spelling")]
pub enum AckCode {
    AA,
    AE,
    AR,
    CA,
    CE,
    CR,
}

impl AckCode {
    pub fn is_positive(self) -> bool {
        matches!(self, Self::AA | Self::CA)
    }
}

/// A receiver's clear answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, strum::Display)]
#[serde(try_from = "String")]
pub enum Answer {
    #[strum(to_string = "{0}")]
    Ack(AckCode),
    #[strum(to_string = "{0}")]
    Status(u16),
}

impl Answer {
    /// Whether it is a refusal that asks for the message to be sent again later.
    pub fn is_temporary(self) -> bool {
        use AckCode::{AR, CE};
        matches!(
            self,
            Self::Ack(AR | CE) | Self::Status(408 | 425 | 429 | 500..)
        )
    }

    fn may_have_acted(self) -> bool {
        use AckCode::{AR, CE, CR};
        !matches!(
            self,
            Self::Ack(AR | CE | CR) | Self::Status(301 | 307 | 308 | 400..=499)
        )
    }
}

impl TryFrom<String> for Answer {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        match (text.parse(), text.parse()) {
            (Ok(code), _) => Ok(Self::Ack(code)),
            (_, Ok(status @ 100..=599)) => Ok(Self::Status(status)),
            _ => Err("expected AA, AE, AR, CA, CE, CR or an HTTP status such as 404"),
        }
    }
}

/// What an answer is to count as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    #[serde(alias = "delivered")]
    Deliver,
    Retry,
    Fail,
}

/// How a send ended. A hint never quotes the message, nor a name or URL filled from it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It was sent, and the protocol has no answer to check.
    Done,
    Answered(Answer),
    /// The body of the reply refuses the message, or parts of it.
    Refused {
        /// The answer to show, such as the status of success that came with the refusal.
        reply: Answer,
        /// The answers by which it is judged, one for each part that was refused.
        counts_as: Vec<Answer>,
        hint: String,
        /// Whether the receiver may have kept parts that another attempt would send again.
        is_partly_taken: bool,
    },
    /// The receiver answered that this destination is to get nothing more.
    Gone,
    /// Nothing reached the receiver; a later try may work.
    Unsent {
        code: &'static str,
        hint: String,
    },
    /// It may have reached the receiver, but no clear answer came.
    Unclear {
        code: &'static str,
        hint: String,
    },
    /// Nothing reached the receiver, and nothing ever will with this output and these settings.
    Unsendable {
        code: &'static str,
        hint: String,
    },
    /// The destination's `onReply` script has judged the reply, or has failed on it.
    Judged(Box<Judged>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judged {
    /// How the send itself ended. That alone says whether the receiver may have acted.
    pub ending: Ending,
    pub outcome: Outcome,
    /// Why, unless the outcome is to deliver.
    pub fault: Fault,
}

const NOT_GRANTED: &str = "not-granted";
/// The code of a send that this machine could not begin. It does not count as an attempt.
pub const OUT_OF_DESCRIPTORS: &str = "out-of-descriptors";
/// The code of a send that a defect in Pathways broke off.
pub const INTERNAL_ERROR: &str = "internal-error";

impl Ending {
    pub fn unsent(code: &'static str, hint: impl Into<String>) -> Self {
        let hint = hint.into();
        Self::Unsent { code, hint }
    }

    pub fn unclear(code: &'static str, hint: impl Into<String>) -> Self {
        let hint = hint.into();
        Self::Unclear { code, hint }
    }

    pub fn unsendable(code: &'static str, hint: impl Into<String>) -> Self {
        let hint = hint.into();
        Self::Unsendable { code, hint }
    }

    /// The destination's grant no longer lists the output's event.
    pub fn withheld() -> Self {
        Self::unsendable(
            NOT_GRANTED,
            "the destination's `grant.events` no longer lists its event",
        )
    }

    /// Whether it failed by our own choice, which says nothing about the receiver.
    pub fn is_withheld(&self) -> bool {
        matches!(self, Self::Unsendable { code, .. } if *code == NOT_GRANTED)
    }

    /// Whether this machine could not even begin the send.
    pub fn is_out_of_descriptors(&self) -> bool {
        matches!(self, Self::Unsent { code, .. } if *code == OUT_OF_DESCRIPTORS)
    }

    /// Whether sending again could double an effect at the receiver.
    pub fn may_have_acted(&self) -> bool {
        match self {
            Self::Answered(answer) => answer.may_have_acted(),
            Self::Refused {
                counts_as,
                is_partly_taken,
                ..
            } => *is_partly_taken || counts_as.iter().any(|answer| answer.may_have_acted()),
            Self::Gone | Self::Unsent { .. } | Self::Unsendable { .. } => false,
            Self::Done | Self::Unclear { .. } => true,
            Self::Judged(judged) => judged.ending.may_have_acted(),
        }
    }

    /// How the send itself ended, whatever a script made of that.
    pub fn unjudged(&self) -> &Self {
        match self {
            Self::Judged(judged) => &judged.ending,
            ending => ending,
        }
    }

    /// A script's reason for not counting it as delivered, with the part that may quote content.
    pub fn judgement(&self) -> Option<&Fault> {
        match self {
            Self::Judged(judged) if judged.outcome != Outcome::Deliver => Some(&judged.fault),
            _ => None,
        }
    }

    /// The answer as it is shown: `AE`, `404`.
    pub fn reply(&self) -> Option<String> {
        match self.unjudged() {
            Self::Answered(reply) | Self::Refused { reply, .. } => Some(reply.to_string()),
            Self::Gone => Some("410".to_owned()),
            _ => None,
        }
    }

    /// Describes this ending for when it does not count as delivered.
    pub fn error(&self) -> ErrorSummary {
        let (code, hint) = match self {
            Self::Done => ("rejected", None),
            Self::Answered(answer) => ("rejected", hint_for(*answer)),
            Self::Refused { hint, .. } => ("rejected", Some(hint.as_str())),
            Self::Gone => (
                "gone",
                Some("the receiver wants no more events; `destination resume` enables it again"),
            ),
            Self::Unsent { code, hint }
            | Self::Unclear { code, hint }
            | Self::Unsendable { code, hint } => (*code, Some(hint.as_str())),
            Self::Judged(judged) => {
                return ErrorSummary {
                    reply: self.reply(),
                    ..(*judged.fault.summary).clone()
                };
            }
        };
        ErrorSummary {
            reply: self.reply(),
            hint: hint.map(str::to_owned),
            ..*Fault::new(Stage::Delivery, code).summary
        }
    }
}

fn hint_for(answer: Answer) -> Option<&'static str> {
    let Answer::Status(status) = answer else {
        return None;
    };
    Some(match status {
        301 | 308 => {
            "the receiver has moved, and redirects are never followed; set `url` to its new address"
        }
        302 => {
            "redirects are never followed; set `url` to the final address and check the login, \
             or set `outcomes: { 302: deliver }` if this is how the receiver answers a success"
        }
        300..=399 => "redirects are never followed; set `url` to the final address",
        401 => "check the credentials or signing secret, and that the two clocks agree",
        403 => "the receiver does not let these credentials do this",
        413 => "the receiver's size limit is below this message; raise it there",
        429 => "the receiver asks for fewer requests; lower `concurrency`",
        503 => "the receiver cannot store events now; restore its inbox storage",
        _ => return None,
    })
}

/// What a destination reports of one send.
#[derive(Clone, Debug)]
pub struct Sent {
    pub ending: Ending,
    /// What the receiver sent back. It is stored sealed.
    pub reply: Option<Payload>,
    /// The status of an HTTP reply. Its body may give the send another ending.
    pub status: Option<u16>,
    /// The headers of an HTTP reply, with their names in lower case. They are stored sealed.
    pub headers: Private<Vec<(String, String)>>,
    pub retry_after: Option<Duration>,
    /// The entries of a FHIR batch that the receiver has taken so far. They are kept with the reply.
    pub taken: TakenEntries,
    /// Whether a [`LateRefusal`] may follow.
    pub may_yet_be_refused: bool,
}

/// A hash of one entry of a FHIR batch.
pub type EntryDigest = String;
pub type TakenEntries = Private<BTreeSet<EntryDigest>>;

/// A refusal that came after its send had ended as delivered.
#[derive(Clone, Debug)]
pub struct LateRefusal {
    pub message: MessageId,
    pub event_id: EventId,
    pub sent: Sent,
}

impl From<Ending> for Sent {
    fn from(ending: Ending) -> Self {
        Self {
            ending,
            reply: None,
            status: None,
            headers: Private::default(),
            retry_after: None,
            taken: Private::default(),
            may_yet_be_refused: false,
        }
    }
}
