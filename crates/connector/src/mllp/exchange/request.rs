//! A message to send, and what its receiver is expected to do with it.

use bytes::Bytes;

use crate::mllp::settings::Expect;
use pathways_format::Verdict;
use pathways_format::hl7::{Header, ack};
use pathways_model::{EventId, MessageId};

/// What a receiver will do with a message that it takes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wait {
    Reply,
    /// It replies only if it does not take the message.
    Error,
    Nothing,
}

pub struct Request {
    pub(super) content: Bytes,
    /// Content that is not HL7 has none.
    pub(super) control_id: Option<Vec<u8>>,
    pub(super) expect: Expect,
    pub(super) wait: Wait,
    /// Whether an application acknowledgement may follow an accept acknowledgement.
    pub(super) two_replies: bool,
    /// The stored output that it is, against which a late refusal is recorded.
    pub(super) output: Option<(MessageId, EventId)>,
}

impl Request {
    pub fn new(content: Bytes, expect: Expect, output: Option<(MessageId, EventId)>) -> Self {
        let header = Header::read(&content);
        let is_answered = |verdict| !ack::all_expected(header.as_ref(), verdict).is_empty();
        let wait = match expect {
            Expect::Never => Wait::Nothing,
            Expect::Auto if is_answered(Verdict::Accepted) => Wait::Reply,
            Expect::Auto if is_answered(Verdict::Refused) => Wait::Error,
            Expect::Auto => Wait::Nothing,
            Expect::Always | Expect::Application | Expect::Any => Wait::Reply,
        };
        Self {
            two_replies: header.as_ref().is_some_and(|it| it.field(16) != b"NE"),
            control_id: header.map(|it| it.control_id().trim_ascii().to_vec()),
            content,
            expect,
            wait,
            output,
        }
    }
}
