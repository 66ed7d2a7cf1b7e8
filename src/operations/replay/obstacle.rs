//! Why a message cannot be queued again, in the operator's words.

use anyhow::Result;

use crate::operations::operator::{Refusal, RefusalKind};
use crate::operations::scripts::Hindrance;
use pathways_model::{MessageId, MessageState, QueueName, QueueState};

/// It stops the replay of one message, which stays unchanged. The names of the variants are the
/// `code` in JSON output.
#[derive(Clone, Debug, thiserror::Error, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Obstacle {
    #[error("there is no such message")]
    Missing,
    #[error("it was changed meanwhile, by the engine or by another command; look at it again")]
    Changed,
    #[error("it is still received; the engine will transform it")]
    StillReceived,
    #[error(
        "it has deliveries still pending, to {0}; wait for them, leave them out with --to or \
         --only-failed, or take them out with `pathways destination skip`"
    )]
    DeliveriesPending(String),
    #[error(
        "it is blocked, and goes by itself once the destinations in its `after` have the message; \
         replay the delivery that it waits for"
    )]
    Blocked,
    #[error("its channel \"{0}\" is no longer configured")]
    ChannelRemoved(String),
    #[error("{}", Refusal::outdated(.0))]
    ChannelOutdated(String),
    #[error("its channel cannot be loaded: {0}")]
    BadConfiguration(String),
    #[error("its channel has no destination \"{0}\"")]
    UnknownDestination(String),
    #[error(
        "its destination \"{0}\" is no longer in the channel's file; if that was renamed, name the \
         destination to send to with --only-failed --to NAME, and otherwise clear the message"
    )]
    DestinationRemoved(String),
    #[error("this machine cannot run its transforms at present, so try again: {0}")]
    HostTrouble(String),
    #[error("its transforms ask what cannot be answered at present, so try again later: {0}")]
    LookupUnavailable(String),
    #[error("the state that its transforms read has changed meanwhile; try again")]
    StateChanged,
    #[error(
        "the record of what its scripts were told is damaged; replay it with --fresh, which asks \
         anew and changes state again"
    )]
    RecordUnreadable,
    #[error(
        "its content was dropped after delivery (storage.content: dropAfterDelivery), so there is \
         nothing to send again"
    )]
    ContentDropped,
    #[error("it has been corrected, and message {0} was sent in its place; use that one")]
    Corrected(MessageId),
    #[error("a purge has compacted it, so there is nothing to send again")]
    Compacted,
    #[error("its stored content is unreadable; have it sent again, and run `pathways doctor`")]
    Unreadable,
    #[error("it is a duplicate of message {0}, and the fence of `duplicates.action: skip` holds")]
    SkippedDuplicate(MessageId),
    #[error(
        "it turns out to have the key of message {0} but other content; compare the two, then \
         replay or clear this one"
    )]
    DuplicateConflict(MessageId),
    #[error(
        "it has the key of another message but other content, so it is replayed only by its id"
    )]
    NeedsJudging,
    #[error(
        "its sender was waiting for the answer and may have sent it again, so it is replayed only \
         by its id"
    )]
    OwnerManaged,
    #[error(
        "its source refused it ({0}) and what is stored is not a whole message; have it sent \
         again, then clear this one"
    )]
    NotWhole(String),
    #[error(
        "it holds several messages, which its source could not part; have it sent again, then \
         clear this one"
    )]
    SeveralMessages,
    #[error("{queue} is {state} (connection_inactive); {}", how_to_resume(queue, *state))]
    ConnectionInactive { queue: QueueName, state: QueueState },
    #[error("the grant of {0} no longer lists its event (event_not_granted)")]
    EventNotGranted(String),
    #[error("it has no stored output to resend; replay it without --resend")]
    NoStoredOutput,
    #[error("none of the destinations in question has failed it")]
    NothingFailed,
    #[error("it is {0}, not failed")]
    NotFailed(MessageState),
    #[error("today's transforms leave nothing to send")]
    Unchanged,
    #[error("an operator has cleared it, so it is replayed only by its id, without --changed")]
    Cleared,
    #[error("today's transforms fail: {0}")]
    TransformFails(String),
    #[error("today's transforms give {0} nothing of it")]
    NoOutput(String),
    #[error("its new destination goes after {0}, which will not have it first")]
    ParentMissing(String),
}

impl From<Hindrance> for Obstacle {
    fn from(hindrance: Hindrance) -> Self {
        match hindrance {
            Hindrance::HostTrouble(why) => Self::HostTrouble(why),
            Hindrance::Outage(why) => Self::LookupUnavailable(why),
            Hindrance::DamagedRecord => Self::RecordUnreadable,
        }
    }
}

impl Obstacle {
    pub fn code(&self) -> &'static str {
        self.into()
    }

    /// Trouble on the host, or the outage of a look-up, would hinder every message alike.
    pub fn stops_a_run(&self) -> bool {
        matches!(self, Self::HostTrouble(_) | Self::LookupUnavailable(_))
    }

    /// Separates an obstacle from the errors that end the whole command.
    pub fn catch<T>(result: Result<T>) -> Result<Result<T, Self>> {
        match result {
            Ok(value) => Ok(Ok(value)),
            Err(error) => match error.downcast::<Hindrance>() {
                Ok(hindrance) => Ok(Err(hindrance.into())),
                Err(error) => error.downcast().map(Err),
            },
        }
    }

    /// Turns an obstacle, if that is the error, into the [`refusal`](Self::refusal) of `subject`.
    pub fn refuse<T>(subject: &str, result: Result<T>) -> Result<T> {
        Ok(Self::catch(result)?.map_err(|obstacle| obstacle.refusal(subject))?)
    }

    /// As the refusal of a whole operation. `subject` is, for example, `delivery 5`.
    pub fn refusal(&self, subject: &str) -> Refusal {
        let kind = match self {
            Self::EventNotGranted(_) => RefusalKind::Forbidden,
            _ => RefusalKind::Conflict,
        };
        kind.because(self.code(), format!("{subject}: refused: {self}"))
    }
}

/// Advice on how to make a stopped queue send again.
pub fn how_to_resume(queue: &QueueName, state: QueueState) -> String {
    match state {
        QueueState::Revoked => {
            format!("it gets nothing until `pathways destination approve {queue} --reason TEXT`")
        }
        QueueState::Removed => "put it back in its channel's file, or, if it was renamed, replay \
                                the message with --only-failed"
            .to_owned(),
        _ => format!("it sends nothing until `pathways destination resume {queue}`"),
    }
}
